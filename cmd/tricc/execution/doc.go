// Package execution tests tricc by running what it compiles; see docs/testing.md.
package execution

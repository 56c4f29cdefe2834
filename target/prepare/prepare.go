// Package prepare reads the header of textual LLVM IR. Package transform has the passes.
package prepare

import "github.com/tricc/tricc/target/transform"

// An Outline is what a module says of itself in its header.
type Outline struct{ Triple string }

// ReadOutline is [transform.Triple].
func ReadOutline(text string) (Outline, error) {
	triple, err := transform.Triple(text)
	return Outline{triple}, err
}

// Demangle is [transform.Demangle].
func Demangle(symbol string) string { return transform.Demangle(symbol) }

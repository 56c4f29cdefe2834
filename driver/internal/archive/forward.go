// Package archive forwards to target/archive.
package archive

import "github.com/tricc/tricc/target/archive"

// Is is [archive.Is].
func Is(data []byte) bool { return archive.Is(data) }

// Read is [archive.Read].
func Read(path string, data []byte) ([]archive.Member, error) { return archive.Read(path, data) }

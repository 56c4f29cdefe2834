// Package ptx names versions of PTX for LLVM.
package ptx

import (
	"fmt"

	"github.com/tricc/tricc/triples"
)

// Feature returns LLVM's name for a version of PTX, such as "ptx71".
func Feature(version triples.Version) string {
	return fmt.Sprintf("ptx%d%d", version.Major, version.Minor)
}

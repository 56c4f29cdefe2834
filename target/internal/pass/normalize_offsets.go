package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// forgetOffsets drops the places of inline assembly. They mean something only to the run of clang that read
// the source, and depend on whether its prelude was precompiled.
func (m module) forgetOffsets() {
	for _, f := range m.Functions {
		for in := range f.Instructions() {
			in.Meta = slices.DeleteFunc(in.Meta, func(a ir.Attachment) bool { return a.Kind == "srcloc" })
		}
	}
}

package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// strictNamespace holds the intrinsics of <tricc/rounding.h>, such as __fdiv_rn.
const strictNamespace = "__tricc_strict"

// keepStatedRoundings takes from those functions every leave to fuse, regroup or approximate.
func (m module) keepStatedRoundings() {
	for _, fn := range m.Functions {
		if !mangle.InNamespace(fn.Name, strictNamespace) {
			continue
		}
		// Before LLVM 22 these outweigh the instructions' flags. A caller loses them when it inlines the function.
		fn.Attrs = fn.Attrs.Without("unsafe-fp-math", "approx-func-fp-math", "no-signed-zeros-fp-math")
		for in := range fn.Instructions() {
			in.Flags &^= ir.Fast
			in.Meta = slices.DeleteFunc(slices.Clone(in.Meta), func(a ir.Attachment) bool { return a.Kind == "fpmath" })
		}
	}
}

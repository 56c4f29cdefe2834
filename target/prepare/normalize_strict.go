package prepare

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// strictNamespace holds the intrinsics of <tricc/rounding.h>, such as __fdiv_rn.
const strictNamespace = "_ZN14__tricc_strict"

// keepStatedRoundings takes from those functions every leave to fuse, regroup or approximate.
func (u unit) keepStatedRoundings() error {
	for _, fn := range u.Functions {
		if !strings.HasPrefix(fn.Name, strictNamespace) {
			continue
		}
		// Before LLVM 22 these outweigh the instructions' flags. A caller loses them when it inlines the function.
		fn.Attrs = fn.Attrs.Without("unsafe-fp-math", "approx-func-fp-math", "no-signed-zeros-fp-math")
		for _, block := range fn.Blocks {
			for _, in := range block.Insts {
				in.Flags &^= ir.Fast
				in.Meta = slices.DeleteFunc(slices.Clone(in.Meta), func(a ir.Attachment) bool { return a.Kind == "fpmath" })
			}
		}
	}
	return nil
}

package retarget

import (
	"iter"

	"github.com/tricc/tricc/target/internal/ir"
)

// calls yields each call in a module, after the function that makes it.
func calls(m *ir.Module) iter.Seq2[*ir.Function, *ir.Inst] {
	return func(yield func(*ir.Function, *ir.Inst) bool) {
		for fn, in := range m.Instructions() {
			if in.Op == ir.OpCall && !yield(fn, in) {
				return
			}
		}
	}
}

// A builder collects the instructions that take the place of a block's.
type builder struct {
	insts []*ir.Inst
}

func (b *builder) emit(in *ir.Inst) ir.Value {
	b.insts = append(b.insts, in)
	return in
}

// rebuild replaces each instruction of a function by those that write emits for it.
func rebuild(fn *ir.Function, write func(b *builder, in *ir.Inst)) {
	for _, block := range fn.Blocks {
		b := builder{make([]*ir.Inst, 0, len(block.Insts))}
		for _, in := range block.Insts {
			write(&b, in)
		}
		block.Insts = b.insts
	}
}

package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// foldControls takes each branch on a control variable of ROCm's libraries, such as __oclc_ISA_version, as the
// optimiser would. At -O0 the code generator would otherwise meet the instructions of every other processor.
func (m module) foldControls() {
	folded := false
	for _, fn := range m.Functions {
		if fn.Blocks != nil && takeKnownBranches(fn) {
			dropUnreachableBlocks(fn)
			folded = true
		}
	}
	for before := -1; folded && before != len(m.Functions); {
		before = len(m.Functions)
		m.dropUnused(func(v ir.Value) bool {
			fn, ok := v.(*ir.Function)
			return ok && fn.Linkage.IsLocal()
		})
	}
}

// controlValues are the integers that follow from control variables.
type controlValues map[ir.Value]*ir.Const

func (known controlValues) of(v ir.Value) *ir.Const {
	if c, ok := v.(*ir.Const); ok && c.Kind == ir.ConstInt && c.Wide == nil {
		return c
	}
	return known[v]
}

func (known controlValues) evaluate(in *ir.Inst) *ir.Const {
	if in.Typ.Kind != ir.IntKind || in.Typ.Bits > 64 || len(in.Operands) == 0 {
		return nil
	}
	if g, ok := in.Operands[0].(*ir.Global); ok && in.Op == ir.OpLoad && g.Constant && g.Elem == in.Typ && strings.HasPrefix(g.Name, "__oclc_") {
		return known.of(g.Init)
	}
	x := known.of(in.Operands[0])
	switch {
	case x == nil:
		return nil
	case in.Op == ir.OpTrunc, in.Op == ir.OpZExt, in.Op == ir.OpFreeze:
		return ir.NewInt(in.Typ, int64(x.Bits))
	case in.Op == ir.OpSelect:
		return known.of(in.Operands[2-x.Bits])
	case in.Op != ir.OpICmp && !in.Op.IsBinary():
		return nil
	}
	y, format := known.of(in.Operands[1]), x.Typ.Format(false)
	switch {
	case y == nil:
		return nil
	case in.Op == ir.OpICmp && in.Pred.Holds(format, x.Bits, y.Bits):
		return ir.NewInt(in.Typ, 1)
	case in.Op == ir.OpICmp:
		return ir.NewInt(in.Typ, 0)
	}
	if result, defined := in.Op.Fold(format, x.Bits, y.Bits); defined {
		return ir.NewInt(in.Typ, int64(result))
	}
	return nil
}

// takeKnownBranches leaves phis as they are.
func takeKnownBranches(fn *ir.Function) (changed bool) {
	known := controlValues{}
	for _, block := range fn.ReversePostOrder() {
		for _, in := range block.Insts {
			if c := known.evaluate(in); c != nil {
				known[in] = c
			}
		}
		end := block.Terminator()
		if end.Op != ir.OpBr && end.Op != ir.OpSwitch || known[end.Operands[0]] == nil {
			continue
		}
		condition, taken := known[end.Operands[0]], end.Operands[1]
		if end.Op == ir.OpBr {
			taken = end.Operands[2-condition.Bits]
		} else {
			for value, to := range end.Cases() {
				if known.of(value).Bits == condition.Bits {
					taken = to
				}
			}
		}
		end.Op, end.Operands, changed = ir.OpBr, []ir.Value{taken}, true
		end.Meta = slices.DeleteFunc(end.Meta, func(a ir.Attachment) bool { return a.Kind == "prof" })
	}
	return changed
}

// dropUnreachableBlocks also leaves each phi one value for each edge that remains.
func dropUnreachableBlocks(fn *ir.Function) {
	predecessors, reached := map[*ir.Block][]*ir.Block{}, map[*ir.Block]bool{}
	for _, block := range fn.ReversePostOrder() {
		reached[block] = true
		for _, next := range block.Terminator().Successors() {
			predecessors[next] = append(predecessors[next], block)
		}
	}
	fn.Blocks = slices.DeleteFunc(fn.Blocks, func(b *ir.Block) bool { return !reached[b] })
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis() {
			values := map[*ir.Block]ir.Value{}
			for value, from := range phi.Incoming() {
				values[from] = value
			}
			phi.Operands = nil
			for _, from := range predecessors[block] {
				phi.Operands = append(phi.Operands, values[from], from)
			}
		}
	}
}

// checkRemovedCalls refuses a call of a function that needs a feature which the processor lacks. LLVM has
// put null in the place of that function, and would now drop the call and all that depends on it. With
// optimisation it may already have dropped one that has no side effects, so the driver then goes by LLVM's remark.
func (m module) checkRemovedCalls() error {
	for fn, in := range m.Instructions() {
		if in.Op == ir.OpCall && ir.IsNull(in.Operands[0]) {
			return fmt.Errorf("%s calls a function that needs instructions which %s lacks, or else calls a null pointer; "+
				"-Rpass=amdgpu-remove-incompatible-functions names the function. Leave the call out for this processor", m.user(fn), m.Target.Processor.Name)
		}
	}
	return nil
}

package pass

import "github.com/tricc/tricc/target/internal/ir"

// keepTemporariesPrivate undoes the cast of a temporary to the address space that its value was read
// from. No source can ask for such a cast, and an access through it misses the temporary.
func (m module) keepTemporariesPrivate() {
	isMiscast := func(v ir.Value) bool {
		in, ok := v.(*ir.Inst)
		return ok && in.Op == ir.OpAddrSpaceCast && in.Typ.Space != m.Target.Spaces.Generic && sourceOf(in, 0).Op == ir.OpAlloca
	}
	// Only a load or a store takes an address in any space.
	needsItsType := map[ir.Value]bool{}
	for _, in := range m.Instructions() {
		for i, operand := range in.Operands {
			if isMiscast(operand) && in.Op != ir.OpLoad && (in.Op != ir.OpStore || i == 0) {
				needsItsType[operand] = true
			}
		}
	}
	m.expand(func(_ builder, in *ir.Inst) ir.Value {
		if isMiscast(in) && !needsItsType[in] {
			return in.Operands[0]
		}
		return nil
	})
}

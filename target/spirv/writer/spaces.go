package writer

import "github.com/tricc/tricc/target/internal/ir"

// inferPrivateAddresses makes loads and stores reach a variable directly, where C and C++ go by way of its
// generic address. In some loops with barriers, PoCL 7.1 gives all work-items one copy of such a variable.
func inferPrivateAddresses(m *ir.Module) {
	if m.Types.Typed {
		return
	}
	for _, fn := range m.Functions {
		private := map[ir.Value]*ir.Inst{}
		for _, block := range fn.ReversePostOrder() {
			insts := make([]*ir.Inst, 0, len(block.Insts))
			for _, in := range block.Insts {
				switch {
				case in.Op == ir.OpAlloca:
					private[in] = in
				case in.Op == ir.OpAddrSpaceCast:
					private[in] = private[in.Operands[0]]
				case in.Op == ir.OpGetElementPtr && private[in.Operands[0]] == in.Operands[0]:
					private[in] = in
				case in.Op == ir.OpGetElementPtr && private[in.Operands[0]] != nil && in.Typ.Kind == ir.PointerKind:
					direct := *in
					direct.Operands[0] = private[in.Operands[0]]
					direct.Typ = direct.Operands[0].Type()
					*in = ir.Inst{Op: ir.OpAddrSpaceCast, Typ: in.Typ, Operands: []ir.Value{&direct}}
					private[in], insts = &direct, append(insts, &direct)
				case in.Op == ir.OpLoad || in.Op == ir.OpStore:
					if address := &in.Operands[len(in.Operands)-1]; private[*address] != nil {
						*address = private[*address]
					}
				}
				insts = append(insts, in)
			}
			block.Insts = insts
		}
	}
}

package reader

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// isDeferred reports a composite that may be part of a table, and so is made only if something else uses it.
func (r *reader) isDeferred(in spirv.Inst) bool {
	return in.Op == spec.OpConstantComposite && r.tables.IsNumeric(r.dataType(in.Type))
}

// initialize gives a variable its value, as bytes if it is a table.
func (r *reader) initialize(g *ir.Global, value spirv.ID) {
	table := r.tables.New(g.Elem)
	if table == nil || !r.isDeferred(r.Def(value)) {
		g.Init = r.use(value)
		return
	}
	r.fillTable(table, g.Elem, 0, value)
	table.Initialize(g, r.types)
}

func (r *reader) fillTable(table *ir.Table, t *ir.Type, at int64, value spirv.ID) {
	const membersPerOperand = 16 // in cost, as they take no memory of their own
	switch in := r.Def(value); {
	case r.typeOf(in.Type) != t, in.Op == spec.OpConstantComposite && t.Members() != len(in.Operands):
		r.invalid("%v does not fit its place in the initial value", value)
	case in.Op == spec.OpConstant && t.Members() == 0:
		table.PutNumber(at, spirv.Number(in.Operands, t.Bits), t.Bits)
	case in.Op == spec.OpConstantComposite:
		r.spend(1 + len(in.Operands)/membersPerOperand)
		for i := range in.Operands {
			r.fillTable(table, t.Member(i), at+table.MemberOffset(t, i), in.ID(i))
		}
	default:
		table.Put(at, r.use(value))
	}
}

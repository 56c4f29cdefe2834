package pass

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/spirv/spec"
)

// lowerWorkGroupScans defines the products and the bitwise reductions and scans of a work-group, which other
// producers' SPIR-V has and no library. Each sub-group in turn shows its total to all.
func (m module) lowerWorkGroupScans() {
	found := m.findBuiltins(func(o builtins.Overload) bool {
		return o.Form == builtins.Group && o.Scope == spec.ScopeWorkgroup && isBeyondLibraries(spec.Op(o.Code)) && m.hasSupplement()
	})
	for _, fn := range m.declarations() {
		if o, ok := found[fn]; ok {
			fn.Linkage, fn.Visibility, fn.Meta = ir.Internal, "", nil
			scanWorkGroup(builder{module: m, fn: fn}.newBlock(), o)
		}
	}
}

func isBeyondLibraries(op spec.Op) bool {
	return spec.OpGroupIMulKHR <= op && op <= spec.OpGroupLogicalXorKHR
}

func scanWorkGroup(entry builder, o builtins.Overload) {
	x := entry.fn.Params[0]
	inSubGroup := func(operation spec.GroupOperation) ir.Value {
		b := o.Builtin
		b.Scope, b.Operation = spec.ScopeSubgroup, operation
		name, _ := b.GroupName()
		return entry.callOpenCL(name, x.Typ, []mangle.Base{o.Types[0].Base}, x)
	}
	operator, total := operatorOf(spec.Op(o.Code), x.Typ), inSubGroup(spec.GroupOperationReduce)
	own, count := entry.query("get_sub_group_id"), entry.query("get_num_sub_groups")
	start, end := operator.identity, count
	if o.Operation != spec.GroupOperationReduce {
		start, end = inSubGroup(o.Operation), own
	}
	b, exit := entry.newBlock(), entry.newBlock()
	entry.emit(ir.OpBr, ir.Void, b.block)

	turn, sofar := b.emit(ir.OpPhi, ir.I32, i32(0), entry.block), b.emit(ir.OpPhi, x.Typ, start, entry.block)
	shown := b.byWords(total, func(word ir.Value) ir.Value {
		return b.callOpenCL("work_group_reduce_max", ir.I32, []mangle.Base{mangle.UInt}, b.either(b.compare(ir.OpICmp, ir.EQ, turn, own), word, i32(0)))
	})
	result, next := b.either(b.compare(ir.OpICmp, ir.ULT, turn, end), b.combine(operator, shown, sofar), sofar), b.with(ir.OpAdd, turn, 1)
	turn.Operands, sofar.Operands = append(turn.Operands, next, b.block), append(sofar.Operands, result, b.block)
	b.emit(ir.OpBr, ir.Void, b.compare(ir.OpICmp, ir.ULT, next, count), b.block, exit.block)

	exit.emit(ir.OpRet, ir.Void, result)
}

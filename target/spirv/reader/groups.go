package reader

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) group(in *spirv.Inst) ir.Value {
	if in.Op == spec.OpGroupAsyncCopy || in.Op == spec.OpGroupWaitEvents {
		return f.asyncCopy(in)
	}
	op := in.Op
	if spec.OpGroupLogicalAndKHR <= op && op <= spec.OpGroupLogicalXorKHR {
		op -= spec.OpGroupLogicalAndKHR - spec.OpGroupBitwiseAndKHR // on 0 and 1
	}
	b, class, ok := builtins.For(builtins.Group, builtins.Code(op), xslices.Pick(in.Op == spec.OpGroupBroadcast, 2, 1))
	if !ok {
		f.unknown()
	}
	operand := in.ID(1)
	b.Scope = spec.Scope(f.literal(in.ID(0)))
	if b.HasOperation() {
		b.Operation, operand = spec.GroupOperation(in.Operands[1]), in.ID(2)
	}
	name, ok := b.GroupName()
	if !ok {
		f.unsupported("%s with the scope %s and the operation %s", in.Op, b.Scope, b.Operation)
	}
	v := f.value(operand)
	var ids []argument
	switch in.Op {
	case spec.OpGroupAll, spec.OpGroupAny:
		return f.is(f.callNamed(name, anyEffect, ir.I32, f.signed(f.cast(ir.OpZExt, v, ir.I32))), ir.NE, 0)
	case spec.OpGroupBroadcast:
		id := f.value(in.ID(2))
		for i := range id.Type().Lanes() {
			ids = append(ids, f.unsigned(f.member(id, i), xslices.Pick(b.Scope == spec.ScopeSubgroup, ir.I32, f.size)))
		}
	}
	// OpenCL C has these for scalars only.
	return f.eachNumber(v.Type(), []ir.Value{v}, func(lane []ir.Value) ir.Value {
		return f.callNamed(name, anyEffect, lane[0].Type(), append([]argument{{lane[0], f.mangledType(lane[0].Type(), class)}}, ids...)...)
	})
}

func (f *function) asyncCopy(in *spirv.Inst) ir.Value {
	if !f.isScope(in.ID(0), spec.ScopeWorkgroup) {
		f.unsupported("%s for other than the work-group", in.Op)
	}
	v, event := f.operands(in, 1), mangle.Type{Base: mangle.Event}
	var args []argument
	result := ir.Void
	if in.Op == spec.OpGroupWaitEvents {
		args = []argument{f.signed(f.resize(v[0], ir.I32, false)), f.pointerTo(v[1], event)}
	} else {
		element := f.mangledType(f.pointeeOf(in.ID(1)), builtins.Signed)
		args = []argument{f.pointerTo(v[0], element), f.pointerTo(v[1], element), f.unsigned(v[2], f.size)}
		args[1].mangled.Const = true
		if stride, _ := ir.IntValue(v[3]); stride != 1 {
			args = append(args, f.unsigned(v[3], f.size))
		}
		args, result = append(args, argument{v[4], event}), f.handleType(mangle.Event)
	}
	b, _, _ := builtins.For(builtins.AsyncCopy, builtins.Code(in.Op), len(args))
	return f.callNamed(b.Name, anyEffect, result, args...)
}

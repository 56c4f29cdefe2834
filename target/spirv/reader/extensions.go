package reader

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// extension translates the instructions for which only an extension of OpenCL C has functions, and returns nil for any other.
func (f *function) extension(in *spirv.Inst) ir.Value {
	switch op := in.Op; {
	case op.Class() == spec.ClassNonUniform, op == spec.OpGroupNonUniformRotateKHR:
		return f.nonUniform(in)
	case spec.OpSubgroupShuffleINTEL <= op && op <= spec.OpSubgroupShuffleXorINTEL:
		return f.intelShuffle(in)
	case spec.OpSubgroupBlockReadINTEL <= op && op <= spec.OpSubgroupImageBlockWriteINTEL:
		return f.intelBlock(in)
	case op == spec.OpReadClockKHR:
		b, _, ok := builtins.For(builtins.Clock, builtins.Code(f.literal(in.ID(0))), 0)
		if !ok {
			f.unsupported("a clock for the scope %s", spec.Scope(f.literal(in.ID(0))))
		}
		return f.cast(ir.OpBitCast, f.callNamed(b.Name, anyEffect, ir.I64), f.dataType(in.Type))
	}
	return nil
}

func (f *function) nonUniform(in *spirv.Inst) ir.Value {
	operation, first := spec.GroupOperation(0), 1
	if builtins.TakesOperation(in.Op) {
		operation, first = spec.GroupOperation(in.Operands[1]), 2
	}
	b, class, ok := builtins.ForNonUniform(in.Op, operation, len(in.Operands)-first)
	if !ok && first == 2 {
		f.unsupported("%s with the operation %s", in.Op, operation)
	} else if !ok {
		f.unknown()
	}
	if !f.isScope(in.ID(0), spec.ScopeSubgroup) {
		f.unsupported("%s for other than the sub-group", in.Op)
	}
	t, v := f.dataType(in.Type), f.operands(in, first)
	// call takes the first argument, or one lane of it. Any others are ids and sizes.
	call := func(result *ir.Type, args ...ir.Value) ir.Value {
		for i, id := range v[len(args):] {
			args = append(args, f.resize(id, ir.I32, b.Params[1+i] == 's'))
		}
		return f.callNamed(b.Name, anyEffect, result, f.arguments(b, class, nil, args)...)
	}
	switch {
	case len(v) == 0:
		return f.is(call(ir.I32), ir.NE, 0)
	case b.Params[0] == 'u' && builtins.GivesPredicate(in.Op):
		return f.is(call(ir.I32, v[0]), ir.NE, 0)
	case b.Params[0] == 'u':
		return f.resize(call(ir.I32, v[0]), t, false)
	case in.Op == spec.OpGroupNonUniformBallot:
		return call(t, f.truthAsInt(v[0]))
	case in.Op == spec.OpGroupNonUniformAllEqual:
		var all ir.Value = number(ir.I1, 1)
		for i := range v[0].Type().Lanes() {
			all = f.op(ir.OpAnd, all, f.is(call(ir.I32, f.truthAsInt(f.member(v[0], i))), ir.NE, 0))
		}
		return all
	}
	return f.eachNumber(t, v[:1], func(lane []ir.Value) ir.Value { return call(lane[0].Type(), lane[0]) })
}

// truthAsInt leaves all but a Boolean as it is.
func (f *function) truthAsInt(v ir.Value) ir.Value {
	return f.cast(ir.OpZExt, v, xslices.Pick(v.Type() == ir.I1, ir.I32, v.Type()))
}

// eachNumber applies a function to each lane of some operands of a type. OpenCL C has an int for a Boolean.
func (f *function) eachNumber(t *ir.Type, operands []ir.Value, apply func(lane []ir.Value) ir.Value) ir.Value {
	return f.build(t, func(i int) ir.Value {
		v := apply(xslices.Map(operands, func(operand ir.Value) ir.Value { return f.truthAsInt(f.member(operand, i)) }))
		if t.Scalar() == ir.I1 {
			return f.is(v, ir.NE, 0)
		}
		return v
	})
}

func (f *function) intelShuffle(in *spirv.Inst) ir.Value {
	v := f.operands(in, 0)
	b, class, _ := builtins.For(builtins.IntelShuffle, builtins.Code(in.Op), len(v))
	data, id := v[:len(v)-1], f.resize(v[len(v)-1], ir.I32, false)
	return f.eachNumber(f.dataType(in.Type), data, func(lane []ir.Value) ir.Value {
		return f.callNamed(b.Name, anyEffect, lane[0].Type(), f.arguments(b, class, nil, append(lane, id))...)
	})
}

func (f *function) intelBlock(in *spirv.Inst) ir.Value {
	if in.Op == spec.OpSubgroupImageBlockReadINTEL || in.Op == spec.OpSubgroupImageBlockWriteINTEL {
		f.unknown()
	}
	v, result := f.operands(in, 0), ir.Void
	data := v[len(v)-1].Type()
	if in.Op == spec.OpSubgroupBlockReadINTEL {
		data = f.dataType(in.Type)
	}
	words := f.types.WithScalar(data, f.types.Int(max(data.Scalar().Bits, 1)))
	if len(v) == 1 {
		result = words
	} else {
		v[1] = f.cast(ir.OpBitCast, v[1], words)
	}
	b, _, _ := builtins.For(builtins.IntelBlock, builtins.Code(in.Op), len(v))
	name := b.BlockName(f.mangledType(words, builtins.Unsigned))
	call := f.callNamed(name, anyEffect, result, f.arguments(b, builtins.Unsigned, words.Scalar(), v)...)
	return f.cast(ir.OpBitCast, call, xslices.Pick(result == ir.Void, result, data))
}

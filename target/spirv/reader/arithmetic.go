package reader

import (
	"math"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) arithmetic(in *spirv.Inst) ir.Value {
	if spec.OpSDot <= in.Op && in.Op <= spec.OpSUDotAccSat {
		return f.integerDot(in)
	}
	if info := in.Op.Info(); slices.ContainsFunc(info.Operands, func(o spec.Operand) bool { return o.Kind != spec.KindIdRef }) || len(in.Operands) == 0 {
		return nil
	}
	if mode, ok := f.Decoration(in.Result, spec.DecorationFPRoundingMode); ok && spec.FPRoundingMode(mode[0]) != spec.FPRoundingModeRTE {
		f.unsupported("a rounding mode on %s", in.Op)
	}
	t, v := f.dataType(in.Type), f.operands(in, 0)
	switch in.Op {
	case spec.OpShiftLeftLogical, spec.OpShiftRightLogical, spec.OpShiftRightArithmetic:
		return f.relax(f.op(builtins.OperatorOf(in.Op), v[0], f.shiftCount(v[1], t)))
	case spec.OpSNegate:
		return f.relax(f.op(ir.OpSub, number(t, 0), v[0]))
	case spec.OpFNegate:
		return f.relax(f.op(ir.OpFNeg, v[0]))
	case spec.OpNot:
		return f.with(ir.OpXor, v[0], -1)
	case spec.OpFDiv:
		const ulp = 2.5
		return f.approximate(f.relax(f.op(ir.OpFDiv, v...)), ulp)
	case spec.OpSMod:
		rest := f.op(ir.OpSRem, v...)
		return f.withSignOf(v[1], rest, f.is(rest, ir.NE, 0), ir.OpAdd)
	case spec.OpFRem:
		// The back ends for GPUs expand frem into a division, which is far from exact.
		return f.library(spec.OpenCLFmod, t, v...)
	case spec.OpFMod:
		rest := f.library(spec.OpenCLFmod, t, v...)
		return f.intrinsic("copysign", ir.FloatKind, f.withSignOf(v[1], rest, f.is(rest, ir.FONE, 0), ir.OpFAdd), v[1])
	case spec.OpVectorTimesScalar:
		return f.relax(f.op(ir.OpFMul, v[0], f.splat(v[1], t)))
	case spec.OpDot:
		return f.dot(t, v[0], v[1])
	case spec.OpIAddCarry, spec.OpISubBorrow, spec.OpUMulExtended, spec.OpSMulExtended:
		return f.extendedResult(in.Op, t, v[0], v[1])
	case spec.OpBitCount:
		return f.resize(f.library(spec.OpenCLPopcount, v[0].Type(), v[0]), t.Scalar(), false)
	case spec.OpBitReverse:
		return f.intrinsic("bitreverse", ir.IntKind, v[0])
	case spec.OpBitFieldInsert, spec.OpBitFieldSExtract, spec.OpBitFieldUExtract:
		return f.bitField(in.Op, t, v)
	}
	if op := builtins.OperatorOf(in.Op); op != 0 {
		return f.relax(f.op(op, v...))
	}
	return nil
}

// shiftCount keeps a count below the width. A greater one gives some value in SPIR-V, but poison in LLVM.
func (f *function) shiftCount(count ir.Value, t *ir.Type) ir.Value {
	count = f.resize(count, t.Scalar(), false)
	width := int64(t.Scalar().Bits)
	switch _, known := ir.IntValue(count); {
	case known:
		return number(t.Scalar(), int64(count.(*ir.Const).Bits%uint64(width)))
	case width&(width-1) != 0:
		return f.with(ir.OpURem, count, width)
	}
	return f.with(ir.OpAnd, count, width-1)
}

// withSignOf turns a remainder with the dividend's sign into one with the divisor's.
func (f *function) withSignOf(divisor, rest, isNotZero ir.Value, add ir.Op) ir.Value {
	t := rest.Type()
	integers := f.types.WithScalar(t, f.types.Int(t.Scalar().Bits))
	differ := f.is(f.op(ir.OpXor, f.cast(ir.OpBitCast, rest, integers), f.cast(ir.OpBitCast, divisor, integers)), ir.SLT, 0)
	return f.op(ir.OpSelect, f.op(ir.OpAnd, isNotZero, differ), f.op(add, rest, divisor), rest)
}

func (f *function) dot(t *ir.Type, a, b ir.Value) ir.Value {
	const mostLanes = 4 // of the built-in function
	if a.Type().Lanes() <= mostLanes {
		return f.callFor(builtins.Dot, builtins.Code(spec.OpDot), noEffect, t, a, b)
	}
	return f.reduce(ir.OpFAdd, f.op(ir.OpFMul, a, b))
}

// integerDot takes vectors, or four bytes packed into an integer.
func (f *function) integerDot(in *spirv.Inst) ir.Value {
	t := f.dataType(in.Type)
	isUnsigned := in.Op == spec.OpUDot || in.Op == spec.OpUDotAccSat
	lanes := func(i int, signed bool) ir.Value {
		v := f.value(in.ID(i))
		if v.Type() == ir.I32 {
			v = f.cast(ir.OpBitCast, v, f.types.Vector(4, ir.I8))
		}
		return f.resize(v, t, signed)
	}
	sum := f.reduce(ir.OpAdd, f.op(ir.OpMul, lanes(0, !isUnsigned), lanes(1, in.Op == spec.OpSDot || in.Op == spec.OpSDotAccSat)))
	if in.Op < spec.OpSDotAccSat {
		return sum
	}
	return f.library(xslices.Pick(isUnsigned, spec.OpenCLUAddSat, spec.OpenCLSAddSat), t, sum, f.value(in.ID(2)))
}

// extendedResult returns the low half of a result, and the carry, the borrow or the high half.
func (f *function) extendedResult(op spec.Op, t *ir.Type, a, b ir.Value) ir.Value {
	var halves [2]ir.Value
	switch half := a.Type(); op {
	case spec.OpIAddCarry:
		halves[0] = f.op(ir.OpAdd, a, b)
		halves[1] = f.cast(ir.OpZExt, f.compare(ir.ULT, halves[0], a), half)
	case spec.OpISubBorrow:
		halves = [2]ir.Value{f.op(ir.OpSub, a, b), f.cast(ir.OpZExt, f.compare(ir.ULT, a, b), half)}
	case spec.OpUMulExtended:
		halves = [2]ir.Value{f.op(ir.OpMul, a, b), f.library(spec.OpenCLUMulHi, half, a, b)}
	default:
		halves = [2]ir.Value{f.op(ir.OpMul, a, b), f.library(spec.OpenCLSMulHi, half, a, b)}
	}
	return f.construct(t, halves[:])
}

func (f *function) bitField(op spec.Op, t *ir.Type, v []ir.Value) ir.Value {
	inLanes := func(v ir.Value) ir.Value { return f.splat(f.resize(v, t.Scalar(), false), t) }
	base, offset, count := v[0], inLanes(v[len(v)-2]), inLanes(v[len(v)-1])
	shift := func(op ir.Op, v, by ir.Value) ir.Value { return f.op(op, v, f.shiftCount(by, t)) }
	// An empty field would need a shift by the whole width.
	isEmpty, spare := f.is(count, ir.EQ, 0), f.op(ir.OpSub, number(t, int64(t.Scalar().Bits)), count)
	if op == spec.OpBitFieldInsert {
		mask := shift(ir.OpShl, shift(ir.OpLShr, number(t, -1), spare), offset)
		changes := f.op(ir.OpAnd, f.op(ir.OpXor, base, shift(ir.OpShl, v[1], offset)), mask)
		return f.op(ir.OpSelect, isEmpty, base, f.op(ir.OpXor, base, changes))
	}
	down := xslices.Pick(op == spec.OpBitFieldSExtract, ir.OpAShr, ir.OpLShr)
	return f.op(ir.OpSelect, isEmpty, number(t, 0), shift(down, shift(ir.OpShl, base, f.op(ir.OpSub, spare, offset)), spare))
}

// relax gives a result the flags that the current instruction's decorations and the kernels allow.
func (f *function) relax(v ir.Value) ir.Value {
	in, ok := v.(*ir.Inst)
	if !ok {
		return v
	}
	switch id := f.current.Result; {
	case in.Op == ir.OpAdd, in.Op == ir.OpSub, in.Op == ir.OpMul, in.Op == ir.OpShl:
		if f.Has(id, spec.DecorationNoSignedWrap) {
			in.Flags |= ir.NSW
		}
		if f.Has(id, spec.DecorationNoUnsignedWrap) {
			in.Flags |= ir.NUW
		}
	case in.Op == ir.OpFCmp, in.Typ.Scalar().Kind == ir.FloatKind:
		if mode, ok := f.Decoration(id, spec.DecorationFPFastMathMode); ok {
			for _, row := range builtins.FastMathModes {
				if spec.FPFastMathMode(mode[0])&row.Mode != 0 {
					in.Flags |= row.Flags
				}
			}
			if spec.FPFastMathMode(mode[0])&spec.FPFastMathModeAllowContract != 0 {
				in.Flags |= ir.Contract
			}
		}
		// No decoration of the core allows an approximation.
		if f.options&spirv.UnsafeMath != 0 && in.Typ.Scalar() == ir.Float && (in.Op == ir.OpCall || in.Op == ir.OpFDiv) {
			in.Flags |= ir.ApproxFunc | xslices.Pick(f.options&spirv.FiniteOnly != 0, ir.NoNaNs, 0)
		}
		if f.rule == fuseNone || f.Has(id, spec.DecorationNoContraction) {
			in.Flags &^= ir.Contract | ir.Reassoc // AMD's and NVIDIA's back ends have fused on either
		} else if f.rule == fuseAny && (in.Op == ir.OpFMul || in.Op == ir.OpFAdd || in.Op == ir.OpFSub) {
			in.Flags |= ir.Contract
		}
	}
	return in
}

// approximate allows a result in single precision the error that OpenCL does.
func (f *function) approximate(v ir.Value, ulp float64) ir.Value {
	if in := v.(*ir.Inst); in.Typ.Scalar() == ir.Float && !f.ExactDivision && f.BuildOptions(f.current.Result)&spirv.ExactDivision == 0 {
		if f.accuracies[ulp] == nil {
			f.accuracies[ulp] = ir.NewTuple(ir.NewFloat(ir.Float, uint64(math.Float32bits(float32(ulp)))))
		}
		in.Meta = append(in.Meta, ir.Attachment{Kind: "fpmath", Node: f.accuracies[ulp]})
	}
	return v
}

func (f *function) relation(in *spirv.Inst) ir.Value {
	v := f.operands(in, 0)
	if p := slices.Index(builtins.Comparisons[:], in.Op); p >= 0 {
		return f.relax(f.compare(ir.Predicate(p), v[0], v[1]))
	}
	switch in.Op {
	case spec.OpSelect:
		return f.op(ir.OpSelect, v...)
	case spec.OpLessOrGreater:
		return f.compare(ir.FONE, v[0], v[1])
	case spec.OpLogicalEqual:
		return f.compare(ir.EQ, v[0], v[1])
	case spec.OpLogicalNot:
		return f.with(ir.OpXor, v[0], -1)
	case spec.OpLogicalAnd, spec.OpLogicalOr, spec.OpLogicalNotEqual:
		return f.op(builtins.OperatorOf(in.Op), v...)
	case spec.OpAny:
		return f.reduce(ir.OpOr, v[0])
	case spec.OpAll:
		return f.reduce(ir.OpAnd, v[0])
	}
	// OpenCL C answers with an int for a scalar, and with integers as wide as its lanes for a vector.
	answer := ir.I32
	if t := v[0].Type(); t.Kind == ir.VectorKind {
		answer = f.types.Vector(t.Len, f.types.Int(t.Elem.Bits))
	}
	return f.is(f.callFor(builtins.Relation, builtins.Code(in.Op), noEffect, answer, v...), ir.NE, 0)
}

func (f *function) reduce(op ir.Op, vector ir.Value) ir.Value {
	result := f.member(vector, 0)
	for i := 1; i < vector.Type().Lanes(); i++ {
		result = f.op(op, result, f.member(vector, i))
	}
	return result
}

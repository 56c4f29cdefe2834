package writer

import (
	"math"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Unless a module says otherwise, Vulkan lets a driver regroup floats, round them either way, and ignore
// NaNs, infinities and the sign of zero. For GLSL.std.450 it may ignore those whatever the module says.

const (
	plainNumbers = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
	anyGrouping  = ir.Reassoc | ir.Contract
)

// floatModes are those that some code needs. Each field is the widths that need it, or-ed together.
type floatModes struct{ preserved, rounded int }

// noteFloats sees to it that an instruction computes as its flags say.
func (f *function) noteFloats(op spec.Op, result spirv.ID, operands []value) {
	i := slices.IndexFunc(operands, func(v value) bool { return v.typ != nil && isFloat(v.typ) })
	isArithmetic := op.Class() == spec.ClassArithmetic && op != spec.OpFNegate ||
		op == spec.OpExtInst && spec.GLSLOp(operands[1].id) == spec.GLSLFma
	rounds := isArithmetic || op == spec.OpGroupNonUniformFAdd || op == spec.OpGroupNonUniformFMul
	computes := rounds || op.Class() == spec.ClassRelationalAndLogical && op != spec.OpSelect ||
		slices.Contains([]spec.Op{spec.OpFNegate, spec.OpExtInst, spec.OpGroupNonUniformFMin, spec.OpGroupNonUniformFMax, spec.OpGroupNonUniformAllEqual}, op)
	if i < 0 || !computes {
		return
	}
	bits := operands[i].typ.Scalar().Bits
	if !f.flags.Has(plainNumbers) {
		f.facts.preserved |= bits
	}
	if rounds && !f.flags.Has(anyGrouping) {
		f.facts.rounded |= bits
	}
	if isArithmetic && !f.flags.Has(anyGrouping) {
		f.Decorate(result, spec.DecorationNoContraction)
	}
}

func (f *function) noteConversion(c numeric.Conversion, result spirv.ID) {
	// Mesa would leave out the rounding of a number that goes on to a wider float.
	if (c.From.Kind == numeric.Float || c.To.Kind == numeric.Float) && !c.To.Holds(c.From) && !f.flags.Has(anyGrouping) {
		f.Decorate(result, spec.DecorationNoContraction)
	}
	if c.To.Kind == numeric.Float && !c.To.Holds(c.From) && !f.flags.Has(anyGrouping) {
		f.facts.rounded |= c.To.Bits
	}
	if c.To.Kind == numeric.Float && c.From.Kind == numeric.Float && !f.flags.Has(plainNumbers) {
		f.facts.preserved |= max(c.To.Bits, c.From.Bits) // the mode of either width will do
	}
}

func (w *writer) declareFloatModes() {
	for _, e := range w.entries {
		var all floatModes
		for _, fn := range e.reached {
			all.preserved, all.rounded = all.preserved|w.factsOf[fn].preserved, all.rounded|w.factsOf[fn].rounded
		}
		if w.Vulkan.Relaxed&spirv.UnsafeMath != 0 {
			all.rounded = 0
			all.preserved = xslices.Pick(w.Vulkan.Relaxed&spirv.FiniteOnly != 0, 0, all.preserved)
		}
		for bits := 16; bits <= 64; bits *= 2 {
			if all.preserved&bits != 0 {
				w.ExecutionMode(e.id, spec.ExecutionModeSignedZeroInfNanPreserve, uint32(bits))
			}
			if all.rounded&bits != 0 {
				w.ExecutionMode(e.id, spec.ExecutionModeRoundingModeRTE, uint32(bits))
			}
		}
	}
}

// glsl writes an instruction of GLSL.std.450.
func (f *function) glsl(op spec.GLSLOp, t *ir.Type, operands ...value) value {
	return f.emit(spec.OpExtInst, value{typ: t}, append([]value{{id: f.Import(spec.GLSLStd)}, {id: spirv.ID(op)}}, operands...))
}

// sum translates an addition or a subtraction. It fuses a product where both allow that, as a driver
// cannot be allowed to fuse without being allowed to regroup.
func (f *function) sum(in *ir.Inst) value {
	for i, operand := range in.Operands {
		product, ok := operand.(*ir.Inst)
		if !ok || product.Op != ir.OpFMul || !(in.Flags & product.Flags).Has(ir.Contract) || in.Flags.Has(anyGrouping) {
			continue
		}
		return f.lanewise(in.Typ, f.operands([]ir.Value{product.Operands[0], product.Operands[1], in.Operands[1-i]}), func(t *ir.Type, v []value) value {
			if subtracted := 2 - 2*i; in.Op == ir.OpFSub {
				v[subtracted] = f.op(spec.OpFNegate, t, v[subtracted])
			}
			return f.glsl(spec.GLSLFma, t, v...)
		})
	}
	return f.binary(in.Op, f.value(in.Operands[0]), f.value(in.Operands[1]))
}

// quotient gives OpFDiv no constant +0, with which llvmpipe takes the result for +0 or for undefined.
func (f *function) quotient(a, b value) value {
	isZero := func(v value) bool { return v.known != nil && v.known.Bits == 0 }
	number := func(x float64) value { return f.number(a.typ, int64(a.typ.Format(false).FromFloat64(x))) }
	switch {
	case isZero(b):
		return f.binary(ir.OpFMul, a, number(math.Inf(1)))
	case isZero(a):
		return f.op(spec.OpFNegate, a.typ, f.binary(ir.OpFDiv, number(math.Copysign(0, -1)), b))
	}
	return f.binary(ir.OpFDiv, a, b)
}

// glslIntrinsics are those that are one instruction. A pass has replaced the calls for which that is too rough.
var glslIntrinsics = map[string]spec.GLSLOp{
	"fmuladd": spec.GLSLFma, "fma": spec.GLSLFma, "sqrt": spec.GLSLSqrt,
	"floor": spec.GLSLFloor, "ceil": spec.GLSLCeil, "trunc": spec.GLSLTrunc,
	"rint": spec.GLSLRoundEven, "nearbyint": spec.GLSLRoundEven, "roundeven": spec.GLSLRoundEven,
}

func (f *function) mathsOfVulkan(name string, t *ir.Type, args []value) value {
	if op, ok := glslIntrinsics[name]; ok {
		return f.glsl(op, t, args...)
	}
	switch x := args[0]; name {
	case "fabs":
		if f.flags.Has(plainNumbers) {
			return f.glsl(spec.GLSLFAbs, t, x)
		}
		return f.bitcast(f.magnitude(x), t)
	case "copysign":
		sign := f.binary(ir.OpAnd, f.bitsOf(args[1]), f.bit(f.withBits(t, t.Scalar().Bits), t.Scalar().Bits-1))
		return f.bitcast(f.binary(ir.OpOr, f.magnitude(x), sign), t)
	case "minnum", "minimumnum":
		return f.numberAmong(spec.GLSLFMin, ir.FOLT, x, args[1])
	case "maxnum", "maximumnum":
		return f.numberAmong(spec.GLSLFMax, ir.FOGT, x, args[1])
	}
	return value{}
}

func (f *function) bitsOf(x value) value { return f.bitcast(x, f.withBits(x.typ, x.typ.Scalar().Bits)) }

// magnitude returns the bits of a float, without the sign.
func (f *function) magnitude(x value) value {
	bits := f.bitsOf(x)
	return f.binary(ir.OpAnd, bits, f.number(bits.typ, int64(x.typ.Format(false).SignBit()-1)))
}

// numberAmong returns the lesser or the greater of two floats, and a NaN only if both are one.
func (f *function) numberAmong(op spec.GLSLOp, wins ir.Predicate, a, b value) value {
	if f.flags.Has(ir.NoNaNs | ir.NoInfs) {
		return f.glsl(op, a.typ, a, b)
	}
	first := f.compare(wins, a, b)
	if !isNumber(b) {
		first = f.binary(ir.OpOr, first, f.op(spec.OpIsNan, first.typ, b))
	}
	return f.choose(first, a, b)
}

// isNumber reports a constant without a NaN.
func isNumber(v value) bool {
	for i := range v.typ.Lanes() {
		c := v.known
		if c != nil && v.typ.Kind == ir.VectorKind {
			c, _ = c.Member(i).(*ir.Const)
		}
		if c == nil || c.Kind != ir.ConstFloat || math.IsNaN(v.typ.Format(false).Float64(c.Bits)) {
			return false
		}
	}
	return true
}

func (f *function) anyIsNaN(a, b value) value {
	is := f.op(spec.OpIsNan, f.withBits(a.typ, 1), a)
	if isNumber(b) {
		return is
	}
	return f.binary(ir.OpOr, is, f.op(spec.OpIsNan, is.typ, b))
}

// clampedInteger converts floats towards zero, to the nearest integers that a type has. A NaN gives 0.
func (f *function) clampedInteger(v value, to *ir.Type, signed bool) value {
	if v.typ.Scalar() == ir.Half { // in which the bounds would be infinite
		v = f.castFloat(v, f.types.WithScalar(v.typ, ir.Float), false)
	}
	bits := to.Scalar().Bits
	least, start, end := f.number(to, 0), 0.0, math.Ldexp(1, bits)
	if signed {
		least, start, end = f.bit(to, bits-1), -end/2, end/2
	}
	bound := func(x float64) value { return f.number(v.typ, int64(v.typ.Format(false).FromFloat64(x))) }
	below, above := f.compare(ir.FOLT, v, bound(start)), f.compare(ir.FOGE, v, bound(end))
	unfit := f.binary(ir.OpOr, f.binary(ir.OpOr, below, above), f.op(spec.OpIsNan, below.typ, v))
	inside := f.castFloat(f.choose(unfit, f.number(v.typ, 0), v), to, signed)
	return f.choose(below, least, f.choose(above, f.not(least), inside))
}

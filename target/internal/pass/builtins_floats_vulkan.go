package pass

import (
	"math"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// real returns the number of x's type that is nearest to a value.
func (spelling) real(x ir.Value, value float64) ir.Value {
	return ir.NewFloat(x.Type(), x.Type().Format(true).FromFloat64(value))
}

func (s spelling) holds(x ir.Value, p ir.Predicate, value float64) ir.Value {
	return s.compare(ir.OpFCmp, p, x, s.real(x, value))
}

// relaxed gives an instruction the call's licence to be inexact.
func (s spelling) relaxed(v ir.Value) ir.Value {
	v.(*ir.Inst).Flags |= s.site.Flags & ir.Fast
	return v
}

func (s spelling) times(x, y ir.Value) ir.Value { return s.relaxed(s.apply(ir.OpFMul, x, y)) }
func (s spelling) minus(x, y ir.Value) ir.Value { return s.relaxed(s.apply(ir.OpFSub, x, y)) }
func (s spelling) mad(x, y, z ir.Value) ir.Value {
	return s.relaxed(s.intrinsic("fmuladd", x, y, z))
}

func (s spelling) clamped(x, least, greatest ir.Value) ir.Value {
	return s.relaxed(s.intrinsic("minnum", s.relaxed(s.intrinsic("maxnum", x, least)), greatest))
}

func (s spelling) relation(op spec.Op, args []ir.Value) ir.Value {
	x := args[0]
	switch op {
	case spec.OpIsNan:
		return s.compare(ir.OpFCmp, ir.FUNO, x, x)
	case spec.OpSignBitSet:
		return s.is(s.bitsOf(x), ir.SLT, 0)
	case spec.OpIsInf:
		return s.holds(s.intrinsic("fabs", x), ir.FOEQ, math.Inf(1))
	case spec.OpIsFinite:
		return s.holds(s.intrinsic("fabs", x), ir.FOLT, math.Inf(1))
	case spec.OpIsNormal:
		least := math.Ldexp(1, 1-x.Type().Format(true).MaxExponent())
		return s.apply(ir.OpAnd, s.holds(s.intrinsic("fabs", x), ir.FOGE, least), s.relation(spec.OpIsFinite, args))
	}
	return s.compareReals(builtins.PredicateOf(op), x, args[1])
}

// compareReals goes by the bits of doubles, whose denormals a device may flush but OpenCL may not.
func (s spelling) compareReals(p ir.Predicate, x, y ir.Value) ir.Value {
	onIntegers := map[ir.Predicate]ir.Predicate{
		ir.FOEQ: ir.EQ, ir.FONE: ir.NE, ir.FUNE: ir.NE, ir.FOLT: ir.SLT, ir.FOLE: ir.SLE, ir.FOGT: ir.SGT, ir.FOGE: ir.SGE,
	}[p]
	if x.Type() != ir.Double || onIntegers == 0 {
		return s.compare(ir.OpFCmp, p, x, y)
	}
	ordinal := func(v ir.Value) ir.Value {
		bits := s.bitsOf(v)
		return s.either(s.is(bits, ir.SLT, 0), s.apply(ir.OpSub, ir.NewInt(ir.I64, math.MinInt64), bits), bits)
	}
	ifUnordered := ir.NewInt(ir.I1, xslices.Pick[int64](p == ir.FUNE, 1, 0))
	return s.either(s.compare(ir.OpFCmp, ir.FUNO, x, y), ifUnordered, s.compare(ir.OpICmp, onIntegers, ordinal(x), ordinal(y)))
}

// common computes one lane of what OpenCL calls the common functions.
func (s spelling) common(op spec.OpenCLOp, args []ir.Value) ir.Value {
	x, zero, one := args[0], s.real(args[0], 0), s.real(args[0], 1)
	switch op {
	case spec.OpenCLFclamp:
		return s.clamped(x, args[1], args[2])
	case spec.OpenCLFmaxCommon:
		return s.relaxed(s.intrinsic("maxnum", args...))
	case spec.OpenCLFminCommon:
		return s.relaxed(s.intrinsic("minnum", args...))
	case spec.OpenCLDegrees:
		return s.timesConstant(x, 180/math.Pi)
	case spec.OpenCLRadians:
		return s.timesConstant(x, math.Pi/180)
	case spec.OpenCLMix:
		return s.mad(s.minus(args[1], x), args[2], x)
	case spec.OpenCLStep:
		return s.either(s.compareReals(ir.FOLT, args[1], x), zero, one)
	case spec.OpenCLSmoothstep:
		t := s.clamped(s.relaxed(s.apply(ir.OpFDiv, s.minus(args[2], x), s.minus(args[1], x))), zero, one)
		return s.times(s.times(t, t), s.mad(t, s.real(x, -2), s.real(x, 3)))
	}
	size := s.either(s.is(s.with(ir.OpShl, s.bitsOf(x), 1), ir.EQ, 0), zero, one)
	return s.either(s.holds(x, ir.FUNO, 0), zero, s.intrinsic("copysign", size, x))
}

func (s spelling) timesConstant(x ir.Value, factor float64) ir.Value {
	if x.Type() != ir.Double || s.site.Flags.Has(ir.ApproxFunc) {
		return s.times(x, s.real(x, factor))
	}
	scale := s.scaleFor([]ir.Value{x})
	return scale.down(s.apply(ir.OpFMul, scale.up(x), s.real(x, factor)))
}

// geometric computes the lanes of the result from those of the arguments, in float if they are halves.
func (s spelling) geometric(compute func(vectors [][]ir.Value) []ir.Value) ir.Value {
	t := s.site.Typ.Scalar()
	convertAll := func(op ir.Op, lanes []ir.Value, to *ir.Type) []ir.Value {
		return xslices.Map(lanes, func(x ir.Value) ir.Value { return s.convert(op, x, to) })
	}
	vectors := xslices.Map(s.site.Args(), func(v ir.Value) []ir.Value {
		return convertAll(ir.OpFPExt, s.lanesOf(v), xslices.Pick(t == ir.Half, ir.Float, t))
	})
	return s.assemble(convertAll(ir.OpFPTrunc, compute(vectors), t))
}

func (s spelling) onVectors(op spec.OpenCLOp, vectors [][]ir.Value) []ir.Value {
	v, w := vectors[0], vectors[len(vectors)-1]
	if op == spec.OpenCLDistance || op == spec.OpenCLFastDistance {
		v = xslices.Make(len(v), func(i int) ir.Value { return s.minus(v[i], w[i]) })
	}
	switch op {
	case spec.OpenCLCross:
		return xslices.Make(len(v), func(lane int) ir.Value {
			if lane >= 3 {
				return s.real(v[0], 0)
			}
			i, j := (lane+1)%3, (lane+2)%3
			return s.minus(s.times(v[i], w[j]), s.times(v[j], w[i]))
		})
	case spec.OpenCLFastLength, spec.OpenCLFastDistance:
		return []ir.Value{s.root("half_sqrt", s.dot(v, v))}
	case spec.OpenCLFastNormalize:
		return s.unit("half_rsqrt", v)
	case spec.OpenCLNormalize:
		return s.normalized(v)
	}
	if len(v) == 1 {
		return []ir.Value{s.intrinsic("fabs", v[0])}
	}
	scale := s.scaleFor(v)
	v = xslices.Map(v, scale.up)
	return []ir.Value{scale.down(s.root("sqrt", s.dot(v, v)))}
}

func (s spelling) dot(v, w []ir.Value) ir.Value {
	sum := s.times(v[0], w[0])
	for i := 1; i < len(v); i++ {
		sum = s.mad(v[i], w[i], sum)
	}
	return sum
}

func (s spelling) root(name string, x ir.Value) ir.Value {
	return s.relaxed(s.callBuiltin(name, []ir.Value{x}))
}

// A scaling multiplies a vector by a power of two, so that its squares neither overflow nor lose anything that counts
// where denormals are flushed.
type scaling struct {
	spelling
	longest, isLarge, isSmall ir.Value
	exponent                  int
}

func (s spelling) scaleFor(v []ir.Value) scaling {
	size, third := s.intrinsic("fabs", v[0]), v[0].Type().Format(true).MaxExponent()/3
	for _, x := range v[1:] {
		size = s.intrinsic("maxnum", size, s.intrinsic("fabs", x))
	}
	return scaling{s, size, s.holds(size, ir.FOGT, math.Ldexp(1, third)), s.holds(size, ir.FOLT, math.Ldexp(1, -third)), 2 * third}
}

// up makes a small vector's lanes larger, and a large one's smaller. Down undoes that.
func (s scaling) up(x ir.Value) ir.Value   { return s.by(x, s.exponent) }
func (s scaling) down(x ir.Value) ir.Value { return s.by(x, -s.exponent) }

func (s scaling) by(x ir.Value, ifSmall int) ir.Value {
	choose := func(power func(int) ir.Value) ir.Value {
		return s.either(s.isSmall, power(ifSmall), s.either(s.isLarge, power(-ifSmall), power(0)))
	}
	if x.Type() == ir.Double { // the library keeps its denormals
		return s.callBuiltin("ldexp", []ir.Value{x, choose(func(n int) ir.Value { return i32(n) })})
	}
	return s.apply(ir.OpFMul, x, choose(func(n int) ir.Value { return s.real(x, math.Ldexp(1, n)) }))
}

// normalized lets infinite lanes count as 1, and beside them finite ones as 0.
func (s spelling) normalized(v []ir.Value) []ir.Value {
	scale := s.scaleFor(v)
	hasInfinity := s.holds(scale.longest, ir.FOEQ, math.Inf(1))
	v = xslices.Map(v, scale.up)
	return s.unit("rsqrt", xslices.Map(v, func(x ir.Value) ir.Value {
		isInfinite, zero := s.relation(spec.OpIsInf, []ir.Value{x}), s.apply(ir.OpFMul, x, s.real(x, 0))
		return s.either(hasInfinity, s.either(isInfinite, s.intrinsic("copysign", s.real(x, 1), x), zero), x)
	}))
}

// unit divides a vector by its length, unless that is 0.
func (s spelling) unit(rsqrt string, v []ir.Value) []ir.Value {
	square := s.dot(v, v)
	factor := s.either(s.holds(square, ir.FOEQ, 0), s.real(square, 1), s.root(rsqrt, square))
	return xslices.Map(v, func(x ir.Value) ir.Value { return s.times(x, factor) })
}

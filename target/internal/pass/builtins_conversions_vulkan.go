package pass

import (
	"cmp"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
)

// converted does to a scalar what [numeric.Conversion] describes. Vulkan's own conversions cannot saturate,
// and round in one way for a whole kernel.
func (s spelling) converted(x ir.Value, c numeric.Conversion, to *ir.Type) ir.Value {
	isNearest := c.Rounding <= numeric.ToNearestEven
	switch {
	case c.To.Kind != numeric.Float && c.From.Kind != numeric.Float:
		return s.resize(s.withinInteger(x, c), to.Bits, c.From.Kind == numeric.Signed)
	case c.To.Kind != numeric.Float:
		return s.floatToInteger(s.convert(ir.OpFPExt, x, xslices.Pick(x.Type() == ir.Half, ir.Float, x.Type())), c, to)
	case c.From.Kind != numeric.Float && to == ir.Half:
		// An integer that a float cannot hold is far beyond a half's range, so it is not rounded twice.
		float := ir.Float.Format(true)
		x = s.converted(x, numeric.Conversion{From: c.From, To: float}, ir.Float)
		return s.converted(x, numeric.Conversion{From: float, To: c.To, Rounding: c.Rounding}, to)
	case c.From.Kind != numeric.Float && (isNearest || c.To.Holds(c.From)):
		return s.emit(xslices.Pick(c.From.Kind == numeric.Signed, ir.OpSIToFP, ir.OpUIToFP), to, x)
	case c.From.Kind != numeric.Float:
		return s.integerToFloat(x, c, to)
	case c.To.Holds(c.From):
		return s.convert(ir.OpFPExt, x, to)
	case isNearest && c.From.Bits == 2*c.To.Bits: // devices take a double to a half by way of a float, and so round twice
		return s.emit(ir.OpFPTrunc, to, x)
	}
	return s.convert(ir.OpBitCast, s.narrowedBits(x, c.To, c.Rounding), to)
}

// integerRange returns the bounds of a format.
func integerRange(f numeric.Format) (least int64, greatest uint64) {
	if f.Kind == numeric.Signed {
		return f.Int64(f.SignBit()), f.Mask() >> 1
	}
	return 0, f.Mask()
}

func (s spelling) withinInteger(x ir.Value, c numeric.Conversion) ir.Value {
	ownLeast, ownGreatest := integerRange(c.From)
	least, greatest := integerRange(c.To)
	if c.Saturate && ownLeast < least {
		x = s.intrinsic("smax", x, ir.NewInt(x.Type(), least))
	}
	if c.Saturate && ownGreatest > greatest {
		x = s.intrinsic(xslices.Pick(c.From.Kind == numeric.Signed, "smin", "umin"), x, ir.NewInt(x.Type(), int64(greatest)))
	}
	return x
}

func (s spelling) floatToInteger(x ir.Value, c numeric.Conversion, to *ir.Type) ir.Value {
	if name := map[numeric.Rounding]string{numeric.ToNearestEven: "rint", numeric.TowardPositive: "ceil", numeric.TowardNegative: "floor"}[c.Rounding]; name != "" {
		x = s.intrinsic(name, x)
	}
	whole := s.emit(xslices.Pick(c.To.Kind == numeric.Signed, ir.OpFPToSI, ir.OpFPToUI), to, x)
	if !c.Saturate {
		return s.emit(ir.OpFreeze, to, whole) // out of range, OpenCL still gives some value
	}
	// A bound that a float cannot hold rounds away from the range, so comparing with it is still right.
	least, greatest := integerRange(c.To)
	result := s.either(s.holds(x, ir.FOGE, float64(greatest)), ir.NewInt(to, int64(greatest)), whole)
	result = s.either(s.holds(x, ir.FOLE, float64(least)), ir.NewInt(to, least), result)
	return s.either(s.holds(x, ir.FUNO, 0), ir.NewZero(to), result)
}

// roundsAway reports whether a directed mode takes a number of some sign away from zero.
func (s spelling) roundsAway(mode numeric.Rounding, isNegative ir.Value) ir.Value {
	if mode == numeric.TowardZero {
		return ir.NewInt(ir.I1, 0)
	}
	return s.is(isNegative, xslices.Pick(mode == numeric.TowardNegative, ir.NE, ir.EQ), 0)
}

// integerToFloat rounds in a direction. It converts only the bits that fit, which is exact, and then may step to the next float.
func (s spelling) integerToFloat(x ir.Value, c numeric.Conversion, to *ir.Type) ir.Value {
	t, no := x.Type(), ir.NewInt(ir.I1, 0)
	var isNegative ir.Value = no
	if c.From.Kind == numeric.Signed {
		isNegative, x = s.is(x, ir.SLT, 0), s.call(ir.IntrinsicName("abs", t), t, x, no)
	}
	zeros := s.call(ir.IntrinsicName("ctlz", t), t, s.with(ir.OpOr, x, 1), no)
	lost := s.apply(ir.OpAnd, x, s.apply(ir.OpLShr, ir.NewInt(t, int64(c.From.Mask()>>(c.To.FractionBits()+1))), zeros))
	bits := s.bitsOf(s.emit(ir.OpUIToFP, to, s.apply(ir.OpXor, x, lost)))
	steps := s.apply(ir.OpAnd, s.is(lost, ir.NE, 0), s.roundsAway(c.Rounding, isNegative))
	return s.convert(ir.OpBitCast, s.withSign(s.apply(ir.OpAdd, bits, s.resize(steps, to.Bits, false)), isNegative), to)
}

func (s spelling) withSign(bits, isNegative ir.Value) ir.Value {
	width := bits.Type().Bits
	return s.apply(ir.OpOr, bits, s.with(ir.OpShl, s.resize(isNegative, width, false), width-1))
}

// narrowedBits returns the encoding of a float in a narrower format. It uses only integers, so it keeps denormals and needs no type for the result.
func (s spelling) narrowedBits(x ir.Value, to numeric.Format, mode numeric.Rounding) ir.Value {
	from, bits := x.Type().Format(true), s.bitsOf(x)
	number := func(n int64) ir.Value { return ir.NewInt(bits.Type(), n) }
	infinity := func(f numeric.Format) int64 { return int64(2*f.MaxExponent()+1) << f.FractionBits() }
	isNegative, size := s.is(bits, ir.SLT, 0), s.apply(ir.OpAnd, bits, number(int64(from.Mask()>>1)))

	// Lowering the exponent to the new bias, but not below 1, leaves digits that only need shifting. A carry finds the exponent.
	leastNormal := number(int64(from.MaxExponent() - to.MaxExponent() + 1))
	exponent := s.intrinsic("umin", s.intrinsic("umax", s.with(ir.OpLShr, size, from.FractionBits()), number(1)), leastNormal)
	digits := s.apply(ir.OpSub, size, s.with(ir.OpShl, s.with(ir.OpSub, exponent, 1), from.FractionBits()))
	spare := from.FractionBits() - to.FractionBits()
	shift := s.intrinsic("umin", s.with(ir.OpAdd, s.apply(ir.OpSub, leastNormal, exponent), spare), number(int64(from.FractionBits()+2)))
	lost := s.with(ir.OpSub, s.apply(ir.OpShl, number(1), shift), 1)

	var bias ir.Value
	limit := number(infinity(to))
	if cmp.Or(mode, numeric.ToNearestEven) == numeric.ToNearestEven {
		bias = s.apply(ir.OpAdd, s.with(ir.OpLShr, lost, 1), s.with(ir.OpAnd, s.apply(ir.OpLShr, digits, shift), 1))
	} else {
		away := s.roundsAway(mode, isNegative)
		bias = s.either(away, lost, number(0))
		limit = s.either(s.apply(ir.OpOr, away, s.compare(ir.OpICmp, ir.EQ, size, number(infinity(from)))), limit, number(infinity(to)-1))
	}
	result := s.intrinsic("umin", s.apply(ir.OpLShr, s.apply(ir.OpAdd, digits, bias), shift), limit)
	result = s.either(s.compare(ir.OpICmp, ir.UGT, size, number(infinity(from))), number(int64(to.Mask()>>1)), result)
	return s.withSign(s.resize(result, to.Bits, false), isNegative)
}

// halfBitsToFloat is exact. UnpackHalf2x16 may flush denormals, which OpenCL forbids here.
func (s spelling) halfBitsToFloat(half ir.Value) ir.Value {
	const leastNormal, infinity, spare, rebias = 0x400, 0x7c00, 13, (127 - 15) << 23
	size := s.with(ir.OpAnd, s.resize(half, 32, false), 0x7fff)
	normal := s.apply(ir.OpAdd, s.with(ir.OpShl, size, spare), s.either(s.is(size, ir.UGE, infinity), i32(2*rebias), i32(rebias)))
	units := s.emit(ir.OpUIToFP, ir.Float, size)
	bits := s.either(s.is(size, ir.ULT, leastNormal), s.bitsOf(s.apply(ir.OpFMul, units, s.real(units, 0x1p-24))), normal)
	return s.convert(ir.OpBitCast, s.withSign(bits, s.is(half, ir.SLT, 0)), ir.Float)
}

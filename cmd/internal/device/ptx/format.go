package ptx

import (
	"cmp"
	"math"
	"math/big"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// A format is a type of float, with the modifiers that say how an instruction reads and writes it.
type format struct {
	bits     int
	isBrain  bool
	flushes  bool
	limit    limit
	rounding rounding
}

// A limit is a range that a result is clamped to.
type limit uint8

const (
	toUnit     limit = 1 << iota // .sat
	toPositive                   // .relu
	toFinite                     // .satfinite
)

type rounding uint8

const (
	toNearest rounding = iota
	towardZero
	downward
	upward
)

var roundings = map[string]rounding{"rz": towardZero, "rm": downward, "rp": upward}

func formatOf(in *instruction, d dataType) format {
	f := format{bits: d.bits, isBrain: d.isBrain, flushes: in.has("ftz"), rounding: roundings[in.take("rn", "rz", "rm", "rp", "approx", "full")]}
	for i, name := range []string{"sat", "relu", "satfinite"} {
		f.limit |= limit(bit(in.has(name))) << i
	}
	return f
}

func (f format) sign() uint64 { return 1 << (f.bits - 1) }

func (f format) isDirected() bool { return f.rounding != toNearest }

// fraction is the number of bits after the point.
func (f format) fraction() int {
	switch {
	case f.bits == 32:
		return 23
	case f.bits == 64:
		return 52
	case f.isBrain:
		return 7
	}
	return 10
}

// isTiny reports a zero or a subnormal number.
func (f format) isTiny(bits uint64) bool { return lowBits(bits, f.bits-1)>>f.fraction() == 0 }

func (f format) flush(bits uint64) uint64 {
	if f.flushes && f.isTiny(bits) {
		return bits & f.sign()
	}
	return bits
}

func single(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }

func singleBits(x float32) uint64 {
	return choose(math.IsNaN(float64(x)), math.MaxInt32, uint64(math.Float32bits(x)))
}

func double(bits uint64) float64 { return math.Float64frombits(bits) }

func doubleBits(x float64) uint64 { return choose(math.IsNaN(x), math.MaxInt64, math.Float64bits(x)) }

func (f format) value(bits uint64) float64 {
	switch bits = f.flush(bits); {
	case f.bits == 32:
		return float64(single(bits))
	case f.isBrain:
		return float64(single(bits << 16))
	case f.bits == 16:
		return half.Value(uint16(bits))
	}
	return double(bits)
}

// nearest rounds. A NaN that an instruction makes has every bit set but the sign.
func (f format) nearest(x float64) uint64 {
	switch {
	case f.limit != 0:
		return f.limited(x)
	case math.IsNaN(x):
		return f.sign() - 1
	case f.isBrain:
		// Eight bits are significant, down to the least normal exponent.
		_, exponent := math.Frexp(x)
		unit := math.Ldexp(1, max(exponent, -125)-8)
		return format{bits: 32}.nearest(math.RoundToEven(x/unit)*unit) >> 16
	case f.bits == 16:
		return f.flush(uint64(half.Bits(x)))
	case f.bits == 32:
		return f.flush(uint64(math.Float32bits(float32(x))))
	}
	return f.flush(math.Float64bits(x))
}

func (f format) limited(x float64) uint64 {
	plain := f
	switch plain.limit = 0; {
	case f.limit&toUnit != 0 && !(x > 0), f.limit&toPositive != 0 && x <= 0:
		return 0
	case f.limit&toUnit != 0:
		x = min(x, 1)
	}
	bits := plain.nearest(x)
	return bits - bit(f.limit&toFinite != 0 && math.IsInf(plain.value(bits), 0))
}

// round rounds a number once, in the format's own direction.
func (f format) round(exact *big.Float) uint64 {
	x, accuracy := exact.Float64()
	if f.bits < 64 {
		x = toOdd(x, -float64(accuracy))
	}
	return f.steer(x, func(y float64) int { return big.NewFloat(y).Cmp(exact) })
}

// directed is round for a number that a double holds, or that toOdd has marked.
func (f format) directed(x float64) uint64 {
	return f.steer(x, func(y float64) int { return cmp.Compare(y, x) })
}

// steer moves the nearest float by one if it is on the wrong side of the exact result, with which side compares it.
func (f format) steer(x float64, side func(float64) int) uint64 {
	if !f.isDirected() || math.IsNaN(x) {
		return f.nearest(x)
	}
	plain, sign := format{bits: f.bits, isBrain: f.isBrain}, int(math.Copysign(1, x))
	bits := plain.nearest(x)
	excess, grows := side(plain.value(bits))*sign, f.rounding == upward && sign > 0 || f.rounding == downward && sign < 0
	return f.nearest(plain.value(bits + bit(grows && excess < 0) - bit(!grows && excess > 0)))
}

// toOdd marks in the last bit of x that something is missing from it, so that rounding it again cannot meet a false tie.
func toOdd(x, missing float64) float64 {
	if missing == 0 || math.IsNaN(missing) || math.Float64bits(x)&1 != 0 {
		return x
	}
	return math.Nextafter(x, math.Copysign(math.Inf(1), missing))
}

// fused returns a * b + c, rounded once.
func (f format) fused(a, b, c float64) uint64 {
	switch sum := math.FMA(a, b, c); {
	case f.rounding == downward && (a == 0 || b == 0) && c == 0:
		return f.nearest(-math.FMA(-a, b, -c)) // Only two positive zeros make one.
	case f.isDirected() && f.bits == 32 && isFinite(sum) && sum != 0:
		return f.directed(toOdd(sum, lostFrom(sum, a*b, c)))
	case f.isDirected() && isFinite(a) && isFinite(b) && isFinite(c):
		const allBits = 4400 // from the largest product down to the least
		exact := new(big.Float).SetPrec(allBits)
		if f.rounding == downward {
			exact.SetMode(big.ToNegativeInf) // for the sign of a zero
		}
		return f.round(exact.Add(exact.Mul(big.NewFloat(a), big.NewFloat(b)), big.NewFloat(c)))
	case f.bits == 64:
		return f.nearest(sum)
	default:
		return f.nearest(toOdd(sum, lostFrom(sum, a*b, c)))
	}
}

// lostFrom returns what rounding took from a sum. The product of two narrower floats is exact.
func lostFrom(sum, product, c float64) float64 {
	fromC := sum - product
	return product - (sum - fromC) + (c - fromC)
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

package ptx

import (
	"math"
	"math/big"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// A format is a type of float, with the modifiers that say how an instruction reads and writes it.
type format struct {
	bits      int
	isBrain   bool
	flushes   bool
	saturates bool
	rounding  string // "rz", "rm" or "rp"; any other is to the nearest
}

func formatOf(in *instruction, d dataType) format {
	return format{d.bits, d.isBrain, in.has("ftz"), in.has("sat"), in.take("rn", "rz", "rm", "rp", "approx", "full")}
}

func (f format) sign() uint64 { return 1 << (f.bits - 1) }

func (f format) isDirected() bool {
	return f.rounding == "rz" || f.rounding == "rm" || f.rounding == "rp"
}

func (f format) flush(bits uint64) uint64 {
	leastNormal := map[int]uint64{16: 1 << 10, 32: 1 << 23, 64: 1 << 52}
	if f.flushes && lowBits(bits, f.bits-1) < leastNormal[f.bits] {
		return bits & f.sign()
	}
	return bits
}

func (f format) value(bits uint64) float64 {
	switch bits = f.flush(bits); {
	case f.isBrain:
		return format{bits: 32}.value(bits << 16)
	case f.bits == 16:
		return half.Value(uint16(bits))
	case f.bits == 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// nearest rounds. A NaN that an instruction makes has every bit set but the sign.
func (f format) nearest(x float64) uint64 {
	switch {
	case f.saturates && !(x > 0):
		return 0
	case f.saturates && x > 1:
		return f.nearest(1)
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

// round rounds a number once, in the format's own direction.
func (f format) round(exact *big.Float) uint64 {
	x, accuracy := exact.Float64()
	if f.bits < 64 {
		x = toOdd(x, -float64(accuracy))
	}
	plain := format{bits: f.bits, isBrain: f.isBrain}
	bits := plain.nearest(x)
	if excess := big.NewFloat(plain.value(bits)).Cmp(exact) * exact.Sign(); f.isDirected() {
		growsMagnitude := f.rounding == "rp" && exact.Sign() > 0 || f.rounding == "rm" && exact.Sign() < 0
		bits += bit(growsMagnitude && excess < 0) - bit(!growsMagnitude && excess > 0)
	}
	return f.nearest(plain.value(bits))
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
	case f.isDirected() && isFinite(a) && isFinite(b) && isFinite(c):
		const allBits = 4400 // from the largest product down to the least
		exact := new(big.Float).SetPrec(allBits)
		if f.rounding == "rm" {
			exact.SetMode(big.ToNegativeInf) // for the sign of a zero
		}
		return f.round(exact.Add(exact.Mul(big.NewFloat(a), big.NewFloat(b)), big.NewFloat(c)))
	case f.bits == 64:
		return f.nearest(sum)
	default:
		product := float64(a * b) // exact for the narrower formats
		fromC := sum - product
		return f.nearest(toOdd(sum, product-(sum-fromC)+(c-fromC)))
	}
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

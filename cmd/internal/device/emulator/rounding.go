package emulator

import (
	"math"
	"math/big"
)

// A mode is a wave's MODE register. It has one rounding and one treatment of denormals for floats, and one for halves and doubles.
type mode uint32

const (
	clampsNaN     mode = 1 << 8
	ieee          mode = 1 << 9 // a signalling NaN wins a minimum or maximum
	halfSaturates mode = 1 << 23
)

type rounding uint8

const (
	toNearest rounding = iota
	upwards
	downwards
	towardsZero
)

func (m mode) rounding(f format) rounding {
	return choose(f.kind == 'f', rounding(m>>choose(f == f32, 0, 2)&3), toNearest)
}

func (m mode) flushesSources(f format) bool { return f.kind == 'f' && m>>choose(f == f32, 4, 6)&1 == 0 }
func (m mode) flushesResults(f format) bool { return f.kind == 'f' && m>>choose(f == f32, 5, 7)&1 == 0 }

// adjust steps from the nearest float to its neighbour, if it lies on the wrong side. The excess is the sign of its error.
func (r rounding) adjust(f format, nearest uint64, excess int) uint64 {
	isNegative := nearest&f.sign() != 0
	outwards := r == upwards && !isNegative || r == downwards && isNegative
	switch isTooLarge := (excess > 0) != isNegative; {
	case r == toNearest || excess == 0:
	case outwards && !isTooLarge:
		return nearest + 1
	case !outwards && isTooLarge:
		return nearest - 1
	}
	return nearest
}

func (r rounding) encode(f format, x float64) uint64 {
	nearest := f.encode(x)
	if r == toNearest {
		return nearest
	}
	rounded := f.value(nearest)
	return r.adjust(f, nearest, int(bit(rounded > x))-int(bit(rounded < x)))
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// narrowFMA is for halves and floats, and returns a value that rounds to the right one.
func narrowFMA(a, b, c float64) float64 {
	// The product is exact. A sum that is not gets an odd last bit, so that it is never taken for a tie.
	product := float64(a * b)
	sum := product + c
	share := sum - product
	lost := (product - (sum - share)) + (c - share)
	if lost != 0 && math.Float64bits(sum)&1 == 0 && isFinite(sum) {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

// fma returns a value that [rounding.encode] turns into (a*b + c) * 2^scale, rounded once.
func (r rounding) fma(f format, a, b, c float64, scale int) float64 {
	if f != f64 && r == downwards && math.FMA(a, b, c) == 0 {
		return -narrowFMA(-a, b, -c) // Terms that cancel give -0.
	}
	if r == downwards && (a == 0 || b == 0) && c == 0 {
		return -math.FMA(-a, b, -c)
	}
	if f != f64 {
		return math.Ldexp(narrowFMA(a, b, c), scale)
	}
	if !isFinite(a) || !isFinite(b) || !isFinite(c) {
		return math.FMA(a, b, c)
	}
	const everyBit = 4400
	exact := new(big.Float).SetPrec(everyBit).SetMode(choose(r == downwards, big.ToNegativeInf, big.ToNearestEven))
	exact.Add(exact.Mul(big.NewFloat(a), big.NewFloat(b)), big.NewFloat(c))
	nearest, excess := exact.SetMantExp(exact, scale).Float64()
	return math.Float64frombits(r.adjust(f, math.Float64bits(nearest), int(excess)))
}

// Package half converts IEEE 754's 16-bit floats.
package half

import "math"

const (
	sign     = 0x8000
	infinity = 0x7C00
	quietNaN = 0x7E00
)

// Value is exact.
func Value(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	var x float64
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent < 31:
		x = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		x = math.Inf(1)
	default:
		x = math.NaN()
	}
	if bits&sign != 0 {
		return -x
	}
	return x
}

// Bits rounds to the nearest, and ties to even.
func Bits(x float64) uint16 {
	switch {
	case math.IsNaN(x):
		return quietNaN
	case math.Signbit(x):
		return sign | Bits(-x)
	case x >= 65520:
		return infinity
	}
	exponent := max(math.Ilogb(x), -14)
	// The leading bit adds one to the exponent's field, as does a carry out of the fraction.
	return uint16(exponent+14)<<10 + uint16(math.RoundToEven(math.Ldexp(x, 10-exponent)))
}

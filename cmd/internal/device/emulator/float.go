package emulator

import (
	"math"
	"math/big"
	"strings"
	"sync"
)

func floatOperation(stem string, to, from format, clamp bool) laneFunction {
	if index, ok := strings.CutPrefix(stem, "v_cvt_f32_ubyte"); ok {
		return func(x inputs) (uint64, bool) {
			return f32.encode(float64(x.v[0] >> (8 * (index[0] - '0')) & 255)), false
		}
	}
	if stem == "v_pack" {
		return func(x inputs) (uint64, bool) { return f16.truncate(x.v[0]) | f16.truncate(x.v[1])<<16, false }
	}
	compute, second := floatFunction(stem, to), from
	if compute == nil {
		return nil
	}
	if stem == "v_ldexp" || stem == "v_trig_preop" {
		second = format{'i', min(from.bits, 32)}
	}
	return func(x inputs) (uint64, bool) {
		result := compute(from.value(x.v[0]), second.value(x.v[1]), from.value(x.v[2]))
		if clamp {
			result = saturate(result)
		}
		return to.encode(result), false
	}
}

func floatFunction(stem string, f format) func(a, b, c float64) float64 {
	unary := func(function func(float64) float64) func(a, _, _ float64) float64 {
		return func(a, _, _ float64) float64 { return function(a) }
	}
	fused := func(a, b, c float64) float64 { return fma(f, a, b, c) }
	return map[string]func(a, b, c float64) float64{
		"v_cvt":    func(a, _, _ float64) float64 { return a },
		"v_add":    func(a, b, _ float64) float64 { return a + b },
		"v_sub":    func(a, b, _ float64) float64 { return a - b },
		"v_subrev": func(a, b, _ float64) float64 { return b - a },
		"v_mul":    func(a, b, _ float64) float64 { return a * b },
		"v_fma":    fused, "v_fmac": fused, "v_fmaak": fused, "v_fmamk": fused,

		// These three only ever make up a division, so the last does all of the work.
		"v_div_scale": func(a, _, _ float64) float64 { return a },
		"v_div_fmas":  fused,
		"v_div_fixup": func(_, divisor, dividend float64) float64 { return dividend / divisor },

		"v_min":  func(a, b, _ float64) float64 { return minNumber(a, b) },
		"v_max":  func(a, b, _ float64) float64 { return maxNumber(a, b) },
		"v_min3": func(a, b, c float64) float64 { return minNumber(minNumber(a, b), c) },
		"v_max3": func(a, b, c float64) float64 { return maxNumber(maxNumber(a, b), c) },
		"v_med3": func(a, b, c float64) float64 {
			if median := max(min(a, b), min(max(a, b), c)); !math.IsNaN(median) {
				return median
			}
			return minNumber(minNumber(a, b), c)
		},

		"v_ceil": unary(math.Ceil), "v_floor": unary(math.Floor), "v_trunc": unary(math.Trunc), "v_rndne": unary(math.RoundToEven),
		"v_exp": unary(math.Exp2), "v_log": unary(math.Log2), "v_sqrt": unary(math.Sqrt),
		"v_rcp":       func(a, _, _ float64) float64 { return 1 / a },
		"v_rcp_iflag": func(a, _, _ float64) float64 { return 1 / a },
		"v_rsq":       func(a, _, _ float64) float64 { return 1 / math.Sqrt(a) },
		"v_sin":       func(a, _, _ float64) float64 { return math.Sin(2 * math.Pi * a) },
		"v_cos":       func(a, _, _ float64) float64 { return math.Cos(2 * math.Pi * a) },
		"v_fract":     func(a, _, _ float64) float64 { return min(a-math.Floor(a), f.value(f.encode(1)-1)) },

		"v_ldexp":      func(a, b, _ float64) float64 { return math.Ldexp(a, int(b)) },
		"v_frexp_mant": func(a, _, _ float64) float64 { fraction, _ := math.Frexp(a); return fraction },
		"v_frexp_exp":  func(a, _, _ float64) float64 { _, exponent := math.Frexp(a); return float64(exponent) },
		"v_trig_preop": func(a, b, _ float64) float64 { return bitsOfTwoOverPi(a, int(b)&31) },
	}[stem]
}

// fma returns a value that rounds to the right one in the format.
func fma(f format, a, b, c float64) float64 {
	sum := math.FMA(a, b, c)
	if f.bits == 64 || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return sum
	}
	// The product is exact. A sum that is not gets an odd last bit, so that it is never taken for a tie.
	product := float64(a * b)
	share := sum - product
	lost := (product - (sum - share)) + (c - share)
	if lost != 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

func minNumber(a, b float64) float64 {
	switch {
	case math.IsNaN(a):
		return b
	case math.IsNaN(b):
		return a
	}
	return min(a, b)
}

func maxNumber(a, b float64) float64 { return -minNumber(-a, -b) }
func saturate(a float64) float64     { return min(maxNumber(a, 0), 1) }

// The classes of v_cmp_class are two of NaN, then from minus infinity to minus zero, then back.
const quietNaN = 1

func class(f format, bits uint64) int {
	magnitude, infinity := f.truncate(bits)&^f.sign(), f.encode(math.Inf(1))
	smallestNormal := infinity & -infinity
	if magnitude > infinity {
		return int(bit(magnitude&(smallestNormal/2) != 0))
	}
	size := int(bit(magnitude > 0) + bit(magnitude >= smallestNormal) + bit(magnitude == infinity))
	if bits&f.sign() != 0 {
		return 5 - size
	}
	return 6 + size
}

// bitsOfTwoOverPi returns a segment of 53 bits, counted from the first that matters to x.
func bitsOfTwoOverPi(x float64, segment int) float64 {
	exponent := int(math.Float64bits(x) >> 52 & 2047)
	shift := 53*segment + max(0, exponent-1077)
	scale := -53 - shift
	if exponent >= 1968 {
		scale += 128
	}
	digits := new(big.Int).Lsh(twoOverPi(), uint(shift+53))
	digits.Rsh(digits, fractionBits)
	return math.Ldexp(float64(digits.And(digits, big.NewInt(1<<53-1)).Int64()), scale)
}

const fractionBits = 1280

// twoOverPi is in fixed point, from pi/2 = 1 + 1/3 + 1/3*2/5 + 1/3*2/5*3/7 + ...
var twoOverPi = sync.OnceValue(func() *big.Int {
	sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), fractionBits)
	for n := int64(1); term.Sign() > 0; n++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, big.NewInt(n)), big.NewInt(2*n+1))
	}
	return sum.Quo(new(big.Int).Lsh(big.NewInt(1), 2*fractionBits), sum)
})

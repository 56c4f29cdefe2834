package cases

import (
	"math"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func isFinite(x float64) bool   { return !math.IsNaN(x) && !math.IsInf(x, 0) }
func isOrdinary(x float64) bool { return isFinite(x) && x != 0 }
func isNumber(x float64) bool   { return !math.IsNaN(x) }

func mathCases() []*suite.Case {
	exponent, tame := draw(nil, suite.Whole(-40, 40)), draw(suite.Between(0.125, 1.25))
	moderate := draw(suite.Between(-100, 100))
	// lgamma has a pole at these, where it has no sign.
	offPoles := each(func(x float64) bool { return isFinite(x) && (x > 0 || x != math.Trunc(x)) })
	return expand([]builtin{
		{names: "ceil fabs floor logb rint round trunc", signature: "T T", over: floats},
		{names: "cbrt log1p rsqrt", signature: "T T", over: floats, ulps: 2},
		{names: "exp exp2 exp10 expm1 log log2 log10", signature: "T T", over: floats, ulps: 3},
		{names: "acos acosh asin asinh cosh cospi sinh sinpi", signature: "T T", over: floats, ulps: 4},
		{names: "acospi asinpi atan atanh atanpi tanh", signature: "T T", over: floats, ulps: 5},
		{names: "tanpi", signature: "T T", over: floats, ulps: 6},
		{names: "erf erfc tgamma", signature: "T T", over: floats, ulps: 16},
		{names: "sqrt", signature: "T T", over: []suite.Scalar{suite.Half, suite.Float}, ulps: 3},
		{names: "sqrt", signature: "T T", over: []suite.Scalar{suite.Double}},
		// The specification gives no bound for these two.
		{names: "lgamma", signature: "T T", over: floats, ulps: 64, epsilons: 64},
		{names: "lgamma_r", signature: "T T *I", over: floats, ulps: 64, epsilons: 64, defined: offPoles},

		// In a vector, PoCL spoils the small arguments of these when another is huge or not finite.
		{names: "cos sin", signature: "T T", over: floats, widths: onlyScalar, ulps: 4},
		{names: "cos sin", signature: "T T", over: floats, widths: vectors, ulps: 4, draw: moderate},
		{names: "tan", signature: "T T", over: floats, widths: onlyScalar, ulps: 5},
		{names: "tan", signature: "T T", over: floats, widths: vectors, ulps: 5, draw: moderate},
		{names: "sincos", signature: "T T *T", over: floats, widths: onlyScalar, ulps: 4},
		{names: "sincos", signature: "T T *T", over: floats, widths: vectors, ulps: 4, draw: moderate},

		{names: "fdim fmod remainder", signature: "T T T", over: floats},
		{names: "copysign", signature: "T T T", over: floats, domain: func(v []suite.Value) bool { return isNumber(v[1].Float()) }},
		{names: "fmax fmin maxmag minmag", signature: "T T T", over: floats, anyZero: true},
		{names: "fmax fmin", signature: "T T S", over: floats, widths: vectors, anyZero: true},
		{names: "nextafter", signature: "T T T", over: without(suite.Half, floats), anyZero: true},
		{
			names: "nextafter", signature: "T T T", over: []suite.Scalar{suite.Half}, anyZero: true, domain: each(isFinite),
			viaFloat: "a == b ? b : a + copysign(ldexp(($T)1, max(ilogb(nextafter(a, b)), -14) - 10), b - a)",
		},
		{names: "hypot", signature: "T T T", over: floats, ulps: 4},
		{names: "atan2 atan2pi", signature: "T T T", over: floats, ulps: 6},
		{names: "pow powr", signature: "T T T", over: floats, ulps: 16},
		{names: "pown rootn", signature: "T T I", over: floats, ulps: 16, draw: exponent},
		{names: "ldexp", signature: "T T I", over: floats},
		{names: "ldexp", signature: "T T i", over: floats, widths: vectors, draw: exponent},
		{names: "ilogb", signature: "I T", over: floats, domain: each(isOrdinary)},
		{names: "nan", signature: "T U", over: floats, viaFloat: "($T)NAN"},
		{names: "fma", signature: "T T T T", over: without(suite.Half, floats)},
		// By way of float, a half is rounded twice.
		{names: "fma", signature: "T T T T", over: []suite.Scalar{suite.Half}, ulps: 0.5},
		{names: "mad", signature: "T T T T", over: floats, draw: draw(suite.Whole(-30, 30)), anyZero: true},

		{names: "fract", signature: "T T *T", over: floats, anyZero: true, viaFloat: "isnan(a) ? fract(a, p) : fmin(fract(a, p), 0x1.ffcp-1f)"},
		{names: "modf", signature: "T T *T", over: floats},
		{names: "frexp", signature: "T T *I", over: floats, defined: each(isFinite)},
		{names: "remquo", signature: "T T T *I", over: floats, second: "s % 128", defined: each(isOrdinary)},

		{
			names:     "half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan",
			signature: "T T", over: onlyFloat, ulps: 8192, draw: tame,
		},
		{names: "half_divide half_powr", signature: "T T T", over: onlyFloat, ulps: 8192, draw: tame},
		// Their accuracy is the implementation's own; this bound tells one function from another.
		{
			names: "native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 " +
				"native_recip native_rsqrt native_sin native_sqrt native_tan",
			signature: "T T", over: onlyFloat, ulps: 8192, epsilons: 8192, draw: tame,
		},
		{names: "native_divide native_powr", signature: "T T T", over: onlyFloat, ulps: 8192, draw: tame},
	})
}

// commonCases has the specification's common and geometric functions.
func commonCases() []*suite.Case {
	ordered := func(v []suite.Value) bool { return each(isNumber)(v) && v[1].Float() <= v[2].Float() }
	blend := draw(suite.Between(-4, 4), suite.Between(-4, 4), suite.Between(0, 1))
	rising := draw(suite.Between(-2, -1), suite.Between(1, 2), suite.Between(-3, 3))
	small, geometric := draw(suite.Between(-2, 2)), []int{1, 2, 3, 4}
	return expand([]builtin{
		{names: "clamp", signature: "T T T T", over: floats, domain: ordered, anyZero: true},
		{names: "clamp", signature: "T T S S", over: floats, widths: vectors, domain: ordered, anyZero: true},
		{names: "degrees radians", signature: "T T", over: floats, ulps: 2},
		{names: "max min", signature: "T T T", over: floats, domain: each(isFinite), anyZero: true},
		{names: "max min", signature: "T T S", over: floats, widths: vectors, domain: each(isFinite), anyZero: true},
		{names: "mix", signature: "T T T T", over: floats, draw: blend, epsilons: 16},
		{names: "mix", signature: "T T T S", over: floats, widths: vectors, draw: blend, epsilons: 16},
		{names: "step", signature: "T T T", over: floats, domain: each(isNumber)},
		{names: "step", signature: "T S T", over: floats, widths: vectors, domain: each(isNumber)},
		{names: "smoothstep", signature: "T T T T", over: floats, draw: rising, epsilons: 16},
		{names: "smoothstep", signature: "T S S T", over: floats, widths: vectors, draw: rising, epsilons: 16},
		{names: "sign", signature: "T T", over: floats},

		{names: "cross", signature: "T T T", over: floats, widths: []int{3, 4}, draw: small, epsilons: 12},
		{names: "dot", signature: "S T T", over: floats, widths: geometric, draw: small, epsilons: 28},
		{names: "length", signature: "S T", over: floats, widths: geometric, draw: small, ulps: 5},
		{names: "distance", signature: "S T T", over: floats, widths: geometric, draw: small, ulps: 10},
		{names: "normalize", signature: "T T", over: floats, widths: geometric, draw: small, ulps: 6},
		{names: "fast_length", signature: "S T", over: onlyFloat, widths: geometric, draw: small, ulps: 8192},
		{names: "fast_distance", signature: "S T T", over: onlyFloat, widths: geometric, draw: small, ulps: 8192},
		{names: "fast_normalize", signature: "T T", over: onlyFloat, widths: geometric, draw: small, ulps: 8192},
	})
}

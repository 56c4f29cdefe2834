package builtins

import (
	"slices"
	"strings"
)

// ProgramText labels the text in the arrays of a program with a main function, which is repeated
// in IR as metadata of this name, and in SPIR-V as strings that start with it.
const ProgramText = "tricc.text"

// IsLibC reports a function of the C library that tricc's headers have, inline or under another symbol.
func IsLibC(name string) bool {
	const (
		plain = "abort abs labs llabs memcpy memmove memset printf"
		math  = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim floor " +
			"fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint " +
			"nextafter pow remainder rint round rsqrt scalbn sin sincos sinh sinpi sqrt tan tanh tgamma trunc"
	)
	isForm := func(ofDouble string) bool { return name == ofDouble || name == ofDouble+"f" }
	return slices.Contains(strings.Fields(plain), name) || slices.ContainsFunc(strings.Fields(math), isForm)
}

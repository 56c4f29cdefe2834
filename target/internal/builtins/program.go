package builtins

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// ProgramText labels the text in the arrays of a program with a main function, which is repeated
// in IR as metadata of this name, and in SPIR-V as strings that start with it.
const ProgramText = "tricc.text"

// IsMain reports a program's main function. Its name is mangled in freestanding C++, where it is like any other.
func IsMain(fn *ir.Function) bool {
	parameters := fn.Sig.Fields
	return (fn.Name == "main" || strings.HasPrefix(fn.Name, "_Z4main")) && fn.Blocks != nil && !fn.Linkage.IsLocal() && fn.Sig.Elem == ir.I32 &&
		(len(parameters) == 0 || len(parameters) == 2 && parameters[0] == ir.I32 && parameters[1].Kind == ir.PointerKind)
}

// Probe returns the call by which a build system asks whether a function exists, or nil. It has the
// made-up type `char f(void)`, and is the only call of a program.
func Probe(caller *ir.Function) (probe *ir.Inst) {
	if caller.Name != target.MainKernel && !IsMain(caller) {
		return nil
	}
	for in := range caller.Instructions() {
		if callee := in.Callee(); in.Op != ir.OpCall || callee != nil && (callee.IsIntrinsic() || IsMain(callee)) {
			continue
		}
		if probe != nil || in.Typ != ir.I8 || len(in.Args()) > 0 {
			return nil
		}
		probe = in
	}
	return probe
}

// IsLibC reports a function of the C library that tricc's headers have, inline or under another symbol.
func IsLibC(name string) bool {
	const (
		plain = "abort abs labs llabs memcpy memmove memset printf"
		math  = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim floor " +
			"fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint " +
			"nextafter pow remainder remquo rint round rsqrt scalbln scalbn sin sincos sinh sinpi sqrt tan tanh tgamma trunc"
	)
	isForm := func(ofDouble string) bool { return name == ofDouble || name == ofDouble+"f" }
	return slices.Contains(strings.Fields(plain), name) || slices.ContainsFunc(strings.Fields(math), isForm)
}

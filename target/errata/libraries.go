package errata

func inLibraries() []Erratum {
	return []Erratum{{
		ID: "rocm-native-tan", In: ROCm, Targets: amd(),
		Fault:      "native_tan scales its argument twice",
		Upstream:   "amd/device-libs/opencl/src/math/native.cl",
		Workaround: Workaround{Supplement: "native_tan"},
	}, {
		ID: "rocm-vstorea-half3", In: ROCm, Targets: amd(),
		Fault:      "vstorea_half3 writes a fourth half",
		Upstream:   "amd/device-libs/opencl/src/vldst/vldst_half.cl",
		Workaround: Workaround{Supplement: "vstorea_half3, with each rounding"},
	}, {
		ID: "rocm-integer-to-half", In: ROCm, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:      "a conversion to half with a directed rounding limits an int or a long to the range of a short",
		Upstream:   "amd/device-libs/opencl/src/misc/conversions.cl",
		Workaround: Workaround{Supplement: "convert_half from those types"},
	}, {
		ID: "rocm-half-sin", In: ROCm, Releases: Releases{Fixed: 17}, Targets: amd(),
		Fault:      "the sine of every finite half is NaN",
		Upstream:   "amd/device-libs/ocml/src/sinH.cl",
		Workaround: Workaround{Supplement: "sin of half, also behind HIP's hsin"},
	}, {
		ID: "rocm-abs", In: ROCm, Releases: Releases{Fixed: 17}, Targets: amd(),
		Fault:      "abs of the lowest int or long is undefined, so the optimiser takes the top bit of any result to be clear",
		Upstream:   "amd/device-libs/opencl/src/integer/abs.cl",
		Workaround: Workaround{Supplement: "abs of those types"},
	}, {
		ID: "rocm-abs-diff", In: ROCm, Releases: Releases{Fixed: 17}, Targets: amd(),
		Fault:      "abs_diff of ints or longs is wrong if the difference is beyond their range",
		Upstream:   "amd/device-libs/opencl/src/integer/abs_diff.cl",
		Workaround: Workaround{Supplement: "abs_diff of those types"},
	}, {
		ID: "libclc-directed-conversion", In: Libclc, Releases: Releases{Fixed: 22}, Targets: bothGPUs(),
		Fault:      "a conversion to float or double with a directed rounding goes the wrong way near the top of an integer's range",
		Upstream:   "gen_convert.py",
		Workaround: Workaround{Supplement: "convert_float and convert_double with a rounding"},
	}, {
		ID: "libclc-mad-sat", In: Libclc, Targets: bothGPUs(),
		Fault:      "mad_sat of longs saturates when a negative number is multiplied by 0",
		Upstream:   "clc_mad_sat.cl",
		Workaround: Workaround{Supplement: "mad_sat"},
	}, {
		ID: "libclc-half-turns", In: Libclc, Targets: bothGPUs(),
		Fault:      "sinpi, cospi and tanpi have the wrong sign at some zeros and poles",
		Upstream:   "clc_sinpi.inc, clc_cospi.inc, clc_tanpi.inc",
		Workaround: Workaround{Supplement: "sinpi, cospi and tanpi"},
	}, {
		ID: "libclc-remainder", In: Libclc, Targets: bothGPUs(),
		Fault:      "fmod, remainder and remquo of floats take a denormal for another number",
		Upstream:   "clc_fmod.cl",
		Workaround: Workaround{Supplement: "fmod, remainder and remquo"},
	}, {
		ID: "libclc-signed-zero", In: Libclc, Targets: bothGPUs(),
		Fault:      "odd functions of doubles give +0 for -0",
		Upstream:   "clc_asin.inc and its kin",
		Workaround: Workaround{Supplement: "asin, asinpi, atan, atanpi, erf and expm1"},
	}, {
		ID: "libclc-ldexp", In: Libclc, Targets: nvidia(),
		Fault:      "ldexp flushes float denormals, and loses a NaN in double",
		Upstream:   "clc_ldexp.cl",
		Workaround: Workaround{Supplement: "ldexp"},
	}, {
		ID: "libclc-amd-ldexp", In: Libclc, Releases: Releases{Fixed: 22}, Targets: amd(),
		Fault:      "ldexp flushes float denormals",
		Upstream:   "generic/lib/math/clc_ldexp.cl",
		Workaround: Workaround{Supplement: "ldexp"},
	}, {
		ID: "libclc-vector-isinf", In: Libclc, Targets: nvidia(),
		Fault:      "isinf of a vector gives 1 for true, which misleads the functions that use it",
		Upstream:   "ptx-nvidiacl/relational/clc_isinf.cl",
		Workaround: Workaround{Supplement: "isinf, and those functions lane by lane"},
	}, {
		ID: "libclc-abs-diff", In: Libclc, Releases: Releases{Fixed: 19}, Targets: bothGPUs(),
		Fault:      "abs_diff overflows a signed number, so the optimiser takes its top bit to be clear",
		Upstream:   "generic/lib/integer/abs_diff.inc",
		Workaround: Workaround{Supplement: "abs_diff"},
	}, {
		ID: "libclc-sub-sat", In: Libclc, Releases: Releases{Fixed: 22}, Targets: bothGPUs(),
		Fault:      "sub_sat overflows when it subtracts the lowest value",
		Upstream:   "generic/lib/integer/sub_sat.cl",
		Workaround: Workaround{Supplement: "sub_sat"},
	}, {
		ID: "libclc-nan", In: Libclc, Releases: Releases{Fixed: 22}, Targets: bothGPUs(),
		Fault:      "nan(0) of a double is infinity",
		Upstream:   "generic/lib/math/nan.inc",
		Workaround: Workaround{Supplement: "nan"},
	}, {
		ID: "libclc-fract", In: Libclc, Targets: bothGPUs(),
		Fault:      "fract gives +0 for -0, and for minus infinity",
		Upstream:   "clc_fract.inc",
		Workaround: Workaround{Supplement: "fract"},
	}, {
		ID: "rocm-fract", In: ROCm, Targets: amd(),
		Fault:      "fract gives +0 for -0, and for minus infinity",
		Upstream:   "amd/device-libs/ocml/src/fractF.cl",
		Workaround: Workaround{Supplement: "fract"},
	}, {
		ID: "libclc-saturated-nan", In: Libclc, Targets: bothGPUs(),
		Fault:      "a saturating conversion of NaN does not give 0",
		Upstream:   "gen_convert.py",
		Workaround: Workaround{Supplement: "convert_*_sat from floats"},
	}, {
		ID: "rocm-saturated-nan", In: ROCm, Targets: amd(),
		Fault:      "a saturating conversion of NaN gives the lowest value",
		Upstream:   "amd/device-libs/opencl/src/misc/conversions.cl",
		Workaround: Workaround{Supplement: "convert_*_sat from floats"},
	}, {
		ID: "libclc-exp", In: Libclc, Targets: bothGPUs(),
		Fault:      "exp, exp2, erfc and rootn of floats flush a denormal result",
		Upstream:   "clc_exp.inc",
		Workaround: Workaround{Supplement: "exp, exp2, erfc and rootn"},
	}, {
		ID: "libclc-tgamma", In: Libclc, Targets: bothGPUs(),
		Fault:      "tgamma is far beyond its bound, and infinite where it should vanish",
		Upstream:   "clc_tgamma.inc",
		Workaround: Workaround{Supplement: "tgamma"},
	}, {
		ID: "libclc-lgamma", In: Libclc, Targets: bothGPUs(),
		Fault:      "lgamma is wrong at minus infinity and just below 0",
		Upstream:   "clc_lgamma_r.inc",
		Workaround: Workaround{Supplement: "lgamma and lgamma_r"},
	}, {
		ID: "libclc-pow", In: Libclc, Targets: bothGPUs(),
		Fault:      "pow and powr of doubles give infinity for 0, and the reverse, with a huge exponent; rootn with the constant 0 is undefined",
		Upstream:   "clc_pow.inc, clc_rootn.inc",
		Workaround: Workaround{Supplement: "pow, powr and rootn"},
	}, {
		ID: "libclc-sin", In: Libclc, Targets: bothGPUs(),
		Fault:      "sin and tan of doubles give +0 for -0",
		Upstream:   "clc_sin.inc",
		Workaround: Workaround{Supplement: "sin, cos, sincos and tan"},
	}, {
		ID: "rocm-bessel", In: ROCm, Targets: amd(),
		Fault:      "HIP's cyl_bessel_i1 of a double below -8 is NaN",
		Upstream:   "amd/device-libs/ocml/src/i1D.cl",
		Workaround: Workaround{Supplement: "cyl_bessel_i1 of doubles"},
	}, {
		ID: "rocm-tgamma", In: ROCm, Targets: amd(),
		Fault:      "tgamma of floats is beyond its bound for some negative arguments",
		Upstream:   "amd/device-libs/ocml/src/tgammaF.cl",
		Workaround: Workaround{Supplement: "tgamma"},
	}, {
		ID: "libclc-wide-pair", In: Libclc, Releases: Releases{From: 23}, Targets: amd(),
		Fault:      "hyperbolic functions, their inverses, log1p and acospi give NaN for vectors of 24 bytes or more",
		Upstream:   "clc_ep_decl.inc, whose pairs travel in memory to functions that are declared const",
		Workaround: Workaround{Supplement: "vector forms, lane by lane"},
	}, {
		ID: "libclc-hyperbolic-nan", In: Libclc, Targets: nvidia(),
		Fault:      "for NaN, sinh and cosh of doubles read far outside a table, or are finite",
		Upstream:   "clc_sinh.inc, clc_cosh.inc",
		Workaround: Workaround{Supplement: "sinh and cosh"},
	}, {
		ID: "libclc-acospi", In: Libclc, Releases: Releases{From: 23}, Targets: nvidia(),
		Fault:      "acospi of a double below -1 is infinite",
		Upstream:   "clc_acospi.inc",
		Workaround: Workaround{Supplement: "acospi"},
	}, {
		ID: "libclc-fused-remainder", In: Libclc, Releases: Releases{From: 23}, Targets: nvidia(),
		Fault:      "fmod of doubles is inexact, as a product is fused into a difference",
		Upstream:   "clc_fmod.cl",
		Workaround: Workaround{Supplement: "fmod"},
	}, {
		ID: "libclc-contracted-argument", In: Libclc, Releases: Releases{From: 23}, Targets: bothGPUs(),
		Fault:      "a negated product is fused into an fma by 1, though contraction is off",
		Upstream:   "-ffp-contract in libclc/CMakeLists.txt; visitFAdd in InstCombineAddSub.cpp",
		Workaround: Workaround{Supplement: "fma"},
	}, {
		ID: "libclc-denormal-power", In: Libclc, Releases: Releases{From: 23}, Targets: nvidia(),
		Fault:      "pow, powr and pown of floats flush a denormal result",
		Upstream:   "clc_pow_base.inc",
		Workaround: Workaround{Supplement: "pow, powr and pown"},
	}}
}

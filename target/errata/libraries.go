package errata

func inLibraries() []Erratum {
	return []Erratum{{
		ID: "rocm-native-tan", In: ROCm, Targets: amd(),
		Fault:    "native_tan scales its argument twice",
		Upstream: "amd/device-libs/opencl/src/math/native.cl",
		Cure:     Cure{Supplement: "native_tan"},
	}, {
		ID: "rocm-vstorea-half3", In: ROCm, Targets: amd(),
		Fault:    "vstorea_half3 writes a fourth half",
		Upstream: "amd/device-libs/opencl/src/vldst/vldst_half.cl",
		Cure:     Cure{Supplement: "vstorea_half3, with each rounding"},
	}, {
		ID: "rocm-integer-to-half", In: ROCm, Releases: Releases{Fixed: 19}, Targets: amd(),
		Fault:    "a conversion to half with a directed rounding limits an int or a long to the range of a short",
		Upstream: "amd/device-libs/opencl/src/misc/conversions.cl",
		Cure:     Cure{Supplement: "convert_half from those types"},
	}, {
		ID: "rocm-half-sin", In: ROCm, Releases: Releases{Fixed: 17}, Targets: amd(),
		Fault:    "the sine of every finite half is NaN",
		Upstream: "amd/device-libs/ocml/src/sinH.cl",
		Cure:     Cure{Supplement: "sin of half, also behind HIP's hsin"},
	}, {
		ID: "rocm-abs-diff", In: ROCm, Releases: Releases{Fixed: 17}, Targets: amd(),
		Fault:    "abs_diff of ints or longs is wrong if the difference is beyond their range",
		Upstream: "amd/device-libs/opencl/src/integer/abs_diff.cl",
		Cure:     Cure{Supplement: "abs_diff of those types"},
	}}
}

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
	}}
}

package errata

func inLibraries() []Erratum {
	return []Erratum{{
		ID: "rocm-native-tan", In: ROCm, Targets: amd(),
		Fault:    "native_tan scales its argument twice",
		Upstream: "amd/device-libs/opencl/src/math/native.cl",
		Cure:     Cure{Supplement: "native_tan"},
	}}
}

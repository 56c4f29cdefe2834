package errata

// The errata of LLVM's AMDGPU back end that code asks for by name.
const (
	HoistedPhi ID = "amdgpu-hoisted-phi"
)

func inAMDGPU() []Erratum {
	return []Erratum{{
		ID: HoistedPhi, In: LLVM, Releases: Releases{From: 22, Fixed: 23}, Targets: amd(),
		Fault:    "a switch or a nested condition yields the value of another path",
		Upstream: "llvm/lib/Transforms/Scalar/StructurizeCFG.cpp",
		Cure:     Cure{Pass: "an empty block goes before each join"},
	}}
}

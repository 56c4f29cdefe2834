package errata

// The errata of clang's driver and front end that code asks for by name.
const (
	UnionPadding    ID = "union-padding"
	UnsetForLibrary ID = "unset-argument-of-library"
)

func inClang() []Erratum {
	return []Erratum{{
		ID: UnionPadding, In: LLVM, Targets: bothGPUs(),
		Fault:    "a union is passed and returned as one of its members, and loses the bytes that are padding in that member",
		Upstream: "clang/lib/CodeGen/Targets/AMDGPU.cpp, NVPTX.cpp",
		Cure:     Cure{Pass: "the padding becomes fields"},
	}, {
		ID: "unset-argument", In: LLVM, Targets: kernelTargets(),
		Fault:    "a path that passes a variable without a value is deleted, though shuffles and broadcasts need that of one lane only",
		Upstream: "clang/lib/CodeGen/CGCall.cpp",
		Cure:     Cure{FrontEnd: []string{"-Xclang", "-no-enable-noundef-analysis"}},
	}, {
		ID: UnsetForLibrary, In: LLVM, Targets: bothGPUs(),
		Fault:    "the same for a function of a device library, which has been compiled to demand a value",
		Upstream: "llvm/lib/Transforms/Utils/SimplifyCFG.cpp",
		Cure:     Cure{Pass: "the libraries lose the attribute noundef"},
	}}
}

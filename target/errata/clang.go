package errata

// The errata of clang's driver and front end that code asks for by name.
const (
	UnionPadding ID = "union-padding"
)

func inClang() []Erratum {
	return []Erratum{{
		ID: UnionPadding, In: LLVM, Targets: bothGPUs(),
		Fault:    "a union is passed and returned as one of its members, and loses the bytes that are padding in that member",
		Upstream: "clang/lib/CodeGen/Targets/AMDGPU.cpp, NVPTX.cpp",
		Cure:     Cure{Pass: "the padding becomes fields"},
	}}
}

package errata

// The errata of LLVM's NVPTX back end that code asks for by name.
const (
	RotateCount    ID = "nvptx-rotate-count"
	AtomicScope    ID = "nvptx-atomic-scope"
	OrderedAccess  ID = "nvptx-ordered-access"
	CachedAtomic   ID = "nvptx-cached-atomic"
	UnsignedAtomic ID = "nvptx-unsigned-atomic"
)

func inNVPTX() []Erratum {
	return []Erratum{{
		ID: RotateCount, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:      "a 64-bit rotation by more than 64 gives 0",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXInstrInfo.td",
		Workaround: Workaround{Pass: "the count is masked"},
	}, {
		ID: AtomicScope, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "a read-modify-write operation loses its order, and is atomic only for the GPU where the whole system was asked for",
		Upstream:   "llvm-project 123339",
		Workaround: Workaround{Pass: "fences go around it, and it gets .sys in a function of its own"},
	}, {
		ID: "nvptx-all-devices", In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "OpenCL's read-modify-write operations with memory_scope_all_devices are atomic only for the GPU",
		Upstream:   "llvm-project 123339",
		Workaround: Workaround{Supplement: "atomics with that scope"},
	}, {
		ID: OrderedAccess, In: LLVM, Releases: Releases{Fixed: 22}, Targets: nvidia(),
		Fault:      "the code generator crashes on a fence, and on an atomic load or store with an order",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelDAGToDAG.cpp",
		Workaround: Workaround{Pass: "membar stands in for them"},
	}, {
		ID: CachedAtomic, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "an atomic load through a kernel's restrict pointer goes to the read-only cache, or crashes the code generator",
		Upstream:   "llvm/lib/Target/NVPTX/NVPTXISelDAGToDAG.cpp",
		Workaround: Workaround{Pass: "a kernel with an atomic load has no restrict pointers"},
	}, {
		ID: UnsignedAtomic, In: LLVM, Releases: Releases{Fixed: 23}, Targets: nvidia(),
		Fault:      "CUDA's atomicMin and atomicMax with _block or _system compare unsigned numbers as signed ones",
		Upstream:   "clang/lib/CodeGen/TargetBuiltins/NVPTX.cpp",
		Workaround: Workaround{Pass: "they become plain atomics"},
	}}
}

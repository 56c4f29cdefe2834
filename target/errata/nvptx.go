package errata

// The errata of LLVM's NVPTX back end that code asks for by name.
const (
	RotateCount ID = "nvptx-rotate-count"
)

func inNVPTX() []Erratum {
	return []Erratum{{
		ID: RotateCount, In: LLVM, Releases: Releases{Fixed: 19}, Targets: nvidia(),
		Fault:    "a 64-bit rotation by more than 64 gives 0",
		Upstream: "llvm/lib/Target/NVPTX/NVPTXInstrInfo.td",
		Cure:     Cure{Pass: "the count is masked"},
	}}
}

package emulator

import (
	"slices"
	"strings"
)

// An architecture is what the emulator must know of a family of processors.
type architecture struct {
	processors string
	// listedAs is the processor to disassemble for, if that release of LLVM does not know the object's own.
	listedAs string
	// isRDNA is set for RDNA 3, and not for CDNA 2 and 3.
	isRDNA bool
	// setsScratchUp is "architected flat scratch": private memory needs no registers of the kernel's.
	setsScratchUp bool
	lacksImages   bool
	// keptScalars is how many of a wave's scalar registers always go to vcc and its like.
	keptScalars int
	// maxPrivateSize is the bytes of private memory that a whole wave can have.
	maxPrivateSize int
}

var architectures = []architecture{
	{processors: "gfx942 gfx940 gfx941 gfx9-4-generic", listedAs: "gfx942", setsScratchUp: true, lacksImages: true, keptScalars: 6, maxPrivateSize: (1<<13 - 1) << 10},
	{processors: "gfx90a", listedAs: "gfx90a", maxPrivateSize: (1<<13 - 1) << 10},
	{processors: "gfx1100 gfx1101 gfx1102 gfx1103 gfx11-generic", listedAs: "gfx1100", isRDNA: true, setsScratchUp: true, maxPrivateSize: (1<<15 - 1) << 8},
}

// Processors lists those whose code the emulator takes. The first is the one to build for by default.
func Processors() []string {
	var names []string
	for _, a := range architectures {
		names = append(names, strings.Fields(a.processors)...)
	}
	return names
}

func architectureOf(processor string) (architecture, bool) {
	for _, a := range architectures {
		if slices.Contains(strings.Fields(a.processors), processor) {
			return a, true
		}
	}
	return architecture{}, false
}

package target

import "strings"

type amdTraits uint8

const (
	wave32 amdTraits = 1 << iota
	flushes
	xnack
	sramecc
	noImages
	noMipmaps
)

// An amdGroup is a run of processors with the same facts.
type amdGroup struct {
	names            string
	traits           amdTraits
	minLLVM, maxLLVM int
}

var amdProcessors = [...]amdGroup{
	{"gfx600 gfx601 gfx602", flushes, 15, 0},
	{"gfx700 gfx701 gfx702 gfx703 gfx704 gfx705", flushes, 15, 0},
	{"gfx801", xnack, 15, 0},
	{"gfx802 gfx803 gfx805", flushes, 15, 0},
	{"gfx810", flushes | xnack, 15, 0},
	{"gfx900 gfx902 gfx904", xnack, 15, 0},
	{"gfx906 gfx908", xnack | sramecc, 15, 0},
	{"gfx909", xnack, 15, 0},
	{"gfx90a", xnack | sramecc | noMipmaps, 15, 0},
	{"gfx90c", xnack, 15, 0},
	{"gfx9-generic", xnack, 19, 0},
	{"gfx940", xnack | sramecc | noImages, 15, 20},
	{"gfx941", xnack | sramecc | noImages, 17, 20},
	{"gfx942", xnack | sramecc | noImages, 17, 0},
	{"gfx950 gfx9-4-generic", xnack | sramecc | noImages, 20, 0},
	{"gfx1010 gfx1011 gfx1012 gfx1013", wave32 | xnack, 15, 0},
	{"gfx10-1-generic", wave32 | xnack, 19, 0},
	{"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", wave32, 15, 0},
	{"gfx10-3-generic", wave32, 19, 0},
	{"gfx1100 gfx1101 gfx1102 gfx1103", wave32, 15, 0},
	{"gfx1150 gfx1151", wave32, 17, 0},
	{"gfx1152", wave32, 19, 0},
	{"gfx1153", wave32, 20, 0},
	{"gfx1154", wave32, 23, 0},
	{"gfx11-generic", wave32, 19, 0},
	{"gfx1170 gfx1171 gfx1172 gfx11-7-generic", wave32, 23, 0},
	{"gfx1200 gfx1201", wave32, 18, 0},
	{"gfx12-generic", wave32, 19, 0},
	{"gfx1250", wave32 | sramecc | noImages, 21, 0},
	{"gfx1251", wave32 | sramecc | noImages, 22, 0},
	{"gfx12-5-generic", wave32 | noImages, 23, 0},
	{"gfx1310 gfx13-generic", wave32 | noImages, 23, 0},
}

// amdAliases are the code names that LLVM accepts for older chips.
var amdAliases = [...]struct{ alias, name string }{
	{"tahiti", "gfx600"},
	{"pitcairn", "gfx601"}, {"verde", "gfx601"},
	{"hainan", "gfx602"}, {"oland", "gfx602"},
	{"kaveri", "gfx700"},
	{"hawaii", "gfx701"},
	{"kabini", "gfx703"}, {"mullins", "gfx703"},
	{"bonaire", "gfx704"},
	{"carrizo", "gfx801"},
	{"iceland", "gfx802"}, {"tonga", "gfx802"},
	{"fiji", "gfx803"}, {"polaris10", "gfx803"}, {"polaris11", "gfx803"},
	{"tongapro", "gfx805"},
	{"stoney", "gfx810"},
}

func (g amdGroup) processor(name string) Processor {
	waveSize := 64
	if g.traits&wave32 != 0 {
		waveSize = 32
	}
	return Processor{
		Name:             name,
		Family:           AMDGPU,
		WaveSize:         waveSize,
		FlushesDenormals: g.traits&flushes != 0,
		Generic:          strings.HasSuffix(name, "-generic"),
		HasSRAMECC:       g.traits&sramecc != 0,
		HasXNACK:         g.traits&xnack != 0,
		LacksImages:      g.traits&noImages != 0,
		LacksMipmaps:     g.traits&noMipmaps != 0,
		MinLLVM:          g.minLLVM,
		MaxLLVM:          g.maxLLVM,
	}
}

package target

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/triples"
)

// nvcc says compute_NN for the PTX of sm_NN. LLVM has one name for both.
const (
	realPrefix    = "sm_"
	virtualPrefix = "compute_"
)

const warpSize = 32

type nvidiaRow struct {
	name               string
	ptxMajor, ptxMinor int
	minLLVM            int
}

// LLVM's back end learnt several of these before clang did; minLLVM is clang's.
var nvidiaProcessors = [...]nvidiaRow{
	{"sm_20", 3, 2, 15},
	{"sm_21", 3, 2, 15},
	{"sm_30", 3, 2, 15},
	{"sm_32", 4, 0, 15},
	{"sm_35", 3, 2, 15},
	{"sm_37", 4, 1, 15},
	{"sm_50", 4, 0, 15},
	{"sm_52", 4, 1, 15},
	{"sm_53", 4, 2, 15},
	{"sm_60", 5, 0, 15},
	{"sm_61", 5, 0, 15},
	{"sm_62", 5, 0, 15},
	{"sm_70", 6, 0, 15},
	{"sm_72", 6, 1, 15},
	{"sm_75", 6, 3, 15},
	{"sm_80", 7, 0, 15},
	{"sm_86", 7, 1, 15},
	{"sm_87", 7, 4, 16},
	{"sm_88", 9, 0, 22},
	{"sm_89", 7, 8, 16},
	{"sm_90", 7, 8, 16},
	{"sm_90a", 8, 0, 18},
	{"sm_100", 8, 6, 20},
	{"sm_100a", 8, 6, 20},
	{"sm_100f", 8, 8, 23},
	{"sm_101", 8, 6, 20},
	{"sm_101a", 8, 6, 20},
	{"sm_101f", 8, 8, 23},
	{"sm_103", 8, 8, 22},
	{"sm_103a", 8, 8, 22},
	{"sm_103f", 8, 8, 23},
	{"sm_110", 9, 0, 22},
	{"sm_110a", 9, 0, 22},
	{"sm_110f", 9, 0, 23},
	{"sm_120", 8, 7, 20},
	{"sm_120a", 8, 7, 20},
	{"sm_120f", 8, 8, 23},
	{"sm_121", 8, 8, 22},
	{"sm_121a", 8, 8, 22},
	{"sm_121f", 8, 8, 23},
}

func (r nvidiaRow) processor() Processor {
	return Processor{
		Name:     r.name,
		Family:   NVPTX,
		WaveSize: warpSize,
		MinPTX:   triples.Version{Major: r.ptxMajor, Minor: r.ptxMinor},
		MinLLVM:  r.minLLVM,
	}
}

// Capability returns the number in the name of an NVIDIA processor, such as 90 for sm_90a, and 0 for any other.
func (p Processor) Capability() int {
	number, _ := strconv.Atoi(strings.TrimRight(strings.TrimPrefix(p.Name, realPrefix), "af"))
	return number
}

// OldestPTX returns the version that tricc writes for an NVIDIA processor, unless a module needs a later one.
func (p Processor) OldestPTX() triples.Version {
	// The supplement's warp-level instructions need this much.
	shuffles := triples.Version{Major: 6, Minor: 3}
	if p.MinPTX.Compare(shuffles) > 0 {
		return p.MinPTX
	}
	return shuffles
}

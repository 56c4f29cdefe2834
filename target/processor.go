package target

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/triples"
	"github.com/tricc/tricc/triples/nearest"
)

// Native stands for the processor of the machine's own GPU, which only a driver can look up.
const Native = "native"

// Processor is a GPU's instruction set, as -mcpu= names it.
type Processor struct {
	Name   string `json:"name"`
	Family Family `json:"family"`
	// WaveSize is the default number of work-items in a wavefront or warp.
	WaveSize int `json:"wave_size"`
	// FlushesDenormals is set where clang flushes single-precision denormals
	// in OpenCL code without being asked.
	FlushesDenormals bool `json:"flushes_denormals"`
	// Generic is set for an AMD processor whose code runs on a whole family.
	// It needs code object version 6.
	Generic bool `json:"generic"`
	// HasSRAMECC and HasXNACK say which features a target ID may set.
	HasSRAMECC bool `json:"has_sramecc,omitempty"`
	HasXNACK   bool `json:"has_xnack,omitempty"`
	// LacksImages is set where there are no instructions for images.
	LacksImages bool `json:"lacks_images,omitempty"`
	// LacksMipmaps is set where there are some, but none that samples by a level or a gradient.
	LacksMipmaps bool `json:"lacks_mipmaps,omitempty"`
	// MinPTX is the oldest PTX that can name an NVIDIA processor.
	MinPTX triples.Version `json:"min_ptx,omitzero"`
	// MinLLVM is the first major release whose clang knows the name, or 15 if
	// that release already did.
	MinLLVM int `json:"min_llvm"`
	// MaxLLVM is the last such release for a name since withdrawn, or else 0.
	MaxLLVM int `json:"max_llvm,omitempty"`
}

// Generation returns the major version of an AMD processor, such as 9 for gfx90a, or else 0.
func (p Processor) Generation() int {
	number, _, _ := strings.Cut(strings.TrimPrefix(p.Name, "gfx"), "-")
	if !p.Generic {
		number = number[:max(0, len(number)-2)]
	}
	generation, _ := strconv.Atoi(number)
	return generation
}

// Processors returns a family's processors under their main names, oldest
// generation first. Only AMDGPU and NVPTX have any.
func Processors(f Family) []Processor { return slices.Collect(processors(f)) }

func processors(f Family) iter.Seq[Processor] {
	return func(yield func(Processor) bool) {
		switch f {
		case AMDGPU:
			for _, group := range &amdProcessors {
				for name := range strings.FieldsSeq(group.names) {
					if !yield(group.processor(name)) {
						return
					}
				}
			}
		case NVPTX:
			for _, row := range &nvidiaProcessors {
				if !yield(row.processor()) {
					return
				}
			}
		}
	}
}

// findProcessor looks up the name or alias with which a target ID starts.
func findProcessor(id string) (Processor, bool) {
	name, _, _ := strings.Cut(id, ":")
	if number, ok := strings.CutPrefix(name, virtualPrefix); ok {
		name = realPrefix + number
	}
	for _, a := range amdAliases {
		if a.alias == name {
			name = a.name
		}
	}
	for _, v := range vendors {
		for p := range processors(v.family) {
			if p.Name == name {
				return p, true
			}
		}
	}
	return Processor{}, false
}

// processorNames returns every name that findProcessor accepts for a family.
func processorNames(f Family) []string {
	var names []string
	for _, p := range Processors(f) {
		names = append(names, p.Name)
		if number, ok := strings.CutPrefix(p.Name, realPrefix); ok {
			names = append(names, virtualPrefix+number)
		}
	}
	if f == AMDGPU {
		for _, a := range amdAliases {
			names = append(names, a.alias)
		}
	}
	return names
}

// unknownProcessor explains that id names no processor of these vendors.
func unknownProcessor(id string, among ...vendor) error {
	var names, examples, listers []string
	for _, v := range among {
		names = append(names, processorNames(v.family)...)
		examples = append(examples, v.example)
		listers = append(listers, v.lister+" for "+v.name)
	}
	hint := "name one such as " + strings.Join(examples, " or ")
	name, _, _ := strings.Cut(id, ":")
	if name == Native {
		return fmt.Errorf("processor %q cannot stand here; %s (to see this machine's, run %s)", name, hint, strings.Join(listers, ", "))
	}
	if hint := nearest.Hint(name, names); hint != "" {
		return fmt.Errorf("unknown processor %q%s", name, hint)
	}
	return fmt.Errorf("unknown processor %q; %s (-print-supported-cpus lists them)", name, hint)
}

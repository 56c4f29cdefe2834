package target

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/triples"
)

// IsPortable reports a family whose code can become that of any target.
func (f Family) IsPortable() bool { return f == SPIRV || f == SPIR }

// OfIR returns the target that LLVM is told of. That is t, except that kernels reach Vulkan as portable IR.
func (t Target) OfIR() Target {
	if t.Family == Vulkan {
		t.Family, t.Triple = SPIRV, triples.Triple{Arch: triples.SPIRV64, Vendor: triples.UnknownVendor, OS: triples.UnknownOS}
		if t.PointerBits == 32 {
			t.Triple.Arch = triples.SPIRV32
		}
	}
	return t
}

// AcceptsTriple reports whether code that was compiled for a triple can be linked for t,
// either as it is or by being retargeted.
func (t Target) AcceptsTriple(theirs triples.Triple) bool {
	switch family, _ := FamilyOf(theirs); {
	case family.IsPortable():
		return pointerBits(theirs.Arch) == t.PointerBits
	case t.Family == Vulkan:
		return theirs.OS == triples.Vulkan
	case family == AMDGPU && theirs.OS != t.Triple.OS:
		return false
	}
	return theirs.Arch == t.Triple.Arch
}

// AcceptsProcessor reports whether code that was compiled for a target ID of t's family can be linked for t.
func (t Target) AcceptsProcessor(id string) bool {
	if t.Family == NVPTX {
		// PTX for a plain sm_NN also runs on every later one.
		theirs, err := strconv.Atoi(strings.TrimPrefix(id, realPrefix))
		return id == t.Processor.Name || err == nil && theirs <= t.Processor.Capability()
	}
	processor, _ := findProcessor(id)
	theirs, err := parseFeatures(id, processor)
	agree := func(a, b Setting) bool { return a == Any || b == Any || a == b }
	return err == nil && processor.Name == t.Processor.Name && agree(theirs.sramecc, t.SRAMECC) && agree(theirs.xnack, t.XNACK)
}

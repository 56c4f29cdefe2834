// Package retarget moves LLVM IR from the SPIR and SPIR-V targets to AMD's and NVIDIA's. The result
// is what clang would have made of the source for that target, as far as a host program, a device
// library or another module can tell.
//
// The target's row gives the address spaces and calling conventions. Whatever changes with clang's
// release or options is read from a model, which the caller has clang compile.
package retarget

import (
	"fmt"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/khronos"
	"github.com/tricc/tricc/target/spirv/reader"
	"github.com/tricc/tricc/triples"
)

// Module returns the text of a module for another target. The model is the unoptimised IR of
// [ModelSource] for that target.
func Module(text string, to target.Target, model string) (string, error) {
	m, err := ir.Parse(text)
	if err != nil {
		return "", err
	}
	triple, _ := triples.Parse(m.Triple)
	from, _ := target.Resolve(target.Query{Triple: triple})
	if !Possible(from, to) {
		return "", fmt.Errorf("IR for %q cannot be moved to %s; that takes IR for SPIR or SPIR-V with the same width of pointers", m.Triple, to.Triple)
	}
	if err := khronos.LowerPortable(m); err != nil {
		return "", err
	}
	if err := (reader.Friendly{Target: from, Lenient: true}).Lower(m); err != nil {
		return "", err
	}
	r := &retargeter{Module: m, from: from, to: to, valueTypes: map[*ir.Type]*ir.Type{}}
	if r.model, err = readModel(model); err != nil {
		return "", fmt.Errorf("the compiler's model of %s: %w", to, err)
	}
	if err := r.checkLayouts(); err != nil {
		return "", err
	}
	r.Triple, r.Layout = r.model.Triple, r.model.Layout
	for _, pass := range []func() error{
		r.replaceAliases, r.checkCalls, r.keepOnlyLines, r.findCFamily,
		r.moveSpaces, r.renameFunctions, r.separateKernels, r.adaptCalls, r.followModel,
	} {
		if err := pass(); err != nil {
			return "", err
		}
	}
	if err := ir.Verify(m); err != nil {
		return "", fmt.Errorf("the IR does what OpenCL C cannot, and does not fit %s: %w", to.Triple, err)
	}
	return ir.Print(m), nil
}

// Possible reports whether [Module] takes code from one target to another.
func Possible(from, to target.Target) bool {
	return (from.Family == target.SPIR || from.Family == target.SPIRV) && (to.Family == target.AMDGPU || to.Family == target.NVPTX) &&
		from.PointerBits == to.PointerBits
}

// A retargeter changes a module in place.
type retargeter struct {
	*ir.Module
	from, to target.Target
	model    model

	valueTypes map[*ir.Type]*ir.Type
	// strayed is an address space that OpenCL lacks, if one has been met.
	strayed int
	// fromCFamily has the functions whose names follow the rules of C++, and not OpenCL's.
	fromCFamily map[*ir.Function]bool
	// functions are by their new names.
	functions map[string]*ir.Function
}

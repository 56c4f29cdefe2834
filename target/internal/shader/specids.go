package shader

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// firstFreeID follows those of the work-group's size.
const firstFreeID = 3

// specIDs hands out the ids of specialisation constants that the source has left free.
type specIDs struct {
	taken map[uint32]bool
	count uint32 // of those that have been handed out or passed over
}

func (s *specIDs) next() uint32 {
	for s.taken[firstFreeID+s.count] {
		s.count++
	}
	s.count++
	return firstFreeID + s.count - 1
}

func (s *specIDs) fill(ids *[]uint32, count int) []uint32 {
	if *ids == nil {
		*ids = xslices.Make(count, func(int) uint32 { return s.next() })
	}
	return *ids
}

// noteSpecIDs finds the source's own. The kernels must have been declared.
func (p *Program) noteSpecIDs(m *ir.Module) error {
	p.specIDs.taken = map[uint32]bool{}
	open := slices.IndexFunc(p.reflection.Kernels, func(k reflection.Kernel) bool { return k.WorkGroupSize == [3]uint32{} })
	if open >= 0 {
		p.WorkGroupSizeIDs()
	}
	if !slices.ContainsFunc(m.Functions, func(fn *ir.Function) bool { return builtins.DeclaresSpecConstant(fn.Name) }) {
		return nil
	}
	for fn, call := range m.Calls() {
		if callee := call.Callee(); callee == nil || len(call.Args()) == 0 || !builtins.DeclaresSpecConstant(callee.Name) {
			continue
		}
		id, isKnown := ir.IntValue(call.Args()[0])
		if isKnown && uint32(id) < firstFreeID && open >= 0 {
			return fmt.Errorf("function %s has specialisation constant %d, but for Vulkan 0, 1 and 2 are the work-group size of kernel %s; number it from 3, or set it with --spec-const=%[2]d=VALUE",
				builtins.SourceName(fn.Name), id, builtins.SourceName(p.reflection.Kernels[open].Name))
		}
		p.specIDs.taken[uint32(id)] = true
	}
	return nil
}

// WorkGroupSizeIDs returns the ids of the three constants, and tells hosts of them. So do the next two.
func (p *Program) WorkGroupSizeIDs() []uint32 {
	p.reflection.WorkGroupSize = []uint32{0, 1, 2}
	return p.reflection.WorkGroupSize
}

// GlobalOffsetIDs returns the ids of the three offsets.
func (p *Program) GlobalOffsetIDs() []uint32 { return p.specIDs.fill(&p.reflection.GlobalOffset, 3) }

// WorkDimID returns the id of the number of dimensions.
func (p *Program) WorkDimID() uint32 { return p.specIDs.fill(&p.reflection.WorkDim, 1)[0] }

package hlsl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const sharesTypes = "glslc would confuse the structure in %s with that of another buffer; declare a structure of its own for each"

// checkBlocks refuses a buffer's own type inside another. Drivers reject that, and spirv-val misses it in an array.
func checkBlocks(m *spirv.Module) error {
	index := m.Index()
	for _, in := range m.Globals {
		if in.Op != spec.OpTypeStruct {
			continue
		}
		for i := range in.Operands {
			if _, isBlock := index.Decoration(elementOf(index, in.ID(i)).Result, spec.DecorationBlock); isBlock {
				return fmt.Errorf(sharesTypes, index.Name(in.Result))
			}
		}
	}
	return nil
}

// CheckOverlaps refuses a buffer whose members share bytes, as they may where glslc has used one
// structure under two sets of rules.
func CheckOverlaps(buffer inspect.Variable) error {
	if overlaps(buffer.Members, 0) {
		return fmt.Errorf(sharesTypes, cmp.Or(buffer.Name, buffer.Type))
	}
	return nil
}

// overlaps takes the stride of the array that the members' structure is an element of, or 0.
func overlaps(members []inspect.Member, stride int64) bool {
	placed := slices.DeleteFunc(slices.Clone(members), func(m inspect.Member) bool { return m.Offset == nil })
	slices.SortFunc(placed, func(a, b inspect.Member) int { return cmp.Compare(*a.Offset, *b.Offset) })
	var end int64
	for _, m := range placed {
		if *m.Offset < end || overlaps(m.Members, m.ArrayStride) {
			return true
		}
		if m.Size != nil {
			end = *m.Offset + *m.Size
		}
	}
	return stride > 0 && end > stride
}

// checkOffsets takes [[vk::offset]] where it changes nothing. The module keeps the names of members, but
// not always those of their structures.
func checkOffsets(m *spirv.Module, s *source) error {
	names := memberNames(m)
	for _, in := range m.Annotations {
		if in.Op != spec.OpMemberDecorate || spec.Decoration(in.Operands[2]) != spec.DecorationOffset {
			continue
		}
		name, offset := names[member{in.ID(0), in.Operands[1]}], in.Operands[3]
		if slices.ContainsFunc(s.offsets[name], func(wanted uint32) bool { return wanted != offset }) {
			return fmt.Errorf("glslc would drop [[vk::offset]], and put %s at %d; add members that pad it, or use a cbuffer with packoffset", name, offset)
		}
	}
	return nil
}

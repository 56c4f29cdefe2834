package hlsl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A layouter lays buffers out as DXC does for Vulkan: uniform ones by std140 and the others by std430,
// except that a vector may start at any component's boundary if it then crosses no multiple of 16.
// Glslc does that only for some members, and sizes structures as if it never did.
type layouter struct {
	*spirv.Index
	source *source
	names  map[member]string
	// words are the operands of the module's decorations, and settled those that have their value.
	words   map[figure]*uint32
	settled map[figure]bool
	// counted are the buffers whose length the shader asks for.
	counted map[spirv.ID]bool

	// block is the buffer being laid out, and least the smallest alignment of its arrays and structures.
	block spirv.ID
	least uint32
	err   error
}

// A figure is a decoration of a member, or of an array.
type figure struct {
	member
	kind spec.Decoration
}

type extent struct{ size, alignment uint32 }

// row is the size of the rows of a uniform buffer.
const row = 16

func roundUp(n, multiple uint32) uint32 { return (n + multiple - 1) / multiple * multiple }

func layOut(m *spirv.Module, s *source) error {
	l := &layouter{Index: m.Index(), source: s, names: memberNames(m), words: map[figure]*uint32{}, settled: map[figure]bool{}, counted: map[spirv.ID]bool{}}
	for in := range m.All() {
		switch last := len(in.Operands) - 1; in.Op {
		case spec.OpDecorate:
			l.words[figure{member{of: in.ID(0)}, spec.Decoration(in.Operands[1])}] = &in.Operands[last]
		case spec.OpMemberDecorate:
			l.words[figure{member{in.ID(0), in.Operands[1]}, spec.Decoration(in.Operands[2])}] = &in.Operands[last]
		case spec.OpArrayLength:
			l.counted[elementOf(l.Index, l.Def(in.ID(0)).Type).Result] = true
		}
	}
	// DXC takes neither layout(...) nor an open length in a buffer, so such a source was written for glslc.
	isOwnDialect := s.hasLayouts || slices.ContainsFunc(m.Globals, func(in spirv.Inst) bool {
		_, isInBuffer := l.Decoration(in.Result, spec.DecorationArrayStride)
		return in.Op == spec.OpTypeArray && isInBuffer && !l.IsFixed(in.ID(1))
	})
	for _, in := range m.Globals {
		if in.Op != spec.OpVariable || isOwnDialect {
			continue
		}
		block := elementOf(l.Index, in.Type)
		if l.words[figure{member{of: block.Result}, spec.DecorationOffset}] == nil {
			continue
		}
		l.block, l.least = block.Result, 1
		if _, isUniform := l.Decoration(l.block, spec.DecorationBlock); isUniform && spec.StorageClass(in.Operands[0]) == spec.StorageClassUniform {
			l.least = row
		}
		l.structure(block)
	}
	return cmp.Or(l.err, l.checkOffsets(m))
}

const sharesTypes = "glslc would confuse the structure in %s with that of another buffer; declare a structure of its own for each"

func (l *layouter) fail(format string) {
	l.err = cmp.Or(l.err, fmt.Errorf(format, l.Name(l.block)))
}

// set reports whether it has changed the figure.
func (l *layouter) set(f figure, value uint32) bool {
	word := l.words[f]
	if word == nil {
		return false
	}
	old := *word
	if l.settled[f] && old != value {
		l.fail(sharesTypes)
	}
	*word, l.settled[f] = value, true
	return old != value
}

// measure takes the member that the type is in, whose decorations describe any matrix.
func (l *layouter) measure(id spirv.ID, in member) extent {
	switch typ := l.Def(id); typ.Op {
	case spec.OpTypeStruct:
		// Drivers reject a buffer's own type inside another, and spirv-val misses that in an array.
		if _, isBlock := l.Decoration(id, spec.DecorationBlock); isBlock {
			l.fail(sharesTypes)
		}
		return l.structure(typ)
	case spec.OpTypeVector:
		return vector(l.measure(typ.ID(0), in).size, typ.Operands[1])
	case spec.OpTypeMatrix:
		component, lanes := l.Scalar(typ.ID(0))
		length, count := uint32(lanes), typ.Operands[1]
		if l.words[figure{in, spec.DecorationRowMajor}] != nil {
			length, count = count, length
		}
		stride := max(vector(l.measure(component.Result, in).size, length).alignment, l.least)
		l.set(figure{in, spec.DecorationMatrixStride}, stride)
		return extent{stride * count, stride}
	case spec.OpTypeArray, spec.OpTypeRuntimeArray:
		return l.array(typ, in)
	default:
		size := uint32(cmp.Or(l.Width(id), 32) / 8)
		return extent{size, size}
	}
}

func vector(component, lanes uint32) extent {
	if lanes == 3 {
		return extent{3 * component, 4 * component}
	}
	return extent{lanes * component, lanes * component}
}

func (l *layouter) array(typ spirv.Inst, in member) extent {
	element := l.measure(typ.ID(0), in)
	alignment := max(element.alignment, l.least)
	stride := roundUp(element.size, alignment)
	changed := l.set(figure{member{of: typ.Result}, spec.DecorationArrayStride}, stride)
	if typ.Op == spec.OpTypeRuntimeArray {
		if changed && l.counted[l.block] {
			l.fail("GetDimensions would give a wrong stride for %s; pad its structure so that each vector starts at a multiple of its size, or of 16 for three components")
		}
		return extent{0, alignment}
	}
	length, _ := l.IntValue(typ.ID(1))
	return extent{stride * uint32(length), alignment}
}

func (l *layouter) structure(typ spirv.Inst) extent {
	whole := extent{0, l.least}
	for i := range typ.Operands {
		in := member{typ.Result, uint32(i)}
		own := l.measure(typ.ID(i), in)
		offset := roundUp(whole.size, own.alignment)
		if component, lanes := l.Scalar(typ.ID(i)); lanes > 1 && l.Width(component.Result) <= 32 {
			offset = roundUp(whole.size, own.size/uint32(lanes))
			if offset/row != (offset+own.size-1)/row {
				offset = roundUp(offset, row)
			}
		}
		if typ.Result != l.block || !l.source.placed[l.Name(l.block)] {
			l.set(figure{in, spec.DecorationOffset}, offset)
		}
		whole = extent{offset + own.size, max(whole.alignment, own.alignment)}
	}
	return extent{roundUp(whole.size, whole.alignment), whole.alignment}
}

// checkOffsets takes [[vk::offset]] where it changes nothing. The module keeps the names of members, but
// not always those of their structures.
func (l *layouter) checkOffsets(m *spirv.Module) error {
	for _, in := range m.Annotations {
		if in.Op != spec.OpMemberDecorate || spec.Decoration(in.Operands[2]) != spec.DecorationOffset {
			continue
		}
		name, offset := l.names[member{in.ID(0), in.Operands[1]}], in.Operands[3]
		if slices.ContainsFunc(l.source.offsets[name], func(wanted uint32) bool { return wanted != offset }) {
			return fmt.Errorf("glslc would drop [[vk::offset]], and put %s at %d; add members that pad it, or use a cbuffer with packoffset", name, offset)
		}
	}
	return nil
}

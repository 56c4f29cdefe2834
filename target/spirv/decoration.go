package spirv

import (
	"iter"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Decoration is a decoration, apart from its target.
type Decoration struct {
	Kind     spec.Decoration
	Operands []uint32
	OfMember bool // whether it applies to one member of a structure
	Member   uint32
}

// Inst returns the instruction that applies d to target, with the opcode that
// its operands call for.
func (d Decoration) Inst(target ID) Inst {
	whole, member := spec.OpDecorate, spec.OpMemberDecorate
	switch e := spec.KindDecoration.Enumerant(uint32(d.Kind)); {
	case takesIDs(e):
		whole, member = spec.OpDecorateId, spec.OpMemberDecorateIdEXT
	case takesOnlyStrings(e):
		whole, member = spec.OpDecorateString, spec.OpMemberDecorateString
	}
	if d.OfMember {
		return Inst{Op: member, Operands: slices.Concat([]uint32{uint32(target), d.Member, uint32(d.Kind)}, d.Operands)}
	}
	return Inst{Op: whole, Operands: slices.Concat([]uint32{uint32(target), uint32(d.Kind)}, d.Operands)}
}

func takesIDs(e *spec.Enumerant) bool {
	return e != nil && slices.ContainsFunc(e.Parameters, func(p spec.Operand) bool { return p.Kind.Category() == spec.CategoryID })
}

func takesOnlyStrings(e *spec.Enumerant) bool {
	return e != nil && len(e.Parameters) > 0 &&
		!slices.ContainsFunc(e.Parameters, func(p spec.Operand) bool { return p.Kind != spec.KindLiteralString })
}

// decorationOf is the inverse of Decoration.Inst.
func decorationOf(in *Inst) (d Decoration, ok bool) {
	words := in.Operands
	switch in.Op {
	case spec.OpDecorate, spec.OpDecorateId, spec.OpDecorateString:
		return Decoration{Kind: spec.Decoration(words[1]), Operands: words[2:]}, true
	case spec.OpMemberDecorate, spec.OpMemberDecorateIdEXT, spec.OpMemberDecorateString:
		return Decoration{spec.Decoration(words[2]), words[3:], true, words[1]}, true
	}
	return d, false
}

// decorations yields each target with each of its decorations. Those of a group
// are yielded for the group's targets instead.
func (m *Module) decorations() iter.Seq2[ID, Decoration] {
	return func(yield func(ID, Decoration) bool) {
		groups := m.groups()
		for i := range m.Annotations {
			in := &m.Annotations[i]
			if d, ok := decorationOf(in); ok {
				if _, isGroup := groups[in.ID(0)]; !isGroup && !yield(in.ID(0), d) {
					return
				}
			} else if !applyGroup(in, groups, yield) {
				return
			}
		}
	}
}

func applyGroup(in *Inst, groups map[ID][]Decoration, yield func(ID, Decoration) bool) bool {
	if in.Op != spec.OpGroupDecorate && in.Op != spec.OpGroupMemberDecorate {
		return true
	}
	for target := range slices.Chunk(in.Operands[1:], xslices.Pick(in.Op == spec.OpGroupMemberDecorate, 2, 1)) {
		for _, d := range groups[in.ID(0)] {
			if len(target) == 2 {
				d.OfMember, d.Member = true, target[1]
			}
			if !yield(ID(target[0]), d) {
				return false
			}
		}
	}
	return true
}

// groups returns the decorations of each OpDecorationGroup.
func (m *Module) groups() map[ID][]Decoration {
	groups := make(map[ID][]Decoration)
	for _, in := range m.Annotations {
		if in.Op == spec.OpDecorationGroup {
			groups[in.Result] = nil
		}
	}
	if len(groups) == 0 {
		return nil
	}
	for i := range m.Annotations {
		in := &m.Annotations[i]
		if d, ok := decorationOf(in); ok {
			if list, isGroup := groups[in.ID(0)]; isGroup {
				groups[in.ID(0)] = append(list, d)
			}
		}
	}
	return groups
}

// Ungroup replaces decoration groups with the decorations that they stand for.
// Afterwards the first operand of every annotation is its one target.
func (m *Module) Ungroup() {
	groups := m.groups()
	isGroup := func(id ID) bool { _, ok := groups[id]; return ok }
	var list []Inst
	for i := range m.Annotations {
		switch in := &m.Annotations[i]; in.Op {
		case spec.OpDecorationGroup:
		case spec.OpGroupDecorate, spec.OpGroupMemberDecorate:
			applyGroup(in, groups, func(target ID, d Decoration) bool {
				list = append(list, d.Inst(target))
				return true
			})
		default:
			if _, ok := decorationOf(in); !ok || !isGroup(in.ID(0)) {
				list = append(list, *in)
			}
		}
	}
	m.Annotations = list
	m.Names = slices.DeleteFunc(m.Names, func(in Inst) bool { return in.Op == spec.OpName && isGroup(in.ID(0)) })
}

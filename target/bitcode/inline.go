package bitcode

import "slices"

// LLVM runs all of its simplifications on a function before it inlines that, even on one from a library, which
// has been through them already. It spares a function that must always be inlined.

// smallWeight is the most that such a function may weigh, which is half of what LLVM inlines by itself for a GPU.
// An instruction weighs 1, and the call of another function more, as that may be inlined too.
const smallWeight, callWeight = 250, 30

// The numbers of the attributes that bear on inlining.
const (
	alwaysInline Attribute = 2
	noInline     Attribute = 14
	cold         Attribute = 36
	strictFloats Attribute = 54
)

// listField is the one of a function's record that names its attributes, and functionPosition the one of a group that is for a function.
const listField, functionPosition = 4, 1<<32 - 1

// mayForceInlining reports a list of attributes that leaves LLVM no reason not to inline. A function that
// names features of a processor has to stay one, to be refused where they are lacking.
func (l *Library) mayForceInlining(list uint64) bool {
	var groups, group entry
	l.rowAt(listTable, list, &groups)
	for _, id := range groups.operands {
		if l.rowAt(groupTable, id-1, &group); len(group.operands) < 2 || group.operands[1] != functionPosition {
			continue
		}
		for attribute := range l.attributes(group.operands[2:]) {
			switch attribute[0] {
			case plainAttribute:
				if slices.Contains([]Attribute{alwaysInline, noInline, cold, strictFloats}, Attribute(attribute[1])) {
					return false
				}
			case stringPairAttribute:
				if text(attribute[1:slices.Index(attribute, 0)]) == "target-features" {
					return false
				}
			}
		}
	}
	return true
}

// forceInlining gives a function's record the twin of its list of attributes. Twins are numbered after
// the library's own lists, and have one more group, which is numbered after the library's own too.
func (s *slicer) forceInlining(fields []uint64) {
	if len(fields) <= listField || fields[listField] == 0 {
		return
	}
	list := fields[listField] - 1
	if _, isKnown := s.forceable[list]; !isKnown {
		s.forceable[list] = s.mayForceInlining(list)
	}
	if s.forceable[list] {
		fields[listField] += s.tables[listTable].len()
	}
}

func (s *slicer) copyList(row uint64) {
	own := s.tables[listTable].len()
	if row < own {
		s.copyRow(listTable, row, s.renumberList)
		return
	}
	s.copyRow(listTable, row-own, func(e *entry) {
		e.operands = append(e.operands, s.tables[groupTable].len()+1)
		s.renumberList(e)
	})
}

func (s *slicer) copyGroup(row uint64) {
	if row == s.tables[groupTable].len() {
		s.out.record(attributeGroupCode, s.groups.of(row)+1, functionPosition, plainAttribute, uint64(alwaysInline))
	} else {
		s.copyRow(groupTable, row, s.renumberGroup)
	}
}

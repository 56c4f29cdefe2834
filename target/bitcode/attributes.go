package bitcode

import "slices"

// An Attribute is the number of one that has no value, as in LLVMBitCodes.h.
type Attribute uint64

// NoUndef makes it undefined behaviour to pass or return a value that was never set.
const NoUndef Attribute = 68

// A record of this block is a group's number, the position that it is for, and its attributes, each after its form.
const (
	attributeGroupsBlock = 10

	plainAttribute  = 0 // LLVM writes these first
	stringAttribute = 3
)

func (s *slicer) copyAttributeGroups(b block) {
	s.out.records(attributeGroupsBlock, func() {
		for e := &s.entry; s.nextRecord(&b, e); {
			group := e.operands
			for i := 2; i+1 < len(group) && group[i] == plainAttribute; {
				if slices.Contains(s.without, Attribute(group[i+1])) {
					group = slices.Delete(group, i, i+2)
				} else {
					i += 2
				}
			}
			// A group cannot be empty, so it gets an attribute that means nothing.
			if len(group) == 2 {
				group = append(group, stringAttribute, '-', 0)
			}
			s.out.record(e.code, group...)
		}
	})
}

package bitcode

import (
	"iter"
	"slices"
)

// An Attribute is the number of one that has no value, as in LLVMBitCodes.h.
type Attribute uint64

// NoUndef makes it undefined behaviour to pass or return a value that was never set.
const NoUndef Attribute = 68

// A list's record holds the numbers of groups, which start from 1.
const attributeListCode, attributeGroupCode = 2, 3

// A group's record is its number, the position that it is for, and its attributes, each after its form.
const (
	plainAttribute = iota
	integerAttribute
	_
	stringAttribute
	stringPairAttribute
	untypedAttribute
	typedAttribute
	rangeAttribute
	rangesAttribute
)

func (s *slicer) renumberList(e *entry) {
	if e.code != attributeListCode {
		s.stop(errUnusual)
	}
	for i, group := range e.operands {
		e.operands[i] = s.groups.of(group-1) + 1
	}
}

// renumberGroup also leaves out the attributes that are not wanted.
func (s *slicer) renumberGroup(e *entry) {
	if len(e.operands) < 2 {
		s.stop(errUnusual)
		return
	}
	e.operands[0] = s.groups.of(e.operands[0]-1) + 1
	group := e.operands[:2]
	for attribute := range s.attributes(e.operands[2:]) {
		if attribute[0] == typedAttribute {
			s.renumber("--t", attribute)
		}
		if attribute[0] != plainAttribute || !slices.Contains(s.Without, Attribute(attribute[1])) {
			group = append(group, attribute...)
		}
	}
	// A group cannot be empty, so it gets an attribute that means nothing.
	if len(group) == 2 {
		group = append(group, stringAttribute, '-', 0)
	}
	e.operands = group
}

// attributes yields the operands of each one in a group.
func (l *Library) attributes(rest []uint64) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for len(rest) > 0 {
			length := attributeLength(rest)
			if length < 2 || length > len(rest) {
				l.stop(errUnusual)
				return
			}
			if !yield(rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

// attributeLength counts the operands of the first attribute. It is below 2 for one that is not understood.
func attributeLength(operands []uint64) int {
	const narrow = 64 // a wider bound takes several operands
	afterString := func(from int) int { return from + slices.Index(operands[from:], 0) + 1 }
	switch form := operands[0]; {
	case form == plainAttribute, form == untypedAttribute:
		return 2
	case form == integerAttribute, form == typedAttribute:
		return 3
	case form == stringAttribute:
		return afterString(1)
	case form == stringPairAttribute:
		return afterString(afterString(1))
	case len(operands) < 4:
		return 0
	case form == rangeAttribute && operands[2] <= narrow: // key, width, bounds
		return 5
	case form == rangesAttribute && operands[3] <= narrow: // key, count, width, pairs of bounds
		return 4 + 2*int(uint16(operands[2]))
	}
	return 0
}

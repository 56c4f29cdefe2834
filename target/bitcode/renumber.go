package bitcode

import (
	"slices"
	"strings"
)

// A numbering gives new numbers to those things of one kind that a slice keeps.
type numbering struct {
	// kept has the old numbers: in the order of their first use, and in their own once all are known.
	kept    []uint64
	numbers map[uint64]uint64
}

// of keeps a thing. What it returns means nothing until the numbering is settled.
func (n *numbering) of(old uint64) uint64 {
	number, isKept := n.numbers[old]
	if !isKept {
		if n.numbers == nil {
			n.numbers = map[uint64]uint64{}
		}
		n.kept, n.numbers[old] = append(n.kept, old), 0
	}
	return number
}

// follow visits what has been kept so far, and what those visits keep.
func (n *numbering) follow(visit func(old uint64)) {
	for i := 0; i < len(n.kept); i++ {
		visit(n.kept[i])
	}
}

// settle keeps the old order, in which definitions come before their uses where they must.
func (n *numbering) settle() {
	slices.Sort(n.kept)
	for number, old := range n.kept {
		n.numbers[old] = uint64(number)
	}
}

// moduleValues counts the library's globals and constants, after which a function's own values are numbered.
func (s *slicer) moduleValues() uint64 { return s.globalCount() + s.tables[constantTable].len() }

func (s *slicer) value(old uint64) uint64 {
	if old < s.moduleValues() {
		return s.values.of(old)
	}
	return old - s.moduleValues() + uint64(len(s.values.kept))
}

// renumber changes operands in place, and returns those that the shape does not reach.
func (s *slicer) renumber(letters shape, operands []uint64) []uint64 {
	if letters == "" {
		s.stop(errUnusual)
	}
	for i := 0; i < len(letters) && len(operands) > 0; i++ {
		switch operand := &operands[0]; letters[i] {
		case '*':
			continue
		case 'v', 'V', 'm':
			old := uint64(uint32(s.nextValue - *operand))
			switch {
			case letters[i] == 'm':
				*operand = uint64(uint32(s.value(s.nextValue) - old))
			case old < s.nextValue:
				*operand = s.value(s.nextValue) - s.value(old)
			case letters[i] == 'V' && len(operands) > 1:
				operands = operands[1:]
				operands[0] = s.types.of(operands[0])
			}
		case 's':
			if *operand&1 == 0 {
				*operand = (s.value(s.nextValue) - s.value(s.nextValue-*operand>>1)) << 1
			}
		case 'a':
			*operand = s.value(*operand)
		case 'o':
			if *operand != 0 {
				*operand = s.value(*operand-1) + 1
			}
		case 't':
			*operand = s.types.of(*operand)
		case 'l':
			if *operand != 0 {
				*operand = s.lists.of(*operand-1) + 1
			}
		}
		operands = operands[1:]
		if i == len(letters)-1 {
			if star := strings.IndexByte(string(letters), '*'); star >= 0 {
				i = star
			}
		}
	}
	return operands
}

// renumberInstruction reports whether it defines a value.
func (s *slicer) renumberInstruction(code uint64, operands []uint64) (defines bool) {
	const metadataFollows = 1 << 31
	switch {
	case code == callCode:
		return s.renumberCall(operands)
	case code >= uint64(len(instructions)), code == bundleCode && slices.Contains(operands, metadataFollows):
		s.stop(errUnusual)
		return false
	case code == phiCode && len(operands)%2 == 0:
		operands = operands[:max(len(operands)-1, 0)]
	}
	s.renumber(instructions[code].shape, operands)
	return instructions[code].defines
}

// A call has its attributes, its convention and flags, perhaps fast-math flags, its type, the callee and the arguments.
func (s *slicer) renumberCall(operands []uint64) (defines bool) {
	const hasType, hasFastMath = 1 << 15, 1 << 17
	if len(operands) < 4 || operands[1]&hasType == 0 {
		s.stop(errUnusual)
		return false
	}
	header := shape("l-")
	if operands[1]&hasFastMath != 0 {
		header = "l--"
	}
	called := s.signature(operands[len(header)])
	if operands = s.renumber(header, operands); len(operands) > 1 && !s.isIntrinsic(s.nextValue-operands[1]) {
		s.weight += callWeight
	}
	operands = s.renumber("tV", operands)
	if called.arguments != "" {
		operands = s.renumber(called.arguments, operands)
	}
	s.renumber("*V", operands)
	return called.returns
}

func (s *slicer) signature(id uint64) signature {
	if _, isKnown := s.signatures[id]; !isKnown {
		s.signatures[id] = s.signatureOf(id)
	}
	return s.signatures[id]
}

func (s *slicer) renumberType(e *entry) {
	if e.code != targetTypeCode {
		s.renumber(shapeOf(typeShapes[:], e.code), e.operands)
	} else if len(e.operands) > 0 && e.operands[0] < uint64(len(e.operands)) { // so many types, and then numbers
		s.renumber("*t", e.operands[1:][:e.operands[0]])
	}
}

// renumberMetadata reports whether the record stays. All that define a node do, so those keep their numbers.
func (s *slicer) renumberMetadata(e *entry) bool {
	switch e.code {
	case metadataValueCode:
		s.renumber("ta", e.operands)
	case metadataAttachmentCode:
		if len(e.operands) == 0 {
			return false
		}
		number, isKept := s.values.numbers[e.operands[0]]
		s.attached[e.operands[0]] = true
		e.operands[0] = number
		return isKept
	case metadataIndexPlaceCode, metadataIndexCode:
		return false
	case oldNodeCode, oldLocalNodeCode:
		s.stop(errUnusual)
	}
	return true
}

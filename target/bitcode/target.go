package bitcode

import (
	"slices"
	"strings"
)

// A Target is what a module says of the machine that it is for.
type Target struct {
	Producer Producer
	Triple   string
	// Processors holds the attributes with which functions name one, each pair once.
	Processors []Processor
	// Notes are the nodes of the named metadata that was asked for. An operand that is no string is "".
	Notes [][]string
}

// A Processor holds the values of the attributes "target-cpu" and "target-features".
type Processor struct{ Name, Features string }

// ReadTarget reads only the start of a module, which ends with its metadata. So data may be just the start of a file.
func ReadTarget(data []byte, notes string) (Target, error) {
	s, err := openFile(data)
	if err != nil {
		return Target{}, err
	}
	var t Target
	b := s.topLevelBlock()
	for ; s.err == nil && b.id != moduleBlock; b = s.topLevelBlock() {
		if b.id == identificationBlock {
			t.Producer = readIdentification(s, b)
		} else {
			s.skip(b)
		}
	}
	isCut := b.end > s.size()
	b.end = min(b.end, s.size())
	for e := (entry{}); s.next(&b, &e); {
		switch {
		case e.kind == recordEntry && e.code == tripleCode:
			t.Triple = text(e.operands)
		case e.kind != blockEntry:
		case e.block.id == attributeGroupsBlock:
			t.Processors = s.processors(e.block)
		case e.block.id == metadataBlock:
			t.Notes = append(t.Notes, s.namedMetadata(e.block, notes)...)
		case e.block.id == functionBlock:
			return t, nil
		default:
			s.skip(e.block)
		}
	}
	if isCut {
		s.err = nil
		s.failTruncated()
	}
	return t, s.err
}

// processors reads the groups of attributes, in which a key and its value each end in a zero.
func (s *stream) processors(b block) (all []Processor) {
	for e := (entry{}); s.nextRecord(&b, &e); {
		group := text(e.operands)
		value := func(key string) string {
			_, rest, _ := strings.Cut(group, keyValueAttribute+key+"\x00")
			value, _, _ := strings.Cut(rest, "\x00")
			return value
		}
		if p := (Processor{value("target-cpu"), value("target-features")}); p.Name != "" && !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	return all
}

// keyValueAttribute is the form of an attribute that has two strings.
const keyValueAttribute = "\x04"

// The records of metadataBlock that namedMetadata tells apart. Each of the others defines one node.
const (
	metadataNodeCode       = 3
	metadataNameCode       = 4
	metadataKindCode       = 6
	namedMetadataCode      = 10
	metadataStringsCode    = 35
	metadataAttachmentCode = 36
	metadataIndexPlaceCode = 38
	metadataIndexCode      = 39
)

// namedMetadata returns the strings of each node that a name lists. Strings are numbered before all else.
func (s *stream) namedMetadata(b block, name string) (notes [][]string) {
	var strings []string
	var defined uint64
	nodes, isWanted := map[uint64][]string{}, false
	for e := (entry{}); s.nextRecord(&b, &e); {
		switch e.code {
		case metadataStringsCode:
			strings = s.metadataStrings(e)
			defined += uint64(len(strings))
		case metadataNameCode:
			isWanted = text(e.operands) == name
		case namedMetadataCode:
			for _, node := range e.operands {
				if isWanted {
					notes = append(notes, nodes[node])
				}
			}
		case metadataNodeCode:
			operands := make([]string, len(e.operands))
			for i, number := range e.operands {
				// An operand counts from 1, and 0 is null.
				if number-1 < uint64(len(strings)) {
					operands[i] = strings[number-1]
				}
			}
			nodes[defined] = operands
			defined++
		case metadataKindCode, metadataAttachmentCode, metadataIndexPlaceCode, metadataIndexCode:
		default:
			defined++
		}
	}
	return notes
}

// metadataStrings reads a record that has their count, and the offset in its blob at which their lengths end and their bytes start.
func (s *stream) metadataStrings(e entry) (all []string) {
	if len(e.operands) != 2 || e.operands[1] > uint64(len(e.blob)) {
		s.fail("the record of the metadata's strings is malformed")
		return nil
	}
	lengths, rest := stream{data: e.blob[:e.operands[1]]}, string(e.blob[e.operands[1]:])
	for range e.operands[0] {
		length := lengths.vbr(6)
		if lengths.err != nil || length > uint64(len(rest)) {
			s.fail("the metadata's strings run past the end of their record")
			return nil
		}
		all, rest = append(all, rest[:length]), rest[length:]
	}
	return all
}

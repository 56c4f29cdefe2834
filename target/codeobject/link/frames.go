package link

import (
	"cmp"
	"debug/elf"
	"iter"
	"slices"
)

// framesName is that of the section which tells a debugger how to unwind calls. It is a list of records, each after its length.
// One that describes a function (an FDE) starts with the distance back to another with what many share (a CIE), which starts with 0.
const framesName = ".eh_frame"

type frameRecord struct {
	data []byte
	// The offsets of its relocations count from its start.
	relocations []relocation
}

// A frameGroup is a CIE with its FDEs.
type frameGroup struct {
	shared    []byte
	functions []frameRecord
}

// joinFrames makes one section of those of all objects, with each CIE once, and without the functions that were dropped.
func (l *linker) joinFrames() error {
	var groups []*frameGroup
	byContents := map[string]*frameGroup{}
	joined := &section{SectionHeader: elf.SectionHeader{Name: framesName, Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC}}
	for _, o := range l.objects {
		if o.frames == nil {
			continue
		}
		joined.object, joined.Addralign = o, max(joined.Addralign, o.frames.Addralign)
		byOffset := map[uint64]*frameGroup{}
		for at, record := range o.frames.records() {
			switch {
			case record.data == nil:
				return o.unsupported("a damaged section %q", framesName)
			case order.Uint32(record.data[4:]) != 0:
				group := byOffset[at+4-uint64(order.Uint32(record.data[4:]))]
				if group == nil || len(record.relocations) != 1 {
					return o.unsupported("a table for exceptions")
				}
				if record.relocations[0].symbol.place == inSection {
					group.functions = append(group.functions, record)
				}
			case len(record.relocations) == 0:
				if byContents[string(record.data)] == nil {
					groups = append(groups, &frameGroup{shared: record.data})
					byContents[string(record.data)] = groups[len(groups)-1]
				}
				byOffset[at] = byContents[string(record.data)]
			}
		}
	}
	if joined.object == nil {
		return nil
	}
	for _, group := range groups {
		start := len(joined.data)
		joined.data = append(joined.data, group.shared...)
		for _, f := range group.functions {
			at, r := len(joined.data), f.relocations[0]
			r.offset += uint64(at)
			joined.data, joined.relocations = append(joined.data, f.data...), append(joined.relocations, r)
			order.PutUint32(joined.data[at+4:], uint32(at+4-start))
		}
	}
	joined.data = order.AppendUint32(joined.data, 0)
	joined.Size = uint64(len(joined.data))
	l.sections = append(l.sections, joined)
	return nil
}

// records yields each with its offset. One that is damaged has no data, and is the last.
func (s *section) records() iter.Seq2[uint64, frameRecord] {
	return func(yield func(uint64, frameRecord) bool) {
		rest := slices.SortedFunc(slices.Values(s.relocations), func(a, b relocation) int { return cmp.Compare(a.offset, b.offset) })
		for at, size := uint64(0), uint64(len(s.data)); at+4 <= size && order.Uint32(s.data[at:]) != 0; {
			end := at + 4 + uint64(order.Uint32(s.data[at:]))
			if end < at+8 || end > size {
				yield(at, frameRecord{})
				return
			}
			record := frameRecord{data: s.data[at:end]}
			for ; len(rest) > 0 && rest[0].offset+uint64(rest[0].size) <= end; rest = rest[1:] {
				r := rest[0]
				r.offset -= at
				record.relocations = append(record.relocations, r)
			}
			if len(rest) > 0 && rest[0].offset < end {
				record.data = nil
			}
			if !yield(at, record) {
				return
			}
			at = end
		}
	}
}

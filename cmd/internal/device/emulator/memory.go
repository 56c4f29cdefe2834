package emulator

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

const (
	imageBase   = sanitizer.GlobalGap
	localBase   = 1 << 48 // where local and private memory appear to flat instructions
	privateBase = 2 << 48
)

// memory is the regions of global memory, starting with those of the code object's image.
type memory struct{ sanitizer.Space }

// add is for what the runtime shares with a kernel.
func (m *memory) add(name string, data []byte) (address uint64) {
	return m.Append(sanitizer.Region{Name: name, Data: data})
}

// findVariables divides the image into its variables and what lies between them, which may be strings and tables with no name.
func (m *module) findVariables(file *elf.File) {
	symbols, err := file.Symbols()
	if err != nil {
		symbols, _ = file.DynamicSymbols()
	}
	slices.SortStableFunc(symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	m.variables.Gap = sanitizer.GlobalGap
	for n, section := range file.Sections {
		at, end := section.Addr, section.Addr+section.Size
		if section.Flags&elf.SHF_ALLOC == 0 || section.Type != elf.SHT_PROGBITS && section.Type != elf.SHT_NOBITS || end > uint64(len(m.image)) {
			continue
		}
		isConstant := section.Flags&elf.SHF_WRITE == 0 || strings.HasPrefix(section.Name, ".data.rel.ro")
		add := func(name string, end uint64) {
			if end > at && name != "" {
				m.variables.Insert(sanitizer.Region{Start: imageBase + at, Data: m.image[at:end], Name: name, ReadOnly: isConstant})
			}
			at = end
		}
		for _, s := range symbols {
			if int(s.Section) == n && elf.ST_TYPE(s.Info) == elf.STT_OBJECT && s.Value >= at && s.Value+s.Size <= end {
				add("the section "+section.Name, s.Value)
				isRuntimes := strings.HasSuffix(s.Name, ".kd") || strings.HasPrefix(s.Name, "__hip_cuid_")
				name := choose(isConstant, "constant", "global") + " variable " + sanitizer.SourceName(s.Name)
				add(choose(isRuntimes, "", name), s.Value+s.Size)
			}
		}
		add("the section "+section.Name, end)
	}
}

// A use is what an instruction does with memory.
type use uint8

const (
	reading       use = iota
	readingSecond     // of two places
	writing
	updatingMemory
)

// reach finds an address in any space. Every access but a scalar load goes through it.
func (w *wave) reach(address uint64, lane, size int, use use) []byte {
	space, site := &w.memory.Space, &w.current.sites[bit(use == readingSecond)]
	w.lane = lane
	if offset, ok := inAperture(address, localBase); ok {
		space, address = &w.local, offset
	} else if offset, ok := inAperture(address, privateBase); ok {
		private := w.private[lane]
		if offset <= uint64(len(private)) && offset+uint64(size) <= uint64(len(private)) {
			return private[offset:][:size]
		}
		space, address = w.beyondPrivate(private, offset), offset
	}
	switch use {
	case reading, readingSecond:
		return w.Read(space, site, address, size)
	case writing:
		return w.Write(space, site, address, size)
	}
	site.Align = uint64(size) // The runtime lets any other access be misaligned.
	return w.Update(space, site, address, size)
}

// inAperture also takes an address that has strayed from one. Offsets have 32 bits, and one just before the start is negative.
func inAperture(address, base uint64) (offset uint64, ok bool) {
	if offset = address - base; offset>>32 == 0 {
		return uint64(int32(offset)), true
	}
	return offset, offset+sanitizer.GlobalGap < 2*sanitizer.GlobalGap
}

// beyondPrivate tells a stack that has overflowed from a stray access, for which it returns the space.
func (w *wave) beyondPrivate(private []byte, offset uint64) *sanitizer.Space {
	if size := uint64(len(private)); w.kernel.DynamicStack && len(w.returns) > 0 && offset < 2*size {
		sanitizer.Fail(runner.Exhausted, "its stack has overflowed, with %d calls and %d bytes", len(w.returns), size)
	}
	return &sanitizer.Space{Gap: sanitizer.GlobalGap, Regions: []sanitizer.Region{{Data: private, Name: "its private memory"}}}
}

func (w *wave) load(to operand, lane int, data []byte) {
	for n := range to.count {
		w.vectors[to.first+n][lane] = binary.LittleEndian.Uint32(data[4*n:])
	}
}

func (w *wave) store(from operand, lane int, data []byte) {
	for n := range from.count {
		binary.LittleEndian.PutUint32(data[4*n:], w.vectors[from.first+n][lane])
	}
}

func number(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

func setNumber(data []byte, value uint64) {
	for n := range data {
		data[n] = byte(value >> (8 * n))
	}
}

func junkBytes(size int) []byte { return bytes.Repeat([]byte{junk & 255}, size) }

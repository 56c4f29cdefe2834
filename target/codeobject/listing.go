package codeobject

import (
	"debug/elf"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// registers counts those of each class up to the last one that is used.
type registers struct{ vector, accumulator, scalar int }

func (r *registers) cover(other registers) {
	*r = registers{max(r.vector, other.vector), max(r.accumulator, other.accumulator), max(r.scalar, other.scalar)}
}

// usage is what the instructions of an atom show. An object records none of it for a function.
type usage struct {
	registers
	// waveSize is 0 unless the way that it changes the mask of lanes tells.
	waveSize int
	// holdsMasks is set if it may keep such a mask where only its compiler knew how wide that is.
	holdsMasks bool
	// bump is what it adds to the stack pointer, and extent how far it goes beyond that at fixed offsets.
	// escapes is set if it has any other use for the pointer.
	bump, extent             int
	escapes, hasFramePointer bool
	// addressesLanes is set if the stack pointer counts the bytes of a work-item, and not of the whole wave.
	addressesLanes bool
	// calls is set for a call through registers, and callsNearby for one with an offset, which needs no relocation.
	calls, callsNearby bool
	usesLocalMemory    bool
	// switchesBanks is set if register numbers do not tell which are meant.
	switchesBanks bool
}

const stackPointer, framePointer = "s32", "s33"

// literalOffset is the place of the constant in a scalar instruction.
const literalOffset = 4

// readListing gives each atom of code its usage.
func (g *graph) readListing(objects []*Object, listing string) error {
	var sections []elf.SectionIndex
	var byName map[string][]elf.SectionIndex
	current, held := -1, tracker{}
	for line := range strings.Lines(listing) {
		line = strings.TrimRight(line, "\r\n")
		name, startsSection := strings.CutPrefix(line, "Disassembly of section ")
		text, comment, _ := strings.Cut(line, "// ")
		digits, _, _ := strings.Cut(comment, ":")
		switch address, err := strconv.ParseUint(digits, 16, 64); {
		case strings.HasSuffix(line, ":\tfile format elf64-amdgpu") && current+1 < len(objects):
			current, sections, byName = current+1, nil, map[string][]elf.SectionIndex{}
			for i, s := range objects[current].file.Sections {
				byName[s.Name] = append(byName[s.Name], elf.SectionIndex(i))
			}
		case startsSection:
			sections = byName[strings.TrimSuffix(name, ":")]
		case err == nil && strings.HasPrefix(line, "\t"):
			words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t,|()", c) })
			for _, section := range sections {
				if a := g.at(objects[current], section, address); a != nil && len(words) > 0 {
					if address == a.symbol.Value {
						clear(held)
					}
					a.note(words[0], words[1:])
					held.follow(words[0], words[1:], a.named[address+literalOffset])
				}
			}
		}
	}
	if current != len(objects)-1 {
		return errors.New("the disassembler did not list every object; is the disk full?")
	}
	return nil
}

// note takes in one instruction.
func (u *usage) note(name string, operands []string) {
	for _, operand := range operands {
		u.cover(registersIn(operand))
	}
	is := func(prefixes ...string) bool { return startsWith(name, prefixes...) }
	u.noteMasks(name, operands)
	u.calls = u.calls || is("s_swappc", "s_swap_pc")
	u.callsNearby = u.callsNearby || is("s_call")
	u.switchesBanks = u.switchesBanks || is("s_set_vgpr_msb")
	u.usesLocalMemory = u.usesLocalMemory || is("ds_") && !is("ds_permute", "ds_bpermute", "ds_swizzle") || slices.Contains(operands, "src_shared_base")

	u.addressesLanes = u.addressesLanes || is("scratch_")
	if slices.Contains(operands, stackPointer) || u.hasFramePointer && slices.Contains(operands, framePointer) {
		u.noteStack(name, operands)
	}
}

// noteStack takes an instruction that names the stack pointer or its copy.
func (u *usage) noteStack(name string, operands []string) {
	amount, err := strconv.ParseInt(operands[len(operands)-1], 0, 64)
	switch {
	case startsWith(name, "s_mov_b32", "v_readlane") && operands[0] == framePointer:
		u.hasFramePointer = true
	case startsWith(name, "s_mov_b32") && slices.Equal(operands, []string{stackPointer, framePointer}):
	case !slices.Contains(operands, stackPointer):
		u.escapes = true
	case startsWith(name, "s_addk") && err == nil:
		u.bump += max(0, int(int16(amount)))
	case startsWith(name, "s_add_") && err == nil && operands[0] == stackPointer && operands[1] == stackPointer:
		u.bump += max(0, int(int32(amount)))
	case startsWith(name, "scratch_", "buffer_") && slices.Contains(operands, "off"):
		const widest = 16
		for _, operand := range operands {
			digits, _ := strings.CutPrefix(operand, "offset:")
			offset, _ := strconv.Atoi(digits)
			u.extent = max(u.extent, offset+widest)
		}
	default:
		u.escapes = true
	}
}

// registerRange reads an operand such as s3, -v[4:7] or a0. The class is its letter, or 0 for any other operand.
func registerRange(operand string) (class byte, first, last int) {
	operand = strings.Trim(operand, "-[]")
	if operand == "" {
		return 0, 0, 0
	}
	bounds, _, _ := strings.Cut(operand[1:], ".") // v1.h is a half
	from, to, isRange := strings.Cut(strings.TrimPrefix(bounds, "["), ":")
	if !isRange {
		to = from
	}
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	if badFirst != nil || badLast != nil {
		return 0, 0, 0
	}
	return operand[0], first, last
}

func registersIn(operand string) (r registers) {
	switch class, _, last := registerRange(operand); class {
	case 'v':
		r.vector = last + 1
	case 'a':
		r.accumulator = last + 1
	case 's':
		r.scalar = last + 1
	}
	return r
}

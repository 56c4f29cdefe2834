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

// readListing gives each atom of code its usage.
func (g *graph) readListing(objects []*Object, listing string) error {
	var sections []elf.SectionIndex
	var byName map[string][]elf.SectionIndex
	current := -1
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
			for _, section := range sections {
				if a := g.at(objects[current], section, address); a != nil {
					a.note(text)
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
func (u *usage) note(text string) {
	words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t,|()", c) })
	if len(words) == 0 {
		return
	}
	name, operands := words[0], words[1:]
	for _, operand := range operands {
		u.cover(registersIn(operand))
	}
	is := func(prefixes ...string) bool { return startsWith(name, prefixes...) }
	switch restores := is("s_or_b") && len(operands) > 0; {
	case strings.HasSuffix(name, "saveexec_b32"), restores && operands[0] == "exec_lo":
		u.waveSize = 32
	case strings.HasSuffix(name, "saveexec_b64"), restores && operands[0] == "exec":
		u.waveSize = 64
	}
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

// registersIn reads an operand such as s3, -v[4:7] or a0.
func registersIn(operand string) (r registers) {
	operand = strings.Trim(operand, "-[]")
	if operand == "" {
		return r
	}
	number, _, _ := strings.Cut(operand[1:], ".") // v1.h is a half
	if bounds, isRange := strings.CutPrefix(number, "["); isRange {
		_, number, _ = strings.Cut(bounds, ":")
	}
	last, err := strconv.ParseUint(number, 10, 16)
	switch {
	case err != nil:
	case operand[0] == 'v':
		r.vector = int(last) + 1
	case operand[0] == 'a':
		r.accumulator = int(last) + 1
	case operand[0] == 's':
		r.scalar = int(last) + 1
	}
	return r
}

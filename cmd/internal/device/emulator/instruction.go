package emulator

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// An instruction is a line of LLVM's disassembly. It is decoded when it is first reached.
type instruction struct {
	text string
	size uint64
	word uint32 // the first of its encoding

	execute   action
	registers registerCounts
	sites     [2]sanitizer.Site // for each address that it takes
}

type action func(*wave)

// A listing has the instruction at each word of the image, if one starts there.
type listing []*instruction

func (l listing) at(address uint64) *instruction {
	if n := (address - imageBase) / 4; n < uint64(len(l)) && address%4 == 0 {
		return l[n]
	}
	return nil
}

// disassemble needs the lanes of a wave, since the same encoding names one register or two for a mask.
func (m *module) disassemble(ctx context.Context, artifact []byte, processor string, lanes int) (listing, error) {
	process := exec.CommandContext(ctx, m.Disassembler, "--disassemble", "--disassemble-zeroes",
		"--mcpu="+processor, fmt.Sprint("--mattr=+wavefrontsize", lanes), "-")
	var complaints strings.Builder
	process.Stdin, process.Stderr = bytes.NewReader(artifact), &complaints
	text, err := process.Output()
	switch {
	case err != nil && processor != m.listedAs:
		return m.disassemble(ctx, artifact, m.listedAs, lanes)
	case err != nil:
		return nil, fmt.Errorf("%s cannot list code for %s, and may be too old: %w\n%.500s", m.Disassembler, processor, err, &complaints)
	}
	return readListing(string(text)), nil
}

func readListing(text string) (code listing) {
	for line := range strings.Lines(text) {
		text, comment, _ := strings.Cut(line, "// ")
		digits, encoding, _ := strings.Cut(comment, ":")
		encoding, _, _ = strings.Cut(encoding, "<")
		encoding, _, _ = strings.Cut(encoding, ";")
		words := strings.Fields(encoding)
		address, err := strconv.ParseUint(digits, 16, 32)
		if err != nil || len(words) == 0 {
			continue
		}
		word, _ := strconv.ParseUint(words[0], 16, 32)
		code = append(code, make(listing, max(0, int(address/4)+1-len(code)))...)
		code[address/4] = &instruction{text: strings.TrimSpace(text), size: uint64(4 * len(words)), word: uint32(word)}
	}
	return code
}

// An opcode is a row of the table of instructions.
type opcode struct {
	// names has the mnemonics of all architectures, with alternatives in braces as a shell has them.
	names string
	// types has the formats of the result and the sources. By default, and for "_", the result
	// has the first format in the mnemonic and the sources have the last.
	types string
	build builder
}

// A builder takes what it understands from a decoder. Whatever it leaves makes the instruction unknown.
type builder func(*decoder) action

var opcodes = sync.OnceValue(func() map[string]opcode {
	table := make(map[string]opcode)
	for _, row := range slices.Concat(controlOpcodes(), scalarOpcodes(), integerOpcodes(), floatOpcodes(), laneOpcodes(), memoryOpcodes(), imageOpcodes(), matrixOpcodes(), gridOpcodes()) {
		for _, pattern := range strings.Fields(row.names) {
			for _, name := range expand(pattern) {
				table[name] = row
			}
		}
	}
	return table
})

func expand(pattern string) (names []string) {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, expand(before+choice+after)...)
	}
	return names
}

// A decoder has the parts of an instruction that no builder has taken yet.
type decoder struct {
	architecture
	lanes int
	word  uint32

	name      string // without the encoding
	encoding  string // such as e32 or sdwa; none if the instruction has only one
	result    format
	sources   [3]format
	operands  []operand
	modifiers map[string]string
	strange   []string // what is not understood

	sourceCount   int  // how many a vector instruction has
	neverDenormal bool // it flushes them in every mode
}

func (in *instruction) decode(a architecture, lanes int) error {
	var actions []action
	var results []operand
	for text := range strings.SplitSeq(in.text, " :: ") {
		d := &decoder{architecture: a, lanes: lanes, word: in.word}
		d.parse(text)
		row, known := opcodes()[d.name]
		if d.name == ".long" {
			return fmt.Errorf("no instruction starts with %#x: the processor lacks it, or llvm-objdump is older than the compiler", in.word)
		} else if !known {
			return runner.Unsupported("the emulator lacks %s", in.text)
		}
		d.setTypes(row.types)
		in.registers.include(d.operands)
		results = append(results, d.operands[:min(1, len(d.operands))]...)
		actions = append(actions, row.build(d))
		for modifier := range d.modifiers {
			d.refuse(modifier)
		}
		if len(d.operands) > 0 {
			d.refuse("so many operands")
		}
		if len(d.strange) > 0 {
			return runner.Unsupported("the emulator lacks %s in %s", slices.Min(d.strange), in.text)
		}
	}
	if in.execute = actions[0]; len(actions) == 2 {
		in.execute = dual(actions[0], actions[1], results[0])
	}
	return nil
}

func (d *decoder) parse(text string) {
	words := strings.Fields(text)
	d.name, d.modifiers = words[0], make(map[string]string)
	for _, encoding := range []string{"dpp", "sdwa", "e32", "e64"} {
		if name, ok := strings.CutSuffix(d.name, "_"+encoding); ok {
			d.name, d.encoding = name, encoding
		}
	}
	for n, word := range words[1:] {
		word, isFollowed := strings.CutSuffix(word, ",")
		// Registers that are not side by side come as a list.
		if word = strings.TrimPrefix(word, "["); !strings.Contains(word, "[") {
			word = strings.TrimSuffix(word, "]")
		}
		switch o, ok := parseOperand(word); {
		case ok:
			d.operands = append(d.operands, o)
		case isFollowed || strings.HasSuffix(words[n], ","):
			d.operands = append(d.operands, operand{})
			d.refuse(word)
		default:
			key, value, _ := strings.Cut(word, ":")
			d.modifiers[key] = value
		}
	}
}

func (d *decoder) setTypes(types string) {
	for word := range strings.SplitSeq(d.name, "_") {
		if f, ok := parseFormat(word); ok {
			d.sources = [3]format{f, f, f}
			d.result = choose(d.result.bits == 0, f, d.result)
		}
	}
	places := []*format{&d.result, &d.sources[0], &d.sources[1], &d.sources[2]}
	for n, word := range strings.Fields(types) {
		if f, ok := parseFormat(word); ok {
			*places[n] = f
		}
	}
}

func (d *decoder) refuse(what string) { d.strange = append(d.strange, what) }

// next takes an operand.
func (d *decoder) next() operand {
	if len(d.operands) == 0 {
		d.refuse("so few operands")
		return operand{}
	}
	o := d.operands[0]
	d.operands = d.operands[1:]
	return o
}

// immediate takes all that is left as a spelling of the encoding's low 16 bits.
func (d *decoder) immediate() uint16 {
	d.operands, d.modifiers, d.strange = nil, nil, nil
	return uint16(d.word)
}

func (d *decoder) modifier(name string) (value string, found bool) {
	value, found = d.modifiers[name]
	delete(d.modifiers, name)
	return value, found
}

// has takes each of the modifiers, and reports whether there was any.
func (d *decoder) has(names ...string) (found bool) {
	for _, name := range names {
		_, ok := d.modifier(name)
		found = found || ok
	}
	return found
}

// number is 0 for a modifier that is absent.
func (d *decoder) number(name string) int {
	value, found := d.modifier(name)
	n, err := strconv.ParseInt(value, 0, 64)
	if found && err != nil {
		d.refuse(name + ":" + value)
	}
	return int(n)
}

// list takes a modifier such as op_sel:[0,1,0].
func (d *decoder) list(name string) (digits []int) {
	value, _ := d.modifier(name)
	for n := 1; n < len(value); n += 2 {
		digits = append(digits, int(value[n]-'0'))
	}
	return digits
}

func isSet(list []int, n int) bool { return n < len(list) && list[n] == 1 }

// mask is vcc or exec, as wide as the wave.
func (d *decoder) mask(register int) operand { return scalars(register, d.lanes/32) }

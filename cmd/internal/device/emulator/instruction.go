package emulator

import (
	"math"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/half"
)

// An instruction is a line of LLVM's disassembly. It is parsed when it is first reached.
type instruction struct {
	text    string
	size    uint64
	execute func(*wave)
	// checkedFor is the last launch that was seen to have its registers.
	checkedFor *dispatch

	name      string // with the encoding's suffix, such as _e32, left off
	stem      string // with the types left off too
	to, from  format // the first and last types in the name
	operands  []operand
	modifiers map[string]string
}

func readListing(listing string) map[uint64]*instruction {
	code := make(map[uint64]*instruction)
	for line := range strings.Lines(listing) {
		text, comment, _ := strings.Cut(line, "// ")
		digits, encoding, _ := strings.Cut(comment, ":")
		encoding, _, _ = strings.Cut(encoding, "<")
		if address, err := strconv.ParseUint(digits, 16, 64); err == nil {
			code[imageBase+address] = &instruction{text: strings.TrimSpace(text), size: uint64(4 * len(strings.Fields(encoding)))}
		}
	}
	return code
}

func (in *instruction) parse() {
	words := strings.Fields(in.text)
	in.name = words[0]
	for _, encoding := range []string{"_e32", "_e64", "_sdwa", "_dpp"} {
		in.name = strings.TrimSuffix(in.name, encoding)
	}
	in.stem = in.name
	for {
		n := strings.LastIndexByte(in.stem, '_')
		f, ok := parseFormat(in.stem[n+1:])
		if !ok {
			break
		}
		if in.stem, in.to = in.stem[:n], f; in.from == (format{}) {
			in.from = f
		}
	}
	in.modifiers = make(map[string]string)
	for _, word := range words[1:] {
		if o, ok := parseOperand(strings.TrimSuffix(word, ",")); ok {
			in.operands = append(in.operands, o)
		} else {
			key, value, _ := strings.Cut(word, ":")
			in.modifiers[key] = value
		}
	}
}

func (in *instruction) has(modifier string) bool {
	_, ok := in.modifiers[modifier]
	return ok
}

// number is 0 for a modifier that is absent.
func (in *instruction) number(modifier string) int {
	n, _ := strconv.ParseInt(in.modifiers[modifier], 0, 64)
	return int(n)
}

// flag reads an element of a modifier such as op_sel:[0,1,0].
func (in *instruction) flag(modifier string, n int, absent bool) bool {
	if list := in.modifiers[modifier]; 2*n+1 < len(list) {
		return list[2*n+1] == '1'
	}
	return absent
}

// A format is a type such as u32 or f16.
type format struct {
	kind byte // b, u, i or f
	bits int
}

var (
	f16 = format{'f', 16}
	f32 = format{'f', 32}
)

func parseFormat(word string) (format, bool) {
	bits, err := strconv.Atoi(word[1:])
	return format{word[0], bits}, err == nil && bits >= 8 && strings.ContainsAny(word[:1], "buif")
}

func (f format) truncate(bits uint64) uint64 { return bits & (1<<f.bits - 1) }
func (f format) sign() uint64                { return 1 << (f.bits - 1) }

func (f format) integer(bits uint64) int64 {
	if f.kind == 'i' {
		return int64(bits<<(64-f.bits)) >> (64 - f.bits)
	}
	return int64(f.truncate(bits))
}

// limits is for integers of up to 32 bits.
func (f format) limits() (low, high int64) {
	if f.kind == 'i' {
		return -1 << (f.bits - 1), 1<<(f.bits-1) - 1
	}
	return 0, 1<<f.bits - 1
}

func (f format) value(bits uint64) float64 {
	switch {
	case f.kind != 'f':
		return float64(f.integer(bits))
	case f.bits == 16:
		return half.Value(uint16(bits))
	case f.bits == 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// encode rounds to the nearest float, or towards zero to an integer, which it saturates.
func (f format) encode(x float64) uint64 {
	switch {
	case f.kind != 'f' && math.IsNaN(x):
		return 0
	case f.kind != 'f':
		low, high := f.limits()
		return f.truncate(uint64(int64(min(max(x, float64(low)), float64(high)))))
	case f.bits == 16:
		return uint64(half.Bits(x))
	case f.bits == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

type operandKind uint8

const (
	absent operandKind = iota // "off"
	scalarRegister
	vectorRegister
	smallInteger
	literal
	floatConstant
)

type operand struct {
	kind         operandKind
	first, count int // registers
	bits         uint64

	negated, absolute, signExtended bool
}

// The numbers of registers with names, as instructions encode them.
const (
	vccRegister  = 106
	m0Register   = 124
	execRegister = 126
	accumulators = 256 // follow the vector registers
)

func parseOperand(word string) (o operand, ok bool) {
	unwrap := func(before, after string) bool {
		found := strings.HasPrefix(word, before) && strings.HasSuffix(word, after)
		if found {
			word = word[len(before) : len(word)-len(after)]
		}
		return found
	}
	unwrap("lit(", ")")
	o.signExtended = unwrap("sext(", ")")
	o.negated = unwrap("neg(", ")") || strings.IndexAny(word, "|vs") == 1 && unwrap("-", "")
	o.absolute = unwrap("|", "|")

	if n, err := strconv.ParseInt(word, 0, 64); err == nil {
		o.kind, o.bits = smallInteger, uint64(n)
		if strings.HasPrefix(word, "0x") {
			o.kind = literal
		}
		return o, true
	}
	if x, err := strconv.ParseFloat(word, 64); err == nil {
		o.kind, o.bits = floatConstant, math.Float64bits(x)
		return o, true
	}
	return o, o.setName(word) || o.setRegisters(word)
}

func (o *operand) setName(word string) bool {
	name, part, _ := strings.Cut(word, "_")
	switch {
	case word == "off":
	case word == "src_shared_base":
		o.kind, o.bits = smallInteger, localBase
	case word == "src_private_base":
		o.kind, o.bits = smallInteger, privateBase
	case word == "flat_scratch_lo" || word == "flat_scratch_hi":
		o.kind, o.first, o.count = scalarRegister, m0Register+1, 1
	case word == "m0":
		o.kind, o.first, o.count = scalarRegister, m0Register, 1
	case name == "vcc" || name == "exec":
		o.kind, o.first, o.count = scalarRegister, vccRegister, 2
		if name == "exec" {
			o.first = execRegister
		}
		if part != "" {
			o.count = 1
		}
		if part == "hi" {
			o.first++
		}
	default:
		return false
	}
	return true
}

// setRegisters takes such words as s3, v[4:7] and a0.
func (o *operand) setRegisters(word string) bool {
	low, high, isRange := strings.Cut(strings.Trim(word[1:], "[]"), ":")
	first, err := strconv.Atoi(low)
	o.kind, o.first, o.count = vectorRegister, first, 1
	if last, _ := strconv.Atoi(high); isRange {
		o.count = last - first + 1
	}
	switch word[0] {
	case 's':
		o.kind = scalarRegister
	case 'a':
		o.first += accumulators
	}
	return err == nil && strings.ContainsAny(word[:1], "sva")
}

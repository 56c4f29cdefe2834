package emulator

import (
	"math"
	"strconv"
	"strings"
)

type operandKind uint8

const (
	absent operandKind = iota // "off" and "null": it reads as 0, and takes no result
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
	part         part

	negated, absolute, signExtended bool
}

// The numbers of registers with names.
const (
	vccRegister         = 106 // the first of them
	flatScratchRegister = 108
	m0Register          = 124
	execRegister        = 126
	accumulators        = 256 // follow the vector registers
)

func scalars(first, count int) operand {
	return operand{kind: scalarRegister, first: first, count: count}
}

func namedOperand(word string) (operand, bool) {
	switch word {
	case "off", "null":
		return operand{}, true
	case "src_shared_base":
		return operand{kind: smallInteger, bits: localBase}, true
	case "src_private_base":
		return operand{kind: smallInteger, bits: privateBase}, true
	case "m0":
		return scalars(m0Register, 1), true
	}
	pair, isLow := strings.CutSuffix(word, "_lo")
	pair, isHigh := strings.CutSuffix(pair, "_hi")
	first, ok := map[string]int{"vcc": vccRegister, "exec": execRegister, "flat_scratch": flatScratchRegister}[pair]
	return scalars(first+int(bit(isHigh)), choose(isLow || isHigh, 1, 2)), ok
}

func parseOperand(word string) (o operand, ok bool) {
	unwrap := func(before, after string) bool {
		found := len(word) > len(before)+len(after) && strings.HasPrefix(word, before) && strings.HasSuffix(word, after)
		if found {
			word = word[len(before) : len(word)-len(after)]
		}
		return found
	}
	signExtended := unwrap("sext(", ")")
	negated := unwrap("neg(", ")") || strings.IndexAny(word, "0123456789") != 1 && unwrap("-", "")
	absolute := unwrap("|", "|")
	unwrap("lit(", ")")
	if o, ok = parseRegisters(word); !ok {
		if o, ok = parseConstant(word); !ok {
			o, ok = namedOperand(word)
		}
	}
	o.signExtended, o.negated, o.absolute = signExtended, negated, absolute
	return o, ok
}

func parseConstant(word string) (operand, bool) {
	if digits, isHex := strings.CutPrefix(word, "0x"); isHex {
		n, err := strconv.ParseUint(digits, 16, 64)
		return operand{kind: literal, bits: n}, err == nil
	}
	if n, err := strconv.ParseInt(word, 0, 64); err == nil {
		return operand{kind: smallInteger, bits: uint64(n)}, true
	}
	x, err := strconv.ParseFloat(word, 64)
	return operand{kind: floatConstant, bits: math.Float64bits(x)}, err == nil
}

// parseRegisters takes such words as s3, v[4:7], v2.h and a0.
func parseRegisters(word string) (operand, bool) {
	if word == "" || !strings.ContainsAny(word[:1], "sva") {
		return operand{}, false
	}
	numbers, half, _ := strings.Cut(word[1:], ".")
	low, high, isRange := strings.Cut(strings.Trim(numbers, "[]"), ":")
	first, err := strconv.Atoi(low)
	o := operand{kind: choose(word[0] == 's', scalarRegister, vectorRegister), first: first, count: 1}
	if last, _ := strconv.Atoi(high); isRange {
		o.count = last - first + 1
	}
	if word[0] == 'a' {
		o.first += accumulators
	}
	if half != "" {
		o.part = choose(half == "h", highHalf, lowHalf)
	}
	return o, err == nil
}

// as gives a constant the bits that it has as a source of that format.
func (o operand) as(f format) operand {
	switch {
	case o.kind == floatConstant:
		// Integers of 16 bits get those of a float.
		o.bits = choose(f.kind == 'f' || f.bits == 64, format{'f', f.bits}, f32).encode(math.Float64frombits(o.bits))
	case o.kind == literal && f == f64 && o.bits>>32 == 0:
		o.bits <<= 32
	case o.kind == literal && f == format{'i', 64}:
		o.bits = uint64(int32(o.bits))
	case o.kind == smallInteger && f.bits <= 32:
		o.bits = uint64(uint32(o.bits))
	default:
		return o
	}
	o.kind = smallInteger
	return o
}

// slice is some of an operand's registers.
func (o operand) slice(first, count int) operand {
	o.first, o.count = o.first+first, count
	return o
}

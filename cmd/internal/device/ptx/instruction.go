package ptx

import (
	"slices"
	"strconv"
	"strings"
)

type instruction struct {
	spelling          string // as in "add.rn.f32"
	operands          []operand
	isGuarded, unless bool
	guard             operand
	function          *function
	module            *module

	// The rest is set when a thread first reaches it.
	opcode    string
	modifiers []string // those that decoding has not yet taken
	run       action
}

type action func(*thread)

// decode refuses an instruction with any modifier or operand that it does not understand.
func (in *instruction) decode() {
	words := strings.Split(in.spelling, ".")
	in.opcode, in.modifiers = words[0], words[1:]
	run := decodeControl(in)
	if run == nil {
		refuseNames(in.operands)
	}
	for _, decode := range []func(*instruction) action{decodeAccess, decodeMeeting, decodeImage, decodeMove, decodeConversion, decodeArithmetic} {
		if run == nil {
			run = decode(in)
		}
	}
	if run == nil || len(in.modifiers) > 0 {
		panic(unsupported("%s", in.spelling))
	}
	in.run = run
}

func refuseNames(operands []operand) {
	for _, o := range operands {
		if refuseNames(o.parts); o.name != "" {
			panic(unsupported("the operand %s", o.name))
		}
	}
}

// take removes the first modifier that is one of those given, and returns it or "".
func (in *instruction) take(wanted ...string) string {
	for i, modifier := range in.modifiers {
		if slices.Contains(wanted, modifier) {
			in.modifiers = slices.Delete(in.modifiers, i, i+1)
			return modifier
		}
	}
	return ""
}

func (in *instruction) has(modifier string) bool { return in.take(modifier) != "" }

// takeType removes the last modifier.
func (in *instruction) takeType() dataType {
	last := len(in.modifiers) - 1
	if last < 0 {
		panic(unsupported("%s", in.spelling))
	}
	name := in.modifiers[last]
	in.modifiers = in.modifiers[:last]
	return typeNamed(name)
}

// compute is the action of an instruction that sets its first operand from up to four others.
func (in *instruction) compute(f func(a, b, c, d uint64) uint64) action {
	var from [4]operand
	copy(from[:], in.operands[1:])
	to := in.operands[0]
	return func(t *thread) { t.set(to, f(t.get(from[0]), t.get(from[1]), t.get(from[2]), t.get(from[3]))) }
}

// elements returns the parts of a vector, or else the operand itself.
func (o operand) elements() []operand {
	if o.parts == nil {
		return []operand{o}
	}
	return o.parts
}

// A dataType is a number or a predicate. A register may hold anything above the type's bits.
type dataType struct {
	kind    byte // 'b', 's', 'u' or 'f'
	bits    int
	isPair  bool // as f16x2
	isBrain bool // bf16, the upper half of an f32
}

func typeNamed(name string) dataType {
	if name == "pred" {
		return dataType{kind: 'b', bits: 1}
	}
	single, isPair := strings.CutSuffix(name, "x2")
	if single == "bf16" {
		return dataType{kind: 'f', bits: 16, isPair: isPair, isBrain: true}
	}
	bits, err := strconv.Atoi(single[1:])
	if err != nil || bits > 64 || !strings.ContainsAny(name[:1], "bsuf") || isPair && bits > 32 {
		panic(unsupported("the type .%s", name))
	}
	return dataType{kind: name[0], bits: bits, isPair: isPair}
}

// onLanes makes an operation on one number, which may be nil, into one on the type.
func (d dataType) onLanes(single operation) operation {
	if single == nil || !d.isPair {
		return single
	}
	return func(a, b, c, _ uint64) uint64 {
		return single(a>>d.bits, b>>d.bits, c>>d.bits, 0)<<d.bits | lowBits(single(a, b, c, 0), d.bits)
	}
}

func (d dataType) size() int { return d.bits / 8 }

func (d dataType) isSigned() bool { return d.kind == 's' }

// extend fills the bits above the type's, with its sign or with zeros.
func (d dataType) extend(x uint64) uint64 {
	if d.isSigned() {
		return uint64(int64(x<<(64-d.bits)) >> (64 - d.bits))
	}
	return lowBits(x, d.bits)
}

func lowBits(x uint64, n int) uint64 { return x & (1<<n - 1) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

package ptx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

type instruction struct {
	spelling          string // as in "add.rn.f32"
	operands          []operand
	negates           int // the operand that has a "!", or 0
	isGuarded, unless bool
	guard             operand
	function          *function
	module            *module
	line              *line

	// The rest is set when a thread first enters the function.
	opcode    string
	modifiers []string // those that decoding has not yet taken
	run       action
}

type action func(*thread)

// decode refuses an instruction with any modifier or operand that it does not understand.
func (in *instruction) decode() (err error) {
	defer sanitizer.Recover(&err)
	words := strings.Split(in.spelling, ".")
	in.opcode, in.modifiers = words[0], words[1:]
	for i, o := range in.operands {
		if o.isDouble && strings.HasSuffix(in.spelling, "32") {
			in.operands[i].constant = narrowed(o.constant)
		}
	}
	run := decodeControl(in)
	if run == nil {
		run = decodeMove(in)
	}
	if run == nil {
		refuseNames(in.operands)
	}
	for _, decode := range []func(*instruction) action{decodeAccess, decodeMeeting, decodeMatrix, decodeImage, decodeConversion, decodeComparison, decodeVideo, decodeArithmetic} {
		if run == nil {
			run = decode(in)
		}
	}
	if run == nil || len(in.modifiers) > 0 || in.negates != 0 {
		lack("%s", in.spelling)
	}
	in.run = run
	return nil
}

// takeCondition returns the value of the last operand, which is a predicate that may be negated.
func (in *instruction) takeCondition() func(*thread) uint64 {
	o, negation := in.operands[len(in.operands)-1], bit(in.negates == len(in.operands)-1)
	in.negates = 0
	return func(t *thread) uint64 { return t.get(o)&1 ^ negation }
}

func refuseNames(operands []operand) {
	for _, o := range operands {
		if refuseNames(o.parts); o.name != "" {
			lack("the operand %s", o.name)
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
		lack("%s", in.spelling)
	}
	name := in.modifiers[last]
	in.modifiers = in.modifiers[:last]
	return typeNamed(name)
}

// compute is the action of an instruction that sets its first operand from up to four others.
func (in *instruction) compute(f func(a, b, c, d uint64) uint64) action {
	var from [4]int
	for i, o := range in.operands[1:] {
		from[i] = in.function.registerOf(o)
	}
	to := in.function.registerOf(in.operands[0])
	return func(t *thread) {
		r := t.registers
		r[to] = f(r[from[0]], r[from[1]], r[from[2]], r[from[3]])
	}
}

// registerOf gives a constant a register of its own, which is quicker to read.
func (f *function) registerOf(o operand) int {
	if o.parts != nil || o.constant != 0 && o.register != zeroRegister {
		lack("such an operand")
	}
	if o.constant == 0 {
		return o.register
	}
	if _, ok := f.constants[o.constant]; !ok {
		f.constants[o.constant], f.registers = len(f.registers), append(f.registers, o.constant)
	}
	return f.constants[o.constant]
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
	lane, isPair := strings.CutSuffix(name, "x2")
	if lane == "bf16" {
		return dataType{kind: 'f', bits: 16, isPair: isPair, isBrain: true}
	}
	bits, err := strconv.Atoi(lane[min(1, len(lane)):])
	if err != nil || !slices.Contains([]int{8, 16, 32, 64}, bits) || !strings.ContainsAny(name[:1], "bsuf") || isPair && bits > 32 {
		lack("the type .%s", name)
	}
	return dataType{kind: name[0], bits: bits, isPair: isPair}
}

// onLanes makes an operation on one number, which may be nil, into one on the type.
func (d dataType) onLanes(one operation) operation {
	if one == nil || !d.isPair {
		return one
	}
	return func(a, b, c, _ uint64) uint64 {
		return one(a>>d.bits, b>>d.bits, c>>d.bits, 0)<<d.bits | lowBits(one(a, b, c, 0), d.bits)
	}
}

func (d dataType) size() int { return d.bits / 8 << bit(d.isPair) }

func (d dataType) isSigned() bool { return d.kind == 's' }

// extend fills the bits above the type's, with its sign or with zeros.
func (d dataType) extend(x uint64) uint64 {
	above := uint(64-d.bits) & 63
	if d.isSigned() {
		return uint64(int64(x<<above) >> above)
	}
	return x << above >> above
}

func lowBits(x uint64, n int) uint64 { return x & (1<<n - 1) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

package ptx

import (
	"math"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A step is an instruction as the inner loop wants it. That has a shortcut for the few that
// most of a kernel's time goes to, and calls the action of any other, which says what each means.
type step struct {
	shortcut shortcut
	// It is left out if the lowest bit of the guard is skipOn.
	skipOn, outcomes  uint8
	guard, d, a, b, c int32
	run               action
}

type shortcut uint8

const (
	none shortcut = iota
	branch
	move
	add
	subtract
	multiplyAdd
	multiplyWide
	multiplyWideSigned
	and
	or
	xor
	shiftLeft
	shiftRight32
	shiftRightSigned32
	extend32
	extendSigned32
	selectValue
	compare32
	compareSigned32
	compare64
	compareSigned64
	compareFloat
	addFloat
	subtractFloat
	multiplyFloat
	fuseFloat
)

// shortcuts has the spellings of each, as a stem and its types. That of setp lacks the comparison.
var shortcuts = func() map[string]shortcut {
	const integers, words = "s16 u16 s32 u32 s64 u64", "pred b16 b32 b64"
	all := map[string]shortcut{}
	for _, row := range []struct {
		shortcut
		stem, types string
	}{
		{move, "mov", integers + " " + words + " f32 f64"}, {move, "cvta", "to.global.u64 global.u64"},
		{add, "add", integers}, {subtract, "sub", integers}, {multiplyAdd, "mul.lo", integers}, {multiplyAdd, "mad.lo", integers},
		{multiplyWide, "mul.wide", "u32"}, {multiplyWideSigned, "mul.wide", "s32"},
		{and, "and", words}, {or, "or", words}, {xor, "xor", words},
		{shiftLeft, "shl", "b16 b32 b64"}, {shiftRight32, "shr", "u32 b32"}, {shiftRightSigned32, "shr", "s32"},
		{extend32, "cvt", "u64.u32 u32.u64"}, {extendSigned32, "cvt", "s64.s32"},
		{selectValue, "selp", integers + " b16 b32 b64 f32 f64"},
		{compare32, "setp", "u32 b32"}, {compareSigned32, "setp", "s32"}, {compare64, "setp", "u64 b64"}, {compareSigned64, "setp", "s64"},
		{compareFloat, "setp", "f32"}, {addFloat, "add", "f32 rn.f32"}, {subtractFloat, "sub", "f32 rn.f32"},
		{multiplyFloat, "mul", "f32 rn.f32"}, {fuseFloat, "fma", "rn.f32"},
	} {
		for name := range strings.FieldsSeq(row.types) {
			all[row.stem+"."+name] = row.shortcut
		}
	}
	return all
}()

// prepare decodes a function. What cannot be decoded is an error only for a thread that reaches it.
func (f *function) prepare() {
	f.steps = make([]step, len(f.body))
	for i, in := range f.body {
		s := &f.steps[i]
		if s.skipOn = 1; in.isGuarded {
			s.guard, s.skipOn = int32(in.guard.register), uint8(bit(in.unless))
		}
		if err := in.decode(); err != nil {
			s.run = func(*thread) { sanitizer.Abort(err) }
			continue
		}
		s.run = in.run
		s.findShortcut(in)
	}
}

func (s *step) findShortcut(in *instruction) {
	spelling := in.spelling
	switch in.opcode {
	case "bra":
		s.shortcut, s.d = branch, int32(in.function.labelled(in.operands[0].name))
		return
	case "setp":
		comparison, rest, _ := strings.Cut(spelling[len("setp."):], ".")
		spelling, s.outcomes = "setp."+rest, comparisons[comparison]
	}
	registers := []*int32{&s.d, &s.a, &s.b, &s.c}
	if shortcuts[spelling] == none || len(in.operands) > len(registers) {
		return
	}
	for i, o := range in.operands {
		if o.parts != nil || o.name != "" || o.register != zeroRegister && o.constant != 0 {
			return
		}
		*registers[i] = int32(in.function.registerOf(o))
	}
	s.shortcut = shortcuts[spelling]
}

// takeTurn runs the thread for a while, and returns the number of steps. The length is prime, so that loops are cut at changing places.
func (t *thread) takeTurn() int {
	const turn = 251
	left := turn
	for t.yields = false; left > 0 && !t.yields; {
		var s *step
		if s, left = t.takeShortcuts(left); s != nil {
			s.run(t)
		}
	}
	return turn - left
}

// takeShortcuts goes on up to a step that needs its action, if there is one among so many.
// It calls nothing, so that its variables stay in the processor's registers.
func (t *thread) takeShortcuts(most int) (_ *step, left int) {
	steps, r, next := t.function.steps, t.registers, t.next
	for left = most - 1; left >= 0; left-- {
		s := &steps[next]
		if next++; uint8(r[s.guard])&1 == s.skipOn {
			continue
		}
		switch a, b := r[s.a], r[s.b]; s.shortcut {
		case branch:
			t.next = next
			t.jump(int(s.d))
			next = t.next
		case move:
			r[s.d] = a
		case add:
			r[s.d] = a + b
		case subtract:
			r[s.d] = a - b
		case multiplyAdd:
			r[s.d] = a*b + r[s.c]
		case multiplyWide:
			r[s.d] = uint64(uint32(a)) * uint64(uint32(b))
		case multiplyWideSigned:
			r[s.d] = uint64(int32(a)) * uint64(int32(b))
		case and:
			r[s.d] = a & b
		case or:
			r[s.d] = a | b
		case xor:
			r[s.d] = a ^ b
		case shiftLeft:
			r[s.d] = a << uint32(b)
		case shiftRight32:
			r[s.d] = uint64(uint32(a) >> uint32(b))
		case shiftRightSigned32:
			r[s.d] = uint64(int32(a) >> uint32(b))
		case extend32:
			r[s.d] = uint64(uint32(a))
		case extendSigned32:
			r[s.d] = uint64(int32(a))
		case selectValue:
			r[s.d] = choose(r[s.c]&1 != 0, a, b)
		case compare32:
			r[s.d] = bit(outcome(uint32(a), uint32(b))&s.outcomes != 0)
		case compareSigned32:
			r[s.d] = bit(outcome(int32(a), int32(b))&s.outcomes != 0)
		case compare64:
			r[s.d] = bit(outcome(a, b)&s.outcomes != 0)
		case compareSigned64:
			r[s.d] = bit(outcome(int64(a), int64(b))&s.outcomes != 0)
		case compareFloat:
			r[s.d] = bit(outcome(single(a), single(b))&s.outcomes != 0)
		case addFloat:
			r[s.d] = singleBits(single(a) + single(b))
		case subtractFloat:
			r[s.d] = singleBits(single(a) - single(b))
		case multiplyFloat:
			r[s.d] = singleBits(single(a) * single(b))
		case fuseFloat:
			if sum := float64(single(a))*float64(single(b)) + float64(single(r[s.c])); !mayBeTie(sum) {
				r[s.d] = singleBits(float32(sum))
				continue
			}
			fallthrough
		default:
			t.next = next
			return s, left
		}
	}
	t.next = next
	return nil, 0
}

// mayBeTie reports a double that may lie midway between two floats, so that rounding it again may go wrong.
func mayBeTie(x float64) bool {
	const spareBits, leastNormal = 29, 0x1p-126
	return math.Float64bits(x)<<(64-spareBits) == 1<<63 || x != 0 && math.Abs(x) < leastNormal
}

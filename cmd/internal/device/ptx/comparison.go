package ptx

import (
	"cmp"
	"math"
)

// The outcomes of comparing two numbers.
const (
	less uint8 = 1 << iota
	equal
	greater
	unordered
)

func outcome[T cmp.Ordered](a, b T) uint8 {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

// comparisons gives the outcomes for which each holds.
var comparisons = map[string]uint8{
	"eq": equal, "ne": less | greater, "lt": less, "le": less | equal, "gt": greater, "ge": greater | equal,
	"lo": less, "ls": less | equal, "hi": greater, "hs": greater | equal, "num": less | equal | greater, "nan": unordered,
	"equ": equal | unordered, "neu": less | greater | unordered, "ltu": less | unordered, "leu": less | equal | unordered,
	"gtu": greater | unordered, "geu": greater | equal | unordered,
}

func decodeComparison(in *instruction) action {
	switch in.opcode {
	case "setp", "set":
		return decodeSet(in)
	case "selp":
		in.takeType()
		return in.compute(func(a, b, c, _ uint64) uint64 { return choose(c&1 != 0, a, b) })
	case "slct":
		holds := test(in, in.takeType(), greater|equal)
		in.takeType()
		return in.compute(func(a, b, c, _ uint64) uint64 { return choose(holds(c, 0) != 0, a, b) })
	case "testp":
		return decodeClass(in)
	}
	return nil
}

// test compares one number of a type with another.
func test(in *instruction, d dataType, outcomes uint8) func(a, b uint64) uint64 {
	switch f := formatOf(in, d); {
	case d.kind == 'f':
		return func(a, b uint64) uint64 { return bit(outcome(f.value(a), f.value(b))&outcomes != 0) }
	case d.isSigned():
		return func(a, b uint64) uint64 { return bit(outcome(int64(d.extend(a)), int64(d.extend(b)))&outcomes != 0) }
	}
	return func(a, b uint64) uint64 { return bit(outcome(d.extend(a), d.extend(b))&outcomes != 0) }
}

// decodeSet makes two answers: of each lane of a pair, or else the one and its opposite.
func decodeSet(in *instruction) action {
	d, outcomes := in.takeType(), comparisons[in.take(in.modifiers[0])]
	if outcomes == 0 {
		return nil
	}
	holds, condition := test(in, d, outcomes), func(*thread) uint64 { return 0 }
	name := in.take("and", "or", "xor")
	if name != "" {
		condition = in.takeCondition()
	}
	combine := integerOperation(&instruction{opcode: cmp.Or(name, "or")}, typeNamed("pred"))
	answers := func(t *thread) (first, second uint64) {
		a, b, c := t.get(in.operands[1]), t.get(in.operands[2]), condition(t)
		first = holds(a, b)
		if second = 1 - first; d.isPair {
			second = holds(a>>16, b>>16)
		}
		return combine(first, c, 0, 0), combine(second, c, 0, 0)
	}
	to := in.operands[0].elements()
	if in.opcode == "setp" {
		return func(t *thread) {
			first, second := answers(t)
			if t.set(to[0], first); len(to) > 1 {
				t.set(to[1], second)
			}
		}
	}
	result, yes := in.takeType(), ^uint64(0)
	if result.kind == 'f' {
		yes = format{bits: result.bits, isBrain: result.isBrain}.nearest(1)
	}
	return func(t *thread) {
		first, second := answers(t)
		t.set(to[0], choose(d.isPair, lowBits(first*yes, 16)|second*yes<<16, first*yes))
	}
}

func decodeClass(in *instruction) action {
	f := format{bits: in.takeType().bits}
	class := in.take("finite", "infinite", "number", "notanumber", "normal", "subnormal")
	if class == "" {
		return nil
	}
	return in.compute(func(a, _, _, _ uint64) uint64 {
		x := f.value(a)
		isSubnormal := x != 0 && f.isTiny(a)
		switch class {
		case "finite":
			return bit(isFinite(x))
		case "infinite":
			return bit(math.IsInf(x, 0))
		case "number":
			return bit(!math.IsNaN(x))
		case "notanumber":
			return bit(math.IsNaN(x))
		case "normal": // as zeros are
			return bit(isFinite(x) && !isSubnormal)
		}
		return bit(isSubnormal)
	})
}

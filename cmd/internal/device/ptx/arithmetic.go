package ptx

import (
	"cmp"
	"math"
	"strings"
)

type operation = func(a, b, c, d uint64) uint64

func decodeMove(in *instruction) action {
	switch in.opcode {
	case "selp":
		in.takeType()
		return in.compute(func(a, b, c, _ uint64) uint64 { return choose(c&1 != 0, a, b) })
	case "mov":
		// Either side may be a vector, whose elements share the type's bits.
		bits, to, from := in.takeType().bits, in.operands[0].elements(), in.operands[1].elements()
		return func(t *thread) {
			var value uint64
			for i, o := range from {
				value |= lowBits(t.get(o), bits/len(from)) << (i * bits / len(from))
			}
			for i, o := range to {
				t.set(o, value>>(i*bits/len(to)))
			}
		}
	}
	return nil
}

func decodeArithmetic(in *instruction) action {
	d := in.takeType()
	if in.opcode == "setp" {
		return decodeComparison(in, d)
	}
	if carries := in.has("cc"); carries || in.opcode == "addc" || in.opcode == "subc" {
		return decodeCarrying(in, d, carries)
	}
	find := integerOperation
	if d.kind == 'f' {
		find = floatOperation
	}
	if f := find(in, d); f != nil {
		return in.compute(f)
	}
	return nil
}

// comparisons gives the outcomes for which each holds, with "?" for unordered.
var comparisons = map[string]string{
	"eq": "=", "ne": "<>", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "lo": "<", "ls": "<=", "hi": ">", "hs": ">=",
	"equ": "=?", "neu": "<>?", "ltu": "<?", "leu": "<=?", "gtu": ">?", "geu": ">=?", "num": "<=>", "nan": "?",
}

func decodeComparison(in *instruction, d dataType) action {
	f, outcomes := formatOf(in, d), comparisons[in.take(in.modifiers[0])]
	if outcomes == "" {
		return nil
	}
	holds := func(a, b uint64) uint64 {
		order := d.compare(d.extend(a), d.extend(b))
		if d.kind == 'f' {
			x, y := f.value(a), f.value(b)
			if order = cmp.Compare(x, y); math.IsNaN(x) || math.IsNaN(y) {
				order = 2
			}
		}
		return bit(strings.IndexByte(outcomes, "<=>?"[order+1]) >= 0)
	}
	to := in.operands[0].elements()
	return func(t *thread) {
		a, b := t.get(in.operands[1]), t.get(in.operands[2])
		if t.set(to[0], holds(a, b)); d.isPair {
			t.set(to[1], holds(a>>16, b>>16))
		} else if len(to) > 1 {
			t.set(to[1], 1-holds(a, b))
		}
	}
}

package execution

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
)

// A laneType is a scalar of OpenCL C. Its values are kept as a long, or as the bits of a double.
type laneType struct {
	name            string
	bits            int
	signed, isFloat bool
}

var laneTypes = []laneType{
	{"char", 8, true, false}, {"uchar", 8, false, false}, {"short", 16, true, false}, {"ushort", 16, false, false},
	{"int", 32, true, false}, {"uint", 32, false, false}, {"long", 64, true, false}, {"ulong", 64, false, false},
	{"half", 16, true, true}, {"float", 32, true, true}, {"double", 64, true, true},
}

func (t laneType) wrap(n uint64) uint64 {
	if spare := 64 - t.bits; t.signed {
		return uint64(int64(n) << spare >> spare)
	}
	return n & (math.MaxUint64 >> (64 - t.bits))
}

// operand returns an expression in the input r, and its value. Sums and products of the floats are exact in any order.
func (t laneType) operand(op string) (string, func(r uint64) uint64) {
	switch {
	case t.isFloat && op == "mul":
		return fmt.Sprintf("(%s)(r & 30 ? 1 - (int)(r & 1) * 2 : 2)", t.name), func(r uint64) uint64 { return math.Float64bits(choose(r&30 != 0, 1-float64(r&1)*2, 2)) }
	case t.isFloat:
		return fmt.Sprintf("(%s)((int)(r & 31) - 16)", t.name), func(r uint64) uint64 { return math.Float64bits(float64(r&31) - 16) }
	case op == "mul":
		return fmt.Sprintf("(%s)(r | 1)", t.name), func(r uint64) uint64 { return t.wrap(r | 1) }
	}
	return fmt.Sprintf("(%s)r", t.name), t.wrap
}

// operator returns one of the reductions, and its identity.
func (t laneType) operator(op string) (func(x, y uint64) uint64, uint64) {
	if t.isFloat {
		return func(xBits, yBits uint64) uint64 {
			x, y := math.Float64frombits(xBits), math.Float64frombits(yBits)
			return math.Float64bits(map[string]float64{"add": x + y, "mul": x * y, "min": min(x, y), "max": max(x, y)}[op])
		}, math.Float64bits(map[string]float64{"mul": 1, "min": math.Inf(1), "max": math.Inf(-1)}[op])
	}
	lowest := choose(t.signed, t.wrap(1<<(t.bits-1)), 0)
	return func(x, y uint64) uint64 {
		isLess := choose(t.signed, int64(x) < int64(y), x < y)
		return t.wrap(map[string]uint64{"add": x + y, "mul": x * y, "min": choose(isLess, x, y), "max": choose(isLess, y, x), "and": x & y, "or": x | y, "xor": x ^ y}[op])
	}, t.wrap(map[string]uint64{"mul": 1, "min": ^lowest, "max": lowest, "and": math.MaxUint64}[op])
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func truth(b bool) uint64 { return choose[uint64](b, 1, 0) }

// A laneView is what one work-item knows of its sub-group.
type laneView struct {
	id, maxSize, group, groups int
	// inputs has each member's, and calls says which of them make the call.
	inputs []uint64
	calls  []bool
	// all are the inputs of the work-group.
	all []uint64
}

func (v laneView) r() uint64 { return v.inputs[v.id] }

// ballot has the callers whose inputs pass a test.
func (v laneView) ballot(test func(r uint64) bool) (mask uint64) {
	for i, r := range v.inputs {
		mask |= truth(v.calls[i] && test(r)) << i
	}
	return mask
}

func (v laneView) callers() uint64 { return v.ballot(func(uint64) bool { return true }) }

// A laneCase is an expression in the work-item's input r, its id in the sub-group, and the inputs of all.
type laneCase struct {
	text string
	// forSome is set if only some work-items compute it.
	forSome, isFloat bool
	// want reports false where the value is undefined.
	want func(laneView) (uint64, bool)
}

func always(value func(laneView) uint64) func(laneView) (uint64, bool) {
	return func(v laneView) (uint64, bool) { return value(v), true }
}

func ones(n int) uint64 { return math.MaxUint64 >> (64 - n) }

// scanCases are the reductions and scans of each type.
func scanCases() (cases []laneCase) {
	add := func(t laneType, family, op, more string, span func(laneView) (from, to int)) {
		x, value := t.operand(op)
		combine, identity := t.operator(strings.TrimPrefix(op, "logical_"))
		text := fmt.Sprintf("%s_%s(%s%s)", family, op, x, more)
		if strings.HasPrefix(op, "logical_") {
			text, identity = fmt.Sprintf("(%s_%s((int)r & 24%s) != 0)", family, op, more), identity&1
			value = func(r uint64) uint64 { return truth(r&24 != 0) }
		}
		forSome := strings.Contains(family, "non_uniform") || more != ""
		cases = append(cases, laneCase{text, forSome, t.isFloat, always(func(v laneView) uint64 {
			result := identity
			for from, to := span(v); from < min(to, len(v.inputs)); from++ {
				result = choose(v.calls[from], combine(result, value(v.inputs[from])), result)
			}
			return result
		})})
	}
	for _, t := range laneTypes {
		ops := "add min max mul" + choose(t.isFloat, "", " and or xor") + choose(t.name == "int", " logical_and logical_or logical_xor", "")
		for i, op := range strings.Fields(ops) {
			for _, prefix := range []string{"sub_group_non_uniform_", "sub_group_", "intel_sub_group_"} {
				if prefix == "sub_group_non_uniform_" || i < 3 && (prefix == "sub_group_" || t.bits < 32 && !t.isFloat) {
					add(t, prefix+"reduce", op, "", func(v laneView) (int, int) { return 0, v.maxSize })
					add(t, prefix+"scan_inclusive", op, "", func(v laneView) (int, int) { return 0, v.id + 1 })
					add(t, prefix+"scan_exclusive", op, "", func(v laneView) (int, int) { return 0, v.id })
				}
			}
			size := 1 << ((i + t.bits/8) % 4)
			add(t, "sub_group_clustered_reduce", op, fmt.Sprint(", ", size), func(v laneView) (int, int) { return v.id / size * size, v.id/size*size + size })
		}
	}
	return cases
}

// moveCases take a value from another work-item. In a format, X is the value and Y another of the same lane.
func moveCases() (cases []laneCase) {
	modulo := func(n, by int) int { return (n%by + by) % by }
	for _, c := range []struct {
		format           string
		forSome, vectors bool
		source           func(laneView) int // beyond maxSize, it is Y that is taken
	}{
		{"sub_group_broadcast(X, 2)", false, true, func(laneView) int { return 2 }},
		{"sub_group_non_uniform_broadcast(X, 1)", true, true, func(laneView) int { return 1 }},
		{"sub_group_non_uniform_broadcast(X, all[0] % 8)", true, true, func(v laneView) int { return int(v.all[0] % 8) }},
		{"sub_group_broadcast_first(X)", true, false, func(v laneView) int { return bits.TrailingZeros64(v.callers()) }},
		{"sub_group_shuffle(X, (uint)(r >> 32) % size)", true, false, func(v laneView) int { return int(v.r()>>32) % v.maxSize }},
		{"sub_group_shuffle_xor(X, 5)", true, false, func(v laneView) int { return choose(v.id^5 < v.maxSize, v.id^5, -1) }},
		{"sub_group_shuffle_up(X, r & 3)", true, false, func(v laneView) int { return v.id - int(v.r()&3) }},
		{"sub_group_shuffle_down(X, 3)", true, false, func(v laneView) int { return choose(v.id+3 < v.maxSize, v.id+3, -1) }},
		{"sub_group_rotate(X, -3)", true, false, func(v laneView) int { return modulo(v.id-3, v.maxSize) }},
		{"sub_group_clustered_rotate(X, 7, 4)", true, false, func(v laneView) int { return v.id/4*4 + (v.id+7)%4 }},
		{"intel_sub_group_shuffle(X, size - 1 - id)", true, true, func(v laneView) int { return v.maxSize - 1 - v.id }},
		{"intel_sub_group_shuffle_xor(X, 6)", true, true, func(v laneView) int { return choose(v.id^6 < v.maxSize, v.id^6, -1) }},
		{"intel_sub_group_shuffle_down(X, Y, r & 7)", true, true, func(v laneView) int { return v.id + int(v.r()&7) }},
		{"intel_sub_group_shuffle_up(Y, X, r & 7)", true, true, func(v laneView) int { return modulo(v.id-int(v.r()&7), 2*v.maxSize) }},
	} {
		for i, t := range laneTypes {
			x, value := t.operand("")
			y, lane := strings.ReplaceAll(x, "(r ", "(~r "), ""
			if !t.isFloat {
				y = fmt.Sprintf("(%s)~r", t.name)
			}
			if c.vectors && (!strings.HasPrefix(c.format, "intel") || t.bits < 64 && t.name != "half") {
				shape := []string{"(%[1]s2)(1, %s)", "(%[1]s3)(1, 2, %s)", "(%[1]s4)(1, 2, 3, %s)"}[(i+len(c.format))%3]
				x, y, lane = fmt.Sprintf(shape, t.name, x), fmt.Sprintf(shape, t.name, y), fmt.Sprint(".s", 1+(i+len(c.format))%3)
			}
			cases = append(cases, laneCase{strings.NewReplacer("X", x, "Y", y).Replace(c.format) + lane, c.forSome, t.isFloat, func(v laneView) (uint64, bool) {
				source := c.source(v)
				if from := source % v.maxSize; source >= 0 && from < len(v.inputs) && v.calls[from] {
					return value(choose(source < v.maxSize, v.inputs[from], ^v.inputs[from])), true
				}
				return 0, false
			}})
		}
	}
	return cases
}

// wordCases are the ids, votes, ballots and block reads.
func wordCases() (cases []laneCase) {
	add := func(forSome bool, text string, value func(laneView) uint64) {
		cases = append(cases, laneCase{text: text, forSome: forSome, want: always(value)})
	}
	rare := func(r uint64) bool { return r&28 == 0 }
	count := func(mask uint64) uint64 { return uint64(bits.OnesCount64(mask)) }
	add(false, "id | size << 8 | get_sub_group_size() << 16", func(v laneView) uint64 { return uint64(v.id | v.maxSize<<8 | len(v.inputs)<<16) })
	add(false, "get_sub_group_id() | get_num_sub_groups() << 8 | get_enqueued_num_sub_groups() << 16", func(v laneView) uint64 { return uint64(v.group | v.groups*0x10100) })
	add(false, "after_barrier(r, shared)", func(v laneView) uint64 { return v.inputs[len(v.inputs)-1-v.id] })
	add(false, "WORD(sub_group_ballot(1))", laneView.callers)
	add(true, "WORD(sub_group_ballot(1))", laneView.callers)
	add(true, "WORD(sub_group_ballot(r & 4))", func(v laneView) uint64 { return v.ballot(func(r uint64) bool { return r&4 != 0 }) })
	for _, prefix := range []string{"sub_group_", "sub_group_non_uniform_"} {
		add(prefix != "sub_group_", prefix+"any(!(r & 28)) != 0", func(v laneView) uint64 { return truth(v.ballot(rare) != 0) })
		add(prefix != "sub_group_", prefix+"all(r & 28) != 0", func(v laneView) uint64 { return truth(v.ballot(rare) == 0) })
	}
	for _, value := range []string{"(char)!(r & 28)", "(long)!(r & 28) << 40", "r & 28 ? (r & 1 ? 0.0f : -0.0f) : 1"} {
		add(true, "sub_group_non_uniform_all_equal("+value+") != 0", func(v laneView) uint64 { return truth(v.ballot(rare) == 0 || v.ballot(rare) == v.callers()) })
	}
	add(true, "sub_group_elect() != 0", func(v laneView) uint64 { return truth(v.id == bits.TrailingZeros64(v.callers())) })
	add(true, "rounds(r & 3)", func(v laneView) (sum uint64) {
		for round := range v.r() & 3 {
			sum = sum*100 + count(v.ballot(func(r uint64) bool { return r&3 > round }))
		}
		return sum
	})
	add(false, "WORD(get_sub_group_eq_mask())", func(v laneView) uint64 { return 1 << v.id })
	add(false, "WORD(get_sub_group_lt_mask())", func(v laneView) uint64 { return ones(v.id) })
	add(false, "WORD(get_sub_group_le_mask())", func(v laneView) uint64 { return ones(v.id + 1) })
	add(false, "WORD(get_sub_group_ge_mask())", func(v laneView) uint64 { return ones(v.maxSize) &^ ones(v.id) })
	add(false, "WORD(get_sub_group_gt_mask())", func(v laneView) uint64 { return ones(v.maxSize) &^ ones(v.id+1) })
	add(true, "sub_group_inverse_ballot(MASK(all[1])) != 0", func(v laneView) uint64 { return v.all[1] >> v.id & 1 })
	add(true, "sub_group_ballot_bit_extract(MASK(r), id / 2) != 0", func(v laneView) uint64 { return v.r() >> (v.id / 2) & 1 })
	add(true, "sub_group_ballot_bit_count(MASK(r))", func(v laneView) uint64 { return count(v.r() & ones(v.maxSize)) })
	add(true, "sub_group_ballot_inclusive_scan(MASK(r))", func(v laneView) uint64 { return count(v.r() & ones(v.id+1)) })
	add(true, "sub_group_ballot_exclusive_scan(MASK(r))", func(v laneView) uint64 { return count(v.r() & ones(v.id)) })
	add(true, "sub_group_ballot_find_lsb(MASK((r | 1) << id))", func(v laneView) uint64 { return uint64(v.id) })
	add(true, "sub_group_ballot_find_msb(MASK(r | 1))", func(v laneView) uint64 { return uint64(bits.Len64((v.r()|1)&ones(v.maxSize)) - 1) })
	for suffix, t := range map[string]laneType{"_uc4": laneTypes[1], "_us8": laneTypes[3], "2": laneTypes[5], "_ul2": laneTypes[7]} {
		row, each := int(suffix[len(suffix)-1]-'1'), 64/t.bits
		add(false, fmt.Sprintf("intel_sub_group_block_read%s((const global %s *)all).s%d", suffix, t.name, row), func(v laneView) uint64 {
			at := v.id + row*v.maxSize
			return t.wrap(v.all[at/each] >> (at % each * t.bits))
		})
	}
	add(false, "after_block_write(r, shared)", func(v laneView) uint64 { return uint64(uint32(v.inputs[0]>>32) ^ uint32(v.r())) })
	return cases
}

// bitCases are the bit operations and dot products, which involve no other work-item.
func bitCases() (cases []laneCase) {
	add := func(text string, value func(r uint64) uint64) {
		cases = append(cases, laneCase{text: text, want: always(func(v laneView) uint64 { return value(v.r()) })})
	}
	for i, t := range laneTypes[:8] {
		shaped := func(x string) string { return fmt.Sprintf(choose(i%3 == 0, "(%s3)(0, 1, %s)", "(%s)(%s)"), t.name, x) }
		lane, n := choose(i%3 == 0, ".s2", ""), uint64(t.bits)
		// A quarter of the fields start at 0, and each reaches as far as it may or is cut short.
		place := fmt.Sprintf("OFFSET(%[1]d), min(%[1]du - OFFSET(%[1]d), (uint)(r >> 50) %% (%[1]d * 2)))%s", n, lane)
		field := func(r uint64) (offset, count int) {
			offset = int(choose(r&3 == 0, 0, r>>40&0xff%(n+1)))
			return offset, min(t.bits-offset, int(r>>50%(n*2)))
		}
		add("bit_reverse("+shaped("r")+")"+lane, func(r uint64) uint64 { return t.wrap(bits.Reverse64(r) >> (64 - n)) })
		add("bitfield_insert("+shaped("r")+", "+shaped("r * 77")+", "+place, func(r uint64) uint64 {
			offset, count := field(r)
			return t.wrap(r&^(ones(count)<<offset) | r*77&ones(count)<<offset)
		})
		for _, kind := range []string{"signed", "unsigned"} {
			add("bitfield_extract_"+kind+"("+shaped("r")+", "+place, func(r uint64) uint64 {
				offset, count := field(r)
				return laneType{bits: count, signed: kind == "signed"}.wrap(r >> offset)
			})
		}
	}
	for _, signs := range []string{"ss", "su", "us", "uu"} {
		x, y, result := laneTypes[truth(signs[0] == 'u')], laneTypes[truth(signs[1] == 'u')], laneTypes[4+truth(signs == "uu")]
		sum := func(r uint64) (sum int64) {
			for i := 0; i < 32; i += 8 {
				sum += int64(x.wrap(r>>i) * y.wrap(r>>(32+i)))
			}
			return sum
		}
		// The sums start near an end of their range.
		near := fmt.Sprintf(", (%s)((short)(r >> 9) + %s))", result.name, choose(result.signed, "0x80000000u", "0u"))
		for suffix, factors := range map[string]string{
			"": fmt.Sprintf("(as_%s4((uint)r), as_%s4((uint)(r >> 32))", x.name, y.name), "_4x8packed_" + signs + "_" + result.name: "((uint)r, (uint)(r >> 32)",
		} {
			add("dot"+suffix+factors+")", func(r uint64) uint64 { return uint64(sum(r)) })
			add("dot_acc_sat"+suffix+factors+near, func(r uint64) uint64 {
				lowest := choose[int64](result.signed, math.MinInt32, 0)
				start := int64(result.wrap(uint64(int64(int16(r>>9)) + lowest)))
				return uint64(min(max(start+sum(r), lowest), lowest+math.MaxUint32))
			})
		}
	}
	return cases
}

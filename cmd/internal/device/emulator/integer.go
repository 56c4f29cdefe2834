package emulator

import (
	"cmp"
	"math/bits"
	"strings"
)

// inputs is the bits of one lane's sources.
type inputs struct {
	v    [3]uint64
	lane int
}

// flag is the lane's bit of the third source, where that is a mask.
func (x inputs) flag() int64 { return int64(x.v[2] >> x.lane & 1) }

// A laneFunction gives one lane's result and its bit of a mask, such as a carry.
type laneFunction func(inputs) (uint64, bool)

// operation returns nil for one that is not known.
func operation(stem string, to, from format, clamp bool) laneFunction {
	if condition, ok := strings.CutPrefix(stem, "v_cmp_"); ok {
		holds := comparison(condition, from)
		if holds == nil {
			return nil
		}
		return func(x inputs) (uint64, bool) { return 0, holds(x.v[0], x.v[1]) }
	}
	if to.kind == 'f' || from.kind == 'f' || strings.HasPrefix(stem, "v_cvt") {
		return floatOperation(stem, to, from, clamp)
	}
	compute := integerOperation(stem, from)
	if stem == "v_dot4" || stem == "v_dot4c" {
		compute = dotProduct(from)
	}
	if compute == nil {
		return nil
	}
	low, high := to.limits()
	return func(x inputs) (uint64, bool) {
		exact := compute(from.integer(x.v[0]), from.integer(x.v[1]), to.integer(x.v[2]), x)
		if clamp {
			exact = min(max(exact, low), high)
		}
		return to.truncate(uint64(exact)), to.bits < 64 && (exact < low || exact > high)
	}
}

// comparison knows each condition as the set of orders for which it holds.
func comparison(condition string, f format) func(a, b uint64) bool {
	if condition == "class" {
		return func(a, classes uint64) bool { return classes>>class(f, a)&1 != 0 }
	}
	const less, equal, greater, unordered = 1, 2, 4, 8
	orders, known := map[string]int{
		"lt": less, "le": less | equal, "eq": equal, "gt": greater, "ge": greater | equal,
		"lg": less | greater, "ne": less | greater, "o": less | equal | greater, "u": unordered,
		"nlt": ^less, "nle": ^(less | equal), "neq": ^equal, "ngt": ^greater, "nge": ^(greater | equal), "nlg": ^(less | greater),
	}[condition]
	if !known {
		return nil
	}
	return func(a, b uint64) bool {
		order := cmp.Compare(f.truncate(a), f.truncate(b))
		switch f.kind {
		case 'i':
			order = cmp.Compare(f.integer(a), f.integer(b))
		case 'f':
			if class(f, a) <= quietNaN || class(f, b) <= quietNaN {
				return orders&unordered != 0
			}
			order = cmp.Compare(f.value(a), f.value(b))
		}
		return orders>>(order+1)&1 != 0
	}
}

// integerOperation returns a function whose result is exact for operands of up to 32 bits.
func integerOperation(stem string, f format) func(a, b, c int64, x inputs) int64 {
	count := int64(f.bits - 1)
	field := func(width, offset int64) int64 { return (1<<(width&31) - 1) << (offset & 31) }
	type x = inputs
	return map[string]func(a, b, c int64, x x) int64{
		"v_mov":           func(a, _, _ int64, _ x) int64 { return a },
		"v_accvgpr_read":  func(a, _, _ int64, _ x) int64 { return a },
		"v_accvgpr_write": func(a, _, _ int64, _ x) int64 { return a },
		"v_accvgpr_mov":   func(a, _, _ int64, _ x) int64 { return a },
		"v_cndmask":       func(a, b, _ int64, x x) int64 { return a + (b-a)*x.flag() },

		"v_add":        func(a, b, _ int64, _ x) int64 { return a + b },
		"v_add_co":     func(a, b, _ int64, _ x) int64 { return a + b },
		"v_addc_co":    func(a, b, _ int64, x x) int64 { return a + b + x.flag() },
		"v_sub":        func(a, b, _ int64, _ x) int64 { return a - b },
		"v_sub_co":     func(a, b, _ int64, _ x) int64 { return a - b },
		"v_subb_co":    func(a, b, _ int64, x x) int64 { return a - b - x.flag() },
		"v_subrev":     func(a, b, _ int64, _ x) int64 { return b - a },
		"v_subrev_co":  func(a, b, _ int64, _ x) int64 { return b - a },
		"v_subbrev_co": func(a, b, _ int64, x x) int64 { return b - a - x.flag() },
		"v_mul":        func(a, b, _ int64, _ x) int64 { return a * b },
		"v_mul_lo":     func(a, b, _ int64, _ x) int64 { return a * b },
		"v_mul_hi":     func(a, b, _ int64, _ x) int64 { return a * b >> 32 },
		"v_mad":        func(a, b, c int64, _ x) int64 { return a*b + c },
		"v_mad_legacy": func(a, b, c int64, _ x) int64 { return a*b + c },
		"v_xad":        func(a, b, c int64, _ x) int64 { return (a ^ b) + c },
		"v_sad":        func(a, b, c int64, _ x) int64 { return max(a, b) - min(a, b) + c },

		"v_min":  func(a, b, _ int64, _ x) int64 { return min(a, b) },
		"v_max":  func(a, b, _ int64, _ x) int64 { return max(a, b) },
		"v_min3": func(a, b, c int64, _ x) int64 { return min(a, b, c) },
		"v_max3": func(a, b, c int64, _ x) int64 { return max(a, b, c) },
		"v_med3": func(a, b, c int64, _ x) int64 { return max(min(a, b), min(max(a, b), c)) },

		"v_not":      func(a, _, _ int64, _ x) int64 { return ^a },
		"v_and":      func(a, b, _ int64, _ x) int64 { return a & b },
		"v_or":       func(a, b, _ int64, _ x) int64 { return a | b },
		"v_xor":      func(a, b, _ int64, _ x) int64 { return a ^ b },
		"v_xnor":     func(a, b, _ int64, _ x) int64 { return ^(a ^ b) },
		"v_or3":      func(a, b, c int64, _ x) int64 { return a | b | c },
		"v_and_or":   func(a, b, c int64, _ x) int64 { return a&b | c },
		"v_bfi":      func(a, b, c int64, _ x) int64 { return a&b | ^a&c },
		"v_bfm":      func(a, b, _ int64, _ x) int64 { return field(a, b) },
		"v_bfe":      func(a, b, c int64, _ x) int64 { return format{f.kind, int(c & 31)}.integer(uint64(a >> (b & 31))) },
		"v_lshlrev":  func(a, b, _ int64, _ x) int64 { return b << (a & count) },
		"v_lshrrev":  func(a, b, _ int64, _ x) int64 { return int64(uint64(b) >> (a & count)) },
		"v_ashrrev":  func(a, b, _ int64, _ x) int64 { return b >> (a & count) },
		"v_alignbit": func(a, b, c int64, _ x) int64 { return (a<<32 | b) >> (c & 31) },
		"v_perm":     func(a, b, c int64, _ x) int64 { return permute(a<<32|b, c) },

		"v_bfrev":    func(a, _, _ int64, _ x) int64 { return int64(bits.Reverse32(uint32(a))) },
		"v_bcnt":     func(a, b, _ int64, _ x) int64 { return ones(a) + b },
		"v_mbcnt_lo": func(a, b, _ int64, x x) int64 { return ones(a&(1<<x.lane-1)) + b },
		"v_mbcnt_hi": func(a, b, _ int64, x x) int64 { return ones(a<<32&(1<<x.lane-1)) + b },
		"v_ffbl":     func(a, _, _ int64, _ x) int64 { return firstSet(a) },
		"v_ffbh":     func(a, _, _ int64, _ x) int64 { return firstSet(int64(bits.Reverse32(uint32(a ^ a>>63)))) },
	}[stem]
}

// dotProduct adds up the products of the elements of two words, and a third word.
func dotProduct(element format) func(a, b, c int64, x inputs) int64 {
	return func(_, _, sum int64, x inputs) int64 {
		for shift := 0; shift < 32; shift += element.bits {
			sum += element.integer(x.v[0]>>shift) * element.integer(x.v[1]>>shift)
		}
		return sum
	}
}

func ones(a int64) int64 { return int64(bits.OnesCount64(uint64(a))) }

// firstSet is -1 if no bit is set.
func firstSet(a int64) int64 {
	if a == 0 {
		return -1
	}
	return int64(bits.TrailingZeros64(uint64(a)))
}

// permute makes each byte from a selector: one of eight bytes, the sign of one of four words, 0 or 255.
func permute(bytes, selectors int64) (result int64) {
	for shift := 0; shift < 32; shift += 8 {
		chosen := int64(-1)
		switch n := selectors >> shift & 255; {
		case n < 8:
			chosen = bytes >> (8 * n)
		case n < 12:
			chosen = -(bytes >> (16*(n-8) + 15) & 1)
		case n == 12:
			chosen = 0
		}
		result |= chosen & 255 << shift
	}
	return result
}

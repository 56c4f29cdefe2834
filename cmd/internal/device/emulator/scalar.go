package emulator

import (
	"math/bits"
	"slices"
	"strings"
)

// scalarOpcodes has the scalar arithmetic. The third source of its functions is scc.
func scalarOpcodes() []opcode {
	var (
		move   = func(a, _, _ int64) int64 { return a }
		add    = func(a, b, _ int64) int64 { return a + b }
		mul    = func(a, b, _ int64) int64 { return a * b }
		moveIf = func(old, a, scc int64) int64 { return choose(scc != 0, a, old) }
	)
	rows := []opcode{
		{"s_mov_{b32,b64} s_sext_i32_{i8,i16}", "", scalar(nil, move)},
		{"s_movk_i32", "", shortConstant(scalar(nil, move))},
		{"s_cmov_{b32,b64}", "", updating(scalar(nil, moveIf))},
		{"s_cmovk_i32", "", shortConstant(updating(scalar(nil, moveIf)))},
		{"s_cselect_{b32,b64}", "", scalar(nil, func(a, b, scc int64) int64 { return choose(scc != 0, a, b) })},

		{"s_add_{u32,i32}", "", scalar(overflows, add)},
		{"s_addk_i32", "", shortConstant(updating(scalar(overflows, add)))},
		{"s_addc_u32", "", scalar(overflows, func(a, b, scc int64) int64 { return a + b + scc })},
		{"s_sub_{u32,i32}", "", scalar(overflows, func(a, b, _ int64) int64 { return a - b })},
		{"s_subb_u32", "", scalar(overflows, func(a, b, scc int64) int64 { return a - b - scc })},
		{"s_lshl1_add_u32", "", scalar(overflows, func(a, b, _ int64) int64 { return a<<1 + b })},
		{"s_lshl2_add_u32", "", scalar(overflows, func(a, b, _ int64) int64 { return a<<2 + b })},
		{"s_lshl3_add_u32", "", scalar(overflows, func(a, b, _ int64) int64 { return a<<3 + b })},
		{"s_lshl4_add_u32", "", scalar(overflows, func(a, b, _ int64) int64 { return a<<4 + b })},
		{"s_mul_i32", "", scalar(nil, mul)},
		{"s_mulk_i32", "", shortConstant(updating(scalar(nil, mul)))},
		{"s_mul_hi_{u32,i32}", "", scalar(nil, func(a, b, _ int64) int64 { return a * b >> 32 })},
		{"s_abs_i32", "", scalar(isNotZero, func(a, _, _ int64) int64 { return max(a, -a) })},
		{"s_absdiff_i32", "", scalar(isNotZero, func(a, b, _ int64) int64 { return int64(max(int32(a-b), int32(b-a))) })},
		{"s_min_{u32,i32}", "", scalar(func(_ format, a, b, _ int64) bool { return a < b }, func(a, b, _ int64) int64 { return min(a, b) })},
		{"s_max_{u32,i32}", "", scalar(func(_ format, a, b, _ int64) bool { return a >= b }, func(a, b, _ int64) int64 { return max(a, b) })},

		{"s_not_{b32,b64}", "", scalar(isNotZero, func(a, _, _ int64) int64 { return ^a })},
		{"s_lshl_b32", "", scalar(isNotZero, func(a, b, _ int64) int64 { return a << (b & 31) })},
		{"s_lshl_b64", "_ _ u32", scalar(isNotZero, func(a, b, _ int64) int64 { return a << (b & 63) })},
		{"s_lshr_b32 s_ashr_i32", "", scalar(isNotZero, func(a, b, _ int64) int64 { return a >> (b & 31) })},
		{"s_lshr_b64", "_ _ u32", scalar(isNotZero, func(a, b, _ int64) int64 { return int64(uint64(a) >> (b & 63)) })},
		{"s_ashr_i64", "_ _ u32", scalar(isNotZero, func(a, b, _ int64) int64 { return a >> (b & 63) })},
		{"s_bfm_b32", "", scalar(nil, func(a, b, _ int64) int64 { return (1<<(a&31) - 1) << (b & 31) })},
		{"s_bfm_b64", "_ u32 u32", scalar(nil, func(a, b, _ int64) int64 { return (1<<(a&63) - 1) << (b & 63) })},
		{"s_bfe_u32", "", scalar(isNotZero, func(a, b, _ int64) int64 { return field('u', a>>(b&31), b>>16&127) })},
		{"s_bfe_i32", "", scalar(isNotZero, func(a, b, _ int64) int64 { return field('i', a>>(b&31), b>>16&127) })},
		{"s_bfe_u64", "_ _ u32", scalar(isNotZero, func(a, b, _ int64) int64 { return field('u', int64(uint64(a)>>(b&63)), b>>16&127) })},
		{"s_bfe_i64", "_ _ u32", scalar(isNotZero, func(a, b, _ int64) int64 { return field('i', a>>(b&63), b>>16&127) })},
		{"s_bitset0_b32", "", updating(scalar(nil, func(a, b, _ int64) int64 { return a &^ (1 << (b & 31)) }))},
		{"s_bitset0_b64", "_ _ u32", updating(scalar(nil, func(a, b, _ int64) int64 { return a &^ (1 << (b & 63)) }))},
		{"s_bitset1_b32", "", updating(scalar(nil, func(a, b, _ int64) int64 { return a | 1<<(b&31) }))},
		{"s_bitset1_b64", "_ _ u32", updating(scalar(nil, func(a, b, _ int64) int64 { return a | 1<<(b&63) }))},
		{"s_brev_b32", "", scalar(nil, reverse32)},
		{"s_brev_b64", "", scalar(nil, func(a, _, _ int64) int64 { return int64(bits.Reverse64(uint64(a))) })},
		{"s_bcnt1_i32_{b32,b64}", "", scalar(isNotZero, func(a, _, _ int64) int64 { return ones(a) })},
		{"s_bcnt0_i32_b32", "", scalar(isNotZero, func(a, _, _ int64) int64 { return 32 - ones(a) })},
		{"s_bcnt0_i32_b64", "", scalar(isNotZero, func(a, _, _ int64) int64 { return 64 - ones(a) })},
		{"s_{ff1,ctz}_i32_{b32,b64}", "", scalar(nil, trailingZeros)},
		{"s_ff0_i32_b32", "_ i32", scalar(nil, trailingOnes)},
		{"s_ff0_i32_b64", "", scalar(nil, trailingOnes)},
		{"s_flbit_i32_b32 s_clz_i32_u32 s_{flbit,cls}_i32", "", scalar(nil, leadingBits32)},
		{"s_flbit_i32_b64 s_clz_i32_u64", "", scalar(nil, func(a, _, _ int64) int64 { return leadingZeros(a) })},
		{"s_{flbit,cls}_i32_i64", "", scalar(nil, func(a, _, _ int64) int64 { return leadingZeros(a ^ a>>63) })},
		{"s_pack_ll_b32_b16", "b32 b32 b32", scalar(nil, func(a, b, _ int64) int64 { return pair(a, b) })},
		{"s_pack_lh_b32_b16", "b32 b32 b32", scalar(nil, func(a, b, _ int64) int64 { return pair(a, b>>16) })},
		{"s_pack_hl_b32_b16", "b32 b32 b32", scalar(nil, func(a, b, _ int64) int64 { return pair(a>>16, b) })},
		{"s_pack_hh_b32_b16", "b32 b32 b32", scalar(nil, func(a, b, _ int64) int64 { return pair(a>>16, b>>16) })},

		{"s_bitcmp0_b32", "", scalarTest(func(a, b int64) bool { return a>>(b&31)&1 == 0 })},
		{"s_bitcmp1_b32", "", scalarTest(func(a, b int64) bool { return a>>(b&31)&1 != 0 })},
		{"s_bitcmp0_b64", "_ _ u32", scalarTest(func(a, b int64) bool { return a>>(b&63)&1 == 0 })},
		{"s_bitcmp1_b64", "_ _ u32", scalarTest(func(a, b int64) bool { return a>>(b&63)&1 != 0 })},
	}
	for name, holds := range integerConditions() {
		test := scalarTest(func(a, b int64) bool { return holds.between(a, b) })
		rows = append(rows, opcode{"s_cmp_" + name + "_{u32,i32}", "", test}, opcode{"s_cmpk_" + name + "_{u32,i32}", "", shortConstant(test)})
		if holds == equal || holds == less|greater {
			rows = append(rows, opcode{"s_cmp_" + name + "_u64", "", test})
		}
	}
	for names, logic := range map[string]integerFunction{
		"and":              func(a, b, _ int64) int64 { return a & b },
		"or":               func(a, b, _ int64) int64 { return a | b },
		"xor":              func(a, b, _ int64) int64 { return a ^ b },
		"nand":             func(a, b, _ int64) int64 { return ^(a & b) },
		"nor":              func(a, b, _ int64) int64 { return ^(a | b) },
		"xnor":             func(a, b, _ int64) int64 { return ^(a ^ b) },
		"{andn2,and_not1}": func(a, b, _ int64) int64 { return a &^ b },
		"{orn2,or_not1}":   func(a, b, _ int64) int64 { return a | ^b },
		"{andn1,and_not0}": func(a, b, _ int64) int64 { return b &^ a },
		"{orn1,or_not0}":   func(a, b, _ int64) int64 { return b | ^a },
	} {
		rows = append(rows,
			opcode{"s_" + names + "_{b32,b64}", "", scalar(isNotZero, logic)},
			opcode{"s_" + names + "_{saveexec,wrexec}_{b32,b64}", "", changeExec(logic)})
	}
	return rows
}

// An sccRule gives scc from the sources and the exact result. Without one, scc stays.
type sccRule func(result format, a, b, exact int64) bool

func isNotZero(f format, _, _, exact int64) bool { return f.truncate(uint64(exact)) != 0 }
func overflows(f format, _, _, exact int64) bool { return f.saturate(exact) != exact }

// scalarSources takes one or two.
func (d *decoder) scalarSources() func(*wave) (a, b int64) {
	formats := d.sources
	first, second := d.next().as(formats[0]), operand{}
	if len(d.operands) > 0 {
		second = d.next().as(formats[1])
	}
	return func(w *wave) (a, b int64) {
		return formats[0].integer(w.read(first, 0)), formats[1].integer(w.read(second, 0))
	}
}

func scalar(rule sccRule, compute integerFunction) builder {
	return func(d *decoder) action {
		result, f, sources := d.next(), d.result, d.scalarSources()
		return func(w *wave) {
			a, b := sources(w)
			exact := compute(a, b, int64(bit(w.scc)))
			w.write(result, 0, uint64(exact))
			if rule != nil {
				w.scc = rule(f, a, b, exact)
			}
		}
	}
}

func scalarTest(holds func(a, b int64) bool) builder {
	return func(d *decoder) action {
		sources := d.scalarSources()
		return func(w *wave) { w.scc = holds(sources(w)) }
	}
}

// changeExec combines a source with exec, whose old or new value is the result.
func changeExec(logic integerFunction) builder {
	return func(d *decoder) action {
		f, saves := d.result, strings.Contains(d.name, "saveexec")
		result, source, exec := d.next(), d.next().as(f), scalars(execRegister, f.bits/32)
		return func(w *wave) {
			old := w.read(exec, 0)
			changed := f.truncate(uint64(logic(int64(w.read(source, 0)), int64(old), 0)))
			w.write(exec, 0, changed)
			w.write(result, 0, choose(saves, old, changed))
			w.scc = changed != 0
		}
	}
}

// shortConstant extends a last operand of 16 bits.
func shortConstant(build builder) builder {
	return func(d *decoder) action {
		d.operands[len(d.operands)-1] = operand{kind: smallInteger, bits: uint64(format{d.result.kind, 16}.integer(uint64(d.word)))}
		return build(d)
	}
}

// updating makes the result's register the first source.
func updating(build builder) builder {
	return func(d *decoder) action {
		d.operands = slices.Insert(d.operands, 0, d.operands[0])
		return build(d)
	}
}

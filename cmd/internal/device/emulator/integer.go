package emulator

import (
	"cmp"
	"math/bits"
	"strings"
)

// An integerFunction's result is exact for sources of up to 32 bits.
type integerFunction func(a, b, c int64) int64

// integerOpcodes has the vector arithmetic on integers.
func integerOpcodes() []opcode {
	move := integer(func(a, _, _ int64) int64 { return a })
	rows := []opcode{
		{"v_mov_{b16,b64} v_dual_mov_b32 v_cvt_i32_i16 v_cvt_u32_u16", "", move},
		{"v_mov_b32", "", indexable(move)},
		{"v_accvgpr_{read,write,mov}{,_b32}", "b32 b32", move},
		{"v_cndmask_{b16,b32} v_dual_cndmask_b32", "_ _ _ m1", readingVCC(3, integer(func(a, b, c int64) int64 { return a + (b-a)*c }))},

		{"v_add{,_nc}_{u16,i16,u32,i32} v_dual_add_nc_u32 v_pk_add_{u16,i16}", "", integer(func(a, b, _ int64) int64 { return a + b })},
		{"v_sub{,_nc}_{u16,i16,u32,i32} v_pk_sub_{u16,i16}", "", integer(func(a, b, _ int64) int64 { return a - b })},
		{"v_subrev_{u16,u32,nc_u32}", "", integer(func(a, b, _ int64) int64 { return b - a })},
		{"v_add_co_u32", "", carrying(func(a, b, _ int64) int64 { return a + b })},
		{"v_sub_co_u32", "", carrying(func(a, b, _ int64) int64 { return a - b })},
		{"v_subrev_co_u32", "", carrying(func(a, b, _ int64) int64 { return b - a })},
		{"v_{addc_co,add_co_ci}_u32", "_ _ _ m1", carrying(func(a, b, c int64) int64 { return a + b + c })},
		{"v_{subb_co,sub_co_ci}_u32", "_ _ _ m1", carrying(func(a, b, c int64) int64 { return a - b - c })},
		{"v_{subbrev_co,subrev_co_ci}_u32", "_ _ _ m1", carrying(func(a, b, c int64) int64 { return b - a - c })},
		{"v_add3_u32", "", integer(func(a, b, c int64) int64 { return a + b + c })},
		{"v_xad_u32", "", integer(func(a, b, c int64) int64 { return (a ^ b) + c })},
		{"v_add_lshl_u32", "", integer(func(a, b, c int64) int64 { return (a + b) << (c & 31) })},
		{"v_lshl_add_u32", "", integer(func(a, b, c int64) int64 { return a<<(b&31) + c })},
		{"v_lshl_add_u64", "_ _ u32", integer(func(a, b, c int64) int64 { return a<<(b&7) + c })},

		{"v_mul_lo_{u16,u32} v_pk_mul_lo_u16 v_mul_{u32_u24,i32_i24}", "", integer(func(a, b, _ int64) int64 { return a * b })},
		{"v_mul_hi_{u32,i32,u32_u24,i32_i24}", "", integer(func(a, b, _ int64) int64 { return a * b >> 32 })},
		{"v_{mad,mad_legacy,pk_mad}_{u16,i16}", "", integer(multiplyAdd)},
		{"v_mad_u32_{u16,u24}", "_ _ _ u32", integer(multiplyAdd)},
		{"v_mad_i32_{i16,i24}", "_ _ _ i32", integer(multiplyAdd)},
		{"v_mad_u64_u32", "_ _ _ u64", flagging(wideMultiplyAdd)},
		{"v_mad_i64_i32", "_ _ _ i64", flagging(wideMultiplyAdd)},
		{"v_dot{2_u32_u16,2_i32_i16,4_u32_u8,4_i32_i8,8_u32_u4,8_i32_i4}", "", dotProduct},
		{"v_dot{2c_i32_i16,4c_i32_i8,8c_i32_i4}", "", accumulating(dotProduct)},
		{"v_dot4_i32_iu8", "_ u8", dotProduct},
		{"v_dot8_i32_iu4", "_ u4", dotProduct},
		{"v_sad_u32", "", integer(func(a, b, c int64) int64 { return differences(a, b, 32) + c })},
		{"v_sad_u16", "u32 u32 u32 u32", integer(func(a, b, c int64) int64 { return differences(a, b, 16) + c })},
		{"v_sad_u8", "u32 u32 u32 u32", integer(byteDifferences)},
		{"v_sad_hi_u8", "u32 u32 u32 u32", integer(func(a, b, c int64) int64 { return differences(a, b, 8)<<16 + c })},
		{"v_msad_u8", "u32 u32 u32 u32", integer(maskedDifferences)},
		{"v_qsad_pk_u16_u8", "b64 b64 u32 b64", slidingDifferences(byteDifferences)},
		{"v_mqsad_pk_u16_u8", "b64 b64 u32 b64", slidingDifferences(maskedDifferences)},
		{"v_lerp_u8", "u32 u32 u32 u32", integer(func(a, b, c int64) int64 {
			return eachByte(a, b, c, func(a, b, c int64) int64 { return (a + b + c&1) >> 1 })
		})},

		{"v_min_{u16,i16,u32,i32} v_pk_min_{u16,i16}", "", integer(func(a, b, _ int64) int64 { return min(a, b) })},
		{"v_max_{u16,i16,u32,i32} v_pk_max_{u16,i16}", "", integer(func(a, b, _ int64) int64 { return max(a, b) })},
		{"v_min3_{u16,i16,u32,i32}", "", integer(func(a, b, c int64) int64 { return min(a, b, c) })},
		{"v_max3_{u16,i16,u32,i32}", "", integer(func(a, b, c int64) int64 { return max(a, b, c) })},
		{"v_med3_{u16,i16,u32,i32}", "", integer(func(a, b, c int64) int64 { return max(min(a, b), min(max(a, b), c)) })},
		{"v_minmax_{u32,i32}", "", integer(func(a, b, c int64) int64 { return max(min(a, b), c) })},
		{"v_maxmin_{u32,i32}", "", integer(func(a, b, c int64) int64 { return min(max(a, b), c) })},

		{"v_not_{b16,b32}", "", integer(func(a, _, _ int64) int64 { return ^a })},
		{"v_and_{b16,b32} v_dual_and_b32", "", integer(func(a, b, _ int64) int64 { return a & b })},
		{"v_or_{b16,b32}", "", integer(func(a, b, _ int64) int64 { return a | b })},
		{"v_xor_{b16,b32}", "", integer(func(a, b, _ int64) int64 { return a ^ b })},
		{"v_xnor_b32", "", integer(func(a, b, _ int64) int64 { return ^(a ^ b) })},
		{"v_or3_b32", "", integer(func(a, b, c int64) int64 { return a | b | c })},
		{"v_xor3_b32", "", integer(func(a, b, c int64) int64 { return a ^ b ^ c })},
		{"v_and_or_b32", "", integer(func(a, b, c int64) int64 { return a&b | c })},
		{"v_lshl_or_b32", "", integer(func(a, b, c int64) int64 { return a<<(b&31) | c })},
		{"v_{,pk_}lshlrev_b16", "", integer(func(a, b, _ int64) int64 { return b << (a & 15) })},
		{"v_{,dual_}lshlrev_b32", "", integer(func(a, b, _ int64) int64 { return b << (a & 31) })},
		{"v_lshlrev_b64", "_ u32", integer(func(a, b, _ int64) int64 { return b << (a & 63) })},
		{"v_{,pk_}{lshrrev_b16,ashrrev_i16}", "", integer(func(a, b, _ int64) int64 { return b >> (a & 15) })},
		{"v_lshrrev_b32 v_ashrrev_i32", "_ u32", integer(func(a, b, _ int64) int64 { return b >> (a & 31) })},
		{"v_lshrrev_b64", "_ u32", integer(func(a, b, _ int64) int64 { return int64(uint64(b) >> (a & 63)) })},
		{"v_ashrrev_i64", "_ u32", integer(func(a, b, _ int64) int64 { return b >> (a & 63) })},
		{"v_alignbit_b32", "", integer(func(a, b, c int64) int64 { return (a<<32 | b) >> (c & 31) })},
		{"v_alignbyte_b32", "", integer(func(a, b, c int64) int64 { return (a<<32 | b) >> (c & 3 * 8) })},
		{"v_bfi_b32", "", integer(func(a, b, c int64) int64 { return a&b | ^a&c })},
		{"v_bfm_b32", "", integer(func(a, b, _ int64) int64 { return (1<<(a&31) - 1) << (b & 31) })},
		{"v_bfe_u32", "", integer(func(a, b, c int64) int64 { return field('u', a>>(b&31), c&31) })},
		{"v_bfe_i32", "", integer(func(a, b, c int64) int64 { return field('i', a>>(b&31), c&31) })},
		{"v_bfrev_b32", "", integer(reverse32)},
		{"v_bcnt_u32_b32", "", integer(func(a, b, _ int64) int64 { return ones(a) + b })},
		{"v_ffbl_b32 v_ctz_i32_b32", "", integer(trailingZeros)},
		{"v_ffbh_{u32,i32} v_clz_i32_u32 v_cls_i32", "", integer(leadingBits32)},
		{"v_perm_b32", "", integer(permute)},
		{"v_pack_b32_f16", "", integer(func(a, b, _ int64) int64 { return pair(a, b) })},
		{"v_cvt_pk_u16_u32", "b32", integer(saturatedPair(format{'u', 16}))},
		{"v_cvt_pk_i16_i32", "b32", integer(saturatedPair(format{'i', 16}))},
		{"v_sat_pk_u8_i16", "b16 b32", integer(func(a, _, _ int64) int64 {
			u8 := format{'u', 8}
			return u8.saturate(int64(int16(a))) | u8.saturate(int64(int16(a>>16)))<<8
		})},
		{"v_pk_mov_b32", "", packedMove},
	}
	for name, holds := range integerConditions() {
		rows = append(rows, opcode{"v_{cmp,cmpx}_" + name + "_{u16,i16,u32,i32,u64,i64}", "", comparing(holds.ofIntegers)})
	}
	return rows
}

func integer(compute integerFunction) builder { return vector(compute.loop) }

func (compute integerFunction) loop(d *decoder) func(*wave, *batch) {
	f, mask, compute := d.result, d.result.truncate(1<<64-1), compute
	if exact := compute; f.bits < 64 && d.has("clamp") {
		compute = func(a, b, c int64) int64 { return f.saturate(exact(a, b, c)) }
	}
	return func(_ *wave, x *batch) {
		for lane := range x.results[:x.count] {
			x.results[lane] = uint64(compute(int64(x.sources[0][lane]), int64(x.sources[1][lane]), int64(x.sources[2][lane]))) & mask
		}
	}
}

// carrying flags the lanes whose result does not fit 32 bits.
func carrying(compute integerFunction) builder {
	return flagging(func(d *decoder) func(*wave, *batch) {
		f, clamps := d.result, d.has("clamp")
		return func(_ *wave, x *batch) {
			for lane := range x.results[:x.count] {
				exact := compute(int64(x.sources[0][lane]), int64(x.sources[1][lane]), int64(x.sources[2][lane]))
				x.flags |= bit(exact>>32 != 0) << uint(lane)
				if clamps {
					exact = f.saturate(exact)
				}
				x.results[lane] = uint64(exact)
			}
		}
	})
}

func multiplyAdd(a, b, c int64) int64 { return a*b + c }

// wideMultiplyAdd flags the lanes in which bit 64 of the exact result is set.
func wideMultiplyAdd(d *decoder) func(*wave, *batch) {
	signed := bit(d.result.kind == 'i')
	return func(_ *wave, x *batch) {
		for lane := range x.results[:x.count] {
			product, addend := x.sources[0][lane]*x.sources[1][lane], x.sources[2][lane]
			sum, carry := bits.Add64(product, addend, 0)
			x.results[lane], x.flags = sum, x.flags|(carry^(product^addend)>>63&signed)<<uint(lane)
		}
	}
}

// dotProduct adds up the products of the elements of two words, and a third word.
func dotProduct(d *decoder) action {
	elements := [2]format{d.sources[0], d.sources[0]}
	if strings.Contains(d.name, "_iu") {
		signs := d.list("neg_lo")
		for n := range elements {
			elements[n].kind = choose[byte](isSet(signs, n), 'i', 'u')
		}
	}
	if _, ok := d.modifiers["op_sel"]; ok {
		d.refuse("op_sel")
	}
	d.sources = [3]format{b32, b32, d.result}
	return integer(func(a, b, sum int64) int64 {
		for shift := 0; shift < 32; shift += elements[0].bits {
			sum += elements[0].integer(uint64(a>>shift)) * elements[1].integer(uint64(b>>shift))
		}
		return sum
	})(d)
}

// packedMove takes a half of each source, and op_sel chooses both.
func packedMove(d *decoder) action {
	to, sources := destination{operand: d.next()}, d.takeHalves()[0]
	return func(w *wave) {
		x := &w.batch
		w.fetch(&sources[0], x.sources[0][:])
		w.fetch(&sources[1], x.sources[1][:])
		for lane := range x.results {
			x.results[lane] = x.sources[0][lane] | x.sources[1][lane]<<32
		}
		w.commit(&to, &x.results, w.exec())
	}
}

// A condition is the set of orders for which it holds.
type condition uint8

const (
	less condition = 1 << iota
	equal
	greater
	unordered
)

func integerConditions() map[string]condition {
	return map[string]condition{
		"lt": less, "le": less | equal, "eq": equal, "ge": greater | equal, "gt": greater, "{ne,lg}": less | greater,
		"f": 0, "t": less | equal | greater,
	}
}

func (c condition) between(a, b int64) bool { return c>>uint(cmp.Compare(a, b)+1)&1 != 0 }

func (c condition) ofIntegers(d *decoder) func(*wave, *batch) {
	bias := bit(d.sources[0].kind == 'u') << 63
	return func(_ *wave, x *batch) {
		for lane := range x.results[:x.count] {
			x.flags |= bit(c.between(int64(x.sources[0][lane]^bias), int64(x.sources[1][lane]^bias))) << uint(lane)
		}
	}
}

func pair(low, high int64) int64 { return low&0xffff | high<<16 }

func saturatedPair(f format) integerFunction {
	return func(a, b, _ int64) int64 { return pair(f.saturate(a), f.saturate(b)) }
}

// field extends the low bits of a value.
func field(kind byte, value, width int64) int64 {
	return format{kind, int(min(width, 64))}.integer(uint64(value))
}

func ones(a int64) int64            { return int64(bits.OnesCount64(uint64(a))) }
func reverse32(a, _, _ int64) int64 { return int64(bits.Reverse32(uint32(a))) }

// trailingZeros, like the next three, is -1 if there is nothing else.
func trailingZeros(a, _, _ int64) int64 {
	return choose(a == 0, -1, int64(bits.TrailingZeros64(uint64(a))))
}

func trailingOnes(a, _, _ int64) int64 { return trailingZeros(^a, 0, 0) }

func leadingZeros(a int64) int64 { return choose(a == 0, -1, int64(bits.LeadingZeros64(uint64(a)))) }

// leadingBits32 counts the bits that are like the sign.
func leadingBits32(a, _, _ int64) int64 { return leadingZeros((a ^ a>>63) << 32) }

// differences adds up those between the elements of two words.
func differences(a, b int64, size int) (sum int64) {
	for shift := 0; shift < 32; shift += size {
		difference := a>>shift&(1<<size-1) - b>>shift&(1<<size-1)
		sum += max(difference, -difference)
	}
	return sum
}

func eachByte(a, b, c int64, compute integerFunction) (result int64) {
	for shift := 0; shift < 32; shift += 8 {
		result |= compute(a>>shift&255, b>>shift&255, c>>shift&255) & 255 << shift
	}
	return result
}

// permute makes each byte from a selector: one of eight bytes, the sign of one of four halves, 0 or 255.
func permute(high, low, selectors int64) int64 {
	bytes := high<<32 | low
	return eachByte(selectors, 0, 0, func(n, _, _ int64) int64 {
		switch {
		case n < 8:
			return bytes >> (8 * n)
		case n < 12:
			return -(bytes >> (16*(n-8) + 15) & 1)
		}
		return choose[int64](n == 12, 0, -1)
	})
}

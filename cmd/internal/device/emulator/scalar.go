package emulator

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// scalarInstruction implements the scalar instructions that are not left to mgpusim.
func scalarInstruction(in *instruction) func(*wave) {
	o := in.operands
	switch in.stem {
	case "s_nop", "s_sleep", "buffer_inv", "buffer_invl2", "buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_wbl2":
		return func(*wave) {}
	case "s_sendmsg":
		return func(w *wave) { w.interrupt(w.scalars[m0Register]) }
	case "s_getreg": // with which LLVM 15 finds the apertures
		for start, base := range map[string]uint64{"0": privateBase, "16": localBase} {
			if strings.HasSuffix(in.text, "(HW_REG_SH_MEM_BASES, "+start+", 16)") {
				return func(w *wave) { w.write(o[0], 0, base>>48) }
			}
		}
	case "s_waitcnt":
		allowed := math.MaxInt
		if _, count, ok := strings.Cut(in.text, "lgkmcnt("); ok {
			allowed, _ = strconv.Atoi(strings.TrimSuffix(count, ")"))
		}
		return func(w *wave) { w.localStores = w.localStores[max(0, len(w.localStores)-allowed):] }
	case "s_endpgm":
		return func(w *wave) { w.ended = true }
	case "s_barrier":
		return func(w *wave) {
			if slices.Contains(w.localStores, true) {
				panic(fault("a store to local memory has not been waited for, so another wave may miss it"))
			}
			w.waiting = true
		}
	case "s_trap":
		return func(*wave) { panic(fault("the kernel trapped")) }
	case "s_setpc":
		return func(w *wave) { w.pc = w.mask(o[0].first) }
	case "s_swappc":
		return func(w *wave) {
			target := w.mask(o[1].first)
			w.write(o[0], 0, w.pc)
			w.pc = target
		}
	}
	if strings.HasPrefix(in.stem, "s_load_dword") {
		return func(w *wave) {
			address := w.mask(o[1].first) + w.read(o[2], 0, format{}) + uint64(in.number("offset"))
			// It ignores the low bits, and may read beyond a buffer but not beyond its page.
			w.load(o[0], 0, w.memory.padded(address&^3, 4*o[0].count))
		}
	}

	// The K forms have a constant of 16 bits as their last operand.
	if prefix, ok := strings.CutPrefix(in.stem, "s_cmpk_"); ok || strings.HasSuffix(in.stem, "k") {
		last := &o[len(o)-1]
		last.bits = uint64(format{in.from.kind, 16}.integer(last.bits))
		if ok {
			in.stem = "s_cmp_" + prefix
		}
	}
	if condition, ok := strings.CutPrefix(in.stem, "s_cmp_"); ok {
		holds := comparison(condition, in.from)
		if holds == nil {
			return nil
		}
		return func(w *wave) { w.scc = holds(w.read(o[0], 0, in.from), w.read(o[1], 0, in.from)) }
	}
	if want, ok := strings.CutPrefix(in.stem, "s_bitcmp"); ok {
		return func(w *wave) {
			w.scc = w.read(o[0], 0, in.from)>>(w.read(o[1], 0, in.from)%uint64(in.from.bits))&1 == bit(want == "1")
		}
	}
	return scalarArithmetic(in)
}

func scalarArithmetic(in *instruction) func(*wave) {
	// In compute, a and b are the last two operands.
	var compute func(a, b int64) int64
	setsSCC := false // to whether the result is other than 0. No compiled code reads a carry of these.
	switch in.stem {
	case "s_mov", "s_movk", "s_sext":
		compute = func(_, b int64) int64 { return b }
	case "s_addk":
		compute = func(a, b int64) int64 { return a + b }
	case "s_mulk":
		compute = func(a, b int64) int64 { return a * b }
	case "s_mul_hi":
		compute = func(a, b int64) int64 { return a * b >> 32 }
	case "s_lshl1_add", "s_lshl2_add", "s_lshl3_add", "s_lshl4_add":
		compute = func(a, b int64) int64 { return a<<(in.stem[len("s_lshl")]-'0') + b }
	case "s_pack_ll", "s_pack_lh", "s_pack_hh":
		in.from = in.to
		shift := map[byte]int{'l': 0, 'h': 16}
		low, high := shift[in.stem[len("s_pack_")]], shift[in.stem[len("s_pack_l")]]
		compute = func(a, b int64) int64 { return a>>low&0xffff | b>>high<<16 }
	case "s_ff1":
		compute = func(_, b int64) int64 { return firstSet(b) }
	case "s_flbit":
		compute = func(_, b int64) int64 {
			if in.from.kind == 'i' {
				b ^= b >> 63
			}
			return firstSet(int64(bits.Reverse64(uint64(b) << (64 - in.from.bits))))
		}
	case "s_bitset0":
		compute = func(a, b int64) int64 { return a &^ (1 << (b & 31)) }
	case "s_bitset1":
		compute = func(a, b int64) int64 { return a | 1<<(b&31) }
	case "s_abs":
		compute, setsSCC = func(_, b int64) int64 { return max(b, -b) }, true
	case "s_absdiff":
		compute, setsSCC = func(a, b int64) int64 { d := int64(int32(a - b)); return max(d, -d) }, true
	case "s_not":
		compute, setsSCC = func(_, b int64) int64 { return ^b }, true
	case "s_nor":
		compute, setsSCC = func(a, b int64) int64 { return ^(a | b) }, true
	case "s_nand":
		compute, setsSCC = func(a, b int64) int64 { return ^(a & b) }, true
	case "s_xnor":
		compute, setsSCC = func(a, b int64) int64 { return ^(a ^ b) }, true
	case "s_bcnt1":
		compute, setsSCC = func(_, b int64) int64 { return int64(bits.OnesCount64(uint64(b))) }, true
	case "s_bfe":
		compute, setsSCC = func(a, b int64) int64 { return format{in.from.kind, int(b >> 16 & 127)}.integer(uint64(a >> (b & 63))) }, true
	default:
		return nil
	}
	sources := in.operands[len(in.operands)-2:]
	return func(w *wave) {
		a, b := w.read(sources[0], 0, in.from), w.read(sources[1], 0, in.from)
		result := in.to.truncate(uint64(compute(in.from.integer(a), in.from.integer(b))))
		w.write(in.operands[0], 0, result)
		if setsSCC {
			w.scc = result != 0
		}
	}
}

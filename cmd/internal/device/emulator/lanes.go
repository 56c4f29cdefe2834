package emulator

import (
	"math/bits"
	"strings"
)

// laneOpcodes has what moves values between lanes, and between registers whose numbers are computed.
func laneOpcodes() []opcode {
	return []opcode{
		{"v_readfirstlane_b32", "", func(d *decoder) action {
			to, from := d.next(), d.next()
			return func(w *wave) { w.write(to, 0, w.read(from, w.firstLane())) }
		}},
		{"v_readlane_b32", "", func(d *decoder) action {
			to, from, lane := d.next(), d.next(), d.next()
			return func(w *wave) { w.write(to, 0, w.read(from, int(w.read(lane, 0))&(w.lanes-1))) }
		}},
		{"v_writelane_b32", "", func(d *decoder) action {
			to, from, lane := d.next(), d.next().as(b32), d.next()
			return func(w *wave) { w.write(to, int(w.read(lane, 0))&(w.lanes-1), w.read(from, 0)) }
		}},
		{"v_mbcnt_lo_u32_b32", "", countLanesBelow(0)},
		{"v_mbcnt_hi_u32_b32", "", countLanesBelow(32)},
		{"v_permlane16_b32", "", permuteRows(0)},
		{"v_permlanex16_b32", "", permuteRows(16)},
		{"v_permlane64_b32", "", swapHalfWaves},
		{"ds_swizzle_b32", "", swizzle},
		{"ds_bpermute_b32 ds_permute_b32", "", permuteByAddress},

		{"v_swap_{b16,b32}", "", swap},
		{"v_movreld_b32 s_movreld_{b32,b64}", "", moveRelative(1, 0)},
		{"v_movrels_b32 s_movrels_{b32,b64}", "", moveRelative(0, 1)},
		{"v_movrelsd_b32", "", moveRelative(1, 1)},
		{"s_set_gpr_idx_on", "", startIndexing},
		{"s_set_gpr_idx_off", "", always(func(w *wave) { w.indexes = false })},
	}
}

// firstLane is the first that is active, or 0.
func (w *wave) firstLane() int { return bits.TrailingZeros64(w.exec()) % maxLanes }

func countLanesBelow(shift int) builder {
	return vector(func(*decoder) func(*wave, *batch) {
		return func(_ *wave, x *batch) {
			for lane := range x.results[:x.count] {
				x.results[lane] = uint64(bits.OnesCount64(x.sources[0][lane]<<shift&(1<<lane-1))) + x.sources[1][lane]
			}
		}
	})
}

// An exchange has each lane read another's value.
type exchange struct {
	from          func(lane int) int // negative if there is none
	enabled       uint64             // the lanes that take part
	readsInactive bool
	readsZero     bool // where there is nothing to read; otherwise such a lane writes nothing
}

const allLanes = 1<<maxLanes - 1

// apply returns the lanes that have a value.
func (e *exchange) apply(values *column, active, zero uint64) uint64 {
	offered, served := *values, active&e.enabled
	for lane := range lanesOf(served) {
		switch from := e.from(lane); {
		case from >= 0 && (e.readsInactive || active>>from&1 != 0):
			values[lane] = offered[from]
		case e.readsZero:
			values[lane] = zero
		default:
			served &^= 1 << lane
		}
	}
	return served
}

func (w *wave) move(e exchange, to, from operand) {
	values := &w.batch.results
	w.fetch(&source{from, b32}, values[:])
	w.commit(&destination{operand: to}, values, e.apply(values, w.exec(), 0))
}

// dataParallel returns the exchange of a DPP instruction's first source, or nil.
func (d *decoder) dataParallel() *exchange {
	if d.encoding == "" || d.encoding == "sdwa" {
		return nil
	}
	if choices := d.list("dpp8"); choices != nil {
		return &exchange{func(lane int) int { return lane&^7 | choices[lane%8] }, allLanes, d.has("fi"), true}
	}
	if _, ok := d.modifiers["row_mask"]; !ok {
		return nil
	}
	e := &exchange{from: d.lanePattern(), readsInactive: d.has("fi"), readsZero: d.has("bound_ctrl")}
	rows, banks := d.number("row_mask"), d.number("bank_mask")
	for lane := range maxLanes {
		e.enabled |= uint64(rows>>(lane/16)&(banks>>(lane/4%4))&1) << lane
	}
	return e
}

// lanePattern works in rows of 16 lanes.
func (d *decoder) lanePattern() func(lane int) int {
	if choices := d.list("quad_perm"); choices != nil {
		return func(lane int) int { return lane&^3 | choices[lane%4] }
	}
	for name, pattern := range map[string]func(lane, n int) int{
		"row_shl":      func(lane, n int) int { return choose(lane%16+n < 16, lane+n, -1) },
		"row_shr":      func(lane, n int) int { return choose(lane%16 >= n, lane-n, -1) },
		"row_ror":      func(lane, n int) int { return lane&^15 | (lane-n)&15 },
		"row_share":    func(lane, n int) int { return lane&^15 | n },
		"row_newbcast": func(lane, n int) int { return lane&^15 | n },
		"row_xmask":    func(lane, n int) int { return lane ^ n },
		"row_bcast":    func(lane, n int) int { return lane&^n - 1 },
		"wave_shl":     func(lane, _ int) int { return choose(lane < maxLanes-1, lane+1, -1) },
		"wave_shr":     func(lane, _ int) int { return lane - 1 },
		"wave_rol":     func(lane, _ int) int { return (lane + 1) % maxLanes },
		"wave_ror":     func(lane, _ int) int { return (lane + maxLanes - 1) % maxLanes },
	} {
		if _, ok := d.modifiers[name]; ok {
			n := d.number(name)
			return func(lane int) int { return pattern(lane, n) }
		}
	}
	mirrored := choose(d.has("row_mirror"), 15, choose(d.has("row_half_mirror"), 7, 0))
	return func(lane int) int { return lane ^ mirrored }
}

// permuteRows has each lane choose one of its own row, or of the row beside it.
func permuteRows(across int) builder {
	return func(d *decoder) action {
		to, from, low, high, options := d.next(), d.next(), d.next().as(b32), d.next().as(b32), d.list("op_sel")
		return func(w *wave) {
			choices := w.read(low, 0) | w.read(high, 0)<<32
			pattern := func(lane int) int { return (lane&^15 ^ across) | int(choices>>(lane%16*4)&15) }
			w.move(exchange{pattern, allLanes, isSet(options, 0), isSet(options, 1)}, to, from)
		}
	}
}

func swapHalfWaves(d *decoder) action {
	to, from := d.next(), d.next()
	e := exchange{from: func(lane int) int { return lane ^ 32 }, enabled: choose[uint64](d.lanes == 64, allLanes, 0), readsInactive: true}
	return func(w *wave) { w.move(e, to, from) }
}

func swizzle(d *decoder) action {
	to, from := d.next(), d.next()
	n := int(d.immediate())
	e := exchange{enabled: allLanes, readsZero: true}
	switch {
	case n < 0x8000:
		e.from = func(lane int) int { return lane&32 | ((lane&n|n>>5)^n>>10)&31 }
	case n < 0xC000:
		e.from = func(lane int) int { return lane&^3 | n>>(lane%4*2)&3 }
	default:
		d.refuse("the pattern")
	}
	return func(w *wave) {
		w.localStores <<= 1
		w.move(e, to, from)
	}
}

// permuteByAddress has each lane name the one that it reads from, or that it writes to. On RDNA that is one of its own 32.
func permuteByAddress(d *decoder) action {
	to, address, from, offset := d.next(), d.next(), d.next(), uint64(d.number("offset"))
	reach, isBackward := choose(d.isRDNA, 31, 63), strings.Contains(d.name, "bpermute")
	return func(w *wave) {
		var sources [maxLanes]int
		for lane := range sources {
			sources[lane] = -1
		}
		for lane := range lanesOf(w.exec()) {
			if named := lane&^reach | int((w.read(address, lane)+offset)/4)&reach; isBackward {
				sources[lane] = named
			} else {
				sources[named] = lane
			}
		}
		w.localStores <<= 1
		w.move(exchange{from: func(lane int) int { return sources[lane] }, enabled: allLanes, readsZero: true}, to, from)
	}
}

func swap(d *decoder) action {
	a, b := d.next(), d.next()
	return func(w *wave) {
		for lane := range lanesOf(w.exec()) {
			first, second := a.part.extract(w.read(a, lane), false), b.part.extract(w.read(b, lane), false)
			w.write(a, lane, a.part.insert(w.read(a, lane), second))
			w.write(b, lane, b.part.insert(w.read(b, lane), first))
		}
	}
}

// moveRelative adds m0 to the number of either register.
func moveRelative(movesResult, movesSource int) builder {
	return func(d *decoder) action {
		to, from := d.next(), d.next().as(d.result)
		return func(w *wave) {
			index := int(w.scalars[m0Register])
			w.moveIndexed(to, from, index*movesResult, index*movesSource)
		}
	}
}

// moveIndexed reads the first register in place of one beyond the wave's, and writes none of those.
func (w *wave) moveIndexed(to, from operand, toIndex, fromIndex int) {
	limit, lanes := w.reserved.vectors, w.exec()
	if to.kind == scalarRegister {
		limit, lanes = w.reserved.scalars, 1
	}
	if from.kind == to.kind && fromIndex != 0 {
		from.first = choose(from.first+fromIndex+from.count <= limit, from.first+fromIndex, 0)
	}
	if to.first += toIndex; toIndex == 0 || to.first+to.count <= limit {
		for lane := range lanesOf(lanes) {
			w.write(to, lane, w.read(from, lane))
		}
	}
}

// While CDNA indexes registers, m0 has the index and says which operands it is for.
const indexesFirstSource, indexesResult = 12, 15

func startIndexing(d *decoder) action {
	index, operands := d.next(), uint32(d.immediate()>>8&15)
	return func(w *wave) {
		w.indexes = true
		w.scalars[m0Register] = w.scalars[m0Register]&^0xF0FF | uint32(w.read(index, 0))&255 | operands<<indexesFirstSource
	}
}

func indexable(build builder) builder {
	return func(d *decoder) action {
		operands := d.operands
		plain := build(d)
		if len(operands) != 2 || d.encoding != "e32" {
			return plain
		}
		to, from := operands[0], operands[1].as(b32)
		return func(w *wave) {
			if !w.indexes {
				plain(w)
				return
			}
			m0 := int(w.scalars[m0Register])
			w.moveIndexed(to, from, m0&255*(m0>>indexesResult&1), m0&255*(m0>>indexesFirstSource&1))
		}
	}
}

package emulator

import (
	"math/bits"
	"slices"
	"strings"
)

// A column has a value for each lane.
type column [maxLanes]uint64

// A batch is the sources and results of one vector instruction. Lanes that are not active are computed too, and then dropped.
type batch struct {
	count   int // the lanes up to the last active one
	sources [3]column
	results column
	flags   uint64 // a bit for each lane, such as a carry
}

// An operation takes the modifiers that concern its arithmetic, and returns the loop over the lanes.
type operation func(*decoder) func(*wave, *batch)

// A source is an operand as an instruction reads it. It comes extended to 64 bits.
type source struct {
	operand
	format format
}

func (s *source) refine(value uint64) uint64 {
	value = s.part.extract(value, s.signExtended)
	if s.absolute {
		value &^= s.format.sign()
	}
	if s.negated {
		value ^= s.format.sign()
	}
	return uint64(s.format.integer(value))
}

func (w *wave) fetch(s *source, values []uint64) {
	switch {
	case s.format.kind == 'm':
		mask := w.read(s.operand, 0)
		for lane := range values {
			values[lane] = mask >> uint(lane) & 1
		}
		return
	case s.kind != vectorRegister:
		value := s.refine(w.read(s.operand, 0))
		for lane := range values {
			values[lane] = value
		}
		return
	case s.count == 1:
		for lane, value := range w.vectors[s.first][:len(values)] {
			values[lane] = uint64(value)
		}
	default:
		high := w.vectors[s.first+1][:len(values)]
		for lane, low := range w.vectors[s.first][:len(values)] {
			values[lane] = uint64(low) | uint64(high[lane])<<32
		}
	}
	if s.part.bits != 0 || s.absolute || s.negated || s.format.bits < 32 || s.format == (format{'i', 32}) {
		for lane, value := range values {
			values[lane] = s.refine(value)
		}
	}
}

// A destination is an operand as an instruction writes it. What is outside its part becomes 0, or the sign above it, unless it is kept.
type destination struct {
	operand
	keepsRest bool
}

func (w *wave) commit(to *destination, values *column, mask uint64) {
	if to.part.bits != 0 {
		for lane := range lanesOf(mask) {
			value := to.part.insert(choose(to.keepsRest, uint64(w.vectors[to.first][lane]), 0), values[lane])
			if to.signExtended {
				value = part{0, to.part.shift + to.part.bits}.extract(value, true)
			}
			values[lane] = value
		}
	}
	for n := range to.count {
		register, shift := &w.vectors[to.first+n], uint(32*n)&63
		if mask&(mask+1) == 0 {
			for lane, value := range values[:bits.Len64(mask)] {
				register[lane] = uint32(value >> shift)
			}
			continue
		}
		for lane := range lanesOf(mask) {
			register[lane] = uint32(values[lane] >> shift)
		}
	}
}

// vector builds an instruction whose first operand is its result.
func vector(op operation) builder {
	return func(d *decoder) action {
		if strings.HasPrefix(d.name, "v_pk_") {
			return d.packed(op)
		}
		return d.lanewise(op, d.next(), operand{})
	}
}

// flagging builds an instruction with a result and then a mask.
func flagging(op operation) builder {
	return func(d *decoder) action { return d.lanewise(op, d.next(), d.next()) }
}

// comparing builds an instruction whose result is a mask. That of v_cmpx goes to exec, on RDNA alone.
func comparing(op operation) builder {
	return func(d *decoder) action {
		d.result = format{}
		if !strings.HasPrefix(d.name, "v_cmpx") {
			return d.lanewise(op, operand{}, d.next())
		}
		if d.isRDNA {
			return d.lanewise(op, operand{}, d.mask(execRegister))
		}
		return d.lanewise(op, operand{}, d.next(), d.mask(execRegister))
	}
}

// accumulating makes the result's register the last source.
func accumulating(build builder) builder {
	return func(d *decoder) action {
		d.operands = append(d.operands, d.operands[0])
		return build(d)
	}
}

// readingVCC adds vcc as the last source, if the listing has only so many operands.
func readingVCC(operands int, build builder) builder {
	return func(d *decoder) action {
		if len(d.operands) == operands {
			d.operands = append(d.operands, d.mask(vccRegister))
		}
		return build(d)
	}
}

func (d *decoder) lanewise(op operation, result operand, masks ...operand) action {
	to, sources := d.selectParts(result, d.takeSources())
	loop, exchange := op(d), d.dataParallel()
	return func(w *wave) {
		if w.indexes {
			lacks("the indexing of registers in any instruction but a move")
		}
		x, active := &w.batch, w.exec()
		x.count, x.flags = choose(exchange == nil, bits.Len64(active), w.lanes), 0
		for n := range sources {
			w.fetch(&sources[n], x.sources[n][:x.count])
		}
		if exchange != nil {
			active = exchange.apply(&x.sources[0], active, sources[0].refine(0))
		}
		loop(w, x)
		w.commit(&to, &x.results, active)
		for _, mask := range masks {
			w.write(mask, 0, x.flags&active)
		}
	}
}

func (d *decoder) takeSources() (sources []source) {
	d.sourceCount = min(len(d.sources), len(d.operands))
	for _, f := range d.sources[:d.sourceCount] {
		sources = append(sources, source{d.next().as(f), f})
	}
	return sources
}

// selectParts applies SDWA's and op_sel's choice of bytes and halves.
func (d *decoder) selectParts(result operand, sources []source) (destination, []source) {
	to := destination{operand: result}
	if d.encoding == "sdwa" {
		for n, name := range []string{"src0_sel", "src1_sel"}[:min(2, len(sources))] {
			sources[n].part = d.selector(name)
		}
		unused, _ := d.modifier("dst_unused")
		to.part, to.keepsRest, to.signExtended = d.selector("dst_sel"), unused == "UNUSED_PRESERVE", unused == "UNUSED_SEXT"
		return to, sources
	}
	d.checkHalves(result, d.result)
	for _, s := range sources {
		d.checkHalves(s.operand, s.format)
	}
	halves := d.list("op_sel")
	if last := len(halves) - 1; last > 0 && result.count > 0 {
		to.part, halves = choose(isSet(halves, last), highHalf, to.part), halves[:last]
	}
	for n := range sources {
		sources[n].part = choose(isSet(halves, n), highHalf, sources[n].part)
	}
	// CDNA clears the other half in the instructions that it has from before op_sel.
	to.keepsRest = d.isRDNA || d.encoding == "" && !strings.Contains(d.name, "legacy")
	if d.result.bits == 16 && to.part.bits == 0 {
		to.part = lowHalf
	}
	return to, sources
}

// checkHalves refuses what an old llvm-objdump makes of a high half in one of RDNA's short encodings.
func (d *decoder) checkHalves(o operand, f format) {
	const isLong, highHalves = 1 << 31, 128
	if d.isRDNA && d.word&isLong == 0 && f.bits == 16 && o.kind == vectorRegister && o.first >= highHalves {
		d.refuse("an llvm-objdump as new as the compiler, for the half of a register")
	}
}

func (d *decoder) selector(name string) part {
	value, _ := d.modifier(name)
	unit, index, _ := strings.Cut(value, "_")
	if size := map[string]int{"BYTE": 8, "WORD": 16}[unit]; size != 0 {
		return part{size * int(index[0]-'0'), size}
	}
	return part{}
}

// takeHalves returns the sources of the low and of the high half of a packed instruction.
func (d *decoder) takeHalves() (sides [2][]source) {
	sources := d.takeSources()
	for side, names := range [2][2]string{{"op_sel", "neg_lo"}, {"op_sel_hi", "neg_hi"}} {
		selects, negates := d.list(names[0]), d.list(names[1])
		sides[side] = slices.Clone(sources)
		for n := range sources {
			s := &sides[side][n]
			isHigh := isSet(selects, n) || side == 1 && n >= len(selects)
			s.part, s.negated = part{choose(isHigh, s.format.bits, 0), s.format.bits}, isSet(negates, n)
		}
	}
	return sides
}

func (d *decoder) packed(op operation) action {
	to, size := destination{operand: d.next()}, d.result.bits
	sides, loop := d.takeHalves(), op(d)
	return func(w *wave) {
		x, active := &w.batch, w.exec()
		x.count = bits.Len64(active)
		var results column
		for side, sources := range sides {
			for n := range sources {
				w.fetch(&sources[n], x.sources[n][:x.count])
			}
			loop(w, x)
			for lane, value := range x.results[:x.count] {
				results[lane] |= value << uint(side*size)
			}
		}
		w.commit(&to, &results, active)
	}
}

// dual runs the two halves of a VOPD instruction, each of which may read what the other overwrites.
func dual(first, second action, firstResult operand) action {
	return func(w *wave) {
		register := &w.vectors[firstResult.first]
		before := *register
		first(w)
		after := *register
		*register = before
		second(w)
		*register = after
	}
}

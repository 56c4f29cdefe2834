package emulator

import (
	"math/bits"
	"slices"
	"strings"
)

// vectorInstruction implements the vector instructions that are not left to mgpusim.
func vectorInstruction(in *instruction) func(*wave) {
	o := in.operands
	switch in.stem {
	case "v_readlane":
		return func(w *wave) { w.write(o[0], 0, w.read(o[1], int(w.read(o[2], 0, in.from)%lanes), in.from)) }
	case "v_writelane":
		return func(w *wave) { w.write(o[0], int(w.read(o[2], 0, in.from)%lanes), w.read(o[1], 0, in.from)) }
	case "v_swap":
		return func(w *wave) {
			for lane := range w.activeLanes() {
				a, b := w.register(o[0], 0, lane), w.register(o[1], 0, lane)
				*a, *b = *b, *a
			}
		}
	case "v_readfirstlane":
		return func(w *wave) {
			w.write(o[0], 0, w.read(o[1], bits.TrailingZeros64(w.mask(execRegister))%lanes, in.from))
		}
	}
	switch {
	case in.has("mul") || in.has("div"):
		return nil
	case strings.HasPrefix(in.stem, "v_pk_"):
		return packedInstruction(in)
	case strings.HasPrefix(in.stem, "v_fma_mix"):
		return mixedInstruction(in)
	}
	return plainInstruction(in)
}

// plainInstruction has a result in vector registers, or a bit for each lane in scalar ones, or both.
func plainInstruction(in *instruction) func(*wave) {
	compute, source := operation(in.stem, in.to, in.from, in.has("clamp")), sourceLane(in)
	if compute == nil || source == nil {
		return nil
	}
	result, flags, sources := in.operands[0], operand{}, in.operands[1:]
	switch {
	case result.kind == scalarRegister:
		result, flags = operand{}, result
	case strings.HasSuffix(in.stem, "_co") || in.stem == "v_div_scale" || in.stem == "v_mad" && in.to.bits == 64:
		flags, sources = sources[0], sources[1:]
	case in.stem == "v_fmac" || in.stem == "v_dot4c":
		sources = slices.Concat(sources, []operand{result})
	}
	var parts [4]part // of each source, and then of the result
	for n, selector := range []string{"src0_sel", "src1_sel", "src2_sel", "dst_sel"} {
		parts[n] = parsePart(in.modifiers[selector])
		if n < len(sources) && in.flag("op_sel", n, false) {
			parts[n] = highHalf
		}
	}
	keepsRest := in.modifiers["dst_unused"] == "UNUSED_PRESERVE"
	if in.flag("op_sel", len(sources), false) {
		parts[3], keepsRest = highHalf, true
	}
	formats := sourceFormats(in)
	return func(w *wave) {
		// A lane may read another's register, so nothing is written until all have been read.
		var results [lanes]uint64
		var written, raised uint64
		for lane := range w.activeLanes() {
			x := inputs{lane: lane}
			for n, o := range sources {
				x.v[n] = o.modify(parts[n].extract(w.read(o, lane, formats[n]), o.signExtended), formats[n])
			}
			if from := source(w, lane); from == skipLane {
				continue
			} else if from == zeroLane {
				x.v[0] = 0
			} else if from != lane {
				x.v[0] = sources[0].modify(w.read(sources[0], from, formats[0]), formats[0])
			}
			value, flag := compute(x)
			results[lane], written, raised = value, written|1<<lane, raised|bit(flag)<<lane
		}
		for ; written != 0; written &= written - 1 {
			lane, rest := bits.TrailingZeros64(written), uint64(0)
			if keepsRest {
				rest = w.read(result, lane, in.to)
			}
			w.write(result, lane, parts[3].insert(rest, results[lane]))
		}
		w.write(flags, 0, raised)
	}
}

func sourceFormats(in *instruction) [3]format {
	formats := [3]format{in.from, in.from, in.from}
	switch in.stem {
	case "v_ldexp", "v_cmp_class", "v_trig_preop":
		formats[1] = format{'i', 32}
	case "v_mad":
		formats[2] = in.to
	}
	return formats
}

func (o operand) modify(value uint64, f format) uint64 {
	if o.absolute {
		value &^= f.sign()
	}
	if o.negated {
		value ^= f.sign()
	}
	return value
}

// A part is some bits of a register. The zero value is all of them.
type part struct{ shift, bits int }

var highHalf = part{16, 16}

func parsePart(selector string) part {
	unit, index, _ := strings.Cut(selector, "_")
	switch unit {
	case "BYTE":
		return part{8 * int(index[0]-'0'), 8}
	case "WORD":
		return part{16 * int(index[0]-'0'), 16}
	}
	return part{}
}

func (p part) extract(value uint64, signed bool) uint64 {
	switch {
	case p.bits == 0:
		return value
	case signed:
		return uint64(format{'i', p.bits}.integer(value >> p.shift))
	}
	return format{'u', p.bits}.truncate(value >> p.shift)
}

func (p part) insert(whole, value uint64) uint64 {
	if p.bits == 0 {
		return value
	}
	mask := uint64(1<<p.bits-1) << p.shift
	return whole&^mask | value<<p.shift&mask
}

// packedInstruction works on both halves of its operands.
func packedInstruction(in *instruction) func(*wave) {
	compute := operation("v_"+strings.TrimPrefix(in.stem, "v_pk_"), in.to, in.from, in.has("clamp"))
	if compute == nil {
		return nil
	}
	size := in.from.bits
	return func(w *wave) {
		for lane := range w.activeLanes() {
			var result uint64
			for side, names := range [2][2]string{{"op_sel", "neg_lo"}, {"op_sel_hi", "neg_hi"}} {
				var x inputs
				for n, o := range in.operands[1:] {
					// A move takes one half from each source, and op_sel chooses both.
					isHigh := in.flag(names[0], n, side == 1)
					if in.stem == "v_pk_mov" {
						isHigh = in.flag("op_sel", n, false)
					}
					o.negated = in.flag(names[1], n, false)
					whole := w.read(o, lane, in.from)
					if o.count == 0 {
						whole = uint64(uint32(whole))
					}
					x.v[n] = o.modify(in.from.truncate(whole>>(bit(isHigh)*uint64(size))), in.from)
				}
				if in.stem == "v_pk_mov" {
					x.v[0] = x.v[side]
				}
				value, _ := compute(x)
				result |= value << (side * size)
			}
			w.write(in.operands[0], lane, result)
		}
	}
}

// mixedInstruction is a float's fma whose operands and result may each be a half.
func mixedInstruction(in *instruction) func(*wave) {
	var target part
	if in.to == f16 {
		target = part{16 * int(bit(in.stem == "v_fma_mixhi")), 16}
	}
	return func(w *wave) {
		for lane := range w.activeLanes() {
			var x [3]float64
			for n, o := range in.operands[1:] {
				f, shift := f32, 0
				if in.flag("op_sel_hi", n, false) {
					f, shift = f16, 16*int(bit(in.flag("op_sel", n, false)))
				}
				x[n] = f.value(o.modify(w.read(o, lane, f)>>shift, f))
			}
			sum := float64(float32(fma(f32, x[0], x[1], x[2])))
			if in.has("clamp") {
				sum = saturate(sum)
			}
			w.write(in.operands[0], lane, target.insert(w.read(in.operands[0], lane, f32), in.to.encode(sum)))
		}
	}
}

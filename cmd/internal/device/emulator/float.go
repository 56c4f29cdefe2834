package emulator

import (
	"math"
	"math/big"
	"math/bits"
	"strings"
	"sync"
)

// A floatFunction gets integers as floats too. Its result is rounded to the instruction's format.
type floatFunction func(a, b, c float64) float64

// floatOpcodes has the vector arithmetic on floats, and conversions.
func floatOpcodes() []opcode {
	const each, eachPacked = "_{f16,f32,f64} ", "_{f16,f32} "
	unary := func(compute func(float64) float64) builder {
		return float(func(a, _, _ float64) float64 { return compute(a) })
	}
	var (
		fma        = fused(func(a, b, c float64) (_, _, _ float64) { return a, b, c })
		legacyFMA  = fused(legacyTerms)
		reciprocal = unary(func(a float64) float64 { return 1 / a })
		root       = unary(math.Sqrt)
		overRoot   = unary(func(a float64) float64 { return 1 / math.Sqrt(a) })
	)
	rows := []opcode{
		{"v_add" + each + "v_pk_add" + eachPacked + "v_dual_add_f32", "", fused(func(a, b, _ float64) (_, _, _ float64) { return a, 1, b })},
		{"v_sub_{f16,f32} v_dual_sub_f32", "", fused(func(a, b, _ float64) (_, _, _ float64) { return b, -1, a })},
		{"v_subrev_{f16,f32} v_dual_subrev_f32", "", fused(func(a, b, _ float64) (_, _, _ float64) { return a, -1, b })},
		{"v_mul" + each + "v_pk_mul" + eachPacked + "v_dual_mul_f32", "", fused(func(a, b, _ float64) (_, _, _ float64) { return a, b, math.Copysign(0, a*b) })},
		{"v_mul_legacy_f32 v_{,dual_}mul_dx9_zero_f32", "", fused(func(a, b, _ float64) (_, _, _ float64) {
			return legacyTerms(a, b, choose(a == 0 || b == 0, 0, math.Copysign(0, a*b)))
		})},
		{"v_fma" + each + "v_pk_fma" + eachPacked + "v_fma_legacy_f16 v_{fmaak,fmamk}_{f16,f32} v_dual_{fmaak,fmamk}_f32", "", fma},
		{"v_fmac" + each + "v_pk_fmac_f16 v_dual_fmac_f32", "", accumulating(fma)},
		{"v_fma_dx9_zero_f32", "", legacyFMA},
		{"v_fmac_dx9_zero_f32", "", accumulating(legacyFMA)},
		{"v_{mad,madak,madmk}_{f16,f32} v_mad_legacy_f16", "", unfused},
		{"v_mac_{f16,f32}", "", accumulating(unfused)},
		{"v_fma_mix_f32 v_fma_{mixlo,mixhi}_f16", "", mixed},
		{"v_dot2_f32_f16", "_ _ _ f32", halfDotProduct},
		{"v_{dot2c,dot2acc,dual_dot2acc}_f32_f16", "_ _ _ f32", accumulating(halfDotProduct)},

		{"v_div_scale_{f32,f64}", "", flagging(scaleOperand)},
		{"v_div_fmas_{f32,f64}", "", vector(lastStep)},
		{"v_div_fixup" + each + "v_div_fixup_legacy_f16", "", fixQuotient},

		{"v_min" + each + "v_pk_min_f16 v_dual_min_f32", "", float(func(a, b, _ float64) float64 { return minNumber(a, b) })},
		{"v_max" + each + "v_pk_max_f16 v_dual_max_f32", "", float(func(a, b, _ float64) float64 { return maxNumber(a, b) })},
		{"v_min3_{f16,f32}", "", float(func(a, b, c float64) float64 { return minNumber(minNumber(a, b), c) })},
		{"v_max3_{f16,f32}", "", float(func(a, b, c float64) float64 { return maxNumber(maxNumber(a, b), c) })},
		{"v_minmax_{f16,f32}", "", float(func(a, b, c float64) float64 { return maxNumber(minNumber(a, b), c) })},
		{"v_maxmin_{f16,f32}", "", float(func(a, b, c float64) float64 { return minNumber(maxNumber(a, b), c) })},
		{"v_med3_{f16,f32}", "", float(median)},

		{"v_ceil" + each, "", unary(math.Ceil)},
		{"v_floor" + each + "v_cvt_{flr,floor}_i32_f32", "", unary(math.Floor)},
		{"v_trunc" + each, "", unary(math.Trunc)},
		{"v_rndne" + each, "", unary(math.RoundToEven)},
		{"v_cvt_{rpi,nearest}_i32_f32", "", unary(func(a float64) float64 { return math.Floor(a + 0.5) })},
		{"v_fract" + each, "", func(d *decoder) action {
			belowOne := d.result.value(d.result.encode(1) - 1)
			return unary(func(a float64) float64 { return min(a-math.Floor(a), belowOne) })(d)
		}},
		{"v_frexp_mant" + each, "", unary(func(a float64) float64 { fraction, _ := math.Frexp(a); return fraction })},
		{"v_frexp_exp_{i16_f16,i32_f32,i32_f64}", "", unary(func(a float64) float64 { _, exponent := math.Frexp(a); return float64(exponent) })},
		{"v_ldexp_f16", "_ _ i16", float(narrowLdexp)},
		{"v_ldexp_f32", "_ _ i32", float(narrowLdexp)},
		{"v_ldexp_f64", "_ _ i32", float(ldexp)},
		{"v_trig_preop_f64", "_ _ u32", float(func(a, b, _ float64) float64 { return bitsOfTwoOverPi(a, int(b)&31) })},

		{"v_rcp" + each + "v_rcp_iflag_f32", "", withoutDenormals(reciprocal)},
		{"v_sqrt" + each, "", withoutDenormals(root)},
		{"v_rsq" + each, "", withoutDenormals(overRoot)},
		{"v_exp_{f16,f32}", "", withoutDenormals(unary(math.Exp2))},
		{"v_log_{f16,f32}", "", withoutDenormals(unary(math.Log2))},
		{"v_sin_{f16,f32}", "", unary(func(a float64) float64 { return math.Sin(2 * math.Pi * math.Remainder(a, 1)) })},
		{"v_cos_{f16,f32}", "", unary(func(a float64) float64 { return math.Cos(2 * math.Pi * math.Remainder(a, 1)) })},

		{"v_cvt_{f32_f16,f16_f32,f32_f64,f64_f32} v_cvt_{f32,f64}_{i32,u32} v_cvt_{i32,u32}_{f32,f64} v_cvt_f16_{i16,u16} v_cvt_{i16,u16}_f16", "",
			unary(func(a float64) float64 { return a })},
		{"v_cvt_f32_ubyte{0,1,2,3}", "_ u32", func(d *decoder) action {
			shift := 8 * (d.name[len(d.name)-1] - '0')
			return unary(func(a float64) float64 { return float64(uint32(a) >> shift & 255) })(d)
		}},
		{"v_cvt_off_f32_i4", "_ u32", unary(func(a float64) float64 { return float64(field('i', int64(a), 4)) / 16 })},
		{"v_cvt_{pkrtz,pk_rtz}_f16_f32", "b32", convertPair(func(a float64) uint64 { return towardsZero.encode(f16, a) })},
		{"v_cvt_pk_u8_f32", "b32 f32 u32 u32", insertByte},
		{"v_cvt_pk_i16_f32", "b32", convertPair(format{'i', 16}.encode)},
		{"v_cvt_pk_u16_f32", "b32", convertPair(format{'u', 16}.encode)},
		{"v_cvt_{pknorm,pk_norm}_i16_{f16,f32}", "b32", convertPair(func(a float64) uint64 { return format{'i', 16}.encode(math.RoundToEven(max(a, -1) * 32767)) })},
		{"v_cvt_{pknorm,pk_norm}_u16_{f16,f32}", "b32", convertPair(func(a float64) uint64 { return format{'u', 16}.encode(math.RoundToEven(a * 65535)) })},

		{"v_{cmp,cmpx}_class" + each, "_ _ u32", comparing(isInClass)},
	}
	for names, holds := range map[string]condition{
		"f": 0, "lt": less, "eq": equal, "le": less | equal, "gt": greater, "lg": less | greater, "ge": greater | equal, "o": ^unordered,
		"{t,tru}": ^condition(0), "nlt": ^less, "neq": ^equal, "nle": ^(less | equal), "ngt": ^greater, "nlg": ^(less | greater), "nge": ^(greater | equal), "u": unordered,
	} {
		rows = append(rows, opcode{"v_{cmp,cmpx}_" + names + each, "", comparing(holds.ofFloats)})
	}
	return rows
}

// floatSources returns the function that turns a batch's sources into the bits of doubles.
func (d *decoder) floatSources() func(*wave, *batch) {
	formats, never := d.sources[:d.sourceCount], d.neverDenormal
	return func(w *wave, x *batch) {
		for n, f := range formats {
			f.widen(x.sources[n][:x.count], never || w.mode.flushesSources(f), w.mode&ieee == 0)
		}
	}
}

func (f format) widen(values []uint64, flushes, quiets bool) {
	if flushes {
		for lane, value := range values {
			values[lane] = f.flush(value)
		}
	}
	for lane, value := range values {
		x := float64(math.Float32frombits(uint32(value)))
		if f != f32 || math.IsNaN(x) {
			if x = f.value(value); quiets {
				x = quiet(x)
			}
		}
		values[lane] = math.Float64bits(x)
	}
}

// floatResults returns the function that turns a batch's results from the bits of doubles into the result's format.
func (d *decoder) floatResults() func(*wave, *batch) {
	f, never := d.result, d.neverDenormal
	clamps, scale := d.has("clamp") && f.kind == 'f', float64(max(1, d.number("mul")))/float64(max(1, d.number("div")))
	return func(w *wave, x *batch) {
		r, flushes := w.mode.rounding(f), never || w.mode.flushesResults(f)
		if scale != 1 && (w.mode&ieee != 0 || !flushes) {
			lacks("output modifiers with denormals or in IEEE's mode")
		}
		if f == f16 && w.mode&halfSaturates != 0 {
			lacks("the mode in which halves saturate")
		}
		isPlain := f == f32 && r == toNearest && !flushes && !clamps
		for lane, result := range x.results[:x.count] {
			value := math.Float64frombits(result) * scale
			if isPlain && !math.IsNaN(value) {
				x.results[lane] = uint64(math.Float32bits(float32(value)))
				continue
			}
			if clamps {
				value = choose(math.IsNaN(value) && w.mode&clampsNaN != 0, 0, min(max(value, 0), 1))
			}
			if x.results[lane] = r.encode(f, value); flushes {
				x.results[lane] = f.flush(x.results[lane])
			}
		}
	}
}

func (x *batch) floats(lane int) (a, b, c float64) {
	return math.Float64frombits(x.sources[0][lane]), math.Float64frombits(x.sources[1][lane]), math.Float64frombits(x.sources[2][lane])
}

func float(compute floatFunction) builder {
	return vector(func(d *decoder) func(*wave, *batch) {
		widen, narrow := d.floatSources(), d.floatResults()
		return func(w *wave, x *batch) {
			widen(w, x)
			for lane := range x.results[:x.count] {
				x.results[lane] = math.Float64bits(compute(x.floats(lane)))
			}
			narrow(w, x)
		}
	})
}

// fused builds what can be written as an fma, and so must round exactly in every mode.
func fused(terms func(a, b, c float64) (factor, otherFactor, addend float64)) builder {
	return vector(func(d *decoder) func(*wave, *batch) {
		f, widen, narrow := d.result, d.floatSources(), d.floatResults()
		return func(w *wave, x *batch) {
			widen(w, x)
			r := w.mode.rounding(f)
			for lane := range x.results[:x.count] {
				switch a, b, c := terms(x.floats(lane)); {
				case r != toNearest:
					x.results[lane] = math.Float64bits(r.fma(f, a, b, c, 0))
				case f.bits == 64:
					x.results[lane] = math.Float64bits(math.FMA(a, b, c))
				default:
					x.results[lane] = math.Float64bits(narrowFMA(a, b, c))
				}
			}
			narrow(w, x)
		}
	})
}

// legacyTerms make zero times anything zero.
func legacyTerms(a, b, c float64) (_, _, _ float64) {
	if a == 0 || b == 0 {
		return math.Copysign(0, c), 1, c
	}
	return a, b, c
}

// withoutDenormals is for what flushes floats in every mode.
func withoutDenormals(build builder) builder {
	return func(d *decoder) action {
		d.neverDenormal = d.result == f32
		return build(d)
	}
}

// unfused rounds the product, and has no denormals.
func unfused(d *decoder) action {
	f := d.result
	d.neverDenormal = true
	return float(func(a, b, c float64) float64 { return f.value(f.flush(f.encode(a*b))) + c })(d)
}

// mixed is a float's fma whose sources and result may each be a half.
func mixed(d *decoder) action {
	areHalves, areHigh := d.list("op_sel_hi"), d.list("op_sel")
	for n := range min(len(d.sources), len(d.operands)-1) {
		d.sources[n] = choose(isSet(areHalves, n), f16, f32)
		d.operands[1+n].part = choose(isSet(areHalves, n) && isSet(areHigh, n), highHalf, part{})
	}
	if strings.Contains(d.name, "mixhi") {
		d.operands[0].part = highHalf
	}
	if d.result == f32 {
		return float(narrowFMA)(d)
	}
	d.encoding = "" // It keeps the other half.
	return float(func(a, b, c float64) float64 { return float64(float32(narrowFMA(a, b, c))) })(d)
}

// halfDotProduct adds the products of two pairs of halves to a float.
func halfDotProduct(d *decoder) action {
	to, sides := destination{operand: d.next()}, d.takeHalves()
	if len(sides[0]) != 3 {
		d.refuse("so few operands")
	}
	widen, narrow := d.floatSources(), d.floatResults()
	return func(w *wave) {
		x := &w.batch
		x.count = bits.Len64(w.exec())
		for side, sources := range sides {
			for n := range sources {
				w.fetch(&sources[n], x.sources[n][:x.count])
			}
			widen(w, x)
			for lane := range x.results[:x.count] {
				a, b, c := x.floats(lane)
				x.results[lane] = math.Float64bits(a*b + choose(side == 0, c, math.Float64frombits(x.results[lane])))
			}
		}
		narrow(w, x)
		w.commit(&to, &x.results, w.exec())
	}
}

func convertPair(convert func(float64) uint64) builder {
	return vector(func(d *decoder) func(*wave, *batch) {
		widen := d.floatSources()
		return func(w *wave, x *batch) {
			widen(w, x)
			for lane := range x.results[:x.count] {
				a, b, _ := x.floats(lane)
				x.results[lane] = convert(a) | convert(b)<<16
			}
		}
	})
}

func (c condition) ofFloats(d *decoder) func(*wave, *batch) {
	widen := d.floatSources()
	return func(w *wave, x *batch) {
		widen(w, x)
		for lane := range x.results[:x.count] {
			a, b, _ := x.floats(lane)
			order := condition(bit(a < b))*less | condition(bit(a == b))*equal | condition(bit(a > b))*greater
			x.flags |= bit(c&choose(order == 0, unordered, order) != 0) << uint(lane)
		}
	}
}

func isInClass(d *decoder) func(*wave, *batch) {
	f := d.sources[0]
	return func(_ *wave, x *batch) {
		for lane := range x.results[:x.count] {
			x.flags |= x.sources[1][lane] >> f.class(x.sources[0][lane]) & 1 << uint(lane)
		}
	}
}

func quiet(x float64) float64 { return math.Float64frombits(f64.encode(x)) }

func signals(x float64) bool { return math.IsNaN(x) && math.Float64bits(x)&f64.quietBit() == 0 }

func minNumber(a, b float64) float64 {
	switch {
	case signals(a):
		return quiet(a)
	case signals(b) || math.IsNaN(a) && !math.IsNaN(b):
		return quiet(b)
	case math.IsNaN(b):
		return a
	}
	return min(a, b)
}

func maxNumber(a, b float64) float64 { return -minNumber(-a, -b) }

func median(a, b, c float64) float64 {
	switch most := max(a, b, c); {
	case math.IsNaN(most):
		return minNumber(minNumber(a, b), c)
	case most == a:
		return max(b, c)
	case most == b:
		return max(a, c)
	}
	return max(a, b)
}

func ldexp(a, b, _ float64) float64 { return math.Ldexp(a, int(b)) }

// narrowLdexp stays within the range of doubles, so that the result is rounded once.
func narrowLdexp(a, b, _ float64) float64 { return math.Ldexp(a, int(min(max(b, -400), 400))) }

// bitsOfTwoOverPi returns a segment of 53 bits, counted from the first that matters to x.
func bitsOfTwoOverPi(x float64, segment int) float64 {
	exponent := int(math.Float64bits(x) >> 52 & 2047)
	shift := 53*segment + max(0, exponent-1077)
	scale := -53 - shift
	if exponent >= 1968 {
		scale += 128
	}
	digits := new(big.Int).Lsh(twoOverPi(), uint(shift+53))
	digits.Rsh(digits, piBits)
	return math.Ldexp(float64(digits.And(digits, big.NewInt(1<<53-1)).Int64()), scale)
}

const piBits = 1280

// twoOverPi is in fixed point, from pi/2 = 1 + 1/3 + 1/3*2/5 + 1/3*2/5*3/7 + ...
var twoOverPi = sync.OnceValue(func() *big.Int {
	sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), piBits)
	for n := int64(1); term.Sign() > 0; n++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, big.NewInt(n)), big.NewInt(2*n+1))
	}
	return sum.Quo(new(big.Int).Lsh(big.NewInt(1), 2*piBits), sum)
})

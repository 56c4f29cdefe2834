package emulator

import "math"

// A division is v_div_scale on both operands, steps of Newton's that end in v_div_fmas, and v_div_fixup.
//
// The manuals' pseudo-code for them does not divide: it scales a huge denominator up, has v_div_fmas
// scale only one way, and never finds an overflow. On these three points the emulator does what makes the quotient right.

// scaleStep is the power of two by which a division is moved out of the extremes.
func scaleStep(f format) int { return 2 * f.bits }

func (f format) exponent(x float64) int {
	return int(f.encode(x) & f.infinity() >> f.fractionBits())
}

// divisionScale scales x, which is the denominator or the numerator, and says whether the quotient must be scaled back.
func divisionScale(f format, x, denominator, numerator float64) (scaled float64, changesQuotient bool) {
	step, smallest := scaleStep(f), f.value(f.smallestNormal())
	only := func(operand float64, step int) float64 { return choose(x == operand, math.Ldexp(x, step), x) }
	isHuge, isQuotientTiny := math.Abs(1/denominator) < smallest, math.Abs(numerator/denominator) < smallest
	switch {
	case denominator == 0 || numerator == 0:
		return math.NaN(), false
	case f.exponent(numerator)-f.exponent(denominator) >= choose(f == f32, 96, 768):
		return only(denominator, step), true
	case math.Abs(denominator) < smallest:
		return math.Ldexp(x, step), false
	case isHuge && isQuotientTiny:
		return only(denominator, -step), true
	case isHuge:
		return math.Ldexp(x, -step), false
	case isQuotientTiny:
		return only(numerator, step), true
	case f.exponent(numerator) <= int(f.fractionBits())+1:
		return math.Ldexp(x, step), false
	}
	return x, false
}

func scaleOperand(d *decoder) func(*wave, *batch) {
	f := d.result
	return func(_ *wave, x *batch) {
		for lane := range x.results[:x.count] {
			scaled, flag := divisionScale(f, f.value(x.sources[0][lane]), f.value(x.sources[1][lane]), f.value(x.sources[2][lane]))
			x.results[lane], x.flags = f.encode(scaled), x.flags|bit(flag)<<uint(lane)
		}
	}
}

// lastStep is an fma that undoes the scaling in the lanes of vcc. It never flushes its sources.
func lastStep(d *decoder) func(*wave, *batch) {
	f := d.result
	return func(w *wave, x *batch) {
		r, scaled := w.mode.rounding(f), w.mask(vccRegister)
		for lane := range lanesOf(w.exec()) {
			a, b, quotient := f.value(x.sources[0][lane]), f.value(x.sources[1][lane]), f.value(x.sources[2][lane])
			switch {
			case scaled>>lane&1 != 0:
				quotient = r.fma(f, a, b, quotient, choose(math.Abs(quotient) >= 2, 1, -1)*scaleStep(f))
			case f == f64 && r == toNearest:
				quotient = math.FMA(a, b, quotient)
			default:
				quotient = r.fma(f, a, b, quotient, 0)
			}
			if x.results[lane] = r.encode(f, quotient); w.mode.flushesResults(f) {
				x.results[lane] = f.flush(x.results[lane])
			}
		}
	}
}

func fixQuotient(d *decoder) action {
	f := d.result
	underflow := -int(f.infinity()>>f.fractionBits()/2) - int(f.fractionBits())
	return float(func(quotient, denominator, numerator float64) float64 {
		switch exact := numerator / denominator; {
		case !isFinite(denominator) || !isFinite(numerator) || denominator == 0 || numerator == 0:
			return exact
		case f != f16 && f.exponent(numerator)-f.exponent(denominator) < underflow:
			return math.Copysign(0, exact)
		default:
			return math.Copysign(choose(f == f16 || isFinite(quotient), quotient, math.Inf(1)), exact)
		}
	})(d)
}

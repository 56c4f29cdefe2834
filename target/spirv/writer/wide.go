package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Integers wider than 64 bits come from "long long", from the optimiser's closed forms of loops,
// and from its habit of moving small structs and vectors as one number.

func (f *function) limbCount(t *ir.Type) int {
	return f.members(f.types.Array((t.Bits+limbBits-1)/limbBits, ir.I64))
}

func (f *function) limbs(v value) []value {
	count := f.limbCount(v.typ)
	if c := v.known; c != nil && c.Kind == ir.ConstInt {
		return xslices.Map(limbsOf(c), func(limb uint64) value { return f.number(ir.I64, int64(limb)) })
	}
	return xslices.Make(count, func(i int) value { return f.emit(spec.OpCompositeExtract, value{typ: ir.I64}, []value{v}, uint32(i)) })
}

func (f *function) joinLimbs(t *ir.Type, limbs []value) value {
	return f.op(spec.OpCompositeConstruct, t, limbs...)
}

// wrapLimbs joins limbs that may have overflowed into the spare bits.
func (f *function) wrapLimbs(t *ir.Type, limbs []value) value {
	if used := t.Bits % limbBits; used > 0 {
		limbs[len(limbs)-1] = f.binary(ir.OpAnd, limbs[len(limbs)-1], f.number(ir.I64, 1<<used-1))
	}
	return f.joinLimbs(t, limbs)
}

func (f *function) limbwise(a, b value, compute func(x, y value) value) value {
	limbs, others := f.limbs(a), f.limbs(b)
	return f.joinLimbs(a.typ, xslices.Make(len(limbs), func(i int) value { return compute(limbs[i], others[i]) }))
}

func (f *function) wideBinary(op ir.Op, a, b value) value {
	t := a.typ
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return f.limbwise(a, b, func(x, y value) value { return f.binary(op, x, y) })
	case ir.OpAdd:
		return f.wrapLimbs(t, f.addLimbs(f.limbs(a), f.limbs(b), f.number(ir.I64, 0)))
	case ir.OpSub:
		return f.wrapLimbs(t, f.addLimbs(f.limbs(a), f.limbs(f.not(b)), f.number(ir.I64, 1)))
	case ir.OpMul:
		return f.wrapLimbs(t, f.multiplyLimbs(f.limbs(a), f.limbs(b)))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if n, known := b.integer(); known {
			return f.wideShift(op, a, int(min(uint64(n), uint64(t.Bits))))
		}
		amount := f.limbs(b)[0]
		for step := 1; step < t.Bits; step *= 2 {
			a = f.choose(f.is(f.with(ir.OpAnd, amount, step), ir.NE, 0), f.wideShift(op, a, step), a)
		}
		return a
	}
	return f.wideDivision(op, a, b)
}

func (f *function) addLimbs(a, b []value, carry value) []value {
	sum := make([]value, len(a))
	for i := range a {
		partial := f.binary(ir.OpAdd, a[i], b[i])
		sum[i] = f.binary(ir.OpAdd, partial, carry)
		if i+1 < len(a) {
			carry = f.resize(f.binary(ir.OpOr, f.compare(ir.ULT, partial, a[i]), f.compare(ir.ULT, sum[i], partial)), limbBits, false)
		}
	}
	return sum
}

func (f *function) multiplyLimbs(a, b []value) []value {
	zero := f.number(ir.I64, 0)
	product := slices.Repeat([]value{zero}, len(a))
	for i, x := range a {
		lows, highs := []value{}, []value{zero}
		for j, y := range b[:len(b)-i] {
			lows = append(lows, f.binary(ir.OpMul, x, y))
			if i+j+1 < len(a) {
				highs = append(highs, f.highProduct(x, y))
			}
		}
		copy(product[i:], f.addLimbs(product[i:], f.addLimbs(lows, highs, zero), zero))
	}
	return product
}

// highProduct returns the upper half of the product of two unsigned integers.
func (f *function) highProduct(x, y value) value {
	if f.Vulkan == nil {
		return f.extended(spec.OpenCLUMulHi, x.typ, []value{x, y})
	}
	return f.member(f.op(spec.OpUMulExtended, f.pairOf(x.typ), x, y), 1)
}

func (f *function) pairOf(t *ir.Type) *ir.Type { return f.types.Struct([]*ir.Type{t, t}, false) }

func (f *function) wideShift(op ir.Op, a value, amount int) value {
	if op == ir.OpShl {
		s := &bitStream{function: f}
		for rest := amount; rest > 0; rest -= limbBits {
			s.write(f.number(f.types.Int(min(rest, limbBits)), 0))
		}
		s.write(a)
		return s.read(a.typ)
	}
	s := f.extending(a, op == ir.OpAShr)
	s.skip(amount)
	return s.read(a.typ)
}

func (f *function) extending(v value, signed bool) *bitStream {
	if signed {
		return f.signedStreamOf(v)
	}
	return f.streamOf(v)
}

// wideDivision is long division, a bit in each turn of a loop.
func (f *function) wideDivision(op ir.Op, a, b value) value {
	t := a.typ
	if op == ir.OpSDiv || op == ir.OpSRem {
		unsigned, negative := ir.OpURem, f.is(a, ir.SLT, 0)
		if op == ir.OpSDiv {
			unsigned, negative = ir.OpUDiv, f.binary(ir.OpXor, negative, f.is(b, ir.SLT, 0))
		}
		magnitude := f.wideDivision(unsigned, f.absolute(a), f.absolute(b))
		return f.choose(negative, f.binary(ir.OpSub, f.number(t, 0), magnitude), magnitude)
	}
	// The remainder grows above the quotient, into which the dividend's bits turn. One more bit holds the carry.
	pair := f.types.Int(2*t.Bits + 1)
	divisor := f.with(ir.OpShl, f.resize(b, pair.Bits, false), t.Bits)
	stateType := f.types.Struct([]*ir.Type{pair, ir.I32}, false)
	state := func(bits, turns value) value { return f.op(spec.OpCompositeConstruct, stateType, bits, turns) }
	last := f.loop(state(f.resize(a, pair.Bits, false), f.number(ir.I32, 0)), func(now value) (next, again value) {
		bits, turns := f.with(ir.OpShl, f.member(now, 0), 1), f.with(ir.OpAdd, f.member(now, 1), 1)
		bits = f.choose(f.compare(ir.UGE, bits, divisor), f.with(ir.OpOr, f.binary(ir.OpSub, bits, divisor), 1), bits)
		return state(bits, turns), f.is(turns, ir.ULT, int64(t.Bits))
	})
	bits := f.member(last, 0)
	if op == ir.OpURem {
		bits = f.with(ir.OpLShr, bits, t.Bits)
	}
	return f.resize(bits, t.Bits, false)
}

func (f *function) absolute(v value) value {
	return f.choose(f.is(v, ir.SLT, 0), f.binary(ir.OpSub, f.number(v.typ, 0), v), v)
}

// wideCompare lets each limb decide, unless it is equal in both. Only the highest has a sign.
func (f *function) wideCompare(p ir.Predicate, a, b value) value {
	unsigned := p
	if isSigned(p) {
		unsigned = p - ir.SGT + ir.UGT
	}
	xs, ys := f.streamOf(a).pieces, f.streamOf(b).pieces
	result := f.compare(unsigned, xs[0], ys[0])
	for i := 1; i < len(xs); i++ {
		if i == len(xs)-1 {
			unsigned = p
		}
		result = f.choose(f.compare(ir.EQ, xs[i], ys[i]), result, f.compare(unsigned, xs[i], ys[i]))
	}
	return result
}

package ptx

import (
	"math"
	"math/big"
	"slices"
)

// floatOperation returns nil for an opcode that it does not know.
func floatOperation(in *instruction, d dataType) operation {
	isApproximate := slices.Contains(in.modifiers, "approx")
	f := formatOf(in, d)
	exact := f.operation(in)
	switch {
	case exact == nil || !isApproximate:
	case in.opcode == "div":
		// It multiplies by the reciprocal, which is flushed.
		return func(a, b, _, _ uint64) uint64 {
			if y := f.value(b); math.Abs(y) > 0x1p126 {
				return f.nearest(f.value(a) * math.Copysign(0, y))
			}
			return exact(a, b, 0, 0)
		}
	case f.bits == 64 && f.flushes:
		const upper = 0xFFFFFFFF << 32 // All that these read and write.
		return func(a, _, _, _ uint64) uint64 { return exact(a&upper, 0, 0, 0) & upper }
	}
	return d.onLanes(exact)
}

// plainDoubles are quicker than what serves every format.
var plainDoubles = map[string]operation{
	"add": func(a, b, _, _ uint64) uint64 { return doubleBits(double(a) + double(b)) },
	"sub": func(a, b, _, _ uint64) uint64 { return doubleBits(double(a) - double(b)) },
	"mul": func(a, b, _, _ uint64) uint64 { return doubleBits(double(a) * double(b)) },
	"fma": func(a, b, c, _ uint64) uint64 { return doubleBits(math.FMA(double(a), double(b), double(c))) },
}

var functions = map[string]func(float64) float64{
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
	"sin":   math.Sin, "cos": math.Cos, "ex2": math.Exp2, "lg2": math.Log2, "tanh": math.Tanh,
}

func (f format) operation(in *instruction) operation {
	// Adding this zero changes no product, not even the sign of another zero.
	neutral := math.Copysign(0, -1)
	if f.rounding == downward {
		neutral = 0
	}
	if f == (format{bits: 64}) {
		if plain := plainDoubles[in.opcode]; plain != nil {
			return plain
		}
	}
	switch in.opcode {
	case "abs":
		return func(a, _, _, _ uint64) uint64 { return f.flush(a) &^ f.sign() }
	case "neg":
		return func(a, _, _, _ uint64) uint64 { return f.flush(a) ^ f.sign() }
	case "copysign":
		return func(a, b, _, _ uint64) uint64 { return a&f.sign() | b&^f.sign() }
	case "add":
		return func(a, b, _, _ uint64) uint64 { return f.fused(f.value(a), 1, f.value(b)) }
	case "sub":
		return func(a, b, _, _ uint64) uint64 { return f.fused(f.value(a), 1, -f.value(b)) }
	case "mul":
		return func(a, b, _, _ uint64) uint64 { return f.fused(f.value(a), f.value(b), neutral) }
	case "fma", "mad":
		return func(a, b, c, _ uint64) uint64 { return f.fused(f.value(a), f.value(b), f.value(c)) }
	case "div":
		return func(a, b, _, _ uint64) uint64 { return f.quotient(f.value(a), f.value(b)) }
	case "rcp":
		return func(a, _, _, _ uint64) uint64 { return f.quotient(1, f.value(a)) }
	case "sqrt":
		return func(a, _, _, _ uint64) uint64 { return f.root(f.value(a)) }
	case "min", "max":
		return f.extreme(in)
	}
	if compute := functions[in.opcode]; compute != nil && !f.isDirected() {
		return func(a, _, _, _ uint64) uint64 { return f.nearest(compute(f.value(a))) }
	}
	return nil
}

// compareProduct compares x * y with z, exactly.
func compareProduct(x, y, z float64) int {
	const twoDoubles = 106
	return new(big.Float).SetPrec(twoDoubles).Mul(big.NewFloat(x), big.NewFloat(y)).Cmp(big.NewFloat(z))
}

func (f format) quotient(a, b float64) uint64 {
	if !f.isDirected() || !isFinite(a) || !isFinite(b) || b == 0 {
		return f.nearest(a / b)
	}
	return f.steer(a/b, func(q float64) int { return compareProduct(q, b, a) * int(math.Copysign(1, b)) })
}

func (f format) root(a float64) uint64 {
	if !f.isDirected() {
		return f.nearest(math.Sqrt(a))
	}
	return f.steer(math.Sqrt(a), func(r float64) int { return compareProduct(r, r, a) })
}

func (f format) extreme(in *instruction) operation {
	isMax, keepsNaN, xorsSigns := in.opcode == "max", in.has("NaN"), in.has("xorsign")
	ignored, hasThird := choose(in.has("abs"), f.sign(), 0), len(in.operands) > 3
	pick := func(x, y float64) float64 {
		switch {
		case math.IsNaN(x) != math.IsNaN(y) && keepsNaN:
			return math.NaN()
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		case isMax:
			return max(x, y)
		}
		return min(x, y)
	}
	return func(a, b, c, _ uint64) uint64 {
		x := pick(f.value(a&^ignored), f.value(b&^ignored))
		if hasThird {
			x = pick(x, f.value(c&^ignored))
		}
		return f.nearest(x) | choose(xorsSigns && !math.IsNaN(x), (a^b)&f.sign(), 0)
	}
}

package ptx

import "math"

// floatOperation returns nil for an opcode that it does not know.
func floatOperation(in *instruction, d dataType) operation {
	return d.onLanes(formatOf(in, d).operation(in))
}

func (f format) operation(in *instruction) operation {
	// Adding this zero changes no product, not even the sign of another zero.
	neutral := math.Copysign(0, -1)
	if f.rounding == "rm" {
		neutral = 0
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
	}
	keepsNaN := in.has("NaN")
	pick := func(a, b, chosen float64) float64 {
		switch {
		case keepsNaN || !math.IsNaN(chosen):
			return chosen
		case math.IsNaN(a):
			return b
		}
		return a
	}
	compute := map[string]func(a, b float64) float64{
		"min":   func(a, b float64) float64 { return pick(a, b, min(a, b)) },
		"max":   func(a, b float64) float64 { return pick(a, b, max(a, b)) },
		"div":   func(a, b float64) float64 { return a / b },
		"rcp":   func(a, _ float64) float64 { return 1 / a },
		"sqrt":  func(a, _ float64) float64 { return math.Sqrt(a) },
		"rsqrt": func(a, _ float64) float64 { return 1 / math.Sqrt(a) },
		"sin":   func(a, _ float64) float64 { return math.Sin(a) },
		"cos":   func(a, _ float64) float64 { return math.Cos(a) },
		"ex2":   func(a, _ float64) float64 { return math.Exp2(a) },
		"lg2":   func(a, _ float64) float64 { return math.Log2(a) },
	}[in.opcode]
	if compute == nil || f.isDirected() {
		return nil
	}
	return func(a, b, _, _ uint64) uint64 { return f.nearest(compute(f.value(a), f.value(b))) }
}

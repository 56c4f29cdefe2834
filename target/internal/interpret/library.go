package interpret

import (
	"math"
	"math/bits"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
)

// lookUpSteps is about what it costs to find a function by its name.
const lookUpSteps = 32

// library runs a function that the module only declares.
func (x *machine) library(fn *ir.Function, args []value) value {
	b, isBuiltin := builtins.Recognize(fn.Name)
	name, isIntrinsic := strings.CutPrefix(fn.Name, "llvm.")
	name, _, _ = strings.Cut(name, ".")
	if isBuiltin {
		name = b.Name
	}
	switch {
	case fn.Name == "__cxa_atexit": // a program on a device never ends
		return value{}
	case !isIntrinsic && !isBuiltin, len(args) != len(fn.Params), len(args) == 0:
	case name == "lifetime", name == "dbg", name == "invariant", name == "assume", name == "experimental" && fn.Sig.Elem == ir.Void:
		return value{}
	case name == "expect":
		return args[0]
	case (name == "memcpy" || name == "memmove") && len(args) > 2:
		x.copyBytes(args[0], args[1], int64(x.number(args[2])))
		return value{}
	case name == "memset" && len(args) > 2:
		bytes := x.overwrite(args[0], int64(x.number(args[2])))
		x.spend(int64(len(bytes) / 16))
		for i := range bytes {
			bytes[i] = byte(args[1].bits)
		}
		return value{}
	default:
		x.spend(lookUpSteps)
		from, to := x.formatOf(fn.Params[0].Typ), x.formatOf(fn.Sig.Elem)
		if from.Kind != numeric.Float && (b.Class == builtins.Signed && isBuiltin || name == "smin" || name == "smax" || name == "abs" && isIntrinsic) {
			from.Kind = numeric.Signed
		}
		if v, ok := geometric(name, from, args); ok && isBuiltin {
			return v
		}
		if compute := scalarFunction(name, b, from, to, len(args)); compute != nil {
			return x.lanewise(fn.Sig.Elem, args, func(lane []value) value {
				var numbers [3]uint64
				for i, v := range lane {
					numbers[i] = x.number(v)
				}
				return value{bits: compute(numbers[0], numbers[1], numbers[2]) & to.Mask()}
			})
		}
	}
	x.refuse("calls %s", builtins.SourceName(fn.Name))
	return value{}
}

// geometric runs the functions that work across lanes. In doubles, no product of floats can overflow.
func geometric(name string, f numeric.Format, args []value) (result value, ok bool) {
	if f.Kind != numeric.Float || f.Bits == 64 || args[0].members == nil {
		return value{}, false
	}
	a, b := args[0].members, args[len(args)-1].members
	product := func(i, j int) float64 { return f.Float64(a[i].bits) * f.Float64(b[j].bits) }
	dot := 0.0
	for i := range min(len(a), len(b)) {
		dot += product(i, i)
	}
	var lane func(i int) float64
	switch name = strings.TrimPrefix(name, "fast_"); {
	case name == "dot":
		return value{bits: f.FromFloat64(dot)}, true
	case name == "length":
		return value{bits: f.FromFloat64(math.Sqrt(dot))}, true
	case name == "normalize" && dot > 0 && !math.IsInf(dot, 0):
		lane = func(i int) float64 { return f.Float64(a[i].bits) / math.Sqrt(dot) }
	case name == "cross" && len(a) >= 3 && len(b) >= 3:
		lane = func(i int) float64 {
			if i == 3 {
				return 0
			}
			return product((i+1)%3, (i+2)%3) - product((i+2)%3, (i+1)%3)
		}
	default:
		return value{}, false
	}
	return value{members: xslices.Make(len(a), func(i int) value { return value{bits: f.FromFloat64(lane(i))} })}, true
}

// scalarFunction returns nil for one that is not known.
func scalarFunction(name string, builtin builtins.Overload, from, to numeric.Format, arguments int) func(a, b, c uint64) uint64 {
	switch {
	case arguments > 3:
		return nil
	case builtin.Form == builtins.Conversion:
		c := builtin.ConversionFrom(from)
		c.Saturate = c.Saturate || from.Kind == numeric.Float
		return func(a, _, _ uint64) uint64 { result, _ := c.Apply(a); return result }
	case from.Kind != numeric.Float:
		return integerFunction(name, from)
	}
	f := exactFunction(name, from)
	// Go's doubles are accurate enough for floats, but not always within what OpenCL allows for doubles.
	if f == nil && from.Bits < 64 {
		f = roundedFunction(strings.TrimPrefix(strings.TrimPrefix(name, "native_"), "half_"))
	}
	if f == nil || from != to {
		return nil
	}
	return func(a, b, c uint64) uint64 {
		return to.FromFloat64(f(from.Float64(a), from.Float64(b), from.Float64(c)))
	}
}

func integerFunction(name string, f numeric.Format) func(a, b, c uint64) uint64 {
	below := func(a, b uint64) bool {
		if f.Kind == numeric.Signed {
			return f.Int64(a) < f.Int64(b)
		}
		return a < b
	}
	choose := xslices.Pick[uint64]
	switch name {
	case "min", "smin", "umin":
		return func(a, b, _ uint64) uint64 { return choose(below(a, b), a, b) }
	case "max", "smax", "umax":
		return func(a, b, _ uint64) uint64 { return choose(below(a, b), b, a) }
	case "clamp":
		return func(a, low, high uint64) uint64 { return choose(below(a, low), low, choose(below(high, a), high, a)) }
	case "abs":
		return func(a, _, _ uint64) uint64 { return choose(below(a, 0), -a, a) }
	case "popcount", "ctpop":
		return func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }
	case "clz", "ctlz":
		return func(a, _, _ uint64) uint64 { return uint64(f.Bits - bits.Len64(a)) }
	case "rotate":
		return func(a, by, _ uint64) uint64 { n := by % uint64(f.Bits); return a<<n | a>>(uint64(f.Bits)-n) }
	}
	return nil
}

type floatFunction = func(a, b, c float64) float64

func unary(f func(float64) float64) floatFunction {
	return func(a, _, _ float64) float64 { return f(a) }
}

func binary64(f func(a, b float64) float64) floatFunction {
	return func(a, b, _ float64) float64 { return f(a, b) }
}

// numbersFirst makes a minimum or maximum pass over a NaN.
func numbersFirst(f func(a, b float64) float64) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		switch {
		case math.IsNaN(a):
			return b
		case math.IsNaN(b):
			return a
		}
		return f(a, b)
	}
}

func exactFunction(name string, f numeric.Format) floatFunction {
	least, greatest := numbersFirst(math.Min), numbersFirst(math.Max)
	fused := func(a, b, c float64) float64 {
		sum := math.FMA(a, b, c)
		// A narrower result is rounded again, and must then know that this one was not exact.
		if part := sum - c; f.Bits < 64 && math.Float64bits(sum)&1 == 0 {
			if lost := (c - (sum - part)) + (a*b - part); lost != 0 && !math.IsNaN(lost) {
				return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
			}
		}
		return sum
	}
	return map[string]floatFunction{
		"fabs": unary(math.Abs), "sqrt": unary(math.Sqrt), "copysign": binary64(math.Copysign), "fmod": binary64(math.Mod),
		"floor": unary(math.Floor), "ceil": unary(math.Ceil), "trunc": unary(math.Trunc), "round": unary(math.Round), "rint": unary(math.RoundToEven),
		"min": binary64(least), "fmin": binary64(least), "minnum": binary64(least),
		"max": binary64(greatest), "fmax": binary64(greatest), "maxnum": binary64(greatest),
		"clamp": func(a, low, high float64) float64 { return least(greatest(a, low), high) },
		"fma":   fused, "mad": fused, "fmuladd": fused,
	}[name]
}

func roundedFunction(name string) floatFunction {
	return map[string]floatFunction{
		"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
		"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan), "atan2": binary64(math.Atan2),
		"sinh": unary(math.Sinh), "cosh": unary(math.Cosh), "tanh": unary(math.Tanh),
		"exp": unary(math.Exp), "exp2": unary(math.Exp2), "expm1": unary(math.Expm1), "pow": binary64(math.Pow),
		"log": unary(math.Log), "log2": unary(math.Log2), "log10": unary(math.Log10), "log1p": unary(math.Log1p),
		"sqrt": unary(math.Sqrt), "cbrt": unary(math.Cbrt), "hypot": binary64(math.Hypot),
		"erf": unary(math.Erf), "erfc": unary(math.Erfc), "tgamma": unary(math.Gamma),
		"mix":     func(a, b, c float64) float64 { return a + (b-a)*c },
		"radians": func(a, _, _ float64) float64 { return a * (math.Pi / 180) },
		"rsqrt":   func(a, _, _ float64) float64 { return 1 / math.Sqrt(a) },
		"exp10":   func(a, _, _ float64) float64 { return math.Pow(10, a) },
	}[name]
}

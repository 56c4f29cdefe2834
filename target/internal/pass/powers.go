package pass

import (
	"math"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// multiplyPowers multiplies in place of pow(x, 2), which is then correctly rounded, and for other small exponents
// where a call may be approximated. LLVM does that only for AMD, and wrongly.
func (m module) multiplyPowers() {
	names := map[*ir.Function]string{}
	for _, fn := range m.declarations() {
		f, _ := mangle.Parse(fn.Name)
		if t := fn.Sig.Elem; slices.Contains([]string{"pow", "pown", "powr"}, f.Name) && len(fn.Sig.Fields) == 2 &&
			fn.Sig.Fields[0] == t && (t.Scalar() == ir.Float || t.Scalar() == ir.Double) {
			names[fn] = f.Name
		}
	}
	if len(names) == 0 {
		return
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		name := names[in.Callee()]
		if name == "" {
			return nil
		}
		const most = 12 // whose roundings stay within any bound of these functions
		n := numberIn(in.Args()[1])
		if isExact := n == 2 && name != "powr"; !isExact && (!in.Flags.Has(ir.ApproxFunc) || n != math.Trunc(n) || n < 1 || n > most) {
			return nil
		}
		return b.power(in.Args()[0], int(n), in.Flags&ir.Fast&^ir.Contract)
	})
}

func (b builder) power(x ir.Value, n int, flags ir.Flags) ir.Value {
	times := func(x, y ir.Value) ir.Value {
		return b.add(&ir.Inst{Op: ir.OpFMul, Typ: x.Type(), Flags: flags, Operands: []ir.Value{x, y}})
	}
	switch {
	case n == 1:
		return x
	case n%2 == 1:
		return times(x, b.power(x, n-1, flags))
	}
	return b.power(times(x, x), n/2, flags)
}

// numberIn returns the int, float or double that is in each lane of a constant, or else NaN.
func numberIn(v ir.Value) float64 {
	c, ok := v.(*ir.Const)
	switch {
	case !ok:
	case len(c.Elems) > 0:
		if n := numberIn(c.Elems[0]); !slices.ContainsFunc(c.Elems, func(lane ir.Value) bool { return numberIn(lane) != n }) {
			return n
		}
	case c.Kind == ir.ConstInt && c.Typ == ir.I32:
		return float64(c.Int64())
	case c.Kind == ir.ConstFloat && c.Typ == ir.Float:
		return float64(math.Float32frombits(uint32(c.Bits)))
	case c.Kind == ir.ConstFloat && c.Typ == ir.Double:
		return math.Float64frombits(c.Bits)
	}
	return math.NaN()
}

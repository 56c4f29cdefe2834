package pass

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// exactFunctions are the functions of OpenCL, with their numbers of floats, that stand in for LLVM's
// intrinsics and for C's functions of the same names.
func exactFunctions() map[string]int {
	all := map[string]int{}
	for operands, names := range [...]string{
		1: "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 lgamma log log10 log1p log2 logb sin sinh tan tanh tgamma",
		2: "atan2 fdim fmod hypot nextafter pow remainder",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = operands
		}
	}
	return all
}

// lowerMathIntrinsics replaces what a GPU's back end refuses or only approximates. It comes from the likes
// of __builtin_sin, and from other compilers' IR. The optimiser makes none of it from anything else.
func (m module) lowerMathIntrinsics() {
	exact := exactFunctions()
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		name, operands := m.mathCallIn(in, exact)
		if len(operands) == 0 || operands[0].Type().Scalar().Kind != ir.FloatKind || operands[0].Type().Scalar().Bits > 64 {
			return nil
		}
		x := operands[0]
		each := func(name string) ir.Value {
			return b.lanewise(x.Type(), operands, func(scalars []ir.Value) ir.Value {
				result := b.callBuiltin(name, scalars)
				if call, ok := result.(*ir.Inst); ok && call.Typ == ir.Float {
					call.Flags = in.Flags & (ir.ApproxFunc | ir.NoNaNs) // for approximateFunctions
				}
				return result
			})
		}
		switch name {
		case "sincos":
			return b.pair(in.Typ, each("sin"), each("cos"))
		case "sincospi":
			return b.pair(in.Typ, each("sinpi"), each("cospi"))
		case "powi":
			return each("pown")
		case "lround", "llround":
			return b.emit(ir.OpFPToSI, in.Typ, b.intrinsic("round", x))
		case "lrint", "llrint":
			return b.emit(ir.OpFPToSI, in.Typ, b.intrinsic("rint", x))
		case "roundeven", "nearbyint":
			return b.intrinsic("rint", x)
		case "modf":
			return b.splitFraction(in.Typ, x)
		}
		if exact[name] > 0 || name == "ldexp" && m.Target.Family == target.NVPTX {
			return each(name)
		}
		return nil
	})
	// In a part of a program, some other part may yet define a function of C.
	for _, fn := range m.declarations() {
		if name := nameInC(fn, exact); name != "" && !m.Whole && len(m.Libraries) > 0 {
			b := builder{module: m, fn: fn}.newBlock()
			b.emit(ir.OpRet, ir.Void, b.callBuiltin(name, fn.Args()))
			fn.Linkage, fn.Meta = ir.WeakAny, nil
		}
	}
}

// lowerRemainders replaces frem.
func (m module) lowerRemainders() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpFRem || in.Typ.Scalar().Bits > 64 {
			return nil
		}
		return b.lanewise(in.Typ, in.Operands, func(scalars []ir.Value) ir.Value { return b.callBuiltin("fmod", scalars) })
	})
}

// mathCallIn returns the name and the operands of an intrinsic, or of a function of C that nothing defines.
func (m module) mathCallIn(in *ir.Inst, exact map[string]int) (name string, operands []ir.Value) {
	callee := in.Callee()
	if callee == nil || len(callee.Blocks) > 0 {
		return "", nil
	}
	if rest, isIntrinsic := strings.CutPrefix(callee.Name, "llvm."); isIntrinsic {
		name, _, _ = strings.Cut(rest, ".")
		return name, in.Args()
	}
	if name = nameInC(callee, exact); name == "" || !m.Whole || in.Typ != callee.Sig.Elem {
		return "", nil
	}
	return name, in.Args()
}

// nameInC returns that of an exact function of C, without its suffix, or "". Clang calls one for a built-in that has no intrinsic.
func nameInC(fn *ir.Function, exact map[string]int) string {
	name, result := fn.Name, fn.Sig.Elem
	if result == ir.Float {
		name = strings.TrimSuffix(name, "f")
	}
	if exact[name] == 0 || result != ir.Float && result != ir.Double || !slices.Equal(fn.Sig.Fields, slices.Repeat([]*ir.Type{result}, exact[name])) {
		return ""
	}
	return name
}

// intrinsic calls one whose operands and result have the same type.
func (b builder) intrinsic(name string, args ...ir.Value) ir.Value {
	return b.call(ir.IntrinsicName(name, args[0].Type()), args[0].Type(), args...)
}

// splitFraction is modf, by which an infinity has no fraction.
func (b builder) splitFraction(result *ir.Type, x ir.Value) ir.Value {
	t, whole := x.Type(), b.intrinsic("trunc", x)
	isWhole := b.add(&ir.Inst{Op: ir.OpFCmp, Pred: ir.FOEQ, Typ: b.Types.WithScalar(t, ir.I1), Operands: []ir.Value{x, whole}})
	fraction := b.emit(ir.OpSelect, t, isWhole, ir.NewZero(t), b.emit(ir.OpFSub, t, x, whole))
	return b.pair(result, b.intrinsic("copysign", fraction, x), whole)
}

// libraryType is float for what is narrower, since not every library has half. Vulkan's has, and a conversion there may flush one.
func (m module) libraryType(t *ir.Type) (*ir.Type, mangle.Base) {
	switch {
	case t == ir.Double:
		return t, mangle.Double
	case t == ir.Half && m.Target.Family == target.Vulkan:
		return t, mangle.Half
	}
	return ir.Float, mangle.Float
}

// callBuiltin calls a function of scalars, whose result has the type of the first.
func (b builder) callBuiltin(name string, args []ir.Value) ir.Value {
	result := args[0].Type()
	wide, base := b.libraryType(result)
	f := mangle.Func{Name: name, Params: make([]mangle.Type, len(args))}
	for i, arg := range args {
		if arg.Type().Kind == ir.FloatKind {
			args[i], f.Params[i].Base = b.convert(ir.OpFPExt, arg, wide), base
		} else {
			args[i], f.Params[i].Base = b.saturated(arg), mangle.Int
		}
	}
	return b.convert(ir.OpFPTrunc, b.callLibrary(f.String(), wide, args), result)
}

// callLibrary takes the name from any private function of the user's, which may well be written with
// the very built-in that is being replaced.
func (b builder) callLibrary(name string, result *ir.Type, args []ir.Value) ir.Value {
	if own := b.function(name, result, args); own.Linkage.IsLocal() {
		own.Name += ".own"
	}
	return b.call(name, result, args...)
}

// saturated returns an exponent as the nearest int.
func (b builder) saturated(exponent ir.Value) ir.Value {
	t := exponent.Type()
	if t.Bits <= 32 {
		return b.convert(ir.OpSExt, exponent, ir.I32)
	}
	return b.convert(ir.OpTrunc, b.intrinsic("smax", b.intrinsic("smin", exponent, ir.NewInt(t, math.MaxInt32)), ir.NewInt(t, math.MinInt32)), ir.I32)
}

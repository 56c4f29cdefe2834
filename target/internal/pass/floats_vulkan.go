package pass

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// keepFloatBits stops the optimiser from turning work on the bits of a float into operations on floats, which may flush a denormal.
func (m module) keepFloatBits() {
	for _, fn := range m.Functions {
		if fn.Blocks != nil && !fn.Attrs.Has("noimplicitfloat") {
			fn.Attrs = fn.Attrs.With(ir.Attr{Key: "noimplicitfloat"})
		}
	}
}

// lowerLooseArithmetic chooses between the library and Vulkan's instructions, which are less exact than LLVM's and OpenCL's
// operations of the same names. It goes by the flags of each.
func (m module) lowerLooseArithmetic() {
	names := map[*ir.Function]string{}
	for _, fn := range m.declarations() {
		names[fn] = looseName(fn)
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		switch name := names[in.Callee()]; {
		case in.Op == ir.OpFDiv && in.Typ.Scalar().Bits <= 64:
			return b.divide(in)
		case in.Op == ir.OpFRem && in.Typ.Scalar().Bits <= 64:
			return b.callForLanes("fmod", in.Operands...)
		case name != "":
			return b.looseCall(name, in)
		}
		return nil
	})
}

// looseName returns OpenCL's name for such an intrinsic or built-in function, or "".
func looseName(fn *ir.Function) string {
	params := fn.Sig.Fields
	if len(params) == 0 || params[0].Scalar().Kind != ir.FloatKind || params[0].Scalar().Bits > 64 {
		return ""
	}
	if rest, isIntrinsic := strings.CutPrefix(fn.Name, "llvm."); isIntrinsic {
		switch name, _, _ := strings.Cut(rest, "."); name {
		case "floor", "ceil", "trunc", "rint", "round", "sqrt", "fma", "ldexp", "frexp":
			return name
		case "minnum", "maxnum", "minimumnum", "maximumnum":
			return "f" + name[:3]
		}
		return ""
	}
	f, _ := mangle.Parse(fn.Name)
	operands := map[string]int{"floor": 1, "ceil": 1, "trunc": 1, "rint": 1, "sqrt": 1, "rsqrt": 1, "fma": 3}[f.Name]
	if !slices.Equal(params, slices.Repeat([]*ir.Type{fn.Sig.Elem}, operands)) { // C++ may have other overloads, in another file
		return ""
	}
	return f.Name
}

func (b builder) looseCall(name string, in *ir.Inst) ir.Value {
	args, isFloat := in.Args(), in.Typ.Scalar() == ir.Float
	instruction := func(intrinsic string) ir.Value {
		call := b.call(ir.IntrinsicName(intrinsic, in.Typ), in.Typ, args...)
		call.Flags = in.Flags & ir.Fast
		return call
	}
	switch name {
	case "fma":
		if b.mayApproximate(in, b.FastFunctions) {
			return instruction("fmuladd")
		}
	case "sqrt":
		if isFloat && b.mayApproximate(in, b.InexactRoot) {
			return b.callForLanes("native_sqrt", args...)
		}
		if isFloat && allowedError(in) >= 3 {
			return b.callForLanes("__tricc_sqrt", args...)
		}
	case "rsqrt":
		if isFloat && b.mayApproximate(in, b.FastFunctions) {
			return b.callForLanes("native_rsqrt", args...)
		}
	case "floor", "ceil", "trunc", "rint":
		if isFloat && in.Flags.Has(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros) {
			return instruction(name)
		}
	case "fmin", "fmax":
		if isFloat {
			return nil
		}
	case "frexp":
		return b.splitExponent(in.Typ, args[0])
	}
	if !strings.HasPrefix(in.Callee().Name, "llvm.") {
		return nil
	}
	return b.callForLanes(name, args...)
}

// mayApproximate goes by an instruction's flags, and by an option of nvcc's, which does not reach the likes of __fdiv_rn.
func (b builder) mayApproximate(in *ir.Inst, option bool) bool {
	return in.Flags.Has(ir.ApproxFunc) || option && !mangle.InNamespace(b.fn.Name, strictNamespace)
}

// allowedError is in ulp. OpenCL allows one to a float's division and root, where C and CUDA do not.
func allowedError(in *ir.Inst) float64 {
	if accuracy := in.Meta.Get("fpmath"); accuracy != nil && len(accuracy.Elems) > 0 {
		return numberIn(accuracy.Elems[0])
	}
	return 0
}

// divide returns nil where the instruction will do. For a double it never does, being only as exact as for a float.
func (b builder) divide(in *ir.Inst) ir.Value {
	t, divisor := in.Typ.Scalar(), math.Abs(numberIn(in.Operands[1]))
	isPlain := 0x1p-126 <= divisor && divisor <= 0x1p126
	if fraction, _ := math.Frexp(divisor); isPlain && (fraction == 0.5 || in.Flags.Has(ir.Reciprocal)) {
		inverse := 1 / numberIn(in.Operands[1])
		factor := ir.NewFloat(t, math.Float64bits(inverse))
		if t == ir.Float {
			factor = ir.NewFloat(t, uint64(math.Float32bits(float32(inverse))))
		}
		return b.add(&ir.Inst{Op: ir.OpFMul, Typ: in.Typ, Flags: in.Flags, Operands: []ir.Value{in.Operands[0], b.splat(in.Typ, factor)}})
	}
	isInexact := t == ir.Float && (allowedError(in) >= 2.5 || b.mayApproximate(in, b.InexactDivision))
	switch {
	case t != ir.Double && b.mayApproximate(in, b.InexactDivision && b.FastFunctions), isInexact && isPlain:
		return nil
	case isInexact:
		return b.callForLanes("__tricc_divide", in.Operands...)
	}
	return b.callForLanes("__tricc_divide_exactly", in.Operands...)
}

func (b builder) callForLanes(name string, operands ...ir.Value) ir.Value {
	return b.lanewise(operands[0].Type(), operands, func(scalars []ir.Value) ir.Value { return b.callBuiltin(name, scalars) })
}

// splitExponent is frexp. For a zero, an infinity or NaN, ilogb gives the least or the largest int.
func (b builder) splitExponent(result *ir.Type, x ir.Value) ir.Value {
	exponents := b.lanewise(b.Types.WithScalar(x.Type(), ir.I32), []ir.Value{x}, func(scalars []ir.Value) ir.Value {
		wide, base := b.libraryType(scalars[0].Type())
		ilogb := mangle.Func{Name: "ilogb", Params: []mangle.Type{{Base: base}}}
		e := b.callLibrary(ilogb.String(), ir.I32, []ir.Value{b.convert(ir.OpFPExt, scalars[0], wide)})
		return b.either(b.apply(ir.OpOr, b.is(e, ir.EQ, math.MinInt32), b.is(e, ir.EQ, math.MaxInt32)), i32(0), b.with(ir.OpAdd, e, 1))
	})
	fraction := b.callForLanes("ldexp", x, b.apply(ir.OpSub, ir.NewZero(exponents.Type()), exponents))
	return b.pair(result, fraction, b.lanewise(result.Member(1), []ir.Value{exponents}, func(scalars []ir.Value) ir.Value {
		return b.resize(scalars[0], result.Member(1).Scalar().Bits, true)
	}))
}

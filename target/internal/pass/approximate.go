package pass

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/triples"
)

// approximable are the functions of float for which GPUs have instructions. Other functions have cheaper formulas too,
// but those lose all precision near a zero.
var approximable = []string{"sin", "cos", "tan", "sincos", "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powr", "sqrt", "tanh"}

// An approximation computes one lane of a result.
type approximation func(b builder, args []ir.Value) ir.Value

// approximateFunctions gives calls the hardware's instructions, where the command or a call's own flags allow that.
// It goes by the symbols that all headers call, and so serves OpenCL, the prelude and the SDKs alike.
func (m module) approximateFunctions() {
	names := map[*ir.Function]string{}
	for _, fn := range m.declarations() {
		if name := approximableName(fn); name != "" {
			names[fn] = name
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
		lane := m.approximationOf(name, in.Flags)
		if lane == nil || mangle.InNamespace(b.fn.Name, strictNamespace) {
			return nil
		}
		args := in.Args()
		each := func(lane approximation, args ...ir.Value) ir.Value {
			return b.lanewise(args[0].Type(), args, func(scalars []ir.Value) ir.Value { return lane(b, scalars) })
		}
		if name != "sincos" {
			return each(lane, args...)
		}
		sine := each(lane, args[0])
		if in.Typ == ir.Void { // libdevice's stores both
			b.store(sine, args[1], 4)
		}
		b.store(each(native("cos"), args[0]), args[len(args)-1], 4)
		return sine
	})
}

// approximableName returns OpenCL's name for one of those functions, whichever library it is of, or "".
func approximableName(fn *ir.Function) string {
	params := fn.Sig.Fields
	if len(params) == 0 || params[0].Scalar() != ir.Float {
		return ""
	}
	var name string
	if rest, ok := strings.CutPrefix(fn.Name, "__nv_"); ok {
		name = strings.TrimSuffix(rest, "f")
	} else if rest, ok := strings.CutPrefix(fn.Name, "__ocml_"); ok {
		name = strings.TrimSuffix(rest, "_f32")
	} else if strings.HasPrefix(fn.Name, "llvm.sqrt.") {
		name = "sqrt"
	} else if f, ok := mangle.Parse(fn.Name); ok {
		name = f.Name
	}
	// C++ may have other overloads, in another file.
	result, rest := params[0], params[1:]
	fits := len(rest) == 0
	switch {
	case fn.Name == "__nv_sincosf":
		result, fits = ir.Void, len(rest) == 2 && rest[0].Kind == ir.PointerKind && rest[1].Kind == ir.PointerKind
	case name == "sincos":
		fits = len(rest) == 1 && rest[0].Kind == ir.PointerKind
	case name == "pow", name == "powr":
		fits = len(rest) == 1 && rest[0] == result
	}
	if !fits || fn.Sig.Elem != result || !slices.Contains(approximable, name) {
		return ""
	}
	return name
}

// approximationOf returns nil for a call that must stay. That of sincos is for the sine.
// nvcc's options choose as nvcc does, and clang's keep to the accuracy of OpenCL's -cl-unsafe-math-optimizations.
func (m module) approximationOf(name string, flags ir.Flags) approximation {
	isNVIDIA := m.Target.Family == target.NVPTX
	isRelaxed := flags.Has(ir.ApproxFunc) || m.ApproximateFunctions
	switch {
	case name == "sqrt":
		// For AMD, clang sees to -prec-sqrt=false, and keeps denormals.
		if flags.Has(ir.ApproxFunc) || m.InexactRoot && isNVIDIA {
			return native(name)
		}
	case !isRelaxed && !m.FastFunctions:
	case name == "sincos":
		return native("sin")
	case name == "tanh" && isNVIDIA && m.Target.Processor.Capability() >= 75:
		return builder.hardwareTanh
	case name == "tanh":
		if isRelaxed {
			return builder.derivedTanh
		}
	case name != "pow":
		return native(name)
	case m.FastFunctions:
		return native("powr")
	case flags.Has(ir.NoNaNs): // or the special cases would be most of it
		return builder.derivedPow
	}
	return nil
}

func native(name string) approximation {
	return func(b builder, args []ir.Value) ir.Value { return b.native(name, args...) }
}

// native is OpenCL's native_ function. For AMD it is an intrinsic if there is one, since older ROCm's leave out the flag that makes it short.
func (b builder) native(name string, args ...ir.Value) ir.Value {
	if b.Target.Family == target.AMDGPU {
		switch name {
		case "exp", "exp2", "log", "log2", "log10", "sqrt":
			call := b.call(ir.IntrinsicName(name, ir.Float), ir.Float, args...)
			call.Flags = ir.ApproxFunc
			return call
		case "powr":
			return b.native("exp2", b.apply(ir.OpFMul, args[1], b.native("log2", args[0])))
		}
	}
	return b.callBuiltin("native_"+name, args)
}

func f32(x float32) ir.Value { return ir.NewFloat(ir.Float, uint64(math.Float32bits(x))) }

func (b builder) hardwareTanh(args []ir.Value) ir.Value {
	b.needs.Require(triples.Version{Major: 7})
	return b.assembly("tanh.approx.f32 $0, $1; "+ownAssembly, "=f,f", ir.Float, args...)
}

// derivedTanh is 1 - 2 / (e^2x + 1), or x where that would cancel.
func (b builder) derivedTanh(args []ir.Value) ir.Value {
	x := args[0]
	grown := b.native("exp2", b.apply(ir.OpFMul, x, f32(2*math.Log2E)))
	inverse := b.native("recip", b.apply(ir.OpFAdd, grown, f32(1)))
	isSmall := b.compare(ir.OpFCmp, ir.FOLT, b.intrinsic("fabs", x), f32(0x1p-7))
	return b.either(isSmall, x, b.intrinsic("fmuladd", inverse, f32(-2), f32(1)))
}

// derivedPow is 2^(y log2 |x|), with the sign of x unless y is even. Where x is negative, y must be whole.
func (b builder) derivedPow(args []ir.Value) ir.Value {
	x, y := args[0], args[1]
	magnitude := b.native("powr", b.intrinsic("fabs", x), y)
	half := b.apply(ir.OpFMul, y, f32(0.5))
	isEven := b.compare(ir.OpFCmp, ir.FOEQ, b.intrinsic("trunc", half), half)
	power := b.either(isEven, magnitude, b.intrinsic("copysign", magnitude, x))
	return b.either(b.compare(ir.OpFCmp, ir.FOEQ, y, f32(0)), f32(1), power)
}

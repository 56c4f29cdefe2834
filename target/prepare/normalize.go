package prepare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// Normalize takes the unoptimised IR of one source in C, C++, CUDA or HIP, and gives it the form
// that OpenCL's has, on which links, libraries and runtimes count. The form is the same for every
// release of clang.
func Normalize(text string, language target.Format, t target.Target) (string, error) {
	if language == target.CUDA || language == target.HIP {
		return rewrite(text, Options{Target: t}, unit.shareTemplateKernels, unit.hideUnitID, unit.claimHIP, unit.callExactMathematics)
	}
	normal, err := rewrite(text, Options{Target: t}, unit.markKernels, unit.checkKernels, unit.bindArguments, unit.checkVariables, unit.placeVariables, unit.placeFormats, unit.claimOpenCL, unit.callExactMathematics)
	// Such a call may be the very reason for a failure.
	return normal, cmp.Or(refuseKernelCalls(cmp.Or(normal, text)), err)
}

// stripped looks through the constant casts and offsets around an address.
func stripped(v ir.Value) ir.Value {
	for {
		c, ok := v.(*ir.Const)
		if !ok || c.Kind != ir.ConstExpr {
			return v
		}
		v = c.Expr.Operands[0]
	}
}

// stringAt returns the variable that a constant address lies in, and its bytes, if that is a string.
func stringAt(address ir.Value) (*ir.Global, string) {
	if g, ok := stripped(address).(*ir.Global); ok && g.Constant {
		if c, ok := g.Init.(*ir.Const); ok && (c.Kind == ir.ConstString || c.Kind == ir.ConstZero) {
			return g, c.Bytes
		}
	}
	return nil, ""
}

// claimOpenCL names the first version of OpenCL with generic pointers. Khronos' translator knows the
// built-in functions only in a module that names one.
func (u unit) claimOpenCL() error {
	if u.Target.Family == target.SPIRV {
		const name = "opencl.ocl.version"
		version := ir.NewTuple(ir.NewInt(ir.I32, 2), ir.NewInt(ir.I32, 0))
		u.Named = slices.DeleteFunc(u.Named, func(named ir.NamedMetadata) bool { return named.Name == name }) // clang says 0.0
		u.Named = append(u.Named, ir.NamedMetadata{Name: name, Nodes: []*ir.Node{version}})
	}
	return nil
}

// callExactMathematics replaces what a GPU's back end refuses or only approximates. It comes from
// the likes of __builtin_sin, as in the host's C++ library.
func (u unit) callExactMathematics() error {
	if u.Target.Family == target.SPIRV {
		return nil
	}
	letters := map[*ir.Type]string{ir.Float: "f", ir.Double: "d", ir.I32: "i"}
	for _, in := range u.instructions() {
		name, operands := exactBuiltin(in)
		if name == "" || slices.ContainsFunc(operands, func(v ir.Value) bool { return letters[v.Type()] == "" }) {
			continue
		}
		symbol, types := fmt.Sprintf("_Z%d%s", len(name), name), []*ir.Type(nil)
		for _, operand := range operands {
			symbol, types = symbol+letters[operand.Type()], append(types, operand.Type())
		}
		call := ir.NewCall(u.function(symbol, u.Types.Func(in.Typ, types, false)), operands...)
		in.Op, in.Operands, in.Elem, in.Call = call.Op, call.Operands, call.Elem, call.Call
	}
	return nil
}

// exactBuiltin returns the function of OpenCL that should do an instruction's work, if any, and its arguments.
func exactBuiltin(in *ir.Inst) (name string, args []ir.Value) {
	if in.Op == ir.OpFRem {
		return "fmod", in.Operands
	}
	if in.Callee() == nil {
		return "", nil
	}
	rest, isIntrinsic := strings.CutPrefix(in.Callee().Name, "llvm.")
	if name, _, _ = strings.Cut(rest, "."); !isIntrinsic {
		return "", nil
	}
	switch name {
	case "acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2", "log", "log10", "log2", "pow", "sin", "sinh", "tan", "tanh":
		return name, in.Args()
	case "powi":
		return "pown", in.Args()
	}
	return "", nil
}

// function returns the function of a name, and declares it if need be.
func (u unit) function(name string, sig *ir.Type) *ir.Function {
	if i := slices.IndexFunc(u.Functions, func(fn *ir.Function) bool { return fn.Name == name }); i >= 0 {
		return u.Functions[i]
	}
	return u.AddFunction(name, sig)
}

package prepare

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// Normalize takes the unoptimised IR of one source in C, C++, CUDA or HIP, and gives it the form
// that OpenCL's has, on which links, libraries and runtimes count. The form is the same for every
// release of clang.
func Normalize(text string, language target.Format, t target.Target) (string, error) {
	if language == target.CUDA || language == target.HIP {
		return rewrite(text, Options{Target: t}, unit.shareTemplateKernels, unit.hideUnitID, unit.claimHIP, unit.keepStatedRoundings)
	}
	normal, err := rewrite(text, Options{Target: t}, unit.markKernels, unit.checkKernels, unit.bindArguments, unit.checkVariables, unit.placeVariables, unit.placeFormats, unit.claimOpenCL)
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

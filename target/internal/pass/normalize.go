package pass

import "github.com/tricc/tricc/target/internal/ir"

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
func (m module) claimOpenCL() {
	m.SetMetadata("opencl.ocl.version", ir.NewTuple(i32(2), i32(0))) // clang says 0.0
}

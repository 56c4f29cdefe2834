package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
)

// roundDoublesToHalves does that on the bits. Drivers go by way of a float, and so round twice, or make a NaN of an overflow.
func (m module) roundDoublesToHalves() {
	c := numeric.Conversion{From: ir.Double.Format(true), To: ir.Half.Format(true)}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpFPTrunc || in.Typ.Scalar() != ir.Half || in.Operands[0].Type().Scalar() != ir.Double {
			return nil
		}
		return b.lanewise(in.Typ, in.Operands, func(x []ir.Value) ir.Value { return spelling{builder: b}.converted(x[0], c, ir.Half) })
	})
}

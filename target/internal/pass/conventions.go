package pass

import (
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// adoptConventions gives each kernel and function the target's own calling convention.
// NVIDIA's back end would quietly make a plain function of another target's kernel.
func (m module) adoptConventions() {
	adopt := func(conv *ir.CallConv) {
		if conv.IsKernel() || *conv == ir.SPIRFunc {
			*conv = ir.ConventionFor(m.Target, target.ConventionOf(string(*conv)))
		}
	}
	for _, fn := range m.Functions {
		adopt(&fn.Conv)
	}
	for _, in := range m.Instructions() {
		if in.Call != nil {
			adopt(&in.Call.Conv)
		}
	}
}

// inlineKernelCalls removes calls to kernels, which no GPU can make and clang before 21 leaves in.
// It also puts a kernel's body back from its twin, which clang marks as never to be inlined for NVIDIA.
func (m module) inlineKernelCalls() {
	for _, in := range m.Calls() {
		callee, isDirect := in.Operands[0].(*ir.Function)
		if isDirect && (callee.IsKernel() && callee.Blocks != nil || strings.HasPrefix(callee.Name, builtins.TwinPrefix)) {
			in.Call.Attrs = in.Call.Attrs.With(ir.Attr{Key: "alwaysinline"})
		}
	}
}

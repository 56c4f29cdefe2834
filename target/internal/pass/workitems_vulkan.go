package pass

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// narrowWorkItems shows the optimiser that ids and sizes have 32 bits. It would otherwise compute indexes
// in 64, which GPUs emulate.
func (m module) narrowWorkItems() {
	variables := map[*ir.Function]spec.BuiltIn{}
	for _, fn := range m.declarations() {
		if b, ok := builtins.Recognize(fn.Name); ok && b.Form == builtins.Variable && len(fn.Params) == 1 && fn.Sig.Elem == ir.I64 {
			variables[fn] = spec.BuiltIn(b.Code)
		}
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		which, ok := variables[in.Callee()]
		if !ok || which == spec.BuiltInGlobalSize { // which may be 2^32
			return nil
		}
		if dimension, known := ir.IntValue(in.Args()[0]); !known || uint64(dimension) > 2 {
			return nil
		}
		read := func(which spec.BuiltIn) ir.Value {
			call := b.call("__spirv_BuiltIn"+which.String()+".i32", ir.I32, in.Args()...)
			call.Callee().Attrs = in.Callee().Attrs
			return call
		}
		if which == spec.BuiltInGlobalInvocationId {
			return b.resize(b.apply(ir.OpAdd, read(which), read(spec.BuiltInGlobalOffset)), 64, false)
		}
		return b.resize(read(which), 64, false)
	})
}

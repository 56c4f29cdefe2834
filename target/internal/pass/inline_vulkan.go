package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// inlinePointers has the optimiser inline what takes or returns a pointer or a handle, at every level, so that
// an access can see its variable. Vulkan's drivers inline all the rest themselves.
func (m module) inlinePointers() {
	isAddress := func(t *ir.Type) bool { return t.Kind == ir.PointerKind || t.Kind == ir.TargetKind }
	for _, fn := range m.Functions {
		if fn.Blocks == nil {
			continue
		}
		fn.Attrs = fn.Attrs.Without("optnone")
		if !fn.IsKernel() && (isAddress(fn.Sig.Elem) || slices.ContainsFunc(fn.Sig.Fields, isAddress)) {
			fn.Attrs = fn.Attrs.Without("noinline", "alwaysinline").With(ir.Attr{Key: "alwaysinline"})
		}
		for in := range fn.Instructions() {
			if in.Call != nil && in.Call.Attrs.Has("noinline") {
				in.Call.Attrs = in.Call.Attrs.Without("noinline")
			}
		}
	}
}

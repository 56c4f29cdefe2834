package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// inlinePointers has the optimiser inline what takes or returns a pointer or a handle, at every level, so that
// a variable can stay in registers. Vulkan's drivers inline all the rest themselves.
func (m module) inlinePointers() {
	isAddress := func(t *ir.Type) bool { return t.Kind == ir.PointerKind || t.Kind == ir.TargetKind }
	bulky := m.bulkyFunctions()
	for _, fn := range m.Functions {
		if fn.Blocks == nil {
			continue
		}
		fn.Attrs = fn.Attrs.Without("optnone")
		if !fn.IsKernel() && (isAddress(fn.Sig.Elem) || slices.ContainsFunc(fn.Sig.Fields, isAddress) && !bulky[fn]) {
			fn.Attrs = fn.Attrs.Without("noinline", "alwaysinline").With(ir.Attr{Key: "alwaysinline"})
		}
		for in := range fn.Instructions() {
			if in.Call != nil && in.Call.Attrs.Has("noinline") {
				in.Call.Attrs = in.Call.Attrs.Without("noinline")
			}
		}
	}
}

// A function is bulky if it is long, and inlining would put it in one kernel often, for many instructions in all.
// The rounds of a hash are, behind the functions that feed it.
const (
	bulkyLength = 1000
	bulkyCopies = 4
	bulkyTotal  = 20000
	// countless keeps sums and their products from overflowing.
	countless = 1 << 30
)

func (m module) bulkyFunctions() map[*ir.Function]bool {
	bulky := map[*ir.Function]bool{}
	for _, kernel := range m.Kernels() {
		// An image must be traced to its argument, and only this attribute tells it from a pointer.
		if slices.ContainsFunc(kernel.Params, func(p *ir.Param) bool { return p.Attrs.Has(builtins.HandleAttribute) }) {
			return nil
		}
		var calleesFirst []*ir.Function
		callees, sites, length := map[*ir.Function][]*ir.Function{}, map[*ir.Function]int{}, map[*ir.Function]int64{}
		var visit func(fn *ir.Function)
		visit = func(fn *ir.Function) {
			for in := range fn.Instructions() {
				length[fn]++
				if callee := in.Callee(); callee != nil && callee.Blocks != nil {
					callees[fn] = append(callees[fn], callee)
					if sites[callee]++; length[callee] == 0 {
						visit(callee)
					}
				}
			}
			calleesFirst = append(calleesFirst, fn)
		}
		visit(kernel)
		copies := map[*ir.Function]int64{kernel: 1}
		for _, fn := range slices.Backward(calleesFirst) {
			for _, callee := range callees[fn] {
				copies[callee] = min(copies[callee]+copies[fn], countless)
			}
		}
		for _, fn := range calleesFirst {
			for _, callee := range callees[fn] {
				if !bulky[callee] {
					length[fn] = min(length[fn]+length[callee], countless)
				}
			}
			if sites[fn] > 1 && length[fn] >= bulkyLength && copies[fn] >= bulkyCopies && copies[fn]*length[fn] >= bulkyTotal {
				bulky[fn] = true
			}
		}
	}
	return bulky
}

package retarget

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// separateKernels removes the calls to kernels that clang before 21 leaves in. A kernel takes its
// arguments by another convention than a function does.
func (r *retargeter) separateKernels() error {
	twins := map[*ir.Function]*ir.Function{}
	var found []*ir.Inst
	for _, call := range r.Calls() {
		if call.Callee().IsKernel() {
			found = append(found, call)
		}
	}
	for _, call := range found {
		switch kernel := call.Callee(); {
		case len(kernel.Blocks) > 0:
			if twins[kernel] == nil {
				twins[kernel] = r.Split(kernel, builtins.TwinPrefix+kernel.Name)
			}
			call.Operands[0] = twins[kernel]
		case r.model.hasTwins && kernel.Conv.IsKernel():
			kernel.Name, kernel.Conv, kernel.Meta = builtins.TwinPrefix+kernel.Name, ir.SPIRFunc, nil
		}
	}
	return nil
}

// replaceAliases makes a function of each other name for one, as C++ has for constructors. Its name
// and type can then change like any other's, and PTX needs no alias.
func (r *retargeter) replaceAliases() error {
	functions := map[ir.Value]ir.Value{}
	for _, g := range r.Globals {
		if to, ok := g.Aliasee().(*ir.Function); ok && g.Alias {
			fn := r.AddFunction(g.Name, to.Sig)
			fn.Linkage, fn.Conv, fn.Attrs, functions[g] = g.Linkage, to.Conv, to.Attrs, fn
			fn.Meta = slices.DeleteFunc(slices.Clone(to.Meta), func(a ir.Attachment) bool { return a.Kind == "dbg" })
			fn.Forward(to)
		}
	}
	r.ReplaceSymbols(functions)
	return nil
}

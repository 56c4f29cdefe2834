package lower

import (
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// LocalVariables passes each Workgroup variable down from the kernel to the functions that name it.
// The optimiser moves such names into a helper that always gets the same array, but PoCL gives a
// work-group its own copy only of what the kernel itself names.
func LocalVariables(m *spirv.Module) {
	isLocal := map[spirv.ID]bool{}
	for _, in := range m.Globals {
		if in.Op == spec.OpVariable && spec.StorageClass(in.Operands[0]) == spec.StorageClassWorkgroup {
			isLocal[in.Result] = true
		}
	}
	if len(isLocal) == 0 {
		return
	}
	b := spirv.NewBuilder(m)
	needs := localsToPass(b, m, isLocal)
	if len(needs) == 0 {
		return
	}
	for i := range m.Funcs {
		f, params := &m.Funcs[i], map[spirv.ID]spirv.ID{}
		if variables := needs[f.ID()]; variables != nil {
			added := make([]spirv.Inst, len(variables))
			for n, variable := range variables {
				params[variable] = b.NewID()
				added[n] = spirv.Inst{Op: spec.OpFunctionParameter, Type: b.Def(variable).Type, Result: params[variable]}
			}
			addParameters(b, f, added...)
		}
		for in := range f.All() {
			if in.Op == spec.OpFunctionCall {
				in.Operands = append(slices.Clip(in.Operands), spirv.Words(needs[in.ID(0)]...)...)
			}
			for id := range b.Uses(in) {
				if param := params[*id]; param != 0 {
					*id = param
				}
			}
		}
	}
}

// localsToPass returns those that each function or its callees name, unless its type is bound to stay.
func localsToPass(b *spirv.Builder, m *spirv.Module, isLocal map[spirv.ID]bool) map[spirv.ID][]spirv.ID {
	type use struct{ function, variable spirv.ID }
	var work []use
	callers := map[spirv.ID][]spirv.ID{}
	for i := range m.Funcs {
		f := &m.Funcs[i]
		for in := range f.All() {
			if in.Op == spec.OpFunctionCall {
				callers[in.ID(0)] = append(callers[in.ID(0)], f.ID())
			}
			for id := range b.Uses(in) {
				if isLocal[*id] {
					work = append(work, use{f.ID(), *id})
				}
			}
		}
	}
	needs, seen := map[spirv.ID][]spirv.ID{}, map[use]bool{}
	for ; len(work) > 0; work = work[1:] {
		u := work[0]
		if _, _, isExported := b.Linkage(u.function); seen[u] || isExported || callers[u.function] == nil {
			continue
		}
		seen[u], needs[u.function] = true, append(needs[u.function], u.variable)
		for _, caller := range callers[u.function] {
			work = append(work, use{caller, u.variable})
		}
	}
	return needs
}

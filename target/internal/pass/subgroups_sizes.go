package pass

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

const sizeMetadata = "intel_reqd_sub_group_size"

// waveSize is the number of lanes in a warp or wavefront.
func (m module) waveSize() int {
	return xslices.Pick(m.Target.Family == target.AMDGPU, m.WaveSize, m.Target.Processor.WaveSize)
}

// requiredSize returns that of a kernel's sub-groups, or 0 if it leaves it open.
func requiredSize(kernel *ir.Function) int {
	if required := kernel.Meta.Get(sizeMetadata).Ints(); len(required) == 1 {
		return int(uint32(required[0]))
	}
	return 0
}

// checkSubGroups refuses a kernel that counts on a size which no part of a wave has. The wave's is not
// chosen here, since the front end's macros and the device libraries follow it.
func (m module) checkSubGroups() error {
	wave, onlyNumbersItems := m.waveSize(), sync.OnceValue(m.findNumberers)
	for _, fn := range m.Kernels() {
		size := requiredSize(fn)
		if size == 0 || size == wave || m.hasSupplement() && (wave%size == 0 || size%wave == 0 && onlyNumbersItems()[&fn.Symbol] != nil) {
			continue
		}
		hint := fmt.Sprintf("require %d%s, or leave the size open", wave, xslices.Pick(m.hasSupplement(), " or a smaller power of two", ""))
		switch hasBoth := m.Target.Family == target.AMDGPU && m.Target.Processor.WaveSize == 32; {
		case hasBoth && size == 64:
			hint = "build with -mwavefrontsize64"
		case hasBoth && size == 32:
			hint = "build with -mno-wavefrontsize64"
		}
		return fmt.Errorf("kernel %s requires sub-groups of %d work-items, and those of %s have %d; %s", builtins.SourceName(fn.Name), size, m.Target, wave, hint)
	}
	return nil
}

// findNumberers returns what uses sub-groups for their ids alone, so that one may span several waves.
func (m module) findNumberers() map[*ir.Symbol]*ir.Symbol {
	var ids, others []*ir.Symbol
	for fn, o := range m.findBuiltins(involvesSubGroup) {
		if which := spec.BuiltIn(o.Code); o.Form == builtins.Variable && (which == spec.BuiltInSubgroupId || which == spec.BuiltInSubgroupLocalInvocationId) {
			ids = append(ids, &fn.Symbol)
		} else {
			others = append(others, &fn.Symbol)
		}
	}
	users := m.usersOfSymbols()
	numberers := users.Reach(ids)
	for s := range users.Reach(others) {
		delete(numberers, s)
	}
	return numberers
}

// spreadSizes returns the required size that each function runs with, if any. One that leads to some
// built-in functions, and that kernels of several sizes call, gets a copy for each.
func (m module) spreadSizes(leaves map[*ir.Function]builtins.Overload) (map[*ir.Function]int, error) {
	if !slices.ContainsFunc(m.Kernels(), func(fn *ir.Function) bool { return requiredSize(fn) != 0 }) {
		return map[*ir.Function]int{}, nil
	}
	dependents := m.usersOfSymbols().Reach(xslices.Map(slices.Collect(maps.Keys(leaves)), func(fn *ir.Function) *ir.Symbol { return &fn.Symbol }))
	otherUses := m.usesBesidesCalls()
	if err := m.checkSizedCalls(func(fn *ir.Function) bool {
		return otherUses[fn] > 0 && !fn.IsKernel() && dependents[&fn.Symbol] != nil
	}); err != nil {
		return nil, err
	}
	return m.copyForSizes(dependents, requiredSize), nil
}

func (m module) copyForSizes(dependents map[*ir.Symbol]*ir.Symbol, sizeOf func(*ir.Function) int) map[*ir.Function]int {
	sizes, otherUses := map[*ir.Function]int{}, m.usesBesidesCalls()
	type version struct {
		original *ir.Function
		size     int
	}
	var pending []*ir.Function
	versions, originals := map[version]*ir.Function{}, map[*ir.Function]*ir.Function{}
	settle := func(fn *ir.Function, v version) {
		sizes[fn], versions[v], originals[fn], pending = v.size, fn, v.original, append(pending, fn)
	}
	for _, fn := range m.Functions {
		if fn.Blocks != nil && (fn.IsKernel() || !fn.Linkage.IsLocal() || otherUses[fn] > 0) {
			settle(fn, version{fn, sizeOf(fn)})
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for in := range pending[0].Instructions() {
			callee := in.Callee()
			if callee == nil || callee.Blocks == nil {
				continue
			}
			v := version{xslices.Pick(originals[callee] != nil, originals[callee], callee), sizes[pending[0]]}
			switch {
			case dependents[&v.original.Symbol] == nil:
				continue
			case originals[callee] == nil:
				settle(callee, v)
			case versions[v] == nil:
				settle(m.Clone(v.original, fmt.Sprintf("%s.%d.%d", v.original.Name, v.size, len(m.Functions))), v)
			}
			in.Operands[0], in.Call.Conv = versions[v], versions[v].Conv
		}
	}
	return sizes
}

// checkSizedCalls refuses a kernel whose sub-groups are not waves if it reaches code that would not know of them.
func (m module) checkSizedCalls(isBehindPointer func(*ir.Function) bool) error {
	graph := m.SymbolGraph()
	for _, size := range slices.Compact(slices.Sorted(slices.Values(xslices.Map(m.Kernels(), requiredSize)))) {
		if size == 0 || size == m.waveSize() {
			continue
		}
		kernels := slices.DeleteFunc(m.Kernels(), func(fn *ir.Function) bool { return requiredSize(fn) != size })
		reached := graph.Reach(xslices.Map(kernels, func(fn *ir.Function) *ir.Symbol { return &fn.Symbol }))
		for _, fn := range m.Functions {
			var cure string
			switch {
			case reached[&fn.Symbol] == nil:
				continue
			case isBehindPointer(fn):
				cure = "call it by its name"
			case strings.HasPrefix(fn.Name, "__sub_group_"):
				cure = "use the functions on pipes for a work-item or a work-group"
			case fn.Blocks == nil && !m.Whole && !fn.IsIntrinsic() && !strings.HasPrefix(fn.Name, "__") && !builtins.Is(fn.Name):
				cure = "link its source or bitcode into the same command"
			default:
				continue
			}
			return fmt.Errorf("kernel %s requires sub-groups of %d work-items, and %s would run with those of %s, which have %d; %s",
				builtins.SourceName(reached[&fn.Symbol].Name), size, builtins.SourceName(fn.Name), m.Target, m.waveSize(), cure)
		}
	}
	return nil
}

// usersOfSymbols is the graph of symbols, turned round.
func (m module) usersOfSymbols() ir.SymbolGraph {
	users := ir.SymbolGraph{}
	for user, used := range m.SymbolGraph() {
		for _, s := range used {
			if user != nil {
				users[s] = append(users[s], user)
			}
		}
	}
	return users
}

// usesBesidesCalls counts how often the module names each function without calling it.
func (m module) usesBesidesCalls() map[ir.Value]int {
	counts := m.mentions()
	for _, in := range m.Instructions() {
		if callee := in.Callee(); callee != nil {
			counts[callee]--
		}
	}
	return counts
}

package pass

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/interpret"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/khronos"
	"github.com/tricc/tricc/target/internal/ptx"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/spirv/reader"
)

// A module is the IR that a pass works on, with its context.
type module struct {
	*ir.Module
	*context
}

// A context is what the passes of one run share.
type context struct {
	Options
	program *shader.Program
	needs   ptx.Needs
	notes   []string
	index   functionIndex
}

// A functionIndex has the first few of a module's functions, and lasts for one pass.
type functionIndex struct {
	byName map[string]*ir.Function
	count  int
}

// function returns the function of a name, and if need be declares it for some arguments.
func (m module) function(name string, result *ir.Type, args []ir.Value) *ir.Function {
	if m.index.byName == nil {
		m.index.byName = map[string]*ir.Function{}
	}
	for ; m.index.count < len(m.Functions); m.index.count++ {
		m.index.byName[m.Functions[m.index.count].Name] = m.Functions[m.index.count]
	}
	if fn := m.index.byName[name]; fn != nil && fn.Name == name {
		return fn
	}
	fn := m.AddFunction(name, m.Types.Func(result, ir.TypesOf(args), false))
	if m.Target.Family == target.Vulkan && !fn.IsIntrinsic() {
		fn.Conv = ir.SPIRFunc // as in the library
	}
	return fn
}

func (m module) hasInstruction(picks func(*ir.Inst) bool) bool {
	for _, in := range m.Instructions() {
		if picks(in) {
			return true
		}
	}
	return false
}

// retypeCopies changes the types of the arguments that the code generator copies from memory of some alignment.
func (m module) retypeCopies(change func(t *ir.Type, align int64) *ir.Type) {
	retype := func(attrs *ir.Attrs) {
		if t := attrs.Type("byval"); t != nil {
			if changed := change(t, cmp.Or(attrs.Int("align"), m.Layout.Align(t))); changed != t {
				*attrs = attrs.With(ir.Attr{Key: "byval", Type: changed})
			}
		}
	}
	for _, fn := range m.Functions {
		for _, param := range fn.Params {
			retype(&param.Attrs)
		}
	}
	for _, in := range m.Calls() {
		for i := range in.Call.ArgAttrs {
			retype(&in.Call.ArgAttrs[i])
		}
	}
}

// mentions counts how often the module names each function.
func (m module) mentions() map[ir.Value]int {
	counts := map[ir.Value]int{}
	m.Rewrite(func(v ir.Value) ir.Value {
		if _, ok := v.(*ir.Function); ok {
			counts[v]++
		}
		return v
	})
	return counts
}

// declarations returns the functions that something else has to define.
func (m module) declarations() []*ir.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(fn *ir.Function) bool { return fn.Blocks != nil })
}

func (m module) lowerDecorations() error { return khronos.Lower(m.Module) }

// lowerSPIRVCalls leaves the other routes to SPIR-V those that they may know.
func (m module) lowerSPIRVCalls() error {
	return reader.Friendly{Target: m.Target, Lenient: m.RefuseTraps}.Lower(m.Module)
}

func (m module) evaluateConstructors() error { return interpret.Constructors(m.Module, m.Target) }

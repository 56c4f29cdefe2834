package retarget

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// C++ builds a result in the caller's memory if its class has a destructor or a constructor for copies. SPIR does so
// with every struct, so portable code does not tell the two apart. Code that was compiled for the target does.

// mayPointToItself reports a result that must stay where it was built, for all that portable code says.
func mayPointToItself(fn *ir.Function, object *ir.Type) bool {
	return isMangled(fn) && holders(mayBePointer)(object)
}

func isMangled(fn *ir.Function) bool { return strings.HasPrefix(fn.Name, "_Z") }

// matchResults adapts each call that expects a result in memory and gets it in registers, or the reverse.
func matchResults(m *ir.Module) {
	r := &retargeter{Module: m, functions: map[string]*ir.Function{}}
	for _, fn := range m.Functions {
		r.functions[fn.Name] = fn
	}
	for _, fn := range slices.Clone(m.Functions) {
		a, results := adapter{retargeter: r}, map[ir.Value]ir.Value{}
		a.rebuild(fn, func(in *ir.Inst) {
			if result := a.matchResult(in); result != nil {
				results[in] = result
			}
		})
		fn.ReplaceUses(results)
		fn.Prepend(a.variables)
	}
}

// matchResult emits an instruction or what takes its place, and returns the value that stands for it, if that is another.
func (a *adapter) matchResult(in *ir.Inst) ir.Value {
	var callee *ir.Function
	if in.Op == ir.OpCall {
		callee, _ = in.Operands[0].(*ir.Function)
	}
	if callee == nil || in.Elem == callee.Sig || !isMangled(callee) {
		a.emit(in)
		return nil
	}
	if p, ok := a.resultPassing(in.Elem, in.ArgAttrs(0), callee.Sig); ok {
		call := ir.NewCall(callee, in.Args()[1:]...)
		call.Call.ArgAttrs, call.Meta = in.Call.ArgAttrs[1:], in.Meta
		a.storeCarrier(a.emit(call), in.Args()[0], p)
		return nil
	}
	if len(callee.Params) > 0 {
		if p, ok := a.resultPassing(callee.Sig, callee.Params[0].Attrs, in.Elem); ok {
			object := a.variable(p)
			call := ir.NewCall(callee, slices.Insert(slices.Clone(in.Args()), 0, object)...)
			call.Call.ArgAttrs, call.Meta = slices.Insert(in.Call.ArgAttrs, 0, callee.Params[0].Attrs), in.Meta
			a.emit(call)
			return a.load(p.carrier, object, p.align)
		}
	}
	a.emit(in)
	return nil
}

// resultPassing reports whether two types of a function differ only in where it leaves its result. The attributes are
// those of the first parameter of inMemory.
func (r *retargeter) resultPassing(inMemory *ir.Type, first ir.Attrs, direct *ir.Type) (passing, bool) {
	p := passing{mode: asResult, object: first.Type("sret"), carrier: direct.Elem}
	if p.object == nil || p.carrier == ir.Void || inMemory.Fields[0] != r.Types.Pointer(r.Layout.AllocaSpace) ||
		r.Types.Func(p.carrier, inMemory.Fields[1:], inMemory.Variadic) != direct {
		return p, false
	}
	p.align = max(first.Int("align"), r.Layout.Align(p.object))
	spare := r.Layout.Size(p.carrier) - r.Layout.Size(p.object) // AMD fills up the last register
	return p, 0 <= spare && spare < 4
}

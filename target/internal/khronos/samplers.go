package khronos

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// builtinCalls makes a sampler of each integer that is passed as one, and refuses a built-in function
// that is otherwise declared with types that its name does not have.
func (l lowerer) builtinCalls() error {
	samplerAt := map[*ir.Function]int{}
	for _, fn := range l.Functions {
		b, isBuiltin := builtins.Recognize(fn.Name)
		if !isBuiltin || len(fn.Blocks) > 0 || b.Form == builtins.Untranslated {
			continue
		}
		for i, named := range b.Types[:min(len(b.Types), len(fn.Params))] {
			if t := fn.Params[i].Typ; named.Base == mangle.Sampler && !named.Pointer && t == ir.I32 {
				samplerAt[fn] = i
			} else if !fits(t, named) {
				return fmt.Errorf("%s is declared with %s for parameter %d; give it the types that its name says", builtins.SourceName(fn.Name), t, i+1)
			}
		}
	}
	if len(samplerAt) == 0 {
		return nil
	}
	for _, fn := range l.Functions {
		if i, ok := samplerAt[fn]; ok {
			params := slices.Clone(fn.Sig.Fields)
			params[i] = l.samplerType(fn)
			fn.Sig, fn.Params[i].Typ, fn.Params[i].Attrs = l.Types.Func(fn.Sig.Elem, params, false), params[i], nil
			fn.Typ = l.Types.PointerTo(fn.Sig, fn.Typ.Space)
		}
	}
	samplers := map[*ir.Inst][]*ir.Inst{}
	for fn, in := range l.Calls() {
		callee, _ := in.Operands[0].(*ir.Function)
		if i := samplerAt[callee]; 0 < i && i < len(in.Args()) {
			bits := constantOf(in.Args()[i])
			if bits == nil {
				return fmt.Errorf("function %s has a sampler that is an integer, as in SPIR 1.2, and no constant; give it the type target(%q)", builtins.SourceName(fn.Name), builtins.SamplerHandle)
			}
			sampler := ir.NewCall(l.builtin("__translate_sampler_initializer", callee.Params[i].Typ, ir.I32), bits)
			samplers[in], in.Args()[i], in.Elem, in.Call.ArgAttrs = []*ir.Inst{sampler}, sampler, callee.Sig, nil
		}
	}
	for _, fn := range l.Functions {
		fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst { return append(append(list, samplers[in]...), in) })
	}
	return nil
}

// fits tells numbers from handles and pointers, and compares their shapes.
func fits(t *ir.Type, named mangle.Type) bool {
	switch bits := named.Base.Bits(); {
	case named.Pointer, builtins.HandleType(&ir.Types{}, named.Base) != nil:
		return t.Kind == ir.PointerKind || t.Kind == ir.TargetKind
	case bits > 0:
		return t.Scalar().Bits == bits && t.Lanes() == max(named.Lanes, 1) && (t.Scalar().Kind == ir.FloatKind) == named.Base.IsFloat()
	}
	return true
}

// samplerType is in the style of the image that a function takes first.
func (l lowerer) samplerType(fn *ir.Function) *ir.Type {
	const constantSpace = 2
	if fn.Params[0].Typ.Kind == ir.PointerKind {
		return l.Types.PointerTo(ir.I8, constantSpace)
	}
	return builtins.HandleType(l.Types, mangle.Sampler)
}

// constantOf returns an integer that is constant, or is loaded from a constant, and else nil.
func constantOf(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Inst); ok && in.Op == ir.OpLoad {
		if g, ok := in.Operands[0].(*ir.Global); ok && g.Constant && g.Elem == in.Typ {
			v = g.Init
		}
	}
	if _, isConstant := ir.IntValue(v); !isConstant {
		return nil
	}
	return v
}

package retarget

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// widenedMark is an attribute of each moved variable that holds a narrow pointer as a generic one.
const widenedMark = "tricc-widened"

func differentWidths(what string, args ...any) error {
	return fmt.Errorf("%s memory that holds local or private pointers, which have 4 bytes in code compiled for AMD and 8 in SPIR-V; compile both for spirv64, and link those objects",
		fmt.Sprintf(what, args...))
}

// checkVariables refuses one that is laid out for one kind of code and is used by the other, or that
// may lead from one kind to the other's narrow pointers.
func (h narrowHolders) checkVariables(m *ir.Module) error {
	native, moved := reachedFrom(m, false), reachedFrom(m, true)
	mayPoint := holders(mayBePointer)
	for _, g := range m.Globals {
		wasMoved := g.Attrs.Has(retargetedMark)
		isShared := native[g] && (moved[g] || wasMoved) || moved[g] && !wasMoved
		if isShared && (g.Attrs.Has(widenedMark) || h.holds(g.Elem) || len(h.spaces) > 0 && mayPoint(g.Elem)) {
			return differentWidths("variable %s is shared with code that was SPIR-V, and is or may lead to", builtins.SourceName(g.Name))
		}
	}
	return nil
}

// checkBuffers refuses kernels of both kinds, if a host could pass narrow pointers from one to the other.
func (h narrowHolders) checkBuffers(m *ir.Module) error {
	takesBuffer := func(fn *ir.Function) bool {
		isBuffer := func(p *ir.Param) bool { return p.Typ.Kind == ir.PointerKind && !isNarrow(p.Typ, m.Layout) }
		return fn.IsKernel() && fn.Attrs.Has(retargetedMark) && slices.ContainsFunc(fn.Params, isBuffer)
	}
	if i := slices.IndexFunc(m.Functions, takesBuffer); i >= 0 && h.inBuffer != nil {
		return differentWidths("kernel %s and %s may both be given", builtins.SourceName(m.Functions[i].Name), builtins.SourceName(h.inBuffer.Name))
	}
	return nil
}

// reachedFrom returns the variables that one kind of code names, and those whose addresses they start with.
func reachedFrom(m *ir.Module, moved bool) map[*ir.Global]bool {
	var named []*ir.Global
	for fn, in := range m.Instructions() {
		if fn.Attrs.Has(retargetedMark) == moved {
			named = append(named, ir.GlobalsIn(in.Operands...)...)
		}
	}
	reached := map[*ir.Global]bool{}
	for _, g := range xslices.Reach(func(g *ir.Global) []*ir.Global { return ir.GlobalsIn(g.Init) }, named...) {
		reached[g] = true
	}
	return reached
}

func mayBePointer(t *ir.Type) bool { return t.Scalar().Kind == ir.PointerKind || t.IsUnion() }

// holders returns a test for the types that have some kind of type in them.
func holders(is func(*ir.Type) bool) (holds func(*ir.Type) bool) {
	known := map[*ir.Type]bool{}
	holds = func(t *ir.Type) bool {
		answer, isKnown := known[t]
		if !isKnown {
			answer = is(t) || t.Kind == ir.ArrayKind && holds(t.Elem) || t.Kind == ir.StructKind && slices.ContainsFunc(t.Fields, holds)
			known[t] = answer
		}
		return answer
	}
	return holds
}

// narrowHolders tells where code that was compiled for the target keeps narrow pointers.
type narrowHolders struct {
	holds  func(*ir.Type) bool
	spaces map[int]bool
	// inBuffer is a function that has them in global or constant memory, other than in a variable.
	inBuffer *ir.Function
}

func spacesWithNarrowPointers(m *ir.Module) narrowHolders {
	const generic = 0
	h := narrowHolders{holds: holders(func(t *ir.Type) bool { return isNarrow(t, m.Layout) }), spaces: map[int]bool{}}
	for _, fn := range m.Functions {
		if fn.Attrs.Has(retargetedMark) {
			continue
		}
		for in := range fn.Instructions() {
			var address ir.Value
			var t *ir.Type
			switch in.Op {
			case ir.OpGetElementPtr:
				address, t = in.Operands[0], in.Elem
			case ir.OpLoad:
				address, t = in.Operands[0], in.Typ
			case ir.OpStore:
				address, t = in.Operands[1], in.Operands[0].Type()
			default:
				continue
			}
			// A variable that is just a pointer counts only if a call is given its address.
			address = uncast(address)
			if h.holds(t) && (in.Op == ir.OpGetElementPtr || variableType(address) == nil) {
				p := address.Type().Scalar()
				h.spaces[p.Space] = true
				if p.Space != generic && !isNarrow(p, m.Layout) && !isInVariable(address) {
					h.inBuffer = fn
				}
			}
		}
	}
	return h
}

// reachedBy reports an argument that may point to a narrow pointer.
func (h narrowHolders) reachedBy(arg ir.Value) bool {
	const generic = 0
	arg = uncast(arg)
	if t := variableType(arg); t != nil && h.holds(t) {
		return true
	}
	t := arg.Type()
	return t.Kind == ir.PointerKind && (h.spaces[t.Space] || h.spaces[generic] || t.Space == generic && len(h.spaces) > 0)
}

func isInVariable(address ir.Value) bool {
	for in, ok := address.(*ir.Inst); ok && in.Op == ir.OpGetElementPtr; in, ok = address.(*ir.Inst) {
		address = in.Operands[0]
	}
	_, isInst := address.(*ir.Inst)
	_, isParam := address.(*ir.Param)
	return !isInst && !isParam
}

// uncast looks through one cast, which is how clang 22 reaches its variables.
func uncast(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Inst); ok && in.Op == ir.OpAddrSpaceCast {
		return in.Operands[0]
	}
	return v
}

func variableType(v ir.Value) *ir.Type {
	if in, ok := v.(*ir.Inst); ok && in.Op == ir.OpAlloca {
		return in.Elem
	}
	return nil
}

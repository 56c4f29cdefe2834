package retarget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// Reconcile takes the text of linked modules, of which some may have been SPIR-V or have been moved by
// [Module]. It mends the calls between them where a module could not know enough of the others, and
// refuses those that would come out wrong. Other text is returned as it is.
func Reconcile(text string) (string, error) {
	if !strings.Contains(text, retargetedMark) && !strings.Contains(text, "!"+builtins.FromSPIRV) {
		return text, nil
	}
	m, err := ir.Parse(text)
	if err != nil {
		return "", err
	}
	callTwins(m)
	narrow := spacesWithNarrowPointers(m)
	for caller, call := range calls(m) {
		callee, isDirect := call.Operands[0].(*ir.Function)
		if !isDirect || len(callee.Blocks) == 0 {
			continue
		}
		const cure = "if they do, compile both for spirv64 and link those objects"
		isMixed := caller.Attrs.Has(retargetedMark) != callee.Attrs.Has(retargetedMark)
		switch {
		case call.Elem != callee.Sig && isMixed:
			return "", fmt.Errorf("%s calls %s as %s, but that is %s; make the declarations agree, or %s", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name), call.Elem, callee.Sig, cure)
		case call.Elem != callee.Sig && caller.Attrs.Has(retargetedMark):
			return "", fmt.Errorf("%s calls %s as %s, but that is %s; make the declarations agree", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name), call.Elem, callee.Sig)
		case isMixed && slices.ContainsFunc(call.Args(), narrow.reachedBy):
			return "", fmt.Errorf("%s may pass %s memory that holds local or private pointers, which have 4 bytes in code compiled for AMD and 8 in SPIR-V; compile both for spirv64, and link those objects",
				builtins.SourceName(caller.Name), builtins.SourceName(callee.Name))
		}
		// Not every producer of SPIR-V says that a narrow result is extended.
		for _, extension := range [...]string{"signext", "zeroext"} {
			if !callee.ResultAttrs.Has(extension) {
				call.Call.ResultAttrs = call.Call.ResultAttrs.Without(extension)
			}
		}
	}
	return ir.Print(m), nil
}

// callTwins redirects the calls that have turned out to be to kernels. SPIR-V imports a kernel like
// any function, and LLVM would take a call in the wrong convention to be unreachable.
func callTwins(m *ir.Module) {
	var found []*ir.Inst
	for _, call := range calls(m) {
		if callee, ok := call.Operands[0].(*ir.Function); ok && isKernel(callee.Conv) && !isKernel(call.Call.Conv) && len(callee.Blocks) > 0 {
			found = append(found, call)
		}
	}
	twins := map[string]*ir.Function{}
	for _, fn := range m.Functions {
		if kernel, isTwin := strings.CutPrefix(fn.Name, builtins.TwinPrefix); isTwin && len(fn.Blocks) > 0 {
			twins[kernel] = fn
		}
	}
	for _, call := range found {
		kernel := call.Operands[0].(*ir.Function)
		if twins[kernel.Name] == nil {
			twins[kernel.Name] = m.Split(kernel, builtins.TwinPrefix+kernel.Name)
		}
		call.Operands[0], call.Call.Conv = twins[kernel.Name], twins[kernel.Name].Conv
	}
}

// narrowHolders tells where code that was compiled for the target keeps narrow pointers.
type narrowHolders struct {
	layout *ir.Layout
	spaces map[int]bool
	types  map[*ir.Type]bool
}

func spacesWithNarrowPointers(m *ir.Module) narrowHolders {
	h := narrowHolders{m.Layout, map[int]bool{}, map[*ir.Type]bool{}}
	for _, fn := range m.Functions {
		if fn.Attrs.Has(retargetedMark) {
			continue
		}
		for in := range instructions(fn) {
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
			if address = uncast(address); h.holds(t) && (in.Op == ir.OpGetElementPtr || variableType(address) == nil) {
				h.spaces[address.Type().Scalar().Space] = true
			}
		}
	}
	return h
}

func (h narrowHolders) holds(t *ir.Type) bool {
	is, known := h.types[t]
	if !known {
		is = isNarrow(t, h.layout) || t.Kind == ir.ArrayKind && h.holds(t.Elem) || t.Kind == ir.StructKind && slices.ContainsFunc(t.Fields, h.holds)
		h.types[t] = is
	}
	return is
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

package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// matchPointers converts the pointers of a call whose caller and callee see them in different address spaces, or
// refuses it. One header may say both: a plain pointer is a private one in OpenCL C 1.2, and generic in other languages.
func (m module) matchPointers() error {
	mismatched := map[*ir.Inst]*ir.Function{}
	for caller, call := range m.Calls() {
		callee, isDirect := stripped(call.Operands[0]).(*ir.Function)
		if !isDirect || callee.Blocks == nil || !differInSpaces(call.Elem, callee.Sig) {
			continue
		}
		if !m.convertsPointer(callee.Sig.Elem, call.Typ) || !slices.EqualFunc(call.Elem.Fields, callee.Sig.Fields, m.convertsPointer) {
			return fmt.Errorf("%s calls %s as %s, but that is %s; make the declarations agree. A plain pointer leads only to private memory in OpenCL C 1.2, and anywhere with -cl-std=CL2.0 or in other languages",
				builtins.SourceName(caller.Name), builtins.SourceName(callee.Name), call.Elem, callee.Sig)
		}
		mismatched[call] = callee
	}
	if len(mismatched) == 0 {
		return nil
	}
	for _, fn := range m.Functions {
		results := map[ir.Value]ir.Value{}
		fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
			callee := mismatched[in]
			if callee == nil {
				return append(list, in)
			}
			convert := func(v ir.Value, to *ir.Type) ir.Value {
				if v.Type() == to {
					return v
				}
				list = append(list, ir.NewCast(ir.OpAddrSpaceCast, v, to))
				return list[len(list)-1]
			}
			call := ir.NewCall(callee, in.Args()...)
			call.Call, call.Meta = in.Call, in.Meta
			for i, t := range callee.Sig.Fields {
				call.Args()[i] = convert(call.Args()[i], t)
			}
			list = append(list, call)
			results[in] = convert(call, in.Typ)
			return list
		})
		fn.ReplaceUses(results)
	}
	return nil
}

// differInSpaces reports two types of a function that differ in the address spaces of pointers, and in nothing else.
func differInSpaces(a, b *ir.Type) bool {
	isAlike := func(a, b *ir.Type) bool {
		return a == b || a.Kind == ir.PointerKind && b.Kind == ir.PointerKind && a.Space != b.Space
	}
	return a != b && a.Variadic == b.Variadic && isAlike(a.Elem, b.Elem) && slices.EqualFunc(a.Fields, b.Fields, isAlike)
}

// convertsPointer allows any pointer to become a generic one, and that a global one, which has the same bits.
func (m module) convertsPointer(from, to *ir.Type) bool {
	spaces := m.Target.Spaces
	return from == to || to.Space == spaces.Generic || from.Space == spaces.Generic && to.Space == spaces.Global
}

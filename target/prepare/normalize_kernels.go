package prepare

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/llvm"
)

// markKernels makes a kernel of each function with the annotation that stands for device_kernel
// where clang lacks that attribute.
func (u unit) markKernels() error {
	at := slices.IndexFunc(u.Globals, func(g *ir.Global) bool { return g.Name == "llvm.global.annotations" })
	if at < 0 {
		return nil
	}
	list := u.Globals[at]
	entries := list.Init.(*ir.Const)
	var err error
	entries.Elems = slices.DeleteFunc(entries.Elems, func(entry ir.Value) bool {
		fields := entry.(*ir.Const).Elems
		fn, isFunction := stripped(fields[0]).(*ir.Function)
		if _, text := stringAt(fields[1]); !isFunction || text != "device_kernel\x00" {
			return false
		}
		if u.Target.Family == target.AMDGPU && !hasKernelConvention(fn) {
			err = fmt.Errorf("this clang has not made a kernel of %s; mark it with __attribute__((device_kernel))", Demangle(fn.Name))
		}
		if fn.Conv = ir.CallConv(u.Target.CallingConvention(target.Kernel).Name); fn.Visibility == "hidden" {
			fn.Visibility = "protected"
		}
		return true
	})
	if len(entries.Elems) == 0 {
		u.Globals = slices.Delete(u.Globals, at, at+1)
		return err
	}
	entries.Typ = u.Types.Array(len(entries.Elems), entries.Typ.Elem)
	list.Elem, list.Typ = entries.Typ, u.Types.PointerTo(entries.Typ, list.Typ.Space)
	return err
}

func (u unit) checkKernels() error {
	for _, fn := range u.Functions {
		hasResult := func(p *ir.Param) bool { return p.Attrs.Has("sret") }
		isHiddenCopy := func(p *ir.Param) bool {
			spaces := u.Target.Spaces
			return p.Typ.Kind == ir.PointerKind && p.Typ.Space == spaces.Private && spaces.Private != spaces.Generic && !p.Attrs.Has("byval")
		}
		switch {
		case !hasKernelConvention(fn):
		case fn.Sig.Elem != ir.Void || slices.ContainsFunc(fn.Params, hasResult):
			return fmt.Errorf("kernel %s returns a value; make it void, and store the result through a pointer", Demangle(fn.Name))
		case fn.Sig.Variadic && len(fn.Blocks) > 0:
			return fmt.Errorf("kernel %s takes a variable number of arguments, which no runtime can pass", Demangle(fn.Name))
		case slices.ContainsFunc(fn.Params, isHiddenCopy):
			return fmt.Errorf("kernel %s takes an object that a host cannot copy as bytes; make its class trivially copyable", Demangle(fn.Name))
		case fn.Linkage.IsLocal():
			return fmt.Errorf("kernel %s is static or in a namespace without a name, so no host could find it; give it external linkage", Demangle(fn.Name))
		}
	}
	return nil
}

// refuseKernelCalls works on text, since the IR that clang writes for such a call may not be valid.
func refuseKernelCalls(text string) error {
	outline, err := llvm.ReadOutline(text)
	if err != nil {
		return err
	}
	globals := outline.Globals()
	for _, e := range outline {
		for _, name := range e.Uses {
			if used := globals[name]; e.Kind == llvm.FunctionEntity && used != nil && used.HasKeyword(isKernel) {
				return fmt.Errorf("%s calls the kernel %s, which only a host can launch; move what they share into a function", Demangle(e.Name), Demangle(name))
			}
		}
	}
	return nil
}

// bindArguments gives a kernel the types that a host passes: a plain pointer is to global memory,
// and a bool is a byte.
func (u unit) bindArguments() error {
	for _, fn := range u.Functions {
		if !hasKernelConvention(fn) || len(fn.Blocks) == 0 {
			continue
		}
		var casts []*ir.Inst
		replaced, types := map[ir.Value]ir.Value{}, slices.Clone(fn.Sig.Fields)
		for i, old := range fn.Params {
			cast := &ir.Inst{Typ: old.Typ}
			switch {
			case old.Typ == ir.I1:
				cast.Op, types[i] = ir.OpTrunc, ir.I8
			case old.Typ.Kind == ir.PointerKind && old.Typ.Space == u.Target.Spaces.Generic && !old.Attrs.Has("byval"):
				cast.Op, types[i] = ir.OpAddrSpaceCast, u.Types.PointerTo(old.Typ.Elem, u.Target.Spaces.Global)
			default:
				continue
			}
			fn.Params[i] = &ir.Param{Name: old.Name, Typ: types[i], Attrs: old.Attrs}
			cast.Operands = []ir.Value{fn.Params[i]}
			casts, replaced[old] = append(casts, cast), cast
		}
		fn.ReplaceUses(replaced)
		insertAtStart(fn, casts)
		fn.Sig = u.Types.Func(fn.Sig.Elem, types, false)
		fn.Typ = u.Types.PointerTo(fn.Sig, fn.Typ.Space)
	}
	return nil
}

// shareTemplateKernels lets several files instantiate one kernel. Clang gives every instance the
// linkage of a plain definition, as it does a static kernel, whose namesakes must stay an error.
func (u unit) shareTemplateKernels() error {
	for _, fn := range u.Functions {
		if fn.Comdat != nil && fn.Linkage == llvm.External && !hasInternalName(fn.Name) {
			fn.Linkage = llvm.WeakODR
		}
	}
	return nil
}

// hasInternalName reports a symbol that is, or whose template arguments involve, something private to its file.
func hasInternalName(symbol string) bool {
	tree, err := demangle.ToAST(symbol)
	if err != nil || strings.Contains(symbol, "_GLOBAL__N_") || strings.Contains(symbol, "$_") {
		return true
	}
	// The mark of internal linkage is an L before an identifier, which the demangler drops.
	var identifiers []string
	tree.Traverse(func(node demangle.AST) bool {
		if name, ok := node.(*demangle.Name); ok {
			identifiers = append(identifiers, strconv.Itoa(len(name.Name))+name.Name, "@")
		}
		return true
	})
	skeleton := strings.NewReplacer(identifiers...).Replace(symbol)
	enumerator := regexp.MustCompile(`L@n?\d+E`)
	return strings.Contains(enumerator.ReplaceAllString(skeleton, ""), "L@")
}

package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// markKernels makes a kernel of each function with the annotation that stands for device_kernel
// where clang lacks that attribute.
func (m module) markKernels() (err error) {
	m.takeAnnotations("device_kernel", func(fn *ir.Function, _ ir.Value) {
		if m.Target.Family == target.AMDGPU && !fn.IsKernel() {
			err = fmt.Errorf("this clang has not made a kernel of %s; mark it with __attribute__((device_kernel))", builtins.SourceName(fn.Name))
		}
		fn.Conv = ir.ConventionFor(m.Target, target.Kernel)
		if fn.Visibility == "hidden" {
			fn.Visibility = "protected"
		}
	})
	return err
}

// adoptRegisterLimits turns the annotation that stands for CUDA's __maxnreg__ into the back end's own.
func (m module) adoptRegisterLimits() (err error) {
	annotations, limited := m.Annotations(), map[*ir.Function]bool{}
	m.takeAnnotations("tricc.maxnreg", func(fn *ir.Function, arguments ir.Value) {
		most, _ := ir.IntValue(stripped(arguments).(*ir.Global).Init.(*ir.Const).Member(0))
		switch name := builtins.SourceName(fn.Name); {
		case most < 1:
			err = fmt.Errorf("%s has __maxnreg__(%d); the number of registers must be positive", name, most)
		case fn.ThreadLimit("maxntid", annotations[fn]) != nil:
			err = fmt.Errorf("kernel %s has both __maxnreg__ and __launch_bounds__, which each limit its registers; keep one", name)
		case !limited[fn]:
			limited[fn] = true
			m.AddMetadata(ir.NVVMAnnotations, ir.NewTuple(fn, ir.MetaString("maxnreg"), ir.NewInt(ir.I32, most)))
		}
	})
	return err
}

// takeAnnotations removes each __attribute__((annotate)) of a function that has some text, and visits it.
func (m module) takeAnnotations(wanted string, visit func(fn *ir.Function, arguments ir.Value)) {
	at := slices.IndexFunc(m.Globals, func(g *ir.Global) bool { return g.Name == "llvm.global.annotations" })
	if at < 0 {
		return
	}
	list := m.Globals[at]
	entries := list.Init.(*ir.Const)
	entries.Elems = slices.DeleteFunc(entries.Elems, func(entry ir.Value) bool {
		fields := entry.(*ir.Const).Elems
		fn, isFunction := stripped(fields[0]).(*ir.Function)
		if _, text := stringAt(fields[1]); !isFunction || text != wanted+"\x00" {
			return false
		}
		visit(fn, fields[len(fields)-1])
		return true
	})
	if len(entries.Elems) == 0 {
		m.Globals = slices.Delete(m.Globals, at, at+1)
		return
	}
	entries.Typ = m.Types.Array(len(entries.Elems), entries.Typ.Elem)
	list.Elem, list.Typ = entries.Typ, m.Types.PointerTo(entries.Typ, list.Typ.Space)
}

func (m module) checkKernels() error {
	for _, fn := range m.Functions {
		hasResult := func(p *ir.Param) bool { return p.Attrs.Has("sret") }
		isHiddenCopy := func(p *ir.Param) bool {
			spaces := m.Target.Spaces
			return p.Typ.Kind == ir.PointerKind && p.Typ.Space == spaces.Private && spaces.Private != spaces.Generic && !p.Attrs.Has("byval")
		}
		switch {
		case !fn.IsKernel():
		case fn.Sig.Elem != ir.Void || slices.ContainsFunc(fn.Params, hasResult):
			return fmt.Errorf("kernel %s returns a value; make it void, and store the result through a pointer", builtins.SourceName(fn.Name))
		case fn.Sig.Variadic && len(fn.Blocks) > 0:
			return fmt.Errorf("kernel %s takes a variable number of arguments, which no runtime can pass", builtins.SourceName(fn.Name))
		case slices.ContainsFunc(fn.Params, isHiddenCopy):
			return fmt.Errorf("kernel %s takes an object that a host cannot copy as bytes; make its class trivially copyable", builtins.SourceName(fn.Name))
		case fn.Linkage.IsLocal():
			return fmt.Errorf("kernel %s is static or in a namespace without a name, so no host could find it; give it external linkage", builtins.SourceName(fn.Name))
		}
	}
	return nil
}

func (m module) checkKernelCalls() error {
	graph, isKernel := m.SymbolGraph(), map[*ir.Symbol]bool{}
	for _, fn := range m.Functions {
		isKernel[&fn.Symbol] = fn.IsKernel()
	}
	for _, fn := range m.Functions {
		for _, used := range graph[&fn.Symbol] {
			if isKernel[used] {
				return fmt.Errorf("%s calls the kernel %s, which only a host can launch; move what they share into a function", builtins.SourceName(fn.Name), builtins.SourceName(used.Name))
			}
		}
	}
	return nil
}

// bindArguments gives a kernel the types that a host passes: a plain pointer is to global memory,
// and a bool is a byte.
func (m module) bindArguments() {
	for _, fn := range m.Kernels() {
		var casts []*ir.Inst
		replaced, types := map[ir.Value]ir.Value{}, slices.Clone(fn.Sig.Fields)
		for i, old := range fn.Params {
			cast := &ir.Inst{Typ: old.Typ}
			switch {
			case old.Typ == ir.I1:
				cast.Op, types[i] = ir.OpTrunc, ir.I8
			case old.Typ.Kind == ir.PointerKind && old.Typ.Space == m.Target.Spaces.Generic && !old.Attrs.Has("byval"):
				cast.Op, types[i] = ir.OpAddrSpaceCast, m.Types.PointerTo(old.Typ.Elem, m.Target.Spaces.Global)
			default:
				continue
			}
			fn.Params[i] = &ir.Param{Name: old.Name, Typ: types[i], Attrs: old.Attrs}
			cast.Operands = []ir.Value{fn.Params[i]}
			casts, replaced[old] = append(casts, cast), cast
		}
		fn.ReplaceUses(replaced)
		insertAtStart(fn, casts)
		fn.Sig = m.Types.Func(fn.Sig.Elem, types, false)
		fn.Typ = m.Types.PointerTo(fn.Sig, fn.Typ.Space)
	}
}

// shareTemplates gives instances the linkage that they have in C++. Clang takes a file to be the whole program: it makes
// a kernel a plain definition, as it does a static one, whose namesakes must stay an error, and hides an explicit instance.
func (m module) shareTemplates() {
	share := func(s *ir.Symbol) {
		if s.Comdat != nil && (s.Linkage == ir.External || s.Linkage == ir.Internal) && !mangle.IsInternal(s.Name) {
			s.Linkage = ir.WeakODR
		}
	}
	for _, fn := range m.Functions {
		share(&fn.Symbol)
	}
	for _, g := range m.Globals {
		share(&g.Symbol)
	}
}

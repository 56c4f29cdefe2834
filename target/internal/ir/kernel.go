package ir

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/xslices"
)

// NVVMAnnotations lists what LLVM before 21 says of NVIDIA's kernels. Newer releases still read it.
const NVVMAnnotations = "nvvm.annotations"

// IsKernel reports the convention of any target's kernels.
func (c CallConv) IsKernel() bool { return target.ConventionOf(string(c)) == target.Kernel }

// ConventionFor returns a target's form of a convention.
func ConventionFor(t target.Target, c target.Convention) CallConv {
	if keyword := t.CallingConvention(c).Name; keyword != "ccc" {
		return CallConv(keyword)
	}
	return ""
}

// IsKernel reports a function that a host can launch. Before LLVM 20, one for NVIDIA may have only an
// annotation to show for it.
func (f *Function) IsKernel() bool { return f.annotated || f.Conv.IsKernel() }

// Kernels returns those that the module defines.
func (m *Module) Kernels() (kernels []*Function) {
	for _, f := range m.Functions {
		if f.IsKernel() && len(f.Blocks) > 0 {
			kernels = append(kernels, f)
		}
	}
	return kernels
}

// Demote makes a plain function of a kernel.
func (m *Module) Demote(f *Function) {
	f.Conv, f.annotated = "", false
	for i, named := range m.Named {
		m.Named[i].Nodes = slices.DeleteFunc(named.Nodes, func(n *Node) bool { return slices.Contains(n.Elems, Value(f)) })
	}
}

// Annotations returns the numbers in [NVVMAnnotations], by function and key.
func (m *Module) Annotations() map[*Function]map[string]int64 {
	all := map[*Function]map[string]int64{}
	for _, node := range m.Metadata(NVVMAnnotations) {
		for i := 1; i+1 < len(node.Elems); i += 2 {
			f, isFunction := node.Elems[0].(*Function)
			if !isFunction {
				break
			}
			if all[f] == nil {
				all[f] = map[string]int64{}
			}
			key, _ := node.Elems[i].(MetaString)
			all[f][string(key)], _ = IntValue(node.Elems[i+1])
		}
	}
	return all
}

func (m *Module) markAnnotatedKernels() {
	for f, numbers := range m.Annotations() {
		f.annotated = numbers["kernel"] == 1
	}
}

// FirstKernels maps each symbol to the first kernel that reaches it.
func (m *Module) FirstKernels() map[*Symbol]*Symbol {
	roots := xslices.Map(m.Kernels(), func(f *Function) *Symbol { return &f.Symbol })
	return m.SymbolGraph().Reach(roots)
}

// ThreadLimit returns the sizes that NVIDIA's back end is given for a directive such as "reqntid", by an
// attribute or by the kernel's [Module.Annotations]. It returns nil if there are none.
func (f *Function) ThreadLimit(directive string, annotations map[string]int64) (sizes []int64) {
	if f.Attrs.Has("nvvm." + directive) {
		return f.Attrs.Ints("nvvm." + directive)
	}
	for i, axis := range "xyz" {
		if size, ok := annotations[directive+string(axis)]; ok {
			sizes = append(append(sizes, slices.Repeat([]int64{1}, i-len(sizes))...), size)
		}
	}
	return sizes
}

package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/triples"
)

// labelHandles records which arguments of NVIDIA's kernels are images and samplers.
func (m module) labelHandles() {
	var labels []builtins.Label
	for _, fn := range m.Kernels() {
		types, accesses := fn.Meta.Get("kernel_arg_base_type").Strings(), fn.Meta.Get("kernel_arg_access_qual").Strings()
		for i := range min(len(types), len(accesses), len(fn.Params)) {
			isImage := accesses[i] != "none" && strings.HasPrefix(types[i], "image")
			if isImage {
				describeDescriptor(fn.Params[i])
			}
			if isImage || types[i] == "sampler_t" {
				labels = append(labels, builtins.Label{Kernel: fn.Name, Index: i, Access: accesses[i], Type: types[i]})
			}
		}
	}
	m.addLabels(labels)
}

// labelDeclarations keeps the names that -cl-kernel-arg-info asks for, with their types, as the other targets do.
// Whether NVIDIA's OpenCL loads a module with such variables is not known.
func (m module) labelDeclarations() {
	if m.Target.Triple.OS == triples.NVCL {
		return
	}
	var labels []builtins.Label
	for _, fn := range m.Kernels() {
		names, types, qualifiers := fn.Meta.Get("kernel_arg_name"), fn.Meta.Get("kernel_arg_type"), fn.Meta.Get("kernel_arg_type_qual")
		if names == nil || len(names.Elems) != len(fn.Params) {
			continue
		}
		for i := range fn.Params {
			labels = append(labels, builtins.Declaration{Name: names.Text(i), Type: types.Text(i), Qualifiers: qualifiers.Text(i)}.Label(fn.Name, i))
		}
	}
	m.addLabels(labels)
}

// addLabels leaves out those that the module has from an earlier build.
func (m module) addLabels(labels []builtins.Label) {
	has := map[string]bool{}
	for _, g := range m.Globals {
		has[g.Name] = true
	}
	for _, label := range labels {
		if !has[label.Symbol()] {
			m.AddGlobal(label.Symbol(), ir.I8, m.Target.Spaces.Global).Init = ir.NewZero(ir.I8)
		}
	}
}

// describeDescriptor tells the optimiser that a kernel's image points to a descriptor that does not
// change. Otherwise each read of a pixel loads and decodes it again, even in a loop.
func describeDescriptor(image *ir.Param) {
	// LLVM refuses readonly beside the last two, which an earlier optimisation may have added.
	if image.Typ.Kind != ir.PointerKind || slices.ContainsFunc([]string{"dereferenceable", "readnone", "writeonly"}, image.Attrs.Has) {
		return
	}
	for _, a := range []ir.Attr{{Key: "noalias"}, {Key: "readonly"}, {Key: "align", Value: "8"}, {Key: "dereferenceable", Value: "48"}} {
		image.Attrs = image.Attrs.With(a)
	}
}

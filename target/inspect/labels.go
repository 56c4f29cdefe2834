package inspect

import (
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/internal/builtins"
)

// applyLabels turns the symbols with which tricc marks images, samplers, local pointers and declarations into facts about arguments.
func (p *Program) applyLabels() {
	kernels := make(map[string][]Argument, len(p.Kernels))
	for _, k := range p.Kernels {
		kernels[k.Name] = k.Arguments
	}
	p.Exports = slices.DeleteFunc(p.Exports, func(e Export) bool {
		label, isLabel := builtins.LabelOf(e.Name)
		if arguments := kernels[label.Kernel]; isLabel && label.Index < len(arguments) {
			arguments[label.Index].apply(label)
		}
		return isLabel
	})
}

func (a *Argument) apply(label builtins.Label) {
	if d, ok := label.Declaration(); ok {
		a.setFromSource("kernel_arg_name", d.Name)
		a.setFromSource("kernel_arg_type", d.Type)
		a.setFromSource("kernel_arg_type_qual", d.Qualifiers)
		return
	}
	if label.Access == builtins.LocalLabel {
		a.Kind, a.AddressSpace = Pointer, Local
		a.PointeeAlign, _ = strconv.ParseInt(label.Type, 10, 64)
		if a.Size != nil {
			a.Align = *a.Size
		}
		return
	}
	a.Kind, a.Type, a.AddressSpace, a.PointeeAlign = handleKind(label.Type, "", label.Access), label.Type, "", 0
	a.setFromSource("kernel_arg_access_qual", label.Access)
}

package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// limitRegisters leaves alone a kernel that states its own needs, as ptxas does for its option.
func (m module) limitRegisters() {
	if m.MaxRegisters == 0 {
		return
	}
	annotations := m.Annotations()
	var nodes []*ir.Node
	for _, fn := range m.Kernels() {
		own := annotations[fn]
		if own["maxnreg"] == 0 && !fn.Attrs.Has("nvvm.maxnreg") && fn.ThreadLimit("maxntid", own) == nil {
			nodes = append(nodes, ir.NewTuple(fn, ir.MetaString("maxnreg"), ir.NewInt(ir.I32, int64(m.MaxRegisters))))
		}
	}
	m.AddMetadata(ir.NVVMAnnotations, nodes...)
}

// restrictArguments is as if each pointer that a kernel takes were __restrict__.
func (m module) restrictArguments() {
	if !m.RestrictArguments {
		return
	}
	for _, fn := range m.Kernels() {
		for _, p := range fn.Params {
			if p.Typ.Kind == ir.PointerKind && !slices.ContainsFunc([]string{"byval", "byref"}, p.Attrs.Has) {
				p.Attrs = p.Attrs.With(ir.Attr{Key: "noalias"})
			}
		}
	}
}

package ir

import (
	"slices"
	"strings"
)

// Clone adds a plain internal function with a copy of another's body. It has no debug information,
// as one subprogram may describe only one function.
func (m *Module) Clone(fn *Function, name string) *Function {
	twin, copies := m.AddFunction(name, fn.Sig), map[Value]Value{}
	twin.Linkage, twin.Attrs, twin.ResultAttrs = Internal, fn.Attrs, fn.ResultAttrs
	if !fn.IsKernel() {
		twin.Conv = fn.Conv
	}
	for i, param := range fn.Params {
		twin.Params[i].Attrs, copies[param] = param.Attrs, twin.Params[i]
	}
	for _, block := range fn.Blocks {
		b := &Block{Name: block.Name}
		twin.Blocks, copies[block] = append(twin.Blocks, b), b
		for _, in := range block.Insts {
			if callee := in.Callee(); callee == nil || !strings.HasPrefix(callee.Name, "llvm.dbg.") {
				b.Insts = append(b.Insts, in.undescribedCopy())
				copies[in] = b.Insts[len(b.Insts)-1]
			}
		}
	}
	twin.ReplaceUses(copies)
	return twin
}

func (in *Inst) undescribedCopy() *Inst {
	c := *in
	c.place, c.Operands, c.Records = place{}, slices.Clone(in.Operands), nil
	c.Meta = slices.DeleteFunc(slices.Clone(in.Meta), func(a Attachment) bool { return a.Kind == "dbg" || a.Kind == "DIAssignID" })
	if in.Call != nil {
		site := *in.Call
		site.ArgAttrs, site.Bundles = slices.Clone(site.ArgAttrs), slices.Clone(site.Bundles)
		for i := range site.Bundles {
			site.Bundles[i].Operands = slices.Clone(site.Bundles[i].Operands)
		}
		c.Call = &site
	}
	return &c
}

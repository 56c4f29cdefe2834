package pass

import (
	"slices"
	"strconv"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/triples"
)

const dynamicShared = "__tricc_dynamic_shared"

// offsetLocalArguments has a kernel for CUDA take each local pointer as an offset into the launch's
// dynamic shared memory. The driver refuses a whole module for one parameter that points to shared
// memory, and only the kernel can tell where that memory starts.
func (m module) offsetLocalArguments() {
	space := m.Target.Spaces.Local
	isLocal := func(t *ir.Type) bool { return t.Kind == ir.PointerKind && t.Space == space }
	kernels := slices.DeleteFunc(m.Kernels(), func(fn *ir.Function) bool { return !slices.ContainsFunc(fn.Sig.Fields, isLocal) })
	if len(kernels) == 0 || m.Target.Triple.OS == triples.NVCL {
		return
	}
	memory := m.AddGlobal(dynamicShared, m.Types.Array(0, ir.I8), space)
	memory.Align = 128 // that of long16
	offsetType := m.Types.Int(m.Layout.PointerBits(space))
	// With integers, the optimiser does not take the pointer to stay within that array. A kernel that
	// calls another may pass it any local memory.
	base := ir.NewExpr(ir.NewCast(ir.OpPtrToInt, memory, offsetType))

	var labels []builtins.Label
	former := map[ir.Value]*ir.Type{}
	for _, fn := range kernels {
		prologue := builder{module: m, fn: fn, block: &ir.Block{}}
		pointers, types := map[ir.Value]ir.Value{}, slices.Clone(fn.Sig.Fields)
		for i, p := range fn.Params {
			if isLocal(p.Typ) {
				align := max(1, p.Attrs.Int("align"))
				memory.Align = max(memory.Align, align)
				labels = append(labels, builtins.Label{Kernel: fn.Name, Index: i, Access: builtins.LocalLabel, Type: strconv.FormatInt(align, 10)})
				fn.Params[i], types[i] = &ir.Param{Name: p.Name, Typ: offsetType}, offsetType
				pointers[p] = prologue.convert(ir.OpIntToPtr, prologue.emit(ir.OpAdd, offsetType, base, fn.Params[i]), p.Typ)
			}
		}
		fn.ReplaceUses(pointers)
		// An earlier optimisation may have found that it touches only what its arguments point to.
		fn.Attrs = fn.Attrs.Without("memory", "argmemonly", "inaccessiblemem_or_argmemonly")
		former[fn], fn.Sig = fn.Sig, m.Types.Func(fn.Sig.Elem, types, false)
		insertAtStart(fn, prologue.block.Insts)
	}
	m.addLabels(labels)

	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpCall || former[in.Operands[0]] != in.Elem {
			return nil
		}
		in.Elem, in.Call.ArgAttrs = in.Operands[0].(*ir.Function).Sig, slices.Clone(in.Call.ArgAttrs)
		for i, arg := range in.Args() {
			if isLocal(arg.Type()) {
				in.Args()[i] = b.emit(ir.OpSub, offsetType, b.convert(ir.OpPtrToInt, arg, offsetType), base)
				if i < len(in.Call.ArgAttrs) {
					in.Call.ArgAttrs[i] = nil
				}
			}
		}
		return nil
	})
}

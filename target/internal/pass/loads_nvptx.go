package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// widestAccess is the bytes that one load or store of NVIDIA's moves.
const widestAccess = 16

// copyInRegisters turns the copy of a small struct, such as a float4, into loads and then stores. LLVM joins those into vectors, and
// marks the loads if the source is read-only. For llvm.memcpy it does neither.
func (m module) copyInRegisters() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "memcpy") || b.fn.Attrs.Has("optnone") {
			return nil
		} else if isVolatile, _ := ir.IntValue(in.Args()[3]); isVolatile != 0 {
			return nil
		}
		to, from := in.Args()[0], in.Args()[1]
		size, _ := ir.IntValue(in.Args()[2])
		toAlign, fromAlign := max(in.ArgAttrs(0).Int("align"), 1), max(in.ArgAttrs(1).Int("align"), 1)
		longest := int64(4 * widestAccess)
		if align := min(toAlign, fromAlign); align == 4 && m.Target.PointerBits == 64 {
			longest = 2 * widestAccess
		} else if align < widestAccess {
			return nil
		}
		word := m.wordFor(in, min(toAlign, fromAlign))
		if word == nil || size <= 8 || size > longest || size%m.Layout.Size(word) != 0 {
			return nil
		}
		step := m.Layout.Size(word)
		var words []ir.Value
		for offset := int64(0); offset < size; offset += step {
			words = append(words, b.loadAt(from, word, offset, fromAlign))
		}
		for i, v := range words {
			b.store(v, b.offset(to, i64(i*int(step))), alignmentAt(int64(i)*step, toAlign))
		}
		return words[0] // in place of a call that has no uses
	})
}

// wordFor returns the type in which to make a copy, or nil if it is better left alone.
func (m module) wordFor(transfer *ir.Inst, align int64) *ir.Type {
	to, from := transfer.Args()[0], transfer.Args()[1]
	isPointer := func(t *ir.Type) bool { return t.Kind == ir.PointerKind }
	isNarrow := func(t *ir.Type) bool { return !t.IsAggregate() && m.Layout.Size(t.Scalar()) < 4 }
	// A word is poison if any of its members is, such as a conversion out of range. So it is to hold only one.
	switch {
	case leadsThrough(to, isPointer), leadsThrough(from, isPointer): // an integer would hide its space
		return nil
	case isVariable(from) && (isVariable(to) || leadsThrough(from, isNarrow)): // the optimiser splits that by members
		return nil
	case isVariable(to) && isTable(from): // and reads that in the variable's place, whatever the index
		return nil
	case align == 4 || !hasLongMembers(transfer):
		return ir.I32
	}
	return ir.I64
}

// hasLongMembers reports a copy of a struct whose members all have 8 bytes. Clang gives the offset, size and type of each.
func hasLongMembers(transfer *ir.Inst) bool {
	members := transfer.Meta.Get("tbaa.struct")
	if members == nil {
		return false
	}
	for i := 1; i < len(members.Elems); i += 3 {
		if size, _ := ir.IntValue(members.Elems[i]); size != 8 {
			return false
		}
	}
	return true
}

func isVariable(address ir.Value) bool {
	base, _ := stepsTo(address)
	in := ir.Definition(base)
	return in != nil && in.Op == ir.OpAlloca
}

func isTable(address ir.Value) bool {
	base, _ := stepsTo(address)
	g, _ := base.(*ir.Global)
	return g != nil && g.Constant
}

// leadsThrough reports whether an address is computed through a type that has a certain part.
func leadsThrough(address ir.Value, picks func(*ir.Type) bool) bool {
	base, steps := stepsTo(address)
	return slices.ContainsFunc(append(steps, ir.Definition(base)), func(in *ir.Inst) bool {
		return in != nil && in.Elem != nil && in.Op != ir.OpCall && hasPart(in.Elem, picks)
	})
}

// settleKernels hides from LLVM that another definition may replace an instance of a template, or it would not infer which of
// the kernel's pointers are read-only. Only the kernel's own code gains by that, as no function calls it.
func (m module) settleKernels() {
	for _, fn := range m.Kernels() {
		if fn.Linkage != ir.WeakODR {
			continue
		}
		if fn.Linkage = ir.External; !m.Whole {
			m.needs.WeakKernels = append(m.needs.WeakKernels, fn.Name)
		}
	}
}

// readOnly names the prelude's namespace that has the loads of __ldg, and the alias scope that marks them from then on.
// The scope means nothing to LLVM, which keeps it on a load, and drops it from one that it merges with an unmarked one.
const readOnly = "__tricc_read_only"

// noteReadOnlyLoads leaves them ordinary for the optimiser, since an address may yet turn out to be in memory that is written.
func (m module) noteReadOnlyLoads() {
	scopes := ir.NewTuple(ir.NewTuple(ir.MetaString(readOnly), ir.NewTuple(ir.MetaString("tricc"))))
	for fn, in := range m.Instructions() {
		if in.Op == ir.OpLoad && mangle.InNamespace(fn.Name, readOnly) && !isVariable(in.Operands[0]) {
			in.Meta = append(slices.Clone(in.Meta), ir.Attachment{Kind: "alias.scope", Node: scopes})
		}
	}
}

// keepReadOnlyLoadsWhole hides the uses of what __ldg loads, the prelude's or clang's. If the optimiser saw them take it
// apart, it would load each part, with no mark.
func (m module) keepReadOnlyLoadsWhole() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		isClangs := in.Op == ir.OpLoad && in.Meta.Get("invariant.load") != nil && in.Operands[0].Type().Space == m.Target.Spaces.Global
		if !isClangs && !isReadOnlyLoad(in) {
			return nil
		}
		load := b.emit(ir.OpLoad, in.Typ, in.Operands...)
		load.Flags, load.Align, load.Ordering, load.Scope, load.Meta = in.Flags, in.Align, in.Ordering, in.Scope, in.Meta
		return b.emit(ir.OpFreeze, in.Typ, load)
	})
}

func isReadOnlyLoad(in *ir.Inst) bool {
	scopes := in.Meta.Get("alias.scope")
	return in.Op == ir.OpLoad && scopes != nil && slices.ContainsFunc(scopes.Elems, func(v ir.Value) bool {
		scope, _ := v.(*ir.Node)
		return scope.Text(0) == readOnly
	})
}

func (m module) hasReadOnlyLoad() bool { return m.hasInstruction(isReadOnlyLoad) }

// useReadOnlyCache gives ld.global.nc to those whose addresses have proved to be global.
func (m module) useReadOnlyCache() {
	for _, in := range m.Instructions() {
		if isReadOnlyLoad(in) && in.Operands[0].Type().Space == m.Target.Spaces.Global && in.Meta.Get("invariant.load") == nil {
			in.Meta = append(slices.Clone(in.Meta), ir.Attachment{Kind: "invariant.load", Node: ir.NewTuple()})
		}
	}
}

// loadAt loads from some bytes past an address of some alignment.
func (b builder) loadAt(address ir.Value, t *ir.Type, offset, align int64) *ir.Inst {
	return b.add(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{b.offset(address, i64(int(offset)))}, Align: alignmentAt(offset, align)})
}

func alignmentAt(offset, align int64) int64 { return (align | offset) & -(align | offset) }

package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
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
		// The optimiser splits a copy between variables by itself. No pointer is to pass through an integer, which would hide its space.
		word := ir.I64
		if min(toAlign, fromAlign) == 4 && m.Target.PointerBits == 64 {
			word = ir.I32
		} else if min(toAlign, fromAlign) < widestAccess {
			return nil
		}
		step := m.Layout.Size(word)
		if size <= 8 || size > 8*step || size%step != 0 || isVariable(to) && isVariable(from) || copiesPointer(in) {
			return nil
		}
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

func isVariable(address ir.Value) bool {
	base, _ := stepsTo(address)
	in := ir.Definition(base)
	return in != nil && in.Op == ir.OpAlloca
}

// copiesPointer goes by the types through which a copy's addresses are computed.
func copiesPointer(transfer *ir.Inst) bool {
	for _, address := range transfer.Args()[:2] {
		base, steps := stepsTo(address)
		for _, in := range append(steps, ir.Definition(base)) {
			if in != nil && in.Elem != nil && in.Op != ir.OpCall && hasPart(in.Elem, func(t *ir.Type) bool { return t.Kind == ir.PointerKind }) {
				return true
			}
		}
	}
	return false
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

// keepReadOnlyLoadsWhole hides the uses of what __ldg loads. If the optimiser saw them take it apart, it would load each part, with no mark.
func (m module) keepReadOnlyLoadsWhole() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpLoad || in.Meta.Get("invariant.load") == nil || in.Operands[0].Type().Space != m.Target.Spaces.Global {
			return nil
		}
		load := b.emit(ir.OpLoad, in.Typ, in.Operands...)
		load.Flags, load.Align, load.Ordering, load.Scope, load.Meta = in.Flags, in.Align, in.Ordering, in.Scope, in.Meta
		return b.emit(ir.OpFreeze, in.Typ, load)
	})
}

// loadAt loads from some bytes past an address of some alignment.
func (b builder) loadAt(address ir.Value, t *ir.Type, offset, align int64) *ir.Inst {
	return b.add(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{b.offset(address, i64(int(offset)))}, Align: alignmentAt(offset, align)})
}

func alignmentAt(offset, align int64) int64 { return (align | offset) & -(align | offset) }

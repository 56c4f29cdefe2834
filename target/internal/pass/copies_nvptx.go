package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// largeCopy is the size from which NVIDIA's code generator copies with a loop.
const largeCopy = 128

// holdLargeValues keeps a large value that is loaded only to be stored in registers. A loop in
// the store's place would read the memory too late, or after its own writes.
func (m module) holdLargeValues() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpStore {
			return nil
		}
		load, ok := in.Operands[0].(*ir.Inst)
		if !ok || load.Op != ir.OpLoad || !m.isLarge(load.Typ) {
			return nil
		}
		// An array or struct that is stored at once cannot overlap in part, and may be too large for registers.
		if before := b.block.Insts; !load.Typ.IsAggregate() || len(before) == 0 || before[len(before)-1] != load {
			in.Operands[0] = b.emit(ir.OpFreeze, load.Typ, load)
		}
		return nil
	})
}

func (m module) isLarge(t *ir.Type) bool { return m.Layout.StoreSize(t) >= largeCopy }

// moveInOneSpace fixes llvm.memmove between address spaces. Its loop needs to compare the two pointers.
func (m module) moveInOneSpace() {
	const parameters = 101 // the address space of a kernel's
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "memmove") || !mayBeLarge(in) || in.Args()[0].Type() == in.Args()[1].Type() {
			return nil
		}
		name, args := "memcpy", in.Args() // what is never written cannot overlap
		if from := args[1].Type().Space; from != m.Target.Spaces.Constant && from != parameters {
			name, args[0], args[1] = "memmove", b.convert(ir.OpAddrSpaceCast, args[0], m.generic()), b.convert(ir.OpAddrSpaceCast, args[1], m.generic())
		}
		call := b.call(ir.IntrinsicName(name, ir.TypesOf(args[:3])...), ir.Void, args...)
		call.Call = in.Call // for the alignments
		return call
	})
}

func mayBeLarge(transfer *ir.Inst) bool {
	size, known := ir.IntValue(transfer.Args()[2])
	return !known || size >= largeCopy
}

// hasLargeCopy reports what the optimiser may turn into a large load, or a large llvm.memmove.
func (m module) hasLargeCopy() bool {
	return m.hasInstruction(func(in *ir.Inst) bool {
		if in.Op == ir.OpCall && slices.ContainsFunc(in.Call.ArgAttrs, func(a ir.Attrs) bool { return a.Has("byval") && m.isLarge(a.Type("byval")) }) {
			return true
		}
		return m.isLarge(in.Typ) || callsIntrinsic(in, "memcpy", "memmove") && mayBeLarge(in)
	})
}

// loadBytesSingly takes apart the loads of char16 that are not aligned, which would be made as if they were.
func (m module) loadBytesSingly() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpLoad || !hasPart(in.Typ, isByteVector) || isByteVector(in.Typ) && in.Align >= 16 {
			return nil
		}
		return b.loadPart(in, in.Typ, 0)
	})
}

// loadBytesApart takes apart the loads of vectors of bytes, in a block that also loads a vector of shorts.
// Both have 16-bit registers, by which alone the selector tells one load from another.
func (m module) loadBytesApart() {
	loadsLanes := func(in *ir.Inst, lane *ir.Type) bool {
		return in.Op == ir.OpLoad && in.Typ.Kind == ir.VectorKind && in.Typ.Elem == lane
	}
	hasShorts := map[*ir.Block]bool{}
	for _, fn := range m.Functions {
		for _, block := range fn.Blocks {
			hasShorts[block] = slices.ContainsFunc(block.Insts, func(in *ir.Inst) bool { return loadsLanes(in, ir.I16) })
		}
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !hasShorts[b.block] || !loadsLanes(in, ir.I8) {
			return nil
		}
		var bytes ir.Value = ir.NewPoison(in.Typ)
		for i := range in.Typ.Len {
			bytes = b.emit(ir.OpInsertElement, in.Typ, bytes, b.loadPart(in, ir.I8, int64(i)), i32(i))
		}
		return bytes
	})
}

func isByteVector(t *ir.Type) bool { return t.Lanes() >= 16 && t.Elem == ir.I8 }

// loadPart loads what lies at some offset in a wider load, member by member as far as it has such vectors.
func (b builder) loadPart(whole *ir.Inst, t *ir.Type, offset int64) ir.Value {
	if !hasPart(t, isByteVector) {
		part := b.loadAt(whole.Operands[0], t, offset, whole.Align)
		part.Flags = whole.Flags
		return part
	}
	var value ir.Value = ir.NewPoison(t)
	for i := range t.Members() {
		member := b.loadPart(whole, t.Member(i), offset+b.Layout.MemberOffset(t, i))
		if t.IsAggregate() {
			value = b.add(&ir.Inst{Op: ir.OpInsertValue, Typ: t, Operands: []ir.Value{value, member}, Indices: []int{i}})
		} else {
			value = b.emit(ir.OpInsertElement, t, value, member, i32(i))
		}
	}
	return value
}

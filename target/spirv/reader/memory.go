package reader

import (
	"cmp"
	"math/bits"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// pointeeOf returns the type that a value points to.
func (f *function) pointeeOf(pointer spirv.ID) *ir.Type { return f.pointee(f.Def(pointer).Type) }

// derive notes that a result points into the same object as the first operand.
func (f *function) derive(in *spirv.Inst) {
	if f.isVolatile(in.ID(0)) {
		f.volatile[in.Result] = true
	}
}

func (f *function) isVolatile(pointer spirv.ID) bool {
	return f.volatile[pointer] || f.Has(pointer, spec.DecorationVolatile)
}

func (f *function) alloca(t *ir.Type, align int64) ir.Value {
	return f.inPrologue(func() ir.Value {
		return f.emit(&ir.Inst{Op: ir.OpAlloca, Typ: f.pointerType(spec.StorageClassFunction), Elem: t, Align: align})
	})
}

// privateCopy stores a value in a new variable, and returns its address.
func (f *function) privateCopy(v ir.Value) ir.Value {
	p := f.alloca(v.Type(), f.out.Layout.Align(v.Type()))
	f.store(p, v, access{})
	return p
}

// An access says how memory is touched. An alignment of 0 is not stated.
type access struct {
	align int64
	flags ir.Flags
}

// accessAt reads the memory operands that start at a word, and returns where they end.
func (f *function) accessAt(in *spirv.Inst, at int, pointer spirv.ID) (a access, end int) {
	var mask spec.MemoryAccess
	if at < len(in.Operands) {
		mask = spec.MemoryAccess(in.Operands[at])
	}
	const hints = spec.MemoryAccessNontemporal | spec.MemoryAccessAliasScopeINTELMask | spec.MemoryAccessNoAliasINTELMask
	if rest := mask &^ (spec.MemoryAccessVolatile | spec.MemoryAccessAligned | hints); rest != 0 {
		f.unsupported("the memory operand %s", rest)
	}
	if mask&spec.MemoryAccessVolatile != 0 || f.isVolatile(pointer) {
		a.flags = ir.Volatile
	}
	if mask&spec.MemoryAccessAligned != 0 {
		a.align = f.checkAlignment(uint64(in.Operands[at+1]))
	}
	return a, at + 1 + bits.OnesCount32(uint32(mask&^(spec.MemoryAccessVolatile|spec.MemoryAccessNontemporal)))
}

func (f *function) load(p ir.Value, t *ir.Type, a access) ir.Value {
	return f.emit(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{p}, Flags: a.flags, Align: cmp.Or(a.align, f.out.Layout.Align(t))})
}

func (f *function) store(p, v ir.Value, a access) {
	f.emit(&ir.Inst{Op: ir.OpStore, Operands: []ir.Value{v, p}, Flags: a.flags, Align: cmp.Or(a.align, f.out.Layout.Align(v.Type()))})
}

func (f *function) access(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpVariable:
		t := f.pointee(in.Type)
		p := f.alloca(t, f.alignmentOf(in.Result, t))
		if len(in.Operands) > 1 {
			f.store(p, f.value(in.ID(1)), access{})
		}
		return p
	case spec.OpLoad:
		if f.isBuiltIn(in.ID(0)) {
			return f.builtInValue(in.ID(0))
		}
		a, _ := f.accessAt(in, 1, in.ID(0))
		return f.load(f.value(in.ID(0)), f.dataType(in.Type), a)
	case spec.OpStore:
		a, _ := f.accessAt(in, 2, in.ID(0))
		f.store(f.value(in.ID(0)), f.value(in.ID(1)), a)
	case spec.OpCopyMemory:
		t := f.pointeeOf(in.ID(0))
		f.copyMemory(in, 2, number(f.size, f.out.Layout.StoreSize(t)), f.out.Layout.Align(t))
	default:
		f.copyMemory(in, 3, f.resize(f.value(in.ID(2)), f.size, false), 1)
	}
	return nil
}

// copyMemory takes one set of memory operands for both pointers, or from SPIR-V 1.4 one for each.
func (f *function) copyMemory(in *spirv.Inst, at int, bytes ir.Value, align int64) {
	written, end := f.accessAt(in, at, in.ID(0))
	if end < len(in.Operands) {
		at = end
	}
	read, _ := f.accessAt(in, at, in.ID(1))
	to, from := f.value(in.ID(0)), f.value(in.ID(1))
	if to.Type().Kind != ir.PointerKind || from.Type().Kind != ir.PointerKind {
		f.invalid("it needs two pointers")
	}
	types := []*ir.Type{to.Type(), from.Type(), f.size, ir.I1}
	memcpy, _ := f.declare(ir.IntrinsicName("memcpy", types[:3]...), f.types.Func(ir.Void, types, false))
	isVolatile := number(ir.I1, xslices.Pick[int64](written.flags|read.flags != 0, 1, 0))
	call := f.call(memcpy, to, from, bytes, isVolatile).(*ir.Inst)
	call.Call.ArgAttrs = []ir.Attrs{{ir.Alignment(cmp.Or(written.align, align))}, {ir.Alignment(cmp.Or(read.align, align))}}
}

func (f *function) pointerOperation(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpAccessChain, spec.OpInBoundsAccessChain:
		return f.chain(in, append([]ir.Value{word(0)}, f.operands(in, 1)...))
	case spec.OpPtrAccessChain, spec.OpInBoundsPtrAccessChain:
		return f.chain(in, f.operands(in, 1))
	case spec.OpPtrEqual:
		return f.compare(ir.EQ, f.value(in.ID(0)), f.value(in.ID(1)))
	case spec.OpPtrNotEqual:
		return f.compare(ir.NE, f.value(in.ID(0)), f.value(in.ID(1)))
	case spec.OpPtrDiff:
		bytes := f.op(ir.OpSub, f.cast(ir.OpPtrToInt, f.value(in.ID(0)), f.size), f.cast(ir.OpPtrToInt, f.value(in.ID(1)), f.size))
		return f.resize(f.with(ir.OpSDiv, bytes, max(1, f.out.Layout.Size(f.pointeeOf(in.ID(0))))), f.typeOf(in.Type), true)
	case spec.OpSizeOf:
		return number(ir.I32, f.out.Layout.Size(f.pointeeOf(in.ID(0))))
	case spec.OpGenericPtrMemSemantics:
		b, _, _ := builtins.For(builtins.AddressSpace, builtins.Code(in.Op), 1)
		flags := f.callNamed(b.Name, noEffect, ir.I32, f.pointerTo(f.value(in.ID(0)), mangle.Type{Base: mangle.Void}))
		var semantics ir.Value = word(0)
		for _, row := range builtins.FenceFlags {
			semantics = f.withBitsIf(semantics, row.SPIRV, flags, row.OpenCL)
		}
		return semantics
	}
	return nil
}

func (f *function) chain(in *spirv.Inst, indices []ir.Value) ir.Value {
	f.derive(in)
	out := &ir.Inst{Op: ir.OpGetElementPtr, Elem: f.pointeeOf(in.ID(0)), Operands: []ir.Value{f.value(in.ID(0))}}
	if in.Op == spec.OpInBoundsAccessChain || in.Op == spec.OpInBoundsPtrAccessChain {
		out.Flags = ir.InBounds
	}
	moves, t := false, f.types.Array(0, out.Elem)
	for _, index := range indices {
		n, known := ir.IntValue(index)
		switch {
		case t.Kind == ir.StructKind && known && 0 <= n && n < int64(len(t.Fields)):
			index, t = word(uint32(n)), t.Fields[n]
		case t.Kind == ir.ArrayKind, t.Kind == ir.VectorKind:
			t = t.Elem
		default:
			f.invalid("an index leads out of %s", t)
		}
		moves, out.Operands = moves || !known || n != 0, append(out.Operands, index)
	}
	if !moves { // so that printf's format is plain to see
		return out.Operands[0]
	}
	return f.emit(out)
}

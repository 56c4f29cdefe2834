package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// An atomic is where an atomic operation works, and what it orders.
type atomic struct {
	pointer, scope, semantics value
	// onFailure are the semantics of a comparison that fails.
	onFailure value
}

// memoryOf returns the bits that name the memory behind a pointer.
func (f *function) memoryOf(pointer ir.Value) uint32 {
	return uint32(spirv.MemorySemanticsOf(f.class(spaceOf(pointer))))
}

// translate turns a value of one of OpenCL C's enumerations into SPIR-V's, with some more bits.
func (f *function) translate(v value, enum builtins.Enum, bits uint32) value {
	n, known := v.integer()
	result := enum[len(enum)-1].SPIRV
	if known {
		for _, row := range enum {
			if int64(row.OpenCL) == n {
				result = row.SPIRV
			}
		}
		return f.word(result | bits)
	}
	chosen := f.word(result | bits)
	for _, row := range enum[:len(enum)-1] {
		chosen = f.choose(f.is(v, ir.EQ, int64(row.OpenCL)), f.word(row.SPIRV|bits), chosen)
	}
	return chosen
}

// ifAny returns some bits if a value has any of a mask, and else none.
func (f *function) ifAny(v value, mask, bits uint32) value {
	if n, known := v.integer(); !known {
		return f.choose(f.is(f.with(ir.OpAnd, v, int(mask)), ir.NE, 0), f.word(bits), f.word(0))
	} else if uint32(n)&mask == 0 {
		return f.word(0)
	}
	return f.word(bits)
}

// barrier translates barriers and fences. OpenCL 1.2 takes them only as sequentially consistent,
// and for the work-group.
func (f *function) barrier(b *builtin, args []value) {
	semantics, scope := f.word(uint32(spec.MemorySemanticsSequentiallyConsistent)), f.word(uint32(spec.ScopeWorkgroup))
	switch {
	case b.Form == builtins.Fence && len(args) == 3:
		semantics, scope = f.translate(args[1], builtins.Orders, 0), f.translate(args[2], builtins.Scopes, 0)
	case len(args) == 2:
		scope = f.translate(args[1], builtins.Scopes, 0)
	case b.Form == builtins.Barrier:
		scope = f.word(uint32(b.Code))
	}
	for _, row := range builtins.FenceFlags {
		bits := f.ifAny(args[0], row.OpenCL, row.SPIRV)
		if bits.known != nil && semantics.known != nil {
			semantics = f.word(uint32(bits.known.Bits | semantics.known.Bits))
		} else {
			semantics = f.binary(ir.OpOr, semantics, bits)
		}
	}
	if b.Form == builtins.Barrier {
		f.do(spec.OpControlBarrier, f.word(uint32(b.Code)), scope, semantics)
	} else {
		f.do(spec.OpMemoryBarrier, scope, semantics)
	}
}

func (f *function) atomicFunction(b *builtin, in *ir.Inst) value {
	op, args, memory := spec.Op(b.Code), f.arguments(b, in.Args()), f.memoryOf(in.Args()[0])
	a := atomic{pointer: args[0], scope: f.word(uint32(spec.ScopeDevice)), semantics: f.word(memory), onFailure: f.word(memory)}
	operands := args[1:]
	if b.Form == builtins.Atomic {
		var explicit []value
		needed := b.Needs() - 1
		operands, explicit = operands[:needed], operands[needed:]
		orders := []*value{&a.semantics}
		if op == spec.OpAtomicCompareExchange {
			orders = append(orders, &a.onFailure)
		}
		for _, order := range orders {
			*order = f.word(memory | uint32(spec.MemorySemanticsSequentiallyConsistent))
			if len(explicit) > 0 {
				*order, explicit = f.translate(explicit[0], builtins.Orders, memory), explicit[1:]
			}
		}
		if len(explicit) > 0 {
			a.scope = f.translate(explicit[0], builtins.Scopes, 0)
		}
	}

	switch {
	case op == spec.OpStore:
		f.store(a.pointer, operands[0], access{})
		return value{}
	case op == spec.OpAtomicFAddEXT && b.Name == "fetch_sub":
		return f.atomicOperation(op, a, in.Typ, f.op(spec.OpFNegate, in.Typ, operands[0]))
	case op != spec.OpAtomicCompareExchange:
		return f.atomicOperation(op, a, in.Typ, operands...)
	case b.Form == builtins.LegacyAtomic:
		old, _ := f.compareExchange(a, operands[0], operands[1])
		return old
	}
	expected := operands[0]
	old, exchanged := f.compareExchange(a, f.load(expected, operands[1].typ, access{}), operands[1])
	f.when(f.not(exchanged), func() { f.store(expected, old, access{}) })
	return f.resize(exchanged, in.Typ.Bits, false)
}

func (f *function) atomicOperation(op spec.Op, a atomic, t *ir.Type, operands ...value) value {
	return f.emit(op, xslices.Pick(t == ir.Void, value{}, value{typ: t}), append([]value{a.pointer, a.scope, a.semantics}, operands...))
}

// compareExchange compares bits, whatever they stand for.
func (f *function) compareExchange(a atomic, expected, replacement value) (old, exchanged value) {
	word := f.atomicWord(expected.typ)
	a.pointer = f.pointing(a.pointer, word)
	wanted := f.asWord(expected, word)
	old = f.atomicOperation(spec.OpAtomicCompareExchange, a, word, a.onFailure, f.asWord(replacement, word), wanted)
	return f.fromWord(old, expected.typ), f.compare(ir.EQ, old, wanted)
}

// atomicWord returns the integer that an atomic operation on a type works with.
func (f *function) atomicWord(t *ir.Type) *ir.Type {
	size := f.layout.StoreSize(t)
	if size != 4 && size != 8 || !f.storable(t) {
		f.refuse("has an atomic operation on %s, and %s has them only on 32 and 64 bits", t, f.environment())
	}
	return f.types.Int(int(8 * size))
}

func (f *function) asWord(v value, word *ir.Type) value {
	if v.typ.Kind == ir.PointerKind {
		return f.address(v)
	}
	return f.bitcast(v, word)
}

func (f *function) fromWord(v value, t *ir.Type) value {
	if t.Kind == ir.PointerKind {
		return f.cast(ir.OpIntToPtr, v, t)
	}
	return f.bitcast(v, t)
}

// atomicInstruction translates LLVM's own atomic instructions and fences.
func (f *function) atomicInstruction(in *ir.Inst) value {
	if f.Vulkan != nil {
		return f.atomicInstructionOfVulkan(in)
	}
	scope := f.word(uint32(scopeOf(in)))
	if in.Op == ir.OpFence {
		f.do(spec.OpMemoryBarrier, scope, f.word(uint32(builtins.Orderings[in.Ordering]|spirv.MemorySemanticsOf(spec.StorageClassGeneric))))
		return value{}
	}
	pointer, operands, t := partsOfAccess(in)
	p, v, memory := f.value(pointer), f.operands(operands), f.memoryOf(pointer)
	return f.atomicAccess(in, t, v, atomic{
		pointer: f.pointing(p, f.atomicWord(t)), scope: scope,
		semantics: f.word(memory | uint32(builtins.Orderings[in.Ordering])),
		onFailure: f.word(memory | uint32(builtins.Orderings[in.FailOrdering])),
	})
}

// scopeOf takes a scope that is not known as the widest.
func scopeOf(in *ir.Inst) spec.Scope {
	return spec.Scope(max(0, slices.Index(builtins.SyncScopes[:], in.Scope)))
}

// partsOfAccess returns the address of a load, a store or an update, its other operands, and the type in memory.
func partsOfAccess(in *ir.Inst) (pointer ir.Value, operands []ir.Value, t *ir.Type) {
	switch in.Op {
	case ir.OpLoad:
		return in.Operands[0], nil, in.Typ
	case ir.OpStore:
		return in.Operands[1], in.Operands[:1], in.Operands[0].Type()
	}
	return in.Operands[0], in.Operands[1:], in.Operands[1].Type()
}

func (f *function) atomicAccess(in *ir.Inst, t *ir.Type, v []value, a atomic) value {
	word := f.atomicWord(t)
	switch {
	case in.Op == ir.OpLoad:
		return f.fromWord(f.atomicOperation(spec.OpAtomicLoad, a, word), t)
	case in.Op == ir.OpStore:
		return f.atomicOperation(spec.OpAtomicStore, a, ir.Void, f.asWord(v[0], word))
	case in.Op == ir.OpCmpXchg:
		old, exchanged := f.compareExchange(a, v[0], v[1])
		return f.op(spec.OpCompositeConstruct, in.Typ, old, exchanged)
	case builtins.Updates[in.RMW] != spec.OpNop:
		return f.fromWord(f.atomicOperation(builtins.Updates[in.RMW], a, word, f.asWord(v[0], word)), t)
	}
	// The rest have no instruction, or only a vendor's, and are retried until nothing comes between.
	first := f.atomicOperation(spec.OpAtomicLoad, atomic{a.pointer, a.scope, a.onFailure, value{}}, word)
	return f.loop(f.fromWord(first, t), func(seen value) (next, again value) {
		old, exchanged := f.compareExchange(a, seen, f.updated(in.RMW, seen, v[0]))
		return old, f.not(exchanged)
	})
}

// updated returns what an atomicrmw stores.
func (f *function) updated(op ir.RMWOp, old, operand value) value {
	zero := f.number(old.typ, 0)
	switch op {
	case ir.RMWNand:
		return f.not(f.binary(ir.OpAnd, old, operand))
	case ir.RMWUIncWrap:
		return f.choose(f.compare(ir.UGE, old, operand), zero, f.with(ir.OpAdd, old, 1))
	case ir.RMWUDecWrap:
		wraps := f.binary(ir.OpOr, f.compare(ir.EQ, old, zero), f.compare(ir.UGT, old, operand))
		return f.choose(wraps, operand, f.with(ir.OpAdd, old, -1))
	case ir.RMWUSubCond:
		return f.choose(f.compare(ir.UGE, old, operand), f.binary(ir.OpSub, old, operand), old)
	case ir.RMWUSubSat:
		return f.combine("usub.sat", old, operand)
	}
	return f.combine(op.String(), old, operand)
}

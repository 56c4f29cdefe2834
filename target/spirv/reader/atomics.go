package reader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// orderBits are those of memory semantics that give an order.
const orderBits = uint32(spec.MemorySemanticsAcquire | spec.MemorySemanticsRelease | spec.MemorySemanticsAcquireRelease | spec.MemorySemanticsSequentiallyConsistent)

// enumerant turns some bits of a value into one of OpenCL C's enumerations.
func (f *function) enumerant(id spirv.ID, mask uint32, enum builtins.Enum, name mangle.Base) argument {
	v := f.resize(f.value(id), ir.I32, false)
	n, known := ir.IntValue(v)
	if !known {
		v = f.with(ir.OpAnd, v, int64(mask))
	}
	var result ir.Value = word(enum[len(enum)-1].OpenCL)
	for _, row := range enum[:len(enum)-1] {
		if !known {
			result = f.op(ir.OpSelect, f.is(v, ir.EQ, int64(row.SPIRV)), word(row.OpenCL), result)
		} else if uint32(n)&mask == row.SPIRV {
			result = word(row.OpenCL)
		}
	}
	return argument{result, mangle.Type{Base: name}}
}

func (f *function) order(semantics spirv.ID) argument {
	return f.enumerant(semantics, orderBits, builtins.Orders, mangle.MemoryOrder)
}

func (f *function) scope(id spirv.ID) argument {
	return f.enumerant(id, ^uint32(0), builtins.Scopes, mangle.MemoryScope)
}

// withBitsIf adds some bits to a set if a value has any of a mask.
func (f *function) withBitsIf(set ir.Value, bits uint32, v ir.Value, mask uint32) ir.Value {
	switch n, known := ir.IntValue(v); {
	case !known:
		return f.op(ir.OpSelect, f.is(f.with(ir.OpAnd, v, int64(mask)), ir.NE, 0), f.with(ir.OpOr, set, int64(bits)), set)
	case uint32(n)&mask != 0:
		return word(uint32(set.(*ir.Const).Bits) | bits)
	}
	return set
}

func (f *function) fenceFlags(semantics spirv.ID) argument {
	var flags ir.Value = word(0)
	for _, row := range builtins.FenceFlags {
		flags = f.withBitsIf(flags, row.OpenCL, f.value(semantics), row.SPIRV)
	}
	return f.unsigned(flags, ir.I32)
}

func (f *function) isScope(id spirv.ID, scope spec.Scope) bool {
	n, known := f.IntValue(id)
	return known && n == uint64(scope)
}

// barrier uses OpenCL 1.2's functions where they will do, since some libraries have no others.
func (f *function) barrier(in *spirv.Inst) ir.Value {
	form, code := builtins.Fence, builtins.Code(0)
	var args []argument
	switch in.Op {
	case spec.OpControlBarrier:
		execution := spec.Scope(f.literal(in.ID(0)))
		form, code, args = builtins.Barrier, builtins.Code(execution), []argument{f.fenceFlags(in.ID(2))}
		if !f.isScope(in.ID(1), execution) {
			args = append(args, f.scope(in.ID(1)))
		}
	case spec.OpMemoryBarrier:
		// That mem_fence has the work-group's scope is a guess of SPIR-V's; a library may know better.
		args = []argument{f.fenceFlags(in.ID(1))}
		if !f.isOpenCL1() || !f.isScope(in.ID(0), spec.ScopeWorkgroup) {
			args = append(args, f.order(in.ID(1)), f.scope(in.ID(0)))
		}
	default:
		f.unknown()
	}
	b, _, ok := builtins.For(form, code, len(args))
	if !ok {
		f.unsupported("a barrier for the scope %s", spec.Scope(code))
	}
	return f.callNamed(b.Name, anyEffect, ir.Void, args...)
}

// An atomic is an atomic instruction, with its operands in the order of OpenCL C's.
type atomic struct {
	op        spec.Op
	pointer   ir.Value
	scope     spirv.ID
	semantics []spirv.ID
	values    []ir.Value
	// object is the type in memory, and result may be void or a Boolean.
	object, result *ir.Type
}

func (f *function) atomic(in *spirv.Inst) ir.Value {
	a := atomic{op: in.Op, pointer: f.value(in.ID(0)), scope: in.ID(1), semantics: []spirv.ID{in.ID(2)}, object: ir.I32, result: ir.Void}
	if in.Op == spec.OpAtomicCompareExchange || in.Op == spec.OpAtomicCompareExchangeWeak {
		a.op, a.semantics = spec.OpAtomicCompareExchange, append(a.semantics, in.ID(3))
		a.values = []ir.Value{f.value(in.ID(5)), f.value(in.ID(4))}
	} else {
		a.values = f.operands(in, 3)
	}
	if in.Type != 0 {
		a.result = f.dataType(in.Type)
	}
	if len(a.values) > 0 {
		a.object = a.values[0].Type()
	} else if a.result != ir.Void && a.result != ir.I1 {
		a.object = a.result
	}
	if a.object.Bits != 32 && a.object.Bits != 64 && a.object != ir.Half {
		f.unsupported("%s on %.100s", in.Op, a.object)
	}
	if b, class, ok := builtins.For(builtins.LegacyAtomic, builtins.Code(a.op), 1+len(a.values)); ok && f.isLegacy(a) {
		args := f.arguments(b, class, a.object, append([]ir.Value{a.pointer}, a.values...))
		args[0].mangled.Volatile = true
		return f.callNamed(b.AtomicName(a.object.Bits), anyEffect, a.result, args...)
	}
	return f.explicitAtomic(a)
}

// isLegacy reports an operation that OpenCL 1.2 has: relaxed, within a device, and in named memory.
func (f *function) isLegacy(a atomic) bool {
	mayOrder := func(id spirv.ID) bool { n, known := f.IntValue(id); return !known || uint32(n)&orderBits != 0 }
	scope, known := f.IntValue(a.scope)
	return !slices.ContainsFunc(a.semantics, mayOrder) && known && scope != uint64(spec.ScopeCrossDevice) && f.isShared(a.pointer) && a.object != ir.Double && a.object != ir.Half
}

func (f *function) isShared(p ir.Value) bool {
	return p.Type() == f.pointerType(spec.StorageClassCrossWorkgroup) || p.Type() == f.pointerType(spec.StorageClassWorkgroup)
}

// explicitAtomic calls one of the functions that OpenCL C has from C11.
func (f *function) explicitAtomic(a atomic) ir.Value {
	generic, result := f.pointerType(spec.StorageClassGeneric), a.result
	if !f.isShared(a.pointer) {
		a.pointer = f.cast(ir.OpAddrSpaceCast, a.pointer, generic)
	}
	var expected ir.Value
	switch a.op {
	case spec.OpAtomicIIncrement, spec.OpAtomicIDecrement:
		a.op, a.values = xslices.Pick(a.op == spec.OpAtomicIIncrement, spec.OpAtomicIAdd, spec.OpAtomicISub), []ir.Value{number(a.object, 1)}
	case spec.OpAtomicCompareExchange:
		expected, result = f.privateCopy(a.values[0]), ir.I1
		a.values[0] = expected
		if a.pointer.Type() == generic {
			a.values[0] = f.cast(ir.OpAddrSpaceCast, expected, generic)
		}
	}
	b, class, ok := builtins.For(builtins.Atomic, builtins.Code(a.op), 1+len(a.values))
	if !ok {
		f.unknown()
	}
	args := f.arguments(b, class, a.object, append([]ir.Value{a.pointer}, a.values...))
	args[0].mangled.Volatile, args[0].mangled.Atomic = true, true
	for _, id := range a.semantics {
		args = append(args, f.order(id))
	}
	call := f.callNamed(b.AtomicName(a.object.Bits), anyEffect, result, append(args, f.scope(a.scope))...)
	if expected != nil { // which now holds what was in memory, whether or not that was the same
		return f.load(expected, a.object, access{})
	}
	return call
}

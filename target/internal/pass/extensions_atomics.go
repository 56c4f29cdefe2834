package pass

import (
	"fmt"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// floatAtomic turns a function of cl_ext_float_atomics into LLVM's instruction. Updaters holds the functions
// that have been written for halves.
func (b builder) floatAtomic(o builtins.Overload, args []ir.Value, updaters map[string]*ir.Function) ir.Value {
	in := &ir.Inst{Op: ir.OpAtomicRMW, Typ: ir.Half, Operands: args[:o.Needs():o.Needs()]}
	if in.Ordering, in.Scope = b.orderAndScope(args[o.Needs():]); o.Form == builtins.LegacyAtomic {
		in.Ordering = ir.Monotonic
	}
	switch spec.Op(o.Code) {
	case spec.OpStore:
		return b.emit(ir.OpStore, ir.Void, args[1], args[0])
	case spec.OpAtomicLoad:
		in.Op = ir.OpLoad
		return b.halfAtomic(in, updaters)
	case spec.OpAtomicFAddEXT:
		in.RMW = ir.RMWFAdd
	case spec.OpAtomicFMinEXT:
		in.RMW = ir.RMWFMin
	case spec.OpAtomicFMaxEXT:
		in.RMW = ir.RMWFMax
	default:
		in.RMW = ir.RMWXchg
	}
	if in.Typ = args[1].Type(); o.Name == "fetch_sub" { // only a sum has an instruction
		in.Operands = []ir.Value{args[0], b.emit(ir.OpFNeg, in.Typ, args[1])}
	}
	if in.Typ == ir.Half {
		return b.halfAtomic(in, updaters)
	}
	in.Align = b.Layout.Size(in.Typ)
	return b.add(in)
}

// orderAndScope takes the last arguments of a function. The strongest stands in for one that is not constant.
func (b builder) orderAndScope(args []ir.Value) (ir.Ordering, string) {
	value := func(i int, enum builtins.Enum, implied uint32) uint32 {
		if i >= len(args) {
			return implied
		}
		n, isKnown := ir.IntValue(args[i])
		for _, row := range enum {
			if isKnown && int64(row.OpenCL) == n {
				return row.SPIRV
			}
		}
		return enum[len(enum)-1].SPIRV
	}
	order := ir.Monotonic
	for o, semantics := range builtins.Orderings {
		if semantics != 0 && uint32(semantics) == value(0, builtins.Orders, uint32(spec.MemorySemanticsSequentiallyConsistent)) {
			order = ir.Ordering(o)
		}
	}
	scope := spec.Scope(value(1, builtins.Scopes, uint32(spec.ScopeDevice)))
	if name := map[spec.Scope]string{spec.ScopeDevice: "agent", spec.ScopeSubgroup: "wavefront"}[scope]; name != "" && b.Target.Family == target.AMDGPU {
		return order, name
	}
	return order, builtins.SyncScopes[scope]
}

// halfAtomic works on the word around a half, since SPIR-V and most processors have nothing narrower.
func (b builder) halfAtomic(in *ir.Inst, updaters map[string]*ir.Function) ir.Value {
	p := in.Operands[0]
	space, odd := p.Type().Space, b.with(ir.OpAnd, b.convert(ir.OpPtrToInt, p, ir.I32), 2)
	start := b.offset(b.convert(ir.OpBitCast, p, b.Types.PointerTo(ir.I8, space)), b.apply(ir.OpSub, i32(0), odd))
	word, shift := b.convert(ir.OpBitCast, start, b.Types.PointerTo(ir.I32, space)), b.with(ir.OpShl, odd, 3)
	if in.Op == ir.OpLoad {
		order := xslices.Pick(in.Ordering == ir.Release || in.Ordering == ir.AcqRel, ir.Acquire, in.Ordering)
		return b.halfIn(b.loadWord(word, order, in.Scope), shift)
	}
	args, kind := []ir.Value{word, shift, in.Operands[1]}, fmt.Sprint(in.RMW, in.Ordering, in.Scope, space)
	if updaters[kind] == nil {
		updaters[kind] = b.defineHalfUpdate(in, ir.TypesOf(args))
	}
	return b.add(ir.NewCall(updaters[kind], args...))
}

func (b builder) loadWord(p ir.Value, order ir.Ordering, scope string) ir.Value {
	return b.add(&ir.Inst{Op: ir.OpLoad, Typ: ir.I32, Operands: []ir.Value{p}, Align: 4, Ordering: order, Scope: scope})
}

func (b builder) halfIn(word, shift ir.Value) ir.Value {
	return b.convert(ir.OpBitCast, b.resize(b.apply(ir.OpLShr, word, shift), 16, false), ir.Half)
}

// defineHalfUpdate writes a function that tries an update until no other comes between.
func (m module) defineHalfUpdate(update *ir.Inst, params []*ir.Type) *ir.Function {
	entry := m.define(fmt.Sprint("__tricc_update_half_", len(m.Functions)), ir.Half, params)
	b, exit := entry.newBlock(), entry.newBlock()
	word, shift, x := b.fn.Params[0], b.fn.Params[1], ir.Value(b.fn.Params[2])
	first := entry.loadWord(word, ir.Monotonic, update.Scope)
	entry.emit(ir.OpBr, ir.Void, b.block)

	seen := b.emit(ir.OpPhi, ir.I32, first, entry.block)
	old := b.halfIn(seen, shift)
	if operator := map[ir.RMWOp]operator{ir.RMWFAdd: {op: ir.OpFAdd}, ir.RMWFMin: {intrinsic: "minnum"}, ir.RMWFMax: {intrinsic: "maxnum"}}[update.RMW]; update.RMW != ir.RMWXchg {
		x = b.combine(operator, old, x)
	}
	changes := b.apply(ir.OpXor, b.convert(ir.OpBitCast, old, ir.I16), b.convert(ir.OpBitCast, x, ir.I16))
	next := b.apply(ir.OpXor, seen, b.apply(ir.OpShl, b.resize(changes, 32, false), shift))
	outcome := b.add(&ir.Inst{
		Op: ir.OpCmpXchg, Typ: m.Types.Struct([]*ir.Type{ir.I32, ir.I1}, false), Operands: []ir.Value{word, seen, next},
		Align: 4, Ordering: update.Ordering, FailOrdering: ir.Monotonic, Scope: update.Scope,
	})
	found := b.add(&ir.Inst{Op: ir.OpExtractValue, Typ: ir.I32, Operands: []ir.Value{outcome}, Indices: []int{0}})
	seen.Operands = append(seen.Operands, found, b.block)
	b.emit(ir.OpBr, ir.Void, b.compare(ir.OpICmp, ir.EQ, found, seen), exit.block, b.block)

	exit.emit(ir.OpRet, ir.Void, old)
	return b.fn
}

package pointers

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

const workGroup = "workgroup"

// An order is what an atomic operation orders, and for whom.
type order struct {
	ordering ir.Ordering
	scope    string
}

func (o order) apply(in *ir.Inst) *ir.Inst {
	in.Ordering, in.Scope = max(o.ordering, ir.Monotonic), o.scope
	return in
}

// atomic returns the value that an atomic operation finds. Vulkan has them for shared integers of 32 and 64 bits.
func (f *function) atomic(at place, in *ir.Inst, t *ir.Type, operands []ir.Value) ir.Value {
	integer := f.Types.Int(width(t))
	if !isWhole(integer) {
		f.refuse("has an atomic operation on %s, and Vulkan has them on at most 64 bits", t)
	}
	updated := func(old ir.Value) ir.Value { return f.bitcast(f.updated(in, f.bitcast(old, t), operands), integer) }
	if at.hasCells() && at.kind != local {
		old := f.load(at, t)
		if in.Op != ir.OpLoad {
			f.store(at, f.updated(in, old, operands))
		}
		return old
	}
	cell, o := f.Types.Int(max(32, integer.Bits)), order{in.Ordering, in.Scope}
	if at.hasCells() {
		cell = at.cell
	}
	word := func(i int) ir.Value { return f.bitcast(operands[i], cell) }
	switch {
	case in.Op == ir.OpLoad:
		whole := o.apply(f.touch(at, ir.OpLoad, cell, cell, f.cellAt(at, cell)))
		return f.bitcast(f.resize(f.binary(ir.OpLShr, whole, f.bitOffset(at, cell)), integer, false), t)
	case cell != integer, in.Op == ir.OpAtomicRMW && (builtins.Updates[in.RMW] == spec.OpNop || in.RMW >= ir.RMWFAdd):
		return f.bitcast(f.exchange(at, cell, integer, o, updated), t)
	case in.Op == ir.OpStore:
		return o.apply(f.touch(at, ir.OpStore, cell, ir.Void, word(0), f.cellAt(at, cell)))
	case in.Op == ir.OpCmpXchg:
		return f.member(f.compareExchange(at, o, in.FailOrdering, f.cellAt(at, cell), word(0), word(1)), 0)
	}
	update := o.apply(f.touch(at, ir.OpAtomicRMW, cell, cell, f.cellAt(at, cell), word(0)))
	update.RMW = in.RMW
	return f.bitcast(update, t)
}

func (f *function) compareExchange(at place, o order, onFailure ir.Ordering, p, expected, replacement ir.Value) ir.Value {
	cell := expected.Type()
	in := o.apply(f.touch(at, ir.OpCmpXchg, cell, f.Types.Struct([]*ir.Type{cell, ir.I1}, false), p, expected, replacement))
	in.FailOrdering = onFailure
	return in
}

// exchange replaces an integer in a cell, and tries again until nothing has come between. It returns the old one.
func (f *function) exchange(at place, cell, t *ir.Type, o order, update func(old ir.Value) ir.Value) ir.Value {
	p, offset := f.cellAt(at, cell), f.bitOffset(at, cell)
	part := func(whole ir.Value) ir.Value { return f.resize(f.binary(ir.OpLShr, whole, offset), t, false) }
	first := order{ir.Monotonic, o.scope}.apply(f.touch(at, ir.OpLoad, cell, cell, p))
	return part(f.loop(first, func(seen ir.Value) (next, done ir.Value) {
		outcome := f.compareExchange(at, o, ir.Monotonic, p, seen, f.merge(seen, update(part(seen)), offset))
		return f.member(outcome, 0), f.member(outcome, 1)
	}))
}

// updated returns what an atomic operation stores.
func (f *function) updated(in *ir.Inst, old ir.Value, operands []ir.Value) ir.Value {
	v := operands[0]
	if in.Op == ir.OpCmpXchg {
		return f.choose(f.compare(ir.EQ, old, v), operands[1], old)
	}
	better := func(p ir.Predicate) ir.Value { return f.choose(f.compare(p, v, old), v, old) }
	zero := ir.NewZero(v.Type())
	switch op := in.RMW; op {
	case ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWOr, ir.RMWXor, ir.RMWFAdd, ir.RMWFSub:
		return f.binary([...]ir.Op{
			ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor, ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
		}[op], old, v)
	case ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin:
		return better([...]ir.Predicate{ir.RMWMax: ir.SGT, ir.RMWMin: ir.SLT, ir.RMWUMax: ir.UGT, ir.RMWUMin: ir.ULT}[op])
	case ir.RMWNand:
		return f.with(ir.OpXor, f.binary(ir.OpAnd, old, v), -1)
	case ir.RMWUIncWrap:
		return f.choose(f.compare(ir.UGE, old, v), zero, f.with(ir.OpAdd, old, 1))
	case ir.RMWUDecWrap:
		less := f.with(ir.OpAdd, old, -1)
		return f.choose(f.compare(ir.UGE, less, v), v, less)
	case ir.RMWUSubCond, ir.RMWUSubSat:
		return f.choose(f.compare(ir.UGE, old, v), f.binary(ir.OpSub, old, v), xslices.Pick[ir.Value](op == ir.RMWUSubSat, zero, old))
	case ir.RMWFMax, ir.RMWFMaximum, ir.RMWFMaximumNum, ir.RMWFMin, ir.RMWFMinimum, ir.RMWFMinimumNum:
		least := op == ir.RMWFMin || op == ir.RMWFMinimum || op == ir.RMWFMinimumNum
		// The bits decide between the two zeros, and a NaN wins only for maximum and minimum.
		bits := f.Types.WithScalar(v.Type(), f.Types.Int(v.Type().Scalar().Bits))
		tie := f.bitcast(f.binary(xslices.Pick(least, ir.OpOr, ir.OpAnd), f.bitcast(old, bits), f.bitcast(v, bits)), v.Type())
		ordered := f.choose(f.compare(ir.FOEQ, old, v), tie, better(xslices.Pick(least, ir.FOLT, ir.FOGT)))
		tested := xslices.Pick(op == ir.RMWFMaximum || op == ir.RMWFMinimum, v, old)
		return f.choose(f.compare(ir.FUNO, tested, tested), v, ordered)
	}
	return v
}

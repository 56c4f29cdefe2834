package pointers

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A place is where an access goes, once its object is settled. That is nil for physical memory.
type place struct {
	*object
	pointer pointer
	aligned int64
	flags   ir.Flags
}

func (p place) plus(bytes int64) place {
	p.pointer, p.aligned = p.pointer.plus(bytes), alignAt(p.aligned, bytes)
	return p
}

// hasCells reports a variable, as buffers and physical memory can be accessed in any type.
func (p place) hasCells() bool { return p.object != nil && p.kind != buffer }

// access rewrites a load, a store or an atomic operation, once for each object that it may be to.
func (f *function) access(in *ir.Inst, p pointer) {
	_, t := accessed(in)
	t = f.plain(t)
	var operands []ir.Value
	if in.Op == ir.OpStore {
		operands = []ir.Value{f.value(in.Operands[0])}
	} else {
		operands = xslices.Map(in.Operands[1:], f.value)
	}
	targets := f.targetsOf(in)
	if len(targets) == 0 && p.addresses&deviceMemory != 0 {
		f.refuse("follows an address that it has not taken itself, and under spirv32 buffers have none; pass an index in its place, or build for spirv64")
	}
	p = f.locate(p)
	result := f.dispatch(p.tag, targets, xslices.Pick(in.Op == ir.OpStore, nil, t), func(x *object) ir.Value {
		at := place{x, p, f.alignment(in, x), in.Flags & ir.Volatile}
		if x != nil {
			at.pointer.index = f.resize(p.index, ir.I32, false)
		}
		switch {
		case in.Ordering != ir.NotAtomic:
			return f.atomic(at, in, t, operands)
		case in.Op == ir.OpLoad:
			return f.load(at, t)
		}
		f.store(at, operands[0])
		return nil
	})
	if in.Op == ir.OpCmpXchg {
		members := []ir.Value{result, f.compare(ir.EQ, result, operands[0])}
		result = f.build(f.plain(in.Typ), func(i int) ir.Value { return members[i] })
	}
	if in.Op != ir.OpStore {
		f.define(in, result)
	}
}

// dispatch switches to the arm for an object, and returns its result if there is a type for that. The last is the default.
func (f *function) dispatch(tag ir.Value, targets []*object, t *ir.Type, arm func(*object) ir.Value) ir.Value {
	switch {
	case len(targets) == 1:
		return arm(targets[0])
	case len(targets) == 0 && t != nil:
		return ir.NewUndef(t)
	case len(targets) == 0:
		return nil
	}
	branch, after := f.emit(ir.OpSwitch, ir.Void, tag, nil), &ir.Block{}
	var results []ir.Value
	for i, x := range targets {
		if f.enter(&ir.Block{}); i == len(targets)-1 {
			branch.Operands[1] = f.block
		} else {
			branch.Operands = append(branch.Operands, number(ir.I32, x.number), f.block)
		}
		result := arm(x)
		results = append(results, result, f.block)
		f.emit(ir.OpBr, ir.Void, after)
	}
	if f.enter(after); t == nil {
		return nil
	}
	return f.emit(ir.OpPhi, t, results...)
}

func (f *function) load(at place, t *ir.Type) ir.Value {
	if t.IsAggregate() {
		return f.build(t, func(i int) ir.Value { return f.load(at.plus(f.Layout.MemberOffset(t, i)), t.Member(i)) })
	}
	stored, s, offset := f.inMemory(t), stream{builder: f.builder}, int64(0)
	for _, piece := range f.pieces(at.object, stored, at.aligned) {
		s.parts, offset = append(s.parts, f.loadPiece(at.plus(offset), piece)), offset+f.Layout.StoreSize(piece)
	}
	if stored != t {
		return f.bitcast(f.resize(s.take(stored), f.Types.Int(width(t)), false), t)
	}
	return s.take(t)
}

func (f *function) store(at place, v ir.Value) {
	t := v.Type()
	if c, ok := v.(*ir.Const); ok && (c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison) {
		return
	}
	if t.IsAggregate() {
		for i := range t.Members() {
			f.store(at.plus(f.Layout.MemberOffset(t, i)), f.member(v, i))
		}
		return
	}
	if stored := f.inMemory(t); stored != t {
		v = f.resize(f.bitcast(v, f.Types.Int(width(t))), stored, false)
	}
	s, offset := stream{builder: f.builder, parts: []ir.Value{v}}, int64(0)
	for _, piece := range f.pieces(at.object, v.Type(), at.aligned) {
		f.storePiece(at.plus(offset), s.take(piece))
		offset += f.Layout.StoreSize(piece)
	}
}

// cellAt returns the logical pointer to the cell that a place is in.
func (f *function) cellAt(at place, cell *ir.Type) ir.Value {
	size := f.Layout.Size(cell)
	if at.object != nil {
		return f.element(at.object, cell, f.inUnits(at.pointer, trailingZeros(size)))
	}
	address := f.inUnits(at.pointer, 0)
	if scalar := f.Layout.Size(cell.Scalar()); at.aligned < scalar {
		address = f.with(ir.OpAnd, address, -scalar)
	}
	return f.emit(ir.OpIntToPtr, f.Types.Pointer(shader.Physical), address)
}

// touch emits an instruction on a cell.
func (f *function) touch(at place, op ir.Op, cell, result *ir.Type, operands ...ir.Value) *ir.Inst {
	in := f.emit(op, result, operands...)
	in.Flags, in.Align = at.flags, max(min(at.aligned, f.Layout.Size(cell)), f.Layout.Size(cell.Scalar()))
	return in
}

func (f *function) loadPiece(at place, t *ir.Type) ir.Value {
	if !at.hasCells() {
		return f.touch(at, ir.OpLoad, t, t, f.cellAt(at, t))
	}
	cell := f.constantCell(at)
	if cell == nil {
		load := f.touch(at, ir.OpLoad, held(at.cell), held(at.cell), f.cellAt(at, at.cell))
		// Without this, the load would race with a store to another part of its cell.
		if size := f.Layout.Size(at.cell); t != at.cell && at.kind == local && 0 < at.finestStore && at.finestStore < size {
			load.Ordering, load.Scope = ir.Monotonic, workGroup
		}
		cell = load
	}
	if t != at.cell {
		cell = f.binary(ir.OpLShr, cell, f.bitOffset(at, at.cell))
	}
	return f.resize(cell, t, false)
}

// constantCell returns the value of a cell if it is known.
func (f *function) constantCell(at place) ir.Value {
	if _, known := bitsOf(at.pointer.index); !known || at.initial == nil || at.finestStore > 0 {
		return nil
	}
	size := f.Layout.Size(at.cell)
	index, _ := ir.IntValue(f.inUnits(at.pointer, trailingZeros(size)))
	return f.initialValue(at.object, held(at.cell), index*size)
}

func (f *function) storePiece(at place, v ir.Value) {
	switch t := v.Type(); {
	case !at.hasCells():
		f.touch(at, ir.OpStore, t, ir.Void, v, f.cellAt(at, t))
	case t == at.cell:
		f.touch(at, ir.OpStore, held(t), ir.Void, f.resize(v, held(t), false), f.cellAt(at, t))
	case at.kind == local:
		f.exchange(at, at.cell, t, order{ir.Monotonic, workGroup}, func(ir.Value) ir.Value { return v })
	default:
		p := f.cellAt(at, at.cell)
		merged := f.merge(f.touch(at, ir.OpLoad, at.cell, at.cell, p), v, f.bitOffset(at, at.cell))
		f.touch(at, ir.OpStore, at.cell, ir.Void, merged, p)
	}
}

// bitOffset returns where in its cell, an integer, a place is.
func (f *function) bitOffset(at place, cell *ir.Type) ir.Value {
	size := f.Layout.Size(cell)
	switch {
	case at.aligned >= size:
		return number(cell, 0)
	case at.pointer.shift >= trailingZeros(size):
		return number(cell, at.pointer.bytes&(size-1)*8)
	}
	return f.with(ir.OpShl, f.with(ir.OpAnd, f.resize(f.inUnits(at.pointer, 0), cell, false), size-1), 3)
}

// merge returns a cell with a part replaced.
func (f *function) merge(cell, part, offset ir.Value) ir.Value {
	t := cell.Type()
	if part.Type() == t {
		return part
	}
	mask := f.binary(ir.OpShl, number(t, 1<<part.Type().Bits-1), offset)
	return f.binary(ir.OpOr, f.binary(ir.OpAnd, cell, f.with(ir.OpXor, mask, -1)), f.binary(ir.OpShl, f.resize(part, t, false), offset))
}

package pointers

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A pointer is an object's number and an offset in it, of index << shift + bytes. With a tag of 0, the offset is an address.
type pointer struct {
	*origin
	tag, index ir.Value
	shift      int
	bytes      int64
}

// indexType is 32 bits wide unless the index may be an address.
func (l *lowering) indexType(o *origin) *ir.Type {
	return xslices.Pick(o.addresses != 0 || len(o.objects) == 0, l.size, ir.I32)
}

// startOf returns a pointer with no offset, and with its tag if that is constant.
func (l *lowering) startOf(o *origin) pointer {
	p := pointer{origin: o, tag: number(ir.I32, 0), index: number(l.indexType(o), 0), shift: longestShift}
	if len(o.objects) > 0 {
		p.tag = number(ir.I32, o.objects[0].number)
	}
	return p
}

func (p pointer) plus(bytes int64) pointer {
	p.bytes += bytes
	return p
}

// inUnits returns the offset, divided by 1 << shift.
func (f *function) inUnits(p pointer, shift int) ir.Value {
	if p.shift < shift {
		return f.with(ir.OpLShr, f.inUnits(p, 0), int64(shift))
	}
	return f.with(ir.OpAdd, f.with(ir.OpShl, p.index, int64(p.shift-shift)), p.bytes>>shift)
}

// as returns a pointer in the form that goes with another origin.
func (f *function) as(p pointer, o *origin) pointer {
	p.origin, p.index = o, f.resize(p.index, f.indexType(o), true)
	if !o.hasTag() {
		p.tag = f.startOf(o).tag
	}
	return p
}

func (f *function) advance(p pointer, gep *ir.Inst) pointer {
	bytes, steps := f.distance(gep)
	for _, s := range steps {
		shift := min(p.shift, s.shift)
		index := f.with(ir.OpMul, f.resize(f.value(s.index), p.index.Type(), true), s.factor<<(s.shift-shift))
		p.index, p.shift = f.binary(ir.OpAdd, f.with(ir.OpShl, p.index, int64(p.shift-shift)), index), shift
	}
	return p.plus(bytes)
}

// derive returns the result of an instruction that makes a pointer of others, but for a phi.
func (f *function) derive(in *ir.Inst) pointer {
	o := f.originOf(in)
	from := xslices.Map(pointersIn(in), func(v ir.Value) pointer { return f.as(f.pointer(v), o) })
	p := from[0]
	switch in.Op {
	case ir.OpGetElementPtr:
		return f.advance(p, in)
	case ir.OpSelect:
		condition := f.value(in.Operands[0])
		index := f.choose(condition, f.inUnits(p, o.zeros), f.inUnits(from[1], o.zeros))
		return pointer{origin: o, tag: f.choose(condition, p.tag, from[1].tag), index: index, shift: o.zeros}
	case ir.OpCall:
		mask := f.with(ir.OpAShr, f.resize(f.value(in.Args()[1]), p.index.Type(), true), int64(o.zeros))
		return pointer{origin: o, tag: p.tag, index: f.binary(ir.OpAnd, f.inUnits(p, o.zeros), mask), shift: o.zeros}
	}
	return p
}

// byTag returns what goes with a pointer's object, or else with a tag of 0.
func (f *function) byTag(p pointer, objects []*object, otherwise ir.Value, of func(*object) ir.Value) ir.Value {
	for _, x := range objects {
		otherwise = f.choose(f.is(p.tag, x.number), of(x), otherwise)
	}
	return otherwise
}

// addressOf needs the pointer's objects to be exposed.
func (f *function) addressOf(p pointer) ir.Value {
	return f.binary(ir.OpAdd, f.byTag(p, p.objects, number(f.size, 0), f.base), f.resize(f.inUnits(p, 0), f.size, true))
}

// locate returns a pointer whose tag is 0 only if it is null or physical.
func (f *function) locate(p pointer) pointer {
	candidates := f.candidates(p.origin)
	if len(candidates) == 0 {
		return p
	}
	// A pointer to private or local memory survives a cast to 32 bits, as it does on GPUs.
	t := xslices.Pick(f.isPhysical(p.origin), f.size, ir.I32)
	address, isAddress := f.resize(f.inUnits(p, 0), t, false), f.is(p.tag, 0)
	found := pointer{origin: p.origin, tag: p.tag, index: address}
	for _, x := range candidates {
		offset, inside := f.binary(ir.OpSub, address, f.resize(f.base(x), t, false)), isAddress
		if len(candidates) > 1 || p.addresses&deviceMemory != 0 {
			inside = f.binary(ir.OpAnd, inside, f.compare(ir.ULE, offset, f.resize(f.extent(x), t, false)))
		}
		found.tag, found.index = f.choose(inside, number(ir.I32, x.number), found.tag), f.choose(inside, offset, found.index)
	}
	return found
}

// spaceOf names the primitive that tells which memory a generic pointer is in.
const spaceOf = "__tricc_space_of"

func (f *function) spaceOf(p pointer) ir.Value {
	objects := slices.DeleteFunc(slices.Clone(f.targets(p.origin)), func(x *object) bool { return x == nil || x.kind.space() == globalSpace })
	return f.byTag(f.locate(p), objects, number(ir.I32, globalSpace), func(x *object) ir.Value { return number(ir.I32, int64(x.kind.space())) })
}

// comparePointers orders them by object, and then by offset.
func (f *function) comparePointers(in *ir.Inst) ir.Value {
	p, q := f.pointer(in.Operands[0]), f.pointer(in.Operands[1])
	f.checkComparable(p.origin, q.origin)
	if f.comparesAddresses(in) || len(p.objects)+len(q.objects) == 0 {
		return f.compare(in.Pred, f.addressOf(p), f.addressOf(q))
	}
	both := *p.origin
	both.add(*q.origin)
	tag := func(p pointer, other *origin) ir.Value {
		if !other.null {
			return p.tag
		}
		arguments := slices.DeleteFunc(slices.Clone(p.objects), func(x *object) bool { return !x.isArgument() })
		return f.byTag(p, arguments, p.tag, func(x *object) ir.Value { return f.choose(f.is(f.extent(x), 0), number(ir.I32, 0), p.tag) })
	}
	offset := func(p pointer) ir.Value { return f.inUnits(f.as(p, &both), both.zeros) }
	// An offset is negative just before its object.
	signed := xslices.Pick(ir.UGT <= in.Pred && in.Pred <= ir.ULE && both.addresses == 0, in.Pred-ir.UGT+ir.SGT, in.Pred)
	first, second := tag(p, q.origin), tag(q, p.origin)
	return f.choose(f.compare(ir.EQ, first, second), f.compare(signed, offset(p), offset(q)), f.compare(in.Pred, first, second))
}

// checkComparable refuses to tell whether two arguments are one buffer, which their descriptors do not say.
// Pointers that may come from the same argument are taken to be asked just that.
func (f *function) checkComparable(p, q *origin) {
	mayAlias := func(x *object) bool { return x.isArgument() && !x.resource.Restrict }
	inBoth := func(x *object) bool { return x.isArgument() && q.has(x) }
	if slices.ContainsFunc(p.objects, mayAlias) && slices.ContainsFunc(q.objects, mayAlias) && !slices.ContainsFunc(p.objects, inBoth) {
		f.refuse("compares or subtracts pointers into two buffer arguments, and under spirv32 it cannot tell whether they are one buffer; declare one of them restrict, or build for spirv64")
	}
}

// precedes ignores the objects, as two buffers may be one.
func (f *function) precedes(p, q pointer) ir.Value {
	p, q = f.locate(p), f.locate(q)
	t := xslices.Pick(f.isPhysical(p.origin) && f.isPhysical(q.origin), f.size, ir.I32)
	return f.compare(ir.ULT, f.resize(f.inUnits(p, 0), t, false), f.resize(f.inUnits(q, 0), t, false))
}

package reader

import (
	"math"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) compositeOperation(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpCopyObject:
		f.derive(in)
		return f.value(in.ID(0))
	case spec.OpCopyLogical:
		return f.recast(f.value(in.ID(0)), f.dataType(in.Type))
	case spec.OpCompositeConstruct:
		return f.construct(f.dataType(in.Type), f.operands(in, 0))
	case spec.OpCompositeExtract:
		v := f.value(in.ID(0))
		for _, index := range in.Operands[1:] {
			v = f.member(v, int(index))
		}
		return v
	case spec.OpCompositeInsert:
		return f.insert(f.value(in.ID(1)), in.Operands[2:], f.value(in.ID(0)))
	case spec.OpVectorExtractDynamic: // out of range, LLVM would give poison
		return f.op(ir.OpFreeze, f.op(ir.OpExtractElement, f.operands(in, 0)...))
	case spec.OpVectorInsertDynamic:
		return f.op(ir.OpFreeze, f.op(ir.OpInsertElement, f.operands(in, 0)...))
	case spec.OpVectorShuffle:
		return f.shuffle(f.value(in.ID(0)), f.value(in.ID(1)), in.Operands[2:])
	}
	return nil
}

// construct builds an aggregate from its members, or a vector from scalars and shorter vectors.
func (f *function) construct(t *ir.Type, parts []ir.Value) ir.Value {
	members := parts
	if t.Kind == ir.VectorKind && len(parts) < t.Len {
		members = nil
		for _, part := range parts {
			for i := range part.Type().Lanes() {
				members = append(members, f.member(part, i))
			}
		}
	}
	if len(members) != t.Members() || t.Kind != ir.VectorKind && !t.IsAggregate() {
		f.invalid("%s does not have %d members", t, len(members))
	}
	return f.build(t, func(i int) ir.Value { return members[i] })
}

func (f *function) insert(whole ir.Value, path []uint32, part ir.Value) ir.Value {
	if len(path) == 0 {
		return part
	}
	if len(path) > 1 {
		part = f.insert(f.member(whole, int(path[0])), path[1:], part)
	}
	return f.withMember(whole, int(path[0]), part)
}

// recast copies an aggregate into another type with the same members.
func (f *function) recast(v ir.Value, t *ir.Type) ir.Value {
	if v.Type() == t {
		return v
	}
	if !t.IsAggregate() || t.Kind != v.Type().Kind || t.Members() != v.Type().Members() {
		f.invalid("%s does not match %s", v.Type(), t)
	}
	const costOfMember = 64 // two instructions, held in memory
	f.spend(costOfMember * t.Members())
	return f.build(t, func(i int) ir.Value { return f.recast(f.member(v, i), t.Member(i)) })
}

func (f *function) shuffle(a, b ir.Value, components []uint32) ir.Value {
	if a.Type().Kind != ir.VectorKind || b.Type().Kind != ir.VectorKind || len(components) == 0 {
		f.invalid("it needs two vectors, and some of their lanes")
	}
	// LLVM wants two vectors of one length.
	first, longest := a.Type().Len, max(a.Type().Len, b.Type().Len)
	lanes := make([]int, len(components))
	for i, component := range components {
		switch lane := int(component); {
		case component == math.MaxUint32: // any lane will do, but LLVM's own way to say so gives poison
		case lane >= first+b.Type().Len:
			f.invalid("there is no lane %d", lane)
		case lane >= first:
			lanes[i] = lane - first + longest
		default:
			lanes[i] = lane
		}
	}
	return f.permute(f.lengthen(a, longest), f.lengthen(b, longest), lanes)
}

// lengthen fills a vector up with zeros, or cuts it short.
func (f *function) lengthen(v ir.Value, length int) ir.Value {
	t := v.Type()
	if kind := t.Scalar().Kind; kind != ir.IntKind && kind != ir.FloatKind {
		f.invalid("it has %s, where numbers are needed", t)
	}
	if t.Lanes() == length {
		return v
	}
	if t.Kind != ir.VectorKind || length == 1 {
		return f.build(f.types.Shaped(t.Scalar(), length), func(i int) ir.Value {
			if i < t.Lanes() {
				return f.member(v, i)
			}
			return ir.NewZero(t.Scalar())
		})
	}
	return f.permute(v, ir.NewZero(t), xslices.Make(length, func(i int) int { return min(i, t.Len) }))
}

func (f *function) permute(a, b ir.Value, lanes []int) ir.Value {
	mask := xslices.Map(lanes, func(lane int) ir.Value { return word(uint32(lane)) })
	return f.op(ir.OpShuffleVector, a, b, ir.NewAggregate(f.types.Vector(len(lanes), ir.I32), mask...))
}

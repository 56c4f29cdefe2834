package writer

import (
	"math"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/spec"
)

// laneNumber returns a constant index. One out of range, which gives poison, counts as the last.
func laneNumber(index value, t *ir.Type) (int, bool) {
	if index.known == nil {
		return 0, t.Len == 1
	}
	return int(min(index.known.Bits, uint64(t.Len-1))), true
}

// withinLanes does the same to any other for Vulkan, where a driver may then do anything. The optimiser moves such an access ahead of its test.
func (f *function) withinLanes(index value, t *ir.Type) value {
	if f.Vulkan == nil {
		return index
	}
	return f.combine("umin", index, f.word(uint32(t.Len-1)))
}

func (f *function) extractLane(vector, index value) value {
	t := vector.typ
	if lane, known := laneNumber(index, t); known {
		return f.member(vector, lane)
	}
	index = f.resize(index, 32, false)
	if !f.isSplit(t) {
		return f.op(spec.OpVectorExtractDynamic, t.Elem, vector, f.withinLanes(index, t))
	}
	result := f.member(vector, 0)
	for i := 1; i < f.members(t); i++ {
		result = f.choose(f.is(index, ir.EQ, int64(i)), f.member(vector, i), result)
	}
	return result
}

func (f *function) insertLane(vector, element, index value) value {
	t := vector.typ
	element = f.plain(element)
	if t.Len == 1 {
		return element.as(t)
	}
	if lane, known := laneNumber(index, t); known && f.lanes != nil && f.isSplit(t) {
		return f.build(t, func(i int) value { return xslices.Pick(i == lane, element, f.member(vector, i)) })
	} else if known {
		return f.emit(spec.OpCompositeInsert, value{typ: t}, []value{element, vector}, uint32(lane))
	}
	index = f.resize(index, 32, false)
	if !f.isSplit(t) {
		return f.op(spec.OpVectorInsertDynamic, t, vector, element, f.withinLanes(index, t))
	}
	return f.build(t, func(i int) value { return f.choose(f.is(index, ir.EQ, int64(i)), element, f.member(vector, i)) })
}

func (f *function) shuffle(in *ir.Inst) value {
	v, mask := f.operands(in.Operands[:2]), in.Mask()
	from := v[0].typ
	if !f.isSplit(from) && !f.isSplit(in.Typ) {
		words := xslices.Convert[uint32](mask)
		for i, lane := range mask {
			// An undefined lane of narrow integers might have its spare bits set.
			if lane < 0 && f.isNarrow(from) {
				words[i] = 0
			} else if lane < 0 {
				words[i] = math.MaxUint32
			}
		}
		return f.emit(spec.OpVectorShuffle, value{typ: in.Typ}, v, words...)
	}
	return f.build(in.Typ, func(i int) value {
		if mask[i] < 0 {
			return f.value(ir.NewUndef(from.Elem))
		}
		return f.member(v[mask[i]/from.Len], mask[i]%from.Len)
	})
}

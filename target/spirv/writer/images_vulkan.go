package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// The index of the layer in a place or a size of package shader.
const layerAxis = 3

// imageOp writes what a call of one of the program's ImageOps stands for.
func (f *function) imageOp(op shader.ImageOp, t *ir.Type, args []value) value {
	view := op.View
	axes := []int{0, 1, 2}[:view.Image.Dimensions]
	if view.Image.Array {
		axes = append(axes, layerAxis)
	}
	indexes := f.types.Shaped(ir.I32, len(axes))
	image := value{id: f.code.Value(spec.OpLoad, f.viewType(view), f.viewVariable(view))}
	hasLevels := view.Image.Access == mangle.ReadOnly && !view.Image.Buffer
	if op.Op == spec.OpImageQuerySize {
		return f.viewSize(image, hasLevels, axes, indexes, t)
	}
	place := args[0]
	if len(axes) > 1 {
		place = f.op(spec.OpCompositeConstruct, indexes, xslices.Map(axes, func(axis int) value { return args[axis] })...)
	}
	// All other integers are unsigned types, and here the type says how a channel is extended.
	pixel, isSigned := f.Vector(f.channelType(view), 4), view.Channel == mangle.Int
	mask := xslices.Pick(op.ExtendsSign, spec.ImageOperandsSignExtend, spec.ImageOperandsNone)
	if op.Op == spec.OpImageWrite {
		colour := args[len(args)-1]
		if isSigned {
			colour.id = f.code.Value(spec.OpBitcast, pixel, colour.id)
		}
		f.do(op.Op, append([]value{image, place, colour}, imageOperands(mask, nil)...)...)
		return value{}
	}
	var level []value
	if hasLevels {
		mask, level = mask|spec.ImageOperandsLod, []value{f.word(0)}
	}
	operands := append([]value{image, place}, imageOperands(mask, level)...)
	colour := value{id: f.code.Value(op.Op, pixel, xslices.Map(operands, func(v value) spirv.ID { return v.id })...), typ: t}
	if isSigned {
		return f.op(spec.OpBitcast, t, colour)
	}
	return colour
}

func (f *function) viewSize(image value, hasLevels bool, axes []int, indexes, t *ir.Type) value {
	var size value
	if hasLevels {
		size = f.op(spec.OpImageQuerySizeLod, indexes, image, f.word(0))
	} else {
		size = f.op(spec.OpImageQuerySize, indexes, image)
	}
	one := f.word(1)
	sizes := []value{one, one, one, one}
	for i, axis := range axes {
		if sizes[axis] = size; len(axes) > 1 {
			sizes[axis] = f.member(size, i)
		}
	}
	return f.op(spec.OpCompositeConstruct, t, sizes...)
}

func (w *writer) channelType(view *shader.View) spirv.ID {
	switch view.Channel {
	case mangle.Int:
		return w.Type(spec.OpTypeInt, 32, 1)
	case mangle.UInt:
		return w.Int(32)
	}
	return w.Float(32)
}

// viewType has no format, which only the host knows, and does not tell depths from colours, as Vulkan ignores that.
func (w *writer) viewType(view *shader.View) spirv.ID {
	const sampled, storage = 1, 2
	image := view.Image
	dim := xslices.Pick(image.Buffer, spec.DimBuffer, spec.Dim1D+spec.Dim(image.Dimensions-1))
	return w.Type(spec.OpTypeImage, uint32(w.channelType(view)), uint32(dim), 0, xslices.Pick[uint32](image.Array, 1, 0), 0,
		xslices.Pick[uint32](image.Access == mangle.ReadOnly, sampled, storage), uint32(spec.ImageFormatUnknown))
}

func (w *writer) viewVariable(view *shader.View) spirv.ID {
	if id, known := w.images[view]; known {
		return id
	}
	id := w.Variable(spec.StorageClassUniformConstant, w.viewType(view), 0)
	w.images[view] = id
	w.Decorate(id, spec.DecorationDescriptorSet, view.Set)
	w.Decorate(id, spec.DecorationBinding, view.Binding)
	if view.Image.Access == mangle.ReadOnly {
		return id
	}
	// Each of these two spares the device a feature for images without a format.
	if !view.IsRead {
		w.Decorate(id, spec.DecorationNonReadable)
	}
	if !view.IsWritten {
		w.Decorate(id, spec.DecorationNonWritable)
	}
	// After a fence, a read must see what was written through any argument.
	if view.Image.Access == mangle.ReadWrite {
		w.Decorate(id, spec.DecorationCoherent)
		w.Decorate(id, spec.DecorationAliased)
	}
	return id
}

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

func (f *function) sampler(def spirv.Inst) ir.Value {
	addressing, normalized, filter := def.Operands[0], def.Operands[1], spec.SamplerFilterMode(def.Operands[2])
	bits := addressing<<builtins.SamplerAddressingShift&builtins.SamplerAddressingMask | normalized&builtins.SamplerNormalized |
		xslices.Pick[uint32](filter == spec.SamplerFilterModeLinear, builtins.SamplerLinear, builtins.SamplerNearest)
	b, _, _ := builtins.For(builtins.Sampler, 0, 1)
	return f.callSymbol(b.Name, noEffect, f.handleType(mangle.Sampler), argument{Value: word(bits)})
}

// An image is a handle with its kind.
type image struct {
	mangle.Image
	handle argument
}

// axes counts the dimensions, and the layers as one more.
func (im image) axes() int { return im.Dimensions + xslices.Pick(im.Array, 1, 0) }

func (im image) channels() int { return xslices.Pick(im.Depth, 1, 4) }

func (f *function) imageAt(id spirv.ID) image {
	kind := f.imageOf(f.TypeOf(id))
	return image{kind, argument{f.value(id), mangle.Type{Base: kind.Base()}}}
}

// sampledImage returns the instruction that pairs an image with a sampler. SPIR-V lets no such pair
// be stored or passed on.
func (f *function) sampledImage(id spirv.ID) spirv.Inst {
	def := f.Def(id)
	if def.Op != spec.OpSampledImage {
		f.unsupported("a sampled image that comes from %s", def.Op)
	}
	return def
}

func (f *function) image(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpSampledImage:
		return nil
	case spec.OpImage:
		return f.value(f.sampledImage(in.ID(0)).ID(0))
	case spec.OpImageSampleExplicitLod:
		pair := f.sampledImage(in.ID(0))
		return f.readImage(in, f.imageAt(pair.ID(0)), argument{f.value(pair.ID(1)), mangle.Type{Base: mangle.Sampler}})
	case spec.OpImageRead:
		return f.readImage(in, f.imageAt(in.ID(0)))
	case spec.OpImageWrite:
		f.writeImage(in, f.imageAt(in.ID(0)))
		return nil
	case spec.OpImageQuerySizeLod:
		if level, known := f.IntValue(in.ID(1)); !known || level != 0 {
			f.unsupported("the size of an image at other than level 0")
		}
		fallthrough
	case spec.OpImageQuerySize:
		return f.imageSize(f.imageAt(in.ID(0)), f.dataType(in.Type))
	case spec.OpImageQueryFormat, spec.OpImageQueryOrder, spec.OpImageQueryLevels, spec.OpImageQuerySamples:
		return f.resize(f.query(in.Op, f.imageAt(in.ID(0))), f.dataType(in.Type), false)
	}
	f.unknown()
	return nil
}

func (f *function) query(op spec.Op, im image) ir.Value {
	b, _, _ := builtins.For(builtins.Image, builtins.Code(op), 1)
	answer := f.callNamed(b.Name, noEffect, ir.I32, im.handle)
	switch op {
	case spec.OpImageQueryFormat:
		return f.with(ir.OpSub, answer, builtins.FirstChannelType)
	case spec.OpImageQueryOrder:
		return f.with(ir.OpSub, answer, builtins.FirstChannelOrder)
	}
	return answer
}

func (f *function) imageSize(im image, t *ir.Type) ir.Value {
	if t.IsAggregate() || t.Lanes() != im.axes() {
		f.invalid("%s does not suit the image", t)
	}
	return f.build(t, func(i int) ir.Value {
		code, answer := builtins.Code(i), ir.I32
		if i == im.Dimensions {
			code, answer = builtins.Layers, f.size
		}
		b, _, _ := builtins.For(builtins.ImageSize, code, 1)
		return f.resize(f.callNamed(b.Name, noEffect, answer, im.handle), t.Scalar(), false)
	})
}

// coordinates have a lane for each axis, but never three.
func (f *function) coordinates(im image, id spirv.ID) argument {
	return f.signed(f.lengthen(f.value(id), xslices.Pick(im.axes() == 3, 4, im.axes())))
}

// imageOperands returns the mask that is at a word, and the levels, gradients or sample that follow it.
func (f *function) imageOperands(in *spirv.Inst, at int) (mask spec.ImageOperands, args []argument) {
	if at >= len(in.Operands) {
		return 0, nil
	}
	const known = spec.ImageOperandsLod | spec.ImageOperandsGrad | spec.ImageOperandsSample |
		spec.ImageOperandsSignExtend | spec.ImageOperandsZeroExtend | spec.ImageOperandsNontemporal
	if mask = spec.ImageOperands(in.Operands[at]); mask&^known != 0 {
		f.unsupported("the image operand %s", mask&^known)
	}
	for i, v := range f.operands(in, at+1) {
		// Only an extension has functions that take a level.
		if c, ok := v.(*ir.Const); !ok || i > 0 || mask&spec.ImageOperandsLod == 0 || c.Kind > ir.ConstFloat || c.Bits != 0 {
			args = append(args, f.signed(v))
		}
	}
	return mask, args
}

// pixelBases returns the scalar type of a pixel, or both if only the image knows whether it is signed.
func (f *function) pixelBases(scalar *ir.Type, mask spec.ImageOperands) []mangle.Base {
	switch {
	case scalar == ir.Float, scalar == ir.Half:
		return []mangle.Base{f.mangledType(scalar, builtins.Float).Base}
	case scalar != ir.I32:
		f.unsupported("pixels of %.100s", scalar)
	case mask&spec.ImageOperandsSignExtend != 0:
		return []mangle.Base{mangle.Int}
	case mask&spec.ImageOperandsZeroExtend != 0:
		return []mangle.Base{mangle.UInt}
	}
	return []mangle.Base{mangle.UInt, mangle.Int}
}

// isUnsigned asks an image. Where one function serves both kinds, as on AMD, the optimiser drops the question.
func (f *function) isUnsigned(im image) ir.Value {
	const first, last = int64(spec.ImageChannelDataTypeUnsignedInt8), int64(spec.ImageChannelDataTypeUnsignedInt32)
	return f.is(f.with(ir.OpSub, f.query(spec.OpImageQueryFormat, im), first), ir.ULE, last-first)
}

func (f *function) readImage(in *spirv.Inst, im image, sampler ...argument) ir.Value {
	t := f.dataType(in.Type)
	mask, rest := f.imageOperands(in, 2)
	args := slices.Concat([]argument{im.handle}, sampler, []argument{f.coordinates(im, in.ID(1))}, rest)
	pixels := xslices.Map(f.pixelBases(t.Scalar(), mask), func(base mangle.Base) ir.Value {
		return f.callNamed(builtins.PixelName(spec.OpImageRead, base), readsMemory, f.types.Shaped(t.Scalar(), im.channels()), args...)
	})
	if len(pixels) > 1 {
		pixels[0] = f.op(ir.OpSelect, f.isUnsigned(im), pixels[0], pixels[1])
	}
	return f.lengthen(pixels[0], t.Lanes())
}

func (f *function) writeImage(in *spirv.Inst, im image) {
	pixel := f.value(in.ID(2))
	mask, rest := f.imageOperands(in, 3)
	bases := f.pixelBases(pixel.Type().Scalar(), mask)
	pixel = f.lengthen(pixel, im.channels())
	args := slices.Concat([]argument{im.handle, f.coordinates(im, in.ID(1))}, rest)
	write := func(base mangle.Base) {
		f.callNamed(builtins.PixelName(spec.OpImageWrite, base), anyEffect, ir.Void, append(args, argument{pixel, mangle.Type{Base: base, Lanes: pixel.Type().Len}})...)
	}
	if len(bases) == 1 {
		write(bases[0])
		return
	}
	f.either(f.isUnsigned(im), func() { write(bases[0]) }, func() { write(bases[1]) })
}

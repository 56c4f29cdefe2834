package vulkan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// fillImage makes a descriptor of an image, or of a texel buffer.
func (b *builder) fillImage(write *writeDescriptorSet, kind descriptorKind, image runner.Image) (r *resource) {
	if kind.descriptorType == descriptorTypeUniformTexelBuffer || kind.descriptorType == descriptorTypeStorageTexelBuffer {
		write.pTexelBufferView = new(handle)
		r, *write.pTexelBufferView = b.texelResource(image, kind.usage, kind.feature)
	} else {
		r, write.pImageInfo.imageView = b.imageResource(image, kind.usage, kind.feature)
	}
	return r
}

var imageTypes = map[runner.Shape]struct{ image, view uint32 }{
	runner.Image1D: {imageType1D, imageViewType1D}, runner.Image1DArray: {imageType1D, imageViewType1DArray},
	runner.Image2D: {imageType2D, imageViewType2D}, runner.Image2DArray: {imageType2D, imageViewType2DArray},
	runner.Image3D: {imageType3D, imageViewType3D},
}

func (b *builder) imageResource(image runner.Image, usage, feature uint32) (r *resource, view handle) {
	format := b.format(image, func(p formatProperties) bool { return p.optimalTilingFeatures&feature != 0 })
	types, limits := imageTypes[image.Shape], &b.properties.limits
	sides, layers := image.Sides()
	layers, extent := max(layers, 1), [3]uint32{1, 1, 1}
	for d := range min(len(sides), 3) {
		extent[d] = uint32(sides[d])
	}
	b.within("a side of the image", int64(slices.Max(extent[:])), [...]uint32{limits.maxImageDimension1D, limits.maxImageDimension2D, limits.maxImageDimension3D}[types.image])
	b.within("the number of layers", int64(layers), limits.maxImageArrayLayers)

	r = b.newResource(len(image.Pixels))
	r.region = bufferImageCopy{imageSubresource: imageSubresourceLayers{aspectMask: imageAspectColorBit, layerCount: uint32(layers)}, imageExtent: extent}
	r.image = create(b, b.vk.CreateImage, b.vk.DestroyImage, &imageCreateInfo{
		header: header{sType: structureTypeImageCreateInfo}, imageType: types.image, format: format, extent: extent,
		mipLevels: 1, arrayLayers: uint32(layers), samples: sampleCount1Bit, usage: usage | imageUsageTransferSrcBit | imageUsageTransferDstBit,
	})
	b.back(r.image, b.vk.GetImageMemoryRequirements, b.vk.BindImageMemory, memoryPropertyDeviceLocalBit, 0)
	return r, create(b, b.vk.CreateImageView, b.vk.DestroyImageView,
		&imageViewCreateInfo{header: header{sType: structureTypeImageViewCreateInfo}, image: r.image, viewType: types.view, format: format, subresourceRange: r.whole()})
}

func (r *resource) whole() imageSubresourceRange {
	return imageSubresourceRange{aspectMask: imageAspectColorBit, levelCount: 1, layerCount: r.region.imageSubresource.layerCount}
}

func (b *builder) texelResource(image runner.Image, usage, feature uint32) (r *resource, view handle) {
	format := b.format(image, func(p formatProperties) bool { return p.bufferFeatures&feature != 0 })
	b.within("the number of texels", int64(len(image.Pixels)/image.PixelSize()), b.properties.limits.maxTexelBufferElements)
	r = b.bufferResource(len(image.Pixels), usage)
	return r, create(b, b.vk.CreateBufferView, b.vk.DestroyBufferView,
		&bufferViewCreateInfo{header: header{sType: structureTypeBufferViewCreateInfo}, buffer: r.buffer, format: format, Range: wholeSize})
}

func (b *builder) format(image runner.Image, suits func(formatProperties) bool) uint32 {
	format := formatOf(image.ChannelOrder(), image.Channel)
	var properties formatProperties
	b.vk.GetPhysicalDeviceFormatProperties(b.physical, format, &properties)
	if b.err = cmp.Or(b.err, image.Check()); b.err == nil && !suits(properties) {
		b.err = runner.Unsupported("the device has no such image with this format")
	}
	return format
}

// formatOf is 0, which no device supports, where Vulkan has none. The formats of one order and width are numbered together.
func formatOf(order runner.ChannelOrder, channel runner.ChannelType) uint32 {
	first := map[runner.ChannelOrder][5]uint32{ // by the bytes of a channel
		runner.R:    {1: formatR8Unorm, 2: formatR16Unorm, 4: formatR32Uint},
		runner.RG:   {1: formatR8G8Unorm, 2: formatR16G16Unorm, 4: formatR32G32Uint},
		runner.RGBA: {1: formatR8G8B8A8Unorm, 2: formatR16G16B16A16Unorm, 4: formatR32G32B32A32Uint},
		runner.BGRA: {1: formatB8G8R8A8Unorm},
	}[order][channel.Size()]
	if first == 0 {
		return 0
	}
	const snorm, unsigned, signed = formatR16Snorm - formatR16Unorm, formatR16Uint - formatR16Unorm, formatR16Sint - formatR16Unorm
	return first + map[runner.ChannelType]uint32{
		runner.Snorm8: snorm, runner.Snorm16: snorm, runner.Uint8: unsigned, runner.Uint16: unsigned, runner.Int8: signed, runner.Int16: signed,
		runner.Float16: formatR16Sfloat - formatR16Unorm, runner.Int32: formatR32Sint - formatR32Uint, runner.Float32: formatR32Sfloat - formatR32Uint,
	}[channel]
}

var addressModes = map[runner.Addressing]uint32{
	runner.AddressNone: samplerAddressModeClampToEdge, runner.ClampToEdge: samplerAddressModeClampToEdge,
	runner.ClampToBorder: samplerAddressModeClampToBorder, runner.Repeat: samplerAddressModeRepeat, runner.MirroredRepeat: samplerAddressModeMirroredRepeat,
}

func (b *builder) sampler(s runner.Sampler) handle {
	mode := addressModes[s.Addressing]
	info := &samplerCreateInfo{header: header{sType: structureTypeSamplerCreateInfo}, addressModeU: mode, addressModeV: mode, addressModeW: mode}
	if s.Linear {
		info.magFilter, info.minFilter = filterLinear, filterLinear
	}
	if !s.Normalized {
		info.unnormalizedCoordinates = 1
		if b.err == nil && s.Addressing >= runner.Repeat {
			b.err = errors.New("only a sampler with normalised coordinates can repeat")
		}
	}
	return create(b, b.vk.CreateSampler, b.vk.DestroySampler, info)
}

// A sampler's mask is its value in OpenCL C.
const (
	maskNormalized, maskNearest, maskLinear = 0x01, 0x10, 0x20
	maskAddressing, addressingShift         = 0x0e, 1
)

func samplerOf(mask uint32) runner.Sampler {
	return runner.Sampler{Normalized: mask&maskNormalized != 0, Linear: mask&maskLinear != 0, Addressing: runner.Addressing(mask & maskAddressing >> addressingShift)}
}

func maskOf(s runner.Sampler) uint32 {
	mask := uint32(s.Addressing)<<addressingShift | maskNearest
	if s.Linear {
		mask ^= maskNearest | maskLinear
	}
	if s.Normalized {
		mask |= maskNormalized
	}
	return mask
}

package cuda

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Descriptor is what an image argument points to. See docs/images.md.
type Descriptor struct {
	Texture, Surface             object
	Buffer                       address
	Order, Type                  uint32
	Width, Height, Depth, Layers int32
}

// An image is in an array, unless its descriptor has a buffer.
type image struct {
	Descriptor
	array handle
}

// SamplerFlags is the value of a sampler argument.
func SamplerFlags(s runner.Sampler) uint64 {
	const normalized, nearest, linear = 0x01, 0x10, 0x20
	flags := uint64(s.Addressing)<<1 | nearest
	if s.Linear {
		flags ^= nearest | linear
	}
	if s.Normalized {
		flags |= normalized
	}
	return flags
}

// formatOf returns a CUarray_format, and the texture's flags.
func formatOf(channel runner.ChannelType) (format, flags uint32) {
	const raw = trsfReadAsInteger
	row := map[runner.ChannelType][2]uint32{
		runner.Unorm8: {adFormatUnsignedInt8}, runner.Unorm16: {adFormatUnsignedInt16}, runner.Snorm8: {adFormatSignedInt8}, runner.Snorm16: {adFormatSignedInt16},
		runner.Uint8: {adFormatUnsignedInt8, raw}, runner.Uint16: {adFormatUnsignedInt16, raw}, runner.Uint32: {adFormatUnsignedInt32, raw},
		runner.Int8: {adFormatSignedInt8, raw}, runner.Int16: {adFormatSignedInt16, raw}, runner.Int32: {adFormatSignedInt32, raw},
		runner.Float16: {adFormatHalf}, runner.Float32: {adFormatFloat},
	}[channel]
	return row[0], row[1]
}

// Describe leaves the objects and the buffer to the caller.
func Describe(arg runner.Image) Descriptor {
	d := Descriptor{Order: uint32(arg.ChannelOrder()), Type: uint32(arg.Channel)}
	sizes := []*int32{&d.Width, &d.Height, &d.Depth}
	if arg.Shape.IsArray() {
		sizes[len(arg.Size)-1] = &d.Layers
	}
	for i, n := range arg.Size {
		*sizes[i] = int32(n)
	}
	return d
}

func (c *call) createImage(arg runner.Image) (_ *image, err error) {
	if err := arg.Check(); err != nil {
		return nil, err
	}
	cu, m := c.cu, &image{Descriptor: Describe(arg)}
	if arg.Shape == runner.Image1DBuffer {
		m.Buffer, err = c.allocate(len(arg.Pixels))
		return m, err
	}
	format, flags := formatOf(arg.Channel)
	shape := arrayDescriptor{
		Width: size(m.Width), Height: size(m.Height), Depth: size(m.Depth + m.Layers),
		Format: format, NumChannels: uint32(arg.ChannelOrder().Channels()), Flags: cudaArray3DSurfaceLDST,
	}
	if arg.Shape.IsArray() {
		shape.Flags |= cudaArray3DLayered
	}
	if err := own(c, &m.array, cu.ArrayDestroy, cu.check("cuArray3DCreate", cu.Array3DCreate(&m.array, &shape))); err != nil {
		return nil, err
	}
	resource := resourceDescriptor{Array: m.array}
	texture := textureDescriptor{AddressMode: [3]uint32{trAddressModeClamp, trAddressModeClamp, trAddressModeClamp}, Flags: flags}
	return m, errors.Join(
		own(c, &m.Texture, cu.TexObjectDestroy, cu.check("cuTexObjectCreate", cu.TexObjectCreate(&m.Texture, &resource, &texture, 0))),
		own(c, &m.Surface, cu.SurfObjectDestroy, cu.check("cuSurfObjectCreate", cu.SurfObjectCreate(&m.Surface, &resource))),
	)
}

func (cu *api) copyPixels(m *image, pixels []byte, toDevice bool) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&pixels[0])
	rows, slices := size(max(m.Height, 1)), size(max(m.Depth+m.Layers, 1))
	row := size(len(pixels)) / rows / slices
	job := copy3D{
		From:         copySide{MemoryType: memoryTypeArray, Array: m.array},
		To:           copySide{MemoryType: memoryTypeHost, Host: unsafe.Pointer(&pixels[0]), Pitch: row, Height: rows},
		WidthInBytes: row, Height: rows, Depth: slices,
	}
	if toDevice {
		job.From, job.To = job.To, job.From
	}
	return cu.check("cuMemcpy3D", cu.Memcpy3D(&job))
}

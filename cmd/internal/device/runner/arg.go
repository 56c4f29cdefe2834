package runner

import (
	"cmp"
	"encoding/binary"
	"fmt"
)

// An Arg is a kernel argument: a Buffer, Value, Local, Image or Sampler.
type Arg interface{ isArg() }

// A Buffer is the first contents of a global or constant pointer's memory.
type Buffer []byte

// A Value is an argument passed by value, with the padding that OpenCL C gives its type.
type Value []byte

// A Local is the number of bytes behind a local pointer.
type Local int

// An Image has no padding between rows.
type Image struct {
	Shape   Shape
	Size    []int        // in pixels, and then an array's number of layers
	Order   ChannelOrder // 0 for RGBA
	Channel ChannelType
	Pixels  []byte
	// Object is set if the kernel takes the image as CUDA and HIP pass one. Only the simulators do that.
	Object *Object
}

// An Object is a texture or a surface of CUDA or HIP.
type Object struct {
	IsSurface bool
	// Sampler and Mipmaps, which are the levels after the first, are a texture's.
	Sampler Sampler
	Mipmaps []Image
	// Reference names a variable that is bound to the image too.
	Reference string
}

// A Shape is an image's type. The values are OpenCL's.
type Shape uint32

// The shapes of OpenCL 1.2.
const (
	Image2D       Shape = 0x10F1
	Image3D       Shape = 0x10F2
	Image2DArray  Shape = 0x10F3
	Image1D       Shape = 0x10F4
	Image1DArray  Shape = 0x10F5
	Image1DBuffer Shape = 0x10F6
)

// IsArray reports whether the last of an image's sizes counts layers.
func (s Shape) IsArray() bool { return s == Image1DArray || s == Image2DArray }

// Check reports an image whose pixels do not fill its size exactly.
func (m Image) Check() error {
	want := m.PixelSize()
	for _, n := range m.Size {
		want *= n
	}
	if len(m.Size) < 1 || len(m.Size) > 3 || want != len(m.Pixels) {
		return fmt.Errorf("an image of size %v and channel type %#x cannot have %d bytes", m.Size, m.Channel, len(m.Pixels))
	}
	return nil
}

// Sides parts the size from the number of layers, which is 0 if the image is no array.
func (m Image) Sides() (sides []int, layers int) {
	if last := len(m.Size) - 1; m.Shape.IsArray() && last >= 0 {
		return m.Size[:last], m.Size[last]
	}
	return m.Size, 0
}

// PixelSize is in bytes.
func (m Image) PixelSize() int { return m.ChannelOrder().Channels() * m.Channel.Size() }

// ChannelOrder is never 0.
func (m Image) ChannelOrder() ChannelOrder { return cmp.Or(m.Order, RGBA) }

// A ChannelOrder is the channels of a pixel as they lie in memory. The values are OpenCL's.
type ChannelOrder uint32

// The orders that every OpenCL 2.0 device with images has.
const (
	R    ChannelOrder = 0x10B0
	RG   ChannelOrder = 0x10B2
	RGBA ChannelOrder = 0x10B5
	BGRA ChannelOrder = 0x10B6
)

// Channels is their number.
func (o ChannelOrder) Channels() int {
	switch o {
	case R:
		return 1
	case RG:
		return 2
	}
	return 4
}

// A ChannelType is how an image stores each channel. The values are OpenCL's.
type ChannelType uint32

// The channel types that every OpenCL 2.0 device with images has.
const (
	Snorm8  ChannelType = 0x10D0
	Snorm16 ChannelType = 0x10D1
	Unorm8  ChannelType = 0x10D2
	Unorm16 ChannelType = 0x10D3
	Int8    ChannelType = 0x10D7
	Int16   ChannelType = 0x10D8
	Int32   ChannelType = 0x10D9
	Uint8   ChannelType = 0x10DA
	Uint16  ChannelType = 0x10DB
	Uint32  ChannelType = 0x10DC
	Float16 ChannelType = 0x10DD
	Float32 ChannelType = 0x10DE
)

// Size is that of one channel, in bytes.
func (c ChannelType) Size() int {
	switch c {
	case Snorm8, Unorm8, Int8, Uint8:
		return 1
	case Snorm16, Unorm16, Int16, Uint16, Float16:
		return 2
	}
	return 4
}

// A Sampler says how an image is read.
type Sampler struct {
	Normalized bool // coordinates run from 0 to 1
	Linear     bool // neighbouring pixels are blended
	Addressing Addressing
}

// Addressing is what a coordinate outside an image reads, in OpenCL's order.
type Addressing uint32

// The addressing modes.
const (
	AddressNone Addressing = iota
	ClampToEdge
	ClampToBorder
	Repeat
	MirroredRepeat
)

func (Buffer) isArg()  {}
func (Value) isArg()   {}
func (Local) isArg()   {}
func (Image) isArg()   {}
func (Sampler) isArg() {}

// Bytes lays out numbers, or arrays, slices and structs of them, as a device holds them.
// It adds no padding, and panics on a type without a fixed size.
func Bytes(data any) []byte {
	out, err := binary.Append(nil, binary.LittleEndian, data)
	if err != nil {
		panic(err)
	}
	return out
}

// Elements is the inverse of [Bytes] for a slice.
func Elements[T any](data []byte) []T {
	out := make([]T, len(data)/binary.Size(*new(T)))
	if _, err := binary.Decode(data, binary.LittleEndian, out); err != nil {
		panic(err)
	}
	return out
}

// Contents returns the bytes of a Buffer or the pixels of an Image, and nil for any other argument.
func Contents(arg Arg) []byte {
	switch arg := arg.(type) {
	case Buffer:
		return arg
	case Image:
		return arg.Pixels
	}
	return nil
}

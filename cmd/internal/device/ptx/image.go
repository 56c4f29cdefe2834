package ptx

import (
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/half"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A texture or surface object is its image's index, and one of these.
const (
	textureObject = 1 << 32
	surfaceObject = 2 << 32
)

func (l *launch) passImage(argument int, image runner.Image) (parameter, pixels []byte) {
	if err := image.Check(); err != nil {
		sanitizer.Abort(err)
	}
	address, pixels := l.memory[global].AddBuffer(argument, image.Pixels)
	image.Pixels = pixels
	d, index := cuda.Describe(image), uint64(len(l.images))
	if l.images = append(l.images, image); image.Shape == runner.Image1DBuffer {
		d.Buffer = address
	} else {
		d.Texture, d.Surface = textureObject+index, surfaceObject+index
	}
	address, _ = l.memory[global].AddBuffer(argument, runner.Bytes(d))
	return runner.Bytes(address), pixels
}

var geometries = map[string]runner.Shape{
	"1d": runner.Image1D, "2d": runner.Image2D, "3d": runner.Image3D, "a1d": runner.Image1DArray, "a2d": runner.Image2DArray,
}

func decodeImage(in *instruction) action {
	if in.opcode != "tex" && in.opcode != "suld" && in.opcode != "sust" {
		return nil
	}
	shape := geometries[in.take("1d", "2d", "3d", "a1d", "a2d")]
	if in.take("v2", "v4"); in.opcode == "tex" {
		return decodeTexture(in, shape)
	}
	if in.take("cv"); !in.has("b") || !in.has("zero") {
		return nil
	}
	d, values, place := in.takeType(), in.operands[0].parts, in.operands[1].parts
	if in.opcode == "sust" {
		values, place = place, values
	}
	return func(t *thread) {
		image, at := t.locate(place, surfaceObject, shape, func(x uint64) int { return int(int32(x)) })
		size := image.PixelSize()
		if len(values)*d.size() != size || at[0]%size != 0 {
			sanitizer.Fail(runner.Misaligned, "that is not one pixel of %d bytes", size)
		}
		at[0] /= size
		if in.opcode == "suld" {
			t.scatter(values, d, pixelAt(image, at))
		} else {
			t.gather(pixelAt(image, at), d, values)
		}
	}
}

// decodeTexture reads as package cuda's textures do: the nearest pixel, with coordinates clamped to the edge.
func decodeTexture(in *instruction, shape runner.Shape) action {
	coordinate, wanted := format{bits: in.takeType().bits}, in.takeType()
	return func(t *thread) {
		image, at := t.locate(in.operands[1].parts, textureObject, shape, func(x uint64) int { return int(math.Floor(coordinate.value(x))) })
		for i, size := range image.Size {
			at[i] = min(max(at[i], 0), size-1)
		}
		pixel, size := pixelAt(image, at), image.Channel.Size()
		for i, to := range in.operands[0].parts {
			if t.set(to, junkWord); i*size < len(pixel) {
				t.set(to, widen(pixel[i*size:][:size], image.Channel, wanted))
			}
		}
	}
}

// locate reads "[object, {coordinates}]". The layer of an array comes first there, and last in the result.
func (t *thread) locate(place []operand, kind uint64, shape runner.Shape, coordinate func(uint64) int) (image runner.Image, at []int) {
	index, given := t.get(place[0])-kind, place[1].parts
	if index >= uint64(len(t.images)) || t.images[index].Shape != shape {
		sanitizer.Fail(runner.Forbidden, "%#x is no image of that kind and geometry", t.get(place[0]))
	}
	image = t.images[index]
	for _, o := range given[:len(image.Size)] {
		at = append(at, coordinate(t.get(o)))
	}
	if shape.IsArray() {
		at = append(at[1:], int(uint32(t.get(given[0]))))
	}
	return image, at
}

// pixelAt returns zeros that belong to no image, for a place outside it.
func pixelAt(image runner.Image, at []int) []byte {
	index, size := 0, image.PixelSize()
	for i, x := range slices.Backward(at) {
		if x < 0 || x >= image.Size[i] {
			return make([]byte, size)
		}
		index = index*image.Size[i] + x
	}
	return image.Pixels[index*size:][:size]
}

// widen gives a channel 32 bits, or junk if it is not of the kind that is wanted.
func widen(data []byte, channel runner.ChannelType, wanted dataType) uint64 {
	unsigned, bits := get(data), 8*len(data)
	signed, f32 := dataType{kind: 's', bits: bits}.extend(unsigned), format{bits: 32}
	kind, value := byte('f'), unsigned
	switch channel {
	case runner.Uint8, runner.Uint16, runner.Uint32:
		kind = 'u'
	case runner.Int8, runner.Int16, runner.Int32:
		kind, value = 's', signed
	case runner.Unorm8, runner.Unorm16:
		value = f32.nearest(float64(unsigned) / (math.Ldexp(1, bits) - 1))
	case runner.Snorm8, runner.Snorm16:
		value = f32.nearest(max(-1, float64(int64(signed))/(math.Ldexp(1, bits-1)-1)))
	case runner.Float16:
		value = f32.nearest(half.Value(uint16(unsigned)))
	}
	return choose(kind == wanted.kind, value, junkWord)
}

package ptx

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/half"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sampling"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A texture or surface object is its image's index, and one of these. A reference's address stands for it too.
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
	switch l.images = append(l.images, image); {
	case image.Object != nil:
		return runner.Bytes(choose(image.Object.IsSurface, surfaceObject, textureObject) + index), pixels
	case image.Shape == runner.Image1DBuffer:
		d.Buffer = address
	default:
		d.Texture, d.Surface = textureObject+index, surfaceObject+index
	}
	address, _ = l.memory[global].AddBuffer(argument, runner.Bytes(d))
	return runner.Bytes(address), pixels
}

// Each face of a cube is a layer.
var geometries = map[string]runner.Shape{
	"1d": runner.Image1D, "2d": runner.Image2D, "3d": runner.Image3D, "a1d": runner.Image1DArray, "a2d": runner.Image2DArray,
	"cube": runner.Image2DArray, "acube": runner.Image2DArray,
}

func decodeImage(in *instruction) action {
	if !slices.Contains([]string{"tex", "tld4", "suld", "sust"}, in.opcode) {
		return nil
	}
	geometry := in.take("1d", "2d", "3d", "a1d", "a2d", "cube", "acube")
	if in.take("v2", "v4"); in.opcode[0] == 't' {
		return decodeTexture(in, geometry)
	}
	in.take("cv")
	beyond := in.take("zero", "clamp", "trap")
	if !in.has("b") || beyond == "" {
		return nil
	}
	d, values, place := in.takeType(), in.operands[0].parts, in.operands[1].parts
	if in.opcode == "sust" {
		values, place = place, values
	}
	return func(t *thread) {
		image := t.imageAt(place[0], surfaceObject, geometries[geometry])
		var at [3]int
		for n := range image.Size { // The layer of an array is given first.
			at[n] = int(int32(t.get(place[1].parts[(n+int(bit(image.Shape.IsArray())))%len(image.Size)])))
		}
		size := image.PixelSize()
		if len(values)*d.size() != size || at[0]%size != 0 {
			sanitizer.Fail(runner.Misaligned, "that is not one pixel of %d bytes", size)
		}
		at[0] /= size
		for n, side := range image.Size {
			switch inside := min(max(at[n], 0), side-1); {
			case beyond == "clamp":
				at[n] = inside
			case beyond == "trap" && at[n] != inside:
				sanitizer.Fail(runner.Trap, "pixel %v is outside the surface, whose size is %v", at[:len(image.Size)], image.Size)
			}
		}
		if in.opcode == "suld" {
			t.scatter(values, d, pixelAt(image, at))
		} else {
			t.gather(pixelAt(image, at), d, values)
		}
	}
}

func decodeTexture(in *instruction, geometry string) action {
	detail, gathered := in.take("level", "grad"), in.take("r", "g", "b", "a")
	coordinate, wanted := in.takeType(), in.takeType()
	if wanted.bits != 32 || len(in.operands) != 2+map[string]int{"level": 1, "grad": 2}[detail] {
		return nil
	}
	isCube := strings.HasSuffix(geometry, "cube")
	return func(t *thread) {
		place := in.operands[1].parts
		image, given, layer := t.imageAt(place[0], textureObject, geometries[geometry]), place[1].parts, 0.0
		if geometry[0] == 'a' {
			layer, given = float64(uint32(t.get(given[0]))), given[1:]
		}
		// OpenCL's images are read at the nearest pixel, as package cuda makes their textures.
		unit := sampling.Unit{Sampler: runner.Sampler{Addressing: runner.ClampToEdge}, Read: readPixel}
		if image.Object != nil {
			unit.Sampler = image.Object.Sampler
		}
		at, level, gradients := t.floats(given), 0.0, [2][3]float64{}
		if detail == "grad" {
			gradients = [2][3]float64{t.floats(in.operands[2].parts), t.floats(in.operands[3].parts)}
		}
		switch {
		case isCube:
			at, gradients = ontoCube(at, gradients)
			at[2], unit.Normalized = at[2]+6*layer, true
		case image.Shape.IsArray():
			at[len(image.Size)-1] = layer
		}
		switch detail {
		case "level":
			level = t.floats(in.operands[2:])[0]
		case "grad":
			level = unit.Detail(image, gradients)
		}
		var texel sampling.Pixel
		switch {
		case coordinate.kind != 'f':
			texel = readPixel(image, [3]int{int(int32(t.get(given[0])))})
		case gathered != "":
			texel = unit.Gather(image, at, strings.Index("rgba", gathered))
		default:
			texel = unit.Sample(sampling.Level(image, level), at)
		}
		for i, to := range in.operands[0].parts {
			t.set(to, choose(gathered != "" || i < image.ChannelOrder().Channels(), channelAs(wanted, image.Channel, texel[i]), junkWord))
		}
	}
}

func (t *thread) floats(from []operand) (values [3]float64) {
	for n, o := range from[:min(len(from), 3)] {
		values[n] = float64(single(t.get(o)))
	}
	return values
}

// cubeFaces has for +x, -x, +y, -y, +z and -z the directions in which s and t grow.
var cubeFaces = [6][2][3]float64{
	{{2: -1}, {1: -1}}, {{2: 1}, {1: -1}}, {{0: 1}, {2: 1}}, {{0: 1}, {2: -1}}, {{0: 1}, {1: -1}}, {{0: -1}, {1: -1}},
}

// ontoCube turns a direction into s, t and the face, and its gradients likewise.
func ontoCube(v [3]float64, gradients [2][3]float64) (at [3]float64, onFace [2][3]float64) {
	axis := 0
	for n := range v {
		if math.Abs(v[n]) >= math.Abs(v[axis]) {
			axis = n
		}
	}
	face, depth := 2*axis+int(bit(v[axis] < 0)), math.Abs(v[axis])
	for n, direction := range cubeFaces[face] {
		along := func(w [3]float64) float64 { return w[0]*direction[0] + w[1]*direction[1] + w[2]*direction[2] }
		at[n] = (along(v)/depth + 1) / 2
		for i, d := range gradients {
			onFace[i][n] = (along(d) - along(v)*d[axis]/v[axis]) / depth / 2
		}
	}
	at[2] = float64(face)
	return at, onFace
}

// imageAt finds the image of an object, or the one that is bound to a reference.
func (t *thread) imageAt(handle operand, kind uint64, shape runner.Shape) *runner.Image {
	for i, image := range t.images {
		isBound := false
		if o := image.Object; o != nil && o.Reference != "" {
			isBound = t.module.variables[o.Reference].address == t.get(handle) && o.IsSurface == (kind == surfaceObject)
		}
		if (isBound || t.get(handle) == kind+uint64(i)) && (image.Shape == shape || image.Shape == runner.Image1DBuffer && shape == runner.Image1D) {
			return &t.images[i]
		}
	}
	sanitizer.Fail(runner.Forbidden, "%#x is no image of that kind and geometry", t.get(handle))
	return nil
}

// pixelAt returns zeros that belong to no image, for a place outside it.
func pixelAt(image *runner.Image, at [3]int) []byte {
	index, size := 0, image.PixelSize()
	for i, side := range slices.Backward(image.Size) {
		if at[i] < 0 || at[i] >= side {
			return make([]byte, size)
		}
		index = index*side + at[i]
	}
	return image.Pixels[index*size:][:size]
}

func readPixel(image *runner.Image, at [3]int) (p sampling.Pixel) {
	data, size := pixelAt(image, at), image.Channel.Size()
	for i := range len(data) / size {
		unsigned, bits := get(data[i*size:][:size]), 8*size
		signed := float64(int64(dataType{kind: 's', bits: bits}.extend(unsigned)))
		switch image.Channel {
		case runner.Uint8, runner.Uint16, runner.Uint32:
			p[i] = float64(unsigned)
		case runner.Int8, runner.Int16, runner.Int32:
			p[i] = signed
		case runner.Unorm8, runner.Unorm16:
			p[i] = float64(unsigned) / (math.Ldexp(1, bits) - 1)
		case runner.Snorm8, runner.Snorm16:
			p[i] = max(-1, signed/(math.Ldexp(1, bits-1)-1))
		case runner.Float16:
			p[i] = half.Value(uint16(unsigned))
		case runner.Float32:
			p[i] = float64(single(unsigned))
		}
	}
	return p
}

// channelAs gives a channel 32 bits, or junk if an integer is wanted of a float, or a float of an integer.
func channelAs(wanted dataType, channel runner.ChannelType, value float64) uint64 {
	switch isInteger := channel >= runner.Int8 && channel <= runner.Uint32; {
	case isInteger == (wanted.kind == 'f'):
		return junkWord
	case isInteger:
		return uint64(int64(value))
	}
	return uint64(math.Float32bits(float32(value)))
}

package emulator

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// imageOpcodes has what ROCm's libraries use for OpenCL's images. There is only one level of detail.
func imageOpcodes() []opcode {
	return []opcode{
		{"image_load buffer_load_{format,format_d16,d16_format}_{x,xy,xyz,xyzw}", "", loadPixel},
		{"image_store buffer_store_{format,format_d16,d16_format}_{x,xy,xyz,xyzw}", "", storePixel},
		{"image_sample image_sample_lz", "", samplePixel},
	}
}

// imageMark is in a resource where hardware has its format. The word before it numbers the image.
const imageMark = 0x696D6167

// imageResource has the words that ROCm's libraries read where its runtime puts them.
func imageResource(image runner.Image, number int) []byte {
	size := [3]int{1, 1, 1}
	copy(size[:], image.Size)
	if image.Shape == runner.Image1DArray {
		size[1], size[2] = 1, size[1]
	}
	// HSA's numbers.
	order := map[runner.ChannelOrder]int{runner.R: 1, runner.RG: 3, runner.RGBA: 8, runner.BGRA: 9}[image.ChannelOrder()]
	channel := int(image.Channel-runner.Snorm8) + choose(image.Channel >= runner.Int8, 1, 0)
	var words [12]uint32
	for n, value := range map[int]int{0: number, 1: imageMark, 2: (size[1] - 1) << 14, 4: size[2] - 1, 8: channel, 9: order, 10: size[0]} {
		words[n] = uint32(value)
	}
	return runner.Bytes(words)
}

// checkImage refuses what the processor cannot have, such as sizes that a resource has no bits for.
func (a architecture) checkImage(image runner.Image) error {
	if a.lacksImages {
		return runner.Unsupported("%s and its kin have no images; gfx90a and gfx1100 do", a.listedAs)
	}
	for n, size := range image.Size {
		isLayers := n == 2 || n == 1 && image.Shape == runner.Image1DArray
		if most := choose(isLayers, 1<<13, choose(image.Shape == runner.Image1DBuffer, 1<<27, 1<<14)); size < 1 || size > most {
			return runner.Unsupported("an image of size %v: dimension %d can have from 1 to %d", image.Size, n, most)
		}
	}
	return image.Check()
}

// What a coordinate beyond an image reads, and where else a sampler has its settings.
const (
	wraps, mirrors, clampsToEdge, clampsToBorder = 0, 1, 2, 6
	unnormalizedBit, linearBit                   = 15, 20
)

func samplerResource(s runner.Sampler) []byte {
	beyond := [...]uint32{clampsToBorder, clampsToEdge, clampsToBorder, wraps, mirrors}[s.Addressing]
	return runner.Bytes([8]uint32{0: beyond*0o111 | uint32(bit(!s.Normalized))<<unnormalizedBit, 2: uint32(bit(s.Linear)) << linearBit})
}

// A pixel has red, green, blue and alpha.
type pixel [4]float64

// channelOf returns the format of a channel in memory, and the number there that stands for 1.
func channelOf(image *runner.Image) (f format, unit float64) {
	switch f.bits = 8 * image.Channel.Size(); image.Channel {
	case runner.Snorm8, runner.Snorm16, runner.Int8, runner.Int16, runner.Int32:
		f.kind = 'i'
	case runner.Float16, runner.Float32:
		f.kind = 'f'
	default:
		f.kind = 'u'
	}
	if image.Channel >= runner.Int8 {
		return f, 1
	}
	_, most := f.limits()
	return f, float64(most)
}

// channelsAt returns the bytes of each channel that the image has. A pixel outside it has zeros that belong to nothing.
func channelsAt(image *runner.Image, at [3]int) (channels [4][]byte) {
	index, isInside := 0, true
	for n, size := range slices.Backward(image.Size) {
		index, isInside = index*size+at[n], isInside && at[n] >= 0 && at[n] < size
	}
	var data []byte
	if isInside {
		data = image.Pixels[index*image.PixelSize():]
	} else {
		data = make([]byte, image.PixelSize())
	}
	for n, size := 0, image.Channel.Size(); n < image.ChannelOrder().Channels(); n++ {
		channels[n] = data[n*size:][:size]
	}
	if image.Order == runner.BGRA {
		channels[0], channels[2] = channels[2], channels[0]
	}
	return channels
}

func readPixel(image *runner.Image, at [3]int) pixel {
	p := pixel{3: 1}
	f, unit := channelOf(image)
	for n, data := range channelsAt(image, at) {
		if data != nil {
			p[n] = f.value(number(data)) / unit
			p[n] = choose(unit == 1, p[n], max(p[n], -1))
		}
	}
	return p
}

func writePixel(image *runner.Image, at [3]int, p pixel) {
	f, unit := channelOf(image)
	for n, data := range channelsAt(image, at) {
		setNumber(data, f.encode(choose(unit == 1, p[n], math.RoundToEven(max(p[n], -1)*unit))))
	}
}

// An imageAccess is the operands of an image instruction.
type imageAccess struct {
	data, resource operand
	coordinates    []int // registers
	channels       uint64
	bits           int // of a channel in the registers
}

func (d *decoder) imageAccess() imageAccess {
	a := imageAccess{data: d.next(), channels: uint64(d.number("dmask")), bits: choose(d.has("d16") || strings.Contains(d.name, "d16"), 16, 32)}
	for len(d.operands) > 0 && d.operands[0].kind == vectorRegister {
		o := d.next()
		for n := range o.count {
			a.coordinates = append(a.coordinates, o.first+n)
		}
	}
	// CDNA's listing names only the first, since the resource says how many there are.
	for len(a.coordinates) < 3 {
		a.coordinates = append(a.coordinates, a.coordinates[0]+len(a.coordinates))
	}
	a.resource = d.next()
	d.has("dim", "da", "glc", "slc", "dlc", "sc0", "sc1", "nt")
	if strings.HasPrefix(d.name, "buffer") {
		a.channels = 1<<len(d.name[strings.LastIndexByte(d.name, '_')+1:]) - 1
		if offset := d.next(); !d.has("idxen") || offset.count != 0 || offset.bits != 0 {
			d.refuse("an offset")
		}
	}
	return a
}

// eachLane hands over the format that a channel has in the registers.
func (a imageAccess) eachLane(do func(w *wave, lane int, image *runner.Image, f format)) action {
	return func(w *wave) {
		if w.exec() == 0 {
			return
		}
		number := int(w.scalars[a.resource.first])
		if w.scalars[a.resource.first+1] != imageMark || number >= len(w.images) {
			lacks("resources other than those of its arguments")
		}
		image := &w.images[number]
		f, unit := channelOf(image)
		for lane := range lanesOf(w.exec()) {
			do(w, lane, image, format{choose(unit == 1, f.kind, 'f'), a.bits})
		}
	}
}

// eachChannel goes through those that the instruction has, which lie side by side.
func (a imageAccess) eachChannel(do func(channel int, register operand, in part)) {
	shift := 0
	for channel := range lanesOf(a.channels) {
		do(channel, a.data.slice(shift/32, 1), part{shift % 32, a.bits})
		shift += a.bits
	}
}

func (a imageAccess) deliver(w *wave, lane int, p pixel, f format) {
	a.eachChannel(func(channel int, register operand, in part) {
		w.write(register, lane, in.insert(w.read(register, lane), f.encode(p[channel])))
	})
}

func (a imageAccess) position(w *wave, lane int) (at [3]int) {
	for n := range at {
		at[n] = int(w.vectors[a.coordinates[n]][lane])
	}
	return at
}

func loadPixel(d *decoder) action {
	d.has("unorm")
	a := d.imageAccess()
	return a.eachLane(func(w *wave, lane int, image *runner.Image, f format) {
		a.deliver(w, lane, readPixel(image, a.position(w, lane)), f)
	})
}

func storePixel(d *decoder) action {
	d.has("unorm")
	a := d.imageAccess()
	return a.eachLane(func(w *wave, lane int, image *runner.Image, f format) {
		var p pixel
		a.eachChannel(func(channel int, register operand, in part) {
			p[channel] = f.value(in.extract(w.read(register, lane), false))
		})
		writePixel(image, a.position(w, lane), p)
	})
}

func samplePixel(d *decoder) action {
	a, sampler := d.imageAccess(), d.next()
	return a.eachLane(func(w *wave, lane int, image *runner.Image, f format) {
		var at [3]float64
		for n, bits := range a.position(w, lane) {
			at[n] = f32.value(uint64(bits))
		}
		a.deliver(w, lane, sample(image, at, w.scalars[sampler.first], w.scalars[sampler.first+2]>>linearBit&1 != 0), f)
	})
}

// sample blends the pixels around a position, which hardware knows to a 256th of one.
func sample(image *runner.Image, at [3]float64, settings uint32, isLinear bool) (blend pixel) {
	var neighbours [2][3]int
	var shares [3]float64 // of the second
	for n, size := range image.Size {
		x := choose(math.IsNaN(at[n]), 0, min(max(at[n], -0x1p30), 0x1p30))
		if image.Shape.IsArray() && n == len(image.Size)-1 {
			neighbours[0][n] = min(max(int(math.RoundToEven(x)), 0), size-1)
			continue
		}
		x = math.Round(256*x*float64(choose(settings>>unnormalizedBit&1 != 0, 1, size))) / 256
		if isLinear {
			x -= 0.5
			shares[n] = x - math.Floor(x)
		}
		for side := range neighbours {
			neighbours[side][n] = confine(int(math.Floor(x))+side, size, settings>>(3*n)&7)
		}
	}
	for corner := range 1 << len(image.Size) {
		weight, position := 1.0, [3]int{}
		for n := range image.Size {
			side := corner >> n & 1
			weight, position[n] = weight*choose(side == 0, 1-shares[n], shares[n]), neighbours[side][n]
		}
		if weight == 0 {
			continue
		}
		for channel, value := range readPixel(image, position) {
			blend[channel] = choose(corner == 0, weight*value, blend[channel]+weight*value)
		}
	}
	return blend
}

func confine(x, size int, beyond uint32) int {
	switch inPeriod := (x%(2*size) + 2*size) % (2 * size); beyond {
	case wraps:
		return inPeriod % size
	case mirrors:
		return min(inPeriod, 2*size-1-inPeriod)
	case clampsToEdge:
		return min(max(x, 0), size-1)
	case clampsToBorder:
	default:
		lacks("the sampler's mode of addressing")
	}
	return x
}

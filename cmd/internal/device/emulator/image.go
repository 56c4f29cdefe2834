package emulator

import (
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sampling"
)

// imageOpcodes has what ROCm's libraries use for OpenCL's images, and the prelude for textures.
func imageOpcodes() []opcode {
	return []opcode{
		{"image_load buffer_load_{format,format_d16,d16_format}_{x,xy,xyz,xyzw}", "", loadPixel},
		{"image_store buffer_store_{format,format_d16,d16_format}_{x,xy,xyz,xyzw}", "", storePixel},
		{"image_sample image_sample_{lz,l,d}", "", samplePixel},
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

var addressModes = [...]uint32{clampsToBorder, clampsToEdge, clampsToBorder, wraps, mirrors}

func samplerResource(s runner.Sampler) []byte {
	return runner.Bytes([8]uint32{0: addressModes[s.Addressing]*0o111 | uint32(bit(!s.Normalized))<<unnormalizedBit, 2: uint32(bit(s.Linear)) << linearBit})
}

func samplerIn(words []uint32) runner.Sampler {
	mode := slices.Index(addressModes[:], words[0]&7)
	if mode < 0 || words[0]&0o777 != words[0]&7*0o111 {
		lacks("the sampler's mode of addressing")
	}
	return runner.Sampler{Normalized: words[0]>>unnormalizedBit&1 == 0, Linear: words[2]>>linearBit&1 != 0, Addressing: runner.Addressing(mode)}
}

// referenceHandle is where HIP's textureReference has its object.
const referenceHandle = 72

// addImage returns the kernel's argument. HIP's objects point to an image's resource, which a sampler's follows.
func (d *dispatch) addImage(image runner.Image, wanted string) (kind string, value []byte) {
	resource := imageResource(image, len(d.images))
	if image.Object == nil {
		return "image", runner.Bytes(d.memory.add("an image's resource", resource))
	}
	value = runner.Bytes(d.memory.add("an object's resources", append(resource, samplerResource(image.Object.Sampler)...)))
	if at, isDefined := d.symbols[image.Object.Reference]; isDefined {
		region := d.memory.At(imageBase + at)
		copy(region.Data[imageBase+at+referenceHandle-region.Start:], value)
	}
	return choose(wanted == "global_buffer", wanted, "by_value"), value
}

type pixel = sampling.Pixel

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
	offset         operand // of a buffer
	coordinates    []int   // registers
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
		if a.offset = d.next(); !d.has("idxen") {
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
		if w.read(a.offset, 0) != 0 {
			lacks("an offset into an image's buffer")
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

// samplePixel reads the gradients if there are any, then the position, and then any level.
func samplePixel(d *decoder) action {
	a, sampler := d.imageAccess(), d.next()
	hasLevel, hasGradients := strings.HasSuffix(d.name, "_l"), strings.HasSuffix(d.name, "_d")
	return a.eachLane(func(w *wave, lane int, image *runner.Image, f format) {
		registers := a.coordinates
		take := func(count int) (values [3]float64) {
			for n := range count {
				values[n], registers = f32.value(uint64(w.vectors[registers[0]][lane])), registers[1:]
			}
			return values
		}
		unit, level := sampling.Unit{Sampler: samplerIn(w.scalars[sampler.first:]), Read: readPixel, RoundsFirst: true}, 0.0
		if sides, _ := image.Sides(); hasGradients {
			level = unit.Detail(image, [2][3]float64{take(len(sides)), take(len(sides))})
		}
		at := take(len(image.Size))
		if hasLevel {
			level = take(1)[0]
		}
		a.deliver(w, lane, unit.Sample(sampling.Level(image, level), at), f)
	})
}

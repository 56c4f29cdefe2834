package execution

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sampling"
)

// TestImagesOnVulkan has what the conformance cases leave out, as their reference lacks it or gets it wrong.
func TestImagesOnVulkan(t *testing.T) {
	t.Parallel()
	const source, choosing = "-cl-std=CL3.0 k.cl -o k.spv", "-DCHOOSE choice.ll "
	for _, way := range []struct {
		name   string
		steps  []string
		device func(*testing.T) device
		always bool
	}{
		{"spirv32", []string{forVulkan32 + choosing + source}, vulkan11Device, true},
		{"clang-15", []string{"TRICC_CLANG=clang-15 " + forVulkan64 + source}, vulkanDevice, false},
		{"spirv64", []string{forVulkan64 + choosing + source}, vulkanDevice, false},
		{"clang-19", []string{"TRICC_CLANG=clang-19 " + forVulkan32 + source}, vulkanDevice, false},
		{"clang-23", []string{"TRICC_CLANG=$tools/llvm-23/usr/bin/clang-23 " + forVulkan64 + source}, vulkanDevice, false},
		{"O0", []string{forVulkan32 + "-O0 " + choosing + source}, vulkanDevice, false},
		{"O3", []string{forVulkan64 + "-O3 -g " + source}, vulkanDevice, false},
		{"from-spirv", []string{"tricc --target=spirv64 -cl-std=CL3.0 k.cl -o in.spv", forVulkan64 + "in.spv -o k.spv"}, vulkanDevice, false},
	} {
		if !way.always && !readSettings(t).full {
			continue
		}
		t.Run(way.name, func(t *testing.T) {
			b := build{steps: way.steps, files: filesIn(t, "testdata/images"), artifact: "k.spv", quiet: true}
			k := kernels{t, b.load(t, way.device(t))}
			k.checkSamplers()
			k.checkEdges()
			k.checkImageChoices()
			kernels{t, b.load(t, withAnyViews(t))}.checkAnyFormat()
		})
	}
}

// withAnyViews silences a false alarm: the validation layer holds each view of an image to its format, even if it is not accessed.
func withAnyViews(t *testing.T) device {
	t.Helper()
	machine := lavapipeWith("VK_LAYER_MESSAGE_ID_FILTER=VUID-vkCmdDispatch-format-07753")
	t.Cleanup(func() { _ = machine().Close() })
	return vulkanOn(t, machine)
}

// colourAt reads an image of floats whose order is R or RGBA.
func colourAt(image *runner.Image, at [3]int) sampling.Pixel {
	colour, channels, index := sampling.Pixel{}, image.Order.Channels(), 0
	if channels < 4 {
		colour[3] = 1
	}
	for axis := len(image.Size) - 1; axis >= 0; axis-- {
		if at[axis] < 0 || at[axis] >= image.Size[axis] {
			return colour
		}
		index = index*image.Size[axis] + at[axis]
	}
	for c, x := range runner.Elements[float32](image.Pixels[4*channels*index:][:4*channels]) {
		colour[c] = float64(x)
	}
	return colour
}

func (k kernels) checkSamplers() {
	var samplers []runner.Sampler
	for _, linear := range []bool{false, true} {
		for n, mode := range []runner.Addressing{runner.ClampToEdge, runner.ClampToBorder, runner.ClampToEdge, runner.ClampToBorder, runner.Repeat, runner.MirroredRepeat} {
			samplers = append(samplers, runner.Sampler{Normalized: n >= 2, Linear: linear, Addressing: mode})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n, c := range []struct {
		kernel string
		shape  runner.Shape
		order  runner.ChannelOrder
		size   []int
	}{
		{"line", runner.Image1D, runner.RGBA, []int{7}}, {"lines", runner.Image1DArray, runner.R, []int{5, 3}},
		{"plane", runner.Image2D, runner.R, []int{5, 4}}, {"planes", runner.Image2DArray, runner.RGBA, []int{4, 5, 3}},
		{"volume", runner.Image3D, runner.RGBA, []int{5, 4, 3}},
	} {
		image, passed := numbered[float32](c.shape, c.order, runner.Float32, 2, c.size...), samplers[len(samplers)-1-n]
		unitOf := func(i int32) sampling.Unit {
			return sampling.Unit{Sampler: append(samplers, passed)[i%13], Read: colourAt}
		}
		// Odd multiples of 1/32 are never on the border between two pixels, and their blends are exact.
		places := eachThread(func(i int32) (at [4]float32) {
			for axis, size := range c.size {
				if isLayer := c.shape.IsArray() && axis == len(c.size)-1; unitOf(i).Normalized && !isLayer {
					size = 1
				}
				at[axis] = float32((2*random.IntN(32)-15)*size) / 32
			}
			return at
		})
		out := k.launch("sample_"+c.kernel, make(runner.Buffer, 16*threads), runner.Buffer(runner.Bytes(places)), image, passed).Memory[0]
		for i, got := range runner.Elements[[4]float32](out) {
			at, unit := places[i], unitOf(int32(i))
			for lane, want := range unit.Sample(&image, [3]float64{float64(at[0]), float64(at[1]), float64(at[2])}) {
				if !(math.Abs(float64(got[lane])-want) <= 1e-4) {
					k.Errorf("%s with %+v at %v: lane %d is %v, want %v", c.kernel, unit.Sampler, at, lane, got[lane], want)
				}
			}
		}
	}
}

// around is the source's function, for an image of 5 by 3. It returns the number of the nearest pixel.
func around(i, scale int32) (nearest int32, isInside bool) {
	x, y := (i%9-2)*scale, (i/9%7-2)*scale
	return min(max(y, 0), 2)*5 + min(max(x, 0), 4), 0 <= x && x < 5 && 0 <= y && y < 3
}

func (k kernels) checkEdges() {
	shorts := numbered[int16](runner.Image2D, runner.RG, runner.Int16, -9, 5, 3)
	out := k.launch("outside", make(runner.Buffer, 48*threads), shorts, shorts, runner.Sampler{}).Memory[0]
	expectElements(k, "reads outside", out, eachThread(func(i int32) [3][4]int32 {
		pixel := func(n int32, _ bool) [4]int32 { return [4]int32{2*n - 9, 2*n - 8, 0, 1} }
		want := [3][4]int32{pixel(around(i, 1<<(i/64*28))), {3: 1}, pixel(around(i, 1))}
		if _, isInside := around(i, 1); isInside {
			want[1] = want[2]
		}
		return want
	}))

	var chars [15][4]int8
	var ushorts [15][4]uint16
	for i := range int32(63) {
		if n, isInside := around(i, 1); isInside {
			chars[n] = [4]int8{int8(i), int8(-i), int8(min(7*i, 127)), int8(max(-7*i, -128))}
			ushorts[n] = [4]uint16{uint16(i), uint16(min(i<<11, 65535)), 65535, 65535}
		}
	}
	written := k.launch("saturate", numbered[uint8](runner.Image2D, runner.RGBA, runner.Int8, 0, 5, 3), numbered[int16](runner.Image2D, runner.RGBA, runner.Uint16, 0, 5, 3)).Memory
	expectElements(k, "saturated chars", written[0], chars[:])
	expectElements(k, "saturated ushorts", written[1], ushorts[:])

	depths := k.launch("depths", make(runner.Buffer, 4*threads), floatPlanes(runner.Image2D, 1, 5, 3), floatPlanes(runner.Image2DArray, 0, 8, 4, 4)).Memory
	expectElements(k, "depths", depths[2], eachThread(func(i int32) float32 {
		if n, isInside := around(i, 1); isInside {
			return float32(n + 1 + 4)
		}
		return 4
	}))

	exchanged := k.launch("exchange", floatPlanes(runner.Image1D, 0, threads)).Memory[0]
	expectElements(k, "an exchange", exchanged, eachThread(func(i int32) float32 { return float32(3*(i^63) + 1) }))
}

func (k kernels) checkImageChoices() {
	a, b := numbered[uint32](runner.Image2D, runner.R, runner.Uint32, 100, 7, 2), numbered[uint8](runner.Image2D, runner.RG, runner.Uint8, 200, 3, 1)
	expectElements(k, "a choice of images", k.launch("choose", make(runner.Buffer, 16*threads), a, b).Memory[0], eachThread(func(i int32) [4]uint32 {
		if added := 7 + uint32(runner.R); i%3 != 0 {
			return [4]uint32{107 + uint32(min(i, 6)) + 100 + added, added, added, 2 + added}
		}
		added, red := 3+uint32(runner.RG), 200+2*uint32(min(i, 2))
		return [4]uint32{red + added, red + 1 + added, added, 2 + added}
	}))

	out := k.launch("choose_sampler", make(runner.Buffer, 8*threads), floatPlanes(runner.Image2D, 1, 5, 3), runner.Sampler{Addressing: runner.ClampToBorder}).Memory[0]
	expectElements(k, "a choice of samplers", out, eachThread(func(i int32) (want [2]float32) {
		for lane := range want {
			if n, isInside := around(i, 1); isInside || i>>lane&1 != 0 {
				want[lane] = float32(n + 1)
			}
		}
		return want
	}))

}

func (k kernels) checkAnyFormat() {
	for first, image := range map[float32]runner.Image{
		0.5: floatPlanes(runner.Image2D, 0.5, 5, 3),
		-7:  numbered[int16](runner.Image2D, runner.R, runner.Int16, -7, 5, 3),
		230: numbered[uint8](runner.Image2D, runner.R, runner.Uint8, 230, 5, 3),
	} {
		expectElements(k, "any format", k.launch("any_format", make(runner.Buffer, 16*threads), image).Memory[0], eachThread(func(i int32) [4]float32 {
			n, _ := around(i, 1)
			return [4]float32{first + float32(n), 0, 0, 1}
		}))
	}
}

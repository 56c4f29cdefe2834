package execution

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// numbered has channels that count from a first value.
func numbered[T uint8 | int16 | uint32 | float32](shape runner.Shape, order runner.ChannelOrder, channel runner.ChannelType, first T, size ...int) runner.Image {
	count := order.Channels()
	for _, n := range size {
		count *= n
	}
	values := make([]T, count)
	for i := range values {
		values[i] = first + T(i)
	}
	return runner.Image{Shape: shape, Size: size, Order: order, Channel: channel, Pixels: runner.Bytes(values)}
}

func as(o runner.Object, image runner.Image) runner.Image {
	image.Object = &o
	return image
}

func floatPlanes(shape runner.Shape, first float32, size ...int) runner.Image {
	return numbered(shape, runner.R, runner.Float32, first, size...)
}

var (
	clamped    = runner.Object{Sampler: runner.Sampler{Addressing: runner.ClampToEdge}}
	normalized = runner.Object{Sampler: runner.Sampler{Addressing: runner.ClampToEdge, Normalized: true}}
	aSurface   = runner.Object{IsSurface: true}
)

// TestTextures runs testdata/textures, with the objects that each vendor's runtime makes.
func TestTextures(t *testing.T) {
	t.Parallel()
	skipForGPU(t)
	eachDialectWay(t, func(t *testing.T, way dialectWay) {
		k := loadKernels(t, way.device(t), "testdata/textures", way.command+" k.cu")
		k.checkFetches()
		k.checkCubes()
		k.checkReferences()
		k.checkSurfaces()
		if !strings.Contains(way.command, "gfx90a") {
			k.checkMipmaps()
		}
		if strings.Contains(way.command, "k.ptx") && !strings.Contains(way.command, "-x hip") {
			bound := as(runner.Object{IsSurface: true, Reference: "bound_surface"}, floatPlanes(runner.Image2D, 0, blockSize, 2))
			expectElements(k, "a surface reference", k.launch("surface_reference", bound).Memory[0], eachThread(func(i int32) float32 { return float32(i + 1) }))
		}
	})
}

func expectFloats[T comparable](k kernels, kernel string, want func(i, x, y, z int32) T, args ...runner.Arg) {
	k.Helper()
	all := eachThread(func(i int32) T { return want(i, i%7, i%5, i%3) })
	result := k.launch(kernel, append([]runner.Arg{make(runner.Buffer, len(runner.Bytes(all)))}, args...)...)
	for i, got := range runner.Elements[T](result.Memory[0]) {
		if got != all[i] {
			k.Errorf("%s, thread %d:\n got %v\nwant %v", kernel, i, got, all[i])
			return
		}
	}
}

func (k kernels) checkFetches() {
	expectFloats(k, "fetches", func(i, x, y, z int32) [13]float32 {
		inPlane := func(x, y, channel int32) float32 { return float32(2*(7*y+x) + channel - 30) }
		// The line has 8 texels, and the last blends with the first.
		left, share := float32(i%32/4), float32(i%4)/4
		return [...]float32{
			float32(uint8(4 * i)), float32(uint8(4*i + 3)),
			left*(1-share) + float32((i%32/4+1)%8)*share,
			inPlane(max(x-1, 0), y, 0), inPlane(max(x-1, 0), y, 1),
			float32(35*z + 7*y + x),
			float32(2*(7*z+x) + 1),
			float32(16*(i%11) + 4*z + i%4),
			inPlane(z, i%4+1, i%2), inPlane(z+1, i%4+1, i%2), inPlane(z+1, i%4, i%2), inPlane(z, i%4, i%2),
			0,
		}
	},
		as(clamped, numbered[uint8](runner.Image1DBuffer, runner.RGBA, runner.Uint8, 0, threads)),
		as(runner.Object{Sampler: runner.Sampler{Addressing: runner.Repeat, Normalized: true, Linear: true}}, floatPlanes(runner.Image1D, 0, 8)),
		as(clamped, numbered[int16](runner.Image2D, runner.RG, runner.Int16, -30, 7, 5)),
		as(normalized, numbered[uint32](runner.Image3D, runner.R, runner.Uint32, 0, 7, 5, 3)),
		as(clamped, numbered[float32](runner.Image1DArray, runner.RG, runner.Float32, 0, 7, 3)),
		as(normalized, floatPlanes(runner.Image2DArray, 0, 4, 4, 12)))
}

// checkCubes aims at the centres of texels, by the table of faces in CUDA's programming guide.
func (k kernels) checkCubes() {
	directions := eachThread(func(i int32) [4]float32 {
		m := float32(1 + i%3)
		s, t := m*(float32(i%4)/2-0.75), m*(float32(i/4%4)/2-0.75)
		return [6][4]float32{{m, -t, -s}, {-m, -t, s}, {s, m, t}, {s, -m, -t}, {s, -t, m}, {-s, -t, -m}}[i/16%6]
	})
	expectFloats(k, "cubes", func(i, _, _, _ int32) [2]float32 { return [2]float32{float32(i % 96), float32(i%96 + 96)} },
		runner.Buffer(runner.Bytes(directions)), as(normalized, floatPlanes(runner.Image2DArray, 0, 4, 4, 12)))
}

func (k kernels) checkMipmaps() {
	planes, volume := normalized, normalized
	planes.Mipmaps = []runner.Image{floatPlanes(runner.Image2DArray, 1000, 2, 2, 12), floatPlanes(runner.Image2DArray, 2000, 1, 1, 12)}
	volume.Mipmaps = []runner.Image{floatPlanes(runner.Image3D, 1000, 2, 2, 2), floatPlanes(runner.Image3D, 2000, 1, 1, 1)}
	expectFloats(k, "mipmaps", func(_, layer, _, level int32) [5]float32 {
		first := float32(1000 * level)
		inLayer := first + float32(layer*16>>(2*level))
		return [...]float32{inLayer, inLayer, first, first, first}
	}, as(planes, floatPlanes(runner.Image2DArray, 0, 4, 4, 12)), as(volume, floatPlanes(runner.Image3D, 0, 4, 4, 4)))
}

func (k kernels) checkReferences() {
	plane, bytes := clamped, clamped
	plane.Reference, bytes.Reference = "bound_plane", "bound_bytes"
	expectFloats(k, "references", func(i, x, y, _ int32) [2]float32 { return [2]float32{float32(7*y + x), float32(2*i + 1)} },
		as(plane, floatPlanes(runner.Image2D, 0, 7, 5)), as(bytes, numbered[uint8](runner.Image1DBuffer, runner.RG, runner.Unorm8, 0, threads)))
}

func (k kernels) checkSurfaces() {
	random := rand.New(rand.NewPCG(1, 2))
	var args []runner.Arg
	var want [][]byte
	for _, image := range []runner.Image{
		{Shape: runner.Image1D, Size: []int{threads}, Order: runner.R, Channel: runner.Uint8},
		{Shape: runner.Image2D, Size: []int{16, 8}, Order: runner.RGBA, Channel: runner.Int8},
		{Shape: runner.Image3D, Size: []int{8, 4, 4}, Order: runner.RGBA, Channel: runner.Float16},
		{Shape: runner.Image2DArray, Size: []int{8, 4, 4}, Order: runner.RGBA, Channel: runner.Int32},
		{Shape: runner.Image1DArray, Size: []int{32, 4}, Order: runner.RG, Channel: runner.Uint8},
	} {
		var complement []byte
		for range threads * image.PixelSize() {
			b := byte(random.Uint32())&^0x08 | 0x10 // Neither it nor its complement starts a NaN.
			image.Pixels, complement = append(image.Pixels, b), append(complement, ^b)
		}
		args, want = append(args, as(aSurface, image)), append(want, complement)
	}
	for i, pixels := range k.launch("surfaces", args...).Memory {
		expectElements(k, "surfaces", pixels, want[i])
	}

	plane := as(aSurface, floatPlanes(runner.Image2D, 1, 7, 5))
	expectFloats(k, "edges", func(_, x, y, _ int32) [3]float32 {
		nearest := float32(1 + 7*min(y+1, 4) + max(x-1, 0))
		return [...]float32{nearest * float32(oneWhere(x > 0 && y < 4)), nearest, float32(1 + 7*y + x)}
	}, plane, byValue(int32(0)))
	_, err := k.module.Launch(k.Context(), runner.Launch{
		Kernel: "edges", Args: []runner.Arg{make(runner.Buffer, 12*threads), plane, byValue(int32(1))}, Range: runner.Range{Global: []int{threads}, Local: []int{blockSize}},
	})
	if fault, _ := errors.AsType[*runner.Fault](err); fault == nil || fault.Kind != runner.Trap {
		k.Errorf("a read beyond a surface ended with %v, want a trap", err)
	}
}

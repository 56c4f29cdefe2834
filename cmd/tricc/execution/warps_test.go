package execution

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target"
)

const warpBlock, warpThreads = 128, 256

func (k kernels) overWarps(kernel string, in []uint32, want func(i int) uint32) {
	k.Helper()
	launch := runner.Launch{
		Kernel: kernel, Range: runner.Range{Global: []int{warpThreads}, Local: []int{warpBlock}},
		Args: []runner.Arg{runner.Buffer(runner.Bytes(in)), make(runner.Buffer, 4*warpThreads)},
	}
	if kernel == "early" {
		launch.Args = append(launch.Args, runner.Local(400))
	}
	result, err := k.module.Launch(k.Context(), launch)
	if err != nil {
		k.Fatalf("%s: %v", kernel, err)
	}
	words := make([]uint32, warpThreads)
	for i := range words {
		words[i] = want(i)
	}
	expectElements(k, kernel, result.Memory[1], words)
}

func warpInputs() []uint32 {
	random, in := rand.New(rand.NewPCG(3, 4)), make([]uint32, warpThreads)
	for i := range in {
		in[i] = random.Uint32()
	}
	return in
}

// TestWarpsInSPIRV has warps part and meet on devices whose own sub-groups cannot: lavapipe's have 8 lanes, and PoCL's all take one way.
func TestWarpsInSPIRV(t *testing.T) {
	t.Parallel()
	in := warpInputs()
	sum := func(i, size int) uint32 { return tiles(size).reduce(in, plus)(i) }
	ballot := func(i int, bits uint32) uint32 {
		return tiles(32).vote(func(j int) int { return j % 32 }, func(_, j int) bool { return in[j]&bits == bits })(i)
	}
	wanted := map[string]func(i int) uint32{
		"block_sum": func(i int) uint32 {
			if i%warpBlock < 32 {
				return sum(i, warpBlock) - in[i]
			}
			return sum(i, 32) - in[i]
		},
		"rotations": func(i int) uint32 {
			warp := i % warpBlock / 32
			x := in[i&^31+(i+warp+1)%32]
			for turn := range uint32(warp + 1) {
				x = 3*x + turn
			}
			return x * oneIf(warp != 1)
		},
		"votes": func(i int) (seen uint32) {
			for bit := range 3 {
				seen += ballot(i, 8|1<<bit) * (in[i] >> bit & 1)
			}
			return seen
		},
		"lockstep": func(i int) uint32 { return sum(i, warpBlock) },
		"uniform": func(i int) uint32 {
			var total uint64
			for _, j := range tileOf(i, 32) {
				total += uint64(in[j]) * 0x100000001
			}
			return uint32(total >> 16)
		},
		"early": func(i int) uint32 {
			if own := i % warpBlock; own < 100 {
				return in[i-own+99-own]
			}
			return 0
		},
		"escaping": func(i int) uint32 { return (in[i^1] + in[i]%2) * oneIf(i%warpBlock >= 32) },
		"halving":  func(i int) uint32 { return sum(i, warpBlock) * oneIf(i%warpBlock == 0) },
		"strided": func(i int) (sum uint32) {
			for j := i % warpBlock; j < 200; j += warpBlock {
				sum = 3*sum + in[j^1]
			}
			return sum
		},
		"locked":  func(i int) uint32 { return sum(i, warpBlock) - sum(i|96, 32) },
		"passed":  func(i int) uint32 { return sum(i, 32) * oneIf(i%warpBlock >= 32) },
		"waiting": func(i int) uint32 { return in[i^(warpBlock-1)] },
	}
	for _, c := range []struct {
		device  func(*testing.T) device
		command string
		isSwept bool
	}{
		{openCL, withClang22 + toSPIRV, false},
		{vulkanDevice, withClang22 + toVulkan, false},
		{openCL, withClang15 + toSPIRV + "-x hip ", true},
		{openCL, withClang19 + toSPIRV + "-O0 -g ", true},
		{openCL, withClang23 + toSPIRV + "-O3 --warps=emulated ", true},
		{vulkanDevice, withClang15 + toVulkan + "-O3 ", true},
		{vulkanDevice, withClang23 + toVulkan + "-x hip -O0 -g ", true},
	} {
		t.Run(strings.ReplaceAll(c.command, "/", "_"), func(t *testing.T) {
			t.Parallel()
			if c.isSwept && !readSettings(t).full {
				return
			}
			k := loadKernels(t, c.device(t), "testdata/warps", c.command+"warps.cu")
			for kernel, want := range wanted {
				k.overWarps(kernel, in, want)
			}
		})
	}
}

// TestWarpsFromSPIRV emulates those of a module that was built for sub-groups of 32, and has been optimised.
func TestWarpsFromSPIRV(t *testing.T) {
	t.Parallel()
	in := warpInputs()
	b := build{files: filesIn(t, "testdata/warps"), artifact: "k.spv", steps: []string{
		withClang22 + "--target=spirv64 --warps=sub-groups uneven.cu -o portable.spv", withClang22 + toVulkan + "portable.spv",
	}}
	turned := func(i int) uint32 {
		x, y := in[i], in[i^1]
		for range in[i&^1] % 5 {
			x, y = 3*x+y, 3*y+x
		}
		return x
	}
	kernels{t, b.load(t, vulkanDevice(t))}.overWarps("uneven", in, func(i int) uint32 { return turned(i ^ 16) })
}

// TestWarpsWithinSubGroups takes the way that CUDA takes on a GPU, with a size that lavapipe's sub-groups hold.
func TestWarpsWithinSubGroups(t *testing.T) {
	t.Parallel()
	in := warpInputs()
	k := loadKernels(t, vulkanDevice(t), "testdata/warps", withClang22+toVulkan+"-cl-std=CL2.0 sizes.cl")
	k.overWarps("numbered", in, func(i int) uint32 { return in[i] })
	k.overWarps("fours", in, func(i int) uint32 {
		return 16*in[i^3] + tiles(4).vote(func(j int) int { return j % 4 }, func(_, j int) bool { return in[j]&1 != 0 })(i)
	})
}

// TestVariablesInSPIRV has a host of OpenCL set a __constant__, and read a __device__ variable.
func TestVariablesInSPIRV(t *testing.T) {
	t.Parallel()
	k, in := loadKernels(t, openCL(t), "testdata/warps", withClang22+toSPIRV+"variables.cu"), warpInputs()
	factors := []uint32{3, 0x10005}
	k.launch(target.SetterPrefix+"factors", runner.Buffer(runner.Bytes(factors)))
	k.overWarps("scaled", in, func(i int) uint32 { return in[i] * factors[i%2] })
	expectElements(k, "calls", k.launch(target.GetterPrefix+"calls", make(runner.Buffer, 4)).Memory[0], []uint32{warpThreads % 100})
}

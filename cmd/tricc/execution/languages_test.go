package execution

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// The parts of commands.
const (
	withClang23 = "TRICC_CLANG=$tools/llvm-23/usr/bin/clang-23 tricc "
	withClang22 = "TRICC_CLANG=clang-22 tricc "
	withClang19 = "TRICC_CLANG=clang-19 tricc "
	withClang15 = "TRICC_CLANG=clang-15 tricc "
	forAMD      = "-mcpu=gfx942 -o k.hsaco --rocm-path=$tools/rocm "
	forNVIDIA   = "-march=sm_80 -o k.ptx --cuda-path=$tools/cuda "
)

// TestLanguages runs the kernels of testdata/languages, and compares them with plain Go.
func TestLanguages(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		device  func(*testing.T) device
		command string
		// lanes is the size of a warp, or 0 in a language without those.
		lanes int
	}{
		{"c-spirv", openCL, withClang22 + "kernels.c -o k.spv", 0},
		{"c++-spirv-19-O0", openCL, withClang19 + "-O0 -x c++ kernels.c -o k.spv", 0},
		{"c-spirv-15", openCL, withClang15 + "kernels.c -o k.spv", 0},
		{"c-amd-19", emulated, withClang19 + forAMD + "kernels.c", 0},
		{"c++-amd-libclc", emulated, withClang22 + "-mcpu=gfx942 --device-libs=libclc -x c++ kernels.c -o k.hsaco", 0},
		{"c-nvidia", nvidia, withClang22 + forNVIDIA + "kernels.c", 0},
		{"cuda-amd", emulated, withClang22 + forAMD + "kernels.cu", 32},
		{"cuda-nvidia", nvidia, withClang22 + forNVIDIA + "kernels.cu", 32},
		{"hip-amd-19", emulated, withClang19 + forAMD + "-x hip kernels.cu", 64},
		{"hip-amd-sdk", emulated, withClang22 + "-mcpu=gfx942 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode --device-headers=sdk -x hip kernels.cu -o k.hsaco", 64},
		{"c-vulkan", vulkan11Device, withClang22 + "--target=spirv32-unknown-vulkan1.1 -o k.spv kernels.c", 0},
		{"c++-vulkan-15", vulkanDevice, withClang15 + toVulkan + "-x c++ kernels.c", 0},
		{"cuda-spirv", openCL, withClang22 + toSPIRV + "kernels.cu", 32},
		{"hip-vulkan", vulkanDevice, withClang22 + toVulkan + "-x hip kernels.cu", 32},
		{"hip-nvidia", nvidia, withClang22 + forNVIDIA + "-x hip kernels.cu", 32},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if strings.Contains(c.command, "--device-headers=sdk") {
				need(t, "/usr/include/hip/hip_runtime.h")
			}
			k := loadKernels(t, c.device(t), "testdata/languages", c.command)
			k.checkMemory()
			k.checkArguments()
			k.checkAtomics()
			k.checkMathematics()
			k.checkLibrary()
			if c.lanes > 0 {
				k.checkIntrinsics()
				k.checkWarps(c.lanes)
				k.checkDynamicMemory()
			}
			if c.lanes > 0 && !strings.Contains(c.command, "--device-headers=sdk") {
				k.checkRounding()
			}
			if c.lanes == 0 {
				k.checkPrintf()
			}
		})
	}
}

// loadKernels builds from the files of a folder.
func loadKernels(t *testing.T, d device, folder, step string) kernels {
	t.Helper()
	words := strings.Fields(step)
	b := build{steps: []string{step}, files: filesIn(t, folder), artifact: words[slices.Index(words, "-o")+1], quiet: true}
	if filepath.Ext(b.artifact) == ".ptx" {
		b.steps = append(b.steps, "$tools/cuda/bin/ptxas --disable-warnings -arch=sm_90 -o k.cubin "+b.artifact)
	}
	return kernels{t, b.load(t, d)}
}

const blockSize, threads = 64, 128

type kernels struct {
	*testing.T
	module runner.Module
}

func (k kernels) launch(name string, args ...runner.Arg) runner.Result {
	k.Helper()
	return k.run(runner.Launch{Kernel: name, Args: args})
}

func (k kernels) run(launch runner.Launch) runner.Result {
	k.Helper()
	launch.Range = runner.Range{Global: []int{threads}, Local: []int{blockSize}}
	result, err := k.module.Launch(k.Context(), launch)
	if err != nil {
		k.Fatalf("%s: %v", launch.Kernel, err)
	}
	return result
}

func byValue(v any) runner.Value { return runner.Bytes(v) }

func eachThread[T any](value func(i int32) T) []T {
	values := make([]T, threads)
	for i := range values {
		values[i] = value(int32(i))
	}
	return values
}

func expectElements[T comparable](k kernels, name string, memory []byte, want []T) {
	k.Helper()
	if got := runner.Elements[T](memory); !slices.Equal(got, want) {
		k.Errorf("%s:\n got %v\nwant %v", name, got, want)
	}
}

func (k kernels) checkMemory() {
	in := eachThread(func(i int32) int32 { return 7 * i * i })
	result := k.launch("memory", make(runner.Buffer, 4*threads), runner.Buffer(runner.Bytes(in)))
	expectElements(k, "memory", result.Memory[0], eachThread(func(i int32) int32 {
		me := i % blockSize
		return in[i-me+63-me] + i + (20+10*(me%3))*(1+me%4) + 1000
	}))
}

func (k kernels) checkArguments() {
	settings := struct {
		Step  int8
		_     [7]byte
		Scale float64
		Bias  [3]int16
		_     [2]byte
	}{Step: -3, Scale: 50, Bias: [3]int16{-100, 200, 300}}
	result := k.launch("arguments", make(runner.Buffer, 4*threads), byValue(int8(-9)), byValue(settings), byValue(int64(4000)<<32))
	expectElements(k, "arguments", result.Memory[0], eachThread(func(i int32) int32 { return -9 - 3 + i%2 + 50 + int32(settings.Bias[i%3]) + 4000 }))
}

func (k kernels) checkAtomics() {
	result := k.launch("atomics", make(runner.Buffer, 4*6), make(runner.Buffer, 4))
	expectElements(k, "atomics", result.Memory[0], []int32{threads * blockSize, 5 - (threads - 1), threads - 1, 255, 7, 9})
	expectElements(k, "atomic sum", result.Memory[1], []float32{threads / 2})
}

func (k kernels) checkMathematics() {
	in := eachThread(func(i int32) float32 { return float32(i+1) / 16 })
	for i, got := range runner.Elements[float32](k.launch("mathematics", runner.Buffer(runner.Bytes(in))).Memory[0]) {
		x := float64(in[i])
		if want := math.Sin(x) + math.Cos(1000*x) + math.Pow(x, 1.5) + math.Sqrt(x) + 2*x; !(math.Abs(float64(got)-want) < 2e-6*(1+want*want/10)) {
			k.Errorf("mathematics(%v) = %v, want %v", x, got, want)
		}
	}
}

func (k kernels) checkLibrary() {
	result := k.launch("library", make(runner.Buffer, 4*5), byValue(float32(7)), byValue(float32(1e9)), byValue(float32(0x1p100)))
	const quotient = (7 + 2i) / (2 + 2i)
	expectElements(k, "library", result.Memory[0], []float32{1_000_000_000 % 7, 7 * 7, real(quotient * quotient), imag(quotient * quotient), 3.5})
}

func (k kernels) checkIntrinsics() {
	const low, high uint32 = 0x33221100, 0x77665544
	result := k.launch("intrinsics", make(runner.Buffer, 4*7), byValue(low), byValue(high), byValue(float32(1.0/3)))
	expectElements(k, "intrinsics", result.Memory[0], []uint32{0x77225500, 0x66554433, 0x44332211, high - low + 1, high, math.MaxUint32, 0x11})
	expectElements(k, "halves", k.launch("halves", make(runner.Buffer, 4*3), byValue(float32(2048))).Memory[0], []float32{2048, 4100, 6144})
}

func (k kernels) checkRounding() {
	result := k.launch("rounding", make(runner.Buffer, 4*2), make(runner.Buffer, 2*2), byValue(float32(1.0/3)), byValue(int32(math.MaxInt32)))
	expectElements(k, "rounding", result.Memory[0], []float32{0, 0x1p31 - 128})
	expectElements(k, "sums of halves", result.Memory[1], []uint16{0xd400, 0x5400}) // -64 and 64
}

func (k kernels) checkWarps(size int) {
	lanes := int32(size)
	result := k.launch("warps", make(runner.Buffer, 16*threads), make(runner.Buffer, 16*threads))
	expectElements(k, "shuffles", result.Memory[0], eachThread(func(i int32) [4]int32 {
		up, down := i, i
		if i%lanes >= 2 {
			up -= 2
		}
		if i%8 < 4 {
			down += 4
		}
		return [4]int32{i/16*16 + 3, up, down, i ^ 5}
	}))
	expectElements(k, "votes", result.Memory[1], eachThread(func(i int32) [4]int32 {
		first := i % blockSize / lanes * lanes
		if i/lanes == 33/lanes {
			return [4]int32{lanes, min(40-first, lanes), 1, 0}
		}
		return [4]int32{lanes, min(40-first, lanes), 0, 1}
	}))
}

func (k kernels) checkDynamicMemory() {
	result := k.run(runner.Launch{Kernel: "dynamic", Args: []runner.Arg{make(runner.Buffer, 4*threads)}, DynamicLocal: 4 * blockSize})
	expectElements(k, "dynamic", result.Memory[0], eachThread(func(i int32) int32 { return 63 - i%blockSize + 100*threads/blockSize }))
}

func (k kernels) checkPrintf() {
	if got, want := k.launch("prints", byValue(int32(-4))).Printed, strings.Repeat("-4 and 2.5\n", threads); got != want {
		k.Errorf("printed %q, want %q", got, want)
	}
}

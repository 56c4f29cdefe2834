package execution

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestFreestandingHeaders runs the C++ library and <gpuintrin.h>.
func TestFreestandingHeaders(t *testing.T) {
	t.Parallel()
	const both = " library.cpp intrinsics.c"
	for _, way := range []dialectWay{
		{"spirv", openCL, withClang22 + "-o k.spv" + both, true},
		{"cuda", nvidia, withClang22 + forNVIDIA + "-x cuda library.cpp", true},
		{"amd", emulated, withClang22 + forAMD + "-std=c++20" + both, false},
		{"amd-19", emulated, withClang19 + forAMD + both, false},
		{"nvidia", nvidia, withClang22 + forNVIDIA + both, false},
		{"spirv-15-O0", openCL, withClang15 + "-O0 -o k.spv" + both, false},
		{"spirv-23", openCL, withClang23 + "-o k.spv" + both, false},
		{"host", emulated, withClang22 + forAMD + "-std=c++20 -DHOST -x cuda library.cpp", false},
		{"cuda-sdk", nvidia, byCUDASDK + "-march=sm_80 -x cuda library.cpp", false},
	} {
		if !way.always && !readSettings(t).full {
			continue
		}
		t.Run(way.name, func(t *testing.T) {
			t.Parallel()
			k := loadKernels(t, way.device(t), "testdata/freestanding", way.command)
			k.checkStandardLibrary(!strings.HasPrefix(way.name, "cuda"))
			if strings.HasSuffix(way.command, both) {
				k.checkGPUIntrinsics()
			}
		})
	}
}

func (k kernels) checkStandardLibrary(hasAlgorithms bool) {
	random := rand.New(rand.NewPCG(1, 2))
	in := eachThread(func(int32) (values [9]int32) {
		for i := range values {
			values[i] = random.Int32N(1000) - 500
		}
		return values
	})
	result := k.launch("library", runner.Buffer(runner.Bytes(in)), make(runner.Buffer, 32*threads))
	expectElements(k, "library", result.Memory[1], eachThread(func(i int32) [8]int32 {
		v := in[i]
		want := [8]int32{v[2] + v[3] + v[4] + v[5] + v[6], int32(bits.OnesCount32(uint32(v[8]))), int32(math.Float32bits(float32(v[1])) >> 23 & 0xff), v[3], v[0], math.MaxInt32}
		if hasAlgorithms {
			want[5] = max(min(v[4], v[5], 100), -100)
			slices.Sort(v[:])
			notPositive, _ := slices.BinarySearch(v[:], 1)
			want[6], want[7] = v[4], int32(9-notPositive)
		}
		return want
	}))
}

func (k kernels) checkGPUIntrinsics() {
	random := rand.New(rand.NewPCG(1, 2))
	in := eachThread(func(int32) uint32 { return random.Uint32() })
	memory := k.launch("intrinsics", runner.Buffer(runner.Bytes(in)), make(runner.Buffer, 24*threads)).Memory[1]
	lanes := int32(runner.Elements[uint32](memory)[0] % 1000)
	if lanes < 4 || blockSize%lanes != 0 {
		k.Fatalf("there are %d lanes", lanes)
	}
	expectElements(k, "intrinsics", memory, eachThread(func(i int32) [6]uint32 {
		first := i - i%lanes
		want := [6]uint32{0: uint32(lanes) + 1000*threads/blockSize, 3: in[i&^3+1], 5: in[first]}
		for j := first; j < first+lanes; j++ {
			want[1], want[4] = want[1]+in[j^(blockSize-1)], want[4]+in[j]&1
			if j <= i {
				want[2] += in[j]
			}
		}
		return want
	}))
}

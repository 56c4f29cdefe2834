package execution

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestStatedRoundings wants the intrinsics of CUDA and HIP to round as their names say, whatever the options allow.
func TestStatedRoundings(t *testing.T) {
	t.Parallel()
	const (
		hipSDK  = "-mcpu=gfx942 -o k.hsaco --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode --device-headers=sdk -x hip "
		cudaSDK = "TRICC_CLANG=clang-19 TRICC_ROOTS=$tools/libclc-19/usr CUDA_HOME=$tools/cuda-sdk CUDA_PATH=$tools/cuda tricc -march=sm_80 -o k.ptx --device-headers=sdk "
	)
	for name, command := range map[string]string{
		"amd":           withClang22 + forAMD + "-ffast-math",
		"amd-19":        withClang19 + forAMD + "-ffast-math",
		"amd-libclc":    withClang22 + "-mcpu=gfx942 -o k.hsaco --device-libs=libclc -ffp-contract=fast -fno-hip-fp32-correctly-rounded-divide-sqrt",
		"amd-sdk":       withClang22 + hipSDK,
		"amd-sdk-23":    withClang23 + hipSDK + "-ffast-math",
		"nvidia":        withClang22 + forNVIDIA + "-ffast-math",
		"nvidia-sdk-19": cudaSDK + "-ffast-math",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := emulated
			if strings.HasPrefix(name, "nvidia") {
				d = nvidia
			}
			k := loadKernels(t, d(t), "testdata/rounding", command+" steps.cu")
			checkSteps[float32](k, "floats")
			checkSteps[float64](k, "doubles")

			const odd, third = -(1<<24 + 1), -1.0 / 3
			below := float32(third)
			above := math.Nextafter32(below, 0)
			want := []float32{odd - 1, odd + 1, odd + 1, odd - 1, odd + 1, odd + 1, below, above, above, -3, -2, -2}
			if strings.HasPrefix(name, "nvidia") {
				want = append(want, odd-1, odd+1, odd+1)
			} else if strings.Contains(name, "sdk") {
				want = append(want, -0x1.558p-2, -0x1.554p-2, -0x1.554p-2, -2050, -2048, -2048, -3, -2, -2)
			}
			result := k.launch("directions", byValue(int32(odd)), byValue(float32(-2.5)), byValue(third), make(runner.Buffer, 4*len(want)))
			expectElements(k, "directions", result.Memory[3], want)
		})
	}
}

func checkSteps[T float32 | float64](k kernels, kernel string) {
	random := rand.New(rand.NewPCG(1, 2))
	in := eachThread(func(int32) [3]T {
		return [3]T{T(1 + random.Float64()), T(1 + random.Float64()), T(-1 - random.Float64())}
	})
	// A conversion keeps Go from fusing. The exact sum of these floats fits a double.
	want := eachThread(func(i int32) [10]T {
		x, y, z := in[i][0], in[i][1], in[i][2]
		return [10]T{
			x / y, z / 3, 1 / z, 1 / T(math.Sqrt(float64(x))), T(x*y) + z, T(x*z) - y, T(y*z) - x, x + 1024 - 1024, T(x*3) * 7, //nolint:unconvert // they round
			T(math.FMA(float64(x), float64(y), float64(z))),
		}
	})
	result := k.launch(kernel, runner.Buffer(runner.Bytes(in)), make(runner.Buffer, len(runner.Bytes(want))))
	expectElements(k, kernel, result.Memory[1], want)
}

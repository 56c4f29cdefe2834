package execution

import (
	"math"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestExamplesOfLanguages(t *testing.T) {
	t.Parallel()
	numbers := eachThread(func(i int32) float32 { return float32(i) })
	for _, c := range []struct {
		source string
		check  func(k kernels)
	}{
		{"blend.clcpp", func(k kernels) {
			result := k.launch("blend", make(runner.Buffer, 4*threads), runner.Buffer(runner.Bytes(numbers)), byValue(float32(0.25)), byValue(uint32(threads/4)))
			expectElements(k, "pixels", result.Memory[0], eachThread(func(i int32) float32 { return numbers[i] / 4 }))
		}},
		{"histogram.c", func(k kernels) {
			bytes, want := make(runner.Buffer, 1000), make([]uint32, 256)
			for i := range bytes {
				bytes[i] = byte(i * i)
				want[bytes[i]]++
			}
			expectElements(k, "totals", k.launch("histogram", bytes, byValue(uint32(len(bytes))), make(runner.Buffer, 4*256)).Memory[2], want)
		}},
		{"integrate.cpp", func(k kernels) {
			const sigma = 0.5
			result := k.launch("integrate", byValue(float32(-4)), byValue(float32(8.0/threads)), byValue(float32(sigma)), make(runner.Buffer, 4*threads), byValue(uint32(threads)))
			var got float64
			for _, area := range runner.Elements[float32](result.Memory[3]) {
				got += float64(area)
			}
			if want := sigma * math.Sqrt(2*math.Pi); !(math.Abs(got-want) < 1e-5) {
				k.Errorf("the area is %v, want %v", got, want)
			}
		}},
		{"dot.cu", func(k kernels) {
			x := runner.Buffer(runner.Bytes(numbers))
			expectElements(k, "sum of squares", k.launch("dot", x, x, byValue(uint32(100)), make(runner.Buffer, 4)).Memory[3], []float32{99 * 100 * 199 / 6})
		}},
		{"transpose.hip", func(k kernels) {
			const width, height = 32, threads / 32
			result, err := k.module.Launch(k.Context(), runner.Launch{
				Kernel: "transpose", Range: runner.Range{Global: []int{width, 16}, Local: []int{16, 16}},
				Args: []runner.Arg{runner.Buffer(runner.Bytes(numbers)), make(runner.Buffer, 4*threads), byValue(uint32(width)), byValue(uint32(height))},
			})
			if err != nil {
				k.Fatal(err)
			}
			expectElements(k, "matrix", result.Memory[1], eachThread(func(i int32) float32 { return numbers[i%height*width+i/height] }))
		}},
	} {
		for _, on := range []struct {
			name, options string
			device        func(*testing.T) device
		}{{"amd", forAMD, emulated}, {"nvidia", forNVIDIA, nvidia}, {"spirv", toSPIRV, openCL}, {"vulkan", toVulkan, vulkanDevice}} {
			t.Run(c.source+"/"+on.name, func(t *testing.T) {
				t.Parallel()
				c.check(loadKernels(t, on.device(t), "../../../examples", withClang22+on.options+"-Wall "+c.source))
			})
		}
	}
}

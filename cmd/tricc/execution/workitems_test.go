package execution

import (
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestWorkGroupSizesOnVulkan runs a module in which some kernels fix their size, and one does not.
func TestWorkGroupSizesOnVulkan(t *testing.T) {
	t.Parallel()
	for name, k := range map[string]kernels{
		"spirv64":                loadKernels(t, vulkanDevice(t), "testdata/workitems", forVulkan64+"-cl-std=CL2.0 -g sizes.cl -o k.spv"),
		"spirv64 for Vulkan 1.1": loadKernels(t, vulkan11Device(t), "testdata/workitems", "tricc --target=spirv64-unknown-vulkan1.1 -cl-std=CL2.0 sizes.cl -o k.spv"),
		"spirv32":                loadKernels(t, vulkan11Device(t), "testdata/workitems", forVulkan32+"-cl-std=CL2.0 sizes.cl -o k.spv"),
	} {
		for kernel, local := range map[string][]int{"chosen": {8, 1, 4}, "flat": {4, 2, 1}, "deep": {2, 3, 2}} {
			r := runner.Range{Global: []int{8, 6, 4}, Local: local, Offset: []int{100, 0, 7}}
			var want []uint32
			for item := range 8 * 6 * 4 {
				for d, id := range []int{item % 8, item / 8 % 6, item / 48} {
					want = append(want, uint32(local[d]), uint32(r.Global[d]), uint32(r.Offset[d]+id), 3)
				}
				want = append(want, 1, 1, 0, 3)
			}
			result, err := k.module.Launch(t.Context(), runner.Launch{Kernel: kernel, Range: r, Args: []runner.Arg{make(runner.Buffer, 4*len(want))}})
			if err != nil {
				t.Fatal(name, kernel, err)
			}
			expectElements(k, name+" "+kernel, result.Memory[0], want)
		}
	}
}

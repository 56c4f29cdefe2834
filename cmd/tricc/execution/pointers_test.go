package execution

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestLogicalPointers holds what Vulkan makes of pointers to what a device with real ones computes.
func TestLogicalPointers(t *testing.T) {
	t.Parallel()
	const folder, words, source = "testdata/pointers", 32, "-cl-std=CL2.0 pointers.cl -o "
	random := rand.NewChaCha8([32]byte{})
	noise := func() runner.Arg {
		buffer := make(runner.Buffer, 4*words*threads)
		_, _ = random.Read(buffer)
		return buffer
	}
	args := []runner.Arg{noise(), noise(), noise(), noise(), runner.Local(4 * blockSize)}
	reference, want := loadKernels(t, emulated(t), folder, "tricc -mcpu=gfx90a "+source+"k.hsaco"), map[string][][]byte{}
	for _, match := range regexp.MustCompile(`(?m)^KERNEL\((\w+)\)`).FindAllSubmatch(filesIn(t, folder)["pointers.cl"], -1) {
		want[string(match[1])] = reference.launch(string(match[1]), args...).Memory
	}
	ways := map[string]string{"32-O2": forVulkan32 + "-O2 "}
	if readSettings(t).full {
		maps.Copy(ways, map[string]string{
			"64-O0": forVulkan64 + "-O0 ", "64-O2": forVulkan64 + "-O2 ", "32-O0": forVulkan32 + "-O0 ", "64-O3": forVulkan64 + "-O3 ", "32-O3": forVulkan32 + "-O3 ",
			"64-15": "TRICC_CLANG=clang-15 " + forVulkan64, "32-19": "TRICC_CLANG=clang-19 " + forVulkan32,
		})
	}
	for name, command := range ways {
		t.Run(name, func(t *testing.T) {
			k := loadKernels(t, vulkanDevice(t), folder, command+source+"k.spv")
			for kernel, buffers := range want {
				for i, memory := range k.launch(kernel, args...).Memory[:3] {
					right := runner.Elements[uint32](buffers[i])
					for at, got := range runner.Elements[uint32](memory) {
						if got != right[at] {
							t.Errorf("%s: word %d of work-item %d in buffer %d is %#x, not %#x", kernel, at%words, at/words, i, got, right[at])
							break
						}
					}
				}
			}
		})
	}
}

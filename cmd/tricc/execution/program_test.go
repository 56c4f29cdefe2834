package execution

import (
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target"
)

// TestMainFunction runs a program that calls a function of another file with no prototype.
func TestMainFunction(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		device  func(*testing.T) device
		command string
	}{
		{"spirv", openCL, withClang22 + "-o k.spv "},
		{"spirv-15", openCL, withClang15 + "-o k.spv "},
		{"amd", emulated, withClang22 + forAMD},
		{"nvidia", nvidia, withClang22 + forNVIDIA},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			k := loadKernels(t, c.device(t), "testdata/program", c.command+"-w main.c scaled.c")
			result := k.launch(target.MainKernel, make(runner.Buffer, 4), byValue(int32(7)), make(runner.Buffer, 8))
			expectElements(k, "status", result.Memory[0], []int32{3500 + '7'})
		})
	}
}

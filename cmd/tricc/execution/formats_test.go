package execution

import (
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestFormatsThroughHelpersAndChoices(t *testing.T) {
	t.Parallel()
	const want = "a=42\nb=0x2a\nc=43\n" +
		"off 0,2a end\nno!\nunset 0\nleft 0\nfirst 42\nrow 42\nnone 0\n" +
		"on 1,42 end\nyes!\nset 1\nright 1\nsecond 2a\nrow    42\nmany 1\n"
	ways := map[string]func(*testing.T) device{
		withClang22 + "--target=spirv64 -o k.spv": openCL,
		withClang22 + "-mcpu=gfx90a -o k.hsaco":   emulated,
	}
	if readSettings(t).full {
		ways[withClang23+"-march=sm_80 -O0 -o k.ptx"] = nvidia
		ways[withClang15+"-march=sm_80 -o k.ptx"], ways[withClang19+"-mcpu=gfx940 --runtime=hip -o k.hsaco"] = nvidia, emulatedHIP
	}
	for command, on := range ways {
		result, err := loadKernels(t, on(t), "testdata/printf", command+" -w choices.cl").module.Launch(t.Context(), runner.Launch{
			Kernel: "choices", Range: runner.Range{Global: []int{1}, Local: []int{1}}, Args: []runner.Arg{runner.Buffer(runner.Bytes([]int32{0, 1, 42}))},
		})
		if err != nil || result.Printed != want {
			t.Errorf("%s: %v: printed\n%s\nwant\n%s", command, err, result.Printed, want)
		}
	}
}

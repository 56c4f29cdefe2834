package execution

import (
	"math"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestForeignModule runs what only other producers write, in a work-group that is larger than OpenCL's on AMD.
func TestForeignModule(t *testing.T) {
	t.Parallel()
	const size, items = 512, 1024
	want := make([][6]int32, items)
	for i := range int32(items) {
		voters := 32 - ((i|31)/5 - (i&^31+4)/5 + 1) // those of the sub-group that are no multiple of 5
		want[i] = [6]int32{i, 3, i << 28 >> 8, i / size, size, int32(math.Float32bits(float32(2 * voters)))}
	}
	for _, options := range []string{"-mcpu=gfx90a", "-march=sm_80 -O0"} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			open, artifact, checks := deviceOf(options)
			steps := []string{"$tools/spirv/bin/spirv-as --target-env spv1.4 k.spvasm -o in.spv", withClang22 + options + " in.spv -o " + artifact}
			b := build{steps: append(steps, checks...), files: filesIn(t, "testdata/foreign"), artifact: artifact, quiet: true}
			k := kernels{t, b.load(t, open(t))}
			result, err := k.module.Launch(t.Context(), runner.Launch{
				Kernel: "_ZTS6Kernel", Range: runner.Range{Global: []int{items}, Local: []int{size}}, Args: []runner.Arg{make(runner.Buffer, len(runner.Bytes(want)))},
			})
			if err != nil {
				t.Fatal(err)
			}
			expectElements(k, "out", result.Memory[0], want)
		})
	}
}

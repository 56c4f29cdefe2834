package execution

import (
	"slices"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestLocalArgumentsOnNVIDIA passes offsets, beside a kernel's own array.
func TestLocalArgumentsOnNVIDIA(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		withClang22 + "-march=sm_80", withClang22 + "-march=sm_90 -O0", withClang23 + "-march=sm_90",
		withRelease(19) + "-march=sm_90", withRelease(19) + "-march=sm_80 -O0", withRelease(15) + "-march=sm_80",
	} {
		k := loadKernels(t, nvidia(t), "testdata/languages", command+" local_arguments.cl -o k.ptx")
		check := func(kernel string, want func(i int32) int32, locals ...runner.Arg) {
			result := k.launch(kernel, append([]runner.Arg{make(runner.Buffer, 4*threads)}, locals...)...)
			if got := runner.Elements[int32](result.Memory[0]); !slices.Equal(got, eachThread(func(i int32) int32 { return want(i % blockSize) })) {
				t.Errorf("%s: %s gives %v", command, kernel, got)
			}
		}
		check("mix", func(i int32) int32 { return 10101 * (63 - i) }, runner.Local(4*blockSize+4), runner.Local(16*blockSize))
		check("reverse", func(i int32) int32 { return 63 - i }, runner.Local(4*blockSize))
		check("calls_kernel", func(i int32) int32 { return 63 - i + 100*i })
	}
}

package execution

import (
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestCallsBetweenObjects has a small kernel call code that was generated apart from it, and that needs many registers and a stack.
func TestCallsBetweenObjects(t *testing.T) {
	t.Parallel()
	const (
		clang = "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -fstack-size-section -c "
		tricc = withClang22 + "-mcpu=gfx942 -nogpulib "
		link  = withClang22 + "-nogpulib -o k.hsaco "
	)
	in := eachThread(func(i int32) uint32 { return uint32(i+1) * 0x9e3779b1 })
	compiled := eachThread(func(i int32) (sum uint32) {
		for n := int32(89); n >= 0; n-- {
			sum = sum*31 + (in[(i+n)%threads] ^ in[(i+89-n)%threads]>>3)
		}
		return sum + sum*uint32(i%53*83) + []uint32{2, 3, 5, 7}[i%4]
	})
	written := eachThread(func(i int32) uint32 { return uint32(1000*i) + []uint32{11, 13, 17, 19}[i%4] })
	for name, c := range map[string]struct {
		steps []string
		want  []uint32 // nil if the launch must fail
	}{
		"plain linker":      {[]string{clang + "caller.cl callee.cl", "ld.lld-22 -shared caller.o callee.o -o k.hsaco"}, nil},
		"clang's objects":   {[]string{clang + "caller.cl callee.cl", link + "caller.o callee.o"}, compiled},
		"another's -r":      {[]string{clang + "caller.cl callee.cl", "ld.lld-22 -r caller.o callee.o -o both.o", link + "both.o"}, compiled},
		"source calls":      {[]string{clang + "-O0 callee.cl", "llvm-ar-22 rc libcallee.a callee.o", link + "caller.cl libcallee.a"}, compiled},
		"source is called":  {[]string{clang + "-mcode-object-version=4 caller.cl", link + "caller.o callee.cl"}, compiled},
		"own assembly":      {[]string{tricc + "-S caller.cl callee.cl", link + "callee.s caller.s"}, compiled},
		"written assembly":  {[]string{tricc + "caller.cl written.s -o k.hsaco"}, written},
		"assembly after -r": {[]string{tricc + "-S caller.cl", link + "-r caller.s written.s -o both.o", link + "both.o"}, written},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := build{steps: c.steps, files: filesIn(t, "testdata/objects"), artifact: "k.hsaco", quiet: true}.load(t, emulated(t))
			args := []runner.Arg{make(runner.Buffer, 4*threads), runner.Buffer(runner.Bytes(in))}
			if c.want != nil {
				k := kernels{t, module}
				expectElements(k, "k", k.launch("k", args...).Memory[0], c.want)
				return
			}
			_, err := module.Launch(t.Context(), runner.Launch{Kernel: "k", Range: runner.Range{Global: []int{threads}, Local: []int{blockSize}}, Args: args})
			if err == nil || !strings.Contains(err.Error(), "does not reserve that register") {
				t.Errorf("the callee needs no more than the kernel has, so the other cases prove nothing: %v", err)
			}
		})
	}
}

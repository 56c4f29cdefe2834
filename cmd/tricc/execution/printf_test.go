package execution

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func emulatedHIP(t *testing.T) device {
	t.Helper()
	d := emulated(t)
	d.runner = emulator.Runner{Disassembler: findProgram(t, "llvm-objdump-22"), HIP: true}
	return d
}

// TestPrintfOnAMD compares what each of ROCm's runtimes would print with what C does.
func TestPrintfOnAMD(t *testing.T) {
	t.Parallel()
	floats := []float64{
		2.625, 0, math.Copysign(0, -1), -1, 1.5, 1.03125, 1.09375, 1.999999, math.Pi, -1e-10, 1e100,
		math.MaxFloat64, 0x1p-1022, 0x1.8p-1023, 0x1p-1074, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	i, x := runner.Bytes([]int32{7, -12345, 0x1f8f0, int32(len(floats))}), runner.Bytes(floats)
	program := filepath.Join(t.TempDir(), "forms")
	if output, err := exec.CommandContext(t.Context(), findProgram(t, "clang-22"), "-w", "testdata/printf/forms.c", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	host := exec.CommandContext(t.Context(), program)
	host.Stdin = bytes.NewReader(slices.Concat(i, x))
	want, err := host.Output()
	if err != nil {
		t.Fatal(err)
	}

	const libclc, rocm = "--device-libs=libclc -o k.hsaco ", "--rocm-path=$tools/rocm -o k.hsaco "
	for name, c := range map[string]struct {
		device  func(*testing.T) device
		command string
	}{
		"opencl":            {emulated, withClang22 + rocm + "-mcpu=gfx1100 forms.cl"},
		"opencl-libclc-v4":  {emulated, withClang23 + libclc + "-mcpu=gfx90a -mcode-object-version=4 forms.cl"},
		"opencl-15-O0":      {emulated, withClang15 + "-mcpu=gfx940 -O0 -o k.hsaco forms.cl"},
		"c":                 {emulated, withClang19 + forAMD + "forms.c"},
		"opencl-under-hip":  {emulatedHIP, withClang19 + "-mcpu=gfx940 -o k.hsaco --runtime=hip forms.cl"},
		"opencl-beside-hip": {emulatedHIP, withClang22 + libclc + "-mcpu=gfx1100 forms.cl other.hip"},
		"hip":               {emulatedHIP, withClang22 + rocm + "-mcpu=gfx1100 -x hip forms.c"},
		"hip-libclc-v4":     {emulatedHIP, withClang23 + libclc + "-mcpu=gfx90a -mcode-object-version=4 -x hip forms.c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := loadKernels(t, c.device(t), "testdata/printf", c.command+" -w")
			result, err := k.module.Launch(t.Context(), runner.Launch{
				Kernel: "forms", Range: runner.Range{Global: []int{1}, Local: []int{1}}, Args: []runner.Arg{runner.Buffer(i), runner.Buffer(x)},
			})
			if err != nil {
				t.Fatal(err)
			}
			k.wantLines(slices.Collect(strings.Lines(result.Printed)), slices.Collect(strings.Lines(string(want))))
			if strings.Contains(c.command, "forms.cl") {
				k.checkEachPrints()
			} else if strings.Contains(c.command, "-x hip") {
				k.wantLines(slices.Collect(strings.Lines(k.launch("stars", byValue(int32(9))).Printed)), slices.Repeat([]string{"[a        ] [       a ]   9\n"}, threads))
			}
		})
	}
}

// checkEachPrints wants the line of each work-item whole.
func (k kernels) checkEachPrints() {
	result := k.launch("each", runner.Buffer(bytes.Repeat([]byte{0xAA}, 4*threads)))
	want := eachThread(func(id int32) string {
		if id%3 == 0 {
			return fmt.Sprintf("%d!\n", id)
		}
		return fmt.Sprintf("%s: %d\n", []string{"even", "odd"}[id%2], id)
	})
	slices.Sort(want)
	k.wantLines(slices.Sorted(strings.Lines(result.Printed)), want)
	if !bytes.Equal(result.Memory[0], make([]byte, 4*threads)) {
		k.Errorf("printf returned %d, want zeros", runner.Elements[int32](result.Memory[0]))
	}
}

func (k kernels) wantLines(got, want []string) {
	k.Helper()
	for n := range min(len(got), len(want)) {
		if got[n] != want[n] {
			k.Fatalf("line %d is %q, want %q", n+1, got[n], want[n])
		}
	}
	if len(got) != len(want) {
		k.Errorf("%d lines, want %d", len(got), len(want))
	}
}

package execution

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// BenchmarkSimulators times launches of a million work-items.
func BenchmarkSimulators(b *testing.B) {
	tricc, err := buildTricc()
	if err != nil {
		b.Fatal(err)
	}
	x := make([]float32, 1<<20)
	for i := range x {
		x[i] = float32(i%1000) / 100
	}
	for _, c := range []struct {
		processor string
		runner    runner.Runner
	}{{"sm_80", ptx.Runner{}}, {"gfx942", emulator.Runner{Disassembler: "llvm-objdump-22"}}} {
		file := filepath.Join(b.TempDir(), "k")
		if said, err := exec.CommandContext(b.Context(), tricc, "-mcpu="+c.processor, "--device-libs=libclc", "-O2", "testdata/speed/kernels.cl", "-o", file).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, said)
		}
		artifact, _ := os.ReadFile(file)
		module, err := c.runner.Load(b.Context(), runner.Program{Artifact: artifact})
		if err != nil {
			b.Fatal(err)
		}
		for _, kernel := range []string{"saxpy", "reduce", "convolve", "maths"} {
			launch := runner.Launch{Kernel: kernel, Range: runner.Range{Global: []int{len(x)}, Local: []int{256}}}
			launch.Args = []runner.Arg{make(runner.Buffer, 4*len(x)), runner.Buffer(runner.Bytes(x))}
			b.Run(c.processor+"/"+kernel, func(b *testing.B) {
				for b.Loop() {
					if _, err := module.Launch(b.Context(), launch); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

package execution

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A markedFault is what the comments of testdata/faults say of one kernel.
type markedFault struct {
	message      string // a regular expression
	line, caller string // as "k.cl:3"; empty if any will do
}

func markedFaults(files map[string][]byte, names ...string) map[string]markedFault {
	faults, mark := map[string]markedFault{}, regexp.MustCompile(` // (\w+): (.*)`)
	for _, name := range names {
		for n, line := range strings.Split(string(files[name]), "\n") {
			m, at := mark.FindStringSubmatch(line), fmt.Sprint(name, ":", n+1)
			if m == nil {
				continue
			}
			f := faults[m[1]]
			if message, anywhere := strings.CutPrefix(m[2], "ANYWHERE "); anywhere {
				f.message = message
			} else if message == "calls" {
				f.caller = at
			} else {
				f.message, f.line = message, at
			}
			faults[m[1]] = f
		}
	}
	return faults
}

func TestSimulatorsNameFaults(t *testing.T) {
	t.Parallel()
	skipForGPU(t)
	files := filesIn(t, "testdata/faults")
	builds := []struct{ source, options string }{
		{"faults.cl", "-march=sm_80 -O2"}, {"faults.cl", "-mcpu=gfx1100 --device-libs=libclc -O2"},
		{"faults.cu", "-march=sm_60 -O2"}, {"faults.cu", "-mcpu=gfx942 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode -O2"},
		// The rest are for a full sweep.
		{"faults.cl", "-march=sm_90 -O0"}, {"faults.cl", "-mcpu=gfx90a --device-libs=libclc -O0"},
		{"faults.cu", "-march=sm_90 -O0"}, {"faults.cl", "-mcpu=gfx90a --device-libs=libclc -O3 -gline-tables-only"},
	}
	if !readSettings(t).full {
		builds = builds[:4]
	}
	for _, c := range builds {
		t.Run(c.source+c.options, func(t *testing.T) {
			t.Parallel()
			isCUDA, marked := c.source == "faults.cu", []string{c.source}
			d, artifact := device{runner: ptx.Runner{}}, "k.ptx"
			if strings.HasPrefix(c.options, "-mcpu") {
				d.runner, artifact = emulator.Runner{Disassembler: findProgram(t, "llvm-objdump-22"), HIP: isCUDA}, "k.hsaco"
			}
			step := fmt.Sprint(withClang22, "-g -w --device-headers=prelude ", c.options, " ", c.source, " -o ", artifact)
			module := build{steps: []string{step}, files: files, artifact: artifact}.load(t, d)

			in := make([]int32, 256)
			for i := range in {
				in[i] = int32(i)
			}
			launch := runner.Launch{Range: runner.Range{Global: []int{256}, Local: []int{128}}, DynamicLocal: 512}
			launch.Args = []runner.Arg{make(runner.Buffer, 1024), runner.Buffer(runner.Bytes(in)), runner.Value(runner.Bytes(int32(1)))}
			if !isCUDA {
				launch.Args, launch.DynamicLocal = slices.Insert(launch.Args, 2, runner.Arg(runner.Local(512))), 0
				marked = append(marked, "helpers.h")
			}
			faults := markedFaults(files, marked...)
			for _, m := range regexp.MustCompile(`(\w+)\(ARGUMENTS\) \{(\n.*printf)?`).FindAllStringSubmatch(string(files[c.source]), -1) {
				launch.Kernel = m[1]
				checkFault(t, module, launch, faults[m[1]], m[2] != "")
			}
		})
	}
}

// afterPolls ends when it has been asked often enough, and so at the same place on any machine.
type afterPolls struct {
	context.Context
	left *int
}

func (c afterPolls) Err() error {
	if *c.left--; *c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func checkFault(t *testing.T, module runner.Module, launch runner.Launch, want markedFault, prints bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if strings.Contains(want.message, "stopped") {
		ctx = afterPolls{ctx, new(10)}
	}
	result, err := module.Launch(ctx, launch)
	if prints && result.Printed != "so far 1\n" {
		t.Errorf("%s printed %q", launch.Kernel, result.Printed)
	}
	if want.message == "" && err == nil {
		return
	}
	f, _ := errors.AsType[*runner.Fault](err)
	if f == nil || want.message == "" || f.Kernel != launch.Kernel || !regexp.MustCompile(want.message).MatchString(f.Error()) {
		t.Errorf("%s: got %v, want %q", launch.Kernel, err, want.message)
		return
	}
	var callers []string
	for _, l := range f.Callers {
		callers = append(callers, path.Base(l.String()))
	}
	if line := fmt.Sprint(path.Base(f.File), ":", f.Line); want.line != "" && (line != want.line || strings.Join(callers, " ") != want.caller) {
		t.Errorf("%v\nwant it at %s, called from %q", err, want.line, want.caller)
	}
}

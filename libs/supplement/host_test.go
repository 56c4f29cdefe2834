package supplement

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func (w *workspace) testdata(name string) string {
	w.t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", name))
	if err != nil {
		w.t.Fatal(err)
	}
	return path
}

// retarget rewrites a GPU's IR for the host. Its intrinsics become calls to C stand-ins:
// llvm.nvvm.bar.warp.sync to nvvm_bar_warp_sync, and so on.
func retarget(ir string) string {
	ir = regexp.MustCompile(`@llvm\.(nvvm|amdgcn)\.[\w.]+`).ReplaceAllStringFunc(ir, func(name string) string {
		return "@" + strings.ReplaceAll(strings.TrimPrefix(name, "@llvm."), ".", "_")
	})
	ir = regexp.MustCompile(`(?m)^target .*|^declare .*@llvm\..*| immarg| "target-(cpu|features)"="[^"]*"`).ReplaceAllString(ir, "")
	// A GPU saturates where the IR leaves the result undefined, though NVIDIA's may not for NaN.
	ir = regexp.MustCompile(`= (fpto[su]i) (\w+) (%[\w.]+) to (\w+)`).ReplaceAllString(ir, "= call $4 @llvm.$1.sat($2 $3)")
	return strings.NewReplacer(
		"@llvm.fmuladd.", "@llvm.fma.", // GPUs always fuse.
		`asm sideeffect "activemask.b32 $0;", "=r"`, "@nvvm_activemask",
	).Replace(interpretAssembly(ir)) + "\ndeclare i32 @nvvm_activemask()\n"
}

// hostProgram compiles OpenCL C for the GPU and links it with the device libraries,
// then builds that very IR, with some C files and options, into a program for this machine.
func (w *workspace) hostProgram(openCL string, c ...string) string {
	w.t.Helper()
	linked := w.link(w.frontEnd(w.testdata(openCL), w.widestLanguage()...), w.libraries())
	host := *w
	host.release = 22
	args := []string{"-O0", "-w", "-o", "program", w.write("host.ll", retarget(host.llvm("llvm-dis", linked, "-o", "-")))}
	for _, word := range c {
		if !strings.HasPrefix(word, "-") {
			word = w.testdata(word)
		}
		args = append(args, word)
	}
	host.llvm("clang", append(append(args, w.defines...), "-lm")...)
	return filepath.Join(w.dir, "program")
}

func TestAccuracy(t *testing.T) {
	sm50 := nvidia("sm_50", 63)
	setups, samples, stride := []setup{{22, sm50}}, "20000", "200003"
	if *full {
		setups = append(setups, setup{19, sm50}, setup{15, sm50}, setup{22, amd("gfx942", 5, 64)}, setup{19, amd("gfx942", 5, 64)})
		samples, stride = "300000", "4099"
	}
	each(t, setups, func(t *testing.T, w *workspace) {
		checkAccuracy(t, w.run(w.hostProgram("accuracy.cl", "accuracy.c", "instructions.c"), samples, stride))
	})
}

func checkAccuracy(t *testing.T, report string) {
	t.Helper()
	if strings.Count(report, "\n") < 200 {
		t.Fatalf("too few measurements:\n%s", report)
	}
	for line := range strings.Lines(report) {
		fields := strings.Fields(line)
		limit, errLimit := strconv.ParseFloat(fields[1], 64)
		worst, errWorst := strconv.ParseFloat(fields[2], 64)
		within := errLimit == nil && errWorst == nil && worst <= limit
		tell := t.Errorf
		if within {
			tell = t.Logf
		}
		tell("%s: %s ulp, limit %s, at %s", fields[0], fields[2], fields[1], fields[3:])
	}
}

func TestKnownAnswers(t *testing.T) {
	each(t, []setup{{22, nvidia("sm_50", 63)}, {19, amd("gfx942", 5, 64)}}, func(t *testing.T, w *workspace) {
		if line := strings.TrimSpace(w.run(w.hostProgram("values.cl", "values.c", "instructions.c"))); line != "0" {
			t.Errorf("testdata/values.cl:%s: wrong result", line)
		}
	})
}

func TestSimulatedLaunch(t *testing.T) {
	setups := []setup{
		{22, nvidia("sm_80", 70)},
		{15, nvidia("sm_50", 63).underOpenCL()},
		{22, amd("gfx1201", 6, 32)},
		{15, amd("gfx90a", 4, 64)},
	}
	if *full {
		// Its lanes are read one at a time, which is slow to simulate.
		setups = append(setups, setup{22, amd("gfx1100", 5, 64)})
	}
	each(t, setups, func(t *testing.T, w *workspace) {
		want := "383\n"
		if w.isNVIDIA() {
			want = "275\n" // Without the launch whose groups are not uniform.
		}
		if ran := w.run(w.hostProgram("launch.cl", "launch.c")); ran != want {
			t.Errorf("%q work-items ran, want %q", ran, want)
		}
	})
}

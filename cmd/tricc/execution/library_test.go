package execution

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/judge"
)

// A guide follows docs/shipping-a-library.md, in a copy of examples/library.
type guide struct {
	*testing.T
	folder, prefix string
}

func newGuide(t *testing.T, prefix string, projects ...string) guide {
	t.Helper()
	g := guide{t, filepath.Join(t.TempDir(), "a checkout"), prefix}
	for _, project := range projects {
		// Only tracked files, whatever someone has built in the example.
		for _, pattern := range []string{"*.cl", "include/*.h", "Makefile", "CMakeLists.txt", "tricc.toml", "meson*"} {
			from := os.DirFS(filepath.Join("../../../examples/library", project))
			names, _ := fs.Glob(from, pattern)
			for _, name := range names {
				data, err := fs.ReadFile(from, name)
				path := filepath.Join(g.folder, project, name)
				g.must(err)
				g.must(os.MkdirAll(filepath.Dir(path), 0o777))
				g.must(os.WriteFile(path, data, 0o666))
			}
		}
	}
	return g
}

func (g guide) must(err error) {
	if g.Helper(); err != nil {
		g.Fatal(err)
	}
}

// run runs the first line of the guide that starts so, and returns what it prints.
func (g guide) run(start string, env ...string) string {
	g.Helper()
	text, err := os.ReadFile("../../../docs/shipping-a-library.md")
	g.must(err)
	lines := strings.Split(string(text), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) })
	if at < 0 {
		g.Fatalf("the guide has no line that starts with %q", start)
	}
	if program := strings.Fields(start)[0]; program != "(cd" {
		findProgram(g.T, program)
	}
	shell := exec.CommandContext(g.Context(), "sh", "-c", lines[at])
	shell.Dir = g.folder
	// The build systems run much the same jobs, which the cache then spares.
	shell.Env = slices.Concat(cleanEnvironment(), env, []string{
		"TRICC_CACHE=on", "TRICC_CLANG=" + findProgram(g.T, "clang-22"), "PREFIX=" + g.prefix, "DESTDIR=", "MAKEFLAGS=",
		"PATH=" + filepath.Dir(findProgram(g.T, "tricc")) + ":" + os.Getenv("PATH"),
	})
	var warnings strings.Builder
	shell.Stderr = &warnings
	output, err := shell.Output()
	if err != nil || strings.Contains(warnings.String(), "warning") || strings.Contains(warnings.String(), "note:") {
		g.Fatalf("%s: %v\n%s%s", lines[at], err, output, &warnings)
	}
	return string(output)
}

// TestShippingALibrary installs a library once, and links it from another project with each build system.
func TestShippingALibrary(t *testing.T) {
	t.Parallel()
	skipForGPU(t)
	kinds := []string{"spirv64.spv", "gfx906.hsaco", "gfx90a.hsaco", "gfx942.hsaco", "gfx1100.hsaco", "sm_60.ptx", "sm_90.ptx"}
	for _, c := range []struct {
		name, install string
		files         int
		// onlyMake leaves the other build systems to a full sweep.
		onlyMake bool
	}{
		{"by-triple", "make -C ease install", 3, false},
		{"portable", `make -C ease install PREFIX="$PREFIX" TRICC_LIBRARY_TARGETS=spirv64`, 1, !readSettings(t).full},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			prefix := filepath.Join(t.TempDir(), "a prefix")
			library := newGuide(t, prefix, "ease")
			library.run(c.install)
			library.must(os.RemoveAll(library.folder))
			if files, _ := filepath.Glob(filepath.Join(prefix, "lib/*/libease.*")); len(files) != c.files {
				t.Fatalf("installed %q, want %d files", files, c.files)
			}
			checked := map[string]bool{}
			for _, system := range []struct{ name, line, outputs string }{
				{"make", "make -C fade", "fade"},
				{"cmake", "cmake -S fade", "fade/build/fade.tricc"},
				{"tricc", "(cd fade", "fade/build"},
			} {
				t.Run(system.name, func(t *testing.T) {
					g := newGuide(t, prefix, "fade")
					g.run(system.line)
					for _, kind := range kinds {
						g.checkArtifact(filepath.Join(g.folder, system.outputs, "fade."+kind), kind, checked)
					}
				})
				if c.onlyMake {
					return
				}
			}
			t.Run("meson", func(t *testing.T) {
				g := newGuide(t, prefix, "fade")
				for i, kind := range kinds {
					// Meson sets each target up anew, so one of each family stands for the rest.
					if i%3 != 0 && !readSettings(t).full {
						continue
					}
					target, _, _ := strings.Cut(kind, ".")
					g.run("meson setup", "TARGET="+target)
					g.checkArtifact(filepath.Join(g.folder, "fade", "build-"+target, "fade"), kind, checked)
				}
			})
		})
	}
}

func TestEachBuildSystemInstallsTheSameLibrary(t *testing.T) {
	t.Parallel()
	skipForGPU(t)
	var first guide
	for _, line := range []string{"make -C ease install", "cmake -S ease", "(cd ease"} {
		g := newGuide(t, t.TempDir(), "ease")
		g.run(line)
		if first.T == nil {
			first = g
		}
		const list = "lib/tricc/ease.files"
		names, err := os.ReadFile(filepath.Join(g.prefix, list))
		g.must(err)
		for _, name := range append(strings.Fields(string(names)), list) {
			got, err := os.ReadFile(filepath.Join(g.prefix, name))
			g.must(err)
			if want, _ := os.ReadFile(filepath.Join(first.prefix, name)); !bytes.Equal(got, want) {
				t.Errorf("%s: %s differs from make's", line, name)
			}
		}
	}
	for line, want := range map[string]string{"tricc libs": "amdgcn-amd-amdhsa/libease.bc", "tricc inspect": "ease_step"} {
		if got := first.run(line); !strings.Contains(got, want) {
			t.Errorf("%s does not print %s:\n%s", line, want, got)
		}
	}
}

// checkArtifact has outside tools judge a file, and runs it where there is a device, unless its bytes have been checked.
func (g guide) checkArtifact(path, kind string, checked map[string]bool) {
	artifact, err := os.ReadFile(path)
	g.must(err)
	if checked[kind+string(artifact)] {
		return
	}
	checked[kind+string(artifact)] = true
	g.Run(kind, func(t *testing.T) {
		target, extension, _ := strings.Cut(kind, ".")
		tools, named := judge.Tools(toolsFolder(t)), filepath.Join(t.TempDir(), kind)
		for _, program := range tools.Programs("." + extension) {
			findProgram(t, program)
		}
		if err := os.WriteFile(named, artifact, 0o666); err != nil {
			t.Fatal(err)
		}
		contents, err := tools.Examine(t.Context(), named)
		if err != nil || contents.Usable() != nil || !slices.Equal(contents.Kernels, []string{"fade"}) {
			t.Fatalf("%v; the kernels are %q, and undefined are %q", err, contents.Kernels, contents.Undefined)
		}
		if extension != "spv" && !bytes.Contains(artifact, []byte(target)) {
			t.Fatalf("it is not for %s", target)
		}
		device := map[string]func(*testing.T) device{"spirv64": openCL, "gfx942": emulated, "sm_60": nvidia, "sm_90": nvidia}[target]
		if device == nil {
			return
		}
		module, err := device(t).runner.Load(t.Context(), runner.Program{Artifact: artifact})
		if err != nil {
			t.Fatal(err)
		}
		defer module.Close()
		kernels{t, module}.checkFade()
	})
}

func (k kernels) checkFade() {
	type move struct {
		Curve    uint8
		_        [3]byte
		From, To float32
	}
	type state struct {
		Value    float32
		Percent  int16
		Finished uint8
		_        byte
	}
	moves := eachThread(func(i int32) move { return move{Curve: uint8(i % 5), From: float32(i) - 40, To: 300 - 3*float32(i)} })
	// These sums are exact, and no percentage lies half-way between two numbers.
	clocks := eachThread(func(i int32) float32 { return float32(2*(i*37%threads)*5+1) / 512 })
	result := k.launch("fade", runner.Buffer(runner.Bytes(moves)), runner.Buffer(runner.Bytes(clocks)), make(runner.Buffer, 8*threads))

	ticked := eachThread(func(i int32) float32 { return clocks[i] + float32(1+i%7)/32 })
	expectElements(k, "clocks", result.Memory[1], ticked)
	for i, got := range runner.Elements[state](result.Memory[2]) {
		rounds, t := math.Modf(float64(ticked[i]))
		var finished uint8
		if rounds >= 2 {
			t, finished = 1, 1
		}
		m := moves[i]
		curves := [...]float64{t, t * t * (3 - 2*t), (1 - math.Cos(math.Pi*t)) / 2, (math.Exp2(10*t) - 1) / 1023, bounce(t)}
		value, percent := float64(m.From)+float64(m.To-m.From)*curves[m.Curve], int16(math.Round(100*t))
		if !(math.Abs(float64(got.Value)-value) < 1e-3) || got.Percent != percent || got.Finished != finished {
			k.Errorf("light %d is %+v, want the value %v, %d%% and finished %d", i, got, value, percent, finished)
		}
	}
}

// bounce is the lowest of four parabolas, which cross at the height 1.
func bounce(t float64) float64 {
	arc := func(middle, least float64) float64 { return 121./16*(t-middle)*(t-middle) + least }
	return min(arc(0, 0), arc(6./11, 3./4), arc(9./11, 15./16), arc(21./22, 63./64))
}

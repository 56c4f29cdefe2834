package execution

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/tricc/execution/internal/runner"
)

// A sample is a source with a kernel k(in, out), whose comments say how to build it and what it
// must compute. testdata/README.md describes them.
type sample struct {
	path     string
	builds   []string
	releases []int
	roots    []string
	items    []int
	// seconds, if set, is the processor time after which a tool is taken to hang.
	seconds string
	runs    []sampleRun
	// avoided matches the wrong assembly, where no simulator would show the fault.
	avoided *regexp.Regexp
	// shows are patterns that the artifact must match.
	shows []string
}

type sampleRun struct{ in, out []string }

// testedReleases are those of LLVM.
var testedReleases = []int{15, 19, 22, 23}

func readSamples(t *testing.T, pattern string, releases []int) (samples []sample) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{releases: releases, items: []int{1}}
		s.path, _ = filepath.Abs(path)
		for line := range strings.Lines(string(text)) {
			switch key, value, _ := strings.Cut(strings.TrimLeft(strings.TrimSpace(line), "/; "), ":"); key {
			case "build":
				s.builds = append(s.builds, strings.TrimSpace(value))
			case "releases":
				s.releases = integers(t, value)
			case "roots":
				s.roots = strings.Fields(value)
			case "seconds":
				s.seconds = strings.TrimSpace(value)
			case "items":
				s.items = integers(t, value)
			case "avoids":
				s.avoided = regexp.MustCompile(strings.TrimSpace(value))
			case "shows":
				s.shows = append(s.shows, strings.TrimSpace(value))
			case "run":
				in, out, _ := strings.Cut(value, "->")
				s.runs = append(s.runs, sampleRun{strings.Fields(in), strings.Fields(out)})
			}
		}
		if s.builds == nil || (s.runs == nil) == (s.avoided == nil) {
			t.Fatalf("%s needs a build, and either a run or something to avoid", path)
		}
		samples = append(samples, s)
	}
	return samples
}

// words reads integers, and floats as their bits.
func words(t *testing.T, texts []string) (values []uint32) {
	t.Helper()
	for _, text := range texts {
		if n, err := strconv.ParseInt(text, 0, 64); err == nil {
			values = append(values, uint32(n))
		} else if x, err := strconv.ParseFloat(text, 32); err == nil {
			values = append(values, math.Float32bits(float32(x)))
		} else {
			t.Fatalf("%q is no number", text)
		}
	}
	return values
}

func integers(t *testing.T, text string) (values []int) {
	t.Helper()
	for _, word := range words(t, strings.Fields(text)) {
		values = append(values, int(word))
	}
	return values
}

// withRelease returns the start of a step that uses a release of LLVM, and its own libclc.
func withRelease(release int) string {
	switch release {
	case 22:
		return withClang22
	case 23:
		return withClang23
	}
	return fmt.Sprintf("TRICC_CLANG=clang-%d TRICC_ROOTS=$tools/libclc-%[1]d/usr tricc ", release)
}

// withRoots adds the sample's prefixes to those that a step has.
func (s sample) withRoots(t *testing.T, env []string) []string {
	t.Helper()
	var roots []string
	for _, variable := range env {
		if root, ok := strings.CutPrefix(variable, "TRICC_ROOTS="); ok {
			roots = append(roots, root)
		}
	}
	for _, name := range s.roots {
		roots = append(roots, need(t, filepath.Join(toolsFolder(t), name)))
	}
	return append(env, "TRICC_ROOTS="+strings.Join(roots, ":"))
}

// try builds and runs the sample in one way, and returns what went wrong.
func (s sample) try(t *testing.T, release int, build, options string) error {
	t.Helper()
	if release == 15 {
		build = strings.ReplaceAll(build, "gfx942", "gfx940") // the same instructions
	}
	w := way{steps: strings.Split(build, "&&"), artifact: "k.spv", device: openCL}
	last := len(w.steps) - 1
	for word := range strings.FieldsSeq(w.steps[last]) {
		if strings.HasPrefix(word, "-mcpu=") {
			w.artifact, w.device = "k.hsaco", emulated
		} else if processor, ok := strings.CutPrefix(word, "-march="); ok {
			w.artifact, w.device = "k.ptx", nvidia
			w.steps = append(w.steps, "$tools/cuda/bin/ptxas -O0 --disable-warnings -arch="+processor+" k.ptx -o k.cubin")
		}
	}
	if !strings.Contains(build, "$source") {
		w.steps[0] += " $source"
	}
	if s.avoided != nil {
		w.steps[last], w.steps, w.artifact = w.steps[last]+" -S", w.steps[:last+1], "k.s"
	}
	w.steps[last] += " -o " + w.artifact
	for i := range last + 1 {
		w.steps[i] = withRelease(release) + options + " " + strings.ReplaceAll(w.steps[i], "$source", filepath.Base(s.path))
	}

	// Some faults are endless loops, in the compiler or in the kernel.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	folder := t.TempDir()
	if err := os.Symlink(s.path, filepath.Join(folder, filepath.Base(s.path))); err != nil {
		t.Fatal(err)
	}
	for _, c := range w.commands(t) {
		if s.seconds != "" {
			c.words = append([]string{"prlimit", "--core=0", "--cpu=" + s.seconds}, c.words...)
		}
		process := exec.CommandContext(ctx, c.words[0], c.words[1:]...)
		process.Dir, process.Env = folder, append(cleanEnvironment(), s.withRoots(t, c.env)...)
		if output, err := process.CombinedOutput(); err != nil || len(output) > 0 {
			return fmt.Errorf("%s: %v\n%.2000s", strings.Join(c.words, " "), process.ProcessState, output)
		}
	}
	artifact, err := os.ReadFile(filepath.Join(folder, w.artifact))
	if err != nil {
		return err
	}
	if s.avoided != nil {
		if wrong := s.avoided.Find(artifact); wrong != nil {
			return fmt.Errorf("the assembly has %q", wrong)
		}
		return nil
	}
	for _, pattern := range s.shows {
		if !regexp.MustCompile(pattern).Match(artifact) {
			return fmt.Errorf("nothing in the artifact matches %s", pattern)
		}
	}
	module, err := w.device(t).runner.Load(ctx, runner.Program{Artifact: artifact})
	if err != nil {
		return err
	}
	defer module.Close()
	for _, run := range s.runs {
		if err := run.check(ctx, t, module, s.items); err != nil {
			return fmt.Errorf("for %s: %w", run.in, err)
		}
	}
	return nil
}

func (r sampleRun) check(ctx context.Context, t *testing.T, module runner.Module, items []int) error {
	t.Helper()
	// A word that is not written keeps its junk, and the padding lets a kernel read whole vectors.
	in, out := append(runner.Bytes(words(t, r.in)), make([]byte, 64)...), bytes.Repeat([]byte{0xAA}, 4*len(r.out))
	result, err := module.Launch(ctx, runner.Launch{
		Kernel: "k", Range: runner.Range{Global: items, Local: items}, Args: []runner.Arg{runner.Buffer(in), runner.Buffer(out)},
	})
	if err != nil {
		return err
	}
	got := runner.Elements[uint32](result.Memory[1])
	matches := func(got uint32, want string) bool {
		return want == "_" || want == "nan" && got<<1 > 0xFF000000 || got == words(t, []string{want})[0]
	}
	if !slices.EqualFunc(got, r.out, matches) {
		return fmt.Errorf("got %#x, want %s", got, r.out)
	}
	return nil
}

// requireRight tries each build with each release.
func (s sample) requireRight(t *testing.T) {
	t.Helper()
	for _, release := range s.releases {
		for _, build := range s.builds {
			if err := s.try(t, release, build, ""); err != nil {
				t.Errorf("%s, with clang %d and %s: %v", filepath.Base(s.path), release, build, err)
			}
		}
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	for _, s := range readSamples(t, "testdata/values/*", []int{22, 23}) {
		t.Run(filepath.Base(s.path), func(t *testing.T) {
			t.Parallel()
			s.requireRight(t)
		})
	}
}

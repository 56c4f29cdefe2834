package execution

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A sample is a source with a kernel k(in, out), whose comments say how to build it and what it
// must compute. testdata/README.md describes them.
type sample struct {
	name     string
	text     []byte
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
		s := sample{name: filepath.Base(path), text: text, releases: releases, items: []int{1}}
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

// deviceOf returns the device for a sample's build, the artifact that it takes, and any step that must check that first.
func deviceOf(options string) (_ func(*testing.T) device, artifact string, checks []string) {
	for word := range strings.FieldsSeq(options[strings.LastIndex(options, "&&")+1:]) {
		if strings.HasPrefix(word, "-mcpu=") {
			return emulated, "k.hsaco", nil
		} else if processor, ok := strings.CutPrefix(word, "-march="); ok {
			return nvidia, "k.ptx", []string{"$tools/cuda/bin/ptxas -O0 --disable-warnings -arch=" + processor + " k.ptx -o k.cubin"}
		} else if strings.HasSuffix(word, "-vulkan1.1") {
			return vulkan11Device, "k.spv", nil
		} else if strings.Contains(word, "-vulkan") {
			return vulkanDevice, "k.spv", nil
		}
	}
	return openCL, "k.spv", nil
}

// try builds and runs the sample in one way, and returns what went wrong.
func (s sample) try(t *testing.T, release int, options, more string) error {
	t.Helper()
	if release == 15 {
		options = strings.ReplaceAll(options, "gfx942", "gfx940") // the same instructions
	}
	open, name, checks := deviceOf(options)
	d := open(t)
	b := build{steps: strings.Split(options, "&&"), files: map[string][]byte{s.name: s.text}, artifact: name, roots: s.roots, seconds: s.seconds, quiet: true}
	last := len(b.steps) - 1
	if !strings.Contains(options, "$source") {
		b.steps[0] += " $source"
	}
	if s.avoided != nil {
		b.steps[last], b.artifact, checks = b.steps[last]+" -S", "k.s", nil
	}
	b.steps[last] += " -o " + b.artifact
	for i, step := range b.steps {
		b.steps[i] = withRelease(release) + more + " " + strings.ReplaceAll(step, "$source", s.name)
	}
	b.steps = append(b.steps, checks...)

	// Some faults are endless loops, in the compiler or in the kernel.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	artifact, err := b.run(ctx, t)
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
	module, err := d.runner.Load(ctx, runner.Program{Artifact: artifact})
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
			t.Run(fmt.Sprint("clang-", release), func(t *testing.T) {
				if err := s.try(t, release, build, ""); err != nil {
					t.Errorf("%s, with %s: %v", s.name, build, err)
				}
			})
		}
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	for _, s := range readSamples(t, "testdata/values/*", []int{22, 23}) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.requireRight(t)
		})
	}
}

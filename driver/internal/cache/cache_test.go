//go:build linux

package cache

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// The command's own tests use the real compiler. Here a function stands in for it, since only so can
// a file be changed at a chosen moment of a build.

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

type standIn struct {
	runner.Local
	work func()
}

func (s standIn) Execute(context.Context, *runner.Task) (runner.Messages, error) {
	s.work()
	return runner.Messages{}, nil
}

// compile runs a plan whose one job reads k.cl and link/a.h, and calls meanwhile as it does.
// On a foreign file system, no time of a file is compared with the clock.
func compile(t *testing.T, s store.Store, foreign bool, meanwhile func()) (hit bool) {
	tool, err := exec.LookPath("true")
	must(t, err)
	const output, rule = plan.Scratch + "k.ll", plan.Scratch + "k.d"
	job := plan.Job{
		Subject: "k.cl", Tool: toolchains.Tool{Path: tool}, Inputs: []string{"k.cl"}, Outputs: []string{output},
		Headers: &plan.Headers{Folders: []string{"first", "link"}, Rule: rule},
	}
	p := &plan.Plan{Jobs: []plan.Job{job}, Outputs: []plan.Output{{From: output, To: "out"}}}
	run := &runner.Run{Workspace: runner.Workspace{Scratch: t.TempDir()}, Plan: p}
	compiler := standIn{work: func() {
		meanwhile()
		must(t, write(run.Path(output), "code"), write(run.Path(rule), "headers: k.cl link/a.h"))
	}}

	time.Sleep(25 * time.Millisecond) // more than a tick of the clock that stamps files
	b := Cache{Store: s}.Executor(compiler).(*build)
	b.open(t.Context(), run)
	b.disk.local[stamp.Of(".").Device] = !foreign
	b.cpp.Run = func(plan.Job) (runner.Messages, error) {
		return runner.Messages{}, write(run.Path(fullRule(job)), "headers: k.cl link/a.h")
	}
	if delivery, messages := b.lookup(t.Context()); delivery != nil {
		must(t, run.Publish(t.Context(), delivery, messages))
		return true
	}
	_, err = b.Execute(t.Context(), &runner.Task{Job: job})
	must(t, err, b.Finish(t.Context(), runner.Messages{}, nil))
	return false
}

func TestChangeDuringABuildIsNotKept(t *testing.T) {
	andBack := func(path, text string) func() error {
		return func() error {
			info, err := os.Stat(path)
			must(t, err, write(path, "else"), write(path, text))
			return os.Chtimes(path, time.Time{}, info.ModTime())
		}
	}
	for name, c := range map[string]struct {
		change func() error
		reason string
	}{
		"nothing":            {func() error { return nil }, ""},
		"a file beside":      {func() error { return write("link/k.o", "") }, ""},
		"the source":         {func() error { return write("k.cl", "edited") }, "k.cl changed"},
		"source and back":    {andBack("k.cl", "text"), "k.cl changed"},
		"header and back":    {andBack("one/a.h", "text"), "link/a.h changed"},
		"header is removed":  {func() error { return os.Remove("one/a.h") }, "link/a.h, which is not there"},
		"header is shadowed": {func() error { return write("first/a.h", "") }, "first/a.h changed"},
		"folder is renamed":  {func() error { return os.Rename("two", "first") }, "first/a.h changed"},
		"link is turned":     {func() error { must(t, os.Remove("link")); return os.Symlink("two", "link") }, "link/a.h changed"},
	} {
		for _, foreign := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", foreign ", foreign), func(t *testing.T) {
				t.Chdir(t.TempDir())
				s := store.Store{Dir: t.TempDir()}
				must(t, write("k.cl", "text"), write("one/a.h", "text"), write("two/a.h", "other"), os.Symlink("one", "link"))
				compile(t, s, foreign, func() { must(t, c.change()) })
				miss, _ := Explain(s, "")
				if !strings.Contains(miss.NotKept, c.reason) {
					t.Errorf("not kept because %q, want %q", miss.NotKept, c.reason)
				}
				if hit := compile(t, s, foreign, func() {}); hit != (c.reason == "") {
					t.Errorf("the next build: hit is %t (%+v)", hit, miss)
				}
			})
		}
	}
}

func entryFor(header string, deps int) entry {
	return entry{deps: [][]dependency{slices.Repeat([]dependency{{path: header, kind: stamp.Regular, digest: digest{1}}}, deps)}, Messages: runner.Messages{Stderr: "said"}, files: []digest{{2}}}
}

func TestManifestIsBounded(t *testing.T) {
	var m manifest
	for i := range 2 * mostEntries {
		m = m.with(entryFor(strings.Repeat("h", i), 1))
	}
	if again := m.with(m[3]); len(m) != mostEntries || len(again) != mostEntries || again[mostEntries-1].deps[0][0] != m[mostEntries-1].deps[0][0] {
		t.Errorf("%d entries, and %d after one is repeated", len(m), len(again))
	}
	if m = m.with(entryFor("large", 2*mostDeps)); len(m) != 1 {
		t.Errorf("%d entries are left beside a large one", len(m)-1)
	}
}

func TestOnlyAWholeManifestDecodes(t *testing.T) {
	want := manifest{entryFor("a.h", 2), entryFor("b.h", 1)}
	data := encode(want.code)
	var got manifest
	if !decode(data, got.code) || !slices.Equal(encode(got.code), data) || got[1].deps[0][0] != want[1].deps[0][0] {
		t.Errorf("got %+v", got)
	}
	for size := range data {
		if decode(data[:size], got.code) {
			t.Errorf("the first %d bytes decode", size)
		}
	}
}

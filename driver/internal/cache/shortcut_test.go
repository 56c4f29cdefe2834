//go:build linux

package cache

import (
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// The plan here changes for a reason that no survey sees, as it would by a fault in tricc.
func TestVerifyFindsAWrongShortcut(t *testing.T) {
	t.Chdir(t.TempDir())
	s, r := store.Store{Dir: t.TempDir()}, runner.Runner{Stdout: io.Discard, Stderr: io.Discard}
	var kept [][]byte
	build := func(text string, verify bool) (string, error) {
		c := Cache{Store: s, Verify: verify}
		c.Shortcut = &Shortcut{cache: c, began: stamp.Clock(), outcomes: kept}
		served, err := c.Shortcut.Take(t.Context(), r, func(bool) {})
		if !served {
			const file = plan.Scratch + "text"
			p := &plan.Plan{Files: []plan.File{{Path: file, Data: []byte(text)}}, Outputs: []plan.Output{{From: file, To: "out"}}}
			err = r.Run(t.Context(), p, c.Executor(runner.Local{}))
		}
		kept = c.Shortcut.outcomes
		out, _ := os.ReadFile("out")
		return string(out), err
	}
	for _, text := range []string{"old", "new"} {
		if out, err := build(text, false); out != "old" || err != nil {
			t.Fatalf("a plan for %q gives %q, %v", text, out, err)
		}
	}
	_, err := build("old", true)
	must(t, err)
	if _, err := build("new", true); !errors.Is(err, errMismatch) || s.Count(corrections) != 1 {
		t.Errorf("got %v, and %d corrections", err, s.Count(corrections))
	}
}

// A repeater gives one command again and again. Its plan copies a file, and what it finds has long been there.
type repeater struct {
	store    store.Store
	input    string
	outcomes [][]byte
}

func (r *repeater) build(t *testing.T) (out string, served bool) {
	c, run := Cache{Store: r.store}, runner.Runner{Stdout: io.Discard, Stderr: io.Discard}
	c.Shortcut = &Shortcut{cache: c, began: stamp.Clock() + int64(time.Hour), outcomes: r.outcomes}
	served, err := c.Shortcut.Take(t.Context(), run, func(bool) {})
	must(t, err)
	if !served {
		text, err := c.Survey().ReadFile(r.input)
		must(t, err)
		const file = plan.Scratch + "text"
		p := &plan.Plan{Files: []plan.File{{Path: file, Data: text}}, Outputs: []plan.Output{{From: file, To: "out"}}}
		must(t, run.Run(t.Context(), p, c.Executor(runner.Local{})))
	}
	r.outcomes = c.Shortcut.outcomes
	text, _ := os.ReadFile("out")
	return string(text), served
}

// On tmpfs, a write to a page that has been read through the same mapping leaves all times as they were.
func TestShortcutSeesAWriteThroughAMapping(t *testing.T) {
	t.Chdir(t.TempDir())
	folder, err := os.MkdirTemp("/dev/shm", "test") //nolint:usetesting // it must be in memory
	must(t, err)
	defer os.RemoveAll(folder)
	r := repeater{store: store.Store{Dir: t.TempDir()}, input: filepath.Join(folder, "input")}
	must(t, os.WriteFile(r.input, []byte("1"), 0o666))
	r.build(t)
	if _, served := r.build(t); !served {
		t.Fatal("no shortcut was left")
	}
	file, err := os.OpenFile(r.input, os.O_RDWR, 0)
	must(t, err)
	defer file.Close()
	mapping, err := unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	must(t, err)
	if mapping[0] == '1' {
		mapping[0] = '2'
	}
	must(t, unix.Munmap(mapping))
	if out, _ := r.build(t); out != "2" {
		t.Errorf("the output is %q", out)
	}
}

// The command ignores signals once a brief hit has begun.
func TestShortcutToAnEvictedResultDoesNotBegin(t *testing.T) {
	t.Chdir(t.TempDir())
	c := Cache{Store: store.Store{Dir: t.TempDir()}}
	manifest, blob := store.NewHasher("manifest").Key(), sha256.Sum256([]byte("text"))
	o := outcome{manifest: manifest, outputs: []output{{Output: plan.Output{From: plan.Scratch + "text", To: "out"}, blob: blob}}}
	c.Store.Put(manifest, nil)
	for _, isKept := range []bool{false, true} {
		if isKept {
			c.Store.Put(blobKey(blob), []byte("text"))
		}
		began, s := false, Shortcut{cache: c, outcomes: [][]byte{encode(o.code)}}
		if served, err := s.Take(t.Context(), runner.Runner{}, func(bool) { began = true }); served != isKept || began != isKept || err != nil {
			t.Errorf("with the result kept (%t), it served (%t) and began (%t): %v", isKept, served, began, err)
		}
	}
}

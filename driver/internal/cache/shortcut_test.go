//go:build linux

package cache

import (
	"errors"
	"io"
	"os"
	"testing"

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

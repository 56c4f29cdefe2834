package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/tricc/tricc/driver/plan"
)

// planOf returns a plan that writes "new" to some paths in a new folder.
func planOf(t testing.TB, paths ...string) *plan.Plan {
	p := &plan.Plan{Dir: t.TempDir(), Files: []plan.File{{Path: plan.Scratch + "data", Data: []byte("new")}}}
	for _, path := range paths {
		p.Outputs = append(p.Outputs, plan.Output{From: plan.Scratch + "data", To: path, MakeFolder: true})
	}
	return p
}

func readNew(string) ([]byte, error) { return []byte("new"), nil }

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	got, _ := filepath.Glob(dir + "/*")
	for i := range got {
		got[i] = filepath.Base(got[i])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestFailedMoveTakesBackTheOthers(t *testing.T) {
	for _, count := range []int{1, 50} {
		paths := []string{"old", "a/b/c"}
		for i := range count {
			paths = append(paths, "fresh"+strconv.Itoa(i))
		}
		p := planOf(t, append(paths, "busy")...)
		failLastMove(t, &Run{Workspace: Workspace{Dir: p.Dir}, Plan: p})
	}
}

func failLastMove(t *testing.T, r *Run) {
	if err := os.WriteFile(r.Path("old"), []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	d, err := r.Stage(readNew)
	if err != nil {
		t.Fatal(err)
	}
	err = r.deliver(t.Context(), d, func(from, to string) error {
		if filepath.Base(to) == "busy" {
			return syscall.EBUSY
		}
		return os.Rename(from, to)
	})
	if old, _ := os.ReadFile(r.Path("old")); !errors.Is(err, syscall.EBUSY) || string(old) != "old" {
		t.Errorf("got %v, and the old file holds %q", err, old)
	}
	wantNames(t, r.Dir, "old")
}

func BenchmarkGrowthInOutputs(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			var paths []string
			for i := range n {
				paths = append(paths, fmt.Sprintf("out/k%d.o", i))
			}
			p := planOf(b, paths...)
			for b.Loop() {
				if err := (Runner{}).Run(b.Context(), p, Local{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

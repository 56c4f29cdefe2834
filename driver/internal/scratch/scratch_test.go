//go:build unix

package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestSweepTakesOnlyWhatIsAbandoned(t *testing.T) {
	parent, elsewhere := t.TempDir(), t.TempDir()
	must := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	// The system closes the lock of a process that is killed.
	abandoned := func(temp Temp, err error) string {
		must(err, temp.lock.Close())
		return temp.Path
	}
	live, err := NewFolder(parent)
	must(err)
	defer live.Remove()
	full, link, lookalike := abandoned(NewFolder(parent)), abandoned(NewFolder(parent)), filepath.Join(parent, "tricc-12345678901234567890")
	must(os.Symlink(elsewhere, full+"/link"), os.WriteFile(elsewhere+"/file", nil, 0o666))
	must(os.Remove(link), os.Symlink(elsewhere, link), os.Mkdir(lookalike, 0o700), os.Mkdir(full+".copy", 0o700))
	kept := map[string]bool{
		full: false, abandoned(NewFile(parent, 0o600)): false,
		live.Path: true, link: true, lookalike: true, full + ".copy": true, elsewhere + "/file": true,
	}
	// Only root could remove another user's.
	if others := abandoned(NewFolder(parent)); os.Geteuid() == 0 {
		must(os.Chown(others, 1, 1))
		kept[others] = true
	}
	Sweep(parent)
	for path, want := range kept {
		if _, err := os.Lstat(path); (err == nil) != want {
			t.Errorf("%s: kept is %t", path, !want)
		}
	}
}

func TestSweepNeverTakesANewFolder(t *testing.T) {
	parent := t.TempDir()
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				temp, err := NewFolder(parent)
				if Sweep(parent); err == nil {
					err = os.WriteFile(filepath.Join(temp.Path, "file"), nil, 0o666)
				}
				if temp.Remove(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}

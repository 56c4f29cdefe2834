package remoteexec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Where the kernel has no Landlock, this shows that the worker knows it.
func TestConfinedWorkReachesOnlyItsOwnFiles(t *testing.T) {
	own, private := t.TempDir(), filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(private, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	var inside, read, written error
	err := confine(permissions{write: []string{own}}, func() {
		inside, written = os.WriteFile(filepath.Join(own, "output"), nil, 0o666), os.WriteFile(private+".copy", nil, 0o666)
		_, read = os.ReadFile(private)
	})
	if err != nil || inside != nil || errors.Is(read, fs.ErrPermission) != canConfine() || errors.Is(written, fs.ErrPermission) != canConfine() {
		t.Errorf("got %v; inside %v; reading outside %v; writing outside %v", err, inside, read, written)
	}
	if _, err := (Worker{}).Serve(t.Context(), nil); errors.Is(err, errCannotConfine) == canConfine() {
		t.Errorf("serving: got %v", err)
	}
}

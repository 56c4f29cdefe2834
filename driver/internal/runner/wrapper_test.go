package runner

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestIsWrapper(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		name, text string
		want       bool
	}{{"clang", "\x7fELF", false}, {"script", "#!/bin/sh", true}, {"ccache", "\x7fELF", true}} {
		path := filepath.Join(dir, c.name)
		if err := errors.Join(os.WriteFile(path, []byte(c.text), 0o666), os.Symlink(path, path+"-link")); err != nil {
			t.Fatal(err)
		}
		if got := IsWrapper(path + "-link"); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

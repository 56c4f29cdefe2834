//go:build unix

package depfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tricc/tricc/toolchains"
)

// So many headers have their folders listed, and only one of those has a name with a backslash.
func TestBackslashIsFoundAmongManyHeaders(t *testing.T) {
	dir := t.TempDir()
	var paths []string
	for i := range 40 {
		paths = append(paths, fmt.Sprintf("plain/deep/%d.h", i), fmt.Sprintf("mixed/deep/%d.h", i))
	}
	paths = append(paths, `mixed/deep\last.h`, "plain/deep/last.h")
	for _, path := range paths {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := ListedBy(toolchains.Clang, AsClang(paths), dir); !slices.Equal(got, paths) {
		t.Errorf("got %q", got)
	}
}

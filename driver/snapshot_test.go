//go:build unix

package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver"
)

// ROCm's compilers are snapshots, whose bitcode need not be that of the release they are named after.
func TestSnapshotsWriteTheirOwnBitcode(t *testing.T) {
	for version, want := range map[string]bool{"22.1.0": true, "22.0.0git": false} {
		root := fakeInstallation(t)
		for _, tool := range []string{"clang-22", "llvm-link-22"} {
			must(t, os.WriteFile(filepath.Join(root, "usr/bin", tool), []byte("#!/bin/sh\necho clang version "+version), 0o755))
		}
		d, err := driver.New(driver.Options{Dir: root, Env: []string{"PATH=" + root + "/usr/bin"}})
		must(t, err)
		p, err := d.Plan(t.Context(), driver.Request{Args: []string{"-mcpu=gfx90a", "-c", "k.cl", "--sysroot=."}})
		must(t, err)
		if text := fmt.Sprint(p); strings.Contains(text, `{"llvm":22}`) != want {
			t.Errorf("clang %s: want tricc's writer to be %v in:\n%s", version, want, text)
		}
	}
}

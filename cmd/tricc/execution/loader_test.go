package execution

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestEmulatorRefusesWhatROCmDoes builds with plain clang, as tricc writes none of this.
func TestEmulatorRefusesWhatROCmDoes(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "k.hsaco")
	build := exec.CommandContext(t.Context(), findProgram(t, "clang-22"), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-mcode-object-version=5", "-nogpulib", "-x", "cl", "-", "-o", path)
	build.Stdin = strings.NewReader(`
		kernel void plain(local int *p) { *p = 1; }
		__attribute__((reqd_work_group_size(8, 1, 1))) kernel void fixed(local int *p) { *p = 1; }`)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	good, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	withVersion := func(version byte) []byte {
		const abiVersion = 8
		changed := bytes.Clone(good)
		changed[abiVersion] = version - 2
		return changed
	}
	for _, c := range []struct {
		artifact            []byte
		kernel              string
		items, group, local int
		want                string
	}{
		{good, "plain", 8, 4, 64 << 10, ""},
		{good, "plain", 8, 4, 64<<10 + 1, "bytes of local memory"},
		{good, "plain", 512, 512, 4, "more than the 256"},
		{good, "plain", 9, 4, 4, "groups of one size"},
		{good, "fixed", 8, 4, 4, "requires groups of [8 1 1]"},
		{withVersion(4), "plain", 8, 4, 4, "the metadata has the version"},
		{withVersion(7), "plain", 8, 4, 4, "unknown version 7"},
		{bytes.Replace(good, []byte("fixed.kd"), []byte("other.kd"), 1), "plain", 8, 4, 4, "lacks its descriptor"},
	} {
		module, err := emulated(t).runner.Load(t.Context(), runner.Program{Artifact: c.artifact})
		if err == nil {
			_, err = module.Launch(t.Context(), runner.Launch{
				Kernel: c.kernel, Range: runner.Range{Global: []int{c.items}, Local: []int{c.group}}, Args: []runner.Arg{runner.Local(c.local)},
			})
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

//go:build linux

package device

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

const standInSources = "../../tricc/testdata/runtimes/"

var scratch, sources string

func TestMain(m *testing.M) {
	ServeIfWorker()
	var err1, err2 error
	scratch, err1 = os.MkdirTemp("", "tricc-device")
	sources, err2 = filepath.Abs(standInSources)
	// The stand-ins write files where they are.
	if err := errors.Join(err1, err2, os.Chdir(scratch)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// need returns an absolute path, or that of a pattern under TRICC_TEST_TOOLS.
func need(t *testing.T, pattern string) string {
	t.Helper()
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), pattern)
	}
	found, _ := filepath.Glob(pattern)
	if found == nil {
		t.Skip("missing tool: " + pattern)
	}
	return found[0]
}

var built sync.Map

// standIn compiles one against a vendor's headers, once, and returns its folder.
func standIn(t *testing.T, name, source, library string, options ...string) string {
	t.Helper()
	folder, gcc := filepath.Join(scratch, name), need(t, "/usr/bin/gcc")
	build, _ := built.LoadOrStore(name, sync.OnceValue(func() error {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		args := append([]string{"-shared", "-fPIC", "-o", filepath.Join(folder, library), filepath.Join(sources, source)}, options...)
		if said, err := exec.Command(gcc, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, said)
		}
		return nil
	}))
	if err := build.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return folder
}

func cudaDriver(t *testing.T) string {
	t.Helper()
	return standIn(t, "cuda", "cuda.c", "libcuda.so.1", "-I"+need(t, "cuda-sdk/targets/*/include"))
}

func hip5(t *testing.T) string {
	t.Helper()
	need(t, "/usr/include/hip")
	return standIn(t, "hip5", "hip.c", "libamdhip64.so", "-D__HIP_PLATFORM_AMD__")
}

func currentHIP(t *testing.T) string {
	t.Helper()
	return standIn(t, "hip", "hip.c", "libamdhip64.so", "-D__HIP_PLATFORM_AMD__", "-I"+need(t, "hip/usr/include"))
}

// machineWith takes libraries from some folders first, and has no OpenCL platform unless the variables name one.
func machineWith(t *testing.T, folders []string, env ...string) *Machine {
	t.Helper()
	own := []string{"LD_LIBRARY_PATH=" + strings.Join(folders, ":"), "OCL_ICD_VENDORS=" + t.TempDir(), "PATH=/usr/bin:/bin"}
	m := &Machine{Env: append(own, env...), Patience: 3 * time.Minute}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func load(t *testing.T, m *Machine, want string, program runner.Program) (runner.Module, error) {
	t.Helper()
	d, err := m.Best(t.Context(), want)
	if err != nil {
		t.Fatal(err)
	}
	r, err := m.Open(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	module, err := r.Load(t.Context(), program)
	if err == nil {
		t.Cleanup(func() { _ = module.Close() })
	}
	return module, err
}

func mustLoad(t *testing.T, m *Machine, want string, program runner.Program) runner.Module {
	t.Helper()
	module, err := load(t, m, want, program)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func line(items, group int) runner.Range {
	return runner.Range{Global: []int{items}, Local: []int{group}}
}

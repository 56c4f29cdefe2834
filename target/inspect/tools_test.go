package inspect

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	spirvFlags = "--target=spirv64v1.2-unknown-unknown -c"
	spirFlags  = "--target=spir64"
	amdFlags   = "--target=amdgcn-amd-amdhsa -mcpu=gfx90a"
	nvFlags    = "--target=nvptx64-nvidia-cuda -march=sm_80 -Xclang -target-feature -Xclang +ptx71 --cuda-path=/nonexistent"
	toIR       = " -S -emit-llvm"
)

// run runs a tool with "INPUT -o OUTPUT" after its arguments, and returns the output and its stderr.
func run(t testing.TB, input []byte, tool string, args ...string) (output []byte, stderr string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	dir := t.TempDir()
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	if err := os.WriteFile(in, input, 0o666); err != nil {
		t.Fatal(err)
	}
	args = append(args, in)
	if !strings.HasPrefix(tool, "llvm-readobj") {
		args = append(args, "-o", out)
	}
	cmd := exec.Command(tool, args...)
	log, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, log)
	}
	output, _ = os.ReadFile(out)
	return output, string(log)
}

func build(t testing.TB, input []byte, tool string, args ...string) []byte {
	t.Helper()
	output, _ := run(t, input, tool, args...)
	return output
}

func installed(path string) string { return filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), path) }

func clang(t testing.TB, release string, source []byte, flags string) []byte {
	t.Helper()
	return build(t, source, "clang-"+release, strings.Fields("-x cl -O2 -nogpulib -ferror-limit=1 -Xclang -cl-ext=+all "+flags)...)
}

func compile(t testing.TB, name, flags string) []byte {
	t.Helper()
	return clang(t, "22", load(t, name), flags)
}

func ptxas(t testing.TB, ptx []byte, args ...string) []byte {
	t.Helper()
	return build(t, ptx, installed("cuda/bin/ptxas"), args...)
}

func link(t testing.TB, object []byte, args ...string) []byte {
	t.Helper()
	return build(t, object, "ld.lld-22", append(args, "-shared")...)
}

func assemble(t testing.TB, text string) []byte {
	t.Helper()
	return build(t, []byte(text), "spirv-as", "--target-env", "spv1.3")
}

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t testing.TB, data []byte) *Program {
	t.Helper()
	p, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func kernel(t testing.TB, p *Program, name string) Kernel {
	t.Helper()
	for _, k := range p.Kernels {
		if k.Name == name {
			return k
		}
	}
	t.Fatalf("there is no kernel %s", name)
	return Kernel{}
}

func same[T any](t testing.TB, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, data []byte, want string) {
	t.Helper()
	if _, err := Read(data); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func bytesOf(n int64) *int64 { return &n }

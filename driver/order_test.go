package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
)

// Clang defines these variables in an order that depends on its own addresses, which each new process and any added text move.
func TestVariablesThatTheHostNamesHaveOneOrder(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	const plain = `template <class T> struct Pair { T first; char second; };
enum Colour { red }; enum Shape { round_shape }; enum Size { large };
static __constant__ Pair<int> a; static __constant__ Pair<float> b; static __constant__ Pair<short> c;
static __device__ Colour d; static __device__ Shape e; namespace { __device__ Size f; }
template <class T> __device__ T g; inline __device__ int h; static __managed__ int i, j, l;
template <int N> __global__ void k(float *p) { *p = b.first + N; }
void launch() { void *all[] = {&a, &b, &c, &d, &e, &f, &g<int>, &g<char>, &h, &i, &j, &l}; k<1><<<1, 1>>>(0); }
`
	const pointers = `static __device__ const char *first() { return "first"; } static __device__ const char *second() { __shared__ char s; return s ? &s : "second"; }
static __device__ auto m = first, n = second; static __device__ const char *o = "one", *p = "two", *q = "three";
void more() { void *all[] = {&m, &n, &o, &p, &q}; }
`
	for options, source := range map[string]string{"-mcpu=gfx90a -g": plain, "-march=sm_80": plain + pointers} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "k.hip"), []byte(source), 0o666))
		d, err := driver.New(driver.Options{Dir: dir, Env: os.Environ(), Settings: driver.Settings{Clang: "clang-22", CacheDir: t.TempDir(), NoResident: true}})
		must(t, err)
		build := func(padding string) string {
			must(t, os.WriteFile(filepath.Join(dir, "padding.h"), []byte(padding), 0o666))
			must(t, d.Execute(t.Context(), driver.Request{Args: strings.Fields(options + " --device-headers=prelude -include padding.h -O0 -S -emit-llvm k.hip -o k.ll")}))
			text, err := os.ReadFile(filepath.Join(dir, "k.ll"))
			must(t, err)
			return string(text)
		}
		if diff := cmp.Diff(build(""), build(strings.Repeat("void unused(int);\n", 99))); diff != "" {
			t.Errorf("%s:\n%s", options, diff)
		}
	}
}

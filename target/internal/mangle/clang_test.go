package mangle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func run(t *testing.T, tool, input string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", tool, err, &messages)
	}
	return string(out)
}

func clang(t *testing.T, release int, triple, source string, more ...string) string {
	t.Helper()
	args := []string{"--target=" + triple, "-cl-std=CL2.0", "-cl-no-stdinc", "-nogpulib", "-w", "-Xclang", "-cl-ext=+all", "-o", "-", "-x", "cl", "-"}
	return run(t, fmt.Sprint("clang-", release), source, append(args, more...)...)
}

// definedNames compiles the source and returns the names of its functions, in order.
func definedNames(t *testing.T, release int, triple, source string) (names []string) {
	t.Helper()
	for line := range strings.Lines(clang(t, release, triple, source, "-S", "-emit-llvm", "-O0", "-Xclang", "-disable-llvm-passes")) {
		if strings.HasPrefix(line, "define") {
			_, rest, _ := strings.Cut(line, "@")
			name, _, _ := strings.Cut(rest, "(")
			names = append(names, name)
		}
	}
	return names
}

func requireRoundTrips(t *testing.T, names []string, atLeast int) {
	t.Helper()
	if len(names) < atLeast {
		t.Errorf("there are only %d names", len(names))
	}
	for _, name := range names {
		f, ok := Parse(name)
		if !ok || f.String() != name {
			t.Fatalf("%s gives %v and %s", name, ok, f)
		}
		for _, p := range f.Params {
			if _, ok := p.Base.Image(); ok != strings.HasPrefix(string(p.Base), "ocl_image") {
				t.Fatalf("%s: %s is an image: %v", name, p.Base, ok)
			}
		}
	}
}

func TestEveryBuiltIn(t *testing.T) {
	prototype := regexp.MustCompile(`overloadable[^;{]*;`)
	for _, c := range []struct {
		release int
		triple  string
	}{{22, "spir64"}, {22, "amdgcn-amd-amdhsa"}, {22, "nvptx64"}, {19, "amdgcn-amd-amdhsa"}, {15, "amdgcn-amd-amdhsa"}, {15, "spir"}} {
		t.Run(fmt.Sprint(c.release, "/", c.triple), func(t *testing.T) {
			t.Parallel()
			// Only a definition makes clang write a name.
			source := prototype.ReplaceAllStringFunc(clang(t, c.release, c.triple, "#include <opencl-c.h>", "-E", "-P"), func(text string) string {
				return strings.TrimSuffix(text, ";") + "{ __builtin_unreachable(); }"
			})
			requireRoundTrips(t, definedNames(t, c.release, c.triple, source), 10000)
		})
	}
}

func TestLibclc(t *testing.T) {
	tools := os.Getenv("TRICC_TEST_TOOLS")
	for _, library := range []string{
		"/usr/lib/clc/amdgcn-amd-amdhsa.bc",
		"/usr/lib/clc/nvptx64--nvidiacl.bc",
		filepath.Join(tools, "libclc-15/usr/lib/clc/amdgcn--amdhsa.bc"),
		filepath.Join(tools, "libclc-19/usr/lib/clc/nvptx64--nvidiacl.bc"),
		filepath.Join(tools, "rocm/lib/amdgcn/bitcode/opencl.bc"),
	} {
		t.Run(library, func(t *testing.T) {
			if _, err := os.Stat(library); err != nil {
				t.Skipf("%s is not installed", library)
			}
			var names []string
			for name := range strings.FieldsSeq(run(t, "llvm-nm-22", "", "--extern-only", "--just-symbol-name", library)) {
				if strings.HasPrefix(name, "_Z") {
					names = append(names, name)
				}
			}
			requireRoundTrips(t, names, 5000)
		})
	}
}

// randomType returns a type for spir64, and its spelling in OpenCL C.
func randomType(random *rand.Rand) (Type, string) {
	kinds := []struct {
		Type
		source string
	}{
		{Type{Base: Char}, "char"}, {Type{Base: SChar}, "signed char"}, {Type{Base: UChar}, "uchar"}, {Type{Base: Short}, "short"},
		{Type{Base: UShort}, "ushort"}, {integer, "int"}, {Type{Base: UInt}, "uint"}, {Type{Base: Long}, "long"}, {Type{Base: ULong}, "size_t"},
		{Type{Base: Bool}, "bool"}, {Type{Base: Half}, "half"}, {Type{Base: Float16}, "_Float16"}, {Type{Base: Double}, "double"},
		{float4, "float4"}, {Type{Base: Half, Lanes: 16}, "half16"}, {Type{Base: UInt, Lanes: 3}, "uint3"},
		{Type{Base: Int, Atomic: true}, "atomic_int"}, {Type{Base: Float, Atomic: true}, "atomic_float"},
		{order, "memory_order"}, {scope, "memory_scope"}, {Type{Base: NDRange}, "ndrange_t"}, {Type{Base: Event}, "event_t"},
		{Type{Base: DeviceEvent}, "clk_event_t"}, {Type{Base: Queue}, "queue_t"}, {Type{Base: ReserveID}, "reserve_id_t"},
		// Nothing can point to the rest.
		{Type{Base: Sampler}, "sampler_t"}, {Type{Base: Pipe}, "pipe int"},
		{Type{Base: Image{Dimensions: 2, Array: true, Depth: true, Access: WriteOnly}.Base()}, "write_only image2d_array_depth_t"},
	}
	i := random.IntN(len(kinds))
	t, source := kinds[i].Type, kinds[i].source
	if i >= len(kinds)-3 || random.IntN(2) == 0 {
		return t, source
	}
	t.Pointer, t.Space = true, random.IntN(5)
	t.HasSpace = t.Space > 0
	if t.Const = random.IntN(4) == 0; t.Const {
		source += " const"
	}
	if t.Volatile = random.IntN(4) == 0; t.Volatile {
		source += " volatile"
	}
	return t, [...]string{"private ", "global ", "constant ", "local ", "generic "}[t.Space] + source + " *restrict"
}

// A round trip would not show that a type was misread, or a substitution miscounted both ways.
func TestRandomSignatures(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var funcs []Func
	source := "#include <opencl-c-base.h>\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	for i := range 200 {
		f := Func{Name: fmt.Sprint("f", i)}
		var params []string
		for range i % maxParams {
			t, spelling := randomType(random)
			f.Params, params = append(f.Params, t), append(params, spelling)
		}
		funcs = append(funcs, f)
		source += fmt.Sprintf("__attribute__((overloadable)) void %s(%s) {}\n", f.Name, strings.Join(params, ", "))
	}
	for _, release := range []int{15, 19, 22} {
		names := definedNames(t, release, "spir64", source)
		for i, want := range funcs {
			if got, _ := Parse(names[i]); want.String() != names[i] || !cmp.Equal(got, want) {
				t.Fatalf("clang %d has %s, not %s\n%s", release, names[i], want, cmp.Diff(want, got))
			}
		}
	}
}

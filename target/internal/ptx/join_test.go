package ptx

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const partHeader = ".version 7.0\n.target sm_80\n.address_size 64\n"

func TestJoin(t *testing.T) {
	t.Parallel()
	ptxas := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin/ptxas")
	if _, err := os.Stat(ptxas); err != nil {
		t.Skip("missing tool: ptxas")
	}
	const (
		recursion = ".func odd(); .func even() { call odd; } .func odd() { call even; } .func again() { call again; }"
		assembly  = "// Start of file scope inline assembly\n.global .u32 own;\n// End of file scope inline assembly\n"
		aliased   = ".func other(); .func f() { %s; } .alias other, f;"
	)
	for name, c := range map[string]struct{ first, second, want string }{
		"what a later part defines": {
			".extern .func f(); .extern .global .u32 x; .visible .global .u64 p = x; .visible .entry a() { call f; }",
			".global .u32 y; .visible .global .u32 x = 1; .visible .func f() { }",
			".visible .func f(); .global .u32 y; .visible .global .u32 x = 1; .visible .global .u64 p = x; .visible .entry a() { call f; } .visible .func f() { }",
		},
		"what no part defines": {
			".extern .shared .align 4 .b8 d[];", ".extern .shared .align 16 .b8 d[];", ".extern .shared .align 16 .b8 d[];",
		},
		"a public name stays": {
			".global .u32 x; .global .u32 x$1; .visible .global .u64 p = x;", ".visible .global .u32 x;",
			".global .u32 x$2; .global .u32 x$1; .visible .global .u64 p = x$2; .visible .global .u32 x;",
		},
		"recursion": {
			recursion, recursion,
			".func odd(); .func odd$1(); .func even() { call odd; } .func odd() { call even; } .func again() { call again; } .func even$1() { call odd$1; } .func odd$1() { call even$1; }",
		},
		"a register that hides a symbol": {
			".global .u32 ret;", ".global .u32 ret; .visible .entry a() { .reg .pred ret; @ret ret; }",
			".global .u32 ret; .global .u32 ret$1; .visible .entry a() { .reg .pred ret$1; @ret$1 ret; }",
		},
		"the source's assembly": {assembly, assembly, assembly},
		"aliases": {
			fmt.Sprintf(aliased, "ret"), fmt.Sprintf(aliased, "trap"),
			".func other(); .func other$1(); .func f() { ret; } .alias other, f; .func f$1() { trap; } .alias other$1, f$1;",
		},
	} {
		text, err := Join([]string{partHeader + c.first, partHeader + c.second}, nil)
		if squeeze := strings.NewReplacer(" ", "", "\n", "").Replace; err != nil || squeeze(text) != squeeze(partHeader+c.want) {
			t.Errorf("%s: %v\n%s", name, err, text)
		}
		assemble := exec.CommandContext(t.Context(), ptxas, "-arch=compute_80", "--input-as-string", text, "-o", filepath.Join(t.TempDir(), "k.cubin"))
		if messages, err := assemble.CombinedOutput(); err != nil {
			t.Errorf("%s: %s", name, messages)
		}
	}
}

func TestJoinRefuses(t *testing.T) {
	t.Parallel()
	for second, want := range map[string]string{
		"":                                  "does not start with .version",
		".version 7.0\n.target sm_90\n":     "another target",
		partHeader + ".func f() { ret;":     "never closed",
		partHeader + ".global .u32 x":       "ends inside",
		partHeader + ".section .a {.b8 1 }": "debug information",
	} {
		if _, err := Join([]string{partHeader, second}, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", second, err)
		}
	}
}

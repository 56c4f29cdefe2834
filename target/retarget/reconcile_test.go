package retarget_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/builtins"
)

func TestReconcileRefusesWhatWouldBeWrong(t *testing.T) {
	const tile = "typedef struct { local int *p; int n; } Tile; "
	for _, c := range []struct{ native, portable, want string }{
		{"int f(int); int g(void) { return f(1); }", "int f(long x) { return x; }", "g calls f as i32 (i32), but that is i32 (i64)"},
		{tile + "int f(private Tile *); int g(void) { Tile t; t.n = 1; return f(&t); }", tile + "int f(private Tile *t) { return t->n; }", "4 bytes in code compiled for AMD"},
		{tile + "int f(Tile *t) { return t->n; }", tile + "int f(Tile *); int g(void) { Tile t = {0, 1}; return f(&t); }", "4 bytes"},
		{"void f(local int **); void g(void) { local int *p; f(&p); }", "void f(local int **p) { *p = 0; }", "4 bytes"},
		{tile + "void f(global int *); void g(global int *o, local int *l) { Tile t; t.p = l; f(o); }", "void f(global int *o) { *o = 0; }", ""},
	} {
		_, err := amd.link(t, amd.compile(t, c.native), amd.move(t, amd.portable().compile(t, c.portable, "-O2")))
		if c.want != "" {
			wantError(t, err, c.want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestReconcileFixesCalls(t *testing.T) {
	// This is how SPIR-V imports a kernel, and how it may export a function on chars.
	const portable = portableHead + `
		declare spir_func void @k(ptr addrspace(1))
		define spir_func i8 @f(ptr addrspace(1) %p) { call spir_func void @k(ptr addrspace(1) %p)
		  ret i8 1 }`
	const native = "kernel void k(global int *p) { *p = 1; } char f(global int *); int g(global int *p) { return f(p); }"
	eachCompiler(t, func(t *testing.T, c compiler) {
		linked, err := c.link(t, c.compile(t, native), c.move(t, portable))
		if err != nil {
			t.Fatal(err)
		}
		body := regexp.MustCompile(`(?s)define [^\n]*@f\(.*?\n}`).FindString(c.run(t, "opt", linked, "-passes=verify", "-S"))
		if !strings.Contains(body, "call void @"+builtins.TwinPrefix+"k(") || !strings.Contains(linked, "call i8 @f(") {
			t.Error(linked)
		}
	})
}

package split

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

// kernel has some instructions of its own, and about a weight.
func kernel(name string, weight int, body string) string {
	return fmt.Sprintf("define amdgpu_kernel void @%s(ptr %%p) {\n%s\n%sret void\n}\n", name, body, work(weight))
}

func work(weight int) string {
	return strings.Repeat("add <50 x i32> undef, undef\n", weight/50)
}

// filler has enough light kernels to be divided.
func filler(body string) (text string) {
	for i := range 40 {
		text += kernel(fmt.Sprint("k", i), 500, body)
	}
	return text
}

func partsOf(t *testing.T, text string) (parts []string) {
	t.Helper()
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for part := range Parts(m) {
		parts = append(parts, ir.Print(part))
		if _, err := ir.Parse(parts[len(parts)-1]); err != nil {
			t.Fatalf("%v in\n%s", err, parts[len(parts)-1])
		}
	}
	return parts
}

func having(parts []string, text string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !strings.Contains(part, text) })
}

// source numbers its names from some start, as clang and the passes would after more or fewer others.
func source(start int, first string) string {
	return strings.NewReplacer("#N", fmt.Sprint(start), "#M", fmt.Sprint(start+1)).Replace(first + `
%struct.anon.#N = type { i32, %struct.anon.#M }
%struct.anon.#M = type { i64 }
@.str.#N = private unnamed_addr constant [2 x i8] c"a\00"
@.str.#M = private unnamed_addr constant [300 x i8] zeroinitializer
define internal void @__tricc_printf_#N(ptr byval(%struct.anon.#N) %s) { ret void }
define internal void @helper.#N() {
  call void asm "s_nop 0", ""(), !srcloc !{i64 #N}
  store ptr @.str.#N, ptr @.str.#M
  ret void
}
` + filler("call void @helper.#N()\ncall void @__tricc_printf_#N(ptr byval(%struct.anon.#N) %p)"))
}

func TestAnEditChangesOneLeaf(t *testing.T) {
	before := partsOf(t, source(1, ""))
	for i := range 40 {
		if n := len(having(before, fmt.Sprintf("@k%d(", i))); n != 1 {
			t.Fatalf("%d of %d parts have k%d", n, len(before), i)
		}
	}
	for i := range 30 {
		added := `%struct.anon = type { i8 }
@.str = private unnamed_addr constant [2 x i8] c"b\00"
@table = constant [2 x i32] [i32 1, i32 2]
declare ptr @__printf_alloc(i32)
define internal void @helper() noinline { ret void }
!llvm.printf.fmts = !{!0}
!0 = !{!"1:0:b"}
` + kernel(fmt.Sprint("new", i), 50*i, "%s = alloca %struct.anon\ncall void @helper()\nstore ptr @.str, ptr @table\n%b = call ptr @__printf_alloc(i32 4)")
		after := partsOf(t, source(7, added))
		lost := slices.DeleteFunc(slices.Clone(before), func(part string) bool { return slices.Contains(after, part) })
		if len(lost) > 1 || len(having(after, "llvm.printf.fmts")) != 1 {
			t.Fatalf("new%d changes %d of %d parts, and %d have formats", i, len(lost), len(before), len(having(after, "llvm.printf.fmts")))
		}
	}
}

func TestWhatKernelsShare(t *testing.T) {
	const use = "store ptr @x, ptr %p"
	for _, c := range []struct {
		name, shared, inA, inB string
		// want is in the parts of both kernels if they may be apart.
		want string
	}{
		{"a string", `@x = private unnamed_addr constant [1 x i8] c"a"`, use, use, "@__tricc_literal = private"},
		{"a table", `@x = internal constant i32 1`, use, use, "@__tricc_merged_x = linkonce_odr dso_local hidden constant i32 1, comdat"},
		{"an export", `@x = protected externally_initialized global i32 0`, use, use, "@x = protected externally_initialized global i32 0, comdat"},
		{"local memory", `@x = internal addrspace(3) global i32 undef`, "store i32 1, ptr addrspace(3) @x", "store i32 2, ptr addrspace(3) @x", "@x = internal"},
		{"a small function", "$x = comdat any\ndefine internal void @x() comdat { ret void }", "call void @x()", "call void @x()", "@x() {"},
		{"a static variable", `@x = internal global i32 0`, use, use, ""},
		{"a large table", `@x = constant [20000 x i8] c"` + strings.Repeat("a", 20000) + `"`, use, use, ""},
		{"a table of addresses", "@y = global i32 0\n@x = constant ptr @y", use, use, ""},
		{"a function that is not inlined", "define internal void @x() noinline {\n" + work(100) + "ret void\n}", "call void @x()", "call void @x()", ""},
		{"a large function", "define internal void @x() {\n" + work(800) + "ret void\n}", "call void @x()", "call void @x()", ""},
		{"a function's address", "define internal void @x() { ret void }", use, "call void %p()", ""},
		{"the heap", "declare void @__ockl_dm_alloc()\ndeclare void @__ockl_dm_dealloc()", "call void @__ockl_dm_alloc()", "call void @__ockl_dm_dealloc()", ""},
	} {
		parts := partsOf(t, c.shared+"\n"+kernel("a", 2000, c.inA)+kernel("b", 2000, c.inB)+filler(""))
		a, b := having(parts, "void @a("), having(parts, "void @b(")
		if len(a) != 1 || len(b) != 1 || (a[0] == b[0]) != (c.want == "") || len(having(append(a, b...), c.want)) != 2 {
			t.Errorf("%s: want %q; the kernels are in\n%.400q\n%.400q", c.name, c.want, a, b)
		}
	}
}

func TestListsAndAnnotationsFollowTheirSymbols(t *testing.T) {
	parts := partsOf(t, `@idle = externally_initialized global i32 5
@kept = internal constant i32 6
@llvm.compiler.used = appending global [2 x ptr] [ptr @kept, ptr @k3], section "llvm.metadata"
!nvvm.annotations = !{!0}
!0 = !{ptr @k7, !"maxntidx", i32 64}
`+filler(""))
	for _, text := range []string{"@idle =", "[1 x ptr] [ptr @__tricc_merged_kept]", "[1 x ptr] [ptr @k3]", "nvvm.annotations"} {
		if n := len(having(parts, text)); n != 1 {
			t.Errorf("%d parts have %s", n, text)
		}
	}
}

func TestDoubtKeepsAModuleWhole(t *testing.T) {
	for name, text := range map[string]string{
		"module assembly":      `module asm ".set a, 1"` + "\n" + filler(""),
		"an assembler's macro": filler(`call void asm ".macro a\0A.endm", ""()`),
		"a symbol in assembly": "@x = global i32 0\n" + filler(`call void asm "s_mov_b32 s0, x@abs32@lo", ""()`),
		"debug information":    filler("") + "!llvm.dbg.cu = !{!0}\n!0 = !{}",
		"a symbol in metadata": filler("") + "!other = !{!0}\n!0 = !{ptr @k1}",
		"an alias":             "@x = global i32 0\n@y = alias i32, ptr @x\n" + filler(""),
		"constructors":         "@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer\n" + filler(""),
		"a kernel's address":   filler("store ptr @k1, ptr %p"),
		"an exported function": "define void @f() { ret void }\n" + filler(""),
		"one heavy unit":       "@x = internal global i32 0\n" + filler("store i32 1, ptr @x") + kernel("other", 500, ""),
		"little work":          kernel("a", 2000, "") + kernel("b", 2000, ""),
	} {
		if parts := partsOf(t, text); parts != nil {
			t.Errorf("%s: %d parts", name, len(parts))
		}
	}
}

func TestUnrolledLoopsWeighMore(t *testing.T) {
	m, err := ir.Parse(`define void @f(i32 %i) {
  br label %test
test:
  %more = icmp slt i32 %i, 64
  br i1 %more, label %step, label %end
step:
  ` + work(100) + `%next = add i32 %i, 2
  br label %test, !llvm.loop !0
end:
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}`)
	if err != nil {
		t.Fatal(err)
	}
	if weight := newProgram(m).weigh(m.Functions[0]); weight != 32*104+2 {
		t.Errorf("the weight is %d", weight)
	}
}

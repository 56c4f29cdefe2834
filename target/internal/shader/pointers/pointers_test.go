package pointers_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/shader/pointers"
)

// What the kernels compute is tested by running them, in cmd/tricc/execution. These tests are of the form that they take.

// lower gives the body of a kernel the buffers %a and %b, and the integers %i and %j.
func lower(t testing.TB, bits int, globals, body string) (*ir.Module, error) {
	t.Helper()
	start := `%a = addrspacecast ptr addrspace(11) @a to ptr addrspace(1)
		%b = addrspacecast ptr addrspace(11) @b to ptr addrspace(1)`
	if bits == 64 {
		start = `%a.0 = load i64, ptr addrspace(13) @values
			%a = inttoptr i64 %a.0 to ptr addrspace(1)
			%b.0 = load i64, ptr addrspace(13) @values
			%b = inttoptr i64 %b.0 to ptr addrspace(1)`
	}
	m, err := ir.Parse(fmt.Sprintf(`
		@a = external addrspace(11) global [0 x i8]
		@b = external addrspace(11) global [0 x i8]
		@values = external addrspace(13) global i64
		declare i32 @number()
		%s
		define spir_kernel void @k() {
		entry:
			%s
			%%i = call i32 @number()
			%%j = call i32 @number()
			%s
			ret void
		}`, globals, start, body))
	if err != nil {
		t.Fatal(err)
	}
	program := &shader.Program{Variables: map[*ir.Global]*shader.Resource{m.Globals[0]: {}, m.Globals[1]: {Binding: 1}}}
	if err := pointers.Lower(m, program, bits); err != nil {
		return nil, err
	}
	if err := ir.Verify(m); err != nil {
		t.Fatalf("%v\n%s", err, ir.Print(m))
	}
	for _, in := range m.Instructions() {
		if in.Typ.Scalar().Kind == ir.PointerKind && !slices.Contains([]ir.Op{ir.OpAlloca, ir.OpGetElementPtr, ir.OpIntToPtr}, in.Op) {
			t.Fatalf("a pointer comes from %s:\n%s", in.Op, ir.Print(m))
		}
	}
	return m, nil
}

func repeated(count int, lines string) string {
	var text strings.Builder
	for n := range count {
		text.WriteString(strings.NewReplacer("{n}", strconv.Itoa(n+1), "{before}", strconv.Itoa(n)).Replace(lines) + "\n")
	}
	return text.String()
}

func TestForm(t *testing.T) {
	const tile = "@tile = internal addrspace(3) global [64 x [4 x float]] undef, align 16\n"
	for _, test := range []struct {
		name          string
		bits          int
		globals, body string
		has, lacks    []string
	}{{
		name: "an index stays plain", bits: 32,
		body: `%p = getelementptr inbounds float, ptr addrspace(1) %a, i32 %i
			store float 1.0, ptr addrspace(1) %p`,
		has: []string{"getelementptr [0 x float], ptr addrspace(11) @a, i32 0, i32 %i"}, lacks: []string{"shl", "@b"},
	}, {
		name: "an index of 64 bits is not widened and cut again", bits: 64, globals: tile,
		body: `%n = sext i32 %i to i64
			%p = getelementptr inbounds <4 x float>, ptr addrspace(3) @tile, i64 %n
			store <4 x float> zeroinitializer, ptr addrspace(3) %p`,
		has: []string{"getelementptr [64 x <4 x float>], ptr addrspace(3) @tile, i32 0, i32 %i"},
	}, {
		name: "a pointer that walks is an index", bits: 32,
		body: `br label %loop
		loop:
			%p = phi ptr addrspace(1) [ %a, %entry ], [ %next, %loop ]
			%v = load i32, ptr addrspace(1) %p
			%next = getelementptr inbounds i8, ptr addrspace(1) %p, i32 4
			%more = icmp ne i32 %v, 0
			br i1 %more, label %loop, label %end
		end:`,
		has: []string{"phi i32"}, lacks: []string{"shl", "lshr", "switch"},
	}, {
		name: "uses that disagree make words", bits: 32, globals: tile,
		body: `store float 1.0, ptr addrspace(3) @tile
			%p = getelementptr inbounds i8, ptr addrspace(3) @tile, i32 %i
			store i8 2, ptr addrspace(3) %p`,
		has: []string{"[256 x i32]", "cmpxchg"},
	}, {
		name: "a choice of buffers keeps its offset whole", bits: 32,
		body: `%c = icmp eq i32 %i, 0
			%p = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
			%q = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %j
			store i32 1, ptr addrspace(1) %q`,
		has: []string{"switch", "@a, i32 0, i32 %j", "@b, i32 0, i32 %j"}, lacks: []string{"ArrayLength"},
	}, {
		name: "eight bytes are copied without a long", bits: 32,
		body: `%v = load i64, ptr addrspace(1) %a, align 4
			store i64 %v, ptr addrspace(1) %b, align 4
			%c = icmp eq i32 %i, 0
			%w = select i1 %c, i64 %v, i64 7
			%high = lshr i64 %w, 40
			%low = trunc i64 %high to i32
			%wide = zext i32 %low to i64
			%moved = shl i64 %wide, 24
			store i64 %moved, ptr addrspace(1) %a, align 8`,
		lacks: []string{"load i64", "store i64", "x i64]", "to i64", "i64 %"},
	}, {
		name: "a buffer is null if it has no length", bits: 32,
		body: `%v = load float, ptr addrspace(1) %a
			%c = icmp eq ptr addrspace(1) %a, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))`,
		has: []string{"@__spirv_ArrayLength(ptr addrspace(11) @a"}, lacks: []string{"x i8]"},
	}, {
		name: "many variables are one", bits: 64,
		body: "%p0 = alloca i32\n" + repeated(20, `%v{n} = alloca [3 x i32]
			%c{n} = icmp eq i32 %i, {n}
			%p{n} = select i1 %c{n}, ptr %v{n}, ptr %p{before}`) + "store i32 1, ptr %p20",
		has: []string{"alloca [61 x i32]"}, lacks: []string{"switch"},
	}, {
		name: "a call takes an index, and copies what is passed by value", bits: 64,
		globals: `define ptr addrspace(1) @f(ptr byval({ptr addrspace(1), [70 x i32]}) align 8 %s, <2 x ptr addrspace(1)> %v) {
			%p = load ptr addrspace(1), ptr %s
			%both = getelementptr i32, <2 x ptr addrspace(1)> %v, <2 x i32> <i32 1, i32 2>
			store <2 x ptr addrspace(1)> %both, ptr %s, align 8
			ret ptr addrspace(1) %p
		}`,
		body: `%s = alloca {ptr addrspace(1), [70 x i32]}
			store ptr addrspace(1) %a, ptr %s
			%v = insertelement <2 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %b, i32 0
			%p = call ptr addrspace(1) @f(ptr byval({ptr addrspace(1), [70 x i32]}) align 8 %s, <2 x ptr addrspace(1)> %v)
			store i32 1, ptr addrspace(1) %p`,
		has: []string{"define i64 @f(i32 %s, <2 x i64> %v)", "addrspace(10) global [72 x i32]", "alloca [72 x i32]"},
	}, {
		name: "a function is copied for each object that it is given", bits: 32,
		globals: `define void @f(ptr addrspace(1) %p) {
			store i32 1, ptr addrspace(1) %p
			ret void
		}`,
		body: `call void @f(ptr addrspace(1) %a)
			call void @f(ptr addrspace(1) %b)
			call void @f(ptr addrspace(1) %a)`,
		has: []string{"@f(i32 %p)", "@f.variant.1(i32"}, lacks: []string{"variant.2", "switch", "ArrayLength"},
	}, {
		name: "aligned bytes need no narrow storage", bits: 64,
		body: `%v = load <4 x i8>, ptr addrspace(1) %a, align 4
			store <4 x i8> %v, ptr addrspace(1) %b, align 4`,
		has: []string{"load i32", "store i32"}, lacks: []string{"load i8", "load <"},
	}, {
		name: "a packed member is cut to its alignment", bits: 64,
		body: `%v = load double, ptr addrspace(1) %a, align 2
			store double %v, ptr addrspace(1) %b, align 4`,
		has: []string{"load i16", "store <2 x i32>"}, lacks: []string{"load double", "store double"},
	}, {
		name: "a constant that is read at known places is gone", bits: 32,
		globals: "@t = internal addrspace(2) constant [3 x i32] [i32 5, i32 6, i32 7]\n" +
			"declare void @llvm.memcpy.p1.p2.i32(ptr addrspace(1), ptr addrspace(2), i32, i1)",
		body: "call void @llvm.memcpy.p1.p2.i32(ptr addrspace(1) align 4 %a, ptr addrspace(2) align 4 @t, i32 12, i1 false)",
		has:  []string{"<i32 5, i32 6>", "store i32 7"}, lacks: []string{"@t", "memcpy"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			m, err := lower(t, test.bits, test.globals, test.body)
			if err != nil {
				t.Fatal(err)
			}
			text := ir.Print(m)
			for _, want := range slices.Concat(test.has, test.lacks) {
				if is := strings.Contains(text, want); is != slices.Contains(test.has, want) {
					t.Errorf("has %q: %v\n%s", want, is, text)
				}
			}
		})
	}
}

func TestLongConstant(t *testing.T) {
	const row = 1 << 15
	m, err := lower(t, 32, `@t = internal addrspace(2) constant <{[32767 x i32], i32, i32, i8}> <{[32767 x i32] zeroinitializer, i32 5, i32 6, i8 7}>`,
		`%p = getelementptr inbounds i32, ptr addrspace(2) @t, i32 %i
		%v = load i32, ptr addrspace(2) %p`)
	if err != nil {
		t.Fatal(err)
	}
	rows := m.Globals[len(m.Globals)-1].Init.(*ir.Const)
	for i, want := range map[int]int64{row - 2: 0, row - 1: 5, row: 6, row + 1: 7, row + 2: 0} {
		if got, _ := ir.IntValue(rows.Member(i / row).(*ir.Const).Member(i % row)); got != want {
			t.Errorf("word %d is %d, not %d", i, got, want)
		}
	}
	if text := ir.Print(m); !strings.Contains(text, "lshr i32 %i, 15") || !strings.Contains(text, "and i32 %i, 32767") {
		t.Error("the index is not divided into a row and a column")
	}
}

// BenchmarkChoices has ever more variables, each of which is chosen, kept in memory, and followed from there.
func BenchmarkChoices(b *testing.B) {
	for _, count := range []int{1000, 4000, 16000} {
		body := "%p0 = alloca i32\n" + repeated(count, `%v{n} = alloca [2 x ptr]
			%c{n} = icmp eq i32 %i, {n}
			%p{n} = select i1 %c{n}, ptr %v{n}, ptr %p{before}
			store ptr %p{before}, ptr %p{n}
			%q{n} = load ptr, ptr %v{n}
			store i32 %j, ptr %q{n}`)
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := lower(b, 64, "", body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ globals, body, want string }{
		{"", "%c = icmp eq ptr addrspace(1) %a, %b", "kernel k compares or subtracts pointers into two buffer arguments"},
		{"", "%p = load ptr addrspace(1), ptr addrspace(1) %a\n store i32 1, ptr addrspace(1) %p", "follows an address that it has not taken itself"},
		{"", "%p = alloca i32, i32 %i\n store i32 1, ptr %p", "an array whose length is not constant"},
		{"", "store ptr @number, ptr addrspace(1) %a", "takes the address of the function number"},
		{"declare void @f(ptr addrspace(1))", "call void @f(ptr addrspace(1) %a)", "calls f, which is not defined"},
		{"@x = external addrspace(2) constant i32", "%v = load i32, ptr addrspace(2) @x", "the variable x, which nothing defines"},
		{"define void @f(ptr %p) {\n%own = alloca i32\ncall void @f(ptr %own)\nret void\n}", "call void @f(ptr null)", "function f is recursive"},
		{"", "%v = atomicrmw xchg ptr addrspace(1) %a, i128 1 monotonic", "an atomic operation on i128"},
	} {
		if _, err := lower(t, 32, test.globals, test.body); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.body, err, test.want)
		}
	}
}

package retarget_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// outline describes all of a module that a host, a library or another module depends on.
func outline(t *testing.T, text string) []string {
	t.Helper()
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{m.Triple, m.Layout.String(), fmt.Sprint(len(m.Metadata("nvvm.annotations")), " annotations")}
	for _, flag := range m.Metadata("llvm.module.flags") {
		value, _ := ir.IntValue(flag.Elems[2])
		lines = append(lines, fmt.Sprint(flag.Elems[1], value))
	}
	for _, fn := range m.Functions {
		if strings.HasPrefix(fn.Name, "llvm.") {
			continue
		}
		line := fmt.Sprint(fn.Name, " ", fn.Sig, " ", target.ConventionOf(string(fn.Conv)))
		for i, param := range fn.Params {
			for _, a := range param.Attrs {
				if a.Type != nil || a.Key == "signext" || a.Key == "zeroext" {
					line += fmt.Sprint(" ", i, ":", a.Key, param.Attrs.Int("align"))
				}
			}
		}
		var attrs []string
		if len(fn.Blocks) > 0 && !strings.HasPrefix(fn.Name, builtins.TwinPrefix) {
			for _, a := range fn.Attrs.Without("tricc-retargeted", "min-legal-vector-width") {
				if a.Quoted {
					attrs = append(attrs, a.Key+"="+a.Value)
				}
			}
			attrs = append(attrs, fn.Visibility)
		}
		slices.Sort(attrs)
		lines = append(lines, fmt.Sprint(line, attrs))
	}
	slices.Sort(lines)
	return lines
}

func TestSignaturesAreClangs(t *testing.T) {
	eachCompiler(t, func(t *testing.T, c compiler) {
		for file, flags := range map[string][]string{"signatures.cl": nil, "signatures.clcpp": {"-cl-std=CLC++", "-x", "clcpp"}} {
			source := testdata(t, file)
			moved := c.move(t, c.portable().compile(t, source, flags...))
			if diff := cmp.Diff(outline(t, c.compile(t, source, flags...)), outline(t, moved)); diff != "" {
				t.Errorf("%s (-from source +retargeted):\n%s", file, diff)
			}
		}
	})
}

// result optimises a program, and returns the number that its function "answer" comes to.
func (c compiler) result(t *testing.T, text string) string {
	t.Helper()
	text = c.run(t, "opt", text, "-passes=default<O2>,default<O2>", "-inline-threshold=100000", "-S")
	body := regexp.MustCompile(`(?s)define [^\n]*@answer\(.*?\n}`).FindString(text)
	if match := regexp.MustCompile(`\{\n  ret i\d+ (\S+)\n}`).FindStringSubmatch(body); match != nil {
		return match[1]
	}
	return body
}

func TestStructsCrossBetweenMovedAndNativeCode(t *testing.T) {
	const types = `
		typedef struct { char a, b, c; } Three;
		typedef struct { short a[3]; } Six;
		typedef struct { int a; float b; long c; } Fields;
		typedef struct { int a[20]; } Large;
		Three three(Three); Six six(Six); Fields fields(Fields); Large large(Large);`
	const callee = types + `
		Three three(Three s) { s.c += s.a; return s; }
		Six six(Six s) { s.a[2] += s.a[0]; return s; }
		Fields fields(Fields s) { s.c += s.a + s.b; return s; }
		Large large(Large s) { s.a[19] += s.a[0]; return s; }`
	// The callee's changes must not reach the caller's own copy.
	const caller = types + `int answer(void) {
		Three t = {1, 2, 3}; Six s = {{10, 20, 30}}; Fields f = {100, 200, 300}; Large l = {{1000}};
		int sum = three(t).c + six(s).a[2] + fields(f).c + large(l).a[19];
		return sum + t.c + l.a[19];
	}`
	eachCompiler(t, func(t *testing.T, c compiler) {
		moved := func(source string) string { return c.move(t, c.portable().compile(t, source, "-O2")) }
		for name, pair := range map[string][2]string{
			"callee": {c.compile(t, caller), moved(callee)},
			"caller": {moved(caller), c.compile(t, callee)},
		} {
			linked, err := c.link(t, pair[:]...)
			if err != nil {
				t.Fatal(err)
			}
			if got := c.result(t, linked); got != "1647" {
				t.Errorf("with the %s moved, got %s", name, got)
			}
		}
	})
}

const portableHead = "target triple = \"spir64\"\n"

func TestNarrowPointersKeepTheirPortableBits(t *testing.T) {
	for want, body := range map[string]string{
		"16": `%end = getelementptr [2 x ptr addrspace(3)], ptr addrspace(1) null, i64 1
			%r = ptrtoint ptr addrspace(1) %end to i64`,
		"0": `%r = ptrtoint ptr addrspace(3) null to i64`,
		"7": `%s = alloca {i32, ptr}
			store [2 x i64] zeroinitializer, ptr %s
			%at = getelementptr i8, ptr %s, i64 8
			%p = load ptr, ptr %at
			%is = icmp eq ptr %p, null
			%r = select i1 %is, i64 7, i64 8`,
		"9": `%v = alloca i64
			store i64 9, ptr %v
			%s = insertvalue {i32, ptr} zeroinitializer, ptr %v, 1
			%p = extractvalue {i32, ptr} %s, 1
			%r = load i64, ptr %p`,
	} {
		text := amd.move(t, portableHead+"define spir_func i64 @answer() {\n"+body+"\nret i64 %r\n}")
		if got := amd.result(t, text); got != want {
			t.Errorf("%s\ngot %s, want %s", body, got, want)
		}
	}
}

func TestWhatChangesWithTheTarget(t *testing.T) {
	const text = portableHead + `
		@table = private constant [2 x i32] [i32 5, i32 6]
		@nowhere = addrspace(1) global ptr addrspace(3) null
		@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @nowhere to ptr)], section "llvm.metadata"
		declare spir_func float @_Z5fractfPf(float, ptr nonnull)
		declare spir_func float @_Z5fractfPU3AS4f(float, ptr addrspace(4))
		declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
		define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(3) %l, i64 %i) "uniform-work-group-size"="true" {
		  %v = alloca float
		  %generic = addrspacecast ptr %v to ptr addrspace(4)
		  call void @llvm.memcpy.p0.p2.i64(ptr %v, ptr addrspace(2) %c, i64 4, i1 false)
		  %a = call spir_func float @_Z5fractfPf(float 1.0, ptr nonnull %v)
		  %b = call spir_func float @_Z5fractfPU3AS4f(float 1.0, ptr addrspace(4) %generic)
		  %at = getelementptr [2 x i32], ptr @table, i64 0, i64 %i
		  %n = load i32, ptr %at
		  %old = atomicrmw add ptr addrspace(3) %l, i32 %n syncscope("device") monotonic
		  %none = icmp eq ptr addrspace(3) %l, null
		  ret void
		}`
	common := []string{
		"@table = private addrspace(4) constant", "load i32, ptr addrspace(4) %at", `"uniform-work-group-size"="true"`,
		"icmp eq ptr addrspace(3) %l, addrspacecast (ptr null to ptr addrspace(3))", "[ptr addrspacecast (ptr addrspace(1) @nowhere to ptr)]",
	}
	for c, pieces := range map[compiler][]string{
		amd: {
			"protected amdgpu_kernel void @k", "alloca float, align 4, addrspace(5)", "@llvm.memcpy.p5.p4.i64", "global ptr null",
			"@_Z5fractfPU3AS5f(float 1.000000e+00, ptr addrspace(5) %v)", "@_Z5fractfPf(float 1.000000e+00, ptr %generic)", `syncscope("agent")`,
		},
		nvidia: {
			"ptx_kernel void @k", "@llvm.memcpy.p0.p4.i64", "i32 %n monotonic",
			"@_Z5fractfPf(float 1.000000e+00, ptr %v)", "@_Z5fractfPf(float 1.000000e+00, ptr %generic)",
		},
	} {
		moved := c.move(t, text)
		for _, piece := range slices.Concat(common, pieces) {
			if !strings.Contains(moved, piece) {
				t.Errorf("for %s, found no %q in\n%s", c.triple, piece, moved)
			}
		}
	}
}

func TestKernelsAndAliasesAreCalledAsFunctions(t *testing.T) {
	const text = portableHead + `
		define spir_kernel void @k(ptr byval({i32, i32}) %pair, ptr addrspace(1) %out) {
		  %first = load i32, ptr %pair
		  store i32 %first, ptr addrspace(1) %out
		  ret void
		}
		define spir_func i32 @twice(i32 %x) { %r = add i32 %x, %x
		  ret i32 %r }
		@other = alias i32 (i32), ptr @twice
		@cell = addrspace(1) global i32 0
		define spir_func i32 @answer() {
		  %pair = alloca {i32, i32}
		  store i32 21, ptr %pair
		  call spir_kernel void @k(ptr byval({i32, i32}) %pair, ptr addrspace(1) @cell)
		  %x = load i32, ptr addrspace(1) @cell
		  %r = call spir_func i32 @other(i32 %x)
		  ret i32 %r
		}`
	for _, c := range []compiler{amd, nvidia} {
		if got := c.result(t, c.move(t, text)); !strings.HasSuffix(got, "ret i32 42\n}") {
			t.Errorf("for %s, got %s", c.triple, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, text := range map[string]string{
		`IR for "spir" cannot be moved to nvptx64-nvidia-cuda`:   `target triple = "spir"`,
		`IR for "amdgcn" cannot be moved to nvptx64-nvidia-cuda`: `target triple = "amdgcn"`,
		"address space 12":                portableHead + "@g = addrspace(12) global i32 0",
		"variable g is outside":           portableHead + "@g = global i32 0",
		"function f has inline assembly":  portableHead + "define void @f(ptr %p) { call void %p()\nret void }",
		"llvm.spv.wave.is.first.lane":     portableHead + "declare i1 @llvm.spv.wave.is.first.lane()\ndefine void @f() { call i1 @llvm.spv.wave.is.first.lane()\nret void }",
		"overloads for private and gener": portableHead + "define void @_Z1fPi(ptr) { ret void }\ndefine void @_Z1fPU3AS4i(ptr addrspace(4)) { ret void }",
	} {
		_, err := nvidia.try(t, text)
		wantError(t, err, want)
	}
}

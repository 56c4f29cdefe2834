package bitcode_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/bitcode"
)

func openAndSlice(library, index []byte, edits bitcode.Edits, wanted ...string) (sliced []byte, undefined []string, err error) {
	l, err := bitcode.Open(library, index)
	if err != nil {
		return nil, nil, err
	}
	return l.Slice(wanted, edits)
}

func slice(t testing.TB, library []byte, names ...string) (sliced []byte, undefined []string) {
	t.Helper()
	index, err := bitcode.Index(library)
	if err == nil {
		sliced, undefined, err = openAndSlice(library, index, bitcode.Edits{}, names...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sliced, undefined
}

func tool(name, release string) string {
	if release == "23" {
		return filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "llvm-23/usr/bin", name+"-23")
	}
	return name + "-" + release
}

// linkNeeded returns what LLVM takes from a library for some functions.
func linkNeeded(t *testing.T, linker string, library []byte, names []string) []byte {
	t.Helper()
	var user strings.Builder
	for i, name := range names {
		fmt.Fprintf(&user, "declare void @%q()\n@use%d = global ptr @%[1]q\n", name, i)
	}
	path := filepath.Join(t.TempDir(), "user.ll")
	if err := os.WriteFile(path, []byte(user.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return run(t, library, linker, "-S", "--only-needed", "--suppress-warnings", path, "-")
}

func TestSliceLinksAsTheWholeDoes(t *testing.T) {
	tools := os.Getenv("TRICC_TEST_TOOLS")
	multiarch, _ := filepath.Glob("/usr/lib/*/amdgcn/bitcode")
	debian := append(multiarch, "/usr/lib/amdgcn/bitcode")[0]
	for _, c := range []struct{ linker, path string }{
		{"llvm-link-22", "/usr/lib/clc/nvptx64--nvidiacl.bc"},
		{"llvm-link-22", largeLibrary},
		{tool("llvm-link", "23"), tools + "/llvm-23/usr/lib/llvm-23/lib/clang/23/lib/nvptx64-nvidia-cuda/libclc.bc"},
		{"llvm-link-22", tools + "/cuda/nvvm/libdevice/libdevice.10.bc"},
		{"llvm-link-19", tools + "/rocm/lib/amdgcn/bitcode/opencl.bc"},
		{"llvm-link-22", tools + "/rocm/lib/amdgcn/bitcode/ockl.bc"},
		{"llvm-link-15", debian + "/ocml.bc"},
		{"llvm-link-22", debian + "/opencl.bc"},
	} {
		t.Run(c.path, func(t *testing.T) {
			t.Parallel()
			library := load(t, c.path)
			symbols := slices.DeleteFunc(read(t, library).Symbols, func(s bitcode.Symbol) bool { return !s.Defined || s.Local })
			random := rand.New(rand.NewPCG(5, 6))
			var names []string
			for _, i := range random.Perm(len(symbols))[:min(len(symbols)/8, 150)] {
				names = append(names, symbols[i].Name)
			}
			sliced, undefined := slice(t, library, names...)
			whole := linkNeeded(t, c.linker, library, names)
			if !bytes.Equal(linkNeeded(t, c.linker, sliced, names), whole) {
				t.Error("the slice gives other code than the whole library")
			}
			if len(sliced) > len(library)*2/3 {
				t.Errorf("%d wanted symbols kept %d bytes of %d", len(names), len(sliced), len(library))
			}
			for _, symbol := range read(t, run(t, whole, tool("llvm-as", "23"))).Symbols {
				if !symbol.Defined && !slices.Contains(undefined, symbol.Name) {
					t.Errorf("%s is not reported as undefined", symbol.Name)
				}
			}
		})
	}
}

// reaching has a way from @root to each function whose name starts with "via".
const reaching = `
	@table = internal constant [1 x ptr] [ptr getelementptr (i8, ptr @via_table, i64 1)]
	@other_name = alias void (), ptr @via_alias
	@llvm.used = appending global [1 x ptr] [ptr @via_used]
	declare void @outside(...)
	define void @unused() { ret void }
	define void @via_table() { ret void }
	define void @via_alias() { ret void }
	define void @via_used() { ret void }
	define void @via_metadata() { ret void }
	define void @via_phi() { ret void }
	define void @via_select() { ret void }
	define void @via_vararg() { ret void }
	define void @via_store() { ret void }
	define float @via_fast_call(float %x) { ret float %x }
	define ptr @root(i1 %c, ptr %p) {
	first:
		call void @other_name()
		br label %last
	middle:
		%s = select i1 %c, ptr %phi, ptr @via_select
		store ptr @via_store, ptr %phi
		%f = call fast float @via_fast_call(float 1.0)
		call void (...) @outside(float %f, ptr @via_vararg, ptr @table)
		ret ptr %s
	last:
		%phi = phi ptr [@via_phi, %first]
		br label %middle
	}
	!named = !{!0}
	!0 = !{ptr @via_metadata}`

func TestSliceFollowsEveryKindOfUse(t *testing.T) {
	for _, release := range []string{"15", "22"} {
		sliced, undefined := slice(t, run(t, []byte(reaching), "llvm-as-"+release), "root", "elsewhere")
		text := string(run(t, sliced, "llvm-dis-"+release))
		if got, want := strings.Count(text, "define void @via"), strings.Count(reaching, "define void @via"); got != want || !strings.Contains(text, "define float @via_fast_call") {
			t.Errorf("LLVM %s: %d of %d functions are kept:\n%s", release, got, want, text)
		}
		if strings.Contains(text, "@unused") || !slices.Equal(undefined, []string{"elsewhere", "outside"}) {
			t.Errorf("LLVM %s: undefined are %q in:\n%s", release, undefined, text)
		}
	}
}

// renumbered has each kind of number that a slice changes. What @unused has comes first, so that all do change.
const renumbered = `
	%gone = type { i7, [3 x i9] }
	%pair = type { i32, float }
	@lost = global %gone { i7 5, [3 x i9] [i9 1, i9 2, i9 3] }, !note !1
	@seven = global i32 7, !note !1 #0
	@pairs = constant [2 x %pair] [%pair { i32 7, float 2.0 }, %pair zeroinitializer]
	@inner = constant ptr addrspace(1) addrspacecast (ptr getelementptr inbounds ([2 x %pair], ptr @pairs, i64 0, i64 1, i32 1) to ptr addrspace(1))
	@gap = constant i64 sub (i64 ptrtoint (ptr @seven to i64), i64 ptrtoint (ptr @pairs to i64))
	define i9 @unused(ptr byval(%gone) %p) cold { ret i9 2 }
	declare i64 @llvm.read_register.i64(metadata)
	declare void @llvm.experimental.noalias.scope.decl(metadata)
	declare void @outside(ptr byval(%pair), ...)
	define i32 @root(i32 %n, ptr %p, <2 x float> %v) "kept"="yes" {
	first:
		%room = alloca %pair, i32 7
		call void @llvm.experimental.noalias.scope.decl(metadata !2)
		switch i32 %n, label %last [i32 7, label %last i32 8, label %last]
	middle:
		call void (ptr, ...) @outside(ptr byval(%pair) %room, i16 %late, ptr @inner, float %phi, ptr @gap) ["tag"(ptr @seven)]
		%wide = zext i16 %late to i64
		%r = call i64 @llvm.read_register.i64(metadata !0)
		%old = atomicrmw add ptr @seven, i32 7 syncscope("agent") seq_cst
		%both = cmpxchg ptr @seven, i32 7, i32 %old acquire monotonic
		%got = extractvalue { i32, i1 } %both, 0
		%lane = insertelement <2 x float> %v, float 2.0, i32 %got
		%mixed = shufflevector <2 x float> %lane, <2 x float> %v, <2 x i32> <i32 3, i32 0>
		%at = getelementptr %pair, ptr @pairs, i64 %wide, i32 1
		store <2 x float> %mixed, ptr %at
		%asm = call i32 asm "mov $0, $1", "=r,r"(i32 7)
		ret i32 %asm
	last:
		%phi = phi fast float [2.0, %first], [2.0, %first], [2.0, %first]
		%late = load i16, ptr @seven, !range !5
		br label %middle
	}
	attributes #0 = { "of"="variable" }
	!0 = !{!"exec"}
	!1 = !{i32 7}
	!2 = !{!3}
	!3 = distinct !{!3, !4}
	!4 = distinct !{!4}
	!5 = !{i16 0, i16 9}`

func TestSliceRenumbersEveryKindOfOperand(t *testing.T) {
	for _, release := range []string{"15", "19", "22", "23"} {
		library, linker, names := run(t, []byte(renumbered), tool("llvm-as", release)), tool("llvm-link", release), []string{"root"}
		sliced, _ := slice(t, library, names...)
		if got, want := linkNeeded(t, linker, sliced, names), linkNeeded(t, linker, library, names); !bytes.Equal(got, want) {
			t.Errorf("LLVM %s: the slice gives\n%s\nand the whole library\n%s", release, got, want)
		}
		if text := run(t, sliced, tool("llvm-dis", release)); bytes.Contains(text, []byte("i9")) || bytes.Contains(text, []byte("cold")) {
			t.Errorf("LLVM %s: the slice has more than it needs:\n%s", release, text)
		}
	}
}

func TestDefinedListsWhatOthersCanLink(t *testing.T) {
	data := run(t, []byte(`
		@ab_variable = global i8 0
		@ab_absent = external global i8
		declare void @ab_declared()
		define internal void @ab_local() { ret void }
		define available_externally void @ab_inline() { ret void }
		define void @ac() { ret void }
		define weak void @ab() { ret void }
		define void @a() { ret void }`), "llvm-as-22")
	index, err := bitcode.Index(data)
	if err != nil {
		t.Fatal(err)
	}
	library, err := bitcode.Open(data, index)
	if err != nil {
		t.Fatal(err)
	}
	if got := library.Defined("ab"); !slices.Equal(got, []string{"ab", "ab_variable"}) {
		t.Errorf("defined are %q", got)
	}
}

func TestSliceSurvivesDamage(t *testing.T) {
	library := run(t, []byte(renumbered), "llvm-as-22")
	index, err := bitcode.Index(library)
	if err != nil {
		t.Fatal(err)
	}
	random, refused := rand.New(rand.NewPCG(7, 8)), 0
	damage := func(data []byte) []byte {
		data = slices.Clone(data)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		return data
	}
	for range 2000 {
		damaged := damage(library)
		fresh, _ := bitcode.Index(damaged)
		for _, pair := range [][2][]byte{{damaged, fresh}, {damaged, index}, {library, damage(index)}, {library[:random.IntN(len(library))], index}} {
			if _, _, err := openAndSlice(pair[0], pair[1], bitcode.Edits{InlineSmall: true}, "root"); err != nil {
				refused++
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func BenchmarkSlice(b *testing.B) {
	library := load(b, largeLibrary)
	index, err := bitcode.Index(library)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := openAndSlice(library, index, bitcode.Edits{}, "_Z3sinf", "_Z3powff"); err != nil {
			b.Fatal(err)
		}
	}
}

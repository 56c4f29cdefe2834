package irlink

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

// run runs a tool of one release of LLVM.
func run(t testing.TB, release int, tool, input string, args ...string) string {
	t.Helper()
	name := fmt.Sprintf("%s-%d", tool, release)
	if release == 23 {
		name = filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "llvm-23/usr/bin", name)
	}
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not installed", name)
	}
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	out, err := cmd.Output()
	if err != nil || messages.Len() > 0 {
		t.Fatalf("%s: %v\n%s", name, err, &messages)
	}
	return string(out)
}

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%.4000s", err, text)
	}
	return m
}

func link(t testing.TB, typed bool, modules ...string) (string, error) {
	t.Helper()
	l := New(typed)
	for i, text := range modules {
		l.Add(string(rune('a'+i))+".o", parse(t, text))
	}
	m, err := l.Finish()
	if err != nil {
		return "", err
	}
	if err := ir.Verify(m); err != nil {
		t.Fatal(err)
	}
	return ir.Print(m), nil
}

var suffix = regexp.MustCompile(`[.]?\d+$`)

// canonical leaves out what two linkers may choose for themselves: the order of symbols, the names of types, the suffixes of
// local names, repeats in named metadata, and what nothing needs.
func canonical(t testing.TB, text string) string {
	t.Helper()
	m := parse(t, text)
	m.SourceName = ""
	roots := slices.DeleteFunc(m.Symbols(), func(s *ir.Symbol) bool {
		return s.Linkage.IsLocal() || s.Linkage == ir.LinkOnce || s.Linkage == ir.LinkOnceODR || s.Linkage == ir.AvailableExternally
	})
	for _, f := range m.Functions {
		if f.Blocks == nil {
			roots = slices.DeleteFunc(roots, func(s *ir.Symbol) bool { return s == &f.Symbol })
		}
	}
	slices.SortFunc(roots, func(a, b *ir.Symbol) int { return cmp.Compare(a.Name, b.Name) })
	graph, order := m.SymbolGraph(), map[*ir.Symbol]int{}
	for queue := slices.Concat(roots, graph[nil]); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; order[s] == 0 {
			order[s], queue = len(order)+1, append(queue, graph[s]...)
			if s.Linkage.IsLocal() {
				s.Name = suffix.ReplaceAllString(s.Name, "") + "." + strconv.Itoa(order[s])
			}
		}
	}
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return order[&g.Symbol] == 0 })
	m.Functions = slices.DeleteFunc(m.Functions, func(f *ir.Function) bool { return order[&f.Symbol] == 0 })
	slices.SortFunc(m.Globals, func(a, b *ir.Global) int { return order[&a.Symbol] - order[&b.Symbol] })
	slices.SortFunc(m.Functions, func(a, b *ir.Function) int { return order[&a.Symbol] - order[&b.Symbol] })
	slices.SortFunc(m.Named, func(a, b ir.NamedMetadata) int { return cmp.Compare(a.Name, b.Name) })
	for _, flag := range m.Metadata(ir.ModuleFlags) {
		if list, isList := flag.Elems[2].(*ir.Node); isList {
			flag.Distinct, flag.Elems[2] = false, ir.NewTuple(list.Elems...)
		}
	}
	for i, named := range m.Named {
		list := nodeList{has: map[*ir.Node]bool{}}
		for _, n := range named.Nodes {
			list.add(n)
		}
		m.Named[i].Nodes = list.nodes
	}

	// Structs are numbered as they come up.
	structs := m.Types.Structs
	for i, s := range structs {
		s.Name = fmt.Sprintf("struct.%d.", i)
	}
	bodies := make([]string, len(structs))
	for i, s := range structs {
		bodies[i] = fmt.Sprintln(s, "=", s.Opaque, s.Packed, s.Fields)
	}
	m.Types.Structs = nil
	var out strings.Builder
	names := map[string]string{}
	for queue := []string{ir.Print(m)}; len(queue) > 0; queue = queue[1:] {
		out.WriteString(regexp.MustCompile(`%struct\.\d+\.`).ReplaceAllStringFunc(queue[0], func(name string) string {
			if names[name] == "" {
				i, _ := strconv.Atoi(strings.Split(name, ".")[1])
				names[name], queue = "%T"+strconv.Itoa(len(names)), append(queue, bodies[i])
			}
			return names[name]
		}))
	}
	return out.String()
}

// requireAsLLVM holds the link of some modules to llvm-link's.
func requireAsLLVM(t *testing.T, release int, typed bool, modules ...string) {
	t.Helper()
	// One copy of a type's description for each source is valid, and is what other linkers leave.
	flags := []string{"-S", "--suppress-warnings", "--disable-debug-info-type-map"}
	if release == 15 {
		flags = append(flags, fmt.Sprint("--opaque-pointers=", !typed))
	}
	dir, args := t.TempDir(), slices.Clone(flags)
	for i, text := range modules {
		args = append(args, filepath.Join(dir, fmt.Sprint(i, ".ll")))
		if err := os.WriteFile(args[len(args)-1], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	linked, err := link(t, typed, modules...)
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(canonical(t, run(t, release, "llvm-link", linked, append(flags, "-")...))+"\n(end)", "\n")
	want := strings.Split(canonical(t, run(t, release, "llvm-link", "", args...))+"\n(end)", "\n")
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("line %d:\n got: %s\nwant: %s", i+1, got[i], want[i])
		}
	}
}

func modulesOf(t *testing.T, file string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "\n; ----\n")
}

func eachRelease(t *testing.T, test func(t *testing.T, release int)) {
	releases := []int{15, 22}
	if os.Getenv("TRICC_TEST_SWEEP") == "full" {
		releases = append(releases, 19, 23)
	}
	for _, release := range releases {
		t.Run(strconv.Itoa(release), func(t *testing.T) { test(t, release) })
	}
}

// Every linkage meets every other, on a variable and on a function, and then a third.
func TestLinkagesResolveAsInLLVM(t *testing.T) {
	linkages := []string{"extern_weak", "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "common", "", "internal", "private"}
	var modules [3]strings.Builder
	for n := range len(linkages) * len(linkages) * len(linkages) {
		choice := []string{linkages[n%11], linkages[n/11%11], linkages[n/121]}
		if i := slices.Index(choice, ""); i >= 0 && slices.Contains(choice[i+1:], "") || n%7 != 0 && choice[2] != "external" {
			continue
		}
		if !slices.ContainsFunc(choice, func(l string) bool { return !strings.Contains(l, "ern") && l != "private" }) && slices.Contains(choice, "extern_weak") {
			continue // none defines it; see TestKeepsWhatALaterModuleNeeds
		}
		for i, linkage := range choice {
			m, visibility := &modules[i], []string{"", "protected", "hidden"}[(n>>i+i)%3]
			address := []string{"", "unnamed_addr", "local_unnamed_addr", "unnamed_addr"}[(n/5+i*n)%4]
			if linkage == "internal" || linkage == "private" {
				visibility = ""
			}
			length := 1 + (n+i)%3
			switch linkage {
			case "extern_weak", "external":
				fmt.Fprintf(m, "@v%d_ = %s %s %s global [%d x i32]\n", n, linkage, visibility, address, length)
				fmt.Fprintf(m, "declare %s %s i32 @f%d_() %s\n", linkage, visibility, n, address)
			case "common":
				fmt.Fprintf(m, "@v%d_ = common %s %s global [%d x i32] zeroinitializer, align %d\n", n, visibility, address, length, 4<<i)
				fmt.Fprintf(m, "define weak %s i32 @f%d_() %s { ret i32 %d }\n", visibility, n, address, i)
			default:
				value := i
				if linkage == "available_externally" { // any of which may be taken
					value = -1
				}
				fmt.Fprintf(m, "@v%d_ = %s %s %s global i32 %d\n", n, linkage, visibility, address, value)
				fmt.Fprintf(m, "define %s %s i32 @f%d_() %s { ret i32 %d }\n", linkage, visibility, n, address, value)
			}
			fmt.Fprintf(m, "@uses%d_%d = global [2 x ptr] [ptr @v%[1]d_, ptr @f%[1]d_]\n", n, i)
		}
	}
	eachRelease(t, func(t *testing.T, release int) {
		requireAsLLVM(t, release, false, modules[0].String(), modules[1].String(), modules[2].String())
	})
}

func TestModulesLinkAsInLLVM(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) { requireAsLLVM(t, release, false, modulesOf(t, "rules.ll")...) })
	t.Run("typed", func(t *testing.T) { requireAsLLVM(t, 15, true, modulesOf(t, "typed.ll")...) })
	t.Run("made opaque", func(t *testing.T) {
		requireAsLLVM(t, 15, false, append([]string{"@first = global ptr null"}, modulesOf(t, "typed.ll")...)...)
	})
}

func TestCompiledSourcesLinkAsInLLVM(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		triple := map[int]string{15: "spirv64", 19: "nvptx64", 22: "amdgcn-amd-amdhsa", 23: "spirv64"}[release]
		var modules []string
		for _, part := range []string{"-DPART=1", "-DPART=2"} {
			modules = append(modules, run(t, release, "clang", "", "--target="+triple, "-nogpulib", "-w", "-g", "-O2", "-Xclang", "-disable-llvm-passes",
				"-S", "-emit-llvm", "-o", "-", part, "testdata/parts.clcpp"))
		}
		requireAsLLVM(t, release, release == 15, modules...)
	})
}

func TestKeepsWhatALaterModuleNeeds(t *testing.T) {
	text, err := link(t, false, `
		%struct.S = type { i32 }
		@shared = external addrspace(3) global [0 x %struct.S], align 4
		define linkonce_odr ptr addrspace(3) @f() { ret ptr addrspace(3) @shared }
		@weak = extern_weak global i8
		@q = global ptr @weak
		define internal amdgpu_kernel void @k() { ret void }`, `
		%union.U = type { i32 }
		@shared = external addrspace(3) global [0 x %union.U], align 16
		declare ptr addrspace(3) @f()
		@weak = external global i8
		@p = global ptr @f`)
	for _, want := range []string{"define linkonce_odr", "amdgpu_kernel void @k", "@weak = external", "[0 x %union.U], align 16"} {
		if err != nil || !strings.Contains(text, want) {
			t.Errorf("%q is missing: %v\n%s", want, err, text)
		}
	}
}

// A call of another type than its callee's is never inlined.
func TestIncompleteStructSplitsNoType(t *testing.T) {
	text, err := link(t, false, `
		%struct.S = type opaque
		%struct.Twin = type { i32, i32 }
		@s = external global %struct.S
		@twin = global %struct.Twin zeroinitializer
		@p = global ptr @s`, `
		%struct.S = type { i32, i32 }
		define %struct.S @callee() { ret %struct.S zeroinitializer }`, `
		%struct.S = type { i32, i32 }
		declare %struct.S @callee()
		define void @caller() { call %struct.S @callee() ret void }`)
	if err != nil {
		t.Fatal(err)
	}
	if caller := parse(t, text).Functions[1]; caller.Blocks[0].Insts[0].Callee() == nil {
		t.Errorf("the call is not direct in:\n%s", text)
	}
}

func TestNamesakeSplitsNoTypedStruct(t *testing.T) {
	const other, list = "%struct.L = type { i8, %struct.L* }\n@l = global %struct.L zeroinitializer", "%struct.L = type { i64, %struct.L* }\n"
	const callee = "define void @callee(%struct.L*) { ret void }"
	const caller = "declare void @callee(%struct.L*)\ndefine void @caller() { call void @callee(%struct.L* null) ret void }"
	for _, modules := range [][]string{
		{other, list + callee, list + caller}, {other, list + caller, list + callee}, {other, list + callee, "%struct.L = type opaque\n" + caller},
	} {
		if text, err := link(t, true, modules...); err != nil || strings.Contains(text, "bitcast") {
			t.Errorf("the call is not direct: %v\n%s", err, text)
		}
	}
}

func TestOutranksOnlyWhatWouldLose(t *testing.T) {
	l := New(false)
	l.Add("a.o", parse(t, "define linkonce_odr void @once() { ret void }\ndefine void @strong() { ret void }\ndeclare void @declared()\n@p = global ptr @declared"))
	for header, want := range map[string]bool{
		"linkonce_odr void @once": true, "weak void @strong": true,
		"weak void @once": false, "void @strong": false, "internal void @once": false, "linkonce void @declared": false, "linkonce void @new": false,
	} {
		if got := l.Outranks(parse(t, "define "+header+"() { ret void }").Functions[0]); got != want {
			t.Errorf("%s: got %v", header, got)
		}
	}
}

func TestClashesNameBothFiles(t *testing.T) {
	flag := func(node string) string { return "!llvm.module.flags = !{!0}\n!0 = !{" + node + "}" }
	for _, c := range [][3]string{
		{"define void @_Z1fv() { ret void }", "define void @_Z1fv() { ret void }", "is defined in both a.o and b.o"},
		{flag(`i32 1, !"wchar_size", i32 4`), flag(`i32 1, !"wchar_size", i32 2`), `a.o and b.o were compiled with options that clash: "wchar_size" is 4 in the one, and 2 in the other`},
		{flag(`i32 4, !"x", !"p"`), flag(`i32 4, !"x", !"q"`), `"x" is "p" in the one, and "q" in the other`},
		{flag(`i32 1, !"x", i32 1`), flag(`i32 7, !"x", i32 1`), `a.o and b.o merge the module flag "x" in different ways`},
		{flag(`i32 1, !"x", i32 1`), flag(`i32 3, !"y", !{!"x", i32 2}`), `b.o needs the module flag "x" to be 2`},
		{"@x = appending global [1 x i32] [i32 1]", "@x = appending global [1 x i8] [i8 1]", "one kind in a.o and of another in b.o"},
		{"@x = appending global [1 x i32] [i32 1]", "@x = global i32 1", "x is defined in both a.o and b.o"},
		{"$x = comdat any\n@x = weak global i8 0, comdat", "$x = comdat nodeduplicate\n@x = weak global i8 0, comdat", "a.o and b.o disagree on the comdat x"},
		{"$x = comdat samesize\n@x = weak global i8 0, comdat", "$x = comdat samesize\n@x = weak global i16 0, comdat", "a.o and b.o disagree on the comdat x"},
	} {
		if _, err := link(t, false, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
	if _, err := link(t, true, "@a = global i8* null", "@b = global ptr null"); err == nil || !strings.Contains(err.Error(), "b.o has opaque pointers") {
		t.Errorf("got %v for pointers of both kinds", err)
	}
}

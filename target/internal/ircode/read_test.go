package ircode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
)

// run runs a tool of one release of LLVM.
func run(t testing.TB, release int, tool string, input []byte, args ...string) []byte {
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
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &messages)
	}
	return out
}

// printed returns the lines of a module as tricc prints them, with its structs in order.
func printed(t testing.TB, text string) []string {
	t.Helper()
	m, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	m.SourceName = ""
	slices.SortFunc(m.Types.Structs, func(a, b *ir.Type) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortStableFunc(m.Globals, func(a, b *ir.Global) int {
		return cmp.Compare(strconv.FormatBool(a.Alias), strconv.FormatBool(b.Alias))
	})
	for _, f := range m.Functions {
		if f.IsIntrinsic() {
			f.Attrs = nil // as any reader of LLVM's gives it those of its own table
		}
	}
	return strings.Split(ir.Print(m)+"\n(end)", "\n")
}

func requireSame(t *testing.T, gotText, wantText string) {
	t.Helper()
	got, want := printed(t, gotText), printed(t, wantText)
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("line %d:\n got: %s\nwant: %s", i+1, got[i], want[i])
		}
	}
}

// requireAsLLVM reads bitcode, and writes it again.
func requireAsLLVM(t *testing.T, release int, data []byte) {
	t.Helper()
	m, err := Read(data, release, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := string(run(t, release, "llvm-dis", data))
	requireSame(t, ir.Print(m), text)
	if !strings.Contains(text, fmt.Sprintf("source_filename = %q\n", m.SourceName)) {
		t.Errorf("the source is not %s", m.SourceName)
	}
	requireWrittenAsLLVM(t, release, text)
}

func eachRelease(t *testing.T, test func(t *testing.T, release int)) {
	for release := range 100 {
		if knows(release) {
			t.Run(strconv.Itoa(release), func(t *testing.T) { test(t, release) })
		}
	}
}

var onlyFor = regexp.MustCompile(`(?m)^.*; (from|before) (\d+)$`)

// sample returns a file of testdata without the lines that are for other releases.
func sample(t testing.TB, name string, release int) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return onlyFor.ReplaceAllFunc(text, func(line []byte) []byte {
		match := onlyFor.FindSubmatch(line)
		if limit, _ := strconv.Atoi(string(match[2])); (string(match[1]) == "from") != (release >= limit) {
			return nil
		}
		return line
	})
}

func TestReadsAndWritesAsLLVM(t *testing.T) {
	eachRelease(t, func(t *testing.T, release int) {
		requireAsLLVM(t, release, run(t, release, "llvm-as", sample(t, "all.ll", release)))
	})
	t.Run("typed", func(t *testing.T) { requireAsLLVM(t, 15, run(t, 15, "llvm-as", sample(t, "typed.ll", 15))) })
}

// TestFiles takes the device libraries, or the bitcode that TRICC_TEST_BITCODE names with a pattern.
func TestFiles(t *testing.T) {
	tools := os.Getenv("TRICC_TEST_TOOLS")
	patterns := []string{"/usr/lib/*/amdgcn/bitcode/ocml.bc"}
	if os.Getenv("TRICC_TEST_SWEEP") == "full" {
		patterns = []string{"/usr/lib/*/amdgcn/bitcode/o*l.bc", tools + "/rocm/lib/amdgcn/bitcode/o*l.bc", "/usr/lib/clc/nvptx64--nvidiacl.bc"}
	}
	if own := os.Getenv("TRICC_TEST_BITCODE"); own != "" {
		patterns = []string{own}
	}
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern)
		if files == nil {
			t.Skipf("%s is not installed", pattern)
		}
		for _, file := range files {
			t.Run(file, func(t *testing.T) {
				data, _ := os.ReadFile(file)
				outline, err := bitcode.Read(data)
				if err != nil {
					t.Fatal(err)
				}
				release := Release(strings.TrimPrefix(outline.Producer.Name, "LLVM"))
				if release == 0 {
					release, data = 22, run(t, 22, "llvm-link", data, "-")
				}
				requireAsLLVM(t, release, data)
			})
		}
	}
}

func TestReadDeclines(t *testing.T) {
	for want, text := range map[string]string{
		"debug information": "!x = !{!0}\n!0 = !DIFile(filename: \"a\", directory: \"b\")",
		"attribute 44":      "declare void @f() safestack",
		"not understood":    "@x = thread_local global i8 0",
		"type 13":           "@x = external global x86_fp80",
		"instruction 31":    "define void @f(ptr %p) { indirectbr ptr %p, [] }",
		"convention 64":     "declare x86_stdcallcc void @f()",
		"a large table":     fmt.Sprintf(`@x = constant [600000 x i8] c"%s"`, strings.Repeat("\xff", 600000)),
	} {
		if _, err := Read(run(t, 22, "llvm-as", []byte(text)), 22, nil); !errors.Is(err, ErrDeclined) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Read(run(t, 19, "llvm-as", nil), 22, nil); !errors.Is(err, ErrDeclined) {
		t.Errorf("got %v for an older release", err)
	}
}

func TestKnowsNoSnapshot(t *testing.T) {
	for version, want := range map[string]int{"15.0.6": 15, "19.1.7": 19, "22.tricc": 22, "19.0.0git": 0, "23.0.0": 0, "21.1.8": 0, "": 0} {
		if got := Release(version); got != want {
			t.Errorf("got %d for %q, want %d", got, version, want)
		}
	}
}

func TestLeavesOutSpareBodies(t *testing.T) {
	const functions = "define linkonce_odr i8 @spare() { ret i8 1 }\ndefine i8 @kept() { ret i8 2 }\n"
	for text, want := range map[string]string{functions: "declare i8 @spare", functions + "@a = alias i8 (), ptr @spare": "ret i8 1"} {
		m, err := Read(run(t, 22, "llvm-as", []byte(text)), 22, func(f *ir.Function) bool { return f.Name == "spare" })
		if err != nil {
			t.Fatal(err)
		}
		if got := ir.Print(m); !strings.Contains(got, want) || !strings.Contains(got, "ret i8 2") {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

// A damaged file is declined, or else gives a module that can be printed.
func TestSurvivesDamage(t *testing.T) {
	data, random := run(t, 22, "llvm-as", sample(t, "all.ll", 22)), rand.New(rand.NewPCG(1, 2))
	rounds, declines := 500, 0
	if os.Getenv("TRICC_TEST_SWEEP") == "full" {
		rounds = 20000
	}
	for range rounds {
		damaged := slices.Clone(data)
		damaged[random.IntN(len(data))] ^= 1 << random.IntN(8)
		if m, err := Read(damaged, 22, nil); err == nil {
			ir.Print(m)
		} else {
			declines++
		}
	}
	if declines < rounds/4 {
		t.Errorf("only %d of %d were declined", declines, rounds)
	}
}

package pass

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/errata"
)

func TestRowsAreWellFormed(t *testing.T) {
	fixed := errata.List(errata.All()).Passes()
	for i, p := range table() {
		if (p.name == "") == (p.erratum == "") || p.in == 0 || (p.run == nil) == (p.edit == nil) {
			t.Errorf("row %d needs a name or an erratum, a phase, and one function", i)
		}
		if p.erratum != "" && !slices.Contains(fixed, p.erratum) {
			t.Errorf("no build would run the pass for %s, as the errata give it another workaround", p.erratum)
		}
	}
}

// The samples are executed in cmd/tricc/execution. Here each goes through all the passes of its family,
// whichever release they are for.
func TestEachPassLeavesTheSamplesValid(t *testing.T) {
	for _, e := range errata.All() {
		row := slices.IndexFunc(table(), func(p pass) bool { return p.erratum == e.ID })
		source, err := os.ReadFile(filepath.Join("../../../cmd/tricc/execution/testdata/errata", string(e.ID)+".cl"))
		if row < 0 || err != nil {
			continue // its sample is in another language
		}
		t.Run(string(e.ID), func(t *testing.T) {
			t.Parallel()
			o, phase, optimise := lowering(t, "gfx90a"), Lower, "-O0"
			if strings.HasPrefix(string(e.ID), "nvptx") {
				o = lowering(t, "sm_80")
			}
			if table()[row].in == CodeGen {
				phase, optimise, o.Optimised = CodeGen, "-O2", true
			}
			for _, other := range errata.All() {
				if other.Targets.Has(o.Target) || other.ID == e.ID {
					o.Errata = append(o.Errata, other.ID)
				}
			}
			text := clang(t, string(source), "--target="+o.Target.Triple.String(), "-Xclang", "-target-cpu", "-Xclang", o.Target.Processor.Name,
				optimise, "-cl-std=CL2.0", "-Xclang", "-cl-ext=+all", "--cuda-feature=+ptx70", "-nogpulib", "-emit-llvm")
			o.VerifyEach = true
			if _, err := Run(text, phase, o); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestDumpsShowWhatEachPassChanged(t *testing.T) {
	o, dir := lowering(t, "gfx90a"), t.TempDir()
	o.Dump, o.DumpPrefix = true, filepath.Join(dir, "k")
	dumpsOf := func(text string) (names []string, last, result string) {
		result, err := prepare(text, o)
		if err != nil {
			t.Fatal(err)
		}
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			_, name, _ := strings.Cut(file.Name(), "-")
			data, _ := os.ReadFile(filepath.Join(dir, file.Name()))
			names, last = append(names, name), string(data)
		}
		return names, last, result
	}
	names, last, result := dumpsOf(program)
	if !slices.Equal(names, []string{"internalize.ll", "global-dce.ll", "adopt-processor.ll", "code-object-version.ll"}) || last != result {
		t.Errorf("got %q, of which the last is:\n%s", names, last)
	}
	if names, _, _ := dumpsOf(result); names != nil {
		t.Errorf("a build that changes nothing leaves %q", names)
	}
}

func TestUnknownInstructionKeepsWhatItNames(t *testing.T) {
	const text = `
@counter = internal addrspace(1) global i32 0
define internal void @dead() { ret void }
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %old = bump ptr addrspace(1) @counter
  store i32 %old, ptr addrspace(1) %out
  ret void
}`
	o := lowering(t, "sm_80")
	o.Errata = errata.For(o.Target, map[errata.Tool]int{errata.LLVM: 22}).Passes()
	got, err := prepare(text, o)
	if err != nil || strings.Contains(got, "@dead") {
		t.Fatalf("got %v and:\n%s", err, got)
	}
	wantParts(t, got, "@counter = internal", "%old = bump ptr addrspace(1) @counter\n")
}

package ptx

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
)

// finish puts a kernel's body, after some declarations, into a module for a processor.
func finish(t *testing.T, p target.Processor, declarations, body string) (string, error) {
	t.Helper()
	text := fmt.Sprintf(".version %s\n.target %s\n.address_size 64\n%s\n.visible .entry k()\n{\n"+
		".reg .pred p; .reg .b16 h; .reg .b32 r, %%r<9>; .reg .b64 d, %%rd<9>; .reg .f32 f; .reg .f64 g;\n%s\nret;\n}\n", p.OldestPTX(), p.Name, declarations, body)
	return Finish(text, Needs{}, Options{Target: target.Target{Processor: p}})
}

func inline(assembly string) string {
	return "// begin inline asm\n" + assembly + "\n// end inline asm\n"
}

func processors(names string) []target.Processor {
	return slices.DeleteFunc(target.Processors(target.NVPTX), func(p target.Processor) bool { return !slices.Contains(strings.Fields(names), p.Name) })
}

// For each instruction, the first processor that Finish takes must be the first that ptxas does, and
// the version the lowest that ptxas allows there.
func TestRequirementsAreThoseOfPtxas(t *testing.T) {
	ptxas := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin/ptxas")
	if _, err := os.Stat(ptxas); err != nil {
		t.Skip("missing tool: ptxas")
	}
	output := filepath.Join(t.TempDir(), "k.cubin")
	assembles := func(p target.Processor, text string) (string, bool) {
		stderr, err := exec.CommandContext(t.Context(), ptxas, "-O0", "-arch="+p.Name, "--input-as-string", text, "-o", output).CombinedOutput()
		return string(stderr), err == nil
	}
	all := processors("sm_50 sm_52 sm_53 sm_60 sm_61 sm_70 sm_72 sm_75 sm_80 sm_86 sm_89 sm_90 sm_90a sm_100 sm_100a")
	versions := strings.Fields("6.3 6.4 6.5 7.0 7.1 7.2 7.3 7.4 7.5 7.6 7.7 7.8 8.0 8.1 8.2 8.3 8.4 8.5 8.6 8.7 8.8")
	list, err := os.ReadFile("testdata/instructions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		first := slices.IndexFunc(all, func(p target.Processor) bool { _, err := finish(t, p, "", inline(line)); return err == nil })
		text, _ := finish(t, all[first], "", inline(line))
		version := strings.Fields(text)[1]
		if stderr, ok := assembles(all[first], text); !ok {
			t.Errorf("%stakes more than %s and PTX %s: %s", line, all[first].Name, version, stderr)
			continue
		}
		if version != all[first].OldestPTX().String() {
			if _, ok := assembles(all[first], strings.Replace(text, version, versions[slices.Index(versions, version)-1], 1)); ok {
				t.Errorf("%sdoes not need PTX %s", line, version)
			}
		}
		if first > 0 {
			if _, ok := assembles(all[first-1], strings.NewReplacer(version, "8.8", all[first].Name, all[first-1].Name).Replace(text)); ok {
				t.Errorf("%sdoes not need %s", line, all[first].Name)
			}
		}
	}
}

func TestOnlyInstructionsOfInlineAssemblyCount(t *testing.T) {
	body := "tanh.approx.f32 f, f;\n" + inline("mov.u32 r, 1; // no ld.b128 here\n/* redux.sync */ tanh: @p bra tanh;")
	if text, err := finish(t, processors("sm_70")[0], "", body); err != nil || !strings.HasPrefix(text, ".version 6.3\n") {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func TestOnlyWhatMayBeNullIsGuarded(t *testing.T) {
	for body, guards := range map[string]int{
		"mov.u64 %rd1, tile; add.s64 %rd2, %rd1, %rd8; cvta.shared.u64 %rd3, %rd2; cvta.to.shared.u64 %rd4, %rd3;": 0,
		"mov.u64 %rd1, tile; L: cvta.shared.u64 %rd2, %rd1; add.s64 %rd1, %rd1, 4; @p bra L;":                      0,
		"cvta.to.global.u64 %rd1, %rd2;":                                                                             0,
		"mov.u64 %rd1, 0; cvta.to.shared.u64 %rd2, %rd1;":                                                            1,
		"mov.u64 %rd1, tile; selp.b64 %rd2, %rd1, %rd8, p; cvta.shared.u64 %rd3, %rd2;":                              1,
		"mov.u64 %rd1, tile; L: cvta.shared.u64 %rd2, %rd1; ld.v2.u64 {%rd3, %rd4}, [d]; mov.b64 %rd1, %rd4; bra L;": 1,
	} {
		if text, err := finish(t, processors("sm_90")[0], ".shared .b8 tile[8];", body); err != nil || strings.Count(text, "setp.eq") != guards {
			t.Errorf("want %d guards, got %v and\n%s", guards, err, text)
		}
	}
}

// The versions are those that clang asks for with the built-in functions.
func TestIntrinsicsHaveTheVersionsOfTheirInstructions(t *testing.T) {
	for name, want := range map[string]string{
		"fabs.ftz.v2f16":                               "6.5",
		"ex2.approx.f16":                               "7.0",
		"wmma.m8n8k128.mma.and.popc.row.col.b1":        "7.1",
		"fmin.ftz.nan.xorsign.abs.f":                   "7.2",
		"barrier.cluster.arrive.relaxed":               "8.0",
		"ff2bf16x2.rn.relu.satfinite":                  "8.1",
		"ff.to.e4m3x2.rn":                              "8.1",
		"f32x4.to.e2m1x4.rs.satfinite":                 "8.7",
		"wmma.m16n16k16.mma.row.col.f32.f32.satfinite": "6.3",
	} {
		var needs Needs
		needs.RequireIntrinsic("llvm.nvvm." + name)
		if needs.Version.String() != want {
			t.Errorf("%s needs PTX %s, not %s", name, want, needs.Version)
		}
	}
}

func TestCommentsAndStringsAreNotCode(t *testing.T) {
	const quoted = `.pragma "cvta.shared.u64 %rd2, %rd1; ld.const.u32 r, [d];";`
	body := "/*\n// begin inline asm\n*/ tanh.approx.f32 f, f; // see // begin inline asm\ntanh.approx.f32 f, f;\n" +
		"// cvta.shared.u64 %rd2, %rd1;\n" + quoted
	if text, err := finish(t, processors("sm_70")[0], "", body); err != nil || !strings.HasPrefix(text, ".version 6.3\n") || !strings.Contains(text, body) {
		t.Errorf("got %v and\n%s", err, text)
	}
	if _, err := finish(t, processors("sm_70")[0], "", inline("// up to // end inline asm\ntanh.approx.f32 f, f;")); err == nil {
		t.Error("a comment has ended the inline assembly")
	}
}

func TestFixFileTimes(t *testing.T) {
	const others = ".file 3 \"c.cl\", 5, 6\n/*\n.file 4 \"d.cl\"\n*/\n.pragma \".file\";\n"
	got := FixFileTimes(".file 1 \"a.cl\" // main\n\t.file\t2 \"dir\" \"b\\\".cl\"\n" + others)
	if want := ".file 1 \"a.cl\", 1, 0 // main\n\t.file\t2 \"dir\" \"b\\\".cl\", 1, 0\n" + others; got != want {
		t.Errorf("got:\n%s", got)
	}
}

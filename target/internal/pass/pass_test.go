package pass

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// lowering returns the options for a whole program on a processor.
func lowering(t *testing.T, processor string) Options {
	t.Helper()
	triple, err := target.TripleFor(processor)
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := target.Resolve(target.Query{Triple: triple, Processor: processor})
	if err != nil {
		t.Fatal(err)
	}
	return Options{Target: resolved, Whole: true, Lower: true, WaveSize: resolved.Processor.WaveSize, CodeObjectVersion: 5}
}

// prepare runs the phase that the options ask for, and verifies the module after each pass.
func prepare(text string, o Options) (string, error) {
	phase := Object
	if o.Lower {
		phase = Lower
	}
	o.VerifyEach = true
	result, err := Run(text, phase, o)
	if err != nil {
		return "", err
	}
	return ir.Print(result.Module), nil
}

// optimised prepares a module, and has LLVM verify and simplify the result.
func optimised(t *testing.T, text string, o Options, passes string) string {
	t.Helper()
	prepared, err := prepare(text, o)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("opt-22"); err != nil {
		t.Skip("missing tool: opt-22")
	}
	cmd := exec.CommandContext(t.Context(), "opt-22", "-S", "-passes="+passes)
	cmd.Stdin = strings.NewReader(prepared)
	result, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, result, prepared)
	}
	return string(result)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("found no %q in:\n%s", part, text)
		}
	}
}

const program = `
@table = addrspace(1) constant [1 x ptr] [ptr @listed]
@spare = addrspace(1) global i32 0
@llvm.used = appending global [1 x ptr] [ptr @pinned], section "llvm.metadata"
define amdgpu_kernel void @kernel() {
  call void @helper()
  call void @inlined()
  ret void
}
define hidden void @helper() {
  %first = load ptr, ptr addrspace(1) @table
  call void @external()
  ret void
}
define available_externally void @inlined() { ret void }
define void @listed() { ret void }
define void @pinned() { ret void }
define internal void @dead() { call void @dead() ret void }
define void @exported() { call void @only_for_exported() ret void }
declare void @external()
declare void @only_for_exported()
`

func TestWhatIsKept(t *testing.T) {
	for whole, want := range map[bool]string{
		true:  "external? helper- inlined- kernel listed- pinned- table",
		false: "exported external? helper inlined- kernel listed only_for_exported? pinned spare table",
	} {
		m, err := ir.Parse(optimised(t, program, Options{Whole: whole}, "verify"))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, g := range m.Globals {
			if !g.IsIntrinsic() {
				got = append(got, g.Name)
			}
		}
		for _, fn := range m.Functions {
			mark := ""
			if fn.Linkage.IsLocal() {
				mark = "-"
			} else if fn.Blocks == nil {
				mark = "?"
			}
			got = append(got, fn.Name+mark)
		}
		slices.Sort(got)
		if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
			t.Errorf("whole is %t (-want +got):\n%s", whole, diff)
		}
	}
}

func TestKernelsOfOldNVIDIAIR(t *testing.T) {
	const text = `
define void @annotated() { call spir_kernel void @other() ret void }
define spir_kernel void @other() { ret void }
!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
`
	got := optimised(t, text, lowering(t, "sm_80"), "always-inline")
	wantParts(t, got, "define ptx_kernel void @annotated() {\n  ret void", "define ptx_kernel void @other")
}

func TestRefusals(t *testing.T) {
	compiledWith := func(attributes string) string {
		return "define spir_kernel void @k() #0 {\n  ret void\n}\nattributes #0 = { " + attributes + " }"
	}
	calling := func(name string) string {
		return "define spir_kernel void @k() { call void @" + name + "() ret void }\ndeclare void @" + name + "()"
	}
	for _, c := range []struct{ processor, text, want string }{
		{"gfx90a", compiledWith(`"target-cpu"="gfx908"`), "k was compiled for gfx908"},
		{"gfx1030", compiledWith(`"target-features"="+dpp,+wavefrontsize64"`), "waves of 64 lanes"},
		{"gfx90a:sramecc-", compiledWith(`"target-cpu"="gfx90a" "target-features"="+sramecc"`), "gfx90a:sramecc+"},
		{"gfx90a:sramecc-", compiledWith(`"target-cpu"="gfx90a" "target-features"="-sramecc,+xnack"`), ""},
		{"sm_80", compiledWith(`"target-cpu"="sm_86"`), "k was compiled for sm_86"},
		{"sm_100", compiledWith(`"target-cpu"="sm_90a"`), "k was compiled for sm_90a"},
		{"sm_100a", compiledWith(`"target-cpu"="sm_90"`), ""},
		{"sm_80", calling("_Z15get_image_width14ocl_image2d_ro"), "kernel k uses images"},
		{"sm_80", calling("__read_pipe_2"), "kernel k uses pipes"},
		{"sm_80", calling("__enqueue_kernel_basic"), "kernel k uses device-side enqueue"},
		// This one is the user's own, and merely undefined.
		{"sm_80", calling("read_image_header"), ""},
	} {
		_, err := prepare(c.text, lowering(t, c.processor))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q, for:\n%s", c.processor, err, c.want, c.text)
		}
	}
}

func TestConstructorsCompareFloats(t *testing.T) {
	// Each digit is the answer for one pair: less, equal, greater, unordered.
	for predicate, want := range map[string]string{
		"false": "0000", "oeq": "0100", "ogt": "0010", "oge": "0110", "olt": "1000", "ole": "1100", "one": "1010", "ord": "1110",
		"uno": "0001", "ueq": "0101", "ugt": "0011", "uge": "0111", "ult": "1001", "ule": "1101", "une": "1011", "true": "1111",
	} {
		got, err := prepare(`
@answers = addrspace(1) global <4 x i8> zeroinitializer
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @construct, ptr null }]
define internal void @construct() {
%holds = fcmp `+predicate+` <4 x float> <float 1.0, float 2.0, float 3.0, float 0x7FF8000000000000>, splat (float 2.0)
%digits = select <4 x i1> %holds, <4 x i8> splat (i8 49), <4 x i8> splat (i8 48)
store <4 x i8> %digits, ptr addrspace(1) @answers
ret void
}`, lowering(t, "sm_80"))
		if err != nil {
			t.Fatal(err)
		}
		wantParts(t, got, `c"`+want+`"`)
	}
}

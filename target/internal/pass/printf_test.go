package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// printing returns a kernel that prints. Its arguments can name the literal @word and the pointer %unknown.
func printing(format, arguments string) string {
	if arguments != "" {
		arguments = ", " + arguments
	}
	return fmt.Sprintf(`@format = private addrspace(4) constant [%d x i8] c%s
@word = private addrspace(4) constant [5 x i8] c"word\00"
define spir_kernel void @k(ptr addrspace(4) %%unknown) {
  %%status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format%s)
  ret void
}
declare i32 @printf(ptr addrspace(4), ...)
`, len(format)+1, ir.StringLiteral(format+"\x00"), arguments)
}

const simplify = "inline,instsimplify"

func TestPrintfOnNVIDIA(t *testing.T) {
	for _, c := range []struct {
		format, arguments string
		want              []string
	}{
		{"100%%\n", "", []string{`c"100%%\0A\00"`, "ptr null)"}},
		{"%+5.1v2hlf", "<2 x float> <float 1.0, float 2.0>", []string{`c"%+5.1f,%+5.1f\00"`, "{ double, double }", "store double 2.0"}},
		{"%hhd %hhu", "i32 511, i32 511", []string{`c"%d %u\00"`, "store i32 -1,", "store i32 255,"}},
		{"%d %lx", "i64 4294967303, i32 -1", []string{`c"%d %llx\00"`, "{ i32, i64 }", "store i32 7,", "store i64 4294967295,"}},
		{"%-5s%s", "ptr addrspace(4) @word, ptr addrspace(4) %unknown", []string{`c"word %s\00"`, "addrspacecast ptr addrspace(4) %unknown to ptr"}},
		// One call takes only 32 values.
		{"%v16d%v16d|%d", "<16 x i32> zeroinitializer, <16 x i32> zeroinitializer, i32 9", []string{`,%d\00"`, `c"|%d\00"`, "alloca { i32 }"}},
	} {
		wantParts(t, optimised(t, printing(c.format, c.arguments), lowering(t, "sm_80"), simplify), c.want...)
	}
}

// The records are executed in cmd/tricc/execution.
func TestPrintfBesideLoweredCalls(t *testing.T) {
	lowered := func(entries ...string) string {
		text, nodes := printing("new\n", ""), ""
		for i, entry := range entries {
			text, nodes = text+fmt.Sprintf("!%d = !{!%q}\n", i, entry), nodes+fmt.Sprintf(", !%d", i)
		}
		return text + "!llvm.printf.fmts = !{" + nodes[2:] + "}\n"
	}
	o := lowering(t, "gfx90a")
	wantParts(t, optimised(t, lowered("4:0:old"), o, simplify), `!"4:0:old"`, `!"5:0:new\\n"`, "store i32 5,")

	for _, c := range []struct {
		runtime    target.Runtime
		text, want string
	}{
		{"", lowered("1:0:one", "1:0:another"), "each have a format of printf with the number 1"},
		{target.HIPRuntime, lowered("1:0:old"), "already writes records for OpenCL's runtime"},
		{target.OpenCLRuntime, lowered("0:0:abc,buffered"), "only HIP's runtime reads"},
	} {
		o.Runtime = c.runtime
		if _, err := prepare(c.text, o); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestFormatInAVariable(t *testing.T) {
	viaSlot := func(between string) string {
		return strings.NewReplacer("  %status =", `  %slot = alloca ptr addrspace(4)
  store ptr addrspace(4) @format, ptr %slot
  `+between+`
  %loaded = load ptr addrspace(4), ptr %slot
  %status =`, "@printf(ptr addrspace(4) @format", "@printf(ptr addrspace(4) %loaded").Replace(printing("once\n", "")) + "declare void @change(ptr)\n"
	}
	wantParts(t, optimised(t, viaSlot(""), lowering(t, "gfx90a"), simplify), `!"1:0:once\\n"`)

	if _, err := prepare(viaSlot("call void @change(ptr %slot)"), lowering(t, "gfx90a")); err == nil || !strings.Contains(err.Error(), "not known at compile time") {
		t.Errorf("after a call that may change it: got %v", err)
	}
}

func TestPrintfThatCannotWork(t *testing.T) {
	for _, c := range []struct{ format, arguments, want string }{
		{"%d %d", "i32 1", "needs 2 arguments, and has 1"},
		{"%*d", "i32 1, i32 2", "takes a width or precision from an argument"},
		{"%n", "i32 1", `a conversion that OpenCL lacks, at "%n"`},
		{"%d", "{ i32, i32 } zeroinitializer", "argument 2 is not a number"},
	} {
		_, err := prepare(printing(c.format, c.arguments), lowering(t, "gfx90a"))
		if err == nil || !strings.HasPrefix(err.Error(), "printf in k: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.format, err, c.want)
		}
	}
}

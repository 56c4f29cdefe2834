package execution

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// These tests show that the suite can fail.

func TestLLVMsBackEndFailsWhereKhronosTranslatorPasses(t *testing.T) {
	t.Parallel()
	right := way{artifact: "k.spv", device: openCL, steps: []string{
		"clang-19 --target=spir64 $std -O0 -c -emit-llvm k.cl -o k.bc",
		"$tools/pocl/bin/llvm-spirv-19 k.bc -o k.spv",
	}}
	wrong := way{artifact: "k.spv", device: openCL, steps: []string{"clang-22 --target=spirv64 $std -O2 -c k.cl -o k.spv"}}
	s := settings{only: regexp.MustCompile(`^convert_(long|short)\(int\)`)}
	chosen, ref := s.choose(groupNamed(t, "convert").Cases(), 1, nil), reference{}
	if faults := right.check(t, ref, chosen); len(faults) > 0 {
		t.Error(faults)
	}
	expectFault(t, wrong.check(t, ref, chosen), "convert_long(int):\nR of work-item 1, lane 0, a = -1: got 4294967295, want -1")
}

func TestAFaultingKernelFailsAlone(t *testing.T) {
	t.Parallel()
	newCase := func(name, body string) *suite.Case {
		return &suite.Case{Name: name, Body: body, Outputs: []suite.Output{{Type: suite.Int.By(1)}}, StandIn: "*R = 1;"}
	}
	chosen := suite.Selection{Cases: []*suite.Case{
		newCase("before", "*R = 1;"),
		newCase("stray", "*(volatile global int *)(8 * i + 8) = 1;"),
		newCase("after", "*R = 1;"),
	}}
	ref := reference{}
	expectFault(t, wayNamed(t, "spirv-O2").check(t, ref, chosen), "stray:\nkernel test0: the runtime crashed")
	expectFault(t, wayNamed(t, "amd-rocm").check(t, ref, chosen), "at address 0x8, which is in no buffer")
}

func TestTheEmulatorRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		c    suite.Case
		want string
	}{
		{suite.Case{Body: `__asm volatile("s_ttracedata");`}, "the emulator lacks s_ttracedata"},
		{suite.Case{Body: "out[i + 1] = 1;"}, "access out of bounds"},
		{suite.Case{Params: []suite.Param{{Declaration: "long n", Arg: runner.Value{1}}}}, "of 8 bytes, not a by_value of 1"},
	} {
		expectFault(t, wayNamed(t, "amd-rocm").check(t, reference{}, suite.Selection{Cases: []*suite.Case{&row.c}}), row.want)
	}
}

func TestTheInterpreterRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	w := wayNamed(t, "ptx")
	w.device = func(*testing.T) device { return device{"cuda", ptx.Runner{}, suite.GPUBatching} }
	for _, row := range []struct{ body, want string }{
		{`__asm volatile("pmevent 1;");`, "the interpreter lacks pmevent"},
		{`int n; __asm("vabsdiff.s32.s32.s32 %0, %1, %1;" : "=r"(n) : "r"((int)i)); *out = n;`, "the interpreter lacks vabsdiff.s32.s32.s32"},
		{`int n; __asm volatile("mov.u32 %0, %%pm0;" : "=r"(n)); *out = n;`, "the interpreter lacks the operand %pm0"},
		{"out[i + 1] = 1;", "access out of bounds"},
		{`int n[2]; __asm volatile("st.u16 [%0+1], 0;" : : "l"(n));`, "misaligned access"},
		{`int n; __asm("ld.const.u32 %0, [%1];" : "=r"(n) : "l"(out)); *out = n;`, "which is in no buffer"},
		{"if (i == 1) __nvvm_bar_warp_sync(3); else __syncthreads();", "waits at another"},
		{"__nvvm_bar_warp_sync(3);", "not in its own mask"},
	} {
		c := suite.Case{Body: row.body}
		expectFault(t, w.check(t, reference{}, suite.Selection{Cases: []*suite.Case{&c}}), row.want)
	}
}

func TestEveryGapNamesSomeCase(t *testing.T) {
	t.Parallel()
	var all []*suite.Case
	for _, group := range cases.Groups(0) {
		all = append(all, group.Cases()...)
	}
	few := suite.Sample(all, 20, 0) // whose sources are quick to write
	for _, g := range cases.Gaps() {
		among := all
		if g.InSource {
			among = few
		}
		if s := (suite.Gaps{g}).Apply(among); len(s.LeftOut)+len(s.Excuses) == 0 {
			t.Errorf("no case matches %s (%s)", g.Cases, g.Why)
		}
	}
}

func expectFault(t *testing.T, faults []error, want string) {
	t.Helper()
	if len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
		t.Errorf("got faults %q, want one with %q", faults, want)
	}
}

func wayNamed(t *testing.T, name string) way {
	t.Helper()
	return named(t, ways, name, func(w way) string { return w.name })
}

func groupNamed(t *testing.T, name string) cases.Group {
	t.Helper()
	return named(t, cases.Groups(0), name, func(g cases.Group) string { return g.Name })
}

func named[T any](t *testing.T, all []T, name string, nameOf func(T) string) T {
	t.Helper()
	n := slices.IndexFunc(all, func(x T) bool { return nameOf(x) == name })
	if n < 0 {
		t.Fatalf("nothing is named %s", name)
	}
	return all[n]
}

package selftest

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// What is left for a device without an optional feature must not ask for it, or a sound set-up would fail.
func TestGapsCoverWhatADeviceLacks(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	d, err := NewDriver(driver.Settings{Clang: "clang-22"}, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	spirv, _ := triples.Parse("spirv64-unknown-unknown")
	always := []string{"Addresses", "Linkage", "Kernel", "Int8", "Int16", "Int64", "Vector16", "Float16Buffer"}
	asked := func(features []string, sample []*suite.Case) (capabilities []string) {
		poor := trial{Test: Test{Driver: d}, code: runner.Target{Triple: spirv}, folder: t.TempDir()}
		poor.Verdict.Device = device.Device{Runtime: device.OpenCL, Device: runner.Device{Takes: []runner.Target{{Triple: spirv}}, Features: features}}
		for _, program := range suite.GPUBatching.Programs(cases.Gaps().At(poor.places(t.Context())...).Apply(sample).Cases) {
			built, err := poor.buildCases(t.Context(), program)
			if err != nil {
				t.Fatal(err)
			}
			module, err := inspect.Read(built.Artifact)
			if err != nil {
				t.Fatal(err)
			}
			capabilities = append(capabilities, module.Capabilities...)
		}
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(capabilities))), func(c string) bool { return slices.Contains(always, c) })
	}
	sample := Sample()
	if os.Getenv("TRICC_TEST_SWEEP") != "full" {
		sample = slices.DeleteFunc(sample, func(c *suite.Case) bool { return c.Group != "printf" && c.Group != "atomic" && c.Group != "common" })
	}
	newer := slices.DeleteFunc(slices.Clone(sample), func(c *suite.Case) bool { return c.Standard != suite.CL30 })
	if got := asked(nil, sample); len(got) > 0 {
		t.Errorf("a device with no optional feature is asked for %s", got)
	}
	got := asked([]string{"__opencl_c_generic_address_space", "__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device"}, newer)
	if !slices.Equal(got, []string{"GenericPointer"}) {
		t.Errorf("a device with generic pointers and atomics is asked for %s", got)
	}
}

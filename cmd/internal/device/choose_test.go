//go:build linux

package device

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

// images takes names as --offload-arch= does, and TRIPLE/PROCESSOR.
func images(t *testing.T, names string) (all []bundle.Image) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		var image bundle.Image
		var isCubin bool
		if name, isCubin = strings.CutSuffix(name, ".cubin"); isCubin {
			image.Format = target.Cubin
		}
		triple, processor, _ := strings.Cut(name, "/")
		resolved, err := triples.Resolve(triple)
		if image.Triple, image.Processor = resolved.Triple, processor; err != nil {
			image.Processor = name
			image.Triple, err = target.TripleFor(name)
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, image)
	}
	return all
}

func TestList(t *testing.T) {
	t.Parallel()
	for hip, release := range map[string]string{hip5(t): "HIP 5.", currentHIP(t): "HIP "} {
		m := machineWith(t, []string{cudaDriver(t), hip}, "CAPABILITY=87 120", "TARGET_ID=gfx1036 gfx90a:sramecc+:xnack-")
		var got []string
		for _, d := range m.List(t.Context(), HIP, CUDA) {
			got = append(got, fmt.Sprint(d, ", ", d.Kind, ", ", d.Processor, ", ", d.Takes, ", ", d.MaxGroupSize, d.Problem))
			if !strings.HasPrefix(d.Driver, map[Runtime]string{CUDA: "CUDA 12.9", HIP: release}[d.Runtime]) {
				t.Errorf("%s has the driver %s", d, d.Driver)
			}
		}
		want := []string{
			"cuda:0 (Stand-in 0), integrated gpu, sm_87, [sm_87], 1024",
			"cuda:1 (Stand-in 1), gpu, sm_120, [sm_120], 1024",
			"hip:0 (AMD Instinct), integrated gpu, gfx1036, [gfx1036], 1024",
			"hip:1 (AMD Instinct), gpu, gfx90a:sramecc+:xnack-, [gfx90a:sramecc+:xnack-], 1024",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q,\nwant %q", got, want)
		}
		if got, err := m.GPUs(t.Context()); err != nil || !slices.Equal(got, []string{"sm_120", "gfx90a:sramecc+:xnack-", "sm_87", "gfx1036"}) {
			t.Errorf("the GPUs are %q, %v", got, err)
		}
	}
}

func TestChoose(t *testing.T) {
	t.Parallel()
	m := machineWith(t, []string{cudaDriver(t), currentHIP(t)}, "CAPABILITY=87 75", "TARGET_ID=gfx1030 gfx90a:sramecc+:xnack-")
	for _, row := range []struct{ want, images, result string }{
		{"", "sm_70", "cuda:1 0"},
		{"", "sm_50 sm_75 sm_70", "cuda:1 1"},
		{"", "sm_80", "cuda:0 0"},
		{"", "sm_90", "simulator:ptx 0"},
		{"", "sm_70.cubin", "cuda:1 0"},
		{"", "gfx90a:xnack+ gfx90a:xnack-", "hip:1 1"},
		{"", "gfx90a:xnack+", "simulator:amd 0"},
		{"", "gfx10-3-generic", "hip:0 0"},
		{"", "spirv64 gfx942 sm_87", "cuda:0 2"},
		{"simulator", "sm_75", "simulator:ptx 0"},
		{"cuda:0", "sm_75", "cuda:0 0"},
		{"hip", "sm_75 gfx1030", "hip:0 1"},

		{"", "sm_90.cubin", "no device takes sm_90\n  cuda:1 (Stand-in 1): it takes sm_75\n  cuda:0 (Stand-in 0): it takes sm_87\n  simulator:ptx"},
		{"", "spirv64", "no device takes spirv64\n  opencl: "},
		{"", "nvptx64-nvidia-nvcl/sm_75", "no device takes sm_75\n  opencl: "},
		{"", "spir64", "no device takes spir64"},
		{"", "amdgcn-mesa-mesa3d/gfx90a", "no device takes gfx90a"},
		{"hip:0", "gfx90a", "no device takes gfx90a\n  hip:0 (AMD Instinct): it takes gfx1030"},
		{"cuda:2", "sm_75", `unknown device "cuda:2"; cuda has cuda:0 (Stand-in 0), cuda:1 (Stand-in 1)`},
		{"cude:0", "sm_75", `unknown device "cude:0"; did you mean "cuda"?`},
		{"1", "sm_75", "tricc run --list"},
	} {
		d, index, err := m.Choose(t.Context(), row.want, images(t, row.images)...)
		got := fmt.Sprint(d.ID, " ", index)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, row.result) || errors.Is(err, ErrNone) != strings.HasPrefix(row.result, "no device") {
			t.Errorf("%q for %s: got %s, want %s", row.want, row.images, got, row.result)
		}
	}
}

func TestChooseAsksOnlyWhoCouldTakeTheCode(t *testing.T) {
	t.Parallel()
	m := machineWith(t, []string{cudaDriver(t)}, "CAPABILITY=80")
	if _, _, err := m.Choose(t.Context(), "", images(t, "sm_80")...); err != nil || len(m.probes) != 1 {
		t.Errorf("%v, after asking %d runtimes", err, len(m.probes))
	}
}

func TestUnusableRuntimeGivesItsReasonAndWay(t *testing.T) {
	t.Parallel()
	broken := t.TempDir()
	if err := os.WriteFile(filepath.Join(broken, "libcuda.so.1"), []byte("half a download"), 0o666); err != nil {
		t.Fatal(err)
	}
	old := standIn(t, "old", "cuda.c", "libcuda.so.1", "-I"+need(t, "cuda-sdk/targets/*/include"), "-DcuFuncSetAttribute=other")
	for _, row := range []struct{ folder, variable, want string }{
		{cudaDriver(t), "CAPABILITY=", "it has no device"},
		{cudaDriver(t), "TROUBLE=error in init", "cuInit: refused by the stand-in"},
		{cudaDriver(t), "TROUBLE=crash in init", "the stand-in gives up"},
		{cudaDriver(t), "TROUBLE=hang in init", "it did not list its devices within 100ms"},
		{broken, "", "its library cannot be loaded: " + broken},
		{old, "", "too old to have cuFuncSetAttribute; update NVIDIA's driver"},
	} {
		m := machineWith(t, []string{row.folder}, "CAPABILITY=80", row.variable)
		if strings.Contains(row.variable, "hang") {
			m.Patience = 100 * time.Millisecond
		}
		if listed := m.List(t.Context(), CUDA); len(listed) != 1 || listed[0].ID != "cuda" || !strings.Contains(listed[0].Problem, row.want) {
			t.Errorf("got %+v, want the problem %q", listed, row.want)
		}
		if d, _, err := m.Choose(t.Context(), "", images(t, "sm_80")...); d.ID != PTXSimulator {
			t.Errorf("chose %s, %v", d, err)
		}
		_, _, err := m.Choose(t.Context(), "cuda:0", images(t, "sm_80")...)
		wantError(t, err, row.want)
	}
}

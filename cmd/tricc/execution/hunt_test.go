package execution

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/hunt/hunter"
	"github.com/tricc/tricc/target/errata"
)

// TestHunt has one hunter for all, since each first builds a library for the host.
func TestHunt(t *testing.T) {
	t.Parallel()
	skipForGPU(t)
	findProgram(t, "clang-22")
	h := &hunter.Hunter{Tricc: findProgram(t, "tricc"), Tools: toolsFolder(t), Scratch: t.TempDir(), Cache: filepath.Join(scratch, "cache")}

	for turn, c := range []struct {
		hunter.Way
		device func(*testing.T) device
	}{
		{hunter.Way{Target: "gfx90a", Level: "2", Release: 22}, emulated},
		{hunter.Way{Target: "gfx942", Level: "0", Release: 22}, emulated},
		{hunter.Way{Target: "gfx1100", Level: "2", Release: 23}, emulated},
		{hunter.Way{Target: "sm_80", Level: "2", Release: 22}, nvidia},
		{hunter.Way{Target: "spirv64", Level: "2", Release: 22}, openCL},
		{hunter.Way{Target: "spirv64+sm_80", Level: "2", Release: 23}, nvidia},
		{hunter.Way{Target: "spirv32-unknown-vulkan1.1", Level: "2", Release: 22}, vulkan11Device},
	} {
		t.Run(c.String(), func(t *testing.T) {
			const programs = 60
			report, err := h.Hunt(t.Context(), c.Way, c.device(t).runner, 10*readSettings(t).seed+uint64(turn), programs)
			if err != nil {
				t.Fatal(err)
			}
			if report.Programs < programs*9/10 {
				t.Errorf("only %d of %d programs are defined for some input", report.Programs, programs)
			}
			for _, f := range report.Findings {
				t.Errorf("%s:\n%s", f.Kind, f.Sample)
			}
		})
	}

	t.Run("rediscovery", func(t *testing.T) {
		w := hunter.Way{Target: "sm_80", Level: "2", Release: 22, Uncured: []errata.ID{errata.LargeLoad, errata.PaddedVariable, errata.HalfVariable}}
		for seed := range uint64(20) {
			report, err := h.Hunt(t.Context(), w, nvidia(t).runner, seed, 100)
			if err != nil {
				t.Fatal(err)
			}
			if len(report.Findings) > 0 {
				requireSampleOf(t, report.Findings[0])
				return
			}
		}
		t.Errorf("nothing is found without the workarounds of %s", w.Uncured)
	})
}

// requireSampleOf wants a few lines that are right with the workaround that is blamed, and wrong without.
func requireSampleOf(t *testing.T, f hunter.Finding) {
	t.Helper()
	if f.Erratum == "" || strings.Count(f.Sample, "\n") > 15 {
		t.Fatalf("%q is blamed for:\n%s", f.Erratum, f.Sample)
	}
	path := filepath.Join(t.TempDir(), "found.cl")
	if err := os.WriteFile(path, []byte(f.Sample), 0o644); err != nil {
		t.Fatal(err)
	}
	s := readSamples(t, path, nil)[0]
	s.requireRight(t)
	if s.try(t, s.releases[0], s.builds[0], "--no-cure="+string(f.Erratum)) == nil {
		t.Errorf("it is right without %s:\n%s", f.Erratum, f.Sample)
	}
}

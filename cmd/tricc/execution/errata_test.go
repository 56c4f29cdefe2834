package execution

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/errata"
)

// TestErrata wants each erratum's samples right with every release, also those outside its range,
// and each of them wrong with some release if the workaround is left out. Except in a full sweep,
// the first is tried with one release that has the fault: the default, or else the newest.
func TestErrata(t *testing.T) {
	t.Parallel()
	for _, e := range errata.All() {
		t.Run(string(e.ID), func(t *testing.T) {
			t.Parallel()
			samples := readSamples(t, "testdata/errata/"+string(e.ID)+".*", testedReleases)
			if samples == nil {
				t.Fatal("it has no sample")
			}
			for _, s := range samples {
				s.narrowedTo(t, e).requireRight(t)
				if !forGPU() && !s.needsWorkaround(t, e) {
					t.Errorf("%s is right without the workaround", s.name)
				}
			}
		})
	}
}

func (s sample) narrowedTo(t *testing.T, e errata.Erratum) sample {
	t.Helper()
	// The faults of a library may be those of any of its releases.
	if readSettings(t).full || e.In != errata.LLVM && e.Releases != (errata.Releases{}) {
		return s
	}
	const usual = 22
	affected := slices.DeleteFunc(slices.Clone(s.releases), func(r int) bool { return !e.Releases.Has(r) })
	chosen := slices.Max(affected)
	if slices.Contains(affected, usual) {
		chosen = usual
	}
	s.releases = []int{chosen}
	return s
}

func (s sample) needsWorkaround(t *testing.T, e errata.Erratum) bool {
	t.Helper()
	needed := false
	for _, release := range slices.Backward(s.releases) {
		// A full sweep goes on, to show which releases have the fault.
		if needed && !readSettings(t).full || e.In == errata.LLVM && !e.Releases.Has(release) {
			continue
		}
		for _, build := range s.builds {
			if err := s.try(t, release, build, withoutWorkaround(t, e)); err != nil {
				t.Logf("without the workaround, clang %d and %s: %.300s", release, build, err)
				needed = true
				break
			}
		}
	}
	return needed
}

// withoutWorkaround returns the options that leave it out. Each choice of the supplement's workarounds takes seconds
// to compile, so only a full sweep leaves those out one by one.
func withoutWorkaround(t *testing.T, e errata.Erratum) (options string) {
	t.Helper()
	for _, other := range errata.All() {
		if other.ID == e.ID || e.Workaround.Supplement != "" && other.Workaround.Supplement != "" && !readSettings(t).full {
			options += " --no-cure=" + string(other.ID)
		}
	}
	return options
}

func TestEverySampleHasItsErratum(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/errata/*")
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		if _, err := errata.Parse(name); err != nil {
			t.Error(err)
		}
	}
}

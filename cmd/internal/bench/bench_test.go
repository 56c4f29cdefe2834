package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/cmd/internal/judge"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tools() judge.Tools { return judge.Tools(os.Getenv("TRICC_TEST_TOOLS")) }

// peerOf returns plain clang for a target, which makes both good artifacts and bad ones.
func peerOf(t *testing.T, target target) compiler {
	t.Helper()
	if err := require(append([]string{peerCompiler}, tools().Programs(target.extension)...), target.libraries); err != nil {
		t.Skip(err)
	}
	extra := map[string][]string{"spirv64": {"-c"}, "gfx90a": {"-fvisibility=default", "-Wl,--unresolved-symbols=ignore-all"}}
	return compiler{program: peerCompiler, args: slices.Concat(target.peerFlags, extra[target.name])}
}

const goodKernel = "kernel void k(global int *p) { p[get_local_id(0)] = 1; }"

func TestVerdictsOnRealArtifacts(t *testing.T) {
	cases := []struct {
		name, text string
		want       verdict
		reason     string
	}{
		{"good", goodKernel, built, ""},
		{"no kernel", "int f(int x) { return x; }", broken, "no kernel"},
		{"undefined", "int absent(void); kernel void k(global int *p) { *p = absent(); }", broken, "absent"},
		{"undefined outside kernels", "int absent(void); int f(void) { return absent(); }" + goodKernel, broken, "absent"},
		{"bad source", "kernel void k() { oops; }", refused, "oops"},
	}
	for _, target := range allTargets(string(tools())) {
		for _, c := range cases {
			t.Run(target.name+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				src := source{path: write(t, filepath.Join(dir, "k.cl"), c.text)}
				artifact := filepath.Join(dir, "k"+target.extension)
				s := session{tools: string(tools())}
				got := s.try(t.Context(), peerOf(t, target), src, artifact)
				if got.verdict != c.want || !strings.Contains(got.reason, c.reason) {
					t.Fatalf("got %q, want %s with %q", got, c.want, c.reason)
				}
				if c.want != built {
					return
				}
				whole, err := os.ReadFile(artifact)
				if err != nil {
					t.Fatal(err)
				}
				if _, err := tools().Examine(t.Context(), write(t, artifact, string(whole[:len(whole)*3/4]))); err == nil {
					t.Error("a truncated artifact passed")
				}
			})
		}
	}
}

func TestVerdictsOnFailingCompilers(t *testing.T) {
	for script, want := range map[string]verdict{
		"echo 'error: no images'; exit 1":     refused,
		"echo 'error: clang crashed'; exit 1": crashed,
		"echo 'panic: oops'; exit 2":          crashed,
		"kill -KILL $$":                       crashed,
		"exit 1":                              crashed,
		"exit 0":                              broken,
	} {
		c := compiler{program: "sh", args: []string{"-c", script}}
		got := new(session).try(t.Context(), c, source{}, filepath.Join(t.TempDir(), "k.hsaco"))
		if got.verdict != want {
			t.Errorf("%s: got %q, want %s", script, got, want)
		}
	}
}

func TestReportFailsBelowTheFloorAndOnAnyFault(t *testing.T) {
	for _, c := range []struct {
		verdicts        [3]verdict
		partial, passes bool
	}{
		{[3]verdict{built, built, refused}, false, true},
		{[3]verdict{built, refused, refused}, false, false},
		{[3]verdict{built, refused, refused}, true, true},
		{[3]verdict{built, built, crashed}, true, false},
		{[3]verdict{built, built, broken}, false, false},
	} {
		s := session{sources: make([]source, 3), partial: c.partial, out: io.Discard}
		err := s.report(target{floor: 2}, []result{{verdict: c.verdicts[0]}, {verdict: c.verdicts[1]}, {verdict: c.verdicts[2]}})
		if (err == nil) != c.passes {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestFindSources(t *testing.T) {
	root := t.TempDir()
	for i, names := range [][]string{{"median.cl", "common.h"}, {"median.cl", "piv.cl", "clip.cl"}} {
		for _, name := range names {
			write(t, filepath.Join(root, collections()[i].name, collections()[i].folder, name), "")
		}
	}
	for pattern, want := range map[string][]string{
		"":     {"darktable/median.cl 0", "ufo-filters-data/clip.cl 0", "ufo-filters-data/median.cl 4"},
		"^c":   {"ufo-filters-data/clip.cl 0"},
		"^piv": nil,
	} {
		sources, err := findSources(root, regexp.MustCompile(pattern))
		var got []string
		for _, s := range sources {
			got = append(got, fmt.Sprint(s.name, " ", len(s.flags)))
		}
		if diff := cmp.Diff(want, got); diff != "" || (err != nil) != (want == nil) {
			t.Errorf("%q: error %v, and (-want +got):\n%s", pattern, err, diff)
		}
	}
}

func TestRaceCountsOnlyWhatBothBuild(t *testing.T) {
	dir := t.TempDir()
	src := source{path: write(t, filepath.Join(dir, "k.cl"), goodKernel)}
	working, failing := peerOf(t, allTargets(string(tools()))[0]), compiler{program: "false"}
	s := session{runs: 1}
	for i, pair := range [][2]compiler{{working, working}, {working, failing}, {failing, working}} {
		if _, ok := s.race(t.Context(), pair[0], pair[1], src, filepath.Join(dir, "k.spv")); ok != (i == 0) {
			t.Errorf("%s against %s: counted is %t", pair[0].program, pair[1].program, ok)
		}
	}
}

func TestRaceLeavesOutPTXWithUndefinedFunctions(t *testing.T) {
	dir, s := t.TempDir(), session{runs: 1}
	peer := peerOf(t, allTargets(string(tools()))[2])
	for text, counts := range map[string]bool{
		goodKernel: true,
		"kernel void k(read_only image2d_t image, global float4 *p) { *p = read_imagef(image, (int2)0); }": false,
	} {
		src := source{path: write(t, filepath.Join(dir, "k.cl"), text)}
		if _, ok := s.race(t.Context(), peer, peer, src, filepath.Join(dir, "k.ptx")); ok != counts {
			t.Errorf("%s: counted is %t", text, ok)
		}
	}
}

func TestBatchBuildsEachFileOnce(t *testing.T) {
	s, log := session{scratch: t.TempDir()}, filepath.Join(t.TempDir(), "log")
	sources := []source{{path: "a"}, {path: "b"}, {path: "c"}}
	// The source follows -O2 and -w.
	c := compiler{program: "sh", args: []string{"-c", `echo "$2" >>` + log + `; test "$2" != bad`}}
	if _, err := s.timeBatch(t.Context(), c, sources, ".spv", 2); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(log)
	if got := slices.Sorted(strings.FieldsSeq(string(text))); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("built %q", got)
	}
	if _, err := s.timeBatch(t.Context(), c, append(sources, source{path: "bad"}), ".spv", 2); err == nil {
		t.Error("a build that failed was timed")
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                               "usage",
		"judge":                          "usage",
		"corpus":                         "usage",
		"corpus -tools t stray":          "usage",
		"corpus -tools t -files (":       "-files",
		"corpus -tools t -targets sm_81": `"sm_81" is not one of spirv64, gfx90a, sm_80`,
		"bench -tools t -runs 0":         "at least 1",
	} {
		if err := run(t.Context(), strings.Fields(line), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestStartDoesLittle counts what packages allocate before main, which every build and every cache hit pays for.
func TestStartDoesLittle(t *testing.T) {
	t.Parallel()
	const mostOwn, mostInAll = 100, 1400
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Fields(string(listing)) // this program also has what its tests need
	cmd := exec.CommandContext(t.Context(), "tricc", "-dumpmachine")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, trace)
	}
	var own, all int
	for line := range strings.Lines(string(trace)) {
		var path string
		var start, clock float64
		var size, count int
		if _, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &path, &start, &clock, &size, &count); err != nil {
			continue
		}
		if path = strings.ReplaceAll(path, "%2e", "."); slices.Contains(linked, path) {
			if all += count; strings.HasPrefix(path, module) {
				own += count
			}
		}
	}
	if all == 0 || own > mostOwn || all > mostInAll {
		t.Errorf("tricc's packages allocate %d times as they start, and all %d times; at most %d and %d are expected. "+
			"Make tables static, or build them on first use:\n%s", own, all, mostOwn, mostInAll, trace)
	}
}

// TestPlanningLooksThroughTheSurvey keeps a shortcut from serving a command whose plan would now be another.
func TestPlanningLooksThroughTheSurvey(t *testing.T) {
	t.Parallel()
	planning := []string{
		"libs", "libs/supplement", "toolchains", "driver", "driver/internal/args", "driver/internal/command", "driver/internal/planner",
		"driver/internal/pipeline", "driver/internal/frontend", "driver/internal/backend", "driver/internal/headers", "driver/internal/language",
	}
	looks := regexp.MustCompile(`\b(os\.(L?[sS]tat|Open\w*|Read\w+|DirFS|Getenv|LookupEnv)|filepath\.(Glob|EvalSymlinks|Walk\w*)|exec\.LookPath|` +
		`stamp\.Of\w*|place\.(Of|IsStream|NewGuard)|environ\.(Get|Lookup)|archive\.Read|ReadByAssembler|runtime\.(NumCPU|GOMAXPROCS)|time\.Now)\(`)
	// reviewed has the number of looks in each file that may have some.
	reviewed := map[string]int{
		// These are only for -l, for response files, pipes and thin archives, and for assembly, each of which bypasses the survey.
		"libs/user.go": 3, "libs/fit.go": 3, "libs/miss.go": 2, "driver/internal/args/response.go": 1,
		"driver/internal/planner/inputs.go": 2, "driver/internal/frontend/assembler.go": 1,
		// These tell the survey.
		"driver/driver.go": 1, "driver/internal/pipeline/files.go": 2,
		// These are for an error's text, or for what is not one command's build.
		"driver/internal/planner/outputs.go": 1, "driver/fingerprint.go": 10, "driver/queries.go": 1, "driver/reproduce.go": 1,
		"driver/inspect.go": 1, "driver/parallel.go": 2,
	}
	for _, folder := range planning {
		paths, _ := filepath.Glob(filepath.Join("../..", folder, "*.go"))
		if len(paths) == 0 {
			t.Errorf("%s has no code", folder)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name := folder + "/" + filepath.Base(path)
			if found := looks.FindAll(text, -1); len(found) > reviewed[name] && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s calls %q; while a build is planned, use its Survey, or call Bypass on it", name, found)
			}
		}
	}
}

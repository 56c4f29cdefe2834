package buildfiles

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func find(t *testing.T, program, cacheDir string) string {
	t.Helper()
	path, err := Find(makeRules, program, cacheDir)
	if err != nil {
		t.Error(err)
	}
	return filepath.FromSlash(path)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestInstalledFilesServeIfTheyAreOfThisRelease(t *testing.T) {
	prefix, cache := t.TempDir(), t.TempDir()
	program, installed := filepath.Join(prefix, "bin", "tricc"), filepath.Join(prefix, "share", "tricc", makeRules)
	files, err := fs.Sub(share, "share")
	check(t, err)
	check(t, os.CopyFS(filepath.Dir(installed), files))
	if got := find(t, program, ""); got != installed {
		t.Errorf("got %s, want %s", got, installed)
	}
	check(t, os.WriteFile(installed, []byte("# older"), 0o666))
	if got := find(t, program, cache); !strings.HasPrefix(got, cache) {
		t.Errorf("got %s, want a copy in %s", got, cache)
	}
}

func TestEachOfManyCallersFindsAWholeFile(t *testing.T) {
	cache := t.TempDir()
	want, err := share.ReadFile("share/" + makeRules)
	check(t, err)
	race := func() {
		var callers sync.WaitGroup
		for range 16 {
			callers.Go(func() {
				if got, err := os.ReadFile(find(t, "", cache)); string(got) != string(want) {
					t.Errorf("read %d of %d bytes: %v", len(got), len(want), err)
				}
			})
		}
		callers.Wait()
	}
	race()
	check(t, os.Truncate(find(t, "", cache), 10))
	race()
}

// Make would find a file that was written again newer, and CMake would configure again.
func TestAWholeCopyIsLeftAlone(t *testing.T) {
	cache := t.TempDir()
	before, err := os.Stat(find(t, "", cache))
	check(t, err)
	after, err := os.Stat(find(t, "", cache))
	check(t, err)
	if !os.SameFile(before, after) {
		t.Error("the copy was replaced")
	}
}

func TestACopyRunsTheProgramThatWroteIt(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("missing tool: make")
	}
	cache := t.TempDir()
	for _, program := range []string{"/plain/tricc", "/it's a #1 $HOME (x)/tricc"} {
		cmd := exec.CommandContext(t.Context(), "make", "-s", "-f", "-")
		cmd.Stdin = strings.NewReader("include " + find(t, program, cache) + "\nall: ; printf '<%s>' $(TRICC)\n")
		if got, err := cmd.Output(); string(got) != "<"+program+">" {
			t.Errorf("got %s (%v), want <%s>", got, err, program)
		}
	}
}

// A variable that the rules do not pass to $(shell) could change the tools, and not the fingerprint.
func TestRulesKnowEachVariableThatFindsTools(t *testing.T) {
	rules, err := share.ReadFile("share/" + makeRules)
	sources, _ := filepath.Glob("../../../toolchains/*.go")
	if err != nil || sources == nil {
		t.Fatal("cannot find the files:", err)
	}
	known := strings.Fields(regexp.MustCompile(`tricc.settings := .*\ntricc.places := .*`).FindString(string(rules)))
	for _, source := range slices.DeleteFunc(sources, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		text, _ := os.ReadFile(source)
		for _, use := range regexp.MustCompile(`Getenv\("(\w+)"\)`).FindAllStringSubmatch(string(text), -1) {
			if !slices.Contains(known, use[1]) {
				t.Errorf("%s reads %s; add it to tricc.places in %s", source, use[1], makeRules)
			}
		}
	}
}

//go:build unix

package jobserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The test runs itself as a recipe of make 4.4, which keeps its fifo in TMPDIR.
func TestTokensFromAFifoWithAnyPath(t *testing.T) {
	if os.Getenv("AS_RECIPE") != "" {
		flags := os.Getenv("MAKEFLAGS")
		slots := NewSlots(flags, 8)
		defer slots.Close()
		if !strings.Contains(flags, "fifo:") || !slots.claim() || !slots.claim() || !slots.claim() || slots.claim() {
			t.Errorf("got %d tokens from %q, want 2", len(slots.tokens), flags)
		}
		for _, token := range slots.tokens {
			slots.pipe.give(token)
		}
		return
	}
	program := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "make/bin/make")
	if _, err := os.Stat(program); err != nil {
		t.Skip("missing tool: " + program)
	}
	for _, name := range []string{"plain", "a b", "a -- b", `a\b`, "a\tb", "a\nb", `a$b#"'`} {
		dir := filepath.Join(t.TempDir(), name)
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(program, "-j3", "-f", "/dev/null", "--eval", `all: ; "$$AS_RECIPE" -test.run=`+t.Name())
		cmd.Env = []string{"TMPDIR=" + dir, "AS_RECIPE=" + os.Args[0]}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("in %q: %v\n%s", name, err, out)
		}
	}
}

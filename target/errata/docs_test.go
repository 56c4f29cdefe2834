package errata

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/errata.md")

func TestDocsHaveTheTable(t *testing.T) {
	const path, heading = "../../docs/errata.md", "| name | tool, releases | targets | fault | workaround | upstream |\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(text), heading)
	want += heading + "|---|---|---|---|---|---|\n"
	for _, e := range All() {
		want += fmt.Sprintf("| `%s` | %s, %s | %s | %s | %s | %s |\n", e.ID, e.In, e.Releases, e.Targets, e.Fault, describe(e.Workaround), e.Upstream)
	}
	if *update {
		err = os.WriteFile(path, []byte(want), 0o666)
	} else if string(text) != want {
		t.Error("docs/errata.md is out of date; run go test ./target/errata -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func describe(c Workaround) string {
	if c.Supplement != "" {
		return "the supplement's " + c.Supplement
	}
	return cmp.Or(c.Pass, "`"+strings.Join(append(c.FrontEnd, c.BackEnd...), " ")+"`")
}

func TestRowsAreWhole(t *testing.T) {
	seen := map[ID]bool{}
	for _, e := range All() {
		workarounds := 0
		for _, size := range []int{len(e.Workaround.FrontEnd), len(e.Workaround.BackEnd), len(e.Workaround.Pass), len(e.Workaround.Supplement)} {
			workarounds += min(size, 1)
		}
		if seen[e.ID] || e.In == "" || e.Fault == "" || e.Upstream == "" || e.Targets.name == "" || workarounds != 1 {
			t.Errorf("%s needs a name of its own, a tool, targets, a fault, a reference and one workaround", e.ID)
		}
		seen[e.ID] = true
	}
}

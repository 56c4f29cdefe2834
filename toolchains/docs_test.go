package toolchains_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/toolchains"
)

var update = flag.Bool("update", false, "rewrite the table in docs/extensions.md")

func TestDocsHaveTheExtensions(t *testing.T) {
	const path, heading = "../docs/extensions.md", "| extension | SPIR-V | Vulkan | AMD | AMD, Mesa's ABI | NVIDIA |\n|---|---|---|---|---|---|\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	catalog, err := toolchains.Load()
	if err != nil {
		t.Fatal(err)
	}
	columns, rows := []string{"spirv64", "vulkan", "amdgcn", "amdgcn-mesa", "nvptx64"}, map[string][]string{}
	for _, p := range catalog.Profiles() {
		mark := func(name, cell string) {
			if column := slices.Index(columns, p.Name); column >= 0 && strings.HasPrefix(name, "cl_") {
				if rows[name] == nil {
					rows[name] = make([]string, len(columns))
				}
				// Only the built-in profile for AMD has sets of libraries that differ.
				if rows[name][column] != "" {
					cell = "yes"
				}
				rows[name][column] = cell
			}
		}
		for _, name := range p.Extensions {
			mark(name, "yes")
		}
		for _, set := range p.Libraries {
			for _, name := range set.Extensions {
				mark(name, "with `"+set.Name+"`")
			}
		}
	}
	before, rest, _ := strings.Cut(string(text), heading)
	want := before + heading
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		want += "| `" + name + "` | " + strings.Join(rows[name], " | ") + " |\n"
	}
	if want += rest[strings.Index("\n"+rest, "\n\n"):]; *update {
		err = os.WriteFile(path, []byte(want), 0o666)
	} else if string(text) != want {
		t.Error("docs/extensions.md is out of date; run go test ./toolchains -run Docs -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

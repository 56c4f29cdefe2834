package main

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tricc/tricc/"

// TestLayers holds each package to the order in docs/architecture.md.
func TestLayers(t *testing.T) {
	layers := []string{"triples", "target", "libs", "toolchains", "driver", "config", "cmd"}
	// Each of these is kept out of the layers below the one named, even by way of another import.
	confined := map[string]string{
		"github.com/spf13/cobra": "cmd",
		"github.com/spf13/pflag": "config",
		"github.com/spf13/viper": "config",
		"os/exec":                "driver",
		"net":                    "driver",
	}
	// Each of these packages is kept from some others.
	const internal = module + "driver/internal/"
	apart := map[string][]string{
		internal + "runner":  {internal + "cache", internal + "remotecache", internal + "remoteexec"},
		internal + "cache":   {internal + "remoteexec"},
		internal + "planner": {internal + "runner", internal + "cache", internal + "remoteexec"},
		// Only the companion runs kernels. Every runner has the first, and the second would make tricc dynamic.
		module + "cmd/tricc": {module + "cmd/internal/device/runner", "github.com/ebitengine/purego"},
	}
	layerOf := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, top)
	}

	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.Name}} {{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	met := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		path, deps, own := words[1], words[2:], layerOf(words[1])
		if own < 0 {
			t.Errorf("%s is in none of %q", path, layers)
		}
		met[path] = true
		// No user of the library links a generator, or a package that helps tests.
		isTool := words[0] == "main" || slices.Contains(deps, "testing")
		for _, dep := range deps {
			met[dep] = true
			if strings.HasPrefix(dep, module) && layerOf(dep) > own {
				t.Errorf("%s depends on %s, which is above it", path, dep)
			}
			if slices.Contains(apart[path], dep) {
				t.Errorf("%s depends on %s", path, dep)
			}
			if lowest, ok := confined[dep]; ok && own < layerOf(lowest) && !isTool {
				t.Errorf("%s depends on %s, which is kept to %s and above", path, dep, lowest)
			}
		}
	}
	named := slices.Collect(maps.Keys(confined))
	for path, others := range apart {
		named = append(append(named, path), others...)
	}
	for _, dep := range named {
		if !met[dep] {
			t.Errorf("nothing depends on %s, so its rule checks nothing", dep)
		}
	}
}

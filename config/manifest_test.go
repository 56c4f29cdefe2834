package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestManifest(t *testing.T) {
	w := newWorld(t)
	w.write(w.projectFile(), `
		[build]
		targets = ["gfx90a"]
		embed = "go"
		[kernel.blur]
		sources = ["~/a.cl", "-b.cl", "@dir/c.cl", "link/../d.cl"]
		flags = ["-I./@inc", "-I", "~/inc"]
		[kernel."Blür.2"]
		sources = ["k.cl"]
		targets = ["sm_80"]
		libraries = ["ease"]
		variants = { tile = ["tile=1"], TILE = ["TILE", "F(x)=x"] }
		[lib.ease]
		sources = ["e.cl"]
		headers = ["e.h", "src/f.h", "include/ease/g.h", "~/include/x/include/h.h", "include/../../i.h"]
		[lib.warp]
		sources = ["w.cu"]`)
	_, got, err := LoadManifest(w.mkdir(filepath.Join(w.project, "below")), w.env())
	w.must(err)
	wantEqual(t, "manifest", got, Manifest{
		File: File{Path: w.projectFile(), Kind: Project, Found: true}, OutputDir: "build", Embed: "go",
		Kernels: []Kernel{{
			Product:  Product{Name: "Blür.2", Sources: []string{"k.cl"}, Targets: []string{"sm_80"}, Libraries: []string{"ease"}},
			Variants: []Variant{{"TILE", []string{"TILE", "F(x)=x"}}, {"tile", []string{"tile=1"}}},
		}, {
			Product: Product{
				Name: "blur", Sources: []string{filepath.Join(w.home, "a.cl"), "./-b.cl", "./@dir/c.cl", "link/../d.cl"}, Targets: []string{"gfx90a"},
				Flags: []string{"-I./@inc", "-I", filepath.Join(w.home, "inc")},
			},
			Variants: []Variant{{}},
		}},
		Libraries: []Library{{
			Product: Product{Name: "ease", Sources: []string{"e.cl"}, Targets: []string{"spirv64", "amdgcn", "nvptx64"}},
			Headers: []Header{{".", "e.h"}, {"src", "f.h"}, {"include", filepath.Join("ease", "g.h")}, {filepath.Join(w.home, "include", "x", "include"), "h.h"}, {"..", "i.h"}},
		}, {
			Product: Product{Name: "warp", Sources: []string{"w.cu"}, Targets: []string{"amdgcn", "nvptx64"}},
		}},
	})
}

func TestFaultsOfAManifest(t *testing.T) {
	const kernel = "[kernel.k]\ntargets = ['sm_80']\nsources = ['k.cl']\n"
	for text, want := range map[string]string{
		"library.e.sources = ['e.cl']":                     "is written [lib.e]",
		"":                                                 "has no kernels",
		"[kernels.k]":                                      `did you mean "kernel"`,
		"[kernel.k]\nsource = ['k.cl']":                    `:2: unknown key kernel.k.source; did you mean "sources"`,
		"[kernel.k]\nsources = 'k.cl'":                     "must be a list",
		"[build]\ntarget = 'sm_80'":                        `did you mean "targets"`,
		"[kernel.k]":                                       "no sources",
		"[kernel.k]\nsources = ['k.cl']":                   "no targets",
		"build.embed = 'h'\n" + kernel:                     `"c" or "go", not "h"`,
		"build.container = 'x'\n" + kernel:                 `"offload" or "fatbin"`,
		"build.output-dir = '~/x'\n" + kernel:              "only a trusted file",
		"build.output-dir = '/x'\n" + kernel:               "only a trusted file",
		"build.output-dir = 'a/../..'\n" + kernel:          "only a trusted file",
		kernel + "flags = ['@more']":                       "only a trusted file",
		kernel + "libraries = ['-lease']":                  "each entry of libraries is a name",
		"lib.e.flags = ['@more']":                          "only a trusted file",
		"lib.'../e'.sources = ['e.cl']":                    "files are named after it",
		"lib.e = { sources = ['e.cl'], headers = [''] }":   "the path of one file",
		"lib.e = { sources = ['e.cl'], header = ['e.h'] }": `did you mean "headers"`,
		kernel + "variants.'../x' = []":                    "files are named after it",
		kernel + "variants.v1.5 = []":                      "must be a list",
		kernel + "variants.a = ['-DA']":                    "without -D",
		kernel + "variants.a = ['@more']":                  "a define is written",
		kernel + "variants.a = ['']":                       "a define is written",
		kernel + `variants.a = ["A=1\n#error"]`:            "on one line",

		strings.Replace(kernel, ".k]", ".'../k']", 1):      "files are named after it",
		strings.Replace(kernel, ".k]", ".'']", 1):          "files are named after it",
		strings.Replace(kernel, "k.cl", "./@k.cl", 1):      "start with @",
		strings.Replace(kernel, "sm_80", "sm_80,sm_90", 1): "one processor or triple",
	} {
		w := newWorld(t)
		w.write(w.projectFile(), text)
		if _, _, err := LoadManifest(w.project, w.env()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), w.projectFile()) {
			t.Errorf("%q: got %v, want an error with the file's name and %q", text, err, want)
		}
	}
}

func TestKernelsBelongToAProject(t *testing.T) {
	w := newWorld(t)
	if _, _, err := LoadManifest(w.project, w.env()); err == nil || !strings.Contains(err.Error(), "there is no tricc.toml") {
		t.Errorf("got %v without a file", err)
	}
	w.write(w.userFile(), "kernel.k.sources = ['k.cl']")
	w.wantError(w.env(), "belong in a project's tricc.toml")
}

func TestManualsProjectLoads(t *testing.T) {
	w := newWorld(t)
	text, err := os.ReadFile("../docs/projects.md")
	w.must(err)
	w.write(w.projectFile(), string(regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(text)[1]))
	_, _, err = LoadManifest(w.project, w.env())
	w.must(err)
}

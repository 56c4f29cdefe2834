package toolchains

import (
	"fmt"
	"slices"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/tricc/tricc/libs"
)

// load lays TOML texts over the built-in definitions, as "file 1", "file 2" and so on.
func load(t *testing.T, texts ...string) (*Catalog, error) {
	t.Helper()
	layers := make([]Definitions, len(texts))
	for i, text := range texts {
		meta, err := toml.Decode(text, &layers[i])
		must(t, err)
		wantEqual(t, "unknown keys", meta.Undecoded(), nil)
		layers[i].Origin = fmt.Sprint("file ", i+1)
	}
	return Load(layers...)
}

func mustLoad(t *testing.T, texts ...string) *Catalog {
	t.Helper()
	catalog, err := load(t, texts...)
	must(t, err)
	return catalog
}

func named(t *testing.T, c *Catalog, name string) Profile {
	t.Helper()
	profile, err := c.Named(name)
	must(t, err)
	return profile
}

func matched(t *testing.T, c *Catalog, typed string) string {
	t.Helper()
	resolution, err := c.Resolve(typed)
	must(t, err)
	profile, err := c.Match(resolution.Triple)
	must(t, err)
	return profile.Name
}

const family = `
	[profile.grandparent]
	summary = "old"
	triple = "amdgcn-amd-amdpal"
	processor = "gfx900"
	spirv-route = "translator"
	tools = { clang = "clang-19", "ld.lld" = "/old/ld" }
	flags = ["-Xclang", "a"]
	extensions = ["one"]
	libraries = [{ name = "libclc", libraries = ["libclc-mesa"] }]

	[profile.parent]
	inherits = "grandparent"
	processor = "gfx942"
	tools = { "ld.lld" = "/new/ld" }
	flags-append = ["-Xclang", "b"]
	extensions-append = ["two"]

	[profile.child]
	inherits = "parent"
	flags-append = ["-c"]
	extensions = ["three"]

	[profile.bare]
	inherits = "parent"
	flags = []
	libraries = []`

func TestInheritance(t *testing.T) {
	c := mustLoad(t, family)
	wantEqual(t, "child", named(t, c, "child"), Profile{
		Name: "child", Summary: "old", Inherits: "parent", Processor: "gfx942", NamesProcessor: true, Route: Translator,
		Tools:      map[Program]string{Clang: "clang-19", LLD: "/new/ld"},
		Flags:      []string{"-Xclang", "a", "-Xclang", "b", "-c"},
		Extensions: []string{"three"},
		Libraries:  []libs.Set{{Name: "libclc", Libraries: []string{"libclc-mesa"}}},
	})
	bare := named(t, c, "bare")
	wantEqual(t, "cleared flags", bare.Flags, nil)
	wantEqual(t, "cleared libraries", bare.Libraries, nil)
	wantEqual(t, "inherited extensions", bare.Extensions, []string{"one", "two"})
	wantEqual(t, "the grandparent's linker", named(t, c, "grandparent").Tools[LLD], "/old/ld")
}

func TestOverridingChangesOnlyItsOwnKeys(t *testing.T) {
	want := named(t, mustLoad(t), "amdgcn")
	want.Processor, want.NamesProcessor, want.Flags = "gfx1100", true, []string{"-DALL", "-DUSER", "-DPROJECT"}
	c := mustLoad(t,
		"profile.amdgcn = { processor = 'gfx942', flags-append = ['-DUSER'] }",
		"profile.amdgcn = { processor = 'gfx1100', flags-append = ['-DPROJECT'] }\nprofile.opencl.flags = ['-DALL']")
	wantEqual(t, "amdgcn", named(t, c, "amdgcn"), want)
	wantEqual(t, "flags of a distant heir", named(t, c, "nvptx32").Flags, []string{"-DALL"})

	c = mustLoad(t, family, "profile.parent.flags = ['-g']")
	wantEqual(t, "flags after a parent's are replaced", named(t, c, "child").Flags, []string{"-g", "-c"})
}

func TestOverridingALibrary(t *testing.T) {
	builtIn := mustLoad(t)
	c := mustLoad(t, `
		library.libclc.folders = ["/mine"]
		library.libclc-spirv64.files = [{ names = ["mine.spv"] }]
		library.supplement-libdevice = { folders = ["/mine"], files = [{ names = ["mine.bc"] }] }`)
	want := builtIn.libraries["libclc-spirv64"]
	want.Folders, want.Files = []string{"/mine"}, []libs.FileRule{{Names: []string{"mine.spv"}}}
	wantEqual(t, "libclc-spirv64", c.libraries["libclc-spirv64"], want)
	wantEqual(t, "the unit of a library that now has files", c.libraries["supplement-libdevice"].Supplement, "")
}

func TestMatching(t *testing.T) {
	c := mustLoad(t, `
		profile.by-name-only.inherits = "amdgcn"
		profile.first = { inherits = "spirv64", match = ["spirv*-*-unknown"] }
		profile.old-name = { inherits = "nvptx64", triple = "nvptx64--nvidiacl" }
		profile.new-triple = { inherits = "amdgcn", triple = "amdgcn-acme-acmeos" }`, `
		profile.second = { inherits = "spirv32", triple = "spirv32" }
		profile.spirv64.flags = ["-g"]`)
	for typed, want := range map[string]string{
		"amdgcn": "amdgcn", "spirv64v1.2": "first", "spirv32": "second", "spirv64-unknown-vulkan1.3": "vulkan",
		"nvptx64-nvidia-nvcl": "old-name", "nvptx64": "nvptx64", "amdgcn-acme-acmeos": "new-triple",
	} {
		wantEqual(t, "profile for "+typed, matched(t, c, typed), want)
	}
	listed := func(name string) bool {
		return slices.ContainsFunc(c.Profiles(), func(p Profile) bool { return p.Name == name })
	}
	if !listed("new-triple") || listed("by-name-only") || listed("opencl") {
		t.Error("Profiles must list those with a triple, and no others")
	}

	_, err := c.Resolve("amdgcn-acme-otheros")
	wantError(t, err, `unknown part "acme"`)
	_, err = mustLoad(t).Match(named(t, c, "new-triple").Triple)
	wantError(t, err, "no toolchain profile matches amdgcn-acme-acmeos", "tricc targets")
	_, err = c.Named("secnod")
	wantError(t, err, `unknown profile "secnod"; did you mean "second"?`)
}

func TestFaultsAreBlamedOnTheirFile(t *testing.T) {
	for text, want := range map[string]string{
		"profile.a.inherits = 'a'":                           "profile.a: inherits from itself: a -> a",
		"profile.a.inherits = 'b'\nprofile.b.inherits = 'a'": "profile.a: inherits from itself: a -> b -> a",
		"profile.opencl.inherits = 'spir'":                   "profile.opencl: inherits from itself: opencl -> spir -> portable -> opencl",
		"profile.a.inherits = 'amdgpu'":                      `profile.a: inherits: unknown profile "amdgpu"; did you mean "amdgcn"?`,
		"profile.nvptx46.processor = 'sm_80'":                `profile.nvptx46: a new profile needs inherits, triple or match; did you mean "nvptx64"?`,
		"profile.opencl.tools.ptxsa = 'x'":                   `profile.opencl: unknown tool "ptxsa"; did you mean "ptxas"?`,
		"profile.a.match = ['spirv64v1.2']":                  `profile.a: triple pattern "spirv64v1.2": patterns ignore versions`,
		"profile.amdgcn.libraries = [{ libraries = [] }]":    "profile.amdgcn: each entry of libraries needs a name",
		"library.libclc.inherits = 'libclc-mesa'":            "library.libclc: inherits from itself: libclc -> libclc-mesa -> libclc",
		"library.libclc.folders = ['{tripel}']":              `library.libclc: unknown fact {tripel}; did you mean "triple"?`,
		"library.a.folders = ['lib']":                        "library.a: a library needs both folders and files",

		"profile.amdgcn.libraries = [{ name = 'a', libraries = ['libdevise'] }]": `profile.amdgcn: unknown library "libdevise"; did you mean "libdevice"?`,
	} {
		_, err := load(t, "profile.amdgcn.flags = []", text, "profile.vulkan.flags = []")
		wantError(t, err, "file 2: "+want)
	}
}

func TestOnlyAUsersProfileNamesItsProcessor(t *testing.T) {
	c := mustLoad(t, `
		profile.mine = { inherits = "amdgcn", processor = "gfx90a" }
		profile.heir = { inherits = "mine" }
		profile.fast = { inherits = "amdgcn", flags = ["-O3"] }
		profile.nvptx64 = { processor = "sm_90" }`, `
		profile.nvptx64 = { flags = ["-O3"] }`)
	for name, want := range map[string]bool{"amdgcn": false, "fast": false, "spirv64": false, "mine": true, "heir": true, "nvptx64": true} {
		wantEqual(t, name+" names its processor", named(t, c, name).NamesProcessor, want)
	}
}

package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/toolchains"
)

func TestDefaults(t *testing.T) {
	w := newWorld(t)
	cache := filepath.Join(w.home, "caches", "tricc")
	wantEqual(t, "configuration", w.load(), Config{
		Settings: driver.Settings{CacheDir: cache, CacheMaxSize: 2e9},
		Values: []Value{
			{"target", "", "default"}, {"processor", "", "default"}, {"clang", "", "default"},
			{"roots", "", "default"}, {"flags", "", "default"}, {"verify", "true", "default"},
			{"spirv-route", "", "default"}, {"resident", "true", "default"}, {"cache.dir", cache, "default"}, {"cache.enabled", "true", "default"},
			{"cache.verify", "false", "default"}, {"cache.max-size", "2 GB", "default"},
			{"remote-cache.url", "", "default"}, {"remote-cache.read-only", "false", "default"}, {"remote-cache.timeout", "1s", "default"},
			{"remote-cache.ca-file", "", "default"}, {"workers", "", "default"}, {"trusted", "", "default"},
		},
		Files: []File{{Path: w.userFile(), Kind: User, Trusted: true}, {Path: w.projectFile(), Kind: Project}},
	})
}

func TestEachLayerIsLaidOverThoseBefore(t *testing.T) {
	w := newWorld(t)
	w.write(w.userFile(), `
		target = "spirv32"
		processor = "gfx900"
		clang = "clang-19"
		roots = ["/user"]
		flags = ["-O1", "-DGREETING=a b"]
		verify = false
		cache.dir = "/var/cache/tricc"
		cache.enabled = false
		cache.max-size = "500M"
		profile.amdgcn.processor = "gfx1100"`)
	w.write(w.projectFile(), `
		target = "amdgcn"
		processor = "gfx942"
		roots = ["/project"]
		flags = ["-Wl,a,b", "-O2"]
		spirv-route = "translator"
		profile.fast.inherits = "amdgcn"
		library.libclc.folders = ["clc"]`)
	got := w.load(w.trust(), "TRICC_PROCESSOR=gfx90a", "TRICC_ROOTS=/one:/two")

	user, project := w.userFile(), w.projectFile()
	wantEqual(t, "values", got.Values, []Value{
		{"target", "amdgcn", project},
		{"processor", "gfx90a", "TRICC_PROCESSOR"},
		{"clang", "clang-19", user},
		{"roots", "/one:/two", "TRICC_ROOTS"}, {"roots", "/project", project}, {"roots", "/user", user},
		{"flags", `-O1 "-DGREETING=a b"`, user}, {"flags", "-Wl,a,b -O2", project},
		{"verify", "false", user},
		{"spirv-route", "translator", project}, {"resident", "true", "default"},
		{"cache.dir", "/var/cache/tricc", user},
		{"cache.enabled", "false", user}, {"cache.verify", "false", "default"}, {"cache.max-size", "500 MB", user},
		{"remote-cache.url", "", "default"}, {"remote-cache.read-only", "false", "default"}, {"remote-cache.timeout", "1s", "default"},
		{"remote-cache.ca-file", "", "default"}, {"workers", "", "default"},
		{"trusted", w.project, "TRICC_TRUSTED"},
		{"profile.amdgcn", "defined", user},
		{"profile.fast", "inherits amdgcn", project},
		{"library.libclc", "defined", project},
	})
	var origins []string
	for _, definitions := range got.Settings.Definitions {
		origins = append(origins, definitions.Origin)
	}
	wantEqual(t, "origins of the definitions", origins, []string{user, project})
	got.Settings.Definitions = nil
	wantEqual(t, "settings", got.Settings, driver.Settings{
		Files:  []string{got.Files[0].Path, got.Files[1].Path},
		Target: "amdgcn", Processor: "gfx90a", Clang: "clang-19",
		Roots:    []string{"/one", "/two", "/project", "/user"},
		Flags:    []string{"-O1", "-DGREETING=a b", "-Wl,a,b", "-O2"},
		NoVerify: true, Route: toolchains.Translator, CacheDir: "/var/cache/tricc", NoCache: true, CacheMaxSize: 500e6,
	})
}

func TestLaterFileCanRestoreADefault(t *testing.T) {
	w := newWorld(t)
	w.write(w.userFile(), "processor = 'gfx90a'\nverify = false\nspirv-route = 'backend'")
	w.write(w.projectFile(), "processor = ''\nverify = true\nspirv-route = ''")
	got := w.load().Settings
	wantEqual(t, "settings", got, driver.Settings{CacheDir: got.CacheDir, CacheMaxSize: got.CacheMaxSize, Files: got.Files})
}

func TestVariables(t *testing.T) {
	w := newWorld(t)
	got := w.load("TRICC_TARGET=spirv64", "TRICC_TARGET=nvptx64", "TRICC_PROCESSOR=sm_80", "TRICC_CLANG=bin/clang",
		"TRICC_ROOTS=:sdk::~/sdk:", "TRICC_CACHE_DIR=cache=1", "TRICC_CACHE=verify", "TRICC_CACHE_MAX_SIZE=1KiB")
	wantEqual(t, "settings", got.Settings, driver.Settings{
		Target: "nvptx64", Processor: "sm_80", Clang: filepath.Join(w.project, "bin/clang"),
		Roots:    []string{filepath.Join(w.project, "sdk"), filepath.Join(w.home, "sdk")},
		CacheDir: filepath.Join(w.project, "cache=1"), VerifyCache: true, CacheMaxSize: 1024,
	})
}

func TestCacheVariables(t *testing.T) {
	w := newWorld(t)
	wantEqual(t, "off", w.load("TRICC_CACHE=off").Settings.NoCache, true)
	w.write(w.userFile(), "cache.enabled = false\ncache.verify = true")
	got := w.load("TRICC_CACHE=on").Settings
	wantEqual(t, "on", got.NoCache || got.VerifyCache, false)
	w.wantError(w.env("TRICC_CACHE=0"), `TRICC_CACHE: the value must be on, off or verify, not "0"`)
	w.wantError(w.env("TRICC_CACHE_MAX_SIZE=5"), `TRICC_CACHE_MAX_SIZE: "5" is not a size`)
}

func TestSizes(t *testing.T) {
	const refused = -1
	for text, want := range map[string]Size{
		"0": 0, "0 GB": 0, "12B": 12, "500 MB": 500e6, "2g": 2e9, "1.5GiB": 3 << 29, "3Ki": 3 << 10, "0.1B": 1,
		"": refused, "5": refused, "-1GB": refused, "GB": refused, "1.2.3MB": refused, "1e3MB": refused, "9999999999TB": refused,
	} {
		got := Size(refused)
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == refused) {
			t.Errorf("%q: got %d and %v, want %d", text, got, err, want)
		}
	}
}

func TestVariablesThatChangeNothing(t *testing.T) {
	w := newWorld(t)
	w.write(w.userFile(), "target = 'amdgcn'\ncache.dir = '/var/cache/tricc'")
	t.Setenv("TRICC_TARGET", "the process's own")
	want := w.load()
	wantEqual(t, "target", want.Settings.Target, "amdgcn")
	for _, variable := range []string{"TRICC_CACHE=", "TRICC_TARGET=", "TRICC_CACHE_DIR=", "TRICC_TEST_TOOLS=/x", "malformed"} {
		wantEqual(t, variable, w.load(variable), want)
	}
}

func TestOnlyTheNearestProjectFileCounts(t *testing.T) {
	w := newWorld(t)
	inner := filepath.Join(w.project, "inner")
	w.write(w.projectFile(), "target = 'amdgcn'\nflags = ['-O3']")
	w.write(filepath.Join(inner, "tricc.toml"), "target = 'nvptx64'")

	got := w.loadIn(w.mkdir(filepath.Join(inner, "a", "b"))).Settings
	wantEqual(t, "below the inner file", got, driver.Settings{Target: "nvptx64", CacheDir: got.CacheDir, CacheMaxSize: got.CacheMaxSize, Files: []string{filepath.Join(inner, "tricc.toml")}})

	link := filepath.Join(w.mkdir(w.home), "link")
	w.must(os.Symlink(w.mkdir(filepath.Join(w.project, "src")), link))
	wantEqual(t, "target by way of a link", w.loadIn(link).Settings.Target, "amdgcn")

	t.Chdir(inner)
	wantEqual(t, "target in the process's folder", w.loadIn("").Settings.Target, "nvptx64")
}

func TestUserFolders(t *testing.T) {
	w := newWorld(t)
	got, err := Load(w.project, []string{"HOME=" + w.home})
	w.must(err)
	for _, path := range []string{got.Files[0].Path, got.Settings.CacheDir} {
		if !strings.HasPrefix(path, w.home) {
			t.Errorf("%q is not in the home folder", path)
		}
	}

	got, err = Load(w.project, nil)
	w.must(err)
	wantEqual(t, "settings with no home", got.Settings, driver.Settings{CacheMaxSize: 2e9})
	wantEqual(t, "files with no home", got.Files, []File{{Path: w.projectFile(), Kind: Project}})
	w.wantError([]string{"TRICC_ROOTS=~/sdk"}, "TRICC_ROOTS", "set HOME")
}

func TestPathsStartFromTheirFile(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.project, "prelude.h"), "")
	w.write(w.projectFile(), `
		clang = "tools/clang"
		roots = ["sdk", "../sdk", "~/sdk", "/opt//sdk/"]
		cache.dir = "build"
		flags = ["-Iinclude", "-I", "include", "-L.", "-isystem", "~", "--cuda-path=cuda", "-include", "prelude.h",
		         "-include", "opencl-c.h", "-I=sysroot", "-DDIR=a/b", "-lm", "-Xclang", "-Iraw", "-idirafter", "after",
		         "-Xarch_device", "-Ixarch", "@more", "util.cl", "--output-dir=out", "-ffile-prefix-map=a=b"]
		[profile.amdgcn]
		tools = { "ld.lld" = "./ld", llvm-link = "llvm-link-22" }
		flags = ["-Ia"]
		flags-append = ["-Ib"]
		[library.libclc]
		pinned = ["pinned", "{rocm-path}/clc"]
		folders = ["./here/{arch}", "under/a/prefix", "/absolute"]`)
	got := w.loadIn(w.mkdir(filepath.Join(w.project, "src")), w.trust()).Settings

	in := func(path string) string { return filepath.Join(w.project, path) }
	wantEqual(t, "clang", got.Clang, in("tools/clang"))
	wantEqual(t, "roots", got.Roots, []string{in("sdk"), in("../sdk"), filepath.Join(w.home, "sdk"), "/opt/sdk"})
	wantEqual(t, "cache", got.CacheDir, in("build"))
	wantEqual(t, "flags", got.Flags, []string{
		"-I" + in("include"), "-I", in("include"), "-L" + w.project, "-isystem", w.home, "--cuda-path=" + in("cuda"), "-include", in("prelude.h"),
		"-include", "opencl-c.h", "-I=sysroot", "-DDIR=a/b", "-lm", "-Xclang", "-Iraw", "-idirafter", in("after"),
		"-Xarch_device", "-I" + in("xarch"), "@" + in("more"), in("util.cl"), "--output-dir=out", "-ffile-prefix-map=a=b",
	})
	profile, library := got.Definitions[0].Profiles["amdgcn"], got.Definitions[0].Libraries["libclc"]
	wantEqual(t, "tools", profile.Tools, map[toolchains.Program]string{"ld.lld": in("ld"), "llvm-link": "llvm-link-22"})
	wantEqual(t, "the profile's flags", append(profile.Flags, profile.FlagsAppend...), []string{"-I" + in("a"), "-I" + in("b")})
	wantEqual(t, "pinned", library.Pinned, []string{in("pinned"), "{rocm-path}/clc"})
	wantEqual(t, "folders", library.Folders, []string{in("here/{arch}"), "under/a/prefix", "/absolute"})
}

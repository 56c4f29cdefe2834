package config

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tricc/tricc/toolchains"
)

func TestEncodingsAndLineEndings(t *testing.T) {
	const text = "# réglages\ntarget = \"amdgcn\"\nflags = [\n  \"-DNAME=Zoë\",\n]\n\n[profile.amdgcn]\nprocessor = \"gfx942\"\n"
	w := newWorld(t)
	w.write(w.projectFile(), text)
	want := w.load()
	wantEqual(t, "flags", want.Settings.Flags, []string{"-DNAME=Zoë"})

	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	w.must(err)
	for name, variant := range map[string]string{
		"CRLF": crlf, "BOM": "\ufeff" + text, "BOM and CRLF": "\ufeff" + crlf, "UTF-16": utf16, "no last newline": strings.TrimSpace(text),
	} {
		w.write(w.projectFile(), variant)
		wantEqual(t, name, w.load(), want)
	}
}

func TestNamesKeepCaseAndDots(t *testing.T) {
	w := newWorld(t)
	w.write(w.projectFile(), `
		[profile.Tile]
		inherits = "spirv64"
		flags = ["-DTile=1"]
		[profile.TILE]
		inherits = "spirv64"
		flags = ["-DTILE=2"]
		[profile."vulkan1.3"]
		inherits = "Tile"
		flags-append = ["-Dtile=3"]`)
	catalog, err := toolchains.Load(w.load().Settings.Definitions...)
	w.must(err)
	for name, want := range map[string][]string{"Tile": {"-DTile=1"}, "TILE": {"-DTILE=2"}, "vulkan1.3": {"-DTile=1", "-Dtile=3"}} {
		profile, err := catalog.Named(name)
		w.must(err)
		wantEqual(t, name, profile.Flags, want)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"\ntaget = 'amdgcn'", `:2: unknown key taget; did you mean "target"?`},
		{"Target = 'amdgcn'", `:1: unknown key Target; did you mean "target"?`},
		{"spirv_route = 'backend'", `:1: unknown key spirv_route; did you mean "spirv-route"?`},
		{"colour = true", ":1: unknown key colour; the keys here are build, cache, clang, flags, kernel, lib, library, processor,"},
		{"[cache]\ndri = 'x'", `:2: unknown key cache.dri; did you mean "dir"?`},
		{"[cache]\ntarget = 'amdgcn'", ":2: unknown key cache.target; a general setting must come before the first [table]"},
		{"\n[profiles.fast]\ninherits = 'amdgcn'", `:2: unknown key profiles; did you mean "profile"?`},
		{"[profile.fast]\ninherit = 'amdgcn'", `:2: unknown key profile.fast.inherit; did you mean "inherits"?`},
		{"[profile.vulkan1.3]\ninherits = 'vulkan'", `:1: unknown key profile.vulkan1.3; a name with a dot needs quotes, as in [profile."vulkan1.3"]`},
		{"[library.x]\nfiles = [{ name = ['x.bc'] }]", `:2: unknown key library.x.files.name; did you mean "names"?`},

		{"flags = '-O2 -g'", ":1: flags must be a list in [brackets], not a string"},
		{"flags = ['-O', 2]", ":1: entry 2 of flags must be a string, not a number"},
		{"verify = 'no'", ":1: verify must be true or false, not a string"},
		{"processor = 80", ":1: processor must be a string, not a number"},
		{"target = 2026-01-01", ":1: target must be a string, not a date"},
		{"cache = 'off'", ":1: cache must be a table, not a string"},
		{"[profile.amdgcn]\ntools = 'clang'", ":2: profile.amdgcn.tools must be a table, not a string"},
		{"[[profile]]\ninherits = 'amdgcn'", ":1: profile must be a table, not a list in [brackets]"},
		{"spirv-route = 'backnd'", `did you mean "backend"?`},
		{"[profile.x]\ntriple = 'amdgnc'", `:2: target triple "amdgnc": unknown architecture "amdgnc"; did you mean "amdgcn"?`},

		{"\n\ntarget = amdgcn", `:3: expected value but found "amdgcn"`},
		{"target = 'a'\ntarget = 'b'", ":2: Key 'target' has already been defined"},

		{"target = 'AMDGCN'", `: target triple "AMDGCN": unknown architecture "AMDGCN"; did you mean "amdgcn"?`},
		{"processor = 'gfx1003'", `did you mean "gfx1030"?`},
		{"[[library.x.files]]\nnames = 'a'\n[[library.x.files]]\nnames = ['b']", ".toml: entry 1 of library.x.files: library.x.files.names must be a list"},
		{"[profile.amdgnc]\nprocessor = 'gfx942'", `: profile.amdgnc: a new profile needs inherits, triple or match; did you mean "amdgcn"?`},
		{"[profile.x]\ninherits = 'nvptx46'", `: profile.x: inherits: unknown profile "nvptx46"; did you mean "nvptx64"?`},
	} {
		t.Run(c.text, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.projectFile(), c.text)
			w.wantError(w.env(), w.projectFile()+":", c.want)
		})
	}
}

func TestMistakeNamesItsOrigin(t *testing.T) {
	w := newWorld(t)
	w.wantError(w.env("TRICC_TARGET=nvptx46"), `TRICC_TARGET: target triple "nvptx46"`)
	w.write(w.userFile(), "processor = 'sm80'")
	w.wantError(w.env(), w.userFile()+": unknown processor", `did you mean "sm_80"?`)
	w.write(w.userFile(), "rots = []")
	w.wantError(w.env(), w.userFile()+`:1: unknown key rots; did you mean "roots"?`)
}

func TestFilesThatCannotBeRead(t *testing.T) {
	for want, create := range map[string]func(path string) error{
		"it is a folder":                  func(path string) error { return os.Mkdir(path, 0o755) },
		"it is a link that leads nowhere": func(path string) error { return os.Symlink("gone", path) },
		"it is a pipe, socket or device":  func(path string) error { return os.Symlink(os.DevNull, path) },
		"it is larger than 1 MiB":         func(path string) error { return os.WriteFile(path, make([]byte, maxFileSize+1), 0o644) },
	} {
		w := newWorld(t)
		w.must(create(w.projectFile()))
		w.wantError(w.env(), w.projectFile()+": cannot read settings: "+want)
	}
}

package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// schema lists the keys below a type of table, with * for a name of the user's choosing.
func schema(prefix string, t reflect.Type) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	switch {
	case kindOf(t) != aTable:
		return []string{prefix[1:]}
	case t.Kind() == reflect.Map:
		return schema(prefix+".*", t.Elem())
	}
	var keys []string
	for name, field := range fieldsOf(t) {
		keys = append(keys, schema(prefix+"."+name, field)...)
	}
	slices.Sort(keys)
	return keys
}

// A key cannot be added without deciding here whether a stranger may set it.
func TestEveryKeyIsGuardedOrHarmless(t *testing.T) {
	guarded := map[string]string{
		"clang":                  `clang = "./program"`,
		"roots":                  `roots = ["."]`,
		"flags":                  `flags = ["-fplugin=./x.so"]`,
		"cache.dir":              `cache.dir = "~"`,
		"cache.max-size":         `cache.max-size = "1B"`,
		"profile.*.triple":       `profile.amdgcn.triple = "amdgcn-amd-amdhsa-/../x"`,
		"profile.*.tools.*":      `profile.amdgcn.tools."ld.lld" = "sh"`,
		"profile.*.flags":        `profile.amdgcn.flags = ["-o", "x"]`,
		"profile.*.flags-append": `profile.amdgcn.flags-append = ["-MFx"]`,
		"build.output-dir":       `build.output-dir = "../x"`,
		"kernel.*.flags":         `kernel.k.flags = ["-o", "x"]`,
		"lib.*.flags":            `lib.e.flags = ["-o", "x"]`,
		"library.*.prefix":       `library.libclc.prefix = "{triple}/../@x"`,
		"library.*.pinned":       `library.libclc.pinned = ["{triple}/../@x"]`,
	}
	// The rest choose among known names, or name bitcode that is only read. An install checks each header itself.
	harmless := strings.Fields(`target processor verify spirv-route resident cache.enabled cache.verify
		build.targets build.container build.embed kernel.*.sources kernel.*.targets kernel.*.variants.* kernel.*.libraries
		lib.*.sources lib.*.targets lib.*.libraries lib.*.headers
		profile.*.summary profile.*.inherits profile.*.match profile.*.processor profile.*.spirv-route
		profile.*.extensions profile.*.extensions-append
		profile.*.libraries.name profile.*.libraries.libraries profile.*.libraries.extensions
		library.*.inherits library.*.supplement library.*.folders library.*.pkg-config library.*.unlinked library.*.install library.*.install-on.*
		library.*.files.names library.*.files.optional library.*.files.why library.*.files.variant`)
	decided := slices.Concat(slices.Collect(maps.Keys(guarded)), harmless, []string{"trusted"}, slices.Collect(maps.Keys(usersOwn())))
	slices.Sort(decided)
	wantEqual(t, "keys", decided, schema("", reflect.TypeFor[layer]()))

	for key, text := range guarded {
		t.Run(key, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.projectFile(), text)
			named, _, _ := strings.Cut(text, " ")
			w.wantError(w.env(), "only a trusted file may set", strings.TrimSuffix(named, `."ld.lld"`), w.userFile(), "TRICC_TRUSTED")
			w.load(w.trust())
			if table, _, _ := strings.Cut(key, "."); table == "build" || table == "kernel" || table == "lib" {
				return // the user's file has no such table
			}

			w.must(os.Remove(w.projectFile()))
			w.write(w.userFile(), text)
			w.load()
		})
	}
}

func TestNamesCannotSpellPaths(t *testing.T) {
	for text, want := range map[string]string{
		`profile."../x".inherits = "amdgcn"`: "only a trusted file may set the name of a profile",
		`library."../x".inherits = "libclc"`: "only a trusted file may set the name of a library",
		`library.libclc.pkg-config = "../x"`: "not the path",
		`target = "amdgcn-amd-amdhsa-/../x"`: "unknown part",
		`processor = "gfx90a/../x"`:          "unknown processor",
	} {
		w := newWorld(t)
		w.write(w.projectFile(), text)
		w.wantError(w.env(), want, "../x")
	}
}

func flagsFile(words string) string {
	return "flags = ['" + strings.Join(strings.Fields(words), "', '") + "']"
}

func TestFlagsThatNeedTrust(t *testing.T) {
	w := newWorld(t)
	for _, words := range []string{
		// These run or load a program.
		"-fplugin=x.so", "-fpass-plugin=x.so", "-Xclang -load", "-Xclang=-load", "-mllvm -load=x.so", "-Wl,-plugin,x.so", "-Wp,-load,x.so",
		"-Wa,-x", "-Xlinker -O2", "-Xcuda-ptxas -O2", "-Xarch_device -O2", "-B.", "-fuse-ld=x", "--ld-path=x", "--gcc-toolchain=.",
		"--cuda-path=.", "--ptxas-path=x", "--rocm-path=.", "--rocm-device-lib-path=.", "-resource-dir .", "-ccc-install-dir .", "--sysroot=.",
		// These write a file.
		"-o x", "-ox", "--output=x", "--output-dir=x", "-MD", "-MF x", "-MJ x", "-save-temps", "-save-stats", "-ftime-trace", "-ftime-trace=x",
		"-fsave-optimization-record", "-foptimization-record-file=x", "--serialize-diagnostics x", "-gen-cdb-fragment-path x", "-gen-reproducer",
		"-gsplit-dwarf", "-fproc-stat-report=x", "-fcrash-diagnostics-dir=x", "-fmodules", "-working-directory x",
		// These bring in options from elsewhere.
		"@x", "--config=x", "--config x", "-D@x", "-D @x", "-U@x", "-I @x", "-l@x", "-L=/../@x", "-include-pch x", "-mcpu=@x",
		// These would change the meaning of the words after them.
		"-D -o", "--", "-lazy_library x", "-x c", "k.cl", "-", "-O../x", "--target=../x",
	} {
		w.write(w.projectFile(), flagsFile("-O2 "+words))
		t.Run(words, func(t *testing.T) {
			world{t, w.home, w.project}.wantError(w.env(), `only a trusted file may set "`+strings.Fields(words)[0])
		})
	}
}

func TestEverydayFlagsNeedNoTrust(t *testing.T) {
	const words = "-O2 -g -w -Wall -Werror=vla -Wno-#warnings -cl-std=CL2.0 -cl-fast-relaxed-math -DN=4 -D PATH=a/b,c -UX " +
		"-I/a -isystem /b -idirafter /d -imacros opencl-c.h -include opencl-c.h -L/c -lm -fno-builtin -mno-cumode -gno-column-info -ffp-contract=off " +
		"--target=amdgcn -mcpu=gfx90a:xnack+ -fdenormal-fp-math=ieee,ieee"
	w := newWorld(t)
	w.write(w.projectFile(), flagsFile(words))
	wantEqual(t, "flags", w.load().Settings.Flags, strings.Fields(words))
}

func TestMistypedFlagAsksForNoTrust(t *testing.T) {
	w := newWorld(t)
	for words, want := range map[string]string{"-cl-mad-enabel": `did you mean "-cl-mad-enable"`, "-D": "needs a value", "-include": "needs a value"} {
		w.write(w.projectFile(), flagsFile(words))
		w.wantError(w.env(), w.projectFile()+": flags: ", want)
	}
}

func TestOptingIn(t *testing.T) {
	w := newWorld(t)
	w.write(w.projectFile(), "clang = 'mine'")
	link := filepath.Join(w.mkdir(w.home), "link")
	w.must(os.Symlink(w.project, link))

	for _, folder := range []string{w.project, filepath.Dir(w.project), link, "~/link"} {
		w.write(w.userFile(), "")
		byVariable := w.load("TRICC_TRUSTED=/missing:" + folder)
		w.write(w.userFile(), fmt.Sprintf("trusted = [%q]", folder))
		for _, got := range []Config{byVariable, w.load()} {
			wantEqual(t, "clang", got.Settings.Clang, "mine")
			wantEqual(t, "the project's file", got.Files[1], File{Path: w.projectFile(), Kind: Project, Found: true, Trusted: true})
		}
	}

	w.write(w.userFile(), "trusted = ['']")
	for _, folder := range []string{":", w.mkdir(filepath.Join(w.project, "src")), w.mkdir(strings.TrimSuffix(w.project, "ject"))} {
		w.wantError(w.env("TRICC_TRUSTED="+folder), "only a trusted file may set clang")
	}
}

func TestCheckoutCannotTrustItself(t *testing.T) {
	w := newWorld(t)
	w.write(w.projectFile(), "trusted = ['.']\nclang = 'mine'")
	w.wantError(w.env(), "a project's file cannot set trusted")
	w.wantError(w.env(w.trust()), "a project's file cannot set trusted")

	w.write(w.projectFile(), "clang = 'mine'")
	for _, folder := range []string{"tricc", ".config/tricc"} {
		w.write(filepath.Join(w.project, folder, "config.toml"), "trusted = ['/']")
	}
	t.Chdir(w.project)
	w.wantError([]string{"HOME=.", "XDG_CONFIG_HOME=."}, "only a trusted file may set clang")
}

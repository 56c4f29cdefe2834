package toolchains

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	oldestLLVM    = 15 // the first with opaque pointers by default
	preferredLLVM = 22 // what install commands name
	newestLLVM    = 40 // bounds the names tried, which is quicker than listing /usr/bin
)

// IsTested reports a release of LLVM with which the tests run, and whose errata are therefore known.
func IsTested(release int) bool { return slices.Contains([]int{15, 19, 22, 23}, release) }

// InstallClang returns a command that installs a tested release.
func InstallClang() string { return Clang.install(preferredLLVM) }

// A Compiler is one installed clang.
type Compiler struct {
	Tool
	Major int `json:"major"`
	// InstalledDir holds the rest of its release.
	InstalledDir string `json:"installed_dir"`
	ResourceDir  string `json:"resource_dir"`
	// HasSPIRV reports a SPIR-V back end, which distributions enable from LLVM 20.
	HasSPIRV bool `json:"has_spirv"`
}

// compilers yields each clang in turn: the tested releases and then the others, each by folders in
// search order, and in a folder the newest first.
// It probes one only when the caller has turned down those before it.
func (m Machine) compilers(ctx context.Context, chosen string) iter.Seq2[Compiler, error] {
	return func(yield func(Compiler, error) bool) {
		folders := m.ProgramFolders()
		if chosen != "" {
			path, err := m.locate(Clang, chosen, folders)
			if err != nil {
				yield(Compiler{}, err)
				return
			}
			yield(m.probe(ctx, path))
			return
		}
		var seen []string
		for _, tested := range []bool{true, false} {
			for _, folder := range folders {
				for _, found := range m.compilersIn(ctx, folder, tested) {
					if slices.ContainsFunc(seen, func(other string) bool { return m.Survey.RealPath(other) == m.Survey.RealPath(found.path) }) {
						continue
					}
					seen = append(seen, found.path)
					if !yield(m.probe(ctx, found.path)) {
						return
					}
				}
			}
		}
		if seen == nil {
			yield(Compiler{}, fmt.Errorf("found no clang\n  not in %s\n  to get it: %s, or set TRICC_CLANG", listOrNone(folders), Clang.install(preferredLLVM)))
		}
	}
}

type candidate struct {
	path  string
	major int
}

func (m Machine) compilersIn(ctx context.Context, folder string, tested bool) (found []candidate) {
	stem := filepath.Join(folder, string(Clang))
	for major := newestLLVM; major >= oldestLLVM; major-- {
		if IsTested(major) != tested {
			continue
		}
		if path, ok := m.program(stem + "-" + strconv.Itoa(major)); ok {
			found = append(found, candidate{path, major})
		}
	}
	// One that is too old or broken comes last, where it serves to explain the failure.
	if path, ok := m.program(stem); ok {
		version, _ := m.version(ctx, path)
		if major := majorOf(version); IsTested(major) == tested {
			found = append(found, candidate{path, major})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return b.major - a.major })
	return found
}

func (m Machine) probe(ctx context.Context, path string) (Compiler, error) {
	var answers [3]string
	for i, question := range [...]string{"--version", "-print-resource-dir", "-print-targets"} {
		var err error
		if answers[i], err = m.Ask(ctx, path, question); err != nil {
			return Compiler{}, fmt.Errorf("%s does not work as a compiler: %w", path, err)
		}
		if i == 0 && !strings.Contains(answers[0], "clang version") {
			return Compiler{}, fmt.Errorf("%s is not clang, to judge by its --version; set TRICC_CLANG to one that is", path)
		}
	}
	c := Compiler{
		Tool:        Tool{Name: Clang, Path: path, Version: versionIn(answers[0])},
		ResourceDir: strings.TrimSpace(answers[1]),
		HasSPIRV:    strings.Contains(answers[2], "spirv64"),
	}
	c.Major = majorOf(c.Version)
	if c.Major < oldestLLVM {
		return c, fmt.Errorf("%s is clang %s, and tricc needs %d or later\n  to get it: %s", path, c.Version, oldestLLVM, Clang.install(preferredLLVM))
	}
	// Only the compiler knows where a wrapper script leads, and only the resource folder
	// tells that in every release: it is always PREFIX/lib/clang/VERSION.
	if home := filepath.Join(c.ResourceDir, "..", "..", "..", "bin"); filepath.IsAbs(home) {
		if _, ok := m.program(filepath.Join(home, string(Clang))); ok {
			c.InstalledDir = home
			return c, nil
		}
	}
	c.InstalledDir = filepath.Dir(m.Survey.RealPath(path))
	return c, nil
}

func (m Machine) version(ctx context.Context, path string) (string, error) {
	text, err := m.Ask(ctx, path, "--version")
	return versionIn(text), err
}

// versionIn finds the first dotted number in a banner: "22.1.8", "v2023.1" or "V12.9.86".
func versionIn(banner string) string {
	for word := range strings.FieldsSeq(banner) {
		word = strings.TrimRight(strings.TrimLeft(word, "vV"), ",")
		if strings.Contains(word, ".") && majorOf(word) > 0 {
			return word
		}
	}
	return ""
}

func majorOf(version string) int {
	digits, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(digits)
	return major
}

func listOrNone(folders []string) string {
	return cmp.Or(strings.Join(folders, ", "), "any folder, as PATH names none that exists")
}

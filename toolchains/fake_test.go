package toolchains

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tricc/tricc/target"
)

// A fakeMachine is a temporary folder of programs that never run. Each holds the banner
// that it would print. Paths in its methods' arguments and results start from that folder.
type fakeMachine struct {
	t     *testing.T
	root  string
	roots []string
	env   map[string]string
	// asked holds the programs that were asked about themselves.
	asked map[string]bool
}

func newMachine(t *testing.T) *fakeMachine {
	m := &fakeMachine{t: t, root: Machine{}.Survey.RealPath(t.TempDir()), env: map[string]string{}, asked: map[string]bool{}}
	m.set("PATH", "usr/local/bin", "usr/bin")
	return m
}

func (m *fakeMachine) path(name string) string { return filepath.Join(m.root, name) }

func (m *fakeMachine) relative(text string) string { return strings.ReplaceAll(text, m.root+"/", "") }

func (m *fakeMachine) set(variable string, folders ...string) {
	for i, folder := range folders {
		folders[i] = m.path(folder)
	}
	m.env[variable] = strings.Join(folders, string(os.PathListSeparator))
}

func (m *fakeMachine) mkdir(names ...string) {
	for _, name := range names {
		must(m.t, os.MkdirAll(m.path(name), 0o755))
	}
}

// program installs a tool. One with no banner fails when it is asked for its version.
func (m *fakeMachine) program(name, banner string) {
	m.mkdir(filepath.Dir(name))
	must(m.t, os.WriteFile(m.path(name), []byte(banner), 0o755))
}

func (m *fakeMachine) link(name, to string) {
	m.mkdir(filepath.Dir(name))
	must(m.t, os.Symlink(m.path(to), m.path(name)))
}

// clang installs a compiler that belongs to the release under prefix.
func (m *fakeMachine) clang(name, prefix string, major int) {
	resources := fmt.Sprint(prefix, "/lib/clang/", major)
	m.mkdir(resources)
	m.program(name, fmt.Sprintf("Debian clang version %d.1.0 (1)\n%s", major, m.path(resources)))
}

// debian installs a release of clang and of some other tools as Debian does.
func (m *fakeMachine) debian(major int, tools ...string) {
	prefix := fmt.Sprint("usr/lib/llvm-", major)
	m.clang(prefix+"/bin/clang", prefix, major)
	for _, tool := range tools {
		m.program(prefix+"/bin/"+tool, llvmBanner(major))
	}
	for _, tool := range append(tools, "clang") {
		m.link(fmt.Sprint("usr/bin/", tool, "-", major), prefix+"/bin/"+tool)
	}
}

func llvmBanner(major int) string {
	return fmt.Sprintf("LLVM (http://llvm.org/):\n  LLVM version %d.1.0", major)
}

func (m *fakeMachine) ask(_ context.Context, program string, args ...string) (string, error) {
	m.asked[m.relative(program)] = true
	text, err := os.ReadFile(program)
	if err != nil || len(text) == 0 {
		return "", errors.New("exit status 127")
	}
	if _, resources, _ := strings.Cut(string(text), "\n"); args[0] == "-print-resource-dir" {
		return resources + "\n", nil
	}
	return string(text), nil
}

func (m *fakeMachine) machine() Machine {
	machine := Machine{Sysroot: m.root, Getenv: func(name string) string { return m.env[name] }, Ask: m.ask}
	for _, root := range m.roots {
		machine.Roots = append(machine.Roots, m.path(root))
	}
	return machine
}

// A request is a target, such as "amdgcn gfx90a", with the user's settings and the text of a TOML file.
type request struct {
	target string
	Settings
	definitions string
}

// each passes a toolchain or error for each compiler to yield, until that returns false.
func (r request) each(t *testing.T, m Machine, yield func(*Toolchain, error) bool) {
	t.Helper()
	catalog := mustLoad(t, r.definitions)
	triple, processor, _ := strings.Cut(r.target, " ")
	resolution, err := catalog.Resolve(triple)
	must(t, err)
	profile, err := catalog.Match(resolution.Triple)
	must(t, err)
	resolved, err := target.Resolve(target.Query{Triple: resolution.Triple, Processor: processor})
	must(t, err)
	catalog.Toolchains(t.Context(), m, resolved, profile, r.Settings)(yield)
}

func (m *fakeMachine) first(r request) (first *Toolchain, err error) {
	m.t.Helper()
	r.each(m.t, m.machine(), func(tc *Toolchain, fault error) bool {
		first, err = tc, fault
		return false
	})
	return first, err
}

func (m *fakeMachine) toolchain(r request) *Toolchain {
	m.t.Helper()
	tc, err := m.first(r)
	must(m.t, err)
	return tc
}

func (m *fakeMachine) wantError(err error, parts ...string) {
	m.t.Helper()
	if err != nil {
		err = errors.New(m.relative(err.Error()))
	}
	wantError(m.t, err, parts...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

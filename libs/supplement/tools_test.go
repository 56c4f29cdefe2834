package supplement

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

// A setup is one LLVM release, with its libraries, compiling for one GPU.
type setup struct {
	release int
	gpu
}

func (s setup) String() string { return fmt.Sprintf("clang%d-%s", s.release, s.name) }

// each runs a test for every setup, in parallel.
func each(t *testing.T, setups []setup, test func(*testing.T, *workspace)) {
	t.Parallel()
	for _, s := range setups {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			test(t, &workspace{s, t, t.TempDir()})
		})
	}
}

// A workspace runs a setup's tools in a folder of its own.
type workspace struct {
	setup
	t   *testing.T
	dir string
}

func (w *workspace) write(name, text string) string {
	w.t.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return name
}

func (w *workspace) run(program string, args ...string) string {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s: %v\n%.3000s", cmd, err, stderr.Bytes())
	}
	return string(out)
}

// llvm runs a tool of the setup's release.
func (w *workspace) llvm(tool string, args ...string) string {
	w.t.Helper()
	program := fmt.Sprintf("%s-%d", tool, w.release)
	if _, err := exec.LookPath(program); err != nil {
		w.t.Skip("missing tool:", program)
	}
	return w.run(program, args...)
}

func (w *workspace) clang(args ...string) string {
	w.t.Helper()
	return w.llvm("clang", slices.Concat(w.flags, args)...)
}

// installed returns the path of a file that matches an absolute pattern, or one under TRICC_TEST_TOOLS.
func (w *workspace) installed(pattern string) string {
	w.t.Helper()
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), pattern)
	}
	paths, _ := filepath.Glob(pattern)
	if paths == nil {
		w.t.Skip("missing tool:", pattern)
	}
	return paths[0]
}

func (w *workspace) libclc() string {
	w.t.Helper()
	if w.release < 22 {
		return w.installed(fmt.Sprintf("libclc-%d/usr/lib/clc/%s", w.release, w.libclcName))
	}
	return w.installed("/usr/lib/clc/" + w.libclcName)
}

func (w *workspace) rocmLibraries() []string {
	w.t.Helper()
	names := append(strings.Fields(`opencl ocml ockl oclc_daz_opt_off oclc_unsafe_math_off oclc_finite_only_off
		oclc_correctly_rounded_sqrt_off`), w.rocmControls...)
	var paths []string
	for _, name := range names {
		paths = append(paths, w.installed(w.rocm+"/"+name+".bc"))
	}
	return paths
}

// frontEnd compiles OpenCL C to bitcode that is not yet optimised.
func (w *workspace) frontEnd(file string, flags ...string) string {
	w.t.Helper()
	output := filepath.Base(file) + ".bc"
	w.clang(append(flags, "-nostdlibinc", "-O2", "-Xclang", "-disable-llvm-passes", "-fvisibility=default",
		"-emit-llvm", "-c", "-x", "cl", file, "-o", output)...)
	return output
}

// unit compiles a unit as the driver does, but refuses any warning.
func (w *workspace) unit(name string) string {
	w.t.Helper()
	source, _ := Source(name)
	machine := target.Target{Family: target.AMDGPU}
	if w.isNVIDIA() {
		machine.Family = target.NVPTX
	}
	workarounds := errata.For(machine, map[errata.Tool]int{Overrides(name): w.release})
	flags := slices.Concat(w.defines, workarounds.Supplement(), []string{"-cl-std=CL3.0", "-Xclang", "-cl-ext=+all", "-Wall", "-Werror"})
	return w.frontEnd(w.write(name+".cl", string(source)), flags...)
}

// libraries returns the device libraries in link order.
func (w *workspace) libraries() []string {
	w.t.Helper()
	switch {
	case w.isNVIDIA():
		return []string{w.unit("nvptx-builtins"), w.libclc(), w.unit("nvptx-libdevice")}
	case w.rocm != "":
		return append([]string{w.unit("amdgcn-rocm")}, w.rocmLibraries()...)
	}
	return []string{w.unit("amdgcn-builtins"), w.libclc()}
}

// link adds to a module what it needs from each library in turn.
func (w *workspace) link(module string, libraries []string) string {
	w.t.Helper()
	output := "linked-" + module
	w.llvm("llvm-link", slices.Concat([]string{"--only-needed", "--internalize", "-o", output, module}, libraries)...)
	return output
}

// undefined lists the functions that a module or object lacks, other than LLVM's intrinsics.
func (w *workspace) undefined(file string) []string {
	w.t.Helper()
	names := strings.FieldsFunc(w.llvm("llvm-nm", "--undefined-only", "--demangle", "-j", file),
		func(r rune) bool { return r == '\n' })
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "llvm.") })
}

package execution

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A build is command lines that lead from some files to an artifact.
type build struct {
	// steps each start with any variables that they need. $tools is TRICC_TEST_TOOLS.
	steps    []string
	files    map[string][]byte
	artifact string
	roots    []string // folders of TRICC_TEST_TOOLS to search as well
	seconds  string   // if set, the processor time after which a tool is taken to hang
	quiet    bool     // a warning is a failure
}

// run works in a folder of its own, which "go test -artifacts" keeps. It skips the test if a tool is missing.
func (b build) run(ctx context.Context, t *testing.T) ([]byte, error) {
	t.Helper()
	return remembered(t, fmt.Sprint(b.steps, b.files, b.roots), func() ([]byte, error) {
		folder, err := os.MkdirTemp(t.ArtifactDir(), "")
		if err != nil {
			return nil, err
		}
		for name, data := range b.files {
			if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
				return nil, err
			}
		}
		for _, step := range b.steps {
			process := b.command(ctx, t, step)
			process.Dir = folder
			if output, err := process.CombinedOutput(); err != nil || b.quiet && len(output) > 0 {
				return nil, fmt.Errorf("%s: %v\n%.2000s", process, process.ProcessState, output)
			}
		}
		return os.ReadFile(filepath.Join(folder, b.artifact))
	})
}

func (b build) command(ctx context.Context, t *testing.T, step string) *exec.Cmd {
	t.Helper()
	words, env := strings.Fields(step), cleanEnvironment()
	for n, word := range words {
		if before, after, ok := strings.Cut(word, "$tools"); ok {
			words[n] = before + need(t, toolsFolder(t)+after)
		}
	}
	var roots []string
	for name, value, ok := strings.Cut(words[0], "="); ok && !strings.Contains(name, "/"); name, value, ok = strings.Cut(words[0], "=") {
		switch name {
		case "TRICC_ROOTS":
			roots = append(roots, value)
		case "TRICC_CLANG":
			findProgram(t, value)
		}
		env, words = append(env, words[0]), words[1:]
	}
	for _, name := range b.roots {
		roots = append(roots, need(t, filepath.Join(toolsFolder(t), name)))
	}
	words[0] = findProgram(t, words[0])
	if b.seconds != "" {
		words = append([]string{"prlimit", "--core=0", "--cpu=" + b.seconds}, words...)
	}
	process := exec.CommandContext(ctx, words[0], words[1:]...)
	process.Env = slices.Concat(env, []string{"TRICC_ROOTS=" + strings.Join(roots, ":")})
	return process
}

// cleanEnvironment lets no setting of the user's change what is tested.
func cleanEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TRICC_") || strings.HasPrefix(v, "CONDA_PREFIX=") })
	return append(env, "TRICC_CACHE=off", "TRICC_CACHE_DIR="+filepath.Join(scratch, "cache"), "XDG_CONFIG_HOME="+scratch)
}

// load builds, and hands the artifact to a device until the test ends, if there is one to run it.
func (b build) load(t *testing.T, d device) runner.Module {
	t.Helper()
	artifact, err := b.run(t.Context(), t)
	if err != nil {
		t.Fatal(err)
	}
	if d.runner == nil {
		return nil
	}
	module, err := d.runner.Load(t.Context(), runner.Program{Artifact: artifact})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = module.Close() })
	return module
}

// filesIn reads the files of a folder, and none below it.
func filesIn(t *testing.T, folder string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(folder)
	files := make(map[string][]byte)
	for _, entry := range entries {
		if err == nil && !entry.IsDir() {
			files[entry.Name()], err = os.ReadFile(filepath.Join(folder, entry.Name()))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// builder returns the function that takes a program of the suite to its artifact.
func (w way) builder(t *testing.T) buildFunc {
	return func(ctx context.Context, program suite.Program) (runner.Program, error) {
		b := build{files: map[string][]byte{"k.cl": []byte(program.Source(suite.Subject))}, artifact: w.artifact}
		for _, step := range w.steps {
			b.steps = append(b.steps, strings.ReplaceAll(step, "$std", program.Standard.Option()))
		}
		artifact, err := b.run(ctx, t)
		// Intel's runtime finds the C11 atomics only when it is told the standard.
		return runner.Program{Artifact: artifact, Options: program.Standard.Option()}, err
	}
}

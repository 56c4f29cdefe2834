package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A Preprocessor asks the compiler what a job depends on, where the text of a source leaves that in doubt.
type Preprocessor struct {
	// Locate turns a path of the plan into one that can be opened.
	Locate func(path string) string
	// Run runs a job that is no part of the plan, and shows none of its messages.
	Run func(plan.Job) (runner.Messages, error)
}

// NewPreprocessor returns one that runs on this machine.
func NewPreprocessor(ctx context.Context, w *runner.Workspace) Preprocessor {
	return Preprocessor{w.Path, func(job plan.Job) (runner.Messages, error) { return w.Do(ctx, runner.Local{}, job) }}
}

// preprocess runs only that part of a job that reads a source, and writes none of the job's own outputs.
func (w Preprocessor) preprocess(job plan.Job, options ...plan.Word) (runner.Messages, error) {
	rule := fullRule(job)
	// These win over the job's own action, output and rule.
	words := job.Args.Add("-E", "-w", "-o", os.DevNull)
	if job.Tool.Name == toolchains.Clang {
		words = words.AddPath(plan.OutputFile, "-Qunused-arguments", "-Xclang", "-sys-header-deps", "-Xclang", "-dependency-file", "-Xclang", rule)
	} else {
		words = words.AddPath(plan.OutputFile, "-MF", rule)
	}
	if w.absentHeaders(job) != nil {
		words = words.Add("-Xclang", "-MG")
	}
	job.Args, job.Outputs, job.Headers, job.Failure = slices.Concat(words, options), nil, nil, ""
	return w.Run(job)
}

// absentHeaders returns those that a job has done without, as they were spelt.
func (w Preprocessor) absentHeaders(job plan.Job) []string {
	if list, _ := os.ReadFile(w.Locate(job.Headers.Absent())); len(list) > 0 {
		return strings.Split(string(list), "\n")
	}
	return nil
}

func fullRule(job plan.Job) string { return job.Headers.Rule + ".all" }

// ListFiles returns a rule with each name by which a job reads or finds a file, the system's included.
func (w Preprocessor) ListFiles(job plan.Job) ([]byte, error) {
	if _, err := w.preprocess(job); err != nil {
		return nil, errors.New("it cannot be preprocessed")
	}
	return readFile(w.Locate(fullRule(job)))
}

// checkNotFormed fails if a job's macros make one of some names, by ## or within the operand of _Pragma.
//
// Each use of a poisoned name is an error that no option or pragma can silence, unlike -Wdate-time.
// Clang goes on after it, and says of a name that stands in no file that it is in its scratch space.
func (w Preprocessor) checkNotFormed(job plan.Job, names []string) error {
	if len(names) == 0 || job.Tool.Name != toolchains.Clang {
		return nil
	}
	poison := job.Headers.Rule + ".poison"
	if err := os.WriteFile(w.Locate(poison), []byte("#pragma clang poison "+strings.Join(names, " ")+"\n"), 0o666); err != nil {
		return err
	}
	job.Args = slices.Concat(plan.Words{}.AddPath(plan.InputFile, "-imacros", poison), job.Args)
	m, err := w.preprocess(job, plan.Literals("-Wno-fatal-errors", "-ferror-limit=0", "-fmacro-backtrace-limit=0", "-fno-caret-diagnostics")...)
	switch {
	case strings.Contains(m.Stderr, "<scratch space>"):
		return fmt.Errorf("%s has macros put together %s", job.Subject, strings.Join(names, " or "))
	case errors.Is(err, runner.ErrDiagnosed) && !strings.Contains(m.Stderr, "fatal error"):
		return nil
	}
	return err
}

// includeDirectives returns each #include that a job obeys, with its macros expanded.
func (w Preprocessor) includeDirectives(job plan.Job) (directives []byte, err error) {
	path := job.Headers.Rule + ".includes"
	if _, err := w.preprocess(job, plan.Words{}.AddPath(plan.OutputFile, "-dI", "-o", path)...); err != nil {
		return nil, err
	}
	text, err := readFile(w.Locate(path))
	for line := range cppscan.LinesWith(text, "/* clang -E -dI */") {
		directives = append(append(directives, line...), '\n')
	}
	return directives, err
}

// CheckPlain refuses a job that has a use for the clock, the times of files, or #embed, given all that it reads.
func (w Preprocessor) CheckPlain(job plan.Job, contents map[string][]byte) error {
	files := []cppscan.File{cppscan.OptionsOf(job)}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, cppscan.NewFile(name, contents[name]))
	}
	for _, file := range files {
		if cppscan.Check(file, false) != nil {
			return fmt.Errorf("%s may use the date or time, or #embed", file.Name)
		}
	}
	return w.checkNotFormed(job, cppscan.HiddenNames(cppscan.CodeOf(files), false))
}

package cache

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// ErrDiagnosed marks a failure that the tool has already explained to the user.
var ErrDiagnosed = errors.New("see its messages")

// A Workplace is where the jobs of a plan run. Where the text of a source leaves in doubt what a job
// depends on, the compiler is asked there, by another run of its preprocessor.
type Workplace struct {
	// Locate turns a path of the plan into one that can be opened.
	Locate func(path string) string
	// Run runs a job that is no part of the plan, and shows none of its messages.
	Run func(plan.Job) (Messages, error)
}

// preprocess runs only that part of a job that reads a source, and writes none of the job's own outputs.
func (w Workplace) preprocess(job plan.Job, options ...string) (Messages, error) {
	rule := fullRule(job)
	// These win over the job's own action, output and rule.
	own := []string{"-E", "-w", "-o", os.DevNull, "-MF", rule}
	if job.Tool.Name == toolchains.Clang {
		own = []string{"-E", "-w", "-Qunused-arguments", "-o", os.DevNull, "-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang", "-sys-header-deps"}
	}
	job.Args, job.Outputs, job.Headers, job.Failure = slices.Concat(job.Args, own, options), nil, nil, ""
	return w.Run(job)
}

func fullRule(job plan.Job) string { return job.Headers.Rule + ".all" }

// ListFiles returns a rule with each name by which a job reads or finds a file, the system's included.
func (w Workplace) ListFiles(job plan.Job) ([]byte, error) {
	if _, err := w.preprocess(job); err != nil {
		return nil, errors.New("it cannot be preprocessed")
	}
	return readFile(w.Locate(fullRule(job)))
}

// checkNotFormed fails if a job's macros make one of some names, by ## or within the operand of _Pragma.
//
// Each use of a poisoned name is an error that no option or pragma can silence, unlike -Wdate-time.
// Clang goes on after it, and says of a name that stands in no file that it is in its scratch space.
func (w Workplace) checkNotFormed(job plan.Job, names []string) error {
	if len(names) == 0 || job.Tool.Name != toolchains.Clang {
		return nil
	}
	poison := job.Headers.Rule + ".poison"
	if err := os.WriteFile(w.Locate(poison), []byte("#pragma clang poison "+strings.Join(names, " ")+"\n"), 0o666); err != nil {
		return err
	}
	job.Args = append([]string{"-imacros", poison}, job.Args...)
	m, err := w.preprocess(job, "-Wno-fatal-errors", "-ferror-limit=0", "-fmacro-backtrace-limit=0", "-fno-caret-diagnostics")
	switch {
	case strings.Contains(m.Said, "<scratch space>"):
		return fmt.Errorf("%s has macros put together %s", job.Subject, strings.Join(names, " or "))
	case errors.Is(err, ErrDiagnosed) && !strings.Contains(m.Said, "fatal error"):
		return nil
	}
	return err
}

// includeDirectives returns each #include that a job obeys, with its macros expanded.
func (w Workplace) includeDirectives(job plan.Job) (directives []byte, err error) {
	path := job.Headers.Rule + ".includes"
	if _, err := w.preprocess(job, "-dI", "-o", path); err != nil {
		return nil, err
	}
	text, err := readFile(w.Locate(path))
	for line := range linesWith(text, "/* clang -E -dI */") {
		directives = append(append(directives, line...), '\n')
	}
	return directives, err
}

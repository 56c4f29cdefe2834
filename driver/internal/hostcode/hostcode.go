// Package hostcode keeps the host's part of a CUDA or HIP source from failing the build of the device's.
//
// Clang checks all of a source, whichever side it compiles. So once a compile has failed, the source is
// preprocessed into a [unit], without the headers that are absent, and a [pruner] cuts the host's code down to
// what may instantiate device code. That is compiled, and cut further where clang still finds errors. Those that
// no cut removes are the device's, and are shown as clang words them for the source itself.
package hostcode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/plan"
)

// Executor returns one that tries again without the host's code where next fails.
func Executor(next runner.Executor) runner.Executor { return executor{next} }

type executor struct{ runner.Executor }

func (e executor) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	messages, failure := e.compile(ctx, t)
	if t.HasHostCode && errors.Is(failure, runner.ErrDiagnosed) && headers.RedefinesReference(messages.Stderr) {
		again := *t
		again.Args = slices.Clone(t.Args).Add(headers.NoReferences)
		return e.compile(ctx, &again)
	}
	return messages, failure
}

func (e executor) compile(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	messages, failure := e.attempt(ctx, t)
	if !t.HasHostCode || !errors.Is(failure, runner.ErrDiagnosed) {
		return messages, failure
	}
	r := &retry{ctx: ctx, next: e.Executor, Task: t, first: messages.Stderr}
	shown, err := r.run()
	switch {
	case errors.Is(err, errBeyondHelp):
		return messages, failure
	case errors.Is(err, runner.ErrDiagnosed):
		return runner.Messages{Stderr: runner.WithHints(t.Job, shown)}, failure
	}
	return runner.Messages{Stderr: shown}, err
}

// errBeyondHelp leaves the first failure as it is.
var errBeyondHelp = errors.New("the failure is not that of host code")

// A retry follows a failed job.
type retry struct {
	ctx  context.Context
	next runner.Executor
	*runner.Task
	// first is what the job said.
	first string
	// headers are those that were not found, and lenient the options with which clang goes on without them.
	headers []absentHeader
	lenient plan.Words
	*unit
}

func (r *retry) scratch(extension string) string {
	return fmt.Sprint(plan.Scratch, "device+", r.Index, extension)
}

func (r *retry) read(path string) (string, bool) {
	data, err := os.ReadFile(r.Workspace.Path(path))
	return string(data), err == nil
}

func (r *retry) write(path, text string) error {
	return os.WriteFile(r.Workspace.Path(path), []byte(text), 0o666)
}

// clang runs the job with other arguments.
func (r *retry) clang(stdin string, args ...plan.Words) (string, error) {
	job := r.Job
	job.Args, job.Stdin = slices.Concat(args...).Add("-Qunused-arguments"), stdin
	job.Outputs, job.Headers, job.Hints = nil, nil, nil
	m, err := r.Workspace.Do(r.ctx, r.next, job)
	return m.Stderr, err
}

// without returns the job's arguments less some options.
func (r *retry) without(options ...string) plan.Words {
	return slices.DeleteFunc(slices.Clone(r.Args), func(word plan.Word) bool { return slices.Contains(options, word.String()) })
}

// listTo has clang list the headers in another file than the job's.
func (r *retry) listTo(rule string) plan.Words {
	return plan.Literals("-Xclang", "-MT", "-Xclang", "headers").AddPath(plan.OutputFile, "-Xclang", "-dependency-file", "-Xclang", rule)
}

// run returns what is to be shown.
func (r *retry) run() (string, error) {
	warnings, err := r.preprocess()
	if err != nil {
		return warnings, err
	}
	p := prune(r.unit, findings{})
	if o := objectionTo(p, r.headers, r.readSource); o.reason != "" {
		return r.notFound(o.header, o.reason), runner.ErrDiagnosed
	}
	var shown string
	switch {
	case !slices.Contains(r.Args.Strings(), "-E"):
		shown, err = r.compile(p)
	case len(r.headers) > 0:
		shown, err = r.clang(r.Stdin, r.Args, r.lenient)
		warnings = ""
	default:
		err = errBeyondHelp
	}
	if err != nil {
		return shown, err
	}
	for _, h := range r.headers {
		if h.library == nil {
			warnings += fmt.Sprintf("%s:%d:1: warning: '%s' file not found; it is taken for a host library's, and left out\n", h.file, h.line, h.name)
		}
	}
	return warnings + shown, r.listHeaders()
}

// preprocess makes the unit, and returns the preprocessor's messages.
func (r *retry) preprocess() (string, error) {
	r.lenient = plan.Literals("-Xclang", "-MG")
	args := r.without("-P", "-dM", "-C", "-CC", "-H", "-frewrite-includes", "-fuse-line-directives")
	if i := slices.IndexFunc(args, func(word plan.Word) bool { return word.Value == "-M" || word.Value == "-MM" }); i >= 0 {
		args[i].Value += "D"
	}
	hasStandIn := func(name string) bool { return headers.HasStandIn(headers.Absent, name) }
	// The first failure often names the header, which saves a run.
	for usesStandIns := slices.ContainsFunc(strings.Split(r.first, "'"), hasStandIn); ; usesStandIns = true {
		if usesStandIns {
			r.lenient = r.lenient.Add("-idirafter", headers.Absent)
		}
		messages, err := r.clang(r.Stdin, args, r.lenient, r.listTo(r.scratch(".d")),
			plan.Literals("-E", "-dD", "-dI").AddPath(plan.OutputFile, "-o", r.scratch(".ii")))
		if errors.Is(err, runner.ErrDiagnosed) {
			return "", errBeyondHelp
		}
		if err != nil {
			return messages, err
		}
		text, _ := r.read(r.scratch(".ii"))
		if r.unit = newUnit(text); !r.balanced || len(r.tokens) == 0 {
			return "", errBeyondHelp
		}
		if respelt := r.respell(r.first); respelt != text {
			r.unit = newUnit(respelt)
		}
		r.findAbsent()
		if respelt := r.spellFunctions(r.headers); respelt != r.text {
			r.unit = newUnit(respelt)
			r.findAbsent()
		}
		if usesStandIns || !slices.ContainsFunc(r.headers, func(h absentHeader) bool { return hasStandIn(h.name) }) {
			return messages, nil
		}
	}
}

// findAbsent looks for the headers that clang lists and has not read. It lists them as they were spelt.
func (r *retry) findAbsent() {
	absent, entered := set{}, map[stamp.Identity]bool{}
	for _, s := range r.segments {
		if s.isEntry {
			entered[stamp.Of(r.Workspace.Path(s.file)).Identity] = true
		}
	}
	rule, _ := r.read(r.scratch(".d"))
	for _, name := range depfile.Prerequisites(rule) {
		found := stamp.Of(r.Workspace.Path(name))
		if standIn, isStandIn := strings.CutPrefix(name, headers.Absent+"/"); isStandIn {
			absent.add(standIn)
		} else if !strings.HasPrefix(name, headers.Root+"/") && (found.Kind != stamp.Regular || !entered[found.Identity]) {
			absent.add(path.Clean(name))
		}
	}
	r.headers = r.absentHeaders(absent)
}

// readSource takes a file's name as the unit has it.
func (r *retry) readSource(file string) (string, bool) {
	if file == "<stdin>" {
		file = r.Stdin
	}
	return r.read(file)
}

func (r *retry) notFound(h absentHeader, reason string) string {
	missing := &diagnostic{place: h.place, column: 1, severity: "fatal error", text: "'" + h.name + "' file not found"}
	text := missing.String()
	for _, d := range parseDiagnostics(r.first) {
		if d.text == missing.text {
			text = d.shown
		}
	}
	return fmt.Sprintf("%stricc: note: the build cannot do without %s: %s; name its folder with -I\n", text, h.name, reason)
}

// listHeaders writes the job's rule without the absent headers, which make could not find either, and lists those apart.
func (r *retry) listHeaders() error {
	if r.Headers == nil {
		return nil
	}
	var names []string
	for _, h := range r.headers {
		names = append(names, h.name)
	}
	rule, _ := r.read(r.scratch(".d"))
	listed := slices.DeleteFunc(depfile.Prerequisites(rule), func(name string) bool {
		return slices.ContainsFunc(names, func(absent string) bool { return path.Clean(absent) == path.Clean(name) })
	})
	return errors.Join(r.write(r.Headers.Rule, depfile.AsClang(listed)), r.write(r.Headers.Absent(), strings.Join(names, "\n")))
}

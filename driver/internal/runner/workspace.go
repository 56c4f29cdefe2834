package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/jobserver"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/resident"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
)

// A Workspace is where jobs run.
type Workspace struct {
	Env      []string
	Store    store.Store
	Resident *resident.Pool
	// Dir is the folder that relative paths start from, and Scratch the one for [plan.Scratch].
	Dir, Scratch string
	// Cores, if set, bounds the work of [Local]. It is for make's limit, and for runs that also have workers.
	Cores *jobserver.Slots
	// StdoutTaken is set if an output goes to the standard output, which a tool then does not get.
	StdoutTaken bool
	// Rules reads the compilers' lists of headers, once there is a scratch folder.
	Rules *depfile.Memo

	// writeHeldBack, if set, writes the files that only a retry reads.
	writeHeldBack func() error
	// verbose is the plan's. Verbatim leaves the name of the scratch folder in messages.
	verbose, verbatim bool
}

// MakeScratch sets Scratch to a new temporary folder with some files. It also removes those of killed builds.
func (w *Workspace) MakeScratch(files []plan.File) (remove func(), err error) {
	parent := environ.Get(w.Env, "TMPDIR")
	scratch.Sweep(parent)
	w.Store.Sweep()
	folder, err := scratch.NewFolder(parent)
	if err != nil {
		return nil, err
	}
	w.Scratch, w.Rules = folder.Path, new(depfile.Memo)
	if err := w.write(files); err != nil {
		folder.Remove()
		return nil, err
	}
	return folder.Remove, nil
}

func (w *Workspace) write(files []plan.File) error {
	for _, file := range files {
		if err := scratch.Write(w.Path(file.Path), file.Data); err != nil {
			return explainFullDisk(err)
		}
	}
	return nil
}

// expand gives an intermediate file's path the name of the scratch folder.
func (w *Workspace) expand(path string) string {
	if name, ok := strings.CutPrefix(path, plan.Scratch); ok {
		return w.Scratch + string(filepath.Separator) + name
	}
	return path
}

// argv returns a job's arguments as its process takes them.
func (w *Workspace) argv(job plan.Job) []string {
	return job.Args.MapPaths(func(path string, _ plan.Role) string { return w.expand(path) }).Strings()
}

// Path turns a path of the plan into one that this process can open.
func (w *Workspace) Path(path string) string { return place.In(w.Dir, w.expand(path)) }

// Do runs a job out of turn, and shows nothing. It fails with [ErrDivided] for one that must run for each part of a module.
func (w *Workspace) Do(ctx context.Context, e Executor, job plan.Job) (Messages, error) {
	if skipped, err := w.skip(job); skipped || err != nil {
		return Messages{}, err
	}
	if w.isDivided(job) {
		return Messages{}, ErrDivided
	}
	aside := *w
	aside.verbose, aside.StdoutTaken = false, false
	return e.Execute(ctx, &Task{Job: job, Workspace: &aside})
}

// skip does without a job whose condition does not hold.
func (w *Workspace) skip(job plan.Job) (skipped bool, err error) {
	var data []byte
	if job.If != "" {
		data, err = os.ReadFile(w.Path(job.If))
		skipped = len(data) == 0
	}
	if job.Unless != "" && !skipped && err == nil {
		data, err = os.ReadFile(w.Path(job.Unless))
		skipped = len(data) > 0
	}
	if !skipped || err != nil {
		return false, err
	}
	for _, output := range job.Outputs {
		err = errors.Join(err, os.WriteFile(w.Path(output), data, 0o666))
	}
	return true, err
}

// FrontEnd returns the command that clang would run for a job that needs only its front end: clang
// itself, and arguments that name intermediate files as the job does.
func (w *Workspace) FrontEnd(ctx context.Context, e Executor, job plan.Job) (plan.Words, error) {
	job.Args = job.Args.Add("-###")
	job.Stdin, job.Outputs, job.Reusable, job.HasHostCode = "", nil, false, false
	verbatim := *w
	verbatim.verbatim = true
	answer, err := verbatim.Do(ctx, e, job)
	if err != nil {
		return nil, err
	}
	var commands [][]string
	for line := range strings.Lines(answer.Stderr) {
		if strings.HasPrefix(line, ` "`) {
			words, _ := args.Split(line)
			commands = append(commands, words)
		} else if strings.Contains(line, "warning: ") {
			return nil, errors.New("clang's driver has a warning")
		}
	}
	if len(commands) != 1 || len(commands[0]) < 2 || commands[0][1] != "-cc1" {
		return nil, errors.New("clang would run more than its front end")
	}
	return xslices.Map(commands[0], func(word string) plan.Word {
		if prefix, name, ok := strings.Cut(word, w.expand(plan.Scratch)); ok {
			return plan.Word{Prefix: prefix, Value: plan.Scratch + name, Role: plan.InputFile}
		}
		return plan.Word{Value: word}
	}), nil
}

// Package runner carries out a plan: it hands the jobs to an [Executor] as they become ready, and publishes
// the outputs only when all of them have succeeded.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/jobserver"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/resident"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// A Runner holds what plans are run with.
type Runner struct {
	Env            []string
	Stdout, Stderr io.Writer
	// Store keeps what passes prepare for other builds.
	Store store.Store
	// Resident, if set, runs the tools that it can.
	Resident *resident.Pool
	// Settings are the files that every run depends on.
	Settings []string
}

// An Executor gets the jobs of one run done. [Local] does them itself. Any other stands in front of a
// next one, to which it leaves what it has no answer for.
type Executor interface {
	// Begin comes first, before there is a scratch folder. It may serve the whole run, by [Run.Stage]
	// and [Run.Publish], which is then over.
	Begin(ctx context.Context, r *Run) (served bool, err error)
	// Execute gives a task its outputs. Several calls may overlap.
	Execute(ctx context.Context, t *Task) (Messages, error)
	// Finish ends a run that was not served, before anything is published. It is given all that the
	// jobs have shown and their failure, and returns the run's.
	Finish(ctx context.Context, shown Messages, failure error) error
}

// Messages are what jobs have for the user.
type Messages struct{ Stdout, Stderr string }

// A Task is a job whose inputs are ready.
type Task struct {
	plan.Job
	// Index is its place in the plan, or among the jobs of its Part if it has one.
	Index     int
	Part      *Part
	Workspace *Workspace
	// early is the tool, if it was started before its input was ready.
	early *process
	timing
}

// A Run is one execution of a plan.
type Run struct {
	Workspace
	Plan           *plan.Plan
	Stdout, Stderr io.Writer
	// Parallel is the most tasks that are with the executor at once.
	Parallel int
	guard    place.Guard
}

// Run runs a plan.
func (r Runner) Run(ctx context.Context, p *plan.Plan, e Executor) error {
	began := time.Now()
	guard, err := r.newGuard(ctx, p)
	if err != nil {
		return err
	}
	stdoutTaken := slices.ContainsFunc(p.Outputs, func(o plan.Output) bool { return o.To == plan.Stdout })
	run := &Run{
		Workspace: Workspace{Env: r.Env, Store: r.Store, Resident: r.Resident, Dir: p.Dir, verbose: p.Verbose, StdoutTaken: stdoutTaken},
		Plan:      p, Stdout: r.Stdout, Stderr: r.Stderr, Parallel: cmp.Or(p.Parallel, runtime.GOMAXPROCS(0)), guard: guard,
	}
	served, err := e.Begin(ctx, run)
	if served {
		return err
	}
	if err != nil {
		return e.Finish(ctx, Messages{}, err)
	}
	remove, err := run.MakeScratch(run.holdBackForRetries(p))
	if err != nil {
		return e.Finish(ctx, Messages{}, err)
	}
	defer remove()
	if run.Cores == nil {
		slots := jobserver.NewSlots(environ.Get(r.Env, "MAKEFLAGS"), run.Parallel)
		defer slots.Close()
		if slots.Limited {
			run.Cores = slots
		}
	}
	s := newScheduler(run, e)
	shown, err := s.runAll(ctx)
	if err := e.Finish(ctx, shown, err); err != nil {
		return err
	}
	if err := run.spareHeaders(); err != nil {
		return err
	}
	if err := run.reportTimes(s.tasks(), began); err != nil {
		return err
	}
	d, err := run.Stage(func(from string) ([]byte, error) { return os.ReadFile(run.Path(from)) })
	if err != nil {
		return err
	}
	return run.deliver(ctx, d, os.Rename)
}

func (r *Run) execute(ctx context.Context, e Executor, t *Task) (Messages, error) {
	defer t.early.abandon()
	if skipped, err := r.skip(t.Job); skipped || err != nil {
		return Messages{}, err
	}
	if r.verbose {
		fmt.Fprintln(r.Stderr, strings.ReplaceAll(t.String(), plan.Scratch, r.expand(plan.Scratch)))
	}
	t.began = time.Now()
	defer func() { t.ended = time.Now() }()
	if err := r.spareAssembled(t.Job); err != nil {
		return Messages{}, err
	}
	return e.Execute(ctx, t)
}

func (r *Run) show(m Messages) (err error) {
	if m.Stdout != "" {
		if _, err = io.WriteString(r.Stdout, m.Stdout); err != nil {
			err = cannotWrite(plan.Stdout, err)
		}
	}
	if m.Stderr != "" {
		_, _ = io.WriteString(r.Stderr, m.Stderr)
	}
	return err
}

// Package runner carries out a plan: it runs the jobs in a scratch folder, and publishes the
// outputs only when all of them have succeeded.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// A Runner holds what plans are run with.
type Runner struct {
	Env            []string
	Stdout, Stderr io.Writer
	// Store keeps probes and prepared libraries, within MaxSize unless that is 0.
	Store   store.Store
	MaxSize int64
	// Results is the cache of results, which may use the same store.
	Results cache.Options
	// Workers are the machines that may compile for this one. Runs that are given a Team share it,
	// and any other makes its own.
	Workers []string
	Team    *Team
	// Settings are the files that every run depends on.
	Settings []string
	// Confine, if set, makes the call that runs a tool.
	Confine func(runTool func()) error
}

// A run is one execution of a plan.
type run struct {
	Runner
	*plan.Plan
	scratch string
	cached  *cache.Build
	guard   place.Guard
	// dispatch is nil without workers.
	dispatch *dispatch
}

// Run runs a plan.
func (r Runner) Run(ctx context.Context, p *plan.Plan) error {
	began := time.Now()
	guard, err := r.newGuard(ctx, p)
	if err != nil {
		return err
	}
	run := run{Runner: r, Plan: p, guard: guard, cached: r.Results.Begin(ctx, p)}
	if hit, err := run.serve(ctx); hit {
		return err
	}
	defer r.Store.Trim(r.MaxSize)

	r.Sweep()
	remove, err := run.furnish()
	if err != nil {
		return err
	}
	defer remove()
	run, leave, err := run.joinTeam()
	if err != nil {
		return err
	}
	tasks, err := run.jobsAndKeep(ctx)
	if leave(err == nil); err != nil {
		return err
	}
	if err := run.spareHeaders(); err != nil {
		return err
	}
	if err := run.reportTimes(tasks, began); err != nil {
		return err
	}
	return run.publish(ctx)
}

// RunJob runs one job by itself, with the given folders for the plan's own and for [plan.Scratch].
func (r Runner) RunJob(ctx context.Context, job plan.Job, dir, scratch string) (cache.Messages, error) {
	var printed, said strings.Builder
	r.Stdout, r.Stderr = &printed, &said
	err := run{Runner: r, Plan: &plan.Plan{Dir: dir}, scratch: scratch}.job(ctx, &task{Job: job})
	return cache.Messages{Printed: printed.String(), Said: said.String()}, err
}

// furnish makes the scratch folder, with the files that are known in advance.
func (r *run) furnish() (remove func(), err error) {
	folder, err := r.MakeScratch()
	if err != nil {
		return nil, err
	}
	r.scratch = folder.Path
	for _, file := range r.Files {
		if err := os.WriteFile(r.path(file.Path), file.Data, 0o666); err != nil {
			folder.Remove()
			return nil, explainFullDisk(err)
		}
	}
	return folder.Remove, nil
}

// MakeScratch returns a new temporary folder.
func (r Runner) MakeScratch() (scratch.Temp, error) {
	return scratch.NewFolder(Getenv(r.Env, "TMPDIR"))
}

// Sweep removes the temporary folders and files that killed builds have left.
func (r Runner) Sweep() {
	scratch.Sweep(Getenv(r.Env, "TMPDIR"))
	r.Store.Sweep()
}

// word replaces the name of the scratch folder in an argument.
func (r run) word(word string) string {
	return strings.Replace(word, plan.Scratch, r.scratch+string(filepath.Separator), 1)
}

// path turns a path of the plan into one that this process can open.
func (r run) path(path string) string {
	return place.In(r.Dir, r.word(path))
}

func each(words []string, change func(string) string) []string {
	changed := make([]string, len(words))
	for i, word := range words {
		changed[i] = change(word)
	}
	return changed
}

func (r run) job(ctx context.Context, t *task) error {
	if left, err := r.leaveOut(t); left || err != nil {
		return err
	}
	if r.Verbose {
		fmt.Fprintln(r.Stderr, strings.ReplaceAll(t.String(), plan.Scratch, r.word(plan.Scratch)))
	}
	t.began = time.Now()
	defer func() { t.ended = time.Now() }()
	if err := r.spareAssembled(t.Job); err != nil {
		return err
	}
	return r.perform(ctx, t)
}

// leaveOut does without a job whose condition does not hold.
func (r run) leaveOut(t *task) (bool, error) {
	if t.If == "" && t.Unless == "" {
		return false, nil
	}
	data, err := os.ReadFile(r.path(cmp.Or(t.If, t.Unless)))
	if err != nil || (len(data) > 0) == (t.If != "") {
		return false, err
	}
	t.early.abandon()
	for _, output := range t.Outputs {
		err = errors.Join(err, os.WriteFile(r.path(output), data, 0o666))
	}
	return true, err
}

func (r run) perform(ctx context.Context, t *task) error {
	switch {
	case t.Pass != "":
		return r.somewhere(ctx, t, func() error { return passes.Run(t.Job, each(t.Inputs, r.path), each(t.Outputs, r.path), r.Store) })
	case t.Reusable:
		return r.reuse(ctx, t)
	}
	return r.cachedTool(ctx, t)
}

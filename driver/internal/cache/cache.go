// Package cache keeps the results of builds, and of single jobs, by all that they depend on.
//
// It works as ccache's direct mode does. An [action]'s key covers what is known before its jobs run: the
// commands, the tools, the environment and the inputs. The key leads to a [manifest], each entry of which
// holds what only a run could tell: a [dependency] on each header that was read or looked for. An entry
// whose dependencies still hold has the messages, and names the outputs as blobs, by their digests.
//
// A whole plan is looked up first, which starts no process. If that misses, it is looked up in the
// shared cache ([remote]), and failing that each tool's job, or each part of a divided module, is as its turn comes.
//
// Before all that, a command that has been given before may take a [Shortcut], and is not even planned.
//
// Whatever is in doubt is a miss, with a reason. docs/cache.md lists what is never kept.
package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/remotecache"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A Cache says where results are kept, and how they are used. The zero value keeps nothing.
type Cache struct {
	Store store.Store
	// MaxSize bounds the store, unless it is 0.
	MaxSize int64
	// Off neither reads nor keeps results. The store still has what is known of tools, and prepared libraries.
	Off bool
	// Env is the environment from which [environ.ForTool] takes that of the tools.
	Env []string
	// Verify runs every job all the same, and fails if the cache would have given something else.
	Verify bool
	// Remote is the shared cache, if it has a URL.
	Remote remotecache.Config
	// ToolMemo, if set, lets the steps of one command look at each program only once.
	ToolMemo *ToolMemo
	// Shortcut, if set, is that of the one command, whose plan was made with its survey and the ToolMemo.
	Shortcut *Shortcut
}

// Trim evicts what has not been used for longest, if the store may have outgrown its bound.
func (c Cache) Trim() { c.Store.Trim(c.MaxSize) }

// Executor returns one that leaves to next only what the cache does not have.
func (c Cache) Executor(next runner.Executor) runner.Executor {
	if c.Off || c.Store.Dir == "" {
		return c.Reusing(next)
	}
	return &build{Cache: c, next: c.Reusing(next), blobs: map[digest]bool{}, reusedParts: map[int]int{}}
}

// A build is the cache's part in one run of a plan.
type build struct {
	Cache
	*Digester
	next runner.Executor
	run  *runner.Run
	plan *plan.Plan
	cpp  Preprocessor
	// whole is nil if the plan has no key.
	whole *action
	// remote is nil unless the shared cache has been asked. Sharing says what came of that.
	remote  *remote
	sharing Sharing
	// sources counts the jobs that read a source.
	sources int
	// keeping stores the results of jobs while later ones run.
	keeping sync.WaitGroup

	// mutex guards the rest, as jobs run in parallel.
	mutex sync.Mutex
	// deps has a list for each source that has been compiled.
	deps [][]dependency
	// reasons say why the plan missed, and refusal why its result is not to be kept.
	reasons []string
	refusal error
	// unseenInput is set once some IR names a file for the assembler to read.
	unseenInput bool
	// reused and mismatched are the indexes of jobs.
	reused, mismatched []int
	// reusedParts counts the parts that were found, by the first of the plan's jobs for them.
	reusedParts map[int]int
	// shared has the digests of the intermediate files that all parts read.
	shared sync.Map
	blobs  map[digest]bool
}

func (b *build) Begin(ctx context.Context, r *runner.Run) (served bool, err error) {
	b.open(ctx, r)
	delivery, messages := b.lookup(ctx)
	if delivery == nil {
		return b.next.Begin(ctx, r)
	}
	if b.remote != nil { // the result was fetched, and so has added to the store
		b.closeRemote()
		defer b.Trim()
	}
	return true, r.Publish(ctx, delivery, messages)
}

// open makes the key of the whole plan.
func (b *build) open(ctx context.Context, r *runner.Run) {
	b.run, b.plan, b.cpp, b.Digester = r, r.Plan, NewPreprocessor(ctx, &r.Workspace), b.digesterIn(r.Dir)
	b.disk.outputs = map[stamp.Identity]bool{}
	for _, output := range b.plan.Outputs {
		b.disk.outputs[b.disk.stamp(output.To).Identity] = true
	}
	for _, job := range b.plan.Jobs {
		if job.Headers != nil {
			b.sources++
		}
	}
	b.refusal = b.mustRun()
	if b.refusal == nil {
		b.whole, b.refusal = b.planAction(ctx, wholePlan, nil)
	}
}

// mustRun refuses a plan whose user wants to watch the jobs.
func (b *build) mustRun() error {
	switch {
	case b.plan.Verbose:
		return errors.New("-v shows each job as it runs")
	case b.run.IsTimed():
		return errors.New("-ftime-report and -ftime-trace measure the jobs")
	}
	return nil
}

// planAction leaves out the writing of depfiles, which alone depends on the outputs' names.
func (b *build) planAction(ctx context.Context, kind actionKind, r roots) (*action, error) {
	var jobs []plan.Job
	rules := map[string]plan.Job{}
	for _, job := range b.plan.Jobs {
		if passes.IsDepfile(job) {
			rules[job.Outputs[0]] = job
		} else {
			jobs = append(jobs, job)
		}
	}
	known := map[string][]byte{}
	for _, file := range b.plan.Files {
		known[file.Path] = file.Data
	}
	var kept []string
	headerLists := map[string]bool{}
	for _, output := range b.plan.Outputs {
		if rule, isRule := rules[output.From]; isRule {
			for _, input := range rule.Inputs {
				kept, headerLists[input] = append(kept, input), true
			}
		} else if _, isKnown := known[output.From]; !isKnown {
			kept = append(kept, output.From)
		}
	}
	a, err := b.newAction(ctx, kind, r, jobs, kept, func(path string) ([]byte, error) { return known[path], nil })
	if err == nil {
		a.rules, a.known, a.headerLists = rules, known, headerLists
	}
	return a, err
}

// lookup stages the result of the whole plan, or returns nil. A result that cannot be staged is a miss.
func (b *build) lookup(ctx context.Context) (*runner.Delivery, runner.Messages) {
	if b.whole == nil {
		return nil, runner.Messages{}
	}
	m := b.whole.manifest()
	switch found := b.whole.find(m); {
	case found == nil:
		b.reasons = b.whole.shortfall(m)
	case b.Verify:
		b.reasons = []string{errToVerify.Error()}
	default:
		places := placesOf(b.whole.kept)
		read := func(path string) ([]byte, error) { return b.whole.blob(found.files[places[path]]) }
		delivery, err := b.whole.stage(read)
		if err == nil {
			b.Store.Add(hits, 1)
			_ = b.leaveShortcut(*found, func(from string) ([]byte, error) { return b.whole.restore(from, read) })
			return delivery, found.Messages
		}
		b.reasons = []string{err.Error()}
	}
	return b.lookupRemote(ctx)
}

// Execute looks a tool's job up by itself.
func (b *build) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	if t.Pass != "" || t.Reusable || t.Part != nil || b.mustRun() != nil {
		return b.next.Execute(ctx, t)
	}
	job := t.Job
	a := b.jobAction(ctx, job)
	if a != nil {
		if found := a.find(a.manifest()); found != nil && !b.Verify && a.writeFiles(found) == nil {
			b.update(func() { b.deps, b.reused = append(b.deps, found.deps...), append(b.reused, t.Index) })
			b.remote.watch(job, b.run.Path)
			return found.Messages, nil
		}
	}

	var s *includeScan
	if job.Headers != nil && (a != nil || b.whole != nil) {
		s = b.beginIncludeScan(job)
	}
	messages, err := b.next.Execute(ctx, t)
	if err != nil {
		return messages, err
	}
	b.remote.watch(job, b.run.Path)
	// The next job need wait only until the outputs have been read, since it may remove them.
	outputs := map[string][]byte{}
	for i := 0; a != nil && i < len(job.Outputs); i++ {
		if outputs[job.Outputs[i]], err = readFile(b.run.Path(job.Outputs[i])); err != nil {
			a = nil
		}
	}
	keep := func() {
		deps, ok := b.gatherDeps(s)
		read := func(path string) ([]byte, error) { return outputs[path], nil }
		if !ok || a == nil {
			return
		}
		if job.HasHostCode {
			a.expectEither(outputs)
		}
		if _, err := a.keep(deps, messages, read); errors.Is(err, errMismatch) {
			b.update(func() { b.mismatched = append(b.mismatched, t.Index) })
		}
	}
	// An include scan may run the compiler, and so only one at a time goes on outside its job's turn.
	if s != nil && b.sources > 1 {
		keep()
	} else {
		b.keeping.Go(keep)
	}
	return messages, nil
}

// gatherDeps finishes the include scan of a job, if it has one.
func (b *build) gatherDeps(s *includeScan) (_ [][]dependency, ok bool) {
	if s == nil {
		return nil, true
	}
	deps, refusal := s.finish()
	if refusal != nil {
		b.refuse(refusal)
		return nil, false
	}
	b.update(func() { b.deps = append(b.deps, deps) })
	return [][]dependency{deps}, true
}

// jobAction returns nil for a job that is not to be kept on its own.
func (b *build) jobAction(ctx context.Context, job plan.Job) *action {
	// The plan's own entry serves as well as one for its only source would.
	if job.Headers != nil && b.sources == 1 {
		return nil
	}
	a, err := b.newAction(ctx, singleJob, nil, []plan.Job{job}, job.Outputs, func(path string) ([]byte, error) {
		data, err := readFile(b.run.Path(path))
		if err == nil && cppscan.AssemblesFile(path, data) {
			b.update(func() { b.unseenInput = true })
		}
		return data, err
	})
	b.update(func() {
		if b.unseenInput {
			a, err = nil, cppscan.ErrAssemblesFile
		}
	})
	b.refuse(err)
	return a
}

func (b *build) update(change func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
}

// refuse notes the first reason not to keep the plan's result.
func (b *build) refuse(reason error) { b.update(func() { b.refusal = cmp.Or(b.refusal, reason) }) }

func (b *build) Finish(ctx context.Context, shown runner.Messages, failure error) error {
	mismatch := b.keepPlan(ctx, shown, failure)
	b.closeRemote()
	return b.next.Finish(ctx, shown, cmp.Or(mismatch, failure))
}

// keepPlan follows the jobs of a plan that missed. It keeps their result unless they failed, and notes
// why they had to run. Its only error is that of [Cache.Verify].
func (b *build) keepPlan(ctx context.Context, messages runner.Messages, failure error) error {
	b.keeping.Wait()
	if failure != nil {
		b.refuse(errors.New("the build failed"))
	}
	if b.refusal == nil {
		// Jobs end in any order, and the same dependencies must make the same entry.
		slices.SortFunc(b.deps, func(x, y []dependency) int { return slices.CompareFunc(x, y, compareDeps) })
		var kept entry
		kept, b.refusal = b.whole.keep(b.deps, messages, func(path string) ([]byte, error) {
			data, err := readFile(b.run.Path(path))
			if b.whole.headerLists[path] {
				data = encodeHeaders(b.run.Rules.ListedBy(toolchains.Clang, string(data), b.plan.Dir))
			}
			return data, err
		})
		if b.refusal == nil && b.mismatched == nil {
			b.refusal = b.leaveShortcut(kept, func(from string) ([]byte, error) { return readFile(b.run.Path(from)) })
		}
		if b.refusal == nil || errors.Is(b.refusal, errMismatch) {
			b.sendRemote(ctx, kept)
		}
	}
	if b.mismatched != nil {
		b.refusal = fmt.Errorf("%s: %w", nameOf(b.plan.Jobs[slices.Min(b.mismatched)]), errMismatch)
	}
	if b.refusal == nil && b.whole.expected != nil {
		b.Store.Add(hits, 1)
		return nil
	}
	b.record()
	if errors.Is(b.refusal, errMismatch) {
		return b.refusal
	}
	return nil
}

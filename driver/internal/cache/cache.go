// Package cache keeps the results of builds, and of single jobs, by all that they depend on.
//
// A key covers what is known before a job runs: its command, its tool, the environment and its
// inputs. The key leads to a manifest, each entry of which holds what only the run could tell, as
// facts about the headers that were read or looked for. An entry whose facts still hold names the
// files and has the messages. A whole plan is looked up first, which starts no process. If that
// misses, it is looked up in the shared cache, and failing that each tool's job is as its turn comes.
//
// Whatever is in doubt is a miss, with a reason. docs/cache.md lists what is never kept.
package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/remote"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Options say where results are kept, and how they are used. The zero value keeps none.
type Options struct {
	Store store.Store
	// Env is the environment from which [ToolEnvironment] takes that of the tools.
	Env []string
	// Verify runs every job all the same, and fails if the cache would have given something else.
	Verify bool
	// Remote is the shared cache, if it has a URL.
	Remote remote.Config
	// Sightings, if set, lets the steps of one command look at each program only once.
	Sightings *Sightings
}

// Messages are what jobs wrote to the standard output and to the standard error.
type Messages struct{ Printed, Said string }

// A Build is the cache's part in one run of a plan. A nil Build finds and keeps nothing.
type Build struct {
	Options
	*Contents
	plan *plan.Plan
	// whole is nil if the plan has no key.
	whole *unit
	// share is nil unless the shared cache has been asked. Sharing says what came of that.
	share   *share
	sharing Sharing
	// toStdout is set if an output takes the standard output, which a tool then does not get.
	toStdout bool
	// sources counts the jobs that read a source.
	sources int
	// keeping stores the results of jobs while later ones run.
	keeping sync.WaitGroup

	// mutex guards the rest, as jobs run in parallel.
	mutex sync.Mutex
	// facts has a list for each source that has been compiled.
	facts [][]fact
	// reasons say why the plan missed, and refusal why its result is not to be kept.
	reasons []string
	refusal error
	// unseenInput is set once some IR names a file for the assembler to read.
	unseenInput bool
	// reused and mismatched name jobs.
	reused, mismatched []string
	blobs              map[digest]bool
}

// Begin returns the Build for a plan, or nil if there is no store.
func (o Options) Begin(ctx context.Context, p *plan.Plan) *Build {
	if o.Store.Dir == "" {
		return nil
	}
	b := &Build{Options: o, Contents: o.contentsIn(p.Dir), plan: p, blobs: map[digest]bool{}}
	b.disk.outputs = map[stamp.Identity]bool{}
	for _, output := range p.Outputs {
		b.disk.outputs[b.disk.stamp(output.To).Identity] = true
		b.toStdout = b.toStdout || output.To == plan.Stdout
	}
	for _, job := range p.Jobs {
		if job.Headers != nil {
			b.sources++
		}
	}
	if b.refusal = mustRun(p); b.refusal == nil {
		b.whole, b.refusal = b.unitOfPlan(ctx, wholePlan, nil)
	}
	return b
}

// mustRun refuses a plan whose user wants to watch the jobs.
func mustRun(p *plan.Plan) error {
	switch {
	case p.Verbose:
		return errors.New("-v shows each job as it runs")
	case p.TimeReport || p.TimeTrace != "":
		return errors.New("-ftime-report and -ftime-trace measure the jobs")
	}
	return nil
}

// unitOfPlan leaves out the writing of depfiles, which alone depends on the outputs' names.
func (b *Build) unitOfPlan(ctx context.Context, kind unitKind, r roots) (*unit, error) {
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
	u, err := b.newUnit(ctx, kind, r, jobs, kept, func(path string) ([]byte, error) { return known[path], nil })
	if err == nil {
		u.rules, u.known, u.headerLists = rules, known, headerLists
	}
	return u, err
}

// A Reader returns the contents of an intermediate file, by its path in the plan.
type Reader func(path string) ([]byte, error)

// Lookup looks for the result of the whole plan. If there is one it calls stage, which must leave
// nothing behind if it fails, as the lookup is then a miss.
func (b *Build) Lookup(ctx context.Context, stage func(Reader) error) (Messages, bool) {
	if b == nil || b.whole == nil {
		return Messages{}, false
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
		err := stage(func(from string) ([]byte, error) { return b.whole.restore(from, read) })
		if err == nil {
			b.Store.Add(hits, 1)
			return found.Messages, true
		}
		b.reasons = []string{err.Error()}
	}
	return b.lookupShared(ctx, stage)
}

// Job gives a tool's job its outputs and messages, from the cache or else by calling run.
func (b *Build) Job(ctx context.Context, job plan.Job, w Workplace, run func() (Messages, error)) (_ Messages, reused bool, err error) {
	if b == nil || mustRun(b.plan) != nil {
		messages, err := run()
		return messages, false, err
	}
	u := b.unitOfJob(ctx, job, w.Locate)
	if u != nil {
		if found := u.find(u.manifest()); found != nil && !b.Verify && u.writeFiles(found, w.Locate) == nil {
			b.update(func() {
				b.facts, b.reused = append(b.facts, found.facts...), append(b.reused, nameOf(job))
			})
			b.share.watch(job, w.Locate)
			return found.Messages, true, nil
		}
	}

	var s *survey
	if job.Headers != nil && (u != nil || b.whole != nil) {
		s = b.beginSurvey(job, w)
	}
	messages, err := run()
	if err != nil {
		return messages, false, err
	}
	b.share.watch(job, w.Locate)
	// The next job need wait only until the outputs have been read, since it may remove them.
	outputs := map[string][]byte{}
	for i := 0; u != nil && i < len(job.Outputs); i++ {
		if outputs[job.Outputs[i]], err = readFile(w.Locate(job.Outputs[i])); err != nil {
			u = nil
		}
	}
	keep := func() {
		facts, ok := b.gatherFacts(s)
		read := func(path string) ([]byte, error) { return outputs[path], nil }
		if !ok || u == nil {
			return
		}
		if _, err := u.keep(facts, messages, read); errors.Is(err, errMismatch) {
			b.update(func() { b.mismatched = append(b.mismatched, nameOf(job)) })
		}
	}
	// A survey may run the compiler, and so only one at a time goes on outside its job's turn.
	if s != nil && b.sources > 1 {
		keep()
	} else {
		b.keeping.Go(keep)
	}
	return messages, false, nil
}

// gatherFacts finishes the survey of a job, if it has one.
func (b *Build) gatherFacts(s *survey) (_ [][]fact, ok bool) {
	if s == nil {
		return nil, true
	}
	facts, refusal := s.finish()
	if refusal != nil {
		b.refuse(refusal)
		return nil, false
	}
	b.update(func() { b.facts = append(b.facts, facts) })
	return [][]fact{facts}, true
}

// unitOfJob returns nil for a job that is not to be kept on its own.
func (b *Build) unitOfJob(ctx context.Context, job plan.Job, locate func(string) string) *unit {
	// The plan's own entry serves as well as one for its only source would.
	if job.Headers != nil && b.sources == 1 {
		return nil
	}
	u, err := b.newUnit(ctx, singleJob, nil, []plan.Job{job}, job.Outputs, func(path string) ([]byte, error) {
		data, err := readFile(locate(path))
		if err == nil && AssemblesFile(path, data) {
			b.update(func() { b.unseenInput = true })
		}
		return data, err
	})
	b.update(func() {
		if b.unseenInput {
			u, err = nil, ErrAssemblesFile
		}
	})
	b.refuse(err)
	return u
}

func (b *Build) update(change func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
}

// refuse notes the first reason not to keep the plan's result.
func (b *Build) refuse(reason error) {
	b.update(func() {
		if b.refusal == nil {
			b.refusal = reason
		}
	})
}

// Finish follows the jobs of a plan that missed. It keeps their result unless they failed, and notes
// why they had to run. Its only error is that of [Options.Verify].
func (b *Build) Finish(ctx context.Context, messages Messages, failure error, w Workplace) error {
	if b == nil {
		return nil
	}
	b.keeping.Wait()
	if failure != nil {
		b.refuse(errors.New("the build failed"))
	}
	if b.refusal == nil {
		// Jobs end in any order, and the same facts must make the same entry.
		slices.SortFunc(b.facts, func(x, y []fact) int { return slices.CompareFunc(x, y, compareFacts) })
		var kept entry
		kept, b.refusal = b.whole.keep(b.facts, messages, func(path string) ([]byte, error) {
			data, err := readFile(w.Locate(path))
			if b.whole.headerLists[path] {
				data = encodeHeaders(depfile.ListedBy(toolchains.Clang, string(data), b.plan.Dir))
			}
			return data, err
		})
		if b.refusal == nil || errors.Is(b.refusal, errMismatch) {
			b.sendShared(ctx, kept, w)
		}
	}
	if b.mismatched != nil {
		b.refusal = fmt.Errorf("%s: %w", slices.Min(b.mismatched), errMismatch)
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

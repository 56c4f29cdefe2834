package runner

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A node is a task in the graph of a run.
type node struct {
	Task
	// waitsFor counts the tasks that must end first, and followers are those that wait for this one.
	waitsFor  int
	followers []*node
	state     taskState
	// division is set in the first job for a module that has parts, and in the node that stands for each part.
	division *division

	messages Messages
	err      error
}

type taskState uint8

const (
	pending taskState = iota
	running
	succeeded
	// failed also covers a task that did not run because one before it failed.
	failed
)

// graphOf finds the edges between jobs: each waits for those that write or check its inputs.
func graphOf(jobs []plan.Job, w *Workspace) []*node {
	nodes := make([]*node, len(jobs))
	producers := map[string][]*node{}
	for i, job := range jobs {
		t := &node{Task: Task{Job: job, Index: i, Workspace: w}}
		for _, input := range job.Inputs {
			for _, earlier := range producers[input] {
				earlier.followers = append(earlier.followers, t)
				t.waitsFor++
			}
		}
		// A check counts as a producer of what it reads.
		produced := job.Outputs
		if len(produced) == 0 {
			produced = job.Inputs
		}
		for _, path := range produced {
			producers[path] = append(producers[path], t)
		}
		nodes[i] = t
	}
	return nodes
}

// A scheduler runs tasks in parallel. Only the goroutine that calls its methods touches it.
type scheduler struct {
	*Run
	executor Executor
	nodes    []*node
	// ready is in reverse plan order. Taking its last finishes one file before it starts the next.
	ready []*node
	done  chan *node
	limit int
	// active counts the tasks that are running, and warm the tools that were started early.
	active, warm int
	// Every task before shown has had its messages shown, and none before unwarmed can be started early.
	shown, unwarmed int
	failures        []error
	seenStderr      map[string]bool
	stdout, stderr  strings.Builder
	// readers counts the tasks that are still to read each file.
	readers map[string]int
}

func newScheduler(r *Run, e Executor) *scheduler {
	s := &scheduler{
		Run: r, executor: e, nodes: graphOf(r.Plan.Jobs, &r.Workspace), done: make(chan *node), limit: r.Parallel,
		readers: map[string]int{}, seenStderr: map[string]bool{},
	}
	if r.verbose {
		s.limit = 1 // so that each command is seen before it runs
	}
	for _, output := range r.Plan.Outputs {
		s.readers[output.From]++
	}
	for _, t := range s.nodes {
		for _, input := range t.Inputs {
			s.readers[input]++
		}
		if t.waitsFor == 0 {
			s.ready = append(s.ready, t)
		}
	}
	slices.Reverse(s.ready)
	return s
}

// runAll returns all that the jobs have shown. After a failure it goes on with those that do not depend on
// it, so that one run reports every file's errors. Messages come in plan order, however the jobs overlap.
func (s *scheduler) runAll(ctx context.Context) (Messages, error) {
	for s.startReady(ctx); s.active > 0; s.startReady(ctx) {
		t := <-s.done
		s.active--
		if t.Part == nil {
			s.finish(t, t.err == nil)
			s.dropSpent(t)
		} else if t.division.left--; t.division.left == 0 {
			s.join(t.division)
		}
		s.showEnded(ctx)
	}
	s.showEnded(ctx)
	for _, t := range s.nodes {
		t.early.abandon()
	}
	if ctx.Err() != nil {
		return Messages{}, context.Cause(ctx)
	}
	return Messages{s.stdout.String(), s.stderr.String()}, errors.Join(s.failures...)
}

func (s *scheduler) startReady(ctx context.Context) {
	for len(s.ready) > 0 && ctx.Err() == nil && (s.ready[len(s.ready)-1].early != nil || s.active+s.warm < s.limit) {
		t := s.ready[len(s.ready)-1]
		s.ready, t.state = s.ready[:len(s.ready)-1], running
		if t.early != nil {
			s.warm--
		}
		if s.isDivided(t.Job) {
			s.divide(t)
			continue
		}
		s.active++
		go func() {
			execute := s.execute
			if t.Part != nil {
				execute = s.executePart
			}
			messages, err := execute(ctx, s.executor, &t.Task)
			t.messages, t.err = messages, explainFullDisk(err)
			s.done <- t
		}()
	}
	if s.Cores != nil { // the job may never run here, or make may have no slot for it
		return
	}
	// A compiler takes as long to start as to compile a small kernel. A core that would be idle
	// starts the next one, which then waits for its input.
	for ; len(s.ready) == 0 && s.active > 0 && s.active+s.warm < s.limit && s.unwarmed < len(s.nodes); s.unwarmed++ {
		if t := s.nodes[s.unwarmed]; t.Early && t.state == pending {
			t.early = s.startEarly(ctx, t.Job)
			if t.early != nil {
				s.warm++
			}
		}
	}
}

func (s *scheduler) finish(t *node, ok bool) {
	if t.state == pending && t.early != nil {
		t.early.abandon()
		s.warm--
	}
	t.state = succeeded
	if !ok {
		t.state = failed
	}
	for _, follower := range t.followers {
		follower.waitsFor--
		switch {
		case follower.state != pending:
		case !ok:
			s.finish(follower, false)
		case follower.waitsFor == 0:
			at, _ := slices.BinarySearchFunc(s.ready, follower, func(a, b *node) int { return b.Index - a.Index })
			s.ready = slices.Insert(s.ready, at, follower)
		}
	}
}

// dropSpent removes the IR that no task will read again, which for many files would fill the disk.
func (s *scheduler) dropSpent(t *node) {
	const manyJobs = 100
	for _, input := range t.Inputs {
		s.readers[input]--
		isIR := target.FormatOf(input) == target.IR || t.Each != nil && input == t.Each.Archive
		if s.readers[input] == 0 && len(s.nodes) > manyJobs && place.IsScratch(input) && isIR {
			os.Remove(s.Path(input))
		}
	}
}

func (s *scheduler) showEnded(ctx context.Context) {
	for ; s.shown < len(s.nodes) && s.nodes[s.shown].state >= succeeded && ctx.Err() == nil; s.shown++ {
		t := s.nodes[s.shown]
		m := t.messages
		// What is wrong with a source is often the same for every target.
		if t.Target != "" && s.seenStderr[m.Stderr] && !s.verbose {
			m.Stderr = ""
		}
		s.seenStderr[m.Stderr] = true
		s.stdout.WriteString(m.Stdout)
		s.stderr.WriteString(m.Stderr)
		if err := s.show(m); err != nil {
			s.failures = append(s.failures, err)
		}
		if t.err != nil {
			s.failures = append(s.failures, forTarget(t.Job, t.err))
		}
	}
}

package runner

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/jobserver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A task is a job with the state of its run.
type task struct {
	plan.Job
	index int
	// waitsFor counts the tasks that must end first, and followers are those that wait for this one.
	waitsFor  int
	followers []*task
	state     taskState
	// early is the tool, if it was started before its input was ready.
	early *process

	printed, said bytes.Buffer
	err           error
	timing
}

type taskState uint8

const (
	pending taskState = iota
	running
	succeeded
	// failed also covers a task that did not run because one before it failed.
	failed
)

// tasksOf finds the edges between jobs: each waits for those that write or check its inputs.
func tasksOf(jobs []plan.Job) []*task {
	tasks := make([]*task, len(jobs))
	vouchers := map[string][]*task{}
	for i, job := range jobs {
		t := &task{Job: job, index: i}
		for _, input := range job.Inputs {
			for _, earlier := range vouchers[input] {
				earlier.followers = append(earlier.followers, t)
				t.waitsFor++
			}
		}
		vouched := job.Outputs
		if len(vouched) == 0 {
			vouched = job.Inputs
		}
		for _, path := range vouched {
			vouchers[path] = append(vouchers[path], t)
		}
		tasks[i] = t
	}
	return tasks
}

// A queue is a heap of tasks in plan order, which finishes one file before it starts the next.
type queue []*task

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].index < (*q)[j].index }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(t any)         { *q = append(*q, t.(*task)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// A scheduler runs tasks in parallel. Only the goroutine that calls its methods touches it.
type scheduler struct {
	run
	tasks []*task
	ready queue
	done  chan *task
	limit int
	// active counts the tasks that are running, and warm the tools that were started early.
	active, warm int
	// tokens is nil unless make sets the limit.
	tokens *jobserver.Client
	// Every task before shown has had its messages shown, and none before unwarmed can be started early.
	shown, unwarmed int
	failures        []error
	heard           map[string]bool
	// readers counts the tasks that are still to read each file.
	readers map[string]int
}

// jobs runs the plan's jobs. After a failure it goes on with those that do not depend on it, so that
// one run reports every file's errors. Messages come in plan order, however the jobs overlap.
func (r run) jobs(ctx context.Context) ([]*task, error) {
	s := &scheduler{run: r, tasks: tasksOf(r.Jobs), done: make(chan *task), limit: cmp.Or(r.Parallel, runtime.GOMAXPROCS(0))}
	if r.Verbose {
		s.limit = 1 // so that each command is seen before it runs
	}
	tokens, limited := jobserver.Connect(Getenv(r.Env, "MAKEFLAGS"))
	defer tokens.Close()
	if limited {
		s.tokens = tokens
	}
	s.readers, s.heard = map[string]int{}, map[string]bool{}
	for _, output := range r.Outputs {
		s.readers[output.From]++
	}
	for _, t := range s.tasks {
		for _, input := range t.Inputs {
			s.readers[input]++
		}
		if t.waitsFor == 0 {
			s.ready = append(s.ready, t)
		}
	}
	for s.startReady(ctx); s.active > 0; s.startReady(ctx) {
		var retry <-chan time.Time
		if s.tokens != nil && len(s.ready) > 0 && s.active < s.limit {
			retry = time.After(jobserver.Patience)
		}
		select {
		case t := <-s.done:
			s.active--
			s.finish(t, t.err == nil)
			s.show(ctx)
			s.dropSpent(t)
		case <-retry:
		}
	}
	for _, t := range s.tasks {
		t.early.abandon()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return s.tasks, errors.Join(s.failures...)
}

func (s *scheduler) startReady(ctx context.Context) {
	for len(s.ready) > 0 && ctx.Err() == nil && (s.ready[0].early != nil || s.claimSlot()) {
		t := heap.Pop(&s.ready).(*task)
		t.state = running
		if s.active++; t.early != nil {
			s.warm--
		}
		go func() {
			t.err = explainFullDisk(s.speakingInto(t).job(ctx, t))
			s.done <- t
		}()
	}
	if s.tokens != nil {
		s.tokens.Keep(s.active - 1)
		return
	}
	// A compiler takes as long to start as to compile a small kernel. A core that would be idle
	// starts the next one, which then waits for its input.
	for ; len(s.ready) == 0 && s.active > 0 && s.active+s.warm < s.limit && s.unwarmed < len(s.tasks); s.unwarmed++ {
		if t := s.tasks[s.unwarmed]; t.Early && t.state == pending {
			if t.early = s.startEarly(ctx, t.Job); t.early != nil {
				s.warm++
			}
		}
	}
}

func (s *scheduler) claimSlot() bool {
	return s.active+s.warm < s.limit && (s.tokens == nil || s.active <= s.tokens.Held() || s.tokens.TryTake())
}

// speakingInto returns the run with its streams turned into a task's own.
func (s *scheduler) speakingInto(t *task) run {
	r := s.run
	if r.Stdout = &t.printed; !r.Verbose {
		r.Stderr = &t.said
	}
	return r
}

func (s *scheduler) finish(t *task, ok bool) {
	if t.state == pending && t.early != nil {
		t.early.abandon()
		s.warm--
	}
	if t.state = succeeded; !ok {
		t.state = failed
	}
	for _, follower := range t.followers {
		switch follower.waitsFor--; {
		case follower.state != pending:
		case !ok:
			s.finish(follower, false)
		case follower.waitsFor == 0:
			heap.Push(&s.ready, follower)
		}
	}
}

// dropSpent removes the IR that no task will read again, which for many files would fill the disk.
func (s *scheduler) dropSpent(t *task) {
	const manyJobs = 100
	for _, input := range t.Inputs {
		if s.readers[input]--; s.readers[input] == 0 && len(s.tasks) > manyJobs && strings.HasPrefix(input, plan.Scratch) && target.FormatOf(input) == target.IR {
			os.Remove(s.path(input))
		}
	}
}

func (s *scheduler) show(ctx context.Context) {
	for ; s.shown < len(s.tasks) && s.tasks[s.shown].state >= succeeded && ctx.Err() == nil; s.shown++ {
		t := s.tasks[s.shown]
		if t.printed.Len() > 0 {
			if _, err := s.Stdout.Write(t.printed.Bytes()); err != nil {
				s.failures = append(s.failures, cannotWrite(plan.Stdout, err))
			}
		}
		// What is wrong with a source is often the same for every target.
		if said := t.said.String(); said != "" && (t.Target == "" || !s.heard[said]) {
			s.heard[said] = true
			_, _ = s.Stderr.Write(t.said.Bytes())
		}
		if t.err != nil {
			s.failures = append(s.failures, forTarget(t.Job, t.err))
		}
	}
}

// Package remoteexec runs jobs on other machines. It has both ends.
//
// The sender's [Client.Executor] takes a [Batch] of a plan's jobs as they stand, and sends it as a [Request],
// with the files that they read and the digests of what must be installed for them. The stock distcc
// client carries that to a [Worker], which is tricc as distccd runs it. A worker trusts nothing in a
// request: the jobs must be hermetic, the tools and libraries are its own, and the sender's files exist
// only as clang is shown them.
package remoteexec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/remoteexec/distcc"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
)

// A Client says which workers may compile for this machine.
type Client struct {
	// Workers are each as for [distcc.ParseHost].
	Workers []string
	// Cache has the environment, the digests of tools, and the folder for what is known of the workers.
	Cache cache.Cache
	// Pool is shared with other runs. Without one, each run makes its own.
	Pool *Pool
}

// Executor returns one that leaves to next whatever a worker has not done, for any reason, so that no
// error ever comes from one.
func (c Client) Executor(next runner.Executor) runner.Executor {
	if len(c.Workers) == 0 {
		return next
	}
	return c.newExecutor(next)
}

func (c Client) newExecutor(next runner.Executor) *executor {
	return &executor{client: c, next: next, outcomes: map[jobID]outcome{}}
}

// An executor is the workers' part in one run. When a tool has to run, it goes to a worker together
// with the jobs that follow from it. Those then still take their turns, and so pass through the cache
// and show their messages as ever, but find their work done.
type executor struct {
	client Client
	next   runner.Executor
	run    *runner.Run
	// pool is nil if the workers are not to be used.
	pool *Pool

	mutex sync.Mutex
	// outcomes holds one for each job that has been in a batch.
	outcomes map[jobID]outcome
	// faults are those that no other build has reported.
	faults []fault
	// suspects are at fault if the build succeeds after all.
	suspects []suspect
	// incomplete is the first reason why a worker that answered has not done all of its jobs.
	incomplete error
	// confined is nil until a worker has done some, and then as in its reply.
	confined *bool
}

// A suspect is a worker with which a stage has failed, as it also would through the source's own fault.
type suspect struct{ worker, stage string }

// A jobID tells the jobs of a plan apart.
type jobID string

func idOf(job plan.Job) jobID {
	if len(job.Outputs) > 0 {
		return jobID(job.Outputs[0])
	}
	return jobID(job.Stage + "\x00" + strings.Join(job.Inputs, "\x00"))
}

type outcome struct {
	done   bool
	stderr string
	// remark is what -v says of where the job ran.
	remark string
}

// Begin lets the run start as many jobs as the workers have room for too.
func (e *executor) Begin(ctx context.Context, r *runner.Run) (served bool, err error) {
	e.run, e.pool = r, e.client.Pool
	if e.pool == nil && !r.IsTimed() {
		if e.pool, err = e.client.NewPool(r.Parallel); err != nil {
			return false, err
		}
		if e.pool != nil {
			r.Parallel = e.pool.width
		}
	}
	if e.pool != nil {
		r.Cores = e.pool.cores
	}
	return e.next.Begin(ctx, r)
}

func (e *executor) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	if e.pool == nil {
		return e.next.Execute(ctx, t)
	}
	o, wasSent := e.outcomeOf(t.Job)
	if !wasSent && t.Pass == "" && !t.Reusable && len(t.Outputs) > 0 {
		if err := e.offload(ctx, t); err != nil {
			o.remark = "runs here: " + err.Error()
		} else {
			o, _ = e.outcomeOf(t.Job)
		}
	}
	if e.run.Plan.Verbose && o.remark != "" {
		fmt.Fprintln(e.run.Stderr, "#", o.remark)
	}
	if o.done {
		return runner.Messages{Stderr: o.stderr}, nil
	}
	return e.next.Execute(ctx, t)
}

// Finish warns of the workers that have failed. That is no part of the jobs' messages, which the cache would repeat.
func (e *executor) Finish(ctx context.Context, shown runner.Messages, failure error) error {
	if failure == nil {
		for _, s := range e.suspects {
			_ = e.blame(distcc.Backoff{Address: s.worker}, fmt.Sprintf("the stage %q failed with it, and not here", s.stage))
		}
	}
	for _, f := range e.faults {
		fmt.Fprintln(e.run.Stderr, "tricc: warning:", f.warning())
	}
	if e.pool != e.client.Pool {
		e.pool.Close()
	}
	return e.next.Finish(ctx, shown, failure)
}

func (e *executor) update(change func()) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	change()
}

func (e *executor) outcomeOf(job plan.Job) (o outcome, ok bool) {
	e.update(func() { o, ok = e.outcomes[idOf(job)] })
	return o, ok
}

func (e *executor) settle(job plan.Job, o outcome) {
	if !job.Reusable { // each machine makes its own
		e.update(func() { e.outcomes[idOf(job)] = o })
	}
}

// blame leaves a worker alone.
func (e *executor) blame(b distcc.Backoff, reason string) error {
	f := fault{b, reason}
	if e.pool.distcc.Begin(b) {
		e.update(func() { e.faults = append(e.faults, f) })
	}
	return f
}

// offload sends a task and what follows from it. The error says why it has to run here.
func (e *executor) offload(ctx context.Context, t *runner.Task) error {
	if e.run.IsTimed() {
		return errors.New("it is to be timed")
	}
	p := *e.run.Plan
	if t.Part != nil {
		p.Jobs = t.Part.Jobs
	}
	batch, err := BatchFrom(&p, t.Index)
	if err != nil {
		return err
	}
	c, err := e.newCall(ctx, t.Job, batch)
	if err != nil {
		return err
	}
	hosts, release, err := e.pool.reserve(c.tricc, c.request.Needs)
	if err != nil {
		return err
	}
	if err := c.pack(ctx); err != nil {
		release()
		return err
	}
	err = c.send(ctx, hosts)
	release()
	if err == nil {
		err = e.accept(ctx, c)
	}
	if err != nil {
		// Sending the later jobs by themselves would most likely end the same way.
		for _, job := range batch.Jobs {
			e.settle(job, outcome{})
		}
		e.update(func() { e.incomplete = cmp.Or(e.incomplete, err) })
	}
	return err
}

// accept settles the jobs that a worker has done, once what they wrote has passed its checks here.
// Until then the cache has not seen it.
func (e *executor) accept(ctx context.Context, c *call) error {
	written, err := c.unpack()
	if err != nil {
		return err
	}
	// A check that has something to say runs again in its turn.
	var passed []plan.Job
	for _, check := range c.Checks {
		if slices.ContainsFunc(check.Inputs, func(path string) bool { return c.awaits(path) && !written[path] }) {
			continue
		}
		messages, err := e.run.Do(ctx, e.next, check)
		if err != nil {
			e.update(func() { e.suspects = append(e.suspects, suspect{c.worker, check.Stage}) })
			return fmt.Errorf("what came from %s failed the stage %q", c.worker, check.Stage)
		}
		if messages == (runner.Messages{}) {
			passed = append(passed, check)
		}
	}
	for _, check := range passed {
		e.settle(check, outcome{done: true})
	}
	for i, stderr := range c.reply.Stderr {
		e.settle(c.Jobs[i], outcome{true, string(stderr), "ran on " + c.worker})
	}
	if done := len(c.reply.Stderr); done < len(c.Jobs) {
		stop := fmt.Errorf("%s stopped: %q", c.worker, c.reply.Stopped)
		e.settle(c.Jobs[done], outcome{remark: "runs here: " + stop.Error()})
		e.update(func() {
			e.incomplete = cmp.Or(e.incomplete, stop)
			// A front end may also fail for want of a header that could not be shown to it.
			if c.reply.Failed && !c.Jobs[done].ReadsSource {
				e.suspects = append(e.suspects, suspect{c.worker, c.Jobs[done].Stage})
			}
		})
	}
	e.update(func() { e.confined = &c.reply.Confined })
	return nil
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/distcc"
	"github.com/tricc/tricc/driver/internal/errand"
	"github.com/tricc/tricc/driver/plan"
)

// A dispatch is the workers' part in one run. When a tool has to run, it goes to a worker together
// with the jobs that follow from it. Those then still take their turns, and so pass through the cache
// and show their messages as ever, but find their work done. Whatever a worker has not done, for any
// reason, runs here, so that no error ever comes from one.
type dispatch struct {
	*Team
	mutex sync.Mutex
	// outcomes holds one for each job that has been on a trip.
	outcomes map[jobID]outcome
	// faults are those that no other build has reported.
	faults []fault
	// suspects are at fault if the build succeeds after all.
	suspects []suspect
	// setback is the first reason why a worker that answered has not done all of its jobs.
	setback error
	// confined is nil until a worker has done some, and then as in its reply.
	confined *bool
}

// A suspect is a worker with which a stage has failed, as it also would through the source's own fault.
type suspect struct {
	worker, stage string
}

// A jobID tells the jobs of a plan apart.
type jobID string

func idOf(job plan.Job) jobID {
	if len(job.Outputs) > 0 {
		return jobID(job.Outputs[0])
	}
	return jobID(job.Stage + "\x00" + strings.Join(job.Inputs, "\x00"))
}

type outcome struct {
	done bool
	said string
	// remark is what -v says of where the job ran.
	remark string
}

// joinTeam returns the run with its workers, if it has any, and a function for when its jobs have ended.
func (r run) joinTeam() (_ run, leave func(succeeded bool), err error) {
	team, width := r.Team, r.Parallel
	if team == nil && r.isTimed() {
		return r, func(bool) {}, nil
	}
	if team == nil {
		if team, err = r.NewTeam(r.Parallel); team == nil {
			return r, func(bool) {}, err
		}
		width = team.width
	}
	r.dispatch = &dispatch{Team: team, outcomes: map[jobID]outcome{}}
	// The team's cores heed make in the scheduler's place, and no tool is started that may not be needed.
	p := *r.Plan
	p.Parallel, p.Jobs = width, slices.Clone(p.Jobs)
	for i := range p.Jobs {
		p.Jobs[i].Early = false
	}
	r.Plan, r.Env = &p, append(slices.Clone(r.Env), "MAKEFLAGS=")
	return r, func(succeeded bool) {
		for _, s := range r.dispatch.suspects {
			if succeeded {
				_ = r.dispatch.blame(distcc.Rest{Address: s.worker}, fmt.Sprintf("the stage %q failed with it, and not here", s.stage))
			}
		}
		// These are not among the jobs' messages, which the cache would repeat.
		for _, f := range r.dispatch.faults {
			_, _ = io.WriteString(r.Stderr, f.warning())
		}
		if r.Team == nil {
			team.Close()
		}
	}, nil
}

// somewhere has a job done by a worker, or else by calling here.
func (r run) somewhere(ctx context.Context, t *task, here func() error) error {
	d := r.dispatch
	if d == nil {
		return here()
	}
	o, travelled := d.outcomeOf(t.Job)
	if !travelled && t.Pass == "" && !t.Reusable && len(t.Outputs) > 0 {
		if err := r.travel(ctx, t); err != nil {
			o.remark = "runs here: " + err.Error()
		} else {
			o, _ = d.outcomeOf(t.Job)
		}
	}
	if r.Verbose && o.remark != "" {
		fmt.Fprintln(r.Stderr, "#", o.remark)
	}
	if o.done {
		return r.replay(cache.Messages{Said: o.said})
	}
	return d.cores.Do(ctx, here)
}

func (d *dispatch) update(change func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change()
}

func (d *dispatch) outcomeOf(job plan.Job) (o outcome, ok bool) {
	d.update(func() { o, ok = d.outcomes[idOf(job)] })
	return o, ok
}

func (d *dispatch) settle(job plan.Job, o outcome) {
	if !job.Reusable { // each machine makes its own
		d.update(func() { d.outcomes[idOf(job)] = o })
	}
}

// blame leaves a worker alone.
func (d *dispatch) blame(rest distcc.Rest, reason string) error {
	f := fault{rest, reason}
	if d.client.Begin(rest) {
		d.update(func() { d.faults = append(d.faults, f) })
	}
	return f
}

// travel sends a job on a trip. The error says why it has to run here.
func (r run) travel(ctx context.Context, t *task) error {
	d := r.dispatch
	if r.isTimed() {
		return errors.New("it is to be timed")
	}
	trip, err := errand.TripFrom(r.Plan, t.index)
	if err != nil {
		return err
	}
	s, err := r.newShipment(ctx, t.Job, trip)
	if err != nil {
		return err
	}
	hosts, release, err := d.reserve(s.tricc, s.order.Needs)
	if err != nil {
		return err
	}
	if err := s.pack(ctx); err != nil {
		release()
		return err
	}
	err = s.send(ctx, hosts)
	if release(); err == nil {
		err = r.accept(ctx, s)
	}
	if err != nil {
		// Sending the later jobs by themselves would most likely end the same way.
		for _, job := range trip.Jobs {
			d.settle(job, outcome{})
		}
		d.update(func() { d.setback = cmp.Or(d.setback, err) })
	}
	return err
}

// accept settles the jobs that a worker has done, once what they wrote has passed its checks here.
// Until then the cache has not seen it.
func (r run) accept(ctx context.Context, s *shipment) error {
	d := r.dispatch
	written, err := s.unpack()
	if err != nil {
		return err
	}
	// A check that has something to say runs again in its turn.
	var passed []plan.Job
	for _, check := range s.Checks {
		if slices.ContainsFunc(check.Inputs, func(path string) bool { return s.awaits(path) && !written[path] }) {
			continue
		}
		messages, err := r.aside(ctx, check)
		if err != nil {
			d.update(func() { d.suspects = append(d.suspects, suspect{s.worker, check.Stage}) })
			return fmt.Errorf("what came from %s failed the stage %q", s.worker, check.Stage)
		}
		if messages == (cache.Messages{}) {
			passed = append(passed, check)
		}
	}
	for _, check := range passed {
		d.settle(check, outcome{done: true})
	}
	for i, said := range s.reply.Said {
		d.settle(s.Jobs[i], outcome{true, string(said), "ran on " + s.worker})
	}
	if done := len(s.reply.Said); done < len(s.Jobs) {
		stop := fmt.Errorf("%s stopped: %q", s.worker, s.reply.Stopped)
		d.settle(s.Jobs[done], outcome{remark: "runs here: " + stop.Error()})
		d.update(func() {
			// A front end may also fail for want of a header that could not be shown to it.
			if d.setback = cmp.Or(d.setback, stop); s.reply.Failed && !s.Jobs[done].ReadsSource {
				d.suspects = append(d.suspects, suspect{s.worker, s.Jobs[done].Stage})
			}
		})
	}
	d.update(func() { d.confined = &s.reply.Confined })
	return nil
}

// aside runs a job here and out of turn, and returns its messages.
func (r run) aside(ctx context.Context, job plan.Job) (messages cache.Messages, err error) {
	here := func() error {
		messages, err = r.RunJob(ctx, job, r.Dir, r.scratch)
		return err
	}
	if r.dispatch == nil {
		err = here()
	} else {
		err = r.dispatch.cores.Do(ctx, here)
	}
	return messages, err
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/plan"
)

// TryWorker runs a plan's jobs with one worker, even if builds are leaving that alone, and fails
// unless it does its part. The advice is on how the worker is set up. Nothing is published.
func (r Runner) TryWorker(ctx context.Context, entry string, p *plan.Plan) (advice []string, err error) {
	if !r.Store.Writable() {
		return nil, errors.New("workers are not used without a cache folder that can be written; TRICC_CACHE_DIR names one")
	}
	r.Workers, r.Results, r.Stdout, r.Stderr = []string{entry}, cache.Options{}, io.Discard, io.Discard
	if r.Team, err = r.NewTeam(1); r.Team == nil {
		return nil, cmp.Or(err, errors.New("workers are not used with LD_PRELOAD set"))
	}
	defer r.Team.Close()
	if r.Team.hosts == nil {
		return nil, errors.New("it is marked as down, and so is not used")
	}
	trial := run{Runner: r, Plan: p}
	remove, err := trial.furnish()
	if err != nil {
		return nil, err
	}
	defer remove()
	usual := r.Team.client
	r.Team.client.Dir = filepath.Join(trial.scratch, "distcc")
	trial, _, _ = trial.joinTeam()
	trial.Parallel = 1
	_, err = trial.jobs(ctx)

	d := trial.dispatch
	if len(d.faults) > 0 {
		return nil, d.faults[0]
	}
	if err = cmp.Or(err, d.setback); err == nil && d.confined == nil {
		err = errors.New("no job could be sent; -v on a build says why")
	}
	if err != nil {
		return nil, err
	}
	usual.Wake(d.hosts[0])
	if !*d.confined {
		advice = append(advice, "it serves without Landlock, as TRICC_WORKER_UNCONFINED asks, so a crafted order could have a tool read what distccd's user can")
	}
	program, _ := d.program() // it has just been run
	if d.client.AllowsOthers(ctx, r.command(ctx, program, nil), trial.scratch, d.hosts[0]) {
		advice = append(advice, "it also runs other compilers than tricc; name only tricc in DISTCC_CMDLIST, a file that distccd's user must be able to read")
	}
	return advice, nil
}

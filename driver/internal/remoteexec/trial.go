package remoteexec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/scratch"
	"github.com/tricc/tricc/driver/plan"
)

// Try runs a plan's jobs with one worker, even if builds are leaving that alone, and fails unless it
// does its part. The advice is on how the worker is set up. Nothing is published.
func (c Client) Try(ctx context.Context, entry string, p plan.Plan) (advice []string, err error) {
	if !c.Cache.Store.Writable() {
		return nil, errors.New("workers are not used without a cache folder that can be written; TRICC_CACHE_DIR names one")
	}
	c.Workers, c.Cache.Verify = []string{entry}, false
	pool, err := c.NewPool(1)
	if pool == nil {
		return nil, cmp.Or(err, errors.New("workers are not used with LD_PRELOAD set"))
	}
	c.Pool = pool
	defer pool.Close()
	if pool.hosts == nil {
		return nil, errors.New("it is marked as down, and so is not used")
	}
	// The trial has backoffs of its own.
	folder, err := scratch.NewFolder(environ.Get(c.Cache.Env, "TMPDIR"))
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	usual := pool.distcc
	pool.distcc.Dir = filepath.Join(folder.Path, "distcc")

	p.Parallel, p.Outputs = 1, nil
	e := c.newExecutor(runner.Local{})
	err = runner.Runner{Env: c.Cache.Env, Stdout: io.Discard, Stderr: io.Discard, Store: c.Cache.Store}.Run(ctx, &p, c.Cache.Reusing(e))
	if len(e.faults) > 0 {
		return nil, e.faults[0]
	}
	if err := cmp.Or(err, e.incomplete); err != nil {
		return nil, err
	}
	if e.confined == nil {
		return nil, errors.New("no job could be sent; -v on a build says why")
	}
	usual.Reset(pool.hosts[0])
	if !*e.confined {
		advice = append(advice, "it serves without Landlock, as TRICC_WORKER_UNCONFINED asks, so a crafted request could have a tool read what distccd's user can")
	}
	program, _ := pool.program() // it has just been run
	if pool.distcc.AllowsOthers(ctx, runner.Command(ctx, c.Cache.Env, program), folder.Path, pool.hosts[0]) {
		advice = append(advice, "it also runs other compilers than tricc; name only tricc in DISTCC_CMDLIST, a file that distccd's user must be able to read")
	}
	return advice, nil
}

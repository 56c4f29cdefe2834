package driver

import (
	"context"
	"slices"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/hostcode"
	"github.com/tricc/tricc/driver/internal/remotecache"
	"github.com/tricc/tricc/driver/internal/remoteexec"
	"github.com/tricc/tricc/driver/internal/resident"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// executors holds what plans are run with.
type executors struct {
	runner.Runner
	cache      cache.Cache
	workers    []string
	noResident bool
	// pool is set where several runs share the workers and this machine's cores.
	pool *remoteexec.Pool
}

func newExecutors(o Options) executors {
	s := store.Store{Dir: o.CacheDir}
	return executors{
		Runner: runner.Runner{
			Env: o.Env, Stdout: o.Stdout, Stderr: o.Stderr, Store: s,
			Settings: append(slices.Clone(o.Files), o.RemoteCache.CAFile, o.Program),
		},
		cache: cache.Cache{
			Store: s, MaxSize: o.CacheMaxSize, Env: o.Env, Off: o.NoCache, Verify: o.VerifyCache && !o.NoCache,
			Remote: remotecache.Config(o.RemoteCache),
		},
		workers: o.Workers, noResident: o.NoResident,
	}
}

// run has a plan, and failing that each of its jobs, served by the cache, or else by a worker, or else run here.
func (e executors) run(ctx context.Context, p *plan.Plan) error {
	e.Resident = e.residents(p.Dir)
	return e.Run(ctx, p, e.cache.Executor(e.remote().Executor(hostcode.Executor(e.cache.Precompiling(runner.Local{})))))
}

func (e executors) residents(dir string) *resident.Pool {
	if e.noResident {
		return nil
	}
	return &resident.Pool{Store: e.Store, Identify: e.cache.Stamps(dir)}
}

func (e executors) remote() remoteexec.Client {
	return remoteexec.Client{Workers: e.workers, Cache: e.cache, Pool: e.pool}
}

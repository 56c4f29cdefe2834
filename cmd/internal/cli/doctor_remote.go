package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/tricc/tricc/driver"
)

// A verdict is what a trial of another machine has shown.
type verdict struct {
	Works   bool     `json:"works"`
	Problem string   `json:"problem,omitempty"`
	Advice  []string `json:"advice,omitempty"`
}

func (v verdict) print(w io.Writer, subject, works string) {
	fmt.Fprintf(w, "%s: %s\n", subject, cmp.Or(when(v.Works, works), "DOES NOT WORK"))
	printIndented(w, v.Problem)
	printIndented(w, v.Advice...)
}

type remoteCacheCheck struct {
	Server   string `json:"server"`
	ReadOnly bool   `json:"read_only"`
	verdict
}

// checkRemoteCache returns nil if no shared cache is set.
func checkRemoteCache(ctx context.Context, d *driver.Driver, server driver.RemoteCache) *remoteCacheCheck {
	if server.URL == "" {
		return nil
	}
	advice, err := d.CheckRemoteCache(ctx)
	c := &remoteCacheCheck{server.URL, server.ReadOnly, verdict{Works: err == nil, Advice: advice}}
	if err != nil {
		c.Problem = err.Error()
	}
	return c
}

type workerCheck struct {
	Worker string `json:"worker"`
	verdict
}

// checkWorkers has each worker repeat the trials that have worked here.
func checkWorkers(ctx context.Context, d *driver.Driver, workers []string, trials []check) []workerCheck {
	checks := make([]workerCheck, len(workers))
	var all sync.WaitGroup
	for i, worker := range workers {
		all.Go(func() { checks[i] = workerCheck{worker, checkWorker(ctx, d, worker, trials)} })
	}
	all.Wait()
	return checks
}

func checkWorker(ctx context.Context, d *driver.Driver, worker string, trials []check) verdict {
	c := verdict{Problem: "no target works on this machine, so there is nothing to send"}
	for _, trial := range trials {
		if !trial.Works || trial.Target == shaderTarget { // shaders are always built here
			continue
		}
		switch advice, err := d.TryWorker(ctx, worker, trial.plan); {
		case err == nil:
			if !c.Works {
				c.Works, c.Problem, c.Advice = true, "", append(c.Advice, advice...)
			}
		case trial.Optional:
			c.Advice = append(c.Advice, fmt.Sprintf("not for %s, %s: %v", trial.Target, trial.Format, err))
		default:
			return verdict{Problem: fmt.Sprintf("for %s: %v", trial.Target, err)}
		}
	}
	return c
}

package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
)

// runRetrying runs a task's tool again for as long as its failure calls for another of the job's retries.
func (w *Workspace) runRetrying(ctx context.Context, t *Task) (*process, error) {
	p, err := w.runProcess(ctx, t)
	for job := t.Job; err != nil; {
		i := slices.IndexFunc(job.Retries, func(r plan.Retry) bool { return strings.Contains(p.stderr.String(), r.Symptom) })
		if i < 0 {
			break
		}
		job.Args, job.Retries = slices.Concat(job.Retries[i].First, job.Args, job.Retries[i].Last), slices.Concat(job.Retries[:i], job.Retries[i+1:])
		p, err = w.runProcess(ctx, &Task{Job: job})
	}
	return p, err
}

package runner

import (
	"context"
	"slices"
	"strings"
	"sync"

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
		if w.writeHeldBack != nil {
			if err := w.writeHeldBack(); err != nil {
				return p, err
			}
		}
		job.Args, job.Retries = slices.Concat(job.Retries[i].First, job.Args, job.Retries[i].Last), slices.Concat(job.Retries[:i], job.Retries[i+1:])
		p, err = w.runProcess(ctx, &Task{Job: job})
	}
	return p, err
}

// holdBackForRetries returns the files to write before the first job.
func (w *Workspace) holdBackForRetries(p *plan.Plan) (first []plan.File) {
	isLate := map[string]bool{}
	for _, job := range p.Jobs {
		for _, retry := range job.Retries {
			for _, path := range retry.Reads {
				isLate[path] = true
			}
		}
	}
	for _, job := range p.Jobs {
		for _, path := range job.Inputs {
			delete(isLate, path)
		}
	}
	var late []plan.File
	for _, file := range p.Files {
		if isLate[file.Path] {
			late = append(late, file)
		} else {
			first = append(first, file)
		}
	}
	w.writeHeldBack = sync.OnceValue(func() error { return w.write(late) })
	return first
}

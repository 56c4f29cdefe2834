package hostcode

import (
	"context"
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
)

// FirstTry returns a job's arguments with those that spare it the rare parts of the prelude.
func FirstTry(job plan.Job) plan.Words {
	if !job.HasHostCode || job.Stdin != "" || slices.Contains(job.Args.Strings(), "-E") {
		return job.Args
	}
	return slices.Concat(plan.Literals(headers.OnlyCommonParts), job.Args)
}

// attempt runs a job with all of the prelude only if it turns out to miss a part.
func (e executor) attempt(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	if whole, first := t.Args, FirstTry(t.Job); len(first) > len(whole) {
		t.Args = first
		messages, err := e.Executor.Execute(ctx, t)
		t.Args = whole
		if !errors.Is(err, runner.ErrDiagnosed) || !headers.NamesRarePart(messages.Stderr) {
			return messages, err
		}
	}
	return e.Executor.Execute(ctx, t)
}

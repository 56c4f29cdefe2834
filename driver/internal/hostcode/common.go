package hostcode

import (
	"context"
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/runner"
)

// attempt runs a job as it is, but spares it the rare parts of the prelude unless it turns out to miss one.
func (e executor) attempt(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	if t.HasHostCode && !slices.Contains(t.Args.Strings(), "-E") {
		quick := *t
		quick.Args = slices.Clone(t.Args).Add(headers.OnlyCommonParts)
		messages, err := e.Executor.Execute(ctx, &quick)
		if !errors.Is(err, runner.ErrDiagnosed) || !headers.NamesRarePart(messages.Stderr) {
			return messages, err
		}
	}
	return e.Executor.Execute(ctx, t)
}

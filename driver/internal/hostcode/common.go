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
	if t.HasHostCode && t.Stdin == "" && !slices.Contains(t.Args.Strings(), "-E") {
		whole := t.Args
		t.Args = slices.Clone(whole).Add(headers.OnlyCommonParts)
		messages, err := e.Executor.Execute(ctx, t)
		t.Args = whole
		if !errors.Is(err, runner.ErrDiagnosed) || !headers.NamesRarePart(messages.Stderr) {
			return messages, err
		}
	}
	return e.Executor.Execute(ctx, t)
}

package runner

import (
	"context"

	"github.com/tricc/tricc/driver/internal/ctxio"
	"github.com/tricc/tricc/driver/internal/environ"
)

// Getenv is [environ.Get].
func Getenv(env []string, name string) string { return environ.Get(env, name) }

// Await is [ctxio.Await] for work without a value.
func Await(ctx context.Context, work func() error) error {
	_, err := ctxio.Await(ctx, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

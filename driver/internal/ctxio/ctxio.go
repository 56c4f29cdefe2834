// Package ctxio lets a context end the wait for input or output that may block for ever, as on a pipe.
package ctxio

import "context"

// Await returns what work does, or the cause of ctx's end if that comes first. Work is then left running.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

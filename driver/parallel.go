package driver

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"runtime"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/jobserver"
	"github.com/tricc/tricc/driver/plan"
)

// RunAll carries out plans that do not depend on each other, and goes on when one fails. At most
// limit jobs run here at once: with 0, one for each core, and never more than make allows. Those
// that are with a worker do not count.
//
// As each plan ends, done gets its index, its result and its error. Nothing is written to the
// driver's streams: the result's messages have it all. The calls come from the caller's goroutine. RunAll itself fails only if ctx ends,
// or if a worker is misspelt.
func (d *Driver) RunAll(ctx context.Context, plans []*plan.Plan, limit int, done func(index int, result Result, err error)) error {
	limit = cmp.Or(max(limit, 0), runtime.GOMAXPROCS(0))
	makeflags := environ.Get(d.options.Env, "MAKEFLAGS")
	pool, err := d.executors.remote().NewPool(limit)
	if err != nil {
		return err
	}
	if pool != nil {
		defer pool.Close()
		limit, makeflags = pool.Width(), ""
	}
	work := func(index int) func() {
		// Slots that no other plan can use go to this one's own jobs.
		p := *plans[index]
		p.Parallel = max(1, limit/len(plans))
		var messages bytes.Buffer
		own := d.withStreams(&messages, &messages)
		own.executors.pool = pool
		result, err := own.Run(ctx, &p)
		result.Messages = messages.String()
		return func() {
			if ctx.Err() == nil {
				done(index, result, err)
			}
		}
	}
	slots := jobserver.NewSlots(makeflags, limit)
	defer slots.Close()
	slots.Each(ctx, len(plans), work)
	return context.Cause(ctx)
}

// withStreams returns the driver with other streams.
func (d *Driver) withStreams(stdout, stderr io.Writer) *Driver {
	other := *d
	other.options.Stdout, other.options.Stderr = stdout, stderr
	other.executors.Stdout, other.executors.Stderr = stdout, stderr
	return &other
}

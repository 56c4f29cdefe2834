package runner

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// serve gives the plan its outputs and messages from the cache, if all of them are there.
func (r run) serve(ctx context.Context) (hit bool, err error) {
	var d delivery
	messages, hit := r.cached.Lookup(ctx, func(read cache.Reader) (err error) {
		d, err = r.stage(read)
		return err
	})
	if !hit {
		return false, nil
	}
	r.closeCache()
	if r.cached.Fetched() {
		defer r.Store.Trim(r.MaxSize)
	}
	if err := r.replay(messages); err != nil {
		d.discard()
		return true, err
	}
	return true, r.deliver(ctx, d, store.Replace)
}

// closeCache warns of a shared cache that has failed. That is no part of the messages that are kept.
func (r run) closeCache() {
	if warning := r.cached.Close(); warning != "" {
		fmt.Fprintln(r.Stderr, "tricc: warning:", warning)
	}
}

func (r run) replay(m cache.Messages) error {
	if m.Printed != "" {
		if _, err := io.WriteString(r.Stdout, m.Printed); err != nil {
			return cannotWrite(plan.Stdout, err)
		}
	}
	if m.Said != "" {
		_, _ = io.WriteString(r.Stderr, m.Said)
	}
	return nil
}

// jobsAndKeep runs the jobs, and gives the cache what they wrote and what the user was shown.
func (r run) jobsAndKeep(ctx context.Context) ([]*task, error) {
	defer r.closeCache()
	var printed, said strings.Builder
	r.Stdout, r.Stderr = io.MultiWriter(&printed, r.Stdout), io.MultiWriter(&said, r.Stderr)
	tasks, err := r.jobs(ctx)
	if mismatch := r.cached.Finish(ctx, cache.Messages{Printed: printed.String(), Said: said.String()}, err, r.workplace(ctx)); mismatch != nil {
		return nil, mismatch
	}
	return tasks, err
}

// workplace lets the cache and the workers' shipments ask the compiler about a source.
func (r run) workplace(ctx context.Context) cache.Workplace {
	return cache.Workplace{Locate: r.path, Run: func(job plan.Job) (cache.Messages, error) { return r.aside(ctx, job) }}
}

// cachedTool runs a tool, unless the cache has what it would write.
func (r run) cachedTool(ctx context.Context, t *task) error {
	messages, reused, err := r.cached.Job(ctx, t.Job, r.workplace(ctx), func() (cache.Messages, error) {
		err := r.tool(ctx, t)
		return cache.Messages{Printed: t.printed.String(), Said: t.said.String()}, err
	})
	if !reused {
		return err
	}
	t.early.abandon()
	return r.replay(messages)
}

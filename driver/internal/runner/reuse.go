package runner

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// reuse takes a job's output from the store, or runs the job and keeps its output there.
func (r run) reuse(ctx context.Context, t *task) error {
	key, err := r.reuseKey(ctx, t.Job)
	if err != nil {
		return r.tool(ctx, t)
	}
	output := r.path(t.Outputs[0])
	if data, ok := r.Store.Get(key); ok {
		return os.WriteFile(output, data, 0o666)
	}
	if err := r.tool(ctx, t); err != nil {
		return err
	}
	data, err := os.ReadFile(output)
	if err == nil {
		r.Store.Put(key, data)
	}
	return err
}

func (r run) reuseKey(ctx context.Context, job plan.Job) (store.Key, error) {
	contents, words := r.contents(), job.Args[:len(job.Args)-1] // all but the output's name
	compiler, err := contents.Tool(ctx, job.Tool.Path)
	if err != nil && r.Store.Writable() {
		// The clang behind a wrapper can tell where it is, and what it has been given.
		job.Args = append(slices.Clone(words), os.DevNull)
		if words, err = r.frontEndCommand(ctx, job, r.scratch, r.scratch); err == nil {
			compiler, err = contents.Tool(ctx, words[0])
			words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "-compilation-dir=") })
		}
	}
	if err != nil {
		return store.Key{}, err
	}
	h := store.NewHasher("reusable job", string(compiler[:]))
	h.Strings(words...)
	for _, input := range job.Inputs {
		data, err := os.ReadFile(r.path(input))
		if err != nil {
			return store.Key{}, err
		}
		h.Bytes(data)
	}
	return h.Key(), nil
}

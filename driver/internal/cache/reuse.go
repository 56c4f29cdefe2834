package cache

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/mapped"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// Reusing returns an executor that has next do a [plan.Job.Reusable] job only if the store lacks its
// output. That holds even while results are not kept.
func (c Cache) Reusing(next runner.Executor) runner.Executor { return reusing{next, c} }

type reusing struct {
	runner.Executor
	Cache
}

func (r reusing) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	if !t.Reusable {
		return r.Executor.Execute(ctx, t)
	}
	key, err := r.key(ctx, t.Job, *t.Workspace)
	if err != nil {
		return r.Executor.Execute(ctx, t)
	}
	output := t.Workspace.Path(t.Outputs[0])
	if found, err := r.Store.View(key, func(data []byte) error { return os.WriteFile(output, data, 0o666) }); found {
		return runner.Messages{}, err
	}
	messages, err := r.Executor.Execute(ctx, t)
	if err != nil {
		return messages, err
	}
	data, err := os.ReadFile(output)
	if err == nil {
		r.Store.Put(key, data)
	}
	return messages, err
}

// Finish follows all that a run puts in the store.
func (r reusing) Finish(ctx context.Context, shown runner.Messages, failure error) error {
	defer r.Trim()
	return r.Executor.Finish(ctx, shown, failure)
}

func (r reusing) key(ctx context.Context, job plan.Job, w runner.Workspace) (store.Key, error) {
	digester, words := r.Digester(), job.Args[:len(job.Args)-1] // all but the output's name
	compiler, err := digester.Tool(ctx, job.Tool.Path)
	if err != nil && r.Store.Writable() {
		// The clang behind a wrapper can tell where it is, and what it has been given.
		inScratch := w
		inScratch.Dir, job.Args = w.Scratch, words.Add(os.DevNull)
		if words, err = inScratch.FrontEnd(ctx, runner.Local{}, job); err == nil {
			compiler, err = digester.Tool(ctx, words[0].Value)
			words = slices.DeleteFunc(words, func(word plan.Word) bool { return strings.Contains(word.String(), "-compilation-dir=") })
		}
	}
	if err != nil {
		return store.Key{}, err
	}
	h := store.NewHasher("reusable job", string(compiler[:]))
	h.Strings(words.Strings()...)
	for _, input := range job.Inputs {
		err := mapped.File(w.Path(input), func(data []byte) error {
			h.Bytes(data)
			return nil
		})
		if err != nil {
			return store.Key{}, err
		}
	}
	return h.Key(), nil
}

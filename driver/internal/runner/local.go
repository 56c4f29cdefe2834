package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Local is the executor that runs each job on this machine: a pass in this process, and a tool as its child.
type Local struct{}

// Begin serves nothing.
func (Local) Begin(context.Context, *Run) (served bool, err error) { return false, nil }

// Finish has nothing to add.
func (Local) Finish(_ context.Context, _ Messages, failure error) error { return failure }

// Execute runs a task.
func (Local) Execute(ctx context.Context, t *Task) (m Messages, err error) {
	w := t.Workspace
	err = w.Cores.Do(ctx, func() (err error) {
		t.began = time.Now() // a wait for a slot is no part of its time
		if t.Pass != "" {
			var said strings.Builder
			inputs := slices.DeleteFunc(slices.Clone(t.Inputs), func(path string) bool { return slices.Contains(t.Conditions(), path) })
			err = passes.Run(t.Job, xslices.Map(inputs, w.Path), xslices.Map(t.Outputs, w.Path), w.Store, &said)
			m.Stderr = said.String()
			return err
		}
		m, err = w.runTool(ctx, t)
		return err
	})
	return m, err
}

func (w *Workspace) runTool(ctx context.Context, t *Task) (Messages, error) {
	p, err := w.runRetrying(ctx, t)
	if ctx.Err() != nil {
		return Messages{}, context.Cause(ctx)
	}
	t.processor = p.processor
	job, m := t.Job, Messages{p.stdout.String(), p.stderr.String()}
	if job.Stdout != "" {
		if err := os.WriteFile(w.Path(job.Stdout), p.stdout.Bytes(), 0o666); err != nil {
			return Messages{}, err
		}
		m.Stdout = ""
	}
	// What a tool prints, such as a dump that -Xclang asked for, must not mix with an output.
	if err != nil || w.StdoutTaken {
		m = Messages{Stderr: m.Stderr + m.Stdout}
	}
	m.Stderr = withoutNoise(m.Stderr, job.Noise)
	if !w.verbose && !w.verbatim {
		m.Stderr = strings.ReplaceAll(m.Stderr, w.expand(plan.Scratch), "")
	}
	switch fault := slices.IndexFunc(job.Faults, func(h plan.Hint) bool { return h.IsShownBy(m.Stderr) }); {
	case fault >= 0:
		return m, fmt.Errorf("%s: %s", job.Subject, job.Faults[fault].Text)
	case err != nil && slices.ContainsFunc(job.Excuses, func(excuse string) bool { return strings.Contains(m.Stderr, excuse) }):
		return Messages{}, nil
	case err != nil:
		m.Stderr, err = w.explainFailure(job, err, m.Stderr)
		return m, err
	case w.lacksEmbedded(job):
		return m, fmt.Errorf("%s: %s found no file for an #embed, and does not say which; check each one's path", describe(job), job.Tool)
	case !xslices.All(job.Outputs, w.exists):
		return m, fmt.Errorf("%s: %s reported success, but wrote nothing; -v shows its command", describe(job), job.Tool)
	}
	return m, nil
}

func (w *Workspace) exists(path string) bool {
	_, err := os.Stat(w.Path(path))
	return err == nil
}

// lacksEmbedded finds a fault of clang 22. When it lists headers, it takes a missing file in #embed
// for an empty one, and shows that only by writing its output without the list.
func (w *Workspace) lacksEmbedded(job plan.Job) bool {
	return job.Headers != nil && job.Tool.Name == toolchains.Clang && !w.exists(job.Headers.Rule) &&
		len(job.Outputs) > 0 && w.exists(job.Outputs[0]) && !IsWrapper(job.Tool.Path)
}

// withoutNoise drops the lines with a prefix, and the empty line after each.
func withoutNoise(messages, prefix string) string {
	var kept strings.Builder
	dropped := false
	for line := range strings.Lines(messages) {
		dropped = prefix != "" && strings.HasPrefix(line, prefix) || dropped && line == "\n"
		if !dropped {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

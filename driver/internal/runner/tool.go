package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// hostVariables would bring the host's headers, or unseen options, into a build for a device.
var hostVariables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"}

// Getenv returns a variable's value in an environment.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

func (r Runner) command(ctx context.Context, program string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	// A wrapper may need any variable, and its results are never kept.
	if cmd.Env = append([]string{}, r.Env...); !store.IsWrapper(program) {
		cmd.Env = cache.ToolEnvironment(r.Env)
	}
	cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hostVariables, name)
	})
	// A daemon that a wrapper starts may hold the pipes open for ever.
	cmd.WaitDelay = time.Second
	stopWithChildren(cmd)
	return cmd
}

// Asker returns a function for one search of a machine. It runs a program that describes itself, and
// remembers the answer for as long as the program stays the same.
func (r Runner) Asker() func(ctx context.Context, program string, args ...string) (string, error) {
	contents := r.contents()
	return func(ctx context.Context, program string, args ...string) (string, error) {
		return contents.Answer(ctx, program, args, func() (string, error) { return r.ask(ctx, program, args) })
	}
}

func (r Runner) contents() *cache.Contents {
	return cache.Options{Store: r.Store, Env: r.Env, Sightings: r.Results.Sightings}.Contents()
}

func (r Runner) ask(ctx context.Context, program string, args []string) (string, error) {
	answer, err := r.command(ctx, program, args).CombinedOutput()
	if err != nil {
		line, _, _ := strings.Cut(strings.TrimSpace(string(answer)), "\n")
		return "", fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, line)
	}
	return string(answer), nil
}

// ResourceDir returns the folder in which a clang has its own headers.
func (r Runner) ResourceDir(ctx context.Context, clang string) (string, error) {
	answer, err := r.Asker()(ctx, clang, "-print-resource-dir")
	return strings.TrimSpace(answer), err
}

func (r run) tool(ctx context.Context, t *task) error {
	return r.somewhere(ctx, t, func() error { return r.toolHere(ctx, t) })
}

func (r run) toolHere(ctx context.Context, t *task) (err error) {
	var p *process
	if r.Confine == nil {
		p, err = r.execute(ctx, t)
	} else if failure := r.Confine(func() { p, err = r.execute(ctx, t) }); failure != nil {
		return failure
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.Cmd != nil && p.ProcessState != nil {
		t.processor = p.ProcessState.UserTime() + p.ProcessState.SystemTime()
	}
	job, printed, said := t.Job, &p.printed, &p.said
	// What a tool prints, such as a dump that -Xclang asked for, must not mix with an output.
	if err != nil || printed.Len() > 0 && slices.ContainsFunc(r.Outputs, func(o plan.Output) bool { return o.To == plan.Stdout }) {
		said.Write(printed.Bytes())
	} else if _, err := printed.WriteTo(r.Stdout); err != nil {
		return cannotWrite(plan.Stdout, err)
	}
	messages := withoutNoise(said.String(), job.Noise)
	if !r.Verbose {
		messages = strings.ReplaceAll(messages, r.word(plan.Scratch), "")
	}
	if err != nil && slices.ContainsFunc(job.Excuses, func(excuse string) bool { return strings.Contains(messages, excuse) }) {
		return nil
	}
	if err != nil {
		return r.failure(job, err, messages)
	}
	fmt.Fprint(r.Stderr, messages)
	if r.lacksEmbedded(job) {
		return fmt.Errorf("%s: %s found no file for an #embed, and does not say which; check each one's path", describe(job), job.Tool)
	}
	for _, output := range job.Outputs {
		if _, err := os.Stat(r.path(output)); err != nil {
			return fmt.Errorf("%s: %s reported success, but wrote nothing; -v shows its command", describe(job), job.Tool)
		}
	}
	return nil
}

// lacksEmbedded finds a fault of clang 22. When it lists headers, it takes a missing file in #embed
// for an empty one, and shows that only by writing its output without the list.
func (r run) lacksEmbedded(job plan.Job) bool {
	exists := func(path string) bool {
		_, err := os.Stat(r.path(path))
		return err == nil
	}
	return job.Headers != nil && job.Tool.Name == toolchains.Clang && !exists(job.Headers.Rule) &&
		len(job.Outputs) > 0 && exists(job.Outputs[0]) && !store.IsWrapper(job.Tool.Path)
}

// withoutNoise drops the lines with a prefix, and the empty line after each.
func withoutNoise(messages, prefix string) string {
	var kept strings.Builder
	dropped := false
	for line := range strings.Lines(messages) {
		if dropped = prefix != "" && strings.HasPrefix(line, prefix) || dropped && line == "\n"; !dropped {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

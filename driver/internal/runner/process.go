package runner

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/resident"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// hostVariables would bring the host's headers, or unseen options, into a build for a device.
var hostVariables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"}

// Command returns one for a tool. It has the tool's part of an environment, and ends with ctx, children and all.
func Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	// A wrapper may need any variable, and its results are never kept.
	if !IsWrapper(program) {
		env = environ.ForTool(env)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = environ.Filter(env, func(name string) bool { return !slices.Contains(hostVariables, name) })
	// A daemon that a wrapper starts may hold the pipes open for ever.
	cmd.WaitDelay = time.Second
	stopWithChildren(cmd)
	return cmd
}

// A process is a tool that has been started.
type process struct {
	*exec.Cmd
	stop           context.CancelFunc
	stdout, stderr bytes.Buffer
	processor      time.Duration
	// reader and writer are the pipe to a tool that waits for its input. The reader stays open here
	// too, so that a tool which dies does not kill the writer with a signal.
	reader, writer *os.File
}

// newProcess starts nothing. Stdin may be nil.
func (w *Workspace) newProcess(ctx context.Context, job plan.Job, stdin *os.File) (*process, error) {
	ctx, stop := context.WithCancel(ctx)
	p := &process{Cmd: Command(ctx, w.Env, job.Tool.Path, w.argv(job)...), stop: stop}
	p.Dir, p.Stdout, p.Stderr = w.Dir, &p.stdout, &p.stderr
	// What other builds will take must not find this one's headers.
	if job.Reusable && filepath.IsAbs(job.Tool.Path) {
		// Its last argument is its output, which -save-temps puts in the user's folder.
		if output, err := filepath.Abs(w.Path(job.Outputs[0])); err == nil {
			p.Dir, p.Args[len(p.Args)-1] = w.Scratch, output
		}
	}
	if stdin != nil {
		p.Stdin = stdin
	}
	p.Env = append(p.Env, "TMPDIR="+w.Scratch)
	if !w.verbose {
		// Naming the frames of a stack dump takes seconds, and it would not be shown.
		p.Env = append(p.Env, "LLVM_DISABLE_SYMBOLIZATION=1")
	}
	return p, w.shorten(p.Cmd, job.Tool.Name)
}

// residentFor returns nil for a job that could tell. A server binds a plugin's symbols at once, and skips some
// handlers at exit; and if it is killed, the job runs again, and would find a pipe empty.
func (w *Workspace) residentFor(job plan.Job) *resident.Pool {
	namesOpenFile := func(word string) bool {
		return strings.Contains(word, "/dev/fd/") || strings.Contains(word, "/proc/self/fd/")
	}
	if job.Opaque != "" || slices.ContainsFunc(job.Args.Strings(), namesOpenFile) {
		return nil
	}
	return w.Resident
}

// runAnew runs a tool in a resident compiler, or else as a child.
func (w *Workspace) runAnew(ctx context.Context, job plan.Job, stdin *os.File) (*process, error) {
	p, err := w.newProcess(ctx, job, stdin)
	defer p.stop()
	if err != nil {
		return p, err
	}
	exit, err := w.residentFor(job).Run(ctx, resident.Command{Tool: job.Tool, Args: p.Args, Env: p.Environ(), Dir: p.Dir, Stdin: stdin, Stdout: &p.stdout, Stderr: &p.stderr})
	if err == nil {
		if p.processor = exit.Processor; exit.ExitCode() != 0 {
			return p, exit
		}
		return p, nil
	}
	p.stdout.Reset()
	p.stderr.Reset()
	if stdin != nil {
		if _, err := stdin.Seek(0, io.SeekStart); err != nil {
			return p, err
		}
	}
	if err := p.Start(); err != nil {
		return p, err
	}
	return p, p.wait()
}

// shorten moves the words of a long command to response files, as LLVM's tools take those. Clang would
// drop an empty word there, so each of them stays, between two files.
func (w *Workspace) shorten(cmd *exec.Cmd, tool toolchains.Program) error {
	const longest = 30 << 10 // Windows has the least room
	size := 0
	for _, word := range cmd.Args {
		size += len(word) + len(` ""`)
	}
	if size <= longest || !slices.Contains([]toolchains.Program{toolchains.Clang, toolchains.LLVMLink, toolchains.LLD}, tool) {
		return nil
	}
	short := []string{cmd.Args[0]}
	var text []byte
	for _, word := range append(cmd.Args[1:], "") {
		if word != "" {
			text = append(text, args.Line(word)...)
			continue
		}
		path := filepath.Join(w.Scratch, rand.Text()+".rsp")
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
		short, text = append(short, "@"+path, ""), text[:0]
	}
	cmd.Args = short[:len(short)-1]
	return nil
}

// startEarly returns nil if the tool is resident, or cannot be started; the usual start will then say why.
func (w *Workspace) startEarly(ctx context.Context, job plan.Job) *process {
	if w.residentFor(job).Check(ctx, job.Tool, w.Env) == nil {
		return nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil
	}
	p, err := w.newProcess(ctx, job, reader)
	p.reader, p.writer = reader, writer
	if err != nil || p.Start() != nil {
		p.stop()
		p.closePipe()
		return nil
	}
	return p
}

// runProcess runs a task's tool to its end, starting it unless that has been done.
func (w *Workspace) runProcess(ctx context.Context, t *Task) (*process, error) {
	var stdin *os.File
	if t.Stdin != "" {
		var err error
		if stdin, err = os.Open(w.Path(t.Stdin)); err != nil {
			return &process{}, err
		}
		defer stdin.Close()
	}
	features, err := w.featureArgs(t.Job)
	if err != nil {
		return &process{}, err
	}
	p := t.early
	if p == nil || features != nil {
		p.abandon()
		job := t.Job
		job.Args = job.Args.Add(features...)
		return w.runAnew(ctx, job, stdin)
	}
	go func() {
		// Half an input must not pass for a whole one.
		if _, err := io.Copy(p.writer, struct{ io.Reader }{stdin}); err != nil {
			p.stop()
			return
		}
		p.writer.Close()
	}()
	return p, p.wait()
}

// featureArgs returns the options that a job could not be planned with.
func (w *Workspace) featureArgs(job plan.Job) (args []string, err error) {
	if job.Features == "" {
		return nil, nil
	}
	list, err := os.ReadFile(w.Path(job.Features))
	for feature := range strings.FieldsSeq(string(list)) {
		args = append(args, "-Xclang", "-target-feature", "-Xclang", "+"+feature)
	}
	return args, err
}

func (p *process) wait() error {
	err := p.Wait()
	p.stop()
	p.closePipe()
	if p.ProcessState != nil {
		p.processor = p.ProcessState.UserTime() + p.ProcessState.SystemTime()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

func (p *process) closePipe() {
	if p.writer != nil {
		p.writer.Close()
		p.reader.Close()
	}
}

// abandon ends a tool that was started early and is not needed. It does nothing to any other, or to nil.
func (p *process) abandon() {
	if p != nil && p.ProcessState == nil {
		p.stop()
		_ = p.wait()
	}
}

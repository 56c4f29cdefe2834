// Package worker keeps a native runtime in child processes, one for each open module.
//
// A runtime that crashes or hangs then fails one module instead of the whole test binary.
// And as such runtimes implement printf on standard output, that is where it is captured.
package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Runner runs kernels in child processes that call [Serve]. Since a runtime is slow to start,
// a child goes on to serve another module unless a launch has failed in it.
type Runner struct {
	Command []string
	Env     []string // the child's whole environment

	mutex sync.Mutex
	idle  []*child
}

// Load loads the program in a child.
func (r *Runner) Load(ctx context.Context, program runner.Program) (runner.Module, error) {
	c, err := r.take()
	if err != nil {
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	if _, err := c.call(ctx, request{Program: &program}); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close ends the children that hold no module.
func (r *Runner) Close() (err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, c := range r.idle {
		c.stop()
		err = errors.Join(err, c.closeFiles())
	}
	r.idle = nil
	return err
}

func (r *Runner) take() (*child, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.idle) == 0 {
		return r.start()
	}
	c := r.idle[0]
	r.idle = r.idle[1:]
	return c, nil
}

type child struct {
	owner   *Runner
	process *exec.Cmd
	// Files rather than pipes, so that all output is there to read once a reply has come.
	stdout, stderr *os.File
	requests       *os.File
	replies        *os.File
	encoder        *gob.Encoder
	decoder        *gob.Decoder
}

func (r *Runner) start() (*child, error) {
	registerArgs()
	childRequests, requests, err1 := os.Pipe()
	replies, childReplies, err2 := os.Pipe()
	stdout, err3 := namelessFile()
	stderr, err4 := namelessFile()
	defer childRequests.Close()
	defer childReplies.Close()

	c := &child{
		owner:   r,
		process: exec.Command(r.Command[0], r.Command[1:]...),
		stdout:  stdout, stderr: stderr, requests: requests, replies: replies,
		encoder: gob.NewEncoder(requests), decoder: gob.NewDecoder(replies),
	}
	c.process.Env, c.process.Stdout, c.process.Stderr = r.Env, stdout, stderr
	c.process.ExtraFiles = []*os.File{childRequests, childReplies}
	err := errors.Join(err1, err2, err3, err4)
	if err == nil {
		err = c.process.Start()
	}
	if err != nil {
		_ = c.closeFiles() // Some were never opened.
		return nil, err
	}
	return c, nil
}

func (c *child) Launch(ctx context.Context, launch runner.Launch) (runner.Result, error) {
	if err := launch.Range.Check(); err != nil {
		return runner.Result{}, err
	}
	before, err := c.stdout.Seek(0, io.SeekCurrent)
	if err != nil {
		return runner.Result{}, err
	}
	result, err := c.call(ctx, request{Launch: &launch})
	if err != nil {
		if !errors.Is(err, errors.ErrUnsupported) {
			c.stop()
		}
		return runner.Result{}, err
	}
	result.Printed += readFrom(c.stdout, before, maxPrinted)
	return result, nil
}

func (c *child) call(ctx context.Context, r request) (runner.Result, error) {
	defer context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })()
	var answer reply
	before, _ := c.stderr.Seek(0, io.SeekCurrent)
	err := c.encoder.Encode(r)
	if err == nil {
		err = c.decoder.Decode(&answer)
	}
	if err == nil {
		return answer.Result, answer.err()
	}
	c.stop()
	if ctx.Err() != nil {
		return runner.Result{}, fmt.Errorf("the runtime was stopped: %w", ctx.Err())
	}
	return runner.Result{}, fmt.Errorf("the runtime crashed (%v):\n%s", c.process.ProcessState, readFrom(c.stderr, before, maxCrashReport))
}

func (c *child) Close() error {
	if c.process.ProcessState != nil {
		return c.closeFiles()
	}
	c.owner.mutex.Lock()
	defer c.owner.mutex.Unlock()
	c.owner.idle = append(c.owner.idle, c)
	return nil
}

func (c *child) stop() {
	if c.process.ProcessState == nil {
		_ = c.process.Process.Kill()
		_ = c.process.Wait() // ProcessState says how it ended.
	}
}

func (c *child) closeFiles() error {
	return errors.Join(c.requests.Close(), c.replies.Close(), c.stdout.Close(), c.stderr.Close())
}

const (
	maxPrinted     = 64 << 20
	maxCrashReport = 2 << 10 // The cause comes first, and pages of stack after it.
)

func namelessFile() (*os.File, error) {
	f, err := os.CreateTemp("", "worker")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}

// readFrom leaves the file's position alone, since the child shares it.
func readFrom(f *os.File, offset, limit int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(f, offset, limit))
	return string(text)
}

package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A child takes requests on its standard input, and replies through a pipe that its last argument names.
type child struct {
	process *exec.Cmd
	// Files rather than pipes, so that all output is there to read once a reply has come.
	stdout, stderr    *os.File
	requests, replies *os.File
	link
}

func start(command, env []string) (*child, error) {
	childRequests, requests, err1 := os.Pipe()
	replies, childReplies, err2 := os.Pipe()
	stdout, err3 := namelessFile()
	stderr, err4 := namelessFile()
	defer childRequests.Close()
	defer childReplies.Close()

	process := exec.Command(command[0], command[1:]...)
	channel, err5 := bequeath(process, childReplies)
	process.Args, process.Env = append(process.Args, channel), env
	process.Stdin, process.Stdout, process.Stderr = childRequests, stdout, stderr
	c := &child{process, stdout, stderr, requests, replies, newLink(replies, requests)}
	err := errors.Join(err1, err2, err3, err4, err5)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		_ = c.closeFiles() // Some were never opened.
		return nil, err
	}
	return c, nil
}

func (c *child) call(ctx context.Context, r request) (answer reply, err error) {
	before := position(c.stderr)
	spare := context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })
	if err = c.send(&r); err == nil {
		err = c.receive(&answer)
	}
	if !spare() {
		c.stop()
		return reply{}, fmt.Errorf("the runtime was stopped: %w", context.Cause(ctx))
	}
	if err != nil {
		c.stop()
		return reply{}, &crash{c.process.ProcessState, readRange(c.stderr, before, position(c.stderr), maxCrashReport)}
	}
	if answer.Failure != nil {
		return reply{}, answer.Failure
	}
	return answer, nil
}

// A crash is the end of a child that was not asked for.
type crash struct {
	state *os.ProcessState
	said  string
}

func (c *crash) Error() string {
	// Go's handler of signals follows its first line with registers.
	said, _, _ := strings.Cut(c.said, "\nPC=")
	return strings.TrimSpace(fmt.Sprintf("%v (%v)\n%s", ErrCrashed, c.state, said))
}

func (c *crash) Unwrap() error { return ErrCrashed }

// ErrCrashed is in the error of each call that a child has not survived.
var ErrCrashed = errors.New("the runtime crashed")

func (c *child) hasEnded() bool { return c.process.ProcessState != nil }

func (c *child) stop() {
	if !c.hasEnded() {
		_ = c.process.Process.Kill()
		_ = c.process.Wait() // ProcessState says how it ended.
	}
}

func (c *child) closeFiles() error {
	return errors.Join(c.requests.Close(), c.replies.Close(), c.stdout.Close(), c.stderr.Close())
}

const (
	maxPrinted     = 64 << 20
	maxCrashReport = 2 << 10 // The cause comes first.
)

// position is how far the child has written.
func position(f *os.File) int64 {
	at, _ := f.Seek(0, io.SeekCurrent)
	return at
}

// readRange leaves the file's position alone, since the child shares it.
func readRange(f *os.File, from, to, limit int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(f, from, min(max(to-from, 0), limit)))
	if to-from > limit {
		text = fmt.Appendf(text, "\n[and %d bytes more]\n", to-from-limit)
	}
	return string(text)
}

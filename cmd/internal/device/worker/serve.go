package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// The descriptors on which a child finds its parent.
const (
	requestsFD = 3
	repliesFD  = 4
)

// Serve is the main function of a child. It returns when the parent has gone.
func Serve(r runner.Runner) error {
	registerArgs()
	// A program that the runtime starts must not hold the pipes open after a crash.
	syscall.CloseOnExec(requestsFD)
	syscall.CloseOnExec(repliesFD)
	requests := gob.NewDecoder(os.NewFile(requestsFD, "requests"))
	replies := gob.NewEncoder(os.NewFile(repliesFD, "replies"))
	ctx := context.Background() // The parent cancels by ending this process.

	var module runner.Module
	for {
		var next request
		if err := requests.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var result runner.Result
		var err error
		if next.Launch != nil {
			result, err = module.Launch(ctx, *next.Launch)
		} else {
			if module != nil {
				if err := module.Close(); err != nil {
					return err
				}
			}
			module, err = r.Load(ctx, *next.Program)
		}
		if err := replies.Encode(newReply(result, err)); err != nil {
			return err
		}
	}
}

// A request has a program to replace the last one, or else a launch in it.
type request struct {
	Program *runner.Program
	Launch  *runner.Launch
}

func registerArgs() {
	for _, arg := range []runner.Arg{runner.Buffer{}, runner.Value{}, runner.Local(0), runner.Image{}, runner.Sampler{}} {
		gob.Register(arg)
	}
}

type reply struct {
	Result  runner.Result
	Failure *failure
}

func newReply(result runner.Result, err error) reply {
	if err != nil {
		return reply{Failure: &failure{err.Error(), errors.Is(err, errors.ErrUnsupported)}}
	}
	return reply{Result: result}
}

func (r reply) err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure
}

// A failure is an error in a form that crosses between processes.
type failure struct {
	Message     string
	Unsupported bool
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool {
	return f.Unsupported && target == errors.ErrUnsupported
}

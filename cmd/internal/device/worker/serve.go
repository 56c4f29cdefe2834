package worker

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// Serve is the main function of a child, whose last argument is channel. It returns
// as soon as the parent has gone, even from the midst of a kernel; the process must then end.
func Serve(channel string, open func() (native.Host, error)) error {
	debug.SetTraceback("none") // Go's stacks say nothing of a crash in a runtime.
	replies, err := inherited(channel)
	if err != nil {
		return err
	}
	parent, requests, ended := newLink(os.Stdin, replies), make(chan request), make(chan error, 2)
	go func() {
		runtime.LockOSThread()
		s := server{open: open}
		for r := range requests {
			if err := parent.send(new(s.answer(r))); err != nil {
				ended <- err
			}
			runtime.GC() // The next launch may as well have the room of this one's buffers.
		}
	}()
	go func() {
		for {
			var r request
			if err := parent.receive(&r); err != nil {
				ended <- err
				return
			}
			requests <- r
		}
	}()
	if err := <-ended; !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

type server struct {
	open   func() (native.Host, error)
	host   native.Host
	module native.Module
}

func (s *server) answer(r request) (answer reply) {
	if err := s.carryOut(r, &answer); err != nil {
		return reply{Failure: &failure{err.Error(), errors.Is(err, errors.ErrUnsupported)}}
	}
	return answer
}

func (s *server) carryOut(r request, answer *reply) error {
	if s.host == nil {
		host, err := s.open()
		if err != nil {
			return err
		}
		s.host = host
	}
	switch {
	case r.Launch != nil:
		if err := s.launch(*r.Launch, answer); err != nil {
			return fmt.Errorf("kernel %s: %w", r.Launch.Kernel, err)
		}
	case r.Program != nil:
		return s.load(r.Device, *r.Program)
	default:
		answer.Devices = s.host.Devices()
	}
	return nil
}

func (s *server) load(device int, program runner.Program) error {
	if last := s.module; last != nil {
		s.module = nil
		if err := last.Close(); err != nil {
			return err
		}
	}
	if device >= len(s.host.Devices()) {
		return errors.New("the device has gone")
	}
	module, err := s.host.Load(device, program)
	if err == nil {
		s.module = module
	}
	return err
}

func (s *server) launch(launch runner.Launch, answer *reply) (err error) {
	var scope native.Scope
	defer func() {
		// After a kernel's fault, every release would fail in the same words.
		if closing := scope.Close(); err == nil {
			err = closing
		}
	}()
	call, err := s.module.Prepare(launch, &scope)
	if err != nil || launch.OnlyCompile {
		return err
	}
	for n := range 1 + max(launch.Repeats, 0) {
		if err := call.Write(); err != nil {
			return err
		}
		took, err := call.Run()
		if err := errors.Join(err, native.Flush()); err != nil {
			return err
		}
		if n > 0 {
			answer.Result.Times = append(answer.Result.Times, took)
			continue
		}
		if launch.OnlyTimes {
			continue
		}
		if answer.Result.Memory, err = call.Read(); err != nil {
			return err
		}
		if answer.PrintedTo, err = os.Stdout.Seek(0, io.SeekCurrent); err != nil {
			return err
		}
	}
	return nil
}

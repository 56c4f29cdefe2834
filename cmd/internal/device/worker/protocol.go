package worker

import (
	"encoding/gob"
	"errors"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A request has a program to replace the last one, or a launch in that. With neither, it asks for the devices.
type request struct {
	Device  int
	Program *runner.Program
	Launch  *runner.Launch
}

type reply struct {
	Devices []runner.Device
	Result  runner.Result
	// PrintedTo is the length of the child's standard output before it began to repeat the launch.
	PrintedTo int64
	Failure   *failure
}

func registerArgs() {
	for _, arg := range []runner.Arg{runner.Buffer{}, runner.Value{}, runner.Local(0), runner.Image{}, runner.Sampler{}} {
		gob.Register(arg)
	}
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

package launch

import (
	"bytes"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
	"github.com/tricc/tricc/target/inspect"
)

// A real device lets a kernel write past a buffer, and the results may then look right. So known bytes follow each one.
const fenceSize = 4096

// fenced returns a run's arguments with those bytes. A shader would count them in an array's length, and constant memory is scarce.
func (r *run) fenced() []runner.Arg {
	if r.device.Runtime == device.Simulator || r.device.Runtime == device.Vulkan {
		return r.args
	}
	args := slices.Clone(r.args)
	for i, arg := range args {
		if buffer, _ := arg.(runner.Buffer); len(buffer) > 0 && r.signature.Parameters[i].AddressSpace != inspect.Constant {
			args[i] = slices.Concat(buffer, bytes.Repeat([]byte{sanitizer.Junk}, fenceSize))
		}
	}
	return args
}

// removeFences cuts a run's results to the arguments' sizes, and reports a write beyond one.
func (r *run) removeFences() error {
	for i, memory := range r.result.Memory {
		if len(memory) == 0 {
			continue
		}
		size := len(runner.Contents(r.args[i]))
		r.result.Memory[i] = memory[:size]
		if at := slices.IndexFunc(memory[size:], func(b byte) bool { return b != sanitizer.Junk }); at >= 0 {
			access := &runner.Access{Write: true, Bytes: 1, Offset: int64(size + at), Region: &runner.Region{Argument: &i, Bytes: size}}
			return &runner.Fault{Kind: runner.OutOfBounds, Access: access, Detail: askSimulator}
		}
	}
	return nil
}

const askSimulator = "--device simulator names the work-item"

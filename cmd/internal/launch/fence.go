package launch

import (
	"bytes"
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// A real device lets a kernel write past a buffer, and the results may then look right. So known bytes follow each one.
const fenceSize = 4096

// fenced returns a run's arguments with those bytes. A shader would count them in an array's length, and constant memory is scarce.
func (r *run) fenced() []runner.Arg {
	if r.device.Runtime == device.Simulator || r.signature.IsShader {
		return r.args
	}
	args, most := slices.Clone(r.args), math.MaxInt
	if r.Triple.OS == triples.Vulkan && r.Triple.Arch != triples.SPIRV64 {
		most = 1<<27 - fenceSize // A descriptor may reach no further.
	}
	for i, arg := range args {
		if buffer, _ := arg.(runner.Buffer); len(buffer) > 0 && len(buffer) <= most && r.signature.Parameters[i].AddressSpace != inspect.Constant {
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

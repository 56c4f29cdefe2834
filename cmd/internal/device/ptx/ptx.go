// Package ptx interprets PTX on the CPU, by NVIDIA's manual of the instruction set.
//
// It checks each access for its state space, bounds and alignment, and fills what is not initialised with
// junk. Threads take turns, so the memory model is not exercised, and .approx instructions are exact.
// Arguments are passed as package cuda passes them.
package ptx

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Runner loads PTX with 64-bit addresses.
type Runner struct{}

// Load reads a module, and refuses what the driver would. An instruction
// that the interpreter lacks is reported only when a thread reaches it.
func (Runner) Load(_ context.Context, program runner.Program) (_ runner.Module, err error) {
	defer catch(&err)
	return parse(string(program.Artifact)), nil
}

func (m *module) Close() error { return nil }

// A launch is what the threads of one kernel share.
type launch struct {
	memory
	grid, block [3]uint32
	images      []runner.Image
	shared      cuda.DynamicShared
	printed     strings.Builder
}

func (m *module) Launch(ctx context.Context, request runner.Launch) (result runner.Result, err error) {
	defer catch(&err)
	if m.isOpenCL {
		panic(unsupported("the launches of NVIDIA's OpenCL"))
	}
	l := &launch{memory: m.memory.clone()}
	if l.grid, l.block, err = cuda.Shape(request.Range); err != nil {
		return result, err
	}
	kernel := m.functions[request.Kernel]
	if kernel == nil || !kernel.isEntry {
		return result, fmt.Errorf("there is no kernel %s", request.Kernel)
	}
	if len(request.Args) != len(kernel.parameters) {
		return result, fmt.Errorf("%s has %d parameters, not %d", request.Kernel, len(kernel.parameters), len(request.Args))
	}
	arguments := make([][]byte, len(request.Args))
	result.Memory = make([][]byte, len(request.Args))
	for i, arg := range request.Args {
		arguments[i], result.Memory[i] = l.pass(arg)
	}
	m.checkLaunch(kernel, l.block, uint64(l.shared))
	if m.dynamicShared != nil {
		l.region(shared, m.dynamicShared.address).data = junk(int(l.shared))
	}
	for n := range volume(l.grid) {
		if err := l.runBlock(ctx, kernel, coordinates(n, l.grid), arguments); err != nil {
			return result, err
		}
	}
	result.Printed = l.printed.String()
	return result, nil
}

// pass returns the bytes of an argument's parameter, and any memory that the kernel may write through it.
func (l *launch) pass(arg runner.Arg) (parameter, contents []byte) {
	switch arg := arg.(type) {
	case runner.Value:
		return arg, nil
	case runner.Buffer:
		contents = slices.Clone(arg)
		return runner.Bytes(l.add(global, contents)), contents
	case runner.Local:
		return runner.Bytes(l.shared.Allocate(int(arg))), nil
	case runner.Sampler:
		return runner.Bytes(cuda.SamplerFlags(arg)), nil
	case runner.Image:
		return l.passImage(arg)
	}
	panic(unsupported("an argument of type %T", arg))
}

func volume(size [3]uint32) uint32 { return size[0] * size[1] * size[2] }

func coordinates(n uint32, size [3]uint32) [3]uint32 {
	return [3]uint32{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

// A fault is the panic that ends a load or a launch.
type fault struct{ error }

func faultf(format string, args ...any) fault { return fault{fmt.Errorf(format, args...)} }

func unsupported(format string, args ...any) fault {
	return fault{runner.Unsupported("the interpreter lacks "+format, args...)}
}

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case fault:
		*err = thrown.error
	default:
		panic(thrown)
	}
}

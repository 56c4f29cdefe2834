// Package ptx interprets PTX on the CPU, by NVIDIA's manual of the instruction set.
//
// Package sanitizer checks each access and barrier, and what is not initialised holds junk. Threads take turns, so the
// memory model is not exercised, and .approx instructions are exact. Arguments are passed as package cuda passes them.
package ptx

import (
	"context"
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A Runner loads PTX with 64-bit addresses.
type Runner struct{}

// Load reads a module, and refuses what the driver would. An instruction
// that the interpreter lacks is reported only when a thread reaches it.
func (Runner) Load(_ context.Context, program runner.Program) (_ runner.Module, err error) {
	defer sanitizer.Recover(&err)
	return parse(string(program.Artifact)), nil
}

func (m *module) Close() error { return nil }

// A launch is what the threads of one run share.
type launch struct {
	*sanitizer.Watch
	module        *module
	kernel        *function
	arguments     [][]byte
	grid, block   [3]uint32
	memory        memory
	heap          heap
	images        []runner.Image
	dynamicShared cuda.DynamicShared
	clock         uint64
	running       *thread
	// gridWords is the address of the memory for the grid's barrier, once a thread has asked for it.
	gridWords uint64
	// held is the bytes of all threads' registers and stacks.
	held int
}

func (m *module) Launch(ctx context.Context, request runner.Launch) (runner.Result, error) {
	variables := m.memory[global]
	defer func() { m.memory[global] = variables }()
	return sanitizer.Run(ctx, request, func(w *sanitizer.Watch) (results [][]byte, err error) {
		defer sanitizer.Recover(&err)
		l := m.newLaunch(w, request)
		if w.IsFirst() {
			variables = l.memory[global] // The next launch finds in them what this one leaves.
			variables.Regions = slices.Clone(variables.Regions)
		}
		results = l.pass(request)
		m.checkLaunch(l.kernel, l.grid, l.block, uint64(l.dynamicShared))
		return results, l.run()
	})
}

func (m *module) newLaunch(w *sanitizer.Watch, request runner.Launch) *launch {
	l := &launch{Watch: w, module: m, kernel: m.functions[request.Kernel], memory: m.memory.clone(), heap: newHeap()}
	var err error
	switch l.grid, l.block, err = cuda.Shape(request.Range); {
	case err != nil:
		sanitizer.Abort(err)
	case m.isForNVCL:
		lack("the launches of NVIDIA's OpenCL")
	case l.kernel == nil || !l.kernel.isEntry || len(l.kernel.body) == 0:
		refuse("there is no kernel %s", request.Kernel)
	case len(request.Args) != len(l.kernel.parameters):
		refuse("%s has %d parameters, not %d", request.Kernel, len(l.kernel.parameters), len(request.Args))
	}
	return l
}

// pass sets the bytes of each parameter, and returns any memory that the kernel may write through it.
func (l *launch) pass(request runner.Launch) (results [][]byte) {
	l.addShared(0, request.DynamicLocal, sanitizer.Region{Name: runner.DynamicShared})
	offset := uint64(request.DynamicLocal)
	for i, arg := range request.Args {
		var parameter, contents []byte
		switch arg := arg.(type) {
		case runner.Value:
			parameter = arg
		case runner.Buffer:
			var address uint64
			address, contents = l.memory[global].AddBuffer(i, arg)
			parameter = runner.Bytes(address)
		case runner.Local:
			// The kernel adds this to the start of dynamic memory, so it can leave a gap that a driver would not.
			offset = alignUp(offset+l.memory[shared].Gap/uint64(2*len(request.Args)), widestAlignment)
			l.addShared(offset, int(arg), sanitizer.Region{Argument: &i})
			parameter, offset = runner.Bytes(offset), offset+uint64(arg)
		case runner.Sampler:
			parameter = runner.Bytes(cuda.SamplerFlags(arg))
		case runner.Image:
			parameter, contents = l.passImage(i, arg)
		}
		if want := l.kernel.parameters[i].size; len(parameter) != want {
			refuse("parameter %d of %s has %d bytes, not %d", i, l.kernel.name, want, len(parameter))
		}
		l.arguments, results = append(l.arguments, parameter), append(results, contents)
	}
	return results
}

func volume(size [3]uint32) uint32 { return size[0] * size[1] * size[2] }

func coordinates(n uint32, size [3]uint32) [3]uint32 {
	return [3]uint32{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

// refuse ends a load or a launch that the driver would refuse too.
func refuse(format string, args ...any) { sanitizer.Abort(fmt.Errorf(format, args...)) }

// lack ends one that the interpreter cannot do.
func lack(format string, args ...any) {
	sanitizer.Abort(runner.Unsupported("the interpreter lacks "+format, args...))
}

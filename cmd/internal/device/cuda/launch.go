package cuda

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func (m *module) Launch(_ context.Context, launch runner.Launch) (runner.Result, error) {
	var result runner.Result
	err := m.inContext(func() (err error) {
		result.Memory, err = m.run(launch)
		return err
	})
	if err != nil {
		return runner.Result{}, fmt.Errorf("kernel %s: %w", launch.Kernel, err)
	}
	return result, native.Flush()
}

// run launches a kernel and returns the final bytes of its buffers and images.
func (m *module) run(launch runner.Launch) (_ [][]byte, err error) {
	cu := &m.cu
	grid, block, err := Shape(launch.Range)
	if err != nil {
		return nil, err
	}
	c := call{module: m, buffers: make([]address, len(launch.Args)), images: make([]image, len(launch.Args))}
	defer func() { err = errors.Join(err, c.free()) }()
	if err := cu.check("cuModuleGetFunction", cu.ModuleGetFunction(&c.function, m.code, launch.Kernel)); err != nil {
		return nil, err
	}
	params := make([]unsafe.Pointer, len(launch.Args))
	var pinner runtime.Pinner
	defer pinner.Unpin()
	for i, arg := range launch.Args {
		value, err := c.pass(i, arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
		params[i] = unsafe.Pointer(unsafe.SliceData(value))
		pinner.Pin(params[i])
	}
	const defaultStream = 0
	s := cu.LaunchKernel(c.function, grid[0], grid[1], grid[2], block[0], block[1], block[2], uint32(c.shared), defaultStream, params, 0)
	if err := cu.check("cuLaunchKernel", s); err != nil {
		return nil, err
	}
	// This reports the kernel's faults, and prints what it printed.
	if err := cu.check("cuCtxSynchronize", cu.CtxSynchronize()); err != nil {
		return nil, err
	}
	return c.read(launch.Args)
}

// Shape turns a range into the sizes of a grid and its blocks.
func Shape(r runner.Range) (grid, block [3]uint32, err error) {
	if err := r.Check(); err != nil {
		return grid, block, err
	}
	global, local, offset := r.Padded()
	for d := range 3 {
		if offset[d] != 0 {
			return grid, block, runner.Unsupported("CUDA has no global offset")
		}
		if global[d]%local[d] != 0 {
			return grid, block, runner.Unsupported("CUDA has no partial groups")
		}
		grid[d], block[d] = uint32(global[d]/local[d]), uint32(local[d])
	}
	return grid, block, nil
}

// A call holds the device memory of one launch.
type call struct {
	*module
	function handle
	buffers  []address // by argument
	images   []image   // likewise
	shared   DynamicShared
}

// pass returns the bytes of the kernel's parameter for an argument.
func (c *call) pass(index int, arg runner.Arg) (_ []byte, err error) {
	switch arg := arg.(type) {
	case runner.Value:
		return arg, nil
	case runner.Buffer:
		err = c.cu.upload(&c.buffers[index], arg)
		return runner.Bytes(c.buffers[index]), err
	case runner.Image:
		if err := c.cu.createImage(&c.images[index], arg); err != nil {
			return nil, err
		}
		return c.pass(index, runner.Buffer(runner.Bytes(c.images[index].Descriptor)))
	case runner.Sampler:
		return runner.Bytes(SamplerFlags(arg)), nil
	case runner.Local:
		return runner.Bytes(c.shared.Allocate(int(arg))), nil
	}
	return nil, runner.Unsupported("CUDA has no %T", arg)
}

func (c *call) read(args []runner.Arg) (_ [][]byte, err error) {
	memory := make([][]byte, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case runner.Buffer:
			memory[i] = make([]byte, len(arg))
			err = errors.Join(err, c.cu.download(memory[i], c.buffers[i]))
		case runner.Image:
			memory[i] = make([]byte, len(arg.Pixels))
			err = errors.Join(err, c.cu.readImage(&c.images[i], memory[i]))
		}
	}
	return memory, err
}

func (c *call) free() (err error) {
	for i, buffer := range c.buffers {
		err = errors.Join(err, c.cu.free(buffer), c.cu.destroyImage(&c.images[i]))
	}
	return err
}

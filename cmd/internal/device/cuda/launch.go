package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// Shape turns a range into the sizes of a grid and its blocks.
func Shape(r runner.Range) (grid, block [3]uint32, err error) { return r.Grid("CUDA") }

// A call holds the device's memory for one launch.
type call struct {
	cu          *api
	scope       *native.Scope
	args        []runner.Arg
	function    handle
	grid, block [3]uint32
	shared      DynamicShared
	params      []unsafe.Pointer
	buffers     []address // by argument
	images      []*image  // likewise, if it is in an array
	start, end  handle
}

func (m *module) Prepare(launch runner.Launch, scope *native.Scope) (_ native.Call, err error) {
	cu, n := m.cu, len(launch.Args)
	c := &call{cu: cu, scope: scope, args: launch.Args, shared: DynamicShared(launch.DynamicLocal), buffers: make([]address, n), images: make([]*image, n)}
	if c.grid, c.block, err = Shape(launch.Range); err != nil {
		return nil, err
	}
	if err := cu.check("cuModuleGetFunction", cu.ModuleGetFunction(&c.function, m.code, launch.Kernel)); err != nil {
		return nil, err
	}
	values := make([][]byte, n)
	for i := range n {
		if values[i], err = c.pass(i); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	c.params = scope.Addresses(values)
	return c, errors.Join(
		c.fitLimits(launch.Range),
		own(c, &c.start, cu.EventDestroy, cu.check("cuEventCreate", cu.EventCreate(&c.start, 0))),
		own(c, &c.end, cu.EventDestroy, cu.check("cuEventCreate", cu.EventCreate(&c.end, 0))),
	)
}

func (c *call) fitLimits(r runner.Range) error {
	cu := c.cu
	var limit int32
	if err := cu.check("cuFuncGetAttribute", cu.FuncGetAttribute(&limit, funcAttributeMaxThreadsPerBlock, c.function)); err != nil {
		return err
	}
	if err := r.CheckGroup(int(limit)); err != nil {
		return err
	}
	// A kernel must ask for more than 48 KiB.
	if c.shared > 0 {
		if err := cu.check("cuFuncSetAttribute", cu.FuncSetAttribute(c.function, funcAttributeMaxDynamicSharedSizeBytes, int32(min(c.shared, math.MaxInt32)))); err != nil {
			return fmt.Errorf("the device cannot give it %d more bytes of local memory: %w", c.shared, err)
		}
	}
	return nil
}

// pass returns the bytes of the kernel's parameter for an argument.
func (c *call) pass(index int) (_ []byte, err error) {
	switch arg := c.args[index].(type) {
	case runner.Value:
		return arg, nil
	case runner.Buffer:
		c.buffers[index], err = c.allocate(len(arg))
		return runner.Bytes(c.buffers[index]), err
	case runner.Image:
		return c.passImage(index, arg)
	case runner.Sampler:
		return runner.Bytes(SamplerFlags(arg)), nil
	case runner.Local:
		return runner.Bytes(c.shared.Allocate(int(arg))), nil
	}
	return nil, runner.Unsupported("CUDA has no %T", c.args[index])
}

func (c *call) passImage(index int, arg runner.Image) ([]byte, error) {
	if arg.Object != nil {
		return nil, runner.Unsupported("only the simulators take textures and surfaces")
	}
	m, err := c.createImage(arg)
	if err != nil {
		return nil, err
	}
	if c.buffers[index] = m.Buffer; m.Buffer == 0 {
		c.images[index] = m
	}
	descriptor := runner.Bytes(m.Descriptor)
	at, err := c.allocate(len(descriptor))
	if err != nil {
		return nil, err
	}
	return runner.Bytes(at), c.cu.check("cuMemcpyHtoD", c.cu.MemcpyHtoD(at, descriptor, size(len(descriptor))))
}

// allocate gives a null pointer for no bytes.
func (c *call) allocate(length int) (at address, err error) {
	if length > 0 {
		err = own(c, &at, c.cu.MemFree, c.cu.check("cuMemAlloc", c.cu.MemAlloc(&at, size(length))))
	}
	return at, err
}

// own has the call's scope release an object, unless its creation has failed.
func own[T any](c *call, object *T, release func(T) status, creation error) error {
	if made := *object; creation == nil {
		c.scope.Defer(func() error { return c.cu.check("releasing", release(made)) })
	}
	return creation
}

func (c *call) Write() (err error) {
	for i, arg := range c.args {
		if data := runner.Contents(arg); c.images[i] != nil {
			err = errors.Join(err, c.cu.copyPixels(c.images[i], data, true))
		} else if len(data) > 0 {
			err = errors.Join(err, c.cu.check("cuMemcpyHtoD", c.cu.MemcpyHtoD(c.buffers[i], data, size(len(data)))))
		}
	}
	return err
}

func (c *call) Read() (_ [][]byte, err error) {
	memory := native.MemoryFor(c.args)
	for i, data := range memory {
		if c.images[i] != nil {
			err = errors.Join(err, c.cu.copyPixels(c.images[i], data, false))
		} else if len(data) > 0 {
			err = errors.Join(err, c.cu.check("cuMemcpyDtoH", c.cu.MemcpyDtoH(data, c.buffers[i], size(len(data)))))
		}
	}
	return memory, err
}

func (c *call) Run() (time.Duration, error) {
	cu, grid, block := c.cu, c.grid, c.block
	var milliseconds float32
	// After a fault all later calls fail alike. Synchronising reports it, and prints what the kernel has printed.
	err := cmp.Or(
		cu.check("cuEventRecord", cu.EventRecord(c.start, defaultStream)),
		cu.check("cuLaunchKernel", cu.LaunchKernel(c.function, grid[0], grid[1], grid[2], block[0], block[1], block[2], uint32(c.shared), defaultStream, c.params, 0)),
		cu.check("cuEventRecord", cu.EventRecord(c.end, defaultStream)),
		cu.check("cuCtxSynchronize", cu.CtxSynchronize()),
		cu.check("cuEventElapsedTime", cu.EventElapsedTime(&milliseconds, c.start, c.end)),
	)
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

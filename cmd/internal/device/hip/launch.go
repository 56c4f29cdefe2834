package hip

import (
	"cmp"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A call holds the device's memory for one launch.
type call struct {
	runner.Launch
	hip         *api
	scope       *native.Scope
	function    handle
	grid, block [3]uint32
	params      []unsafe.Pointer
	buffers     []address // by argument
	start, end  handle
}

func (m *module) Prepare(launch runner.Launch, scope *native.Scope) (_ native.Call, err error) {
	hip := m.hip
	c := &call{Launch: launch, hip: hip, scope: scope, buffers: make([]address, len(launch.Args))}
	if c.grid, c.block, err = launch.Range.Grid("HIP"); err != nil {
		return nil, err
	}
	if err := hip.check("hipModuleGetFunction", hip.ModuleGetFunction(&c.function, m.code, launch.Kernel)); err != nil {
		return nil, err
	}
	var limit int32
	if err := hip.check("hipFuncGetAttribute", hip.FuncGetAttribute(&limit, funcAttributeMaxThreadsPerBlock, c.function)); err != nil {
		return nil, err
	}
	if err := launch.Range.CheckGroup(int(limit)); err != nil {
		return nil, err
	}
	values := make([][]byte, len(launch.Args))
	for i := range values {
		if values[i], err = c.pass(i); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	c.params = scope.Addresses(values)
	return c, cmp.Or(c.createEvent(&c.start), c.createEvent(&c.end))
}

// pass returns the bytes of the kernel's parameter for an argument. An empty buffer is a null pointer.
func (c *call) pass(index int) ([]byte, error) {
	hip, at := c.hip, &c.buffers[index]
	switch arg := c.Args[index].(type) {
	case runner.Value:
		return arg, nil
	case runner.Buffer:
		if err := hip.check("hipMalloc", hip.Malloc(at, size(len(arg)))); err != nil {
			return nil, err
		}
		c.scope.Defer(func() error { return hip.check("hipFree", hip.Free(*at)) })
		return runner.Bytes(uint64(*at)), nil
	}
	return nil, runner.Unsupported("HIP cannot pass local memory, an image or a sampler; ROCm's OpenCL can")
}

func (c *call) createEvent(event *handle) error {
	err := c.hip.check("hipEventCreate", c.hip.EventCreate(event))
	if err == nil {
		c.scope.Defer(func() error { return c.hip.check("hipEventDestroy", c.hip.EventDestroy(*event)) })
	}
	return err
}

func (c *call) Write() (err error) {
	for i, arg := range c.Args {
		if data := runner.Contents(arg); len(data) > 0 {
			err = errors.Join(err, c.hip.check("hipMemcpyHtoD", c.hip.MemcpyHtoD(c.buffers[i], data, size(len(data)))))
		}
	}
	return err
}

func (c *call) Read() (_ [][]byte, err error) {
	memory := native.MemoryFor(c.Args)
	for i, data := range memory {
		if len(data) > 0 {
			err = errors.Join(err, c.hip.check("hipMemcpyDtoH", c.hip.MemcpyDtoH(data, c.buffers[i], size(len(data)))))
		}
	}
	return memory, err
}

func (c *call) Run() (time.Duration, error) {
	hip, grid, block := c.hip, c.grid, c.block
	var milliseconds float32
	err := cmp.Or(
		hip.check("hipEventRecord", hip.EventRecord(c.start, defaultStream)),
		hip.check("hipModuleLaunchKernel", hip.ModuleLaunchKernel(c.function, grid[0], grid[1], grid[2], block[0], block[1], block[2], uint32(c.DynamicLocal), defaultStream, c.params, 0)),
		hip.check("hipEventRecord", hip.EventRecord(c.end, defaultStream)),
		hip.check("hipDeviceSynchronize", hip.DeviceSynchronize()),
		hip.check("hipEventElapsedTime", hip.EventElapsedTime(&milliseconds, c.start, c.end)),
	)
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

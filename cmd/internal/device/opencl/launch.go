package opencl

import (
	"cmp"
	"fmt"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

type call struct {
	*device
	runner.Launch
	scope   *native.Scope
	kernel  handle
	objects []handle // by argument
}

func (m *module) Prepare(launch runner.Launch, scope *native.Scope) (_ native.Call, err error) {
	if launch.DynamicLocal != 0 && !m.isSPIRV {
		return nil, runner.Unsupported("OpenCL has an extern __shared__ array only in SPIR-V")
	}
	c := &call{device: m.device, Launch: launch, scope: scope, objects: make([]handle, len(launch.Args))}
	var s status
	c.kernel = c.cl.CreateKernel(m.program, launch.Kernel, &s)
	if err := own(scope, c.kernel, c.cl.ReleaseKernel, s.of("clCreateKernel")); err != nil {
		return nil, err
	}
	for i, arg := range launch.Args {
		if c.objects[i], err = c.create(arg); err == nil {
			err = c.set(i)
		}
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	if launch.DynamicLocal != 0 { // which is a further argument, if the kernel has use for it
		const invalidArgIndex = -49
		if s := c.cl.SetKernelArg(c.kernel, uint32(len(launch.Args)), size(launch.DynamicLocal), nil); s != 0 && s != invalidArgIndex {
			return nil, s.of("clSetKernelArg")
		}
	}
	// Not every runtime checks this.
	if need, limit := number[uint64](c.ofKernel(), c.kernel, kernelLocalMemSize), number[uint64](c.cl.GetDeviceInfo, c.id, deviceLocalMemSize); need > limit {
		return nil, fmt.Errorf("it needs %d bytes of local memory, and the device has %d", need, limit)
	}
	return c, nil
}

func (c *call) ofKernel() query { return about(c.id, c.cl.GetKernelWorkGroupInfo) }

// create makes the OpenCL object behind an argument, if it has one. An empty buffer is a null pointer.
func (c *call) create(arg runner.Arg) (handle, error) {
	var s status
	switch arg := arg.(type) {
	case runner.Buffer:
		if len(arg) > 0 {
			h := c.cl.CreateBuffer(c.context, memReadWrite, size(len(arg)), 0, &s)
			return h, own(c.scope, h, c.cl.ReleaseMemObject, s.of("clCreateBuffer"))
		}
	case runner.Image:
		return c.createImage(arg)
	case runner.Sampler:
		normalized, filter := bool32(0), uint32(filterNearest)
		if arg.Normalized {
			normalized = yes
		}
		if arg.Linear {
			filter = filterLinear
		}
		h := c.cl.CreateSampler(c.context, normalized, addressNone+uint32(arg.Addressing), filter, &s)
		return h, own(c.scope, h, c.cl.ReleaseSampler, s.of("clCreateSampler"))
	}
	return 0, nil
}

func (c *call) createImage(image runner.Image) (_ handle, err error) {
	if err := image.Check(); err != nil {
		return 0, err
	}
	sides, layers := image.Sides()
	extent := sizes(sides, 0)
	shape := imageDesc{imageType: uint32(image.Shape), imageWidth: extent[0], imageHeight: extent[1], imageDepth: extent[2], imageArraySize: size(layers)}
	if image.Shape == runner.Image1DBuffer {
		if shape.buffer, err = c.create(runner.Buffer(image.Pixels)); err != nil {
			return 0, err
		}
	}
	var s status
	h := c.cl.CreateImage(c.context, memReadWrite, &imageFormat{uint32(image.ChannelOrder()), uint32(image.Channel)}, &shape, 0, &s)
	return h, own(c.scope, h, c.cl.ReleaseMemObject, s.of("clCreateImage"))
}

func (c *call) set(index int) error {
	length, value := unsafe.Sizeof(handle(0)), unsafe.Pointer(&c.objects[index])
	switch arg := c.Args[index].(type) {
	case runner.Value:
		length, value = size(len(arg)), unsafe.Pointer(unsafe.SliceData(arg))
	case runner.Local:
		length, value = size(arg), nil
	}
	return c.cl.SetKernelArg(c.kernel, uint32(index), length, value).of("clSetKernelArg")
}

func (c *call) Write() error {
	for i, arg := range c.Args {
		if err := c.transfer(i, runner.Contents(arg), c.cl.EnqueueWriteBuffer, c.cl.EnqueueWriteImage).of("clEnqueueWrite"); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}

func (c *call) Read() ([][]byte, error) {
	memory := native.MemoryFor(c.Args)
	for i, data := range memory {
		if err := c.transfer(i, data, c.cl.EnqueueReadBuffer, c.cl.EnqueueReadImage).of("clEnqueueRead"); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return memory, nil
}

func (c *call) transfer(index int, data []byte, ofBuffer copyBuffer, ofImage copyImage) status {
	if len(data) == 0 {
		return 0
	}
	if image, ok := c.Args[index].(runner.Image); ok {
		return ofImage(c.queue, c.objects[index], yes, sizes(nil, 0), sizes(image.Size, 1), 0, 0, data, 0, 0, 0)
	}
	return ofBuffer(c.queue, c.objects[index], yes, 0, size(len(data)), data, 0, 0, 0)
}

func (c *call) Run() (time.Duration, error) {
	var event handle
	r := c.Range
	s := c.cl.EnqueueNDRangeKernel(c.queue, c.kernel, uint32(len(r.Global)), sizes(r.Offset, 0), sizes(r.Global, 1), sizes(r.Local, 1), 0, 0, &event)
	if err := s.of("clEnqueueNDRangeKernel"); err != nil {
		// This limit only explains a refusal, as a runtime may take more than it states.
		if excess := r.CheckGroup(cmp.Or(int(number[size](c.ofKernel(), c.kernel, kernelWorkGroupSize)), c.MaxGroupSize)); excess != nil {
			return 0, fmt.Errorf("%w: %w", err, excess)
		}
		return 0, err
	}
	defer c.cl.ReleaseEvent(event)
	// The first prints what the kernel has printed, and the second reports its failure.
	if err := c.cl.Finish(c.queue).of("clFinish"); err != nil {
		return 0, err
	}
	if err := c.cl.WaitForEvents(1, &event).of("clWaitForEvents"); err != nil {
		return 0, err
	}
	clock := c.cl.GetEventProfilingInfo
	return time.Duration(number[uint64](clock, event, profilingCommandEnd) - number[uint64](clock, event, profilingCommandStart)), nil
}

func sizes(values []int, padding size) *[3]size {
	out := [3]size{padding, padding, padding}
	for i, v := range values {
		out[i] = size(v)
	}
	return &out
}

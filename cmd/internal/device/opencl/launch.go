package opencl

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func (m *module) Launch(_ context.Context, launch runner.Launch) (_ runner.Result, err error) {
	if err := launch.Range.Check(); err != nil {
		return runner.Result{}, err
	}
	var owned objects
	defer func() { err = errors.Join(err, owned.release()) }()

	var s status
	kernel := owned.add(m.cl.CreateKernel(m.program, launch.Kernel, &s), m.cl.ReleaseKernel)
	if err := s.of("clCreateKernel"); err != nil {
		return runner.Result{}, fmt.Errorf("kernel %s: %w", launch.Kernel, err)
	}
	handles := make([]handle, len(launch.Args))
	for i, arg := range launch.Args {
		if handles[i], err = m.create(arg, &owned); err == nil {
			err = m.set(kernel, uint32(i), arg, handles[i])
		}
		if err != nil {
			return runner.Result{}, fmt.Errorf("argument %d of %s: %w", i, launch.Kernel, err)
		}
	}
	if err := m.run(kernel, launch.Range); err != nil {
		return runner.Result{}, fmt.Errorf("kernel %s: %w", launch.Kernel, err)
	}
	result := runner.Result{Memory: make([][]byte, len(launch.Args))}
	for i, arg := range launch.Args {
		if result.Memory[i], err = m.read(arg, handles[i]); err != nil {
			return runner.Result{}, err
		}
	}
	return result, native.Flush()
}

// create makes the OpenCL object behind an argument, if it has one.
func (m *module) create(arg runner.Arg, owned *objects) (handle, error) {
	var s status
	switch arg := arg.(type) {
	case runner.Buffer:
		h := m.cl.CreateBuffer(m.context, memReadWrite|memCopyHostPtr, size(len(arg)), arg, &s)
		return owned.add(h, m.cl.ReleaseMemObject), s.of("clCreateBuffer")
	case runner.Image:
		return m.createImage(arg, owned)
	case runner.Sampler:
		normalized, filter := bool32(0), uint32(filterNearest)
		if arg.Normalized {
			normalized = yes
		}
		if arg.Linear {
			filter = filterLinear
		}
		h := m.cl.CreateSampler(m.context, normalized, addressNone+uint32(arg.Addressing), filter, &s)
		return owned.add(h, m.cl.ReleaseSampler), s.of("clCreateSampler")
	}
	return 0, nil
}

func (m *module) createImage(image runner.Image, owned *objects) (_ handle, err error) {
	if err := image.Check(); err != nil {
		return 0, err
	}
	shape := imageShape{kind: uint32(image.Shape), extent: *sizes(image.Size, 0)}
	flags, pixels := uint64(memReadWrite|memCopyHostPtr), image.Pixels
	switch last := len(image.Size) - 1; {
	case image.Shape.IsArray():
		shape.layers, shape.extent[last] = shape.extent[last], 0
	case image.Shape == runner.Image1DBuffer:
		if shape.buffer, err = m.create(runner.Buffer(pixels), owned); err != nil {
			return 0, err
		}
		flags, pixels = memReadWrite, nil
	}
	var s status
	h := m.cl.CreateImage(m.context, flags, &imageFormat{uint32(image.ChannelOrder()), uint32(image.Channel)}, &shape, pixels, &s)
	return owned.add(h, m.cl.ReleaseMemObject), s.of("clCreateImage")
}

func (m *module) set(kernel handle, index uint32, arg runner.Arg, object handle) error {
	length, value := unsafe.Sizeof(object), unsafe.Pointer(&object)
	switch arg := arg.(type) {
	case runner.Value:
		length, value = size(len(arg)), unsafe.Pointer(unsafe.SliceData(arg))
	case runner.Local:
		length, value = size(arg), nil
	}
	return m.cl.SetKernelArg(kernel, index, length, value).of("clSetKernelArg")
}

func (m *module) run(kernel handle, r runner.Range) error {
	s := m.cl.EnqueueNDRangeKernel(m.queue, kernel, uint32(len(r.Global)), sizes(r.Offset, 0), sizes(r.Global, 1), sizes(r.Local, 1), 0, 0, 0)
	if err := s.of("clEnqueueNDRangeKernel"); err != nil {
		return err
	}
	return m.cl.Finish(m.queue).of("clFinish")
}

func (m *module) read(arg runner.Arg, object handle) ([]byte, error) {
	switch arg := arg.(type) {
	case runner.Buffer:
		data := make([]byte, len(arg))
		return data, m.cl.EnqueueReadBuffer(m.queue, object, yes, 0, size(len(data)), data, 0, 0, 0).of("clEnqueueReadBuffer")
	case runner.Image:
		data := make([]byte, len(arg.Pixels))
		return data, m.cl.EnqueueReadImage(m.queue, object, yes, sizes(nil, 0), sizes(arg.Size, 1), 0, 0, data, 0, 0, 0).of("clEnqueueReadImage")
	}
	return nil, nil
}

func sizes(values []int, padding size) *[3]size {
	out := [3]size{padding, padding, padding}
	for i, v := range values {
		out[i] = size(v)
	}
	return &out
}

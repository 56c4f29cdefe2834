package opencl

import (
	"fmt"
	"unsafe"
)

type (
	handle uintptr // any OpenCL object
	size   = uintptr
	none   = uintptr // a pointer that is always NULL here
)

// api is the part of OpenCL 2.1 in use; each symbol is "cl" and the field's name.
type api struct {
	GetPlatformIDs          func(capacity uint32, platforms *handle, count none) status
	GetDeviceIDs            func(platform handle, deviceType uint64, capacity uint32, devices *handle, count none) status
	CreateContext           func(properties none, count uint32, devices *handle, callback, data none, err *status) handle
	CreateCommandQueue      func(context, device handle, properties uint64, err *status) handle
	CreateProgramWithIL     func(context handle, il []byte, length size, err *status) handle
	CreateProgramWithBinary func(context handle, count uint32, devices *handle, lengths *size, binaries **byte, statuses none, err *status) handle
	CreateProgramWithSource func(context handle, count uint32, sources **byte, lengths *size, err *status) handle
	BuildProgram            func(program handle, count uint32, devices *handle, options string, callback, data none) status
	GetProgramBuildInfo     func(program, device handle, name uint32, capacity size, value []byte, length *size) status
	CreateKernel            func(program handle, name string, err *status) handle
	CreateBuffer            func(context handle, flags uint64, length size, data []byte, err *status) handle
	CreateImage             func(context handle, flags uint64, format *imageFormat, shape *imageShape, data []byte, err *status) handle
	CreateSampler           func(context handle, normalized bool32, addressing, filter uint32, err *status) handle
	SetKernelArg            func(kernel handle, index uint32, length size, value unsafe.Pointer) status
	EnqueueNDRangeKernel    func(queue, kernel handle, dimensions uint32, offset, global, local *[3]size, waits uint32, waitList, event none) status
	EnqueueReadBuffer       func(queue, buffer handle, block bool32, offset, length size, data []byte, waits uint32, waitList, event none) status
	EnqueueReadImage        func(queue, image handle, block bool32, origin, region *[3]size, rowPitch, slicePitch size, data []byte, waits uint32, waitList, event none) status
	Finish                  func(queue handle) status

	ReleaseSampler, ReleaseMemObject, ReleaseKernel, ReleaseProgram func(handle) status
}

type bool32 uint32

const (
	yes bool32 = 1

	deviceTypeAll   = 0xFFFFFFFF
	programBuildLog = 0x1183
	memReadWrite    = 1 << 0
	memCopyHostPtr  = 1 << 5
	addressNone     = 0x1130
	filterNearest   = 0x1140
	filterLinear    = 0x1141
)

// imageFormat is cl_image_format.
type imageFormat struct{ order, channelType uint32 }

// imageShape is cl_image_desc.
type imageShape struct {
	kind   uint32
	extent [3]size
	layers size
	_      [2]size   // row pitch, slice pitch
	_      [2]uint32 // mip levels, samples
	buffer handle
}

// A status is an OpenCL error code, or 0.
type status int32

func (s status) of(call string) error {
	if s == 0 {
		return nil
	}
	name, known := map[status]string{
		-1: "CL_DEVICE_NOT_FOUND", -5: "CL_OUT_OF_RESOURCES", -10: "CL_IMAGE_FORMAT_NOT_SUPPORTED",
		-11: "CL_BUILD_PROGRAM_FAILURE", -30: "CL_INVALID_VALUE", -42: "CL_INVALID_BINARY",
		-43: "CL_INVALID_BUILD_OPTIONS", -46: "CL_INVALID_KERNEL_NAME", -49: "CL_INVALID_ARG_INDEX",
		-50: "CL_INVALID_ARG_VALUE", -51: "CL_INVALID_ARG_SIZE", -52: "CL_INVALID_KERNEL_ARGS",
		-54: "CL_INVALID_WORK_GROUP_SIZE", -59: "CL_INVALID_OPERATION", -61: "CL_INVALID_BUFFER_SIZE",
		-1001: "CL_PLATFORM_NOT_FOUND_KHR",
	}[s]
	if !known {
		name = "error"
	}
	return fmt.Errorf("%s: %s (%d)", call, name, s)
}

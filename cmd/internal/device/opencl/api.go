package opencl

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

var library = native.Library{
	Prefix: "cl", Origin: "an OpenCL loader, such as Debian's ocl-icd-libopencl1",
	Names: map[string][]string{
		"linux":   {"libOpenCL.so.1", "/opt/rocm/lib/libOpenCL.so.1"},
		"darwin":  {"libOpenCL.1.dylib", "/System/Library/Frameworks/OpenCL.framework/OpenCL"},
		"windows": {"OpenCL.dll"},
	},
}

type (
	handle uintptr // any OpenCL object
	size   = uintptr
	none   = uintptr // a pointer that is always NULL here
	bool32 uint32

	query        func(object handle, name uint32, capacity size, value unsafe.Pointer, length *size) status
	createWithIL func(context handle, il []byte, length size, err *status) handle
)

// api is the part of OpenCL in use, which but for IL is that of 1.2.
type api struct {
	GetPlatformIDs                         func(capacity uint32, platforms []handle, count *uint32) status
	GetDeviceIDs                           func(platform handle, deviceType uint64, capacity uint32, devices []handle, count *uint32) status
	GetPlatformInfo, GetDeviceInfo         query
	GetExtensionFunctionAddressForPlatform func(platform handle, name string) uintptr
	CreateContext                          func(properties *[3]uintptr, count uint32, devices *handle, callback, data none, err *status) handle
	CreateCommandQueue                     func(context, device handle, properties uint64, err *status) handle

	CreateProgramWithIL     createWithIL `optional:"true"`
	CreateProgramWithBinary func(context handle, count uint32, devices *handle, lengths *size, binaries **byte, statuses none, err *status) handle
	CreateProgramWithSource func(context handle, count uint32, sources **byte, lengths *size, err *status) handle
	BuildProgram            func(program handle, count uint32, devices *handle, options string, callback, data none) status
	GetProgramBuildInfo     func(program, device handle, name uint32, capacity size, value unsafe.Pointer, length *size) status

	CreateKernel           func(program handle, name string, err *status) handle
	GetKernelWorkGroupInfo func(kernel, device handle, name uint32, capacity size, value unsafe.Pointer, length *size) status
	CreateBuffer           func(context handle, flags uint64, length size, data none, err *status) handle
	CreateImage            func(context handle, flags uint64, format *imageFormat, shape *imageDesc, data none, err *status) handle
	CreateSampler          func(context handle, normalized bool32, addressing, filter uint32, err *status) handle
	SetKernelArg           func(kernel handle, index uint32, length size, value unsafe.Pointer) status

	EnqueueNDRangeKernel                  func(queue, kernel handle, dimensions uint32, offset, global, local *[3]size, waits uint32, waitList none, event *handle) status
	EnqueueReadBuffer, EnqueueWriteBuffer copyBuffer
	EnqueueReadImage, EnqueueWriteImage   copyImage
	WaitForEvents                         func(count uint32, events *handle) status
	GetEventProfilingInfo                 query
	Finish                                func(queue handle) status

	ReleaseEvent, ReleaseSampler, ReleaseMemObject, ReleaseKernel, ReleaseProgram func(handle) status
}

type (
	copyBuffer func(queue, buffer handle, block bool32, offset, length size, data []byte, waits uint32, waitList, event none) status
	copyImage  func(queue, image handle, block bool32, origin, region *[3]size, rowPitch, slicePitch size, data []byte, waits uint32, waitList, event none) status
)

const yes bool32 = 1

// These have the names of cl.h and cl_ext.h.
const (
	deviceNotFound, platformNotFoundKHR status = -1, -1001

	platformVersion, platformName = 0x0901, 0x0902

	deviceType, deviceMaxWorkGroupSize, deviceAddressBits           = 0x1000, 0x1004, 0x100D
	deviceImageSupport, deviceSingleFPConfig                        = 0x1016, 0x101B
	deviceLocalMemSize, deviceAvailable, deviceName                 = 0x1023, 0x1027, 0x102B
	driverVersion, deviceVersion, deviceExtensions                  = 0x102D, 0x102F, 0x1030
	deviceHostUnifiedMemory, deviceILVersion, deviceOpenCLCFeatures = 0x1035, 0x105B, 0x106F
	deviceComputeCapabilityMajorNV, deviceComputeCapabilityMinorNV  = 0x4000, 0x4001
	deviceMaxWorkGroupSizeAMD, deviceBoardNameAMD                   = 0x4031, 0x4038

	deviceTypeCPU, deviceTypeGPU, deviceTypeAll  = 1 << 1, 1 << 2, 0xFFFFFFFF
	fpDenorm, queueProfilingEnable, memReadWrite = 1 << 0, 1 << 1, 1 << 0

	contextPlatform, programBuildLog           = 0x1084, 0x1183
	kernelWorkGroupSize, kernelLocalMemSize    = 0x11B0, 0x11B2
	profilingCommandStart, profilingCommandEnd = 0x1282, 0x1283
	addressNone, filterNearest, filterLinear   = 0x1130, 0x1140, 0x1141
)

// These have the layouts of cl.h's structs. What is not named stays 0.
type (
	imageFormat struct{ imageChannelOrder, imageChannelDataType uint32 }
	imageDesc   struct {
		imageType                                           uint32
		imageWidth, imageHeight, imageDepth, imageArraySize size
		_                                                   [3]size
		buffer                                              handle
	}
	nameVersion struct {
		_    uint32
		name [64]byte
	}
)

// A status is an OpenCL error code, or 0.
type status int32

var statusNames = map[status]string{
	deviceNotFound: "CL_DEVICE_NOT_FOUND", -2: "CL_DEVICE_NOT_AVAILABLE", -3: "CL_COMPILER_NOT_AVAILABLE",
	-4: "CL_MEM_OBJECT_ALLOCATION_FAILURE", -5: "CL_OUT_OF_RESOURCES", -6: "CL_OUT_OF_HOST_MEMORY",
	-7: "CL_PROFILING_INFO_NOT_AVAILABLE", -10: "CL_IMAGE_FORMAT_NOT_SUPPORTED", -11: "CL_BUILD_PROGRAM_FAILURE",
	-14: "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -30: "CL_INVALID_VALUE", -32: "CL_INVALID_PLATFORM",
	-33: "CL_INVALID_DEVICE", -36: "CL_INVALID_COMMAND_QUEUE", -38: "CL_INVALID_MEM_OBJECT",
	-39: "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", -40: "CL_INVALID_IMAGE_SIZE", -41: "CL_INVALID_SAMPLER",
	-42: "CL_INVALID_BINARY", -43: "CL_INVALID_BUILD_OPTIONS", -44: "CL_INVALID_PROGRAM",
	-45: "CL_INVALID_PROGRAM_EXECUTABLE", -46: "CL_INVALID_KERNEL_NAME", -47: "CL_INVALID_KERNEL_DEFINITION",
	-49: "CL_INVALID_ARG_INDEX", -50: "CL_INVALID_ARG_VALUE", -51: "CL_INVALID_ARG_SIZE", -52: "CL_INVALID_KERNEL_ARGS",
	-53: "CL_INVALID_WORK_DIMENSION", -54: "CL_INVALID_WORK_GROUP_SIZE", -55: "CL_INVALID_WORK_ITEM_SIZE",
	-56: "CL_INVALID_GLOBAL_OFFSET", -59: "CL_INVALID_OPERATION", -61: "CL_INVALID_BUFFER_SIZE",
	-63: "CL_INVALID_GLOBAL_WORK_SIZE", -65: "CL_INVALID_IMAGE_DESCRIPTOR", platformNotFoundKHR: "CL_PLATFORM_NOT_FOUND_KHR",
}

func (s status) of(call string) error {
	if s == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s (%d)", call, cmp.Or(statusNames[s], "error"), s)
}

// number is 0 if the object does not know the query.
func number[T uint32 | uint64 | size](get query, object handle, name uint32) (value T) {
	get(object, name, unsafe.Sizeof(value), unsafe.Pointer(&value), nil)
	return value
}

// array is nil if the object does not know the query.
func array[T any](get query, object handle, name uint32) []T {
	var length size
	if get(object, name, 0, nil, &length) != 0 {
		return nil
	}
	each := unsafe.Sizeof(*new(T))
	values := make([]T, length/each)
	get(object, name, size(len(values))*each, unsafe.Pointer(unsafe.SliceData(values)), nil)
	return values
}

func text(get query, object handle, name uint32) string {
	return native.Text(array[byte](get, object, name))
}

// about makes a query of a function that also takes a device.
func about(device handle, get func(object, device handle, name uint32, capacity size, value unsafe.Pointer, length *size) status) query {
	return func(object handle, name uint32, capacity size, value unsafe.Pointer, length *size) status {
		return get(object, device, name, capacity, value, length)
	}
}

// enumerate calls a function once for the count, and again for the objects.
func enumerate(get func(capacity uint32, objects []handle, count *uint32) status) ([]handle, status) {
	var count uint32
	if s := get(0, nil, &count); s != 0 || count == 0 {
		return nil, s
	}
	objects := make([]handle, count)
	if s := get(count, objects, nil); s != 0 {
		return nil, s
	}
	return objects, 0
}

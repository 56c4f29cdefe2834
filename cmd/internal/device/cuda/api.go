package cuda

import (
	"fmt"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

var library = native.Library{
	Prefix: "cu", Origin: "NVIDIA's driver",
	Names: map[string][]string{"linux": {"libcuda.so.1"}, "windows": {"nvcuda.dll"}},
}

type (
	handle  uintptr  // a context, module, function, stream, event or array
	object  = uint64 // a texture or surface object
	address = uint64 // CUdeviceptr
	size    = uintptr
	status  uint32 // CUresult
)

// api is the part of the driver API in use. Where cuda.h redirects a name to a _v2 symbol, the plain one takes 32-bit sizes.
type api struct {
	Init                   func(flags uint32) status
	GetErrorName           func(s status, name **byte) status
	GetErrorString         func(s status, text **byte) status
	DriverGetVersion       func(version *int32) status
	DeviceGetCount         func(count *int32) status
	DeviceGet              func(device *int32, ordinal int32) status
	DeviceGetName          func(name []byte, capacity, device int32) status
	DeviceGetAttribute     func(value *int32, attribute uint32, device int32) status
	DevicePrimaryCtxRetain func(context *handle, device int32) status
	CtxSetCurrent          func(context handle) status
	CtxSynchronize         func() status

	ModuleLoadDataEx  func(module *handle, image []byte, count uint32, options []uint32, values []uintptr) status
	ModuleUnload      func(module handle) status
	ModuleGetFunction func(function *handle, module handle, name string) status
	FuncGetAttribute  func(value *int32, attribute uint32, function handle) status
	FuncSetAttribute  func(function handle, attribute uint32, value int32) status
	LaunchKernel      func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, stream handle, params []unsafe.Pointer, extra uintptr) status

	MemAlloc          func(memory *address, length size) status          `suffix:"_v2"`
	MemFree           func(memory address) status                        `suffix:"_v2"`
	MemcpyHtoD        func(to address, from []byte, length size) status  `suffix:"_v2"`
	MemcpyDtoH        func(to []byte, from address, length size) status  `suffix:"_v2"`
	Array3DCreate     func(array *handle, shape *arrayDescriptor) status `suffix:"_v2"`
	ArrayDestroy      func(array handle) status
	Memcpy3D          func(job *copy3D) status `suffix:"_v2"`
	TexObjectCreate   func(texture *object, resource *resourceDescriptor, how *textureDescriptor, view uintptr) status
	TexObjectDestroy  func(texture object) status
	SurfObjectCreate  func(surface *object, resource *resourceDescriptor) status
	SurfObjectDestroy func(surface object) status

	EventCreate      func(event *handle, flags uint32) status
	EventDestroy     func(event handle) status `suffix:"_v2"`
	EventRecord      func(event, stream handle) status
	EventElapsedTime func(milliseconds *float32, start, end handle) status
}

const defaultStream = 0

// These have the names of cuda.h.
const (
	cudaErrorNoDevice status = 100

	deviceAttributeMaxThreadsPerBlock, deviceAttributeIntegrated                 = 1, 18
	deviceAttributeComputeCapabilityMajor, deviceAttributeComputeCapabilityMinor = 75, 76
	funcAttributeMaxThreadsPerBlock, funcAttributeMaxDynamicSharedSizeBytes      = 0, 8
	jitErrorLogBuffer, jitErrorLogBufferSizeBytes                                = 5, 6

	adFormatUnsignedInt8, adFormatUnsignedInt16, adFormatUnsignedInt32 = 0x01, 0x02, 0x03
	adFormatSignedInt8, adFormatSignedInt16, adFormatSignedInt32       = 0x08, 0x09, 0x0a
	adFormatHalf, adFormatFloat                                        = 0x10, 0x20

	cudaArray3DLayered, cudaArray3DSurfaceLDST = 1, 2
	trsfReadAsInteger, trAddressModeClamp      = 1, 1
	memoryTypeHost, memoryTypeArray            = 1, 3
)

// These have the layouts of cuda.h's structs. What is not named stays 0.
type (
	arrayDescriptor struct {
		Width, Height, Depth       size
		Format, NumChannels, Flags uint32
	}
	resourceDescriptor struct {
		_     uint32 // the kind: an array
		Array handle
		_     [128]byte
	}
	textureDescriptor struct {
		AddressMode [3]uint32
		_           uint32 // the filter: none
		Flags       uint32
		_           [21]uint32
	}
	copy3D struct {
		From, To                    copySide
		WidthInBytes, Height, Depth size
	}
	copySide struct {
		_             [4]size
		MemoryType    uint32
		Host          unsafe.Pointer
		_             address
		Array         handle
		_             uintptr
		Pitch, Height size
	}
)

func (cu *api) check(call string, s status) error {
	if s == 0 {
		return nil
	}
	var name, meaning *byte
	if cu.GetErrorName(s, &name) != 0 || cu.GetErrorString(s, &meaning) != 0 {
		return fmt.Errorf("%s: error %d", call, s)
	}
	return fmt.Errorf("%s: %s (%s)", call, native.TextAt(meaning), native.TextAt(name))
}

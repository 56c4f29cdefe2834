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

const (
	errorNoDevice status = 100

	defaultStream = 0

	deviceMaxThreads, deviceIntegrated, deviceMajor, deviceMinor = 1, 18, 75, 76 // CUdevice_attribute
	functionMaxThreads, functionMaxDynamicShared                 = 0, 8          // CUfunction_attribute
	jitErrorLogBuffer, jitErrorLogBufferSize                     = 5, 6          // CUjit_option

	formatUint8, formatUint16, formatUint32 = 0x01, 0x02, 0x03 // CUarray_format
	formatInt8, formatInt16, formatInt32    = 0x08, 0x09, 0x0a
	formatHalf, formatFloat                 = 0x10, 0x20

	arrayLayered, arraySurface = 1, 2 // an array's flags
	readAsInteger              = 1    // a texture's flag
	addressClamp               = 1    // CUaddress_mode
	memoryHost, memoryArray    = 1, 3 // CUmemorytype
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

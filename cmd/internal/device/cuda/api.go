package cuda

import (
	"fmt"
	"unsafe"
)

type (
	handle  uintptr  // a context, module, function, stream or array
	object  = uint64 // a texture or surface object
	address = uint64 // CUdeviceptr
	size    = uintptr
	status  uint32 // CUresult
)

// api is the part of the driver API in use; each symbol is "cu" and the field's name.
// Where cuda.h redirects a name to a _v2 symbol, the plain one takes 32-bit sizes.
type api struct {
	Init                    func(flags uint32) status
	GetErrorName            func(s status, name **byte) status
	DeviceGet               func(device *int32, ordinal int32) status
	DevicePrimaryCtxRetain  func(context *handle, device int32) status
	DevicePrimaryCtxRelease func(device int32) status `suffix:"_v2"`
	CtxSetCurrent           func(context handle) status
	CtxSynchronize          func() status
	ModuleLoadDataEx        func(module *handle, image []byte, count uint32, options []uint32, values []uintptr) status
	ModuleUnload            func(module handle) status
	ModuleGetFunction       func(function *handle, module handle, name string) status
	MemAlloc                func(memory *address, length size) status          `suffix:"_v2"`
	MemFree                 func(memory address) status                        `suffix:"_v2"`
	MemcpyHtoD              func(to address, from []byte, length size) status  `suffix:"_v2"`
	MemcpyDtoH              func(to []byte, from address, length size) status  `suffix:"_v2"`
	Array3DCreate           func(array *handle, shape *arrayDescriptor) status `suffix:"_v2"`
	ArrayDestroy            func(array handle) status
	Memcpy3D                func(job *copy3D) status `suffix:"_v2"`
	TexObjectCreate         func(texture *object, resource *resourceDescriptor, how *textureDescriptor, view uintptr) status
	TexObjectDestroy        func(texture object) status
	SurfObjectCreate        func(surface *object, resource *resourceDescriptor) status
	SurfObjectDestroy       func(surface object) status
	LaunchKernel            func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, stream handle, params []unsafe.Pointer, extra uintptr) status
}

const (
	jitErrorLogBuffer     = 5 // CUjit_option
	jitErrorLogBufferSize = 6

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

func (cu *api) upload(to *address, data []byte) error {
	if err := cu.check("cuMemAlloc", cu.MemAlloc(to, size(len(data)))); err != nil {
		return err
	}
	return cu.check("cuMemcpyHtoD", cu.MemcpyHtoD(*to, data, size(len(data))))
}

func (cu *api) download(data []byte, from address) error {
	return cu.check("cuMemcpyDtoH", cu.MemcpyDtoH(data, from, size(len(data))))
}

func (cu *api) free(memory address) error {
	if memory == 0 {
		return nil
	}
	return cu.check("cuMemFree", cu.MemFree(memory))
}

func (cu *api) check(call string, s status) error {
	if s == 0 {
		return nil
	}
	var name *byte
	if cu.GetErrorName(s, &name) != 0 || name == nil {
		return fmt.Errorf("%s: error %d", call, s)
	}
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(name), length)) != 0 {
		length++
	}
	return fmt.Errorf("%s: %s (%d)", call, unsafe.String(name, length), s)
}

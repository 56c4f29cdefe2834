package hip

import (
	"fmt"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

var library = native.Library{
	Prefix: "hip", Origin: "ROCm",
	Names: map[string][]string{
		"linux":   {"libamdhip64.so", "/opt/rocm/lib/libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
		"windows": {"amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"},
	},
}

type (
	handle  uintptr // a module, function, stream or event
	address uintptr // in the device's memory
	size    = uintptr
	status  uint32 // hipError_t
)

// api is the part of HIP in use.
type api struct {
	Init                         func(flags uint32) status
	GetErrorName, GetErrorString func(s status) string
	RuntimeGetVersion            func(version *int32) status
	GetDeviceCount               func(count *int32) status
	SetDevice                    func(device int32) status
	DeviceSynchronize            func() status
	// ROCm 6 changed the layout of the properties, and gave the function that has it a new symbol.
	GetDeviceProperties      func(into *properties5, device int32) status `optional:"true"`
	GetDevicePropertiesR0600 func(into *properties6, device int32) status `optional:"true"`

	ModuleLoadData     func(module *handle, image []byte) status
	ModuleUnload       func(module handle) status
	ModuleGetFunction  func(function *handle, module handle, name string) status
	FuncGetAttribute   func(value *int32, attribute uint32, function handle) status
	ModuleLaunchKernel func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, stream handle, params []unsafe.Pointer, extra uintptr) status

	Malloc     func(memory *address, length size) status
	Free       func(memory address) status
	MemcpyHtoD func(to address, from []byte, length size) status
	MemcpyDtoH func(to []byte, from address, length size) status

	EventCreate      func(event *handle) status
	EventDestroy     func(event handle) status
	EventRecord      func(event, stream handle) status
	EventElapsedTime func(milliseconds *float32, start, end handle) status
}

const (
	errorNoDevice, errorInvalidDevice status = 100, 101

	defaultStream                   = 0
	funcAttributeMaxThreadsPerBlock = 0
)

// These are hipDeviceProp_t in ROCm 5 and from 6 on. Each ends with room for what later releases may add.
type (
	properties5 struct {
		name               [256]byte
		_                  [3]uint64
		maxThreadsPerBlock int32
		_                  [112]byte
		gcnArchName        [256]byte
		integrated         int32
		_                  [1024]byte
	}
	properties6 struct {
		name               [256]byte
		_                  [8]uint64
		maxThreadsPerBlock int32
		_                  [72]byte
		integrated         int32
		_                  [760]byte
		gcnArchName        [256]byte
		_                  [1024]byte
	}
)

func (hip *api) check(call string, s status) error {
	if s == 0 {
		return nil
	}
	name, meaning := hip.GetErrorName(s), hip.GetErrorString(s)
	if meaning == name { // as in ROCm 5
		return fmt.Errorf("%s: %s", call, name)
	}
	return fmt.Errorf("%s: %s (%s)", call, meaning, name)
}

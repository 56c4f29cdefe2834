package vulkan

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

var library = native.Library{
	Prefix: "vk", Origin: "Vulkan's loader, such as Debian's libvulkan1",
	Names: map[string][]string{
		"linux":   {"libvulkan.so.1"},
		"darwin":  {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"},
		"windows": {"vulkan-1.dll"},
	},
}

type (
	handle uint64  // any Vulkan object, on a 64-bit machine
	none   uintptr // a pointer that is always NULL here

	creator[Info any] func(device handle, info *Info, allocator none, made *handle) result
	destroyer         func(device, object handle, allocator none)
)

// api is the part of Vulkan 1.1 in use.
type api struct {
	CreateInstance                         func(info *instanceCreateInfo, allocator none, instance *handle) result
	GetInstanceProcAddr, GetDeviceProcAddr func(owner handle, name string) uintptr
	EnumeratePhysicalDevices               func(instance handle, count *uint32, devices []handle) result
	EnumerateDeviceExtensionProperties     func(device handle, layer none, count *uint32, extensions []extensionProperties) result
	GetPhysicalDeviceProperties            func(device handle, properties *physicalDeviceProperties)
	GetPhysicalDeviceProperties2           func(device handle, properties *physicalDeviceProperties2)
	GetPhysicalDeviceFeatures2             func(device handle, first unsafe.Pointer)
	GetPhysicalDeviceMemoryProperties      func(device handle, properties *physicalDeviceMemoryProperties)
	GetPhysicalDeviceQueueFamilyProperties func(device handle, count *uint32, families []queueFamilyProperties)
	GetPhysicalDeviceFormatProperties      func(device handle, format uint32, properties *formatProperties)
	CreateDevice                           creator[deviceCreateInfo]
	DestroyDevice                          func(device handle, allocator none)
	GetDeviceQueue                         func(device handle, family, index uint32, queue *handle)

	CreateShaderModule        creator[shaderModuleCreateInfo]
	CreateBuffer              creator[bufferCreateInfo]
	CreateBufferView          creator[bufferViewCreateInfo]
	CreateImage               creator[imageCreateInfo]
	CreateImageView           creator[imageViewCreateInfo]
	CreateSampler             creator[samplerCreateInfo]
	AllocateMemory            creator[memoryAllocateInfo]
	CreateDescriptorSetLayout creator[descriptorSetLayoutCreateInfo]
	CreatePipelineLayout      creator[pipelineLayoutCreateInfo]
	CreateDescriptorPool      creator[descriptorPoolCreateInfo]
	CreateCommandPool         creator[commandPoolCreateInfo]
	CreateQueryPool           creator[queryPoolCreateInfo]
	CreateComputePipelines    func(device, cache handle, count uint32, info *computePipelineCreateInfo, allocator none, made *handle) result

	DestroyShaderModule, DestroyBuffer, DestroyBufferView, DestroyImage, DestroyImageView destroyer
	DestroySampler, FreeMemory, DestroyDescriptorSetLayout, DestroyPipelineLayout         destroyer
	DestroyDescriptorPool, DestroyCommandPool, DestroyQueryPool, DestroyPipeline          destroyer

	GetBufferMemoryRequirements, GetImageMemoryRequirements func(device, object handle, needs *memoryRequirements)
	BindBufferMemory, BindImageMemory                       func(device, object, memory handle, offset uint64) result

	MapMemory              func(device, memory handle, offset, size uint64, flags uint32, data *unsafe.Pointer) result
	AllocateDescriptorSets func(device handle, info *descriptorSetAllocateInfo, sets *handle) result
	UpdateDescriptorSets   func(device handle, count uint32, writes *writeDescriptorSet, copyCount uint32, copies none)
	GetQueryPoolResults    func(device, pool handle, first, count uint32, size uintptr, data *[2]uint64, stride uint64, flags uint32) result

	AllocateCommandBuffers func(device handle, info *commandBufferAllocateInfo, buffers *handle) result
	BeginCommandBuffer     func(commands handle, info *commandBufferBeginInfo) result
	CmdBindPipeline        func(commands handle, point uint32, pipeline handle)
	CmdBindDescriptorSets  func(commands handle, point uint32, layout handle, first, count uint32, sets *handle, offsetCount uint32, offsets none)
	CmdPushConstants       func(commands, layout handle, stages, offset, size uint32, values []byte)
	CmdDispatch            func(commands handle, x, y, z uint32)
	CmdCopyBuffer          func(commands, from, to handle, count uint32, region *bufferCopy)
	CmdCopyBufferToImage   func(commands, buffer, image handle, layout, count uint32, region *bufferImageCopy)
	CmdCopyImageToBuffer   func(commands, image handle, layout uint32, buffer handle, count uint32, region *bufferImageCopy)
	CmdResetQueryPool      func(commands, pool handle, first, count uint32)
	CmdWriteTimestamp      func(commands handle, stage uint32, pool handle, query uint32)
	CmdPipelineBarrier     func(commands handle, from, to, flags, count uint32, barriers *memoryBarrier, bufferCount uint32, buffers none, imageCount uint32, images *imageMemoryBarrier)
	EndCommandBuffer       func(commands handle) result
	QueueSubmit            func(queue handle, count uint32, info *submitInfo, fence handle) result
	QueueWaitIdle          func(queue handle) result
}

// These are looked up by name, since a loader need not export them.
type (
	messengerCreator = creator[debugUtilsMessengerCreateInfoEXT]
	addressGetter    = func(device handle, info *bufferDeviceAddressInfo) uint64
)

// A result is a VkResult.
type result int32

var resultNames = map[result]string{
	-1: "VK_ERROR_OUT_OF_HOST_MEMORY", -2: "VK_ERROR_OUT_OF_DEVICE_MEMORY", errorInitializationFailed: "VK_ERROR_INITIALIZATION_FAILED",
	-4: "VK_ERROR_DEVICE_LOST", -5: "VK_ERROR_MEMORY_MAP_FAILED", -6: "VK_ERROR_LAYER_NOT_PRESENT", -7: "VK_ERROR_EXTENSION_NOT_PRESENT",
	-8: "VK_ERROR_FEATURE_NOT_PRESENT", errorIncompatibleDriver: "VK_ERROR_INCOMPATIBLE_DRIVER", -10: "VK_ERROR_TOO_MANY_OBJECTS",
	-11: "VK_ERROR_FORMAT_NOT_SUPPORTED", -13: "VK_ERROR_UNKNOWN", -1000012000: "VK_ERROR_INVALID_SHADER_NV",
}

// of lets the results pass that are no errors, such as that of a list cut short.
func (r result) of(call string) error {
	if r >= 0 {
		return nil
	}
	return fmt.Errorf("%s: %s (%d)", call, cmp.Or(resultNames[r], "error"), r)
}

// enumerate calls a function once for the count, and again for the values.
func enumerate[T any](get func(count *uint32, values []T) result) ([]T, result) {
	var count uint32
	if r := get(&count, nil); r < 0 || count == 0 {
		return nil, r
	}
	values := make([]T, count)
	r := get(&count, values)
	return values[:count], r
}

package vulkan

import (
	"fmt"
	"unsafe"
)

type (
	handle uint64  // any Vulkan object, on a 64-bit machine
	none   uintptr // a pointer that is always NULL here

	creator[Info any] func(device handle, info *Info, allocator none, made *handle) result
	destroyer         func(device, object handle, allocator none)
)

// api is the part of Vulkan in use; each symbol is "vk" and the field's name.
type api struct {
	CreateInstance                    func(info *instanceInfo, allocator none, instance *handle) result
	EnumeratePhysicalDevices          func(instance handle, count *uint32, devices *handle) result
	GetPhysicalDeviceFeatures         func(device handle, features *features)
	GetPhysicalDeviceMemoryProperties func(device handle, properties *memoryProperties)
	CreateDevice                      creator[deviceInfo]
	GetDeviceQueue                    func(device handle, family, index uint32, queue *handle)

	CreateShaderModule        creator[moduleInfo]
	CreateBuffer              creator[bufferInfo]
	AllocateMemory            creator[memoryInfo]
	CreateDescriptorSetLayout creator[setLayoutInfo]
	CreatePipelineLayout      creator[pipelineLayoutInfo]
	CreateDescriptorPool      creator[descriptorPoolInfo]
	CreateCommandPool         creator[commandPoolInfo]
	CreateComputePipelines    func(device, cache handle, count uint32, info *pipelineInfo, allocator none, made *handle) result

	DestroyShaderModule, DestroyBuffer, FreeMemory, DestroyDescriptorSetLayout        destroyer
	DestroyPipelineLayout, DestroyDescriptorPool, DestroyCommandPool, DestroyPipeline destroyer

	GetBufferMemoryRequirements func(device, buffer handle, needs *memoryNeeds)
	BindBufferMemory            func(device, buffer, memory handle, offset uint64) result
	MapMemory                   func(device, memory handle, offset, size uint64, flags uint32, data *unsafe.Pointer) result
	AllocateDescriptorSets      func(device handle, info *setInfo, sets *handle) result
	UpdateDescriptorSets        func(device handle, count uint32, writes *descriptorWrite, copyCount uint32, copies none)

	AllocateCommandBuffers func(device handle, info *commandBufferInfo, buffers *handle) result
	BeginCommandBuffer     func(commands handle, info *beginInfo) result
	CmdBindPipeline        func(commands handle, point uint32, pipeline handle)
	CmdBindDescriptorSets  func(commands handle, point uint32, layout handle, first, count uint32, sets *handle, offsetCount uint32, offsets none)
	CmdPushConstants       func(commands, layout handle, stages, offset, size uint32, values []byte)
	CmdDispatch            func(commands handle, x, y, z uint32)
	CmdPipelineBarrier     func(commands handle, from, to, flags, count uint32, barriers *memoryBarrier, bufferCount uint32, buffers none, imageCount uint32, images none)
	EndCommandBuffer       func(commands handle) result
	QueueSubmit            func(queue handle, count uint32, info *submitInfo, fence handle) result
	QueueWaitIdle          func(queue handle) result
}

const (
	version13                               = 1<<22 | 3<<12
	computeStage                            = 0x20
	computeBindPoint                        = 1
	storageUsage                            = 0x20
	storageBuffer                           = 7
	hostCoherent                            = 0x2 | 0x4 // and visible
	computePipelineStage, hostPipelineStage = 0x800, 0x4000
	shaderWrite, hostRead                   = 0x40, 0x2000
	wholeSize                               = ^uint64(0)
)

// A header starts most structures. Its kind is one of the constants below.
type header struct {
	kind uint32
	next unsafe.Pointer
}

const (
	applicationKind    = 0
	instanceKind       = 1
	queueKind          = 2
	deviceKind         = 3
	submitKind         = 4
	memoryKind         = 5
	bufferKind         = 12
	moduleKind         = 16
	stageKind          = 18
	pipelineKind       = 29
	pipelineLayoutKind = 30
	setLayoutKind      = 32
	descriptorPoolKind = 33
	setKind            = 34
	writeKind          = 35
	commandPoolKind    = 39
	commandBufferKind  = 40
	beginKind          = 42
	barrierKind        = 46
	maintenance4Kind   = 1000413000
)

// Go lays these out as C does. A blank field stands for members that stay zero.
type (
	features [55]uint32

	applicationInfo struct {
		header
		_          [3]none // name, version, engine
		_          uint32
		apiVersion uint32
	}
	instanceInfo struct {
		header
		_           uint32
		application *applicationInfo
		_           [4]none // layers, extensions
	}
	queueInfo struct {
		header
		_, _, count uint32
		priorities  *float32
	}
	featureSwitch struct {
		header
		on uint32
	}
	deviceInfo struct {
		header
		_, queueCount uint32
		queues        *queueInfo
		_             [4]none // layers, extensions
		features      *features
	}
	moduleInfo struct {
		header
		_    uint32
		size uintptr
		code *uint32
	}
	bufferInfo struct {
		header
		_           uint32
		size        uint64
		usage, _, _ uint32
		_           none
	}
	memoryNeeds struct {
		size, _ uint64
		types   uint32
	}
	memoryProperties struct {
		_     uint32
		types [32]struct{ flags, _ uint32 }
		_     uint32
		_     [16][2]uint64 // heaps
	}
	memoryInfo struct {
		header
		size       uint64
		memoryType uint32
	}
	memoryBarrier struct {
		header
		from, to uint32
	}
	layoutBinding struct {
		binding, descriptor, count, stages uint32
		_                                  none
	}
	setLayoutInfo struct {
		header
		_, count uint32
		bindings *layoutBinding
	}
	pushRange          struct{ stages, offset, size uint32 }
	pipelineLayoutInfo struct {
		header
		_, setCount uint32
		sets        *handle
		rangeCount  uint32
		ranges      *pushRange
	}
	stageInfo struct {
		header
		_, stage uint32
		module   handle
		name     *byte
		_        none
	}
	pipelineInfo struct {
		header
		_         uint32
		stage     stageInfo
		layout, _ handle
		_         int32
	}
	poolSize           struct{ descriptor, count uint32 }
	descriptorPoolInfo struct {
		header
		_, maxSets, sizeCount uint32
		sizes                 *poolSize
	}
	setInfo struct {
		header
		pool    handle
		count   uint32
		layouts *handle
	}
	bufferRange struct {
		buffer       handle
		offset, size uint64
	}
	descriptorWrite struct {
		header
		set                           handle
		binding, _, count, descriptor uint32
		_                             none
		buffers                       *bufferRange
		_                             none
	}
	commandPoolInfo struct {
		header
		_, _ uint32
	}
	commandBufferInfo struct {
		header
		pool     handle
		_, count uint32
	}
	beginInfo struct {
		header
		_ uint32
		_ none
	}
	submitInfo struct {
		header
		_        [3]none // semaphores to wait for
		count    uint32
		commands *handle
		_        [2]none // semaphores to signal
	}
)

// A result is a VkResult.
type result int32

func (r result) of(call string) error {
	if r == 0 {
		return nil
	}
	return fmt.Errorf("%s: VkResult %d", call, r)
}

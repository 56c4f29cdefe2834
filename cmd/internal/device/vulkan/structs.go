package vulkan

import "unsafe"

// A header starts most structures.
type header struct {
	sType uint32
	pNext unsafe.Pointer
}

// These have the names of vulkan_core.h, with a capital for a keyword. Go lays them out as C does. A blank field stands for members that stay zero or unread.
type (
	applicationInfo struct {
		header
		_          [3]none
		_          uint32
		apiVersion uint32
	}
	instanceCreateInfo struct {
		header
		flags                   uint32
		pApplicationInfo        *applicationInfo
		_                       [2]none
		enabledExtensionCount   uint32
		ppEnabledExtensionNames **byte
	}
	debugUtilsMessengerCreateInfoEXT struct {
		header
		_, messageSeverity, messageType uint32
		pfnUserCallback                 uintptr
		_                               none
	}
	debugUtilsMessengerCallbackDataEXT struct {
		_        header
		_        uint32
		_        none
		_        int32
		pMessage *byte
		_        [6]none
	}
	extensionProperties struct {
		extensionName [256]byte
		_             uint32
	}
	physicalDeviceProperties struct {
		apiVersion uint32
		_          [3]uint32
		deviceType uint32
		deviceName [256]byte
		_          [16]byte
		limits     physicalDeviceLimits
		_          [5]uint32
	}
	physicalDeviceProperties2 struct {
		header
		_ physicalDeviceProperties
	}
	physicalDeviceLimits struct {
		maxImageDimension1D, maxImageDimension2D, maxImageDimension3D, _        uint32
		maxImageArrayLayers, maxTexelBufferElements                             uint32
		maxUniformBufferRange, maxStorageBufferRange                            uint32
		maxPushConstantsSize                                                    uint32
		_                                                                       [3]uint64
		maxBoundDescriptorSets                                                  uint32
		maxPerStageDescriptorSamplers, maxPerStageDescriptorUniformBuffers      uint32
		maxPerStageDescriptorStorageBuffers, maxPerStageDescriptorSampledImages uint32
		maxPerStageDescriptorStorageImages                                      uint32
		_                                                                       [32]uint32
		maxComputeSharedMemorySize                                              uint32
		maxComputeWorkGroupCount                                                [3]uint32
		maxComputeWorkGroupInvocations                                          uint32
		maxComputeWorkGroupSize                                                 [3]uint32
		_                                                                       [44]uint32
		timestampPeriod                                                         float32
		_                                                                       [9]uint64
	}
	physicalDeviceMemoryProperties struct {
		memoryTypeCount uint32
		memoryTypes     [32]memoryType
		_               uint32
		_               [16][2]uint64
	}
	memoryType            struct{ propertyFlags, _ uint32 }
	queueFamilyProperties struct{ queueFlags, _, timestampValidBits, _, _, _ uint32 }
	formatProperties      struct{ _, optimalTilingFeatures, bufferFeatures uint32 }

	deviceQueueCreateInfo struct {
		header
		_, queueFamilyIndex, queueCount uint32
		pQueuePriorities                *float32
	}
	deviceCreateInfo struct {
		header
		_, queueCreateInfoCount uint32
		pQueueCreateInfos       *deviceQueueCreateInfo
		_                       [2]none
		enabledExtensionCount   uint32
		ppEnabledExtensionNames **byte
		_                       none
	}

	memoryRequirements struct {
		size, _        uint64
		memoryTypeBits uint32
	}
	memoryAllocateInfo struct {
		header
		allocationSize  uint64
		memoryTypeIndex uint32
	}
	memoryAllocateFlagsInfo struct {
		header
		flags, _ uint32
	}
	bufferDeviceAddressInfo struct {
		header
		buffer handle
	}
	bufferCreateInfo struct {
		header
		_           uint32
		size        uint64
		usage, _, _ uint32
		_           none
	}
	bufferViewCreateInfo struct {
		header
		_        uint32
		buffer   handle
		format   uint32
		_, Range uint64
	}
	imageCreateInfo struct {
		header
		_, imageType, format                            uint32
		extent                                          [3]uint32
		mipLevels, arrayLayers, samples, _, usage, _, _ uint32
		_                                               none
		_                                               uint32
	}
	imageSubresourceRange struct{ aspectMask, _, levelCount, _, layerCount uint32 }
	imageViewCreateInfo   struct {
		header
		_                uint32
		image            handle
		viewType, format uint32
		_                [4]uint32
		subresourceRange imageSubresourceRange
	}
	samplerCreateInfo struct {
		header
		_, magFilter, minFilter, _               uint32
		addressModeU, addressModeV, addressModeW uint32
		_                                        [8]uint32
		unnormalizedCoordinates                  uint32
	}

	descriptorSetLayoutBinding struct {
		binding, descriptorType, descriptorCount, stageFlags uint32
		_                                                    none
	}
	descriptorSetLayoutCreateInfo struct {
		header
		_, bindingCount uint32
		pBindings       *descriptorSetLayoutBinding
	}
	descriptorPoolSize       struct{ Type, descriptorCount uint32 }
	descriptorPoolCreateInfo struct {
		header
		_, maxSets, poolSizeCount uint32
		pPoolSizes                *descriptorPoolSize
	}
	descriptorSetAllocateInfo struct {
		header
		descriptorPool     handle
		descriptorSetCount uint32
		pSetLayouts        *handle
	}
	descriptorBufferInfo struct {
		buffer   handle
		_, Range uint64
	}
	descriptorImageInfo struct {
		sampler, imageView handle
		imageLayout        uint32
	}
	writeDescriptorSet struct {
		header
		dstSet                                                       handle
		dstBinding, dstArrayElement, descriptorCount, descriptorType uint32
		pImageInfo                                                   *descriptorImageInfo
		pBufferInfo                                                  *descriptorBufferInfo
		pTexelBufferView                                             *handle
	}

	shaderModuleCreateInfo struct {
		header
		_        uint32
		codeSize uintptr
		pCode    *uint32
	}
	pushConstantRange        struct{ stageFlags, _, size uint32 }
	pipelineLayoutCreateInfo struct {
		header
		_, setLayoutCount      uint32
		pSetLayouts            *handle
		pushConstantRangeCount uint32
		pPushConstantRanges    *pushConstantRange
	}
	specializationMapEntry struct {
		constantID, offset uint32
		size               uintptr
	}
	specializationInfo struct {
		mapEntryCount uint32
		pMapEntries   *specializationMapEntry
		dataSize      uintptr
		pData         *uint32
	}
	pipelineShaderStageCreateInfo struct {
		header
		_, stage            uint32
		module              handle
		pName               *byte
		pSpecializationInfo *specializationInfo
	}
	pipelineShaderStageRequiredSubgroupSizeCreateInfo struct {
		header
		requiredSubgroupSize uint32
	}
	computePipelineCreateInfo struct {
		header
		_         uint32
		stage     pipelineShaderStageCreateInfo
		layout, _ handle
		_         int32
	}

	queryPoolCreateInfo struct {
		header
		_, queryType, queryCount, _ uint32
	}
	commandPoolCreateInfo struct {
		header
		_, queueFamilyIndex uint32
	}
	commandBufferAllocateInfo struct {
		header
		commandPool           handle
		_, commandBufferCount uint32
	}
	commandBufferBeginInfo struct {
		header
		_ uint32
		_ none
	}
	bufferCopy             struct{ _, _, size uint64 }
	imageSubresourceLayers struct{ aspectMask, _, _, layerCount uint32 }
	bufferImageCopy        struct {
		_                [2]uint64
		imageSubresource imageSubresourceLayers
		_, imageExtent   [3]uint32
	}
	memoryBarrier struct {
		header
		srcAccessMask, dstAccessMask uint32
	}
	imageMemoryBarrier struct {
		header
		srcAccessMask, dstAccessMask, _, newLayout uint32
		srcQueueFamilyIndex, dstQueueFamilyIndex   uint32
		image                                      handle
		subresourceRange                           imageSubresourceRange
	}
	submitInfo struct {
		header
		_                  [3]none
		commandBufferCount uint32
		pCommandBuffers    *handle
		_                  [2]none
	}
)

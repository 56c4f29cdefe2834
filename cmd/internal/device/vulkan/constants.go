package vulkan

// These have the names of vulkan_core.h.
const (
	errorInitializationFailed, errorIncompatibleDriver = -3, -9

	structureTypeApplicationInfo               = 0
	structureTypeInstanceCreateInfo            = 1
	structureTypeDeviceQueueCreateInfo         = 2
	structureTypeDeviceCreateInfo              = 3
	structureTypeSubmitInfo                    = 4
	structureTypeMemoryAllocateInfo            = 5
	structureTypeQueryPoolCreateInfo           = 11
	structureTypeBufferCreateInfo              = 12
	structureTypeBufferViewCreateInfo          = 13
	structureTypeImageCreateInfo               = 14
	structureTypeImageViewCreateInfo           = 15
	structureTypeShaderModuleCreateInfo        = 16
	structureTypePipelineShaderStageCreateInfo = 18
	structureTypeComputePipelineCreateInfo     = 29
	structureTypePipelineLayoutCreateInfo      = 30
	structureTypeSamplerCreateInfo             = 31
	structureTypeDescriptorSetLayoutCreateInfo = 32
	structureTypeDescriptorPoolCreateInfo      = 33
	structureTypeDescriptorSetAllocateInfo     = 34
	structureTypeWriteDescriptorSet            = 35
	structureTypeCommandPoolCreateInfo         = 39
	structureTypeCommandBufferAllocateInfo     = 40
	structureTypeCommandBufferBeginInfo        = 42
	structureTypeImageMemoryBarrier            = 45
	structureTypeMemoryBarrier                 = 46

	structureTypePhysicalDeviceVulkan11Features                    = 49
	structureTypePhysicalDeviceVulkan12Features                    = 51
	structureTypePhysicalDeviceVulkan13Features                    = 53
	structureTypePhysicalDeviceFeatures2                           = 1000059000
	structureTypePhysicalDeviceProperties2                         = 1000059001
	structureTypeMemoryAllocateFlagsInfo                           = 1000060000
	structureTypeDebugUtilsMessengerCreateInfoEXT                  = 1000128004
	structureTypePipelineShaderStageRequiredSubgroupSizeCreateInfo = 1000225001
	structureTypeBufferDeviceAddressInfo                           = 1000244001

	debugUtilsMessageSeverityWarningBitEXT, debugUtilsMessageSeverityErrorBitEXT = 0x100, 0x1000
	debugUtilsMessageTypeValidationBitEXT                                        = 2

	memoryAllocateDeviceAddressBit, bufferUsageShaderDeviceAddressBit = 2, 0x20000

	instanceCreateEnumeratePortabilityBitKHR = 1

	physicalDeviceTypeIntegratedGPU, physicalDeviceTypeDiscreteGPU = 1, 2
	physicalDeviceTypeVirtualGPU, physicalDeviceTypeCPU            = 3, 4

	queueComputeBit                                             = 2
	memoryPropertyDeviceLocalBit                                = 1
	memoryPropertyHostVisibleBit, memoryPropertyHostCoherentBit = 2, 4
	memoryPropertyHostCachedBit                                 = 8
	wholeSize                                                   = ^uint64(0)
	queueFamilyIgnored                                          = ^uint32(0)

	descriptorTypeSampler, descriptorTypeCombinedImageSampler          = 0, 1
	descriptorTypeSampledImage, descriptorTypeStorageImage             = 2, 3
	descriptorTypeUniformTexelBuffer, descriptorTypeStorageTexelBuffer = 4, 5
	descriptorTypeUniformBuffer, descriptorTypeStorageBuffer           = 6, 7

	bufferUsageTransferSrcBit, bufferUsageTransferDstBit               = 0x01, 0x02
	bufferUsageUniformTexelBufferBit, bufferUsageStorageTexelBufferBit = 0x04, 0x08
	bufferUsageUniformBufferBit, bufferUsageStorageBufferBit           = 0x10, 0x20
	imageUsageTransferSrcBit, imageUsageTransferDstBit                 = 0x01, 0x02
	imageUsageSampledBit, imageUsageStorageBit                         = 0x04, 0x08

	formatFeatureSampledImageBit, formatFeatureStorageImageBit             = 0x01, 0x02
	formatFeatureUniformTexelBufferBit, formatFeatureStorageTexelBufferBit = 0x08, 0x10

	formatR8Unorm, formatR8G8Unorm, formatR8G8B8A8Unorm, formatB8G8R8A8Unorm = 9, 16, 37, 44
	formatR16Unorm, formatR16G16Unorm, formatR16G16B16A16Unorm               = 70, 77, 91
	formatR16Snorm, formatR16Uint, formatR16Sint, formatR16Sfloat            = 71, 74, 75, 76
	formatR32Uint, formatR32Sint, formatR32Sfloat                            = 98, 99, 100
	formatR32G32Uint, formatR32G32B32A32Uint                                 = 101, 107

	imageType1D, imageType2D, imageType3D             = 0, 1, 2
	imageViewType1D, imageViewType2D, imageViewType3D = 0, 1, 2
	imageViewType1DArray, imageViewType2DArray        = 4, 5
	imageLayoutGeneral, imageAspectColorBit           = 1, 1
	sampleCount1Bit, filterLinear                     = 1, 1

	samplerAddressModeRepeat, samplerAddressModeMirroredRepeat     = 0, 1
	samplerAddressModeClampToEdge, samplerAddressModeClampToBorder = 2, 3

	shaderStageComputeBit, pipelineBindPointCompute         = 0x20, 1
	pipelineStageTopOfPipeBit, pipelineStageBottomOfPipeBit = 0x0001, 0x2000
	pipelineStageHostBit, pipelineStageAllCommandsBit       = 0x4000, 0x10000
	accessMemoryReadBit, accessMemoryWriteBit               = 0x8000, 0x10000

	queryTypeTimestamp, queryResult64Bit, queryResultWaitBit = 2, 1, 2
)

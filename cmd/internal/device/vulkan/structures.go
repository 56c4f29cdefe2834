package vulkan

import "strings"

// A block has room for any of the structures below, which are all a header and words.
type block struct {
	header
	words [64]uint32
}

// A structure holds features or properties. It comes with an extension, and may be part of Vulkan 1 from some release.
type structure struct {
	name      string // after VkPhysicalDevice
	sType     uint32
	since     int
	extension string
	// merged is where its members start in the structure for all the features of that release, or else is alone.
	merged int
	// members are in order from the first, with _ for one that no kernel or compute shader needs.
	members string
}

const (
	never = newestMinor + 1
	alone = -1
)

// home returns the structure that has the members in a release, and their first word in it. From 1.2 some are in none but the merged one.
func (s structure) home(minor int) (sType uint32, first int) {
	if s.merged == alone || minor < max(s.since, 2) {
		return s.sType, 0
	}
	return [...]uint32{1: structureTypePhysicalDeviceVulkan11Features, structureTypePhysicalDeviceVulkan12Features, structureTypePhysicalDeviceVulkan13Features}[s.since], s.merged
}

func unused(n int) string { return strings.Repeat(" _ ", n) }

var featureStructures = []structure{
	{"Features2", structureTypePhysicalDeviceFeatures2, 1, "", alone, "_ _ imageCubeArray" + unused(25) + `shaderImageGatherExtended
		shaderStorageImageExtendedFormats shaderStorageImageMultisample shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat
		shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing
		_ _ shaderFloat64 shaderInt64 shaderInt16`},
	{"16BitStorageFeatures", 1000083000, 1, "", 0, "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16"},
	{"VariablePointersFeatures", 1000120000, 1, "", 7, "variablePointersStorageBuffer variablePointers"},

	{"8BitStorageFeatures", 1000177000, 2, "VK_KHR_8bit_storage", 2, "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"},
	{"ShaderAtomicInt64Features", 1000180000, 2, "VK_KHR_shader_atomic_int64", 5, "shaderBufferInt64Atomics shaderSharedInt64Atomics"},
	{"ShaderFloat16Int8Features", 1000082000, 2, "VK_KHR_shader_float16_int8", 7, "shaderFloat16 shaderInt8"},
	{"DescriptorIndexingFeatures", 1000161001, 2, "VK_EXT_descriptor_indexing", 10, `_ shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing
		shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing
		_ shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing` + unused(9) + "runtimeDescriptorArray"},
	{"ShaderSubgroupExtendedTypesFeatures", 1000175000, 2, "VK_KHR_shader_subgroup_extended_types", 34, "shaderSubgroupExtendedTypes"},
	{"BufferDeviceAddressFeatures", 1000257000, 2, "VK_KHR_buffer_device_address", 38, "bufferDeviceAddress"},
	{"VulkanMemoryModelFeatures", 1000211000, 2, "VK_KHR_vulkan_memory_model", 41, "vulkanMemoryModel vulkanMemoryModelDeviceScope"},
	{"Vulkan12Features", structureTypePhysicalDeviceVulkan12Features, 2, "", alone, unused(46) + "subgroupBroadcastDynamicId"},

	{"SubgroupSizeControlFeatures", 1000225002, 3, "VK_EXT_subgroup_size_control", 7, "subgroupSizeControl computeFullSubgroups"},
	{"ZeroInitializeWorkgroupMemoryFeatures", 1000325000, 3, "VK_KHR_zero_initialize_workgroup_memory", 11, "shaderZeroInitializeWorkgroupMemory"},
	{"ShaderIntegerDotProductFeatures", 1000280000, 3, "VK_KHR_shader_integer_dot_product", 13, "shaderIntegerDotProduct"},
	{"Maintenance4Features", 1000413000, 3, "VK_KHR_maintenance4", 14, "maintenance4"},

	{"ShaderExpectAssumeFeatures", 1000544000, 4, "VK_KHR_shader_expect_assume", alone, "shaderExpectAssume"},
	{"ShaderFloatControls2Features", 1000528000, 4, "VK_KHR_shader_float_controls2", alone, "shaderFloatControls2"},
	{"ShaderSubgroupRotateFeatures", 1000416000, 4, "VK_KHR_shader_subgroup_rotate", alone, "shaderSubgroupRotate shaderSubgroupRotateClustered"},

	{"ShaderAtomicFloatFeaturesEXT", 1000260000, never, "VK_EXT_shader_atomic_float", alone, `
		shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics shaderBufferFloat64AtomicAdd
		shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd
		shaderImageFloat32Atomics shaderImageFloat32AtomicAdd`},
	{"ShaderClockFeaturesKHR", 1000181000, never, "VK_KHR_shader_clock", alone, "shaderSubgroupClock shaderDeviceClock"},
	{"ShaderFmaFeaturesKHR", 1000579000, never, "VK_KHR_shader_fma", alone, "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64"},
	{"ShaderMaximalReconvergenceFeaturesKHR", 1000434000, never, "VK_KHR_shader_maximal_reconvergence", alone, "shaderMaximalReconvergence"},
	{"ShaderSubgroupUniformControlFlowFeaturesKHR", 1000323000, never, "VK_KHR_shader_subgroup_uniform_control_flow", alone, "shaderSubgroupUniformControlFlow"},
	{"WorkgroupMemoryExplicitLayoutFeaturesKHR", 1000336000, never, "VK_KHR_workgroup_memory_explicit_layout", alone, `workgroupMemoryExplicitLayout
		workgroupMemoryExplicitLayoutScalarBlockLayout workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess`},
}

var floatControls = structure{"FloatControlsProperties", 1000197000, 2, "VK_KHR_shader_float_controls", alone, `_ _
		shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 shaderSignedZeroInfNanPreserveFloat64
		shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64
		shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 shaderDenormFlushToZeroFloat64
		shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64
		shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 shaderRoundingModeRTZFloat64`}

var propertyStructures = []structure{
	{"SubgroupProperties", 1000094000, 1, "", alone, "subgroupSize _ supportedOperations"},
	floatControls,
	{"SubgroupSizeControlProperties", 1000225000, 3, "VK_EXT_subgroup_size_control", alone, "minSubgroupSize maxSubgroupSize maxComputeWorkgroupSubgroups requiredSubgroupSizeStages"},
}

// subGroupOperations are the bits of supportedOperations, from the lowest.
var subGroupOperations = []string{"BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"}

func operationBit(name string) string { return "VK_SUBGROUP_FEATURE_" + name + "_BIT" }

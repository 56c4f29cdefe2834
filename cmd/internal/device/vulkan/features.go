package vulkan

import (
	"slices"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// A featureBlock has room for any of the structures of features, which are all a header and booleans.
type featureBlock struct {
	header
	has [64]uint32
}

// A device gets all that it has of these. Each comes with a release of Vulkan 1, or else with an extension.
var featureSources = []struct {
	sType     uint32 // 0 for an extension without features
	minor     int
	extension string
}{
	{sType: structureTypePhysicalDeviceFeatures2},
	{sType: structureTypePhysicalDeviceVulkan11Features, minor: 2},
	{sType: structureTypePhysicalDeviceVulkan12Features, minor: 2},
	{sType: structureTypePhysicalDeviceVulkan13Features, minor: 3},
	{sType: structureTypePhysicalDeviceShaderClockFeaturesKHR, extension: "VK_KHR_shader_clock"},
	{sType: structureTypePhysicalDeviceShaderAtomicFloatFeaturesEXT, extension: "VK_EXT_shader_atomic_float"},
	{extension: "VK_KHR_shader_non_semantic_info"},
	{extension: "VK_KHR_portability_subset"},
}

// A driver need not check a module's capabilities, and may do anything with one that it lacks.
var capabilityFeatures = map[string]struct {
	sType uint32
	index int
	name  string
}{
	"Float64":                            {structureTypePhysicalDeviceFeatures2, 39, "shaderFloat64"},
	"Int64":                              {structureTypePhysicalDeviceFeatures2, 40, "shaderInt64"},
	"Int16":                              {structureTypePhysicalDeviceFeatures2, 41, "shaderInt16"},
	"StorageBuffer16BitAccess":           {structureTypePhysicalDeviceVulkan11Features, 0, "storageBuffer16BitAccess"},
	"UniformAndStorageBuffer16BitAccess": {structureTypePhysicalDeviceVulkan11Features, 1, "uniformAndStorageBuffer16BitAccess"},
	"StoragePushConstant16":              {structureTypePhysicalDeviceVulkan11Features, 2, "storagePushConstant16"},
	"StorageBuffer8BitAccess":            {structureTypePhysicalDeviceVulkan12Features, 2, "storageBuffer8BitAccess"},
	"UniformAndStorageBuffer8BitAccess":  {structureTypePhysicalDeviceVulkan12Features, 3, "uniformAndStorageBuffer8BitAccess"},
	"StoragePushConstant8":               {structureTypePhysicalDeviceVulkan12Features, 4, "storagePushConstant8"},
	"Int64Atomics":                       {structureTypePhysicalDeviceVulkan12Features, 5, "shaderBufferInt64Atomics"},
	"Float16":                            {structureTypePhysicalDeviceVulkan12Features, 7, "shaderFloat16"},
	"Int8":                               {structureTypePhysicalDeviceVulkan12Features, 8, "shaderInt8"},
	"ShaderClockKHR":                     {structureTypePhysicalDeviceShaderClockFeaturesKHR, 0, "shaderSubgroupClock"},
	"AtomicFloat32AddEXT":                {structureTypePhysicalDeviceShaderAtomicFloatFeaturesEXT, 1, "shaderBufferFloat32AtomicAdd"},
	"AtomicFloat64AddEXT":                {structureTypePhysicalDeviceShaderAtomicFloatFeaturesEXT, 3, "shaderBufferFloat64AtomicAdd"},
}

// readFeatures leaves a chain of them in the device, and returns the extensions to enable.
func (d *device) readFeatures() (extensions []*byte) {
	offered, _ := enumerate(func(count *uint32, into []extensionProperties) result {
		return d.vk.EnumerateDeviceExtensionProperties(d.physical, 0, count, into)
	})
	d.features = make(map[uint32]*featureBlock)
	var next unsafe.Pointer
	for _, source := range slices.Backward(featureSources) {
		isOffered := func(e extensionProperties) bool { return native.Text(e.extensionName[:]) == source.extension }
		if source.minor > d.minor() || source.extension != "" && !slices.ContainsFunc(offered, isOffered) {
			continue
		}
		if source.extension != "" {
			extensions = append(extensions, cString(source.extension))
		}
		if source.sType != 0 {
			block := &featureBlock{header: header{source.sType, next}}
			d.features[source.sType], next = block, unsafe.Pointer(block)
		}
	}
	d.vk.GetPhysicalDeviceFeatures2(d.physical, next)
	return extensions
}

func (d *device) checkFeatures(program *inspect.Program) error {
	if release := releaseFor(program); release > d.minor() {
		return runner.Unsupported("SPIR-V %v needs Vulkan 1.%d, and the device has 1.%d; build with --target=vulkan1.%[3]d", program.Version, release, d.minor())
	}
	for _, capability := range program.Capabilities {
		if f, known := capabilityFeatures[capability]; known && (d.features[f.sType] == nil || d.features[f.sType].has[f.index] == 0) {
			return runner.Unsupported("the module has the capability %s, and the device lacks the feature %s", capability, f.name)
		}
	}
	return nil
}

// releaseFor returns the first release of Vulkan 1 that takes the module's version.
func releaseFor(program *inspect.Program) int {
	triple := program.Triple
	triple.SubArch = "v" + program.Version.String()
	release, _ := triple.VulkanVersions()
	return release.Minor
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

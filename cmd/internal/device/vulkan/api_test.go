package vulkan

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native/headertest"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestAgreesWithTheHeaders(t *testing.T) {
	facts := []string{"VK_IMAGE_LAYOUT_UNDEFINED == 0 && VK_IMAGE_TILING_OPTIMAL == 0 && VK_FILTER_NEAREST == 0 && VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK == 0"}
	for code, name := range resultNames {
		facts = append(facts, fmt.Sprintf("%s == %d", name, code))
	}
	blocks := map[uint32]string{
		structureTypePhysicalDeviceFeatures2: "Features2", structureTypePhysicalDeviceVulkan11Features: "Vulkan11Features",
		structureTypePhysicalDeviceVulkan12Features: "Vulkan12Features", structureTypePhysicalDeviceVulkan13Features: "Vulkan13Features",
		structureTypePhysicalDeviceShaderClockFeaturesKHR: "ShaderClockFeaturesKHR", structureTypePhysicalDeviceShaderAtomicFloatFeaturesEXT: "ShaderAtomicFloatFeaturesEXT",
	}
	for _, source := range featureSources {
		if source.sType != 0 {
			facts = append(facts, fmt.Sprintf("sizeof(VkPhysicalDevice%s) <= %d", blocks[source.sType], unsafe.Sizeof(featureBlock{})))
		}
	}
	for _, f := range capabilityFeatures {
		if f.sType == structureTypePhysicalDeviceFeatures2 {
			f.name = "features." + f.name
		}
		facts = append(facts, fmt.Sprintf("offsetof(VkPhysicalDevice%s, %s) == %d", blocks[f.sType], f.name, int(unsafe.Offsetof(featureBlock{}.has))+4*f.index))
	}
	for order, channels := range map[runner.ChannelOrder]string{runner.R: "R#", runner.RG: "R#G#", runner.RGBA: "R#G#B#A#", runner.BGRA: "B#G#R#A#"} {
		for channel, number := range map[runner.ChannelType]string{
			runner.Unorm8: "UNORM", runner.Unorm16: "UNORM", runner.Snorm8: "SNORM", runner.Snorm16: "SNORM", runner.Float16: "SFLOAT", runner.Float32: "SFLOAT",
			runner.Uint8: "UINT", runner.Uint16: "UINT", runner.Uint32: "UINT", runner.Int8: "SINT", runner.Int16: "SINT", runner.Int32: "SINT",
		} {
			name := strings.ReplaceAll(channels, "#", fmt.Sprint(8*channel.Size())) + "_" + number
			if order == runner.BGRA && channel.Size() > 1 {
				name = "UNDEFINED"
			}
			facts = append(facts, fmt.Sprintf("VK_FORMAT_%s == %d", name, formatOf(order, channel)))
		}
	}
	headertest.Binding{
		Library: library, Functions: reflect.TypeFor[api](), Constants: "constants.go", Facts: facts,
		Member: func(_ reflect.Type, field string) string { return strings.ToLower(field[:1]) + field[1:] },
	}.Check(t, "/usr/include/vulkan", "#include <vulkan_core.h>\n")
}

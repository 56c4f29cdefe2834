package vulkan

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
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
	const words = unsafe.Offsetof(block{}.words)
	for _, s := range slices.Concat(featureStructures, propertyStructures) {
		name := "VkPhysicalDevice" + s.name
		facts = append(facts, fmt.Sprintf("sizeof(%s) <= %d && %s == %d", name, unsafe.Sizeof(block{}), typeOf(s.name), s.sType))
		for i, member := range strings.Fields(s.members) {
			if sType, first := s.home(newestMinor); sType != s.sType && member != "_" {
				facts = append(facts, fmt.Sprintf("offsetof(VkPhysicalDeviceVulkan1%dFeatures, %s) == %d", s.since, member, int(words)+4*(first+i)))
			}
			if s.sType == structureTypePhysicalDeviceFeatures2 {
				member = "features." + member
			}
			if !strings.HasSuffix(member, "_") {
				facts = append(facts, fmt.Sprintf("offsetof(%s, %s) == %d", name, member, int(words)+4*i))
			}
		}
		if s.extension != "" {
			facts = append(facts, s.extension+" == 1")
		}
	}
	for bit, name := range subGroupOperations {
		facts = append(facts, fmt.Sprintf("%s == 1 << %d", operationBit(name), bit))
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
	}.Check(t, "vulkan/include/vulkan", "#include <vulkan_core.h>\n")
}

// typeOf spells the constant of a structure's type.
func typeOf(name string) string {
	name = regexp.MustCompile(`(?:\d+Bit|(?:Float|Int)\d+|[A-Z][a-z]+|EXT|KHR|\d)`).ReplaceAllString(name, "_$0")
	return "VK_STRUCTURE_TYPE_PHYSICAL_DEVICE" + strings.ToUpper(name)
}

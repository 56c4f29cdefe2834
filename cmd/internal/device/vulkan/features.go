package vulkan

import (
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// An offer is what a device has.
type offer struct {
	extensions []string
	// values has each feature, property and sub-group operation by its name in Vulkan, and is 0 for what is lacking.
	values map[string]uint32
	// features has the structures of those that the device knows, by their type.
	features map[uint32]*block
}

func (d *device) readOffer() offer {
	o := offer{values: make(map[string]uint32), features: make(map[uint32]*block)}
	extensions, _ := enumerate(func(count *uint32, into []extensionProperties) result {
		return d.vk.EnumerateDeviceExtensionProperties(d.physical, 0, count, into)
	})
	for _, e := range extensions {
		o.extensions = append(o.extensions, native.Text(e.extensionName[:]))
	}
	read := func(structures []structure, ask func(*block)) {
		for _, s := range structures {
			sType, first := s.home(d.minor)
			b := &block{header: header{sType: sType}}
			if s.since <= d.minor || slices.Contains(o.extensions, s.extension) {
				ask(b)
			}
			for i, name := range strings.Fields(s.members) {
				o.values[name] = b.words[first+i]
			}
		}
	}
	read(featureStructures, func(b *block) {
		if o.features[b.sType] = b; b.sType != structureTypePhysicalDeviceFeatures2 {
			b = &block{header: header{structureTypePhysicalDeviceFeatures2, unsafe.Pointer(b)}}
		}
		d.vk.GetPhysicalDeviceFeatures2(d.physical, unsafe.Pointer(b))
	})
	read(propertyStructures, func(b *block) {
		d.vk.GetPhysicalDeviceProperties2(d.physical, &physicalDeviceProperties2{header: header{structureTypePhysicalDeviceProperties2, unsafe.Pointer(b)}})
	})
	for bit, name := range subGroupOperations { // Vulkan promises them to compute shaders, whatever other stages have.
		o.values[operationBit(name)] = o.values["supportedOperations"] >> bit & 1
	}
	return o
}

// names lists the features, and those of the properties that are true or false.
func (o offer) names() (names []string) {
	for _, s := range append(slices.Clip(featureStructures), floatControls) {
		names = append(names, strings.Fields(s.members)...)
	}
	for _, name := range subGroupOperations {
		names = append(names, operationBit(name))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "_" || o.values[name] == 0 })
	slices.Sort(names)
	return names
}

func (o offer) subGroupSizes() (least, most uint32) {
	if o.values["minSubgroupSize"] == 0 {
		return o.values["subgroupSize"], o.values["subgroupSize"]
	}
	return o.values["minSubgroupSize"], o.values["maxSubgroupSize"]
}

// A choice is what a logical device is made with.
type choice struct {
	extensions []string
	features   map[uint32]*block
}

// choose returns just what a module needs, or names all that the device lacks. A driver need not check, and may do anything with such a module.
func (m *module) choose(needs []reflection.Need) (choice, error) {
	c := choice{features: make(map[uint32]*block)}
	m.extend(&c, "VK_KHR_portability_subset") // which must be enabled where it is offered
	var lacking []string
	for _, need := range needs {
		value, isKnown := m.values[need.Name]
		isOffered := need.Since.Major != 0 && need.Since.Minor <= m.minor || m.extend(&c, need.Extension)
		switch {
		case isOffered && need.Kind == reflection.Extension:
		case isOffered && !isKnown:
			return c, runner.Unsupported("the module needs %s, which only a host of your own can enable", need.Name)
		case value == 0:
			lacking = append(lacking, "the "+strings.NewReplacer("b_", "b-", "_", " ").Replace(string(need.Kind))+" "+need.Name)
		default:
			m.enable(&c, need.Name)
		}
	}
	if lacking != nil {
		return c, runner.Unsupported("the device lacks %s, which the module needs", strings.Join(lacking, " and "))
	}
	return c, nil
}

// extend reports whether the device has the extension.
func (m *module) extend(c *choice, extension string) bool {
	isOffered := slices.Contains(m.extensions, extension)
	if isOffered && !slices.Contains(c.extensions, extension) {
		c.extensions = append(c.extensions, extension)
	}
	return isOffered
}

func (m *module) enable(c *choice, feature string) {
	for _, s := range featureStructures {
		if i := slices.Index(strings.Fields(s.members), feature); i >= 0 {
			sType, first := s.home(m.minor)
			if c.features[sType] == nil {
				c.features[sType] = &block{header: header{sType: sType}}
			}
			c.features[sType].words[first+i] = 1
		}
	}
}

func (m *module) enableEverything(c *choice) {
	c.features = m.features
	for _, s := range featureStructures {
		if s.since > m.minor {
			m.extend(c, s.extension)
		}
	}
}

func (c choice) chain() (first unsafe.Pointer) {
	for _, sType := range slices.Sorted(maps.Keys(c.features)) {
		c.features[sType].pNext, first = first, unsafe.Pointer(c.features[sType])
	}
	return first
}

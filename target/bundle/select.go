package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// Select returns the index of the best image for a device: one for the very processor, or else for
// a compatible one, or else portable SPIR-V, or else [None]. Of two that are as good, the first wins.
//
// The device is named as its runtime reports it: "gfx90a:sramecc+:xnack-" or "sm_86". It need not
// be one that package target knows. A name that starts with "spir" asks for just that kind of code:
// "spirv32", "spirv64v1.2" for no later version, or an image's triple. "vulkan1.2" asks for a shader
// for that release, or else for the nearest before it. Any other gets portable SPIR-V.
//
// A host wants [SelectFor], since its runtime may not load what the device could run.
func Select(images []Image, device string) int {
	return SelectFor(images, "", device)
}

// SelectFor is [Select] among the images that a runtime loads, or among all if that is "".
//
// It gives portable SPIR-V only to a device that asks for it by name. CUDA and HIP load none, nor
// does the OpenCL of AMD or NVIDIA; an OpenCL device that does says so in CL_DEVICE_IL_VERSION.
func SelectFor(images []Image, runtime target.Runtime, device string) int {
	rules := Rules(images, runtime)
	return rules[slices.IndexFunc(rules, func(r Rule) bool { return r.matches(device) })].Image
}

// None is the index for a device that no image serves.
const None = -1

// A Rule sends some devices to an image. Rules let code in another language answer as [Select] does.
type Rule struct {
	// Prefix starts the device's name. If Whole is set, a colon or nothing follows it.
	Prefix string
	Whole  bool
	// Min and Max bound the number that the first four digits after Prefix make. No digits make 0.
	Min, Max int
	// Needs are texts that the name must contain.
	Needs [2]string
	// Image is an index, or [None].
	Image int
}

const maxDigits, maxNumber = 4, 9999

func (r Rule) matches(device string) bool {
	rest, ok := strings.CutPrefix(device, r.Prefix)
	if !ok || r.Whole && rest != "" && rest[0] != ':' {
		return false
	}
	number, _ := cutNumber(rest)
	return r.Min <= number && number <= r.Max && strings.Contains(device, r.Needs[0]) && strings.Contains(device, r.Needs[1])
}

func cutNumber(text string) (number int, rest string) {
	i := 0
	for ; i < min(len(text), maxDigits) && '0' <= text[i] && text[i] <= '9'; i++ {
		number = number*10 + int(text[i]-'0')
	}
	return number, text[i:]
}

// Rules returns the rules of [SelectFor]. The first that matches a device decides, and the last
// matches every device.
func Rules(images []Image, runtime target.Runtime) []Rule {
	var all []offer
	for i, image := range images {
		if runtime != "" && !image.LoadsIn(runtime) {
			continue
		}
		for _, o := range offers(image) {
			if o.Image = i; runtime == "" || o.tier != portable {
				all = append(all, o)
			}
		}
	}
	for _, o := range refusals() {
		o.Image = None
		all = append(all, o)
	}
	slices.SortStableFunc(all, func(a, b offer) int { return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.merit, a.merit)) })
	var rules []Rule
	for _, o := range all {
		rules = append(rules, o.Rule)
		if o.tier >= portable {
			break
		}
	}
	return rules
}

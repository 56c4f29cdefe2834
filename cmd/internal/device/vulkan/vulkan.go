// Package vulkan is the host of Vulkan's drivers, which load compute shaders and kernels.
//
// A kernel takes its arguments as on any runtime, and its module's reflection says where they go.
//
// A shader's arguments fill the entry point's bindings, by set and then by number: a Buffer for a uniform or storage
// buffer, an Image for an image or a texel buffer, a Sampler for a sampler, an Image and then a Sampler for a combined one,
// and as many of these as an array has elements. Its one Value, wherever it stands, is the push constants.
package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/triples"
)

const newestMinor = 4

// releaseVariable holds every device to an earlier release, to which the validation layer then holds a module.
const releaseVariable = "TRICC_VULKAN_RELEASE"

func wantedMinor() (int, error) {
	text := os.Getenv(releaseVariable)
	for minor := newestMinor; minor > 0; minor-- {
		if text == "" || text == fmt.Sprint("1.", minor) {
			return minor, nil
		}
	}
	return 0, fmt.Errorf("%s is %q; set it to a release from 1.1 to 1.%d", releaseVariable, text, newestMinor)
}

type host struct {
	vk         api
	validation validation
	devices    []*device
}

type device struct {
	vk         *api
	validation *validation
	physical   handle
	properties physicalDeviceProperties
	memory     physicalDeviceMemoryProperties
	// minor is the release of Vulkan 1 in use.
	minor int
	// family is the first of its queues that compute, or -1. clockBits is the width of that one's timestamps.
	family    int
	clockBits uint32
	offer
}

// Open finds the devices of every driver that the loader offers.
func Open() (native.Host, error) {
	minor, err := wantedMinor()
	if err != nil {
		return nil, err
	}
	h := new(host)
	vk := &h.vk
	if err := library.Bind(vk); err != nil {
		return nil, err
	}
	info := &instanceCreateInfo{
		header:           header{sType: structureTypeInstanceCreateInfo},
		pApplicationInfo: &applicationInfo{header: header{sType: structureTypeApplicationInfo}, apiVersion: 1<<22 | uint32(minor)<<12},
	}
	extensions := []string{"VK_EXT_debug_utils"} // which the loader itself has
	if runtime.GOOS == "darwin" {                // where the loader would hide MoltenVK
		info.flags, extensions = instanceCreateEnumeratePortabilityBitKHR, append(extensions, "VK_KHR_portability_enumeration")
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = cStrings(extensions)
	var instance handle
	r := vk.CreateInstance(info, 0, &instance)
	if r == errorIncompatibleDriver {
		return nil, errors.New("the loader finds no driver; install the GPU's, or Mesa's lavapipe for the CPU")
	}
	if err := r.of("vkCreateInstance"); err != nil {
		return nil, err
	}
	if err := h.validation.listen(vk, instance); err != nil {
		return nil, err
	}
	physical, r := enumerate(func(count *uint32, into []handle) result { return vk.EnumeratePhysicalDevices(instance, count, into) })
	if r == errorInitializationFailed { // which is how the loader says that no driver has a device
		return h, nil
	}
	for _, p := range physical {
		h.devices = append(h.devices, h.newDevice(p, minor))
	}
	// The loader's order may follow the display in use.
	slices.SortStableFunc(h.devices, func(a, b *device) int { return strings.Compare(a.name(), b.name()) })
	return h, r.of("vkEnumeratePhysicalDevices")
}

func (h *host) newDevice(physical handle, newest int) *device {
	vk := &h.vk
	d := &device{vk: vk, validation: &h.validation, physical: physical}
	vk.GetPhysicalDeviceProperties(physical, &d.properties)
	d.minor = min(int(d.properties.apiVersion>>12&0x3ff), newest)
	vk.GetPhysicalDeviceMemoryProperties(physical, &d.memory)
	families, _ := enumerate(func(count *uint32, into []queueFamilyProperties) result {
		vk.GetPhysicalDeviceQueueFamilyProperties(physical, count, into)
		return 0
	})
	if d.family = slices.IndexFunc(families, func(f queueFamilyProperties) bool { return f.queueFlags&queueComputeBit != 0 }); d.family >= 0 {
		d.clockBits = families[d.family].timestampValidBits
	}
	if d.minor >= 1 {
		d.offer = d.readOffer()
	}
	return d
}

// takes has the targets of kernels, and then that of shaders.
func (d *device) takes() (targets []runner.Target) {
	add := func(arch triples.Arch, env triples.Env) {
		targets = append(targets, runner.Target{Triple: triples.Triple{
			Arch: arch, Vendor: triples.UnknownVendor, OS: triples.Vulkan, OSVersion: triples.Version{Major: 1, Minor: d.minor}, Env: env,
		}})
	}
	if d.values["bufferDeviceAddress"] != 0 && d.values["shaderInt64"] != 0 {
		add(triples.SPIRV64, "")
	}
	add(triples.SPIRV32, "")
	add(triples.SPIRV, triples.Compute)
	return targets
}

func (d *device) name() string { return native.Text(d.properties.deviceName[:]) }

var kinds = map[uint32]runner.Kind{
	physicalDeviceTypeDiscreteGPU: runner.GPU, physicalDeviceTypeVirtualGPU: runner.GPU,
	physicalDeviceTypeIntegratedGPU: runner.IntegratedGPU, physicalDeviceTypeCPU: runner.CPU,
}

func (h *host) Devices() (all []runner.Device) {
	for _, d := range h.devices {
		version := d.properties.apiVersion
		described := runner.Device{
			Name: d.name(), Kind: cmp.Or(kinds[d.properties.deviceType], runner.Accelerator),
			Driver: fmt.Sprintf("Vulkan %d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
			Takes:  d.takes(), MaxGroupSize: int(d.properties.limits.maxComputeWorkGroupInvocations),
			Features: d.names(),
		}
		if d.family < 0 {
			described.Problem = "it has no queue for compute shaders"
		} else if d.minor < 1 {
			described.Problem = "its driver is older than Vulkan 1.1"
		}
		all = append(all, described)
	}
	return all
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }

func cStrings(texts []string) (count uint32, first **byte) {
	var all []*byte
	for _, text := range texts {
		all = append(all, cString(text))
	}
	return uint32(len(all)), unsafe.SliceData(all)
}

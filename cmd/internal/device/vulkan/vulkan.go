// Package vulkan is the host of Vulkan's drivers, which load compute shaders.
//
// A launch's arguments fill the entry point's bindings, by set and then by number: a Buffer for a uniform or storage
// buffer, an Image for an image or a texel buffer, a Sampler for a sampler, an Image and then a Sampler for a combined one,
// and as many of these as an array has elements. Its one Value, wherever it stands, is the push constants.
package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

const newestMinor = 4

type host struct {
	vk      api
	devices []*device
}

type device struct {
	vk         *api
	physical   handle
	properties physicalDeviceProperties
	memory     physicalDeviceMemoryProperties
	// family is the first of its queues that compute, or -1. clockBits is the width of that one's timestamps.
	family    int
	clockBits uint32
	// These are made for its first program, and kept.
	features       map[uint32]*featureBlock
	logical, queue handle
}

// Open finds the devices of every driver that the loader offers.
func Open() (native.Host, error) {
	h := new(host)
	vk := &h.vk
	if err := library.Bind(vk); err != nil {
		return nil, err
	}
	info := &instanceCreateInfo{
		header:           header{sType: structureTypeInstanceCreateInfo},
		pApplicationInfo: &applicationInfo{header: header{sType: structureTypeApplicationInfo}, apiVersion: 1<<22 | newestMinor<<12},
	}
	if runtime.GOOS == "darwin" { // where the loader would hide MoltenVK
		info.flags, info.enabledExtensionCount = instanceCreateEnumeratePortabilityBitKHR, 1
		info.ppEnabledExtensionNames = new(cString("VK_KHR_portability_enumeration"))
	}
	var instance handle
	r := vk.CreateInstance(info, 0, &instance)
	if r == errorIncompatibleDriver {
		return nil, errors.New("the loader finds no driver; install the GPU's, or Mesa's lavapipe for the CPU")
	}
	if err := r.of("vkCreateInstance"); err != nil {
		return nil, err
	}
	physical, r := enumerate(func(count *uint32, into []handle) result { return vk.EnumeratePhysicalDevices(instance, count, into) })
	if r == errorInitializationFailed { // which is how the loader says that no driver has a device
		return h, nil
	}
	for _, p := range physical {
		h.devices = append(h.devices, newDevice(vk, p))
	}
	// The loader's order may follow the display in use.
	slices.SortStableFunc(h.devices, func(a, b *device) int { return strings.Compare(a.name(), b.name()) })
	return h, r.of("vkEnumeratePhysicalDevices")
}

func newDevice(vk *api, physical handle) *device {
	d := &device{vk: vk, physical: physical}
	vk.GetPhysicalDeviceProperties(physical, &d.properties)
	vk.GetPhysicalDeviceMemoryProperties(physical, &d.memory)
	families, _ := enumerate(func(count *uint32, into []queueFamilyProperties) result {
		vk.GetPhysicalDeviceQueueFamilyProperties(physical, count, into)
		return 0
	})
	if d.family = slices.IndexFunc(families, func(f queueFamilyProperties) bool { return f.queueFlags&queueComputeBit != 0 }); d.family >= 0 {
		d.clockBits = families[d.family].timestampValidBits
	}
	return d
}

func (d *device) name() string { return native.Text(d.properties.deviceName[:]) }

// minor is the release of Vulkan 1 in use.
func (d *device) minor() int { return min(int(d.properties.apiVersion>>12&0x3ff), newestMinor) }

var kinds = map[uint32]runner.Kind{
	physicalDeviceTypeDiscreteGPU: runner.GPU, physicalDeviceTypeVirtualGPU: runner.GPU,
	physicalDeviceTypeIntegratedGPU: runner.IntegratedGPU, physicalDeviceTypeCPU: runner.CPU,
}

func (h *host) Devices() (all []runner.Device) {
	for _, d := range h.devices {
		version := d.properties.apiVersion
		triple := triples.Triple{Arch: triples.SPIRV, Vendor: triples.UnknownVendor, OS: triples.Vulkan, OSVersion: triples.Version{Major: 1, Minor: d.minor()}, Env: triples.Compute}
		described := runner.Device{
			Name: d.name(), Kind: cmp.Or(kinds[d.properties.deviceType], runner.Accelerator),
			Driver: fmt.Sprintf("Vulkan %d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
			Takes:  []runner.Target{{Triple: triple}}, MaxGroupSize: int(d.properties.limits.maxComputeWorkGroupInvocations),
		}
		if d.family < 0 {
			described.Problem = "it has no queue for compute shaders"
		} else if d.minor() < 1 {
			described.Problem = "its driver is older than Vulkan 1.1"
		}
		all = append(all, described)
	}
	return all
}

func (d *device) connect() error {
	if d.queue != 0 {
		return nil
	}
	extensions := d.readFeatures()
	info := &deviceCreateInfo{
		header:               header{structureTypeDeviceCreateInfo, unsafe.Pointer(d.features[structureTypePhysicalDeviceFeatures2])},
		queueCreateInfoCount: 1, pQueueCreateInfos: &deviceQueueCreateInfo{
			header: header{sType: structureTypeDeviceQueueCreateInfo}, queueFamilyIndex: uint32(d.family), queueCount: 1, pQueuePriorities: new(float32(1)),
		},
		enabledExtensionCount: uint32(len(extensions)), ppEnabledExtensionNames: unsafe.SliceData(extensions),
	}
	if err := d.vk.CreateDevice(d.physical, info, 0, &d.logical).of("vkCreateDevice"); err != nil {
		return err
	}
	d.vk.GetDeviceQueue(d.logical, uint32(d.family), 0, &d.queue)
	return nil
}

type module struct {
	*device
	native.Scope
	shader  handle
	kernels []inspect.Kernel
}

// Load hands a SPIR-V module to the driver, which compiles it for each launch.
func (h *host) Load(index int, program runner.Program) (native.Module, error) {
	described, err := inspect.Read(program.Artifact)
	if err != nil {
		return nil, err
	}
	if described.Triple.OS != triples.Vulkan {
		return nil, runner.Unsupported("Vulkan takes shaders, and this is for %v", described.Triple)
	}
	m := &module{device: h.devices[index], kernels: described.Kernels}
	if err := m.connect(); err != nil {
		return nil, err
	}
	if err := m.checkFeatures(described); err != nil {
		return nil, err
	}
	b, words := builder{device: m.device, scope: &m.Scope}, runner.Elements[uint32](program.Artifact)
	m.shader = create(&b, m.vk.CreateShaderModule, m.vk.DestroyShaderModule,
		&shaderModuleCreateInfo{header: header{sType: structureTypeShaderModuleCreateInfo}, codeSize: uintptr(4 * len(words)), pCode: &words[0]})
	return m, b.err
}

// A builder makes the objects of a scope. Its first error sticks, and stops all later calls.
type builder struct {
	*device
	scope *native.Scope
	err   error
}

func (b *builder) do(name string, f func() result) {
	if b.err == nil {
		b.err = f().of(name)
	}
}

// within fails unless a quantity is within a limit of the device, as Vulkan itself checks none.
func (b *builder) within(what string, n int64, limit uint32) {
	if b.err == nil && n > int64(limit) {
		b.err = fmt.Errorf("%s is %d, and the device's limit is %d", what, n, limit)
	}
}

func create[Info any](b *builder, build creator[Info], destroy destroyer, info *Info) (made handle) {
	if b.do(strings.TrimPrefix(fmt.Sprintf("%T", info), "*vulkan."), func() result { return build(b.logical, info, 0, &made) }); b.err == nil {
		b.scope.Defer(func() error { destroy(b.logical, made, 0); return nil })
	}
	return made
}

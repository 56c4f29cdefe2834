package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/triples"
)

// A module has a logical device to itself, since the features are fixed when that is made.
type module struct {
	*device
	native.Scope
	logical, queue, shader handle
	getAddress             addressGetter // nil unless buffers have addresses
	kernels                []inspect.Kernel
	// reflection is nil for shaders.
	reflection  *reflection.Module
	isFromClspv bool
	// data has the buffers that outlast a launch.
	data map[*reflection.Data]*resource
}

// clspvGenerator is its number in Khronos' registry of SPIR-V's tools.
const clspvGenerator = 21

// Load hands a SPIR-V module to the driver, which compiles it for each launch.
func (h *host) Load(index int, program runner.Program) (native.Module, error) {
	m := &module{device: h.devices[index], data: make(map[*reflection.Data]*resource)}
	if err := m.load(program.Artifact); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *module) load(artifact []byte) error {
	described, err := inspect.Read(artifact)
	if err != nil {
		return err
	}
	if described.Triple.OS != triples.Vulkan {
		return runner.Unsupported("Vulkan takes modules of its own, and this is for %v", described.Triple)
	}
	if release := releaseFor(described); release > m.minor {
		return runner.Unsupported("SPIR-V %v needs Vulkan 1.%d, and the device has 1.%d; build with --target=vulkan1.%[3]d", described.Version, release, m.minor)
	}
	code, err := spirv.Decode(artifact)
	if err != nil {
		return err
	}
	if m.reflection, err = reflection.Read(code); err != nil {
		return err
	}
	m.kernels, m.isFromClspv = described.Kernels, code.Generator>>16 == clspvGenerator
	if m.reflection != nil && m.minor < 3 && !slices.Contains(m.extensions, "VK_KHR_shader_non_semantic_info") {
		reflection.Strip(code)
		if artifact, err = code.Encode(); err != nil {
			return err
		}
	}
	needs := reflection.NeedsOf(code)
	chosen, err := m.choose(needs)
	if err != nil {
		return err
	}
	if m.reflection == nil { // A shader may rely on what it does not declare, such as a layout or robust access.
		m.enableEverything(&chosen)
	}
	b := &builder{module: m, scope: &m.Scope}
	if b.connect(chosen); slices.ContainsFunc(needs, func(n reflection.Need) bool { return n.Name == "bufferDeviceAddress" }) {
		b.findAddresses()
	}
	words := runner.Elements[uint32](artifact)
	m.shader = create(b, m.vk.CreateShaderModule, m.vk.DestroyShaderModule,
		&shaderModuleCreateInfo{header: header{sType: structureTypeShaderModuleCreateInfo}, codeSize: uintptr(4 * len(words)), pCode: &words[0]})
	if m.reflection != nil {
		b.loadData(m.reflection.Variables)
		b.loadData(m.reflection.Constants)
	}
	return b.err
}

// releaseFor returns the first release of Vulkan 1 that takes the module's version.
func releaseFor(program *inspect.Program) int {
	triple := program.Triple
	triple.SubArch = "v" + program.Version.String()
	release, _ := triple.VulkanVersions()
	return release.Minor
}

func (b *builder) connect(chosen choice) {
	info := &deviceCreateInfo{
		header:               header{structureTypeDeviceCreateInfo, chosen.chain()},
		queueCreateInfoCount: 1, pQueueCreateInfos: &deviceQueueCreateInfo{
			header: header{sType: structureTypeDeviceQueueCreateInfo}, queueFamilyIndex: uint32(b.family), queueCount: 1, pQueuePriorities: new(float32(1)),
		},
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = cStrings(chosen.extensions)
	b.logical = create(b, func(_ handle, info *deviceCreateInfo, allocator none, made *handle) result {
		return b.vk.CreateDevice(b.physical, info, allocator, made)
	}, func(_, device handle, allocator none) { b.vk.DestroyDevice(device, allocator) }, info)
	if b.err == nil {
		b.vk.GetDeviceQueue(b.logical, uint32(b.family), 0, &b.queue)
	}
}

func (b *builder) findAddresses() {
	name := "vkGetBufferDeviceAddress"
	if b.minor < 2 {
		name += "KHR"
	}
	if b.err == nil {
		native.BindAddress(&b.getAddress, b.vk.GetDeviceProcAddr(b.logical, name))
	}
}

// A builder makes the objects of a scope. Its first error sticks, and stops all later calls.
type builder struct {
	*module
	scope *native.Scope
	err   error
}

func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *builder) do(name string, f func() result) {
	if b.err == nil {
		err := f().of(name)
		b.err = cmp.Or(b.validation.take(), err)
	}
}

// within fails unless a quantity is within a limit of the device, as Vulkan itself checks none.
func (b *builder) within(what string, n int64, limit uint32) {
	if n > int64(limit) {
		b.fail(fmt.Errorf("%s is %d, and the device's limit is %d", what, n, limit))
	}
}

func create[Info any](b *builder, build creator[Info], destroy destroyer, info *Info) (made handle) {
	b.do(strings.TrimPrefix(fmt.Sprintf("%T", info), "*vulkan."), func() result {
		r := build(b.logical, info, 0, &made)
		if r >= 0 {
			b.scope.Defer(func() error { destroy(b.logical, made, 0); return b.validation.take() })
		}
		return r
	})
	return made
}

package vulkan

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// A call is the objects of one launch.
type call struct {
	builder
	args      []runner.Arg
	unbound   []int       // the arguments that are yet to fill a binding
	resources []*resource // by argument
	// These are command buffers.
	upload, dispatch, download handle
	timestamps                 handle
}

func (m *module) Prepare(launch runner.Launch, scope *native.Scope) (native.Call, error) {
	groups, local, err := launch.Range.Grid("Vulkan")
	if err != nil {
		return nil, err
	}
	if launch.DynamicLocal != 0 {
		return nil, runner.Unsupported("Vulkan has no extern __shared__ array")
	}
	index := slices.IndexFunc(m.kernels, func(k inspect.Kernel) bool { return k.Name == launch.Kernel })
	if index < 0 {
		return nil, errors.New("the module has no such entry point")
	}
	k := m.kernels[index]
	c := &call{builder: builder{device: m.device, scope: scope}, args: launch.Args, resources: make([]*resource, len(launch.Args))}
	pushed, err := c.sortArguments(k)
	if err != nil {
		return nil, err
	}
	specialisation, err := specialise(k, local)
	if err != nil {
		return nil, err
	}
	c.checkLimits(k, launch.Range, groups, len(pushed))
	sets, layouts := c.describe(Slots(k))
	if c.err == nil && len(c.unbound) > 0 {
		return nil, fmt.Errorf("argument %d has no binding to fill", c.unbound[0])
	}
	vk := c.vk
	layout := create(&c.builder, vk.CreatePipelineLayout, vk.DestroyPipelineLayout, &pipelineLayoutCreateInfo{
		header: header{sType: structureTypePipelineLayoutCreateInfo}, setLayoutCount: uint32(len(layouts)), pSetLayouts: unsafe.SliceData(layouts),
		pushConstantRangeCount: uint32(min(len(pushed), 1)), pPushConstantRanges: &pushConstantRange{stageFlags: shaderStageComputeBit, size: uint32(len(pushed))},
	})
	pipeline := create(&c.builder, c.createPipeline, vk.DestroyPipeline, &computePipelineCreateInfo{
		header: header{sType: structureTypeComputePipelineCreateInfo}, layout: layout,
		stage: pipelineShaderStageCreateInfo{
			header: header{sType: structureTypePipelineShaderStageCreateInfo}, stage: shaderStageComputeBit,
			module: m.shader, pName: cString(k.Name), pSpecializationInfo: specialisation,
		},
	})
	c.recordAll(func(commands handle) {
		vk.CmdBindPipeline(commands, pipelineBindPointCompute, pipeline)
		if len(sets) > 0 {
			vk.CmdBindDescriptorSets(commands, pipelineBindPointCompute, layout, 0, uint32(len(sets)), &sets[0], 0, 0)
		}
		if len(pushed) > 0 {
			vk.CmdPushConstants(commands, layout, shaderStageComputeBit, 0, uint32(len(pushed)), pushed)
		}
		vk.CmdDispatch(commands, groups[0], groups[1], groups[2])
	})
	return c, c.err
}

func (c *call) createPipeline(device handle, info *computePipelineCreateInfo, allocator none, made *handle) result {
	return c.vk.CreateComputePipelines(device, 0, 1, info, allocator, made)
}

// sortArguments returns the push constants, in whole words, and leaves the other arguments unbound.
func (c *call) sortArguments(k inspect.Kernel) (pushed []byte, err error) {
	for i, arg := range c.args {
		if value, ok := arg.(runner.Value); ok && pushed == nil {
			pushed = value
		} else {
			c.unbound = append(c.unbound, i)
		}
	}
	if block := k.PushConstants; block != nil && block.Size != nil && int64(len(pushed)) < *block.Size {
		return nil, fmt.Errorf("its push constants take %d bytes, and the launch has %d", *block.Size, len(pushed))
	}
	return slices.Concat(pushed, make([]byte, -len(pushed)&3)), nil
}

// specialise sets those sides of the work-group that the shader leaves open. The others must be as it has them.
func specialise(k inspect.Kernel, local [3]uint32) (*specializationInfo, error) {
	var entries []specializationMapEntry
	for d, n := range local {
		side := inspect.Dimension{Size: k.RequiredWorkGroupSize[d]}
		if d < len(k.OpenWorkGroupSize) {
			side = k.OpenWorkGroupSize[d]
		}
		if side.SpecID != nil {
			earlier := slices.IndexFunc(entries, func(e specializationMapEntry) bool { return e.constantID == *side.SpecID })
			if earlier < 0 {
				entries = append(entries, specializationMapEntry{*side.SpecID, uint32(4 * d), 4})
				continue
			}
			side.Size = int(local[entries[earlier].offset/4])
		}
		if side.Size != 0 && side.Size != int(n) {
			return nil, fmt.Errorf("its work-groups have the size %d in dimension %d, not %d", side.Size, d, n)
		}
	}
	return &specializationInfo{uint32(len(entries)), unsafe.SliceData(entries), unsafe.Sizeof(local), &local}, nil
}

func (c *call) checkLimits(k inspect.Kernel, r runner.Range, groups [3]uint32, pushed int) {
	limits := &c.properties.limits
	c.err = r.CheckGroup(int(limits.maxComputeWorkGroupInvocations))
	for d, n := range r.Local {
		c.within(fmt.Sprint("the work-group's size in dimension ", d), int64(n), limits.maxComputeWorkGroupSize[d])
		c.within(fmt.Sprint("the number of work-groups in dimension ", d), int64(groups[d]), limits.maxComputeWorkGroupCount[d])
	}
	c.within("the size of the push constants", int64(pushed), limits.maxPushConstantsSize)
	if k.LocalMemory != nil {
		c.within("the size of the shared memory", *k.LocalMemory, limits.maxComputeSharedMemorySize)
	}
}

func (c *call) Write() error {
	for i, r := range c.resources {
		if r != nil {
			copy(r.mapped, runner.Contents(c.args[i]))
		}
	}
	return c.submit(c.upload)
}

func (c *call) Read() ([][]byte, error) {
	if err := c.submit(c.download); err != nil {
		return nil, err
	}
	memory := native.MemoryFor(c.args)
	for i, r := range c.resources {
		if r != nil {
			copy(memory[i], r.mapped)
		}
	}
	return memory, nil
}

// Run goes by the host's clock only if the queue has none.
func (c *call) Run() (time.Duration, error) {
	start := time.Now()
	if err := c.submit(c.dispatch); err != nil || c.clockBits == 0 {
		return time.Since(start), err
	}
	var ticks [2]uint64
	r := c.vk.GetQueryPoolResults(c.logical, c.timestamps, 0, 2, unsafe.Sizeof(ticks), &ticks, 8, queryResult64Bit|queryResultWaitBit)
	elapsed := (ticks[1] - ticks[0]) & (1<<c.clockBits - 1)
	return time.Duration(float64(elapsed) * float64(c.properties.limits.timestampPeriod)), r.of("vkGetQueryPoolResults")
}

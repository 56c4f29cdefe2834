package vulkan

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// A pipelineInterface is all that a pipeline depends on but the size of its work-groups.
type pipelineInterface struct {
	kernel       inspect.Kernel
	slots        []slot
	pushed       uint32            // bytes
	constants    map[uint32]uint32 // by their ids
	localBytes   int64             // of its arguments
	subGroupSize uint32            // or 0 for any
}

type pipeline struct {
	handle, layout handle
	setLayouts     []handle
}

func (b *builder) pipeline(p pipelineInterface, r runner.Range) (made pipeline) {
	vk := b.vk
	stage := pipelineShaderStageCreateInfo{
		header: header{sType: structureTypePipelineShaderStageCreateInfo}, stage: shaderStageComputeBit,
		module: b.shader, pName: cString(p.kernel.Name), pSpecializationInfo: b.specialise(p, r),
	}
	b.checkLimits(p, r)
	if p.subGroupSize != 0 {
		stage.pNext = b.requireSubGroupSize(p.subGroupSize, r)
	}
	made.setLayouts = b.setLayouts(p.slots)
	made.layout = create(b, vk.CreatePipelineLayout, vk.DestroyPipelineLayout, &pipelineLayoutCreateInfo{
		header: header{sType: structureTypePipelineLayoutCreateInfo}, setLayoutCount: uint32(len(made.setLayouts)), pSetLayouts: unsafe.SliceData(made.setLayouts),
		pushConstantRangeCount: min(p.pushed, 1), pPushConstantRanges: &pushConstantRange{stageFlags: shaderStageComputeBit, size: p.pushed},
	})
	made.handle = create(b, b.createPipeline, vk.DestroyPipeline,
		&computePipelineCreateInfo{header: header{sType: structureTypeComputePipelineCreateInfo}, layout: made.layout, stage: stage})
	return made
}

func (b *builder) createPipeline(device handle, info *computePipelineCreateInfo, allocator none, made *handle) result {
	return b.vk.CreateComputePipelines(device, 0, 1, info, allocator, made)
}

// specialise also sets those sides of the work-group that the code leaves open. The others must be as it has them.
func (b *builder) specialise(p pipelineInterface, r runner.Range) *specializationInfo {
	constants := make(map[uint32]uint32)
	maps.Copy(constants, p.constants)
	_, local, _ := r.Padded()
	for d, n := range local {
		side := inspect.Dimension{Size: p.kernel.RequiredWorkGroupSize[d]}
		if d < len(p.kernel.OpenWorkGroupSize) {
			side = p.kernel.OpenWorkGroupSize[d]
		}
		if side.SpecID != nil {
			if _, isSet := constants[*side.SpecID]; !isSet {
				constants[*side.SpecID] = uint32(n)
			}
			side.Size = int(constants[*side.SpecID])
		}
		if side.Size != 0 && side.Size != n {
			b.fail(fmt.Errorf("its work-groups have the size %d in dimension %d, not %d", side.Size, d, n))
		}
	}
	var entries []specializationMapEntry
	var values []uint32
	for i, id := range slices.Sorted(maps.Keys(constants)) {
		entries, values = append(entries, specializationMapEntry{id, uint32(4 * i), 4}), append(values, constants[id])
	}
	return &specializationInfo{uint32(len(entries)), unsafe.SliceData(entries), uintptr(4 * len(values)), unsafe.SliceData(values)}
}

func (b *builder) checkLimits(p pipelineInterface, r runner.Range) {
	limits := &b.properties.limits
	b.fail(r.CheckGroup(int(limits.maxComputeWorkGroupInvocations)))
	for d, n := range r.Local {
		b.within(fmt.Sprint("the work-group's size in dimension ", d), int64(n), limits.maxComputeWorkGroupSize[d])
		b.within(fmt.Sprint("the number of work-groups in dimension ", d), int64(r.Global[d]/n), limits.maxComputeWorkGroupCount[d])
	}
	b.within("the size of the push constants", int64(p.pushed), limits.maxPushConstantsSize)
	if p.kernel.LocalMemory != nil {
		p.localBytes += *p.kernel.LocalMemory
	}
	b.within("the size of the shared memory", p.localBytes, limits.maxComputeSharedMemorySize)
}

// requireSubGroupSize returns what to chain to a stage, which is nothing if the device has no other size.
func (b *builder) requireSubGroupSize(size uint32, r runner.Range) unsafe.Pointer {
	least, most := b.subGroupSizes()
	_, local, _ := r.Padded()
	switch {
	case least == most && size != least:
		b.fail(runner.Unsupported("it needs sub-groups of %d work-items, and those of the device have %d", size, least))
	case size < least || size > most:
		b.fail(runner.Unsupported("it needs sub-groups of %d work-items, and those of the device have %d to %d", size, least, most))
	case least == most:
	case b.values["requiredSubgroupSizeStages"]&shaderStageComputeBit == 0:
		b.fail(runner.Unsupported("it needs sub-groups of %d work-items, and the device lets no compute shader choose", size))
	default:
		b.within("the number of sub-groups in a work-group", int64(local[0]*local[1]*local[2]+int(size)-1)/int64(size), b.values["maxComputeWorkgroupSubgroups"])
		return unsafe.Pointer(&pipelineShaderStageRequiredSubgroupSizeCreateInfo{header{sType: structureTypePipelineShaderStageRequiredSubgroupSizeCreateInfo}, size})
	}
	return nil
}

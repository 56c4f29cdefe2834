package vulkan

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// A descriptorKind has its type, and for its resource the usage, and the feature that a format must have.
type descriptorKind struct{ descriptorType, usage, feature uint32 }

var descriptorKinds = map[inspect.Descriptor]descriptorKind{
	inspect.UniformBuffer:        {descriptorTypeUniformBuffer, bufferUsageUniformBufferBit, 0},
	inspect.StorageBuffer:        {descriptorTypeStorageBuffer, bufferUsageStorageBufferBit, 0},
	inspect.UniformTexelBuffer:   {descriptorTypeUniformTexelBuffer, bufferUsageUniformTexelBufferBit, formatFeatureUniformTexelBufferBit},
	inspect.StorageTexelBuffer:   {descriptorTypeStorageTexelBuffer, bufferUsageStorageTexelBufferBit, formatFeatureStorageTexelBufferBit},
	inspect.SampledImage:         {descriptorTypeSampledImage, imageUsageSampledBit, formatFeatureSampledImageBit},
	inspect.CombinedImageSampler: {descriptorTypeCombinedImageSampler, imageUsageSampledBit, formatFeatureSampledImageBit},
	inspect.StorageImage:         {descriptorTypeStorageImage, imageUsageStorageBit, formatFeatureStorageImageBit},
	inspect.SamplerOnly:          {descriptorTypeSampler, 0, 0},
}

// A slot is a binding that a launch fills.
type slot struct {
	set, binding uint32
	kind         inspect.Descriptor
	count        int
}

// setLayouts returns one for each number up to the highest in use.
func (b *builder) setLayouts(slots []slot) (layouts []handle) {
	sets := 0
	for _, s := range slots {
		sets = max(sets, int(s.set)+1)
		if _, known := descriptorKinds[s.kind]; !known || s.count == 0 {
			b.fail(runner.Unsupported("binding %d of set %d is an array without a length, or of a kind that no argument has", s.binding, s.set))
		}
	}
	b.within("the number of descriptor sets", int64(sets), b.properties.limits.maxBoundDescriptorSets)
	b.checkDescriptorCounts(slots)
	for set := 0; set < sets && b.err == nil; set++ {
		var own []descriptorSetLayoutBinding
		for _, s := range slots {
			if int(s.set) == set {
				own = append(own, descriptorSetLayoutBinding{binding: s.binding, descriptorType: descriptorKinds[s.kind].descriptorType, descriptorCount: uint32(s.count), stageFlags: shaderStageComputeBit})
			}
		}
		layouts = append(layouts, create(b, b.vk.CreateDescriptorSetLayout, b.vk.DestroyDescriptorSetLayout,
			&descriptorSetLayoutCreateInfo{header: header{sType: structureTypeDescriptorSetLayoutCreateInfo}, bindingCount: uint32(len(own)), pBindings: unsafe.SliceData(own)}))
	}
	return layouts
}

func (b *builder) checkDescriptorCounts(slots []slot) {
	check := func(what string, limit uint32, kinds ...inspect.Descriptor) {
		var count int64
		for _, s := range slots {
			if slices.Contains(kinds, s.kind) {
				count += int64(s.count)
			}
		}
		b.within("the number of "+what, count, limit)
	}
	limits := &b.properties.limits
	check("samplers", limits.maxPerStageDescriptorSamplers, inspect.SamplerOnly, inspect.CombinedImageSampler)
	check("uniform buffers", limits.maxPerStageDescriptorUniformBuffers, inspect.UniformBuffer)
	check("storage buffers", limits.maxPerStageDescriptorStorageBuffers, inspect.StorageBuffer)
	check("sampled images", limits.maxPerStageDescriptorSampledImages, inspect.SampledImage, inspect.CombinedImageSampler, inspect.UniformTexelBuffer)
	check("storage images", limits.maxPerStageDescriptorStorageImages, inspect.StorageImage, inspect.StorageTexelBuffer)
}

// A filler makes one descriptor of a slot.
type filler func(write *writeDescriptorSet, s slot)

// descriptorSets returns a set for each layout, filled in the order of the slots.
func (b *builder) descriptorSets(slots []slot, layouts []handle, fill filler) []handle {
	if len(slots) == 0 || b.err != nil {
		return nil
	}
	var sizes []descriptorPoolSize
	for _, s := range slots {
		sizes = append(sizes, descriptorPoolSize{descriptorKinds[s.kind].descriptorType, uint32(s.count)})
	}
	vk, count, sets := b.vk, uint32(len(layouts)), make([]handle, len(layouts))
	pool := create(b, vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
		&descriptorPoolCreateInfo{header: header{sType: structureTypeDescriptorPoolCreateInfo}, maxSets: count, poolSizeCount: uint32(len(sizes)), pPoolSizes: &sizes[0]})
	b.do("vkAllocateDescriptorSets", func() result {
		return vk.AllocateDescriptorSets(b.logical, &descriptorSetAllocateInfo{header{sType: structureTypeDescriptorSetAllocateInfo}, pool, count, &layouts[0]}, &sets[0])
	})
	for _, s := range slots {
		for element := 0; element < s.count && b.err == nil; element++ {
			write := &writeDescriptorSet{
				header: header{sType: structureTypeWriteDescriptorSet}, dstSet: sets[s.set], dstBinding: s.binding, dstArrayElement: uint32(element),
				descriptorCount: 1, descriptorType: descriptorKinds[s.kind].descriptorType, pImageInfo: &descriptorImageInfo{imageLayout: imageLayoutGeneral},
			}
			fill(write, s)
			b.do("vkUpdateDescriptorSets", func() result { vk.UpdateDescriptorSets(b.logical, 1, write, 0, 0); return 0 })
			if b.err != nil {
				b.err = fmt.Errorf("binding %d of set %d, a %s: %w", s.binding, s.set, strings.ReplaceAll(string(s.kind), "_", " "), b.err)
			}
		}
	}
	return sets
}

// fillBuffer makes a descriptor of a new buffer.
func (b *builder) fillBuffer(write *writeDescriptorSet, kind inspect.Descriptor, size int) *resource {
	limit := b.properties.limits.maxStorageBufferRange
	if kind == inspect.UniformBuffer {
		limit = b.properties.limits.maxUniformBufferRange
	}
	b.within("its size", int64(size), limit)
	r := b.bufferResource(size, descriptorKinds[kind].usage)
	write.pBufferInfo = r.descriptor()
	return r
}

func (r *resource) descriptor() *descriptorBufferInfo {
	return &descriptorBufferInfo{buffer: r.buffer, Range: wholeSize}
}

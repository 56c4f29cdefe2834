package vulkan

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// Each kind of descriptor has its type, and for its resource the usage, and the feature that a format must have.
var descriptorKinds = map[inspect.Descriptor]struct{ descriptorType, usage, feature uint32 }{
	inspect.UniformBuffer:        {descriptorTypeUniformBuffer, bufferUsageUniformBufferBit, 0},
	inspect.StorageBuffer:        {descriptorTypeStorageBuffer, bufferUsageStorageBufferBit, 0},
	inspect.UniformTexelBuffer:   {descriptorTypeUniformTexelBuffer, bufferUsageUniformTexelBufferBit, formatFeatureUniformTexelBufferBit},
	inspect.StorageTexelBuffer:   {descriptorTypeStorageTexelBuffer, bufferUsageStorageTexelBufferBit, formatFeatureStorageTexelBufferBit},
	inspect.SampledImage:         {descriptorTypeSampledImage, imageUsageSampledBit, formatFeatureSampledImageBit},
	inspect.CombinedImageSampler: {descriptorTypeCombinedImageSampler, imageUsageSampledBit, formatFeatureSampledImageBit},
	inspect.StorageImage:         {descriptorTypeStorageImage, imageUsageStorageBit, formatFeatureStorageImageBit},
	inspect.SamplerOnly:          {descriptorTypeSampler, 0, 0},
}

// Slots returns the bindings that a launch fills. Several views of one buffer make one, and so do a texture and a sampler.
func Slots(k inspect.Kernel) []inspect.Binding {
	var slots []inspect.Binding
	for _, b := range k.Bindings {
		last := len(slots) - 1
		switch {
		case last < 0 || slots[last].Set != b.Set || slots[last].Binding != b.Binding:
			slots = append(slots, b)
		case slots[last].Kind == inspect.SamplerOnly && b.Kind == inspect.SampledImage:
			slots[last] = b
			fallthrough
		case slots[last].Kind == inspect.SampledImage && b.Kind == inspect.SamplerOnly:
			slots[last].Kind = inspect.CombinedImageSampler
		}
	}
	return slots
}

// describe gives the arguments to the bindings, and returns a descriptor set and its layout for each number up to the highest in use.
func (c *call) describe(slots []inspect.Binding) (sets, layouts []handle) {
	if len(slots) == 0 {
		return nil, nil
	}
	vk, count := c.vk, slots[len(slots)-1].Set+1
	if c.within("the number of descriptor sets", int64(count-1)+1, c.properties.limits.maxBoundDescriptorSets); c.err != nil {
		return nil, nil
	}
	bindings, writes := make([][]descriptorSetLayoutBinding, count), make([][]writeDescriptorSet, count)
	var sizes []descriptorPoolSize
	for _, slot := range slots {
		kind, known := descriptorKinds[slot.Kind]
		if !known || slot.Count == 0 {
			c.err = runner.Unsupported("binding %d of set %d is an array without a length, or of a kind that no argument has", slot.Binding, slot.Set)
			return nil, nil
		}
		for element := range uint32(slot.Count) {
			write := writeDescriptorSet{header: header{sType: structureTypeWriteDescriptorSet}, dstBinding: slot.Binding, dstArrayElement: element, descriptorCount: 1, descriptorType: kind.descriptorType}
			if c.fill(&write, slot); c.err != nil {
				c.err = fmt.Errorf("binding %d of set %d, a %s: %w", slot.Binding, slot.Set, strings.ReplaceAll(string(slot.Kind), "_", " "), c.err)
				return nil, nil
			}
			writes[slot.Set] = append(writes[slot.Set], write)
		}
		bindings[slot.Set] = append(bindings[slot.Set], descriptorSetLayoutBinding{binding: slot.Binding, descriptorType: kind.descriptorType, descriptorCount: uint32(slot.Count), stageFlags: shaderStageComputeBit})
		sizes = append(sizes, descriptorPoolSize{kind.descriptorType, uint32(slot.Count)})
	}
	for _, own := range bindings {
		layouts = append(layouts, create(&c.builder, vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
			&descriptorSetLayoutCreateInfo{header: header{sType: structureTypeDescriptorSetLayoutCreateInfo}, bindingCount: uint32(len(own)), pBindings: unsafe.SliceData(own)}))
	}
	pool := create(&c.builder, vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
		&descriptorPoolCreateInfo{header: header{sType: structureTypeDescriptorPoolCreateInfo}, maxSets: count, poolSizeCount: uint32(len(sizes)), pPoolSizes: &sizes[0]})
	sets = make([]handle, count)
	c.do("vkAllocateDescriptorSets", func() result {
		return vk.AllocateDescriptorSets(c.logical, &descriptorSetAllocateInfo{header{sType: structureTypeDescriptorSetAllocateInfo}, pool, count, &layouts[0]}, &sets[0])
	})
	for set := 0; set < len(sets) && c.err == nil; set++ {
		for _, write := range writes[set] {
			write.dstSet = sets[set]
			vk.UpdateDescriptorSets(c.logical, 1, &write, 0, 0)
		}
	}
	return sets, layouts
}

// fill makes one descriptor of the next arguments.
func (c *call) fill(write *writeDescriptorSet, slot inspect.Binding) {
	kind, limits := descriptorKinds[slot.Kind], &c.properties.limits
	write.pImageInfo = &descriptorImageInfo{imageLayout: imageLayoutGeneral}
	switch slot.Kind {
	case inspect.UniformBuffer, inspect.StorageBuffer:
		if index, data := take[runner.Buffer](c, "a buffer"); c.err == nil {
			limit := limits.maxStorageBufferRange
			if slot.Kind == inspect.UniformBuffer {
				limit = limits.maxUniformBufferRange
			}
			c.within("its size", int64(len(data)), limit)
			c.resources[index] = c.bufferResource(len(data), kind.usage)
			write.pBufferInfo = &descriptorBufferInfo{buffer: c.resources[index].buffer, Range: wholeSize}
		}
	case inspect.UniformTexelBuffer, inspect.StorageTexelBuffer:
		if index, image := take[runner.Image](c, "an image"); c.err == nil {
			write.pTexelBufferView = new(handle)
			c.resources[index], *write.pTexelBufferView = c.texelResource(image, kind.usage, kind.feature)
		}
	case inspect.SampledImage, inspect.StorageImage, inspect.CombinedImageSampler:
		if index, image := take[runner.Image](c, "an image"); c.err == nil {
			c.resources[index], write.pImageInfo.imageView = c.imageResource(image, kind.usage, kind.feature)
		}
	}
	if slot.Kind == inspect.SamplerOnly || slot.Kind == inspect.CombinedImageSampler {
		_, sampler := take[runner.Sampler](c, "a sampler")
		write.pImageInfo.sampler = c.sampler(sampler)
	}
}

// take returns the next argument that is no Value, which must be a T.
func take[T runner.Arg](c *call, what string) (index int, arg T) {
	if len(c.unbound) == 0 {
		c.err = cmp.Or(c.err, fmt.Errorf("it needs %s, and no argument is left", what))
		return 0, arg
	}
	index, c.unbound = c.unbound[0], c.unbound[1:]
	arg, ok := c.args[index].(T)
	if !ok {
		c.err = cmp.Or(c.err, fmt.Errorf("it needs %s, which argument %d is not", what, index))
	}
	return index, arg
}

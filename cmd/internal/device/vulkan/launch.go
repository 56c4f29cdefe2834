package vulkan

import (
	"bytes"
	"context"
	"math/bits"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A dispatch is the objects of one launch.
type dispatch struct {
	scope
	buffers []bufferRange
	pushed  []byte
}

// Launch takes the range's local size to be the shader's own, and uses it only to count the groups.
func (m *module) Launch(_ context.Context, launch runner.Launch) (runner.Result, error) {
	if err := launch.Range.Check(); err != nil {
		return runner.Result{}, err
	}
	global, local, offset := launch.Range.Padded()
	var groups [3]uint32
	for i := range groups {
		if groups[i] = uint32(global[i] / local[i]); global[i]%local[i] != 0 || offset[i] != 0 {
			return runner.Result{}, runner.Unsupported("a partial group, or an offset")
		}
	}
	d := &dispatch{scope: scope{Runner: m.Runner}}
	defer d.Close()
	memory := make([][]byte, len(launch.Args))
	for i, arg := range launch.Args {
		if data, isBuffer := arg.(runner.Buffer); isBuffer {
			memory[i] = d.addBuffer(data)
		} else if value, isValue := arg.(runner.Value); isValue && d.pushed == nil {
			d.pushed = value
		} else {
			return runner.Result{}, runner.Unsupported("argument %d, a %T", i, arg)
		}
	}
	if len(d.buffers) == 0 {
		return runner.Result{}, runner.Unsupported("a launch without a buffer")
	}
	if d.run(m.shader, launch.Kernel, groups); d.err != nil {
		return runner.Result{}, d.err
	}
	for i := range memory {
		memory[i] = bytes.Clone(memory[i])
	}
	return runner.Result{Memory: memory}, nil
}

// addBuffer returns the buffer's own memory.
func (d *dispatch) addBuffer(data []byte) []byte {
	vk, size := &d.vk, uint64(len(data))
	buffer := create(&d.scope, vk.CreateBuffer, vk.DestroyBuffer, &bufferInfo{header: header{kind: bufferKind}, size: size, usage: storageUsage})
	if d.buffers = append(d.buffers, bufferRange{buffer, 0, wholeSize}); d.err != nil {
		return nil
	}
	var needs memoryNeeds
	vk.GetBufferMemoryRequirements(d.device, buffer, &needs)
	memory := create(&d.scope, vk.AllocateMemory, vk.FreeMemory,
		&memoryInfo{header{kind: memoryKind}, needs.size, uint32(bits.TrailingZeros32(needs.types & d.hostMemory))})
	var start unsafe.Pointer
	d.call("vkBindBufferMemory", func() result { return vk.BindBufferMemory(d.device, buffer, memory, 0) })
	if d.call("vkMapMemory", func() result { return vk.MapMemory(d.device, memory, 0, wholeSize, 0, &start) }); d.err != nil {
		return nil
	}
	mapped := unsafe.Slice((*byte)(start), size)
	copy(mapped, data)
	return mapped
}

// describe returns the descriptor set of the buffers, and a pipeline's layout that has it.
func (d *dispatch) describe() (set, layout handle) {
	vk, count := &d.vk, uint32(len(d.buffers))
	var bindings []layoutBinding
	for i := range count {
		bindings = append(bindings, layoutBinding{binding: i, descriptor: storageBuffer, count: 1, stages: computeStage})
	}
	setLayout := create(&d.scope, vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
		&setLayoutInfo{header: header{kind: setLayoutKind}, count: count, bindings: &bindings[0]})
	layout = create(&d.scope, vk.CreatePipelineLayout, vk.DestroyPipelineLayout, &pipelineLayoutInfo{
		header: header{kind: pipelineLayoutKind}, setCount: 1, sets: &setLayout,
		rangeCount: uint32(min(len(d.pushed), 1)), ranges: &pushRange{computeStage, 0, uint32(len(d.pushed))},
	})
	pool := create(&d.scope, vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
		&descriptorPoolInfo{header: header{kind: descriptorPoolKind}, maxSets: 1, sizeCount: 1, sizes: &poolSize{storageBuffer, count}})
	d.call("vkAllocateDescriptorSets", func() result {
		return vk.AllocateDescriptorSets(d.device, &setInfo{header{kind: setKind}, pool, 1, &setLayout}, &set)
	})
	for i := uint32(0); i < count && d.err == nil; i++ {
		write := &descriptorWrite{header: header{kind: writeKind}, set: set, binding: i, count: 1, descriptor: storageBuffer, buffers: &d.buffers[i]}
		vk.UpdateDescriptorSets(d.device, 1, write, 0, 0)
	}
	return set, layout
}

func (d *dispatch) run(shader handle, entry string, groups [3]uint32) {
	vk := &d.vk
	set, layout := d.describe()
	createPipeline := func(device handle, info *pipelineInfo, allocator none, made *handle) result {
		return vk.CreateComputePipelines(device, 0, 1, info, allocator, made)
	}
	stage := stageInfo{header: header{kind: stageKind}, stage: computeStage, module: shader, name: &[]byte(entry + "\x00")[0]}
	pipeline := create(&d.scope, createPipeline, vk.DestroyPipeline, &pipelineInfo{header: header{kind: pipelineKind}, stage: stage, layout: layout})

	var commands handle
	pool := create(&d.scope, vk.CreateCommandPool, vk.DestroyCommandPool, &commandPoolInfo{header: header{kind: commandPoolKind}})
	d.call("vkAllocateCommandBuffers", func() result {
		return vk.AllocateCommandBuffers(d.device, &commandBufferInfo{header: header{kind: commandBufferKind}, pool: pool, count: 1}, &commands)
	})
	d.call("vkBeginCommandBuffer", func() result { return vk.BeginCommandBuffer(commands, &beginInfo{header: header{kind: beginKind}}) })
	d.call("vkEndCommandBuffer", func() result {
		vk.CmdBindPipeline(commands, computeBindPoint, pipeline)
		vk.CmdBindDescriptorSets(commands, computeBindPoint, layout, 0, 1, &set, 0, 0)
		if len(d.pushed) > 0 {
			vk.CmdPushConstants(commands, layout, computeStage, 0, uint32(len(d.pushed)), d.pushed)
		}
		vk.CmdDispatch(commands, groups[0], groups[1], groups[2])
		vk.CmdPipelineBarrier(commands, computePipelineStage, hostPipelineStage, 0, 1, &memoryBarrier{header{kind: barrierKind}, shaderWrite, hostRead}, 0, 0, 0, 0)
		return vk.EndCommandBuffer(commands)
	})
	d.call("vkQueueSubmit", func() result {
		return vk.QueueSubmit(d.queue, 1, &submitInfo{header: header{kind: submitKind}, count: 1, commands: &commands}, 0)
	})
	d.call("vkQueueWaitIdle", func() result { return vk.QueueWaitIdle(d.queue) })
}

package vulkan

// recordAll makes the call's three command buffers. Only the kernel is between its timestamps.
func (c *call) recordAll(dispatch func(commands handle)) {
	vk := c.vk
	pool := c.commandPool()
	c.timestamps = create(&c.builder, vk.CreateQueryPool, vk.DestroyQueryPool,
		&queryPoolCreateInfo{header: header{sType: structureTypeQueryPoolCreateInfo}, queryType: queryTypeTimestamp, queryCount: 2})
	c.upload = c.record(pool, func(commands handle) { c.copyIn(commands, c.resources...) })
	c.download = c.record(pool, c.copyOut)
	c.dispatch = c.record(pool, func(commands handle) {
		if c.clockBits != 0 {
			vk.CmdResetQueryPool(commands, c.timestamps, 0, 2)
			vk.CmdWriteTimestamp(commands, pipelineStageTopOfPipeBit, c.timestamps, 0)
			defer vk.CmdWriteTimestamp(commands, pipelineStageBottomOfPipeBit, c.timestamps, 1)
		}
		dispatch(commands)
	})
}

func (b *builder) commandPool() handle {
	return create(b, b.vk.CreateCommandPool, b.vk.DestroyCommandPool,
		&commandPoolCreateInfo{header: header{sType: structureTypeCommandPoolCreateInfo}, queueFamilyIndex: uint32(b.family)})
}

// record ends the commands with a barrier, so that whatever comes next sees what they wrote.
func (b *builder) record(pool handle, write func(commands handle)) (commands handle) {
	vk := b.vk
	b.do("vkAllocateCommandBuffers", func() result {
		info := &commandBufferAllocateInfo{header: header{sType: structureTypeCommandBufferAllocateInfo}, commandPool: pool, commandBufferCount: 1}
		return vk.AllocateCommandBuffers(b.logical, info, &commands)
	})
	b.do("vkBeginCommandBuffer", func() result {
		return vk.BeginCommandBuffer(commands, &commandBufferBeginInfo{header: header{sType: structureTypeCommandBufferBeginInfo}})
	})
	b.do("vkEndCommandBuffer", func() result {
		write(commands)
		barrier := &memoryBarrier{header{sType: structureTypeMemoryBarrier}, accessMemoryWriteBit, accessMemoryReadBit | accessMemoryWriteBit}
		vk.CmdPipelineBarrier(commands, pipelineStageAllCommandsBit, pipelineStageAllCommandsBit|pipelineStageHostBit, 0, 1, barrier, 0, 0, 0, nil)
		return vk.EndCommandBuffer(commands)
	})
	return commands
}

func (b *builder) copyIn(commands handle, resources ...*resource) {
	for _, r := range resources {
		switch {
		case len(r.mapped) == 0:
		case r.image == 0:
			b.vk.CmdCopyBuffer(commands, r.staging, r.buffer, 1, &bufferCopy{size: uint64(len(r.mapped))})
		default:
			b.vk.CmdPipelineBarrier(commands, pipelineStageAllCommandsBit, pipelineStageAllCommandsBit, 0, 0, nil, 0, 0, 1, &imageMemoryBarrier{
				header: header{sType: structureTypeImageMemoryBarrier}, srcAccessMask: accessMemoryWriteBit, dstAccessMask: accessMemoryWriteBit, newLayout: imageLayoutGeneral,
				srcQueueFamilyIndex: queueFamilyIgnored, dstQueueFamilyIndex: queueFamilyIgnored, image: r.image, subresourceRange: r.whole(),
			})
			b.vk.CmdCopyBufferToImage(commands, r.staging, r.image, imageLayoutGeneral, 1, &r.region)
		}
	}
}

func (c *call) copyOut(commands handle) {
	for _, r := range c.resources {
		switch {
		case len(r.mapped) == 0:
		case r.image == 0:
			c.vk.CmdCopyBuffer(commands, r.buffer, r.staging, 1, &bufferCopy{size: uint64(len(r.mapped))})
		default:
			c.vk.CmdCopyImageToBuffer(commands, r.image, imageLayoutGeneral, r.staging, 1, &r.region)
		}
	}
}

func (b *builder) submit(commands handle) error {
	info := &submitInfo{header: header{sType: structureTypeSubmitInfo}, commandBufferCount: 1, pCommandBuffers: &commands}
	b.do("vkQueueSubmit", func() result { return b.vk.QueueSubmit(b.queue, 1, info, 0) })
	b.do("vkQueueWaitIdle", func() result { return b.vk.QueueWaitIdle(b.queue) })
	return b.err
}

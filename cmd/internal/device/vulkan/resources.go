package vulkan

import (
	"errors"
	"unsafe"
)

// A resource is a buffer or an image in the device's own memory, where a kernel's time means something.
// Its contents come and go through a buffer that the host can map.
type resource struct {
	buffer, image handle
	region        bufferImageCopy // of the image
	staging       handle
	mapped        []byte
	first         []byte // what it holds before each run
}

func (b *builder) newResource(size int) *resource {
	const coherent = memoryPropertyHostVisibleBit | memoryPropertyHostCoherentBit
	r := new(resource)
	var memory handle
	var start unsafe.Pointer
	r.staging, memory = b.newBuffer(size, 0, coherent|memoryPropertyHostCachedBit, coherent)
	if b.do("vkMapMemory", func() result { return b.vk.MapMemory(b.logical, memory, 0, wholeSize, 0, &start) }); b.err == nil {
		r.mapped = unsafe.Slice((*byte)(start), size)
	}
	return r
}

func (b *builder) bufferResource(size int, usage uint32) *resource {
	r := b.newResource(size)
	r.buffer, _ = b.newBuffer(size, usage, memoryPropertyDeviceLocalBit, 0)
	return r
}

// address takes a buffer that was made with the usage for it.
func (b *builder) address(r *resource) uint64 {
	if b.getAddress == nil {
		b.fail(errors.New("the module's reflection has addresses, and its code has none"))
	}
	if b.err != nil {
		return 0
	}
	return b.getAddress(b.logical, &bufferDeviceAddressInfo{header{sType: structureTypeBufferDeviceAddressInfo}, r.buffer})
}

// newBuffer makes whole words, and at least one: a buffer must have a size, and a kernel may reach a byte through its word.
func (b *builder) newBuffer(size int, usage uint32, properties ...uint32) (buffer, memory handle) {
	buffer = create(b, b.vk.CreateBuffer, b.vk.DestroyBuffer, &bufferCreateInfo{
		header: header{sType: structureTypeBufferCreateInfo}, size: uint64(max(size+3, 4) &^ 3), usage: usage | bufferUsageTransferSrcBit | bufferUsageTransferDstBit,
	})
	return buffer, b.back(buffer, b.vk.GetBufferMemoryRequirements, b.vk.BindBufferMemory, properties...)
}

// back binds an object to memory with the first of some sets of properties that it can have.
func (b *builder) back(object handle, ask func(_, _ handle, _ *memoryRequirements), bind func(_, _, _ handle, _ uint64) result, choices ...uint32) handle {
	if b.err != nil {
		return 0
	}
	var needs memoryRequirements
	ask(b.logical, object, &needs)
	for _, properties := range choices {
		for i, t := range b.memory.memoryTypes[:b.memory.memoryTypeCount] {
			if needs.memoryTypeBits>>i&1 != 0 && t.propertyFlags&properties == properties {
				info := &memoryAllocateInfo{header{sType: structureTypeMemoryAllocateInfo}, needs.size, uint32(i)}
				if b.getAddress != nil {
					info.pNext = unsafe.Pointer(&memoryAllocateFlagsInfo{header: header{sType: structureTypeMemoryAllocateFlagsInfo}, flags: memoryAllocateDeviceAddressBit})
				}
				memory := create(b, b.vk.AllocateMemory, b.vk.FreeMemory, info)
				b.do("binding memory", func() result { return bind(b.logical, object, memory, 0) })
				return memory
			}
		}
	}
	b.err = errors.New("the device has no memory of the type for it")
	return 0
}

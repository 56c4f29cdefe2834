package vulkan

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// A kernelCall puts each argument where the reflection says.
type kernelCall struct {
	*call
	// blocks are the push constants, which have the zero slot, and the buffers that hold values.
	blocks  map[slot][]byte
	fillers map[slot]filler
}

func slotOf(p reflection.Place) slot {
	if p.In == reflection.PushConstant {
		return slot{}
	}
	return slot{p.Set, p.Binding, inspect.Descriptor(p.In), 1}
}

func (c *call) prepareKernel(described inspect.Kernel, launch runner.Launch) {
	kernel := c.reflection.Kernel(described.Name)
	p := c.interfaceOf(kernel, launch.Range)
	if p.kernel = described; launch.OnlyCompile {
		c.pipeline(p, launch.Range)
		return
	}
	k := kernelCall{c, map[slot][]byte{{}: make([]byte, p.pushed)}, make(map[slot]filler)}
	args := k.withDynamicLocal(kernel, launch)
	if len(args) != len(kernel.Arguments) {
		c.fail(fmt.Errorf("it takes %d arguments, not %d", len(kernel.Arguments), len(args)))
		return
	}
	k.passModule(kernel, launch.Range) // first, as arguments may take the place of the variables' address
	for i, a := range kernel.Arguments {
		if a.Kind != reflection.Local {
			k.pass(i, a)
		} else if size, ok := args[i].(runner.Local); ok {
			element := int64(max(a.ElementSize, 1))
			length := max((int64(size)+element-1)/element, 1) // an array cannot be empty
			p.constants[a.SpecID], p.localBytes = uint32(length), p.localBytes+length*element
		} else {
			argumentAs[runner.Local](c, i, "local memory")
		}
	}
	made := c.pipeline(p, launch.Range)
	sets := c.descriptorSets(p.slots, made.setLayouts, k.fill)
	c.recordDispatch(made, sets, k.blocks[slot{}], runner.Range{Global: launch.Range.Global, Local: launch.Range.Local})
}

// withDynamicLocal adds the last argument, as which a kernel of CUDA or HIP takes its extern __shared__ array.
func (k kernelCall) withDynamicLocal(kernel *reflection.Kernel, launch runner.Launch) []runner.Arg {
	if n := len(k.args); n+1 == len(kernel.Arguments) && kernel.Arguments[n].Kind == reflection.Local {
		return append(slices.Clip(k.args), runner.Local(launch.DynamicLocal))
	}
	return k.args
}

func (b *builder) interfaceOf(kernel *reflection.Kernel, r runner.Range) pipelineInterface {
	m := b.reflection
	p := pipelineInterface{pushed: m.PushConstantSize(kernel), constants: make(map[uint32]uint32), subGroupSize: kernel.SubGroupSize}
	for _, place := range m.Places(kernel) {
		if s := slotOf(place); s != (slot{}) && !slices.Contains(p.slots, s) {
			p.slots = append(p.slots, s)
		}
	}
	set := func(ids []uint32, values ...int) {
		for i, id := range ids[:min(len(ids), len(values))] {
			p.constants[id] = uint32(values[i])
		}
	}
	global, local, offset := r.Padded()
	for d := range r.Global {
		if int64(offset[d])+int64(global[d]) > math.MaxUint32 {
			b.fail(runner.Unsupported("Vulkan counts work-items in 32 bits, and dimension %d goes up to %d", d, offset[d]+global[d]))
		}
	}
	_, largest := b.subGroupSizes()
	if kernel.SubGroupSize != 0 {
		largest = kernel.SubGroupSize
	}
	set(m.WorkGroupSize, local[:]...)
	set(m.GlobalOffset, offset[:]...)
	set(m.WorkDim, len(r.Global))
	set(m.MaxSubGroupSize, int(largest))
	isOffset := func(r reflection.Range) bool { return r.Name == "global_offset" }
	if offset != [3]int{} && m.GlobalOffset == nil && !slices.ContainsFunc(m.Ranges, isOffset) && b.isFromClspv {
		b.fail(runner.Unsupported("clspv leaves the global offset out of a module, unless it is given -global-offset"))
	}
	return p
}

func (k kernelCall) pass(index int, a reflection.Argument) {
	switch a.Kind {
	case reflection.Value:
		value := argumentAs[runner.Value](k.call, index, "a value")
		if len(value) < int(a.Place.Size) {
			k.fail(fmt.Errorf("argument %d has %d bytes, not %d", index, len(value), a.Place.Size))
		}
		k.put(a.Place, value)
	case reflection.Address:
		var address uint64
		if data := argumentAs[runner.Buffer](k.call, index, "a buffer"); len(data) > 0 {
			address = k.address(k.hold(index, k.bufferResource(len(data), addressedUsage)))
		}
		k.put(a.Place, runner.Bytes(address))
	case reflection.Buffer:
		data := argumentAs[runner.Buffer](k.call, index, "a buffer")
		if len(data) == 0 {
			k.fail(runner.Unsupported("argument %d is null, which a descriptor cannot be; give it a buffer, or build for spirv64", index))
		}
		k.fillers[slotOf(a.Place)] = func(write *writeDescriptorSet, s slot) { k.hold(index, k.fillBuffer(write, s.kind, len(data))) }
	case reflection.Image:
		image := argumentAs[runner.Image](k.call, index, "an image")
		k.put(a.ChannelOrder, runner.Bytes(image.ChannelOrder()))
		k.put(a.ChannelType, runner.Bytes(image.Channel))
		k.fillers[slotOf(a.Place)] = func(write *writeDescriptorSet, s slot) {
			k.hold(index, k.fillImage(write, descriptorKinds[s.kind], image))
		}
	case reflection.Sampler:
		sampler := argumentAs[runner.Sampler](k.call, index, "a sampler")
		k.put(a.SamplerMask, runner.Bytes(maskOf(sampler)))
		k.passSampler(a.Place, sampler)
	}
}

const addressedUsage = bufferUsageStorageBufferBit | bufferUsageShaderDeviceAddressBit

func (k kernelCall) passSampler(p reflection.Place, sampler runner.Sampler) {
	k.fillers[slotOf(p)] = func(write *writeDescriptorSet, _ slot) { write.pImageInfo.sampler = k.sampler(sampler) }
}

// passModule supplies what is no argument.
func (k kernelCall) passModule(kernel *reflection.Kernel, r runner.Range) {
	m := k.reflection
	global, local, offset := r.Padded()
	ranges := map[string][3]int{
		"global_offset": offset, "region_offset": offset, "enqueued_local_size": local, "global_size": global,
		"num_workgroups": {global[0] / local[0], global[1] / local[1], global[2] / local[2]},
	}
	for _, each := range m.Ranges {
		n := ranges[each.Name]
		k.put(each.Place, runner.Bytes([]uint32{uint32(n[0]), uint32(n[1]), uint32(n[2])}))
	}
	for _, s := range m.Samplers {
		k.passSampler(s.Place, samplerOf(s.Mask))
	}
	for data, buffer := range k.data {
		k.passBuffer(data.Place, buffer)
	}
	if m.Printf != nil && kernel.Prints {
		k.printed = k.supply(k.bufferResource(int(m.Printf.Size), usageAt(m.Printf.Place)), make([]byte, 4))
		k.passBuffer(m.Printf.Place, k.printed)
	}
}

// usageAt is that of a buffer whose descriptor or address goes to a place.
func usageAt(p reflection.Place) uint32 {
	if p.In == reflection.PushConstant {
		return addressedUsage
	}
	return descriptorKinds[slotOf(p).kind].usage
}

func (k kernelCall) passBuffer(p reflection.Place, buffer *resource) {
	if p.In == reflection.PushConstant {
		k.put(p, runner.Bytes(k.address(buffer)))
	} else {
		k.fillers[slotOf(p)] = func(write *writeDescriptorSet, _ slot) { write.pBufferInfo = buffer.descriptor() }
	}
}

// put writes to a block, if the kernel has a place for the value.
func (k kernelCall) put(p reflection.Place, value []byte) {
	if p.In == "" {
		return
	}
	s, end := slotOf(p), int64(p.Offset)+int64(p.Size)
	if k.within("the size of the arguments", end, k.properties.limits.maxStorageBufferRange); k.err == nil {
		k.blocks[s] = append(k.blocks[s], make([]byte, max(int(end)-len(k.blocks[s]), 0))...)
		copy(k.blocks[s][p.Offset:end], value)
	}
}

func (k kernelCall) fill(write *writeDescriptorSet, s slot) {
	if fill := k.fillers[s]; fill != nil {
		fill(write, s)
		return
	}
	const uniformAlignment = 16 // A kernel may read the last value along with its neighbours.
	k.supply(k.fillBuffer(write, s.kind, (len(k.blocks[s])+uniformAlignment-1)&-uniformAlignment), k.blocks[s])
}

// loadData gives the module a buffer that keeps its contents from one launch to the next.
func (b *builder) loadData(data *reflection.Data) {
	if data == nil {
		return
	}
	usage := usageAt(data.Place)
	if data.Pointers != nil {
		usage |= addressedUsage
	}
	r := b.bufferResource(int(data.Size), usage)
	clear(r.mapped[copy(r.mapped, data.Bytes):])
	for _, p := range data.Pointers {
		if int64(p.Offset)+int64(p.Size) > int64(data.Size) {
			b.fail(fmt.Errorf("the module has a pointer at byte %d of variables that take %d", p.Offset, data.Size))
		}
		if address := b.address(r); b.err == nil {
			copy(r.mapped[p.Offset:][:p.Size], binary.LittleEndian.AppendUint64(nil, address+uint64(p.Target)))
		}
	}
	b.data[data] = r
	b.fail(b.submit(b.record(b.commandPool(), func(commands handle) { b.copyIn(commands, r) })))
}

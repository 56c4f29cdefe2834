package vulkan

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// Slots returns the bindings that a shader's launch fills. Several views of one buffer make one, and so do a texture and a sampler.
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

// A shaderCall gives out its arguments in order.
type shaderCall struct {
	*call
	unbound []int // the arguments that are yet to fill a binding
}

func (c *call) prepareShader(k inspect.Kernel, launch runner.Launch) {
	if launch.DynamicLocal != 0 {
		c.fail(runner.Unsupported("a shader has no extern __shared__ array"))
	}
	s := shaderCall{call: c}
	pushed := s.sortArguments(k)
	p := pipelineInterface{kernel: k, pushed: uint32(len(pushed))}
	for _, b := range Slots(k) {
		p.slots = append(p.slots, slot{b.Set, b.Binding, b.Kind, int(b.Count)})
	}
	made := c.pipeline(p, launch.Range)
	sets := c.descriptorSets(p.slots, made.setLayouts, s.fill)
	if len(s.unbound) > 0 {
		c.fail(fmt.Errorf("argument %d has no binding to fill", s.unbound[0]))
	}
	c.recordDispatch(made, sets, pushed, launch.Range)
}

// sortArguments returns the push constants, in whole words, and leaves the other arguments unbound.
func (s *shaderCall) sortArguments(k inspect.Kernel) (pushed []byte) {
	for i, arg := range s.args {
		if value, ok := arg.(runner.Value); ok && pushed == nil {
			pushed = value
		} else {
			s.unbound = append(s.unbound, i)
		}
	}
	if block := k.PushConstants; block != nil && block.Size != nil && int64(len(pushed)) < *block.Size {
		s.fail(fmt.Errorf("its push constants take %d bytes, and the launch has %d", *block.Size, len(pushed)))
	}
	return slices.Concat(pushed, make([]byte, -len(pushed)&3))
}

// fill makes one descriptor of the next arguments.
func (s *shaderCall) fill(write *writeDescriptorSet, slot slot) {
	switch slot.kind {
	case inspect.UniformBuffer, inspect.StorageBuffer:
		if index, data := take[runner.Buffer](s, "a buffer"); s.err == nil {
			s.hold(index, s.fillBuffer(write, slot.kind, len(data)))
			write.pBufferInfo.Range = uint64(max(len(data), 1)) // which gives an array its length
		}
	case inspect.SamplerOnly:
	default:
		if index, image := take[runner.Image](s, "an image"); s.err == nil {
			s.hold(index, s.fillImage(write, descriptorKinds[slot.kind], image))
		}
	}
	if slot.kind == inspect.SamplerOnly || slot.kind == inspect.CombinedImageSampler {
		_, sampler := take[runner.Sampler](s, "a sampler")
		write.pImageInfo.sampler = s.sampler(sampler)
	}
}

// take returns the next argument that is no Value, which must be a T.
func take[T runner.Arg](s *shaderCall, what string) (index int, arg T) {
	if len(s.unbound) == 0 {
		s.fail(fmt.Errorf("it needs %s, and no argument is left", what))
		return 0, arg
	}
	index, s.unbound = s.unbound[0], s.unbound[1:]
	return index, argumentAs[T](s.call, index, what)
}

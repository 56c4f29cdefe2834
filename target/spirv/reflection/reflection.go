// Package reflection says how a host launches the kernels of a Vulkan module: where each argument
// goes, what else to supply, and what the device must have. A module carries this as the
// instructions of NonSemantic.ClspvReflection.
package reflection

import "slices"

// A Module is all that a host must know. Sizes and offsets are in bytes.
type Module struct {
	Kernels []Kernel `json:"kernels"`

	// WorkGroupSize holds the ids of three specialisation constants, unless every kernel fixes its size.
	WorkGroupSize []uint32 `json:"work_group_size_spec_ids,omitempty"`
	// GlobalOffset holds three ids, and WorkDim and MaxSubGroupSize one, if a kernel asks.
	// Each constant has 32 bits. A host need set none of them.
	GlobalOffset    []uint32 `json:"global_offset_spec_ids,omitempty"`
	WorkDim         []uint32 `json:"work_dim_spec_ids,omitempty"`
	MaxSubGroupSize []uint32 `json:"max_sub_group_size_spec_ids,omitempty"`
	// Ranges are facts of the launch that every kernel takes as push constants. Only clspv asks for them.
	Ranges []Range `json:"ranges,omitempty"`

	Samplers []LiteralSampler `json:"samplers,omitempty"`
	// Variables is the buffer of the program-scope variables, which lives from one launch to the next.
	// A host pushes its address before the arguments, which may take that place in a kernel that uses no variable.
	Variables *Data `json:"variables,omitempty"`
	// Constants is a buffer that is only read. Only clspv asks for one.
	Constants *Data   `json:"constants,omitempty"`
	Printf    *Printf `json:"printf,omitempty"`
}

// Kernel returns the kernel of a name, or nil.
func (m *Module) Kernel(name string) *Kernel {
	if i := slices.IndexFunc(m.Kernels, func(k Kernel) bool { return k.Name == name }); i >= 0 {
		return &m.Kernels[i]
	}
	return nil
}

// A Kernel is a GLCompute entry point.
type Kernel struct {
	Name string `json:"name"`
	// Arguments are in the order of the source. CUDA's dynamic shared memory is a last, Local one.
	Arguments []Argument `json:"arguments"`
	// WorkGroupSize and SubGroupSize are zero unless the kernel requires them.
	WorkGroupSize [3]uint32 `json:"required_work_group_size,omitzero"`
	SubGroupSize  uint32    `json:"required_sub_group_size,omitempty"`
	Prints        bool      `json:"prints,omitempty"`
}

// DynamicShared is the name of the argument that stands for CUDA's dynamic shared memory.
const DynamicShared = "extern __shared__"

// An Argument is one parameter of a kernel.
type Argument struct {
	Kind Kind `json:"kind"`
	// Place is zero for a Local or Unused argument.
	Place Place `json:"place,omitzero"`
	// SpecID is the specialisation constant that gives a Local argument's length, in elements of ElementSize.
	SpecID      uint32 `json:"spec_id,omitempty"`
	ElementSize uint32 `json:"element_size,omitempty"`

	// ChannelOrder and ChannelType are where an image's CL_RGBA and CL_FLOAT, or the like, go if the
	// kernel asks for them. SamplerMask is where a sampler's mask goes. Each has 32 bits.
	ChannelOrder Place `json:"channel_order,omitzero"`
	ChannelType  Place `json:"channel_type,omitzero"`
	SamplerMask  Place `json:"sampler_mask,omitzero"`

	Source
}

// Kind says what the host supplies for an argument.
type Kind string

// The kinds.
const (
	Unused  Kind = ""        // nothing: clspv leaves out such an argument
	Value   Kind = "value"   // the bytes of a scalar, a vector or a struct
	Address Kind = "address" // the device address of a buffer
	Buffer  Kind = "buffer"  // a descriptor, as for the next two
	Image   Kind = "image"
	Sampler Kind = "sampler"
	Local   Kind = "local" // a length
)

// A Place is a descriptor, or some bytes of the push constants or of a descriptor's buffer.
type Place struct {
	In Storage `json:"in"`
	// Set and Binding mean nothing for push constants.
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
	// Offset and Size are zero for a descriptor as a whole.
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// Storage is the push constants, or a VkDescriptorType.
type Storage string

// The kinds of storage.
const (
	PushConstant       Storage = "push_constant"
	StorageBuffer      Storage = "storage_buffer"
	UniformBuffer      Storage = "uniform_buffer"
	SampledImage       Storage = "sampled_image"
	StorageImage       Storage = "storage_image"
	UniformTexelBuffer Storage = "uniform_texel_buffer"
	StorageTexelBuffer Storage = "storage_texel_buffer"
	SamplerDescriptor  Storage = "sampler"
)

// Source is what clGetKernelArgInfo tells of an argument.
type Source struct {
	Name string `json:"name,omitempty"`
	// Type is as OpenCL C writes it, without qualifiers: "float4*". Without it, the rest is not known.
	Type string `json:"type,omitempty"`
	// AddressSpace is "global", "local", "constant" or "private".
	AddressSpace string `json:"address_space,omitempty"`
	// Access is "read_only", "write_only" or "read_write", for an image.
	Access   string `json:"access,omitempty"`
	Const    bool   `json:"const,omitempty"`
	Restrict bool   `json:"restrict,omitempty"`
	Volatile bool   `json:"volatile,omitempty"`
}

// A Range is three 32-bit numbers that describe a launch.
type Range struct {
	// Name is "global_offset", "enqueued_local_size", "global_size", "region_offset", "num_workgroups" or "region_group_offset".
	Name  string `json:"name"`
	Place Place  `json:"place"`
}

// A LiteralSampler is a sampler that the source defines, and that the host must make.
type LiteralSampler struct {
	Place Place `json:"place"`
	// Mask is its value in OpenCL C: 1 for normalised coordinates; 2, 4, 6 or 8 to clamp to the edge,
	// clamp, repeat or mirror; 0x10 for the nearest texel or 0x20 for linear filtering.
	Mask uint32 `json:"mask"`
}

// Data is a buffer that the host makes and fills once.
type Data struct {
	// Place is the buffer's descriptor, or the push constant for its device address.
	Place Place  `json:"place"`
	Size  uint32 `json:"size"`
	// Bytes are the first of it, and the rest are zeros.
	Bytes []byte `json:"bytes"`
	// Pointers are to be written over Bytes, once the buffer's address is known.
	Pointers []Pointer `json:"pointers,omitempty"`
	// Symbols are the variables that a host may read and set by name.
	Symbols []Symbol `json:"symbols,omitempty"`
}

// A Pointer asks for the buffer's device address plus Target, in the Size bytes at Offset.
type Pointer struct {
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
	Target uint32 `json:"target"`
}

// A Symbol is one variable in a buffer.
type Symbol struct {
	Name   string `json:"name"`
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// Printf is the buffer that kernels print to. Its first word, which the host clears, counts the words
// that were asked for after it. Each record is the id of a format, and then the arguments.
type Printf struct {
	// Place is the buffer's descriptor, or the push constant for its device address.
	Place   Place    `json:"place"`
	Size    uint32   `json:"size"`
	Formats []Format `json:"formats"`
}

// A Format is that of one call of printf, or a string whose id stands in a record for %s.
type Format struct {
	ID   uint32 `json:"id"`
	Text string `json:"text"`
	// Sizes are those of the arguments in a record, each a multiple of 4.
	Sizes []uint32 `json:"sizes,omitempty"`
}

// Places lists everywhere that the host puts something to launch k, the module's own samplers and buffers included.
func (m *Module) Places(k *Kernel) []Place {
	var places []Place
	for _, a := range k.Arguments {
		places = append(places, a.Place, a.ChannelOrder, a.ChannelType, a.SamplerMask)
	}
	for _, r := range m.Ranges {
		places = append(places, r.Place)
	}
	for _, s := range m.Samplers {
		places = append(places, s.Place)
	}
	for _, d := range []*Data{m.Variables, m.Constants} {
		if d != nil {
			places = append(places, d.Place)
		}
	}
	if m.Printf != nil && k.Prints {
		places = append(places, m.Printf.Place)
	}
	return slices.DeleteFunc(places, func(p Place) bool { return p.In == "" })
}

// PushConstantSize returns the size of k's range of push constants, which starts at 0.
func (m *Module) PushConstantSize(k *Kernel) (size uint32) {
	for _, p := range m.Places(k) {
		if p.In == PushConstant {
			size = max(size, (p.Offset+p.Size+3)&^3)
		}
	}
	return size
}

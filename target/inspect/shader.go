package inspect

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A Binding is a variable of a Vulkan shader, for which the host supplies descriptors.
type Binding struct {
	Set     uint32     `json:"set"`
	Binding uint32     `json:"binding"`
	Kind    Descriptor `json:"kind,omitempty"`
	// Access is "read_only", "write_only" or "read_write", as the variable is declared.
	Access string `json:"access,omitempty"`
	// Count is the number of descriptors, unless the array is Unbounded or is still to be specialised.
	Count     int64 `json:"count,omitempty"`
	Unbounded bool  `json:"unbounded,omitempty"`
	// ImageFormat is that of a storage image, as GLSL writes it: "rgba8".
	ImageFormat string `json:"image_format,omitempty"`
	// Variable describes one element, if the variable is an array.
	Variable
}

// Descriptor is a VkDescriptorType.
type Descriptor string

// The descriptors. Whether a buffer's is dynamic is for the host to choose.
const (
	UniformBuffer         Descriptor = "uniform_buffer"
	StorageBuffer         Descriptor = "storage_buffer"
	SamplerOnly           Descriptor = "sampler"
	SampledImage          Descriptor = "sampled_image"
	CombinedImageSampler  Descriptor = "combined_image_sampler"
	StorageImage          Descriptor = "storage_image"
	UniformTexelBuffer    Descriptor = "uniform_texel_buffer"
	StorageTexelBuffer    Descriptor = "storage_texel_buffer"
	InputAttachment       Descriptor = "input_attachment"
	AccelerationStructure Descriptor = "acceleration_structure"
)

// Number returns the value in Vulkan's header, or -1 if there is none.
func (d Descriptor) Number() int {
	switch d {
	case InputAttachment:
		return 10
	case AccelerationStructure:
		return 1000150000
	}
	return slices.Index([]Descriptor{SamplerOnly, CombinedImageSampler, SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer, UniformBuffer, StorageBuffer}, d)
}

// A Variable is a shader's resource, its push constants, or a member of either.
type Variable struct {
	Name string `json:"name,omitempty"`
	// Type is as GLSL writes it: "vec4[8]", "image2D", or the name of a block or a struct.
	Type string `json:"type,omitempty"`
	// Size reaches to the end of the last member. An array without a length counts as empty.
	Size *int64 `json:"size,omitempty"`
	// Members are those of a block, of a struct, or of each struct in an array.
	Members []Member `json:"members,omitempty"`
}

// A Member is a part of a block or a struct.
type Member struct {
	Variable
	// Offset is from the start of what it is a member of.
	Offset *int64 `json:"offset,omitempty"`
	// ArrayStride is that of the outermost array.
	ArrayStride  int64 `json:"array_stride,omitempty"`
	MatrixStride int64 `json:"matrix_stride,omitempty"`
	RowMajor     bool  `json:"row_major,omitempty"`
}

// A Dimension is one side of a work-group whose size is still to be specialised.
type Dimension struct {
	// Size is the fixed or default value, or 0 if it is computed from other constants.
	Size int `json:"size,omitempty"`
	// SpecID is that of the constant which sets it.
	SpecID *uint32 `json:"spec_id,omitempty"`
}

// A shaderReader finds the resources of a Vulkan module's entry points.
type shaderReader struct {
	*spirvReader
	layouts
	bindings      map[spirv.ID]Binding
	pushConstants map[spirv.ID]Variable
	// uses lists the functions and resources that each function names.
	uses map[spirv.ID][]spirv.ID
}

func (r *spirvReader) readResources() *shaderReader {
	s := &shaderReader{r, newLayouts(r.m, r.Index), map[spirv.ID]Binding{}, map[spirv.ID]Variable{}, map[spirv.ID][]spirv.ID{}}
	for _, in := range r.m.Globals {
		typ, ok := s.typeOfVariable(in)
		if !ok {
			continue
		}
		class := spec.StorageClass(in.Operands[0])
		if number, isBound := r.Decoration(in.Result, spec.DecorationBinding); isBound {
			s.bindings[in.Result] = s.binding(in.Result, number[0], class, typ)
		} else if class == spec.StorageClassPushConstant {
			s.pushConstants[in.Result] = s.variable(r.Name(in.Result), typ, matrixLayout{})
		}
	}
	for i := range r.m.Funcs {
		s.uses[r.m.Funcs[i].ID()] = s.usesOf(&r.m.Funcs[i])
	}
	return s
}

func (s *shaderReader) typeOfVariable(in spirv.Inst) (spirv.ID, bool) {
	if pointer := s.Def(in.Type); in.Op == spec.OpVariable && pointer.Op == spec.OpTypePointer {
		return pointer.ID(1), true
	}
	if in.Op == spec.OpUntypedVariableKHR && len(in.Operands) > 1 {
		return in.ID(1), true
	}
	return 0, false
}

func (s *shaderReader) usesOf(f *spirv.Func) (ids []spirv.ID) {
	for in := range f.All() {
		// Debug information names functions and variables without using them.
		if (in.Op == spec.OpExtInst || in.Op == spec.OpExtInstWithForwardRefsKHR) && s.Set(in.ID(0)) != spec.SetGLSL {
			continue
		}
		for id := range s.Uses(in) {
			_, isBinding := s.bindings[*id]
			if _, isPushed := s.pushConstants[*id]; isBinding || isPushed || s.Def(*id).Op == spec.OpFunction {
				ids = append(ids, *id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// apply gives a kernel what its function and their callees use, which is all that a pipeline's layout must have.
func (s *shaderReader) apply(k *Kernel, function spirv.ID) {
	for _, id := range xslices.Reach(func(id spirv.ID) []spirv.ID { return s.uses[id] }, function) {
		if b, ok := s.bindings[id]; ok {
			k.Bindings = append(k.Bindings, b)
		} else if block, ok := s.pushConstants[id]; ok {
			k.PushConstants = &block
		}
	}
	slices.SortStableFunc(k.Bindings, func(a, b Binding) int { return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding)) })
}

func (s *shaderReader) binding(id spirv.ID, number uint32, class spec.StorageClass, typ spirv.ID) Binding {
	b := Binding{Binding: number}
	if set, ok := s.Decoration(id, spec.DecorationDescriptorSet); ok {
		b.Set = set[0]
	}
	count := size(1)
	for depth := 0; isArray(s.Def(typ)) && depth < maxDepth; depth++ {
		array := s.Def(typ)
		b.Unbounded = b.Unbounded || array.Op == spec.OpTypeRuntimeArray
		count, typ = count.times(s.length(array)), array.ID(0)
	}
	b.Count, b.Variable = count.orZero(), s.variable(s.Name(id), typ, matrixLayout{})

	switch def := s.Def(typ); def.Op {
	case spec.OpTypeStruct:
		// Before SPIR-V 1.3, only a decoration told the two apart.
		b.Kind = UniformBuffer
		if s.Has(typ, spec.DecorationBufferBlock) || class == spec.StorageClassStorageBuffer {
			b.Kind = StorageBuffer
		}
	case spec.OpTypeSampler:
		b.Kind = SamplerOnly
		return b
	case spec.OpTypeSampledImage:
		b.Kind = CombinedImageSampler
		if imageOf(s.Def(def.ID(0))).dim == spec.DimBuffer {
			b.Kind = UniformTexelBuffer
		}
	case spec.OpTypeImage:
		b.Kind, b.ImageFormat = imageOf(def).descriptor(), imageOf(def).formatName()
	case spec.OpTypeAccelerationStructureKHR:
		b.Kind = AccelerationStructure
	default:
		return b
	}
	isStorage := b.Kind == StorageBuffer || b.Kind == StorageImage || b.Kind == StorageTexelBuffer
	switch {
	case !isStorage, s.isWholly(spec.DecorationNonWritable, id, typ):
		b.Access = "read_only"
	case s.isWholly(spec.DecorationNonReadable, id, typ):
		b.Access = "write_only"
	default:
		b.Access = "read_write"
	}
	return b
}

// isWholly reports a decoration that is on a variable, or on each member of its block.
func (s *shaderReader) isWholly(kind spec.Decoration, variable, typ spirv.ID) bool {
	members := map[uint32]bool{}
	for _, d := range s.Decorations(typ) {
		if d.OfMember && d.Kind == kind {
			members[d.Member] = true
		}
	}
	return s.Has(variable, kind) || len(members) > 0 && len(members) == len(s.Def(typ).Operands)
}

// openDimensions describes a work-group's three constants, if any is still to be specialised.
func (r *spirvReader) openDimensions(ids []uint32) (dimensions []Dimension) {
	if len(ids) != 3 || r.dimensions(ids) != [3]int{} {
		return nil
	}
	for _, id := range ids {
		var d Dimension
		if def := r.Def(spirv.ID(id)); def.Op == spec.OpConstant || def.Op == spec.OpSpecConstant {
			d.Size = int(spirv.Number(def.Operands, r.Width(def.Type)))
		}
		if specID, ok := r.Decoration(spirv.ID(id), spec.DecorationSpecId); ok {
			d.SpecID = new(specID[0])
		}
		dimensions = append(dimensions, d)
	}
	return dimensions
}

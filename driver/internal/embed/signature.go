package embed

import (
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// none stands for an offset, an id or a descriptor's type that is not known or does not apply.
const none = -1

// A signature is a row of the table of kernels. It is flat, and the same for all runtimes.
type signature struct {
	name string
	// arguments is nil if the image does not record them.
	arguments []argument
	// groupSize has the defaults of a size that the constants of groupSpecIDs can still set.
	groupSize        [3]int
	groupSpecIDs     [3]int64
	maxGroupSize     int
	pushConstantSize int64
}

// An argument is a kernel's parameter, or a shader's binding or push constant.
type argument struct {
	name, typ, kind, space, access    string
	size, align, pointeeAlign, offset int64
	set, binding                      uint32
	count                             int64
	descriptorType                    int
}

func signatureOf(k inspect.Kernel, isShader bool) signature {
	s := signature{name: k.Name, groupSize: k.RequiredWorkGroupSize, groupSpecIDs: [3]int64{none, none, none}, maxGroupSize: k.MaxWorkGroupSize}
	for d, side := range k.OpenWorkGroupSize {
		if s.groupSize[d] = side.Size; side.SpecID != nil {
			s.groupSpecIDs[d] = int64(*side.SpecID)
		}
	}
	if isShader || k.Arguments != nil {
		s.arguments = append(append([]argument{}, xslices.Map(k.Arguments, parameter)...), descriptors(k.Bindings)...)
	}
	if block := k.PushConstants; block != nil {
		s.arguments = append(s.arguments, xslices.Map(block.Members, pushConstant)...)
		const unit = 4 // of a VkPushConstantRange
		s.pushConstantSize = (valueOr(block.Size, 0) + unit - 1) / unit * unit
	}
	return s
}

// reflectedSignature is that of a kernel for Vulkan, whose bindings and push constants are its arguments.
func reflectedSignature(k inspect.Kernel, pushed uint32) signature {
	k.Bindings, k.PushConstants = nil, nil
	s := signatureOf(k, false)
	s.groupSize, s.pushConstantSize = k.RequiredWorkGroupSize, int64(pushed)
	for i, a := range k.Arguments {
		if row := &s.arguments[i]; a.Place.In != "" && a.Place.In != reflection.PushConstant {
			row.set, row.binding, row.count, row.descriptorType = a.Place.Set, a.Place.Binding, 1, inspect.Descriptor(a.Place.In).Number()
		}
	}
	return s
}

func parameter(a inspect.Argument) argument {
	access := a.Access
	if a.Kind == inspect.Pointer && (a.Const || a.AddressSpace == inspect.Constant) {
		access = "read_only"
	}
	return argument{
		name: a.Name, typ: a.Type, kind: string(a.Kind), space: string(a.AddressSpace), access: access,
		size: valueOr(a.Size, 0), align: a.Align, pointeeAlign: a.PointeeAlign, offset: valueOr(a.Offset, none), descriptorType: none,
	}
}

func pushConstant(m inspect.Member) argument {
	return argument{name: m.Name, typ: m.Type, kind: "push_constant", size: valueOr(m.Size, 0), offset: valueOr(m.Offset, none), descriptorType: none}
}

// descriptors has one row for each binding, as a VkDescriptorSetLayout must, though several variables may share one.
func descriptors(bindings []inspect.Binding) (rows []argument) {
	for i, b := range bindings {
		if i == 0 || bindings[i-1].Set != b.Set || bindings[i-1].Binding != b.Binding {
			rows = append(rows, argument{name: b.Name, typ: b.Type, kind: string(b.Kind), offset: none, set: b.Set, binding: b.Binding})
		}
		row := &rows[len(rows)-1]
		if row.kind != string(b.Kind) { // only a texture and a sampler may differ
			row.kind = string(inspect.CombinedImageSampler)
		}
		if row.access == "" {
			row.access = b.Access
		} else if b.Access != "" && b.Access != row.access {
			row.access = "read_write"
		}
		row.size, row.count = max(row.size, valueOr(b.Size, 0)), max(row.count, b.Count)
		row.descriptorType = inspect.Descriptor(row.kind).Number()
	}
	return rows
}

func valueOr(known *int64, otherwise int64) int64 {
	if known == nil {
		return otherwise
	}
	return *known
}

package inspect

import (
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// readReflection gives the entry points of a Vulkan module the arguments that they had as kernels.
func (r *spirvReader) readReflection() {
	p := r.program
	if p.Reflection == nil {
		return
	}
	p.Needs, p.Triple.Arch, p.PointerBits = reflection.NeedsOf(r.m), triples.SPIRV32, 32
	addressing, _ := r.m.Models()
	hasAddress := func(k reflection.Kernel) bool {
		return slices.ContainsFunc(k.Arguments, func(a reflection.Argument) bool { return a.Kind == reflection.Address })
	}
	if addressing == spec.AddressingModelPhysicalStorageBuffer64 || slices.ContainsFunc(p.Reflection.Kernels, hasAddress) {
		p.Triple.Arch, p.PointerBits = triples.SPIRV64, 64
	}
	told := map[string]reflection.Kernel{}
	for _, k := range p.Reflection.Kernels {
		told[k.Name] = k
	}
	for i := range p.Kernels {
		if k, ok := told[p.Kernels[i].Name]; ok {
			p.Kernels[i].applyReflection(k)
		}
	}
}

func (k *Kernel) applyReflection(told reflection.Kernel) {
	k.Arguments, k.SubGroupSize = xslices.Map(told.Arguments, reflectedArgument), int(told.SubGroupSize)
	if last := len(k.Arguments) - 1; last >= 0 && k.Arguments[last].Name == reflection.DynamicShared {
		k.Arguments, k.DynamicShared = k.Arguments[:last:last], &k.Arguments[last]
	}
	if told.WorkGroupSize != [3]uint32{} {
		k.RequiredWorkGroupSize = [3]int(xslices.Convert[int](told.WorkGroupSize[:]))
	}
}

func reflectedArgument(told reflection.Argument) Argument {
	a := Argument{Name: told.Name, Type: told.Type, Access: told.Access, Const: told.Const, Restrict: told.Restrict, Volatile: told.Volatile, Place: told.Place}
	switch told.Kind {
	case reflection.Unused:
	case reflection.Value, reflection.Image, reflection.Sampler:
		a.Kind = Kind(told.Kind)
	case reflection.Local:
		a.Kind, a.AddressSpace, a.SpecID, a.ElementSize = Pointer, Local, new(told.SpecID), int64(told.ElementSize)
	case reflection.Address, reflection.Buffer:
		a.Kind, a.AddressSpace = Pointer, xslices.Pick(told.AddressSpace == string(Constant), Constant, Global)
	}
	if told.Kind == reflection.Value || told.Kind == reflection.Address {
		a.Size, a.Offset = new(int64(told.Place.Size)), new(int64(told.Place.Offset))
	}
	return a
}

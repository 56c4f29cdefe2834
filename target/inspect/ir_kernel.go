package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

func (r *irReader) kernel(f *ir.Function) *Kernel {
	k := &Kernel{Function: Function{Name: f.Name, Arguments: r.arguments(f)}}
	switch family := r.facts.Family; {
	case family == target.NVPTX:
		k.ArgumentBlockSize = layOut(k.Arguments, family).optional()
	case r.program.Triple.OS == triples.AMDHSA && family == target.AMDGPU:
		// The size of the block is open until the code generator has chosen the hidden arguments.
		layOut(k.Arguments, family)
	}
	r.readLimits(k, f)
	k.setMemory(r.nodes[f])
	if r.facts.Family == "" {
		k.LocalMemory = nil // only the target tells which variables are local
	}
	return k
}

func (r *irReader) readLimits(k *Kernel, f *ir.Function) {
	k.RequiredWorkGroupSize, k.MaxWorkGroupSize = padded(f.ThreadLimit("reqntid", r.annotations[f])), workItems(padded(f.ThreadLimit("maxntid", r.annotations[f])))
	if bounds := f.Attrs.Ints("amdgpu-flat-work-group-size"); len(bounds) == 2 {
		k.MaxWorkGroupSize = int(bounds[1])
	}
	for _, lanes := range [...]int{32, 64} {
		if hasFeature(f.Attrs.Value("target-features"), "+wavefrontsize"+strconv.Itoa(lanes)) {
			k.SubGroupSize = lanes
		}
	}
	for _, attribute := range builtins.KernelAttributes {
		numbers := f.Meta.Get(attribute.Name).Ints()
		if len(numbers) != attribute.Numbers {
			continue
		}
		switch attribute.Mode {
		case spec.ExecutionModeLocalSize:
			k.RequiredWorkGroupSize = padded(numbers)
		case spec.ExecutionModeLocalSizeHint:
			k.WorkGroupSizeHint = padded(numbers)
		case spec.ExecutionModeSubgroupSize:
			k.SubGroupSize = int(numbers[0])
		}
	}
}

// padded returns a work-group size in which NVIDIA may leave out a dimension of 1.
func padded(numbers []int64) (dimensions [3]int) {
	for i, n := range numbers[:min(len(numbers), 3)] {
		dimensions[i] = int(n)
	}
	if dimensions == [3]int{} {
		return dimensions
	}
	return [3]int{cmp.Or(dimensions[0], 1), cmp.Or(dimensions[1], 1), cmp.Or(dimensions[2], 1)}
}

func workItems(dimensions [3]int) int {
	total := size(1)
	for _, n := range dimensions {
		total = total.times(sizeOf(uint64(n)))
	}
	return int(total.orZero())
}

func (r *irReader) arguments(f *ir.Function) []Argument {
	arguments := []Argument{}
	for i, param := range f.Params {
		source := func(key string) string {
			if list := f.Meta.Get(key); list != nil && len(list.Elems) == len(f.Params) {
				return list.Text(i)
			}
			return ""
		}
		a := r.argument(param)
		// Where a handle is a plain pointer, only the source's words tell the two apart.
		if kind := handleKind(source("kernel_arg_base_type"), source("kernel_arg_type_qual"), source("kernel_arg_access_qual")); kind != "" {
			a.Kind, a.AddressSpace, a.PointeeAlign = kind, "", 0
			if family := r.facts.Family; family != target.AMDGPU && family != target.NVPTX {
				a.setShape(noShape())
			}
		}
		for _, key := range [...]string{"kernel_arg_name", "kernel_arg_type", "kernel_arg_type_qual", "kernel_arg_access_qual"} {
			a.setFromSource(key, source(key))
		}
		arguments = append(arguments, a)
	}
	return arguments
}

func handleKind(baseType, qualifiers, access string) Kind {
	switch {
	case slices.Contains(strings.Fields(qualifiers), "pipe"):
		return Pipe
	case access != "" && access != "none":
		return Image
	case baseType == "sampler_t":
		return Sampler
	case baseType == "queue_t":
		return Queue
	}
	return ""
}

func (r *irReader) argument(param *ir.Param) Argument {
	// Clang adds a suffix, such as ".coerce", to what it passes in another type.
	name, _, _ := strings.Cut(param.Name, ".")
	a, t, align := Argument{Name: name}, param.Typ, param.Attrs.Int("align")
	switch value := cmp.Or(param.Attrs.Type("byval"), param.Attrs.Type("byref")); {
	case value != nil:
		s := r.shapeOf(value)
		if r.facts.Family == target.NVPTX { // which only ever raises an alignment
			s.align = s.align.max(size(align))
		} else if align > 0 {
			s.align = size(align)
		}
		a.Kind = Value
		a.setShape(s)
	case t.Kind == ir.PointerKind:
		a.Kind, a.AddressSpace, a.PointeeAlign = Pointer, spaceOf(t.Space, r.facts.Spaces), align
		a.setShape(r.shapeOf(t))
	case t.Kind == ir.TargetKind && t.Name == builtins.ImageHandle:
		a.setImage(t.Ints)
	case t.Kind == ir.TargetKind && t.Name == builtins.SamplerHandle:
		a.Kind, a.Type = Sampler, "sampler_t"
	case t.Kind != ir.TargetKind:
		a.Kind = Value
		a.setShape(r.shapeOf(t))
		if scalar := t.Scalar(); scalar.Kind == ir.FloatKind && scalar != ir.BFloat {
			a.Type = floatType(scalar.Bits, max(t.Len, 1))
		}
	}
	return a
}

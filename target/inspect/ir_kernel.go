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
	k.RequiredWorkGroupSize, k.MaxWorkGroupSize = r.nvidiaLimit(f, "reqntid"), workItems(r.nvidiaLimit(f, "maxntid"))
	if bounds := numbersIn(f, "amdgpu-flat-work-group-size"); len(bounds) == 2 {
		k.MaxWorkGroupSize = bounds[1]
	}
	for _, lanes := range [...]int{32, 64} {
		if hasFeature(f, "+wavefrontsize"+strconv.Itoa(lanes)) {
			k.SubGroupSize = lanes
		}
	}
	for _, attribute := range builtins.KernelAttributes {
		var numbers [3]int
		elems := elemsOf(f, attribute.Name)
		if len(elems) != attribute.Numbers {
			continue
		}
		for i, elem := range elems {
			n, _ := ir.IntValue(elem)
			numbers[i] = int(n)
		}
		switch attribute.Mode {
		case spec.ExecutionModeLocalSize:
			k.RequiredWorkGroupSize = numbers
		case spec.ExecutionModeLocalSizeHint:
			k.WorkGroupSizeHint = numbers
		case spec.ExecutionModeSubgroupSize:
			k.SubGroupSize = numbers[0]
		}
	}
}

// nvidiaLimit reads three dimensions from an attribute, or from the annotations that came before those.
func (r *irReader) nvidiaLimit(f *ir.Function, name string) [3]int {
	if numbers := numbersIn(f, "nvvm."+name); numbers != nil {
		return padded(numbers)
	}
	of := r.annotations[f]
	return padded([]int{int(of[name+"x"]), int(of[name+"y"]), int(of[name+"z"])})
}

// padded returns a work-group size in which NVIDIA may leave out a dimension of 1.
func padded(numbers []int) (dimensions [3]int) {
	copy(dimensions[:], numbers)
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

// numbersIn returns those of an attribute such as "1,256".
func numbersIn(f *ir.Function, key string) []int {
	attribute, _ := f.Attrs.Get(key)
	var numbers []int
	for text := range strings.SplitSeq(attribute.Value, ",") {
		n, err := strconv.Atoi(text)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

func elemsOf(f *ir.Function, kind string) []ir.Value {
	if n := f.Meta.Get(kind); n != nil {
		return n.Elems
	}
	return nil
}

func (r *irReader) arguments(f *ir.Function) []Argument {
	arguments := []Argument{}
	for i, param := range f.Params {
		source := func(key string) string {
			if elems := elemsOf(f, key); len(elems) == len(f.Params) {
				text, _ := elems[i].(ir.MetaString)
				return string(text)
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

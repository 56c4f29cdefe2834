package writer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// LLVM has types that SPIR-V lacks. A value of one is held as follows:
//
//	i2 to i63                 in the next wider integer, with zeros above it
//	i65 and wider             as an array of 64-bit limbs, the lowest first, with zeros above it
//	<1 x T>                   as T
//	any other odd vector      as an array; "odd" covers vectors of pointers and of limbs
//
// In memory all of them are plain bytes, and so is whatever contains one, or a Boolean, and a
// struct that is beyond the limits.
//
// Vulkan also lacks vectors of 8 and 16, and not every device computes with i8 and i16.

const limbBits = 64

// containerBits returns the width of the integer that holds one of so many bits.
func (w *writer) containerBits(n int) int {
	return max(xslices.Pick(w.Vulkan != nil, 32, 8), 1<<bits.Len(uint(n-1)))
}

func isBool(t *ir.Type) bool  { return t.Scalar() == ir.I1 }
func isFloat(t *ir.Type) bool { return t.Scalar().Kind == ir.FloatKind }
func isWide(t *ir.Type) bool  { return t.Kind == ir.IntKind && t.Bits > limbBits }

// isNarrow reports integers that do not fill their container.
func (w *writer) isNarrow(t *ir.Type) bool {
	t = t.Scalar()
	return t.Kind == ir.IntKind && t.Bits > 1 && t.Bits < w.containerBits(t.Bits)
}

// isSplit reports a vector that has to be worked on lane by lane.
func (w *writer) isSplit(t *ir.Type) bool {
	return t.Kind == ir.VectorKind && (!builtins.IsVectorLength(t.Len) || w.Vulkan != nil && t.Len > 4 || t.Elem.Kind == ir.PointerKind || isWide(t.Elem))
}

// withBits returns integers of a width in the shape of t.
func (w *writer) withBits(t *ir.Type, bits int) *ir.Type {
	return w.types.WithScalar(t, w.types.Int(bits))
}

func (w *writer) scalarOf(format numeric.Format) *ir.Type {
	if format.Kind != numeric.Float {
		return w.types.Int(format.Bits)
	}
	floats := []*ir.Type{ir.Half, ir.Float, ir.Double}
	return floats[slices.IndexFunc(floats, func(t *ir.Type) bool { return t.Bits == format.Bits })]
}

// typeOf returns the type of a value. A pointer points to bytes unless its [value] knows better.
func (w *writer) typeOf(t *ir.Type) spirv.ID {
	id, known := w.valueTypes[t]
	if !known {
		id = w.makeType(t)
		w.valueTypes[t] = id
	}
	return id
}

func (w *writer) makeType(t *ir.Type) spirv.ID {
	switch {
	case t == ir.Void:
		return w.Void()
	case t == ir.I1:
		return w.Bool()
	case isWide(t):
		return w.Array(w.Int(limbBits), uint64(t.Bits+limbBits-1)/limbBits)
	case t.Kind == ir.IntKind:
		return w.Int(w.containerBits(t.Bits))
	case t == ir.Half, t == ir.Float, t == ir.Double:
		return w.Float(t.Bits)
	case w.Vulkan != nil && (t.Kind == ir.PointerKind || t.Kind == ir.TargetKind):
		w.refuse(notLogical, "a value of type "+t.String())
	case t.Kind == ir.PointerKind:
		return w.pointerType(t.Space, ir.I8)
	case t.Kind == ir.VectorKind && (t.Len == 1 || !w.isSplit(t)):
		return w.Vector(w.typeOf(t.Elem), t.Len)
	case t.Kind == ir.VectorKind, t.Kind == ir.ArrayKind && t.Len > 0:
		return w.Array(w.typeOf(t.Elem), uint64(t.Len))
	case t.IsAggregate():
		return w.structType(t)
	case t.Kind == ir.TargetKind:
		return w.handleType(t)
	}
	w.refuse("uses the type %s, which %s's SPIR-V lacks", t, w.environment())
	return 0
}

func (w *writer) structType(t *ir.Type) spirv.ID {
	w.limit(len(t.Fields), maxFields, "members for a struct that is a value", "pass its address")
	w.limit(w.nesting(t), maxNesting, "levels for a struct that is a value", "pass its address")
	in := spirv.Inst{Op: spec.OpTypeStruct, Operands: spirv.Words(xslices.Map(t.Fields, w.typeOf)...)}
	var decorations []spirv.Decoration
	if t.Packed && w.Vulkan == nil {
		decorations = append(decorations, spirv.Decoration{Kind: spec.DecorationCPacked})
	}
	id := w.Intern(in, decorations...)
	if t.Name != "" && !w.named[id] {
		w.named[id] = true
		w.SetName(id, t.Name)
	}
	return id
}

func (w *writer) handleType(t *ir.Type) spirv.ID {
	switch {
	case t.Name == builtins.ImageHandle && len(t.Ints) == 7:
		return w.Type(spec.OpTypeImage, append(spirv.Words(w.Void()), xslices.Convert[uint32](t.Ints)...)...)
	case t.Name == builtins.SamplerHandle:
		return w.Type(spec.OpTypeSampler)
	case t.Name == builtins.EventHandle:
		return w.Type(spec.OpTypeEvent)
	}
	w.refuse("uses %s, which tricc does not translate to SPIR-V", builtins.ConstructOfHandle(t.Name))
	return 0
}

// storable reports a type that has the same layout as a value and in memory.
func (w *writer) storable(t *ir.Type) bool {
	is, known := w.storables[t]
	if known {
		return is
	}
	switch t.Kind {
	case ir.IntKind:
		is = t.Bits == w.containerBits(t.Bits) && !isWide(t)
	case ir.VectorKind:
		is = !w.isSplit(t) && w.storable(t.Elem)
	case ir.ArrayKind:
		is = t.Len > 0 && t.Len <= math.MaxUint32 && w.storable(t.Elem)
	case ir.StructKind:
		is = len(t.Fields) > 0 && len(t.Fields) <= maxFields && w.nesting(t) <= maxNesting && !slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return !w.storable(field) })
	default:
		is = t.Kind == ir.FloatKind || t.Kind == ir.PointerKind || t.Kind == ir.TargetKind
	}
	w.storables[t] = is
	return is
}

// nesting returns how many levels of structs a type has.
func (w *writer) nesting(t *ir.Type) int {
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	levels, known := w.nestings[t]
	if !known && t.Kind == ir.StructKind {
		for _, field := range t.Fields {
			levels = max(levels, w.nesting(field))
		}
		levels++
		w.nestings[t] = levels
	}
	return levels
}

// inMemory returns the storable type that takes the place of t in memory.
func (w *writer) inMemory(t *ir.Type) *ir.Type {
	if w.storable(t) {
		return t
	}
	return w.types.Array(int(max(1, w.layout.Size(t))), ir.I8)
}

func (w *writer) class(space int) spec.StorageClass {
	class, _ := spirv.StorageClassOf(space)
	switch class {
	case spec.StorageClassFunction, spec.StorageClassCrossWorkgroup, spec.StorageClassWorkgroup, spec.StorageClassGeneric:
		return class
	}
	if space != constantSpace {
		w.refuse("uses address space %d, which OpenCL lacks", space)
	}
	return class
}

// The address spaces of the SPIR targets.
const (
	privateSpace = iota
	globalSpace
	constantSpace
	localSpace
	genericSpace
)

func (w *writer) pointerType(space int, pointee *ir.Type) spirv.ID {
	return w.Pointer(w.class(space), w.typeOf(pointee))
}

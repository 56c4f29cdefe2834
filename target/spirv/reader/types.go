package reader

import (
	"cmp"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// typeOf returns a type that has been declared, which may be void.
func (r *reader) typeOf(id spirv.ID) *ir.Type {
	t := r.typesByID[id]
	if def := r.Def(id); t == nil && def.Op == spec.OpTypePointer { // declared ahead by OpTypeForwardPointer
		return r.pointerType(spec.StorageClass(def.Operands[0]))
	} else if t == nil {
		r.invalid("%v is %s, where the type of a value is needed", id, def.Op)
	}
	return t
}

// dataType returns a type that values can have.
func (r *reader) dataType(id spirv.ID) *ir.Type {
	t := r.typeOf(id)
	if t == ir.Void || t.Opaque {
		r.invalid("no value can have the type %s", t)
	}
	return t
}

// pointee returns the type that a pointer type points to.
func (r *reader) pointee(pointerType spirv.ID) *ir.Type {
	def := r.Def(pointerType)
	if def.Op != spec.OpTypePointer {
		r.invalid("it has %s, where a pointer is needed", def.Op)
	}
	return r.dataType(def.ID(1))
}

// declareType returns nil for what is never the type of an LLVM value.
func (r *reader) declareType(in *spirv.Inst) *ir.Type {
	switch in.Op {
	case spec.OpTypeFunction, spec.OpTypeForwardPointer, spec.OpTypeSampledImage:
		return nil
	case spec.OpTypeVoid:
		return ir.Void
	case spec.OpTypeBool:
		return ir.I1
	case spec.OpTypeInt:
		if bits := in.Operands[0]; bits < 2 || bits > 64 {
			r.unsupported("an integer of %d bits", bits)
		}
		return r.types.Int(int(in.Operands[0]))
	case spec.OpTypeFloat:
		if len(in.Operands) > 1 {
			r.unsupported("floats of the encoding %s", spec.FPEncoding(in.Operands[1]))
		}
		return r.floatType(in.Operands[0])
	case spec.OpTypeVector:
		scalar, lanes := r.typeOf(in.ID(0)), int(in.Operands[1])
		if !builtins.IsVectorLength(lanes) || scalar.Kind != ir.IntKind && scalar.Kind != ir.FloatKind {
			r.unsupported("a vector of %d times %.100s", lanes, scalar)
		}
		return r.types.Vector(lanes, scalar)
	case spec.OpTypeArray:
		return r.arrayType(in)
	case spec.OpTypeStruct:
		return r.structType(in)
	case spec.OpTypeOpaque:
		t := r.types.NewStruct(r.structName(in.Result), nil, false)
		t.Opaque = true
		return t
	case spec.OpTypePointer, spec.OpTypeUntypedPointerKHR:
		return r.pointerType(spec.StorageClass(in.Operands[0]))
	case spec.OpTypeImage:
		return r.handleType(r.imageOf(*in).Base())
	case spec.OpTypeSampler:
		return r.handleType(mangle.Sampler)
	case spec.OpTypeEvent:
		return r.handleType(mangle.Event)
	}
	r.unknown()
	return nil
}

func (r *reader) floatType(bits uint32) *ir.Type {
	for _, t := range [...]*ir.Type{ir.Half, ir.Float, ir.Double} {
		if uint32(t.Bits) == bits {
			return t
		}
	}
	r.unsupported("a float of %d bits", bits)
	return nil
}

func isPointerType(op spec.Op) bool {
	return op == spec.OpTypePointer || op == spec.OpTypeUntypedPointerKHR
}

func (r *reader) arrayType(in *spirv.Inst) *ir.Type {
	element, length := r.dataType(in.ID(0)), r.literal(in.ID(1))
	if length > ir.MaxTypeSize {
		r.invalid("%d elements are too many", length)
	}
	if stride, ok := r.Decoration(in.Result, spec.DecorationArrayStride); ok && int64(stride[0]) != r.out.Layout.Size(element) {
		r.unsupported("an ArrayStride that is not OpenCL's")
	}
	// Each use repeats all the dimensions. C asks for 12.
	const mostDimensions = 32
	for t, dimensions := element, 1; t.Kind == ir.ArrayKind; t = t.Elem {
		if dimensions++; dimensions > mostDimensions {
			r.unsupported("an array of more than %d dimensions", mostDimensions)
		}
	}
	return r.types.Array(int(length), element)
}

func (r *reader) structType(in *spirv.Inst) *ir.Type {
	fields := xslices.Map(xslices.Convert[spirv.ID](in.Operands), r.dataType)
	t := r.types.NewStruct(r.structName(in.Result), fields, r.Has(in.Result, spec.DecorationCPacked))
	for _, d := range r.Decorations(in.Result) {
		if d.OfMember && d.Kind == spec.DecorationOffset && (int(d.Member) >= len(fields) || int64(d.Operands[0]) != r.out.Layout.Offset(t, int(d.Member))) {
			r.unsupported("a member's Offset that is not OpenCL's")
		}
	}
	return t
}

// structName returns a name of clang's form: a keyword, a dot and the tag.
func (r *reader) structName(id spirv.ID) string {
	name := cmp.Or(r.label(id), "anon")
	if keyword, _, _ := strings.Cut(name, "."); keyword == "struct" || keyword == "union" || keyword == "class" {
		return name
	}
	return "struct." + name
}

func (r *reader) pointerType(class spec.StorageClass) *ir.Type {
	switch spaces := r.target.Spaces; class {
	case spec.StorageClassFunction, spec.StorageClassInput: // a built-in variable whose address is taken gets a private copy
		return r.types.Pointer(spaces.Private)
	case spec.StorageClassCrossWorkgroup, spec.StorageClassDeviceOnlyINTEL, spec.StorageClassHostOnlyINTEL:
		return r.types.Pointer(spaces.Global)
	case spec.StorageClassUniformConstant:
		return r.types.Pointer(spaces.Constant)
	case spec.StorageClassWorkgroup:
		return r.types.Pointer(spaces.Local)
	case spec.StorageClassGeneric:
		return r.types.Pointer(spaces.Generic)
	}
	r.unsupported("the storage class %s", class)
	return nil
}

func (r *reader) imageOf(def spirv.Inst) mangle.Image {
	if def.Op != spec.OpTypeImage {
		r.invalid("it has %s, where an image is needed", def.Op)
	}
	operands := make([]int, 7) // without an access, it is read only
	copy(operands, xslices.Convert[int](def.Operands[1:]))
	image, ok := builtins.ImageOf(operands)
	if !ok {
		r.unsupported("a kind of image that OpenCL C lacks (%v)", def.Result)
	}
	return image
}

func (r *reader) handleType(base mangle.Base) *ir.Type {
	const hasHandleTypes = 17
	t := builtins.HandleType(r.types, base)
	if r.LLVM != 0 && r.LLVM < hasHandleTypes {
		return r.types.Pointer(builtins.HandleSpace(t.Name, r.target))
	}
	return t
}

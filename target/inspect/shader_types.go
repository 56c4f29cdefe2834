package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A few types that hold each other twice over would otherwise make billions of members.
const maxDepth, maxMembers = 32, 1 << 16

// layouts describe a shader's types. Unlike OpenCL's, they state each offset and stride.
type layouts struct {
	x           *spirv.Index
	memberNames map[[2]uint32]string
	// depth counts the types that hold the one being read, and members all that have been read.
	depth, members int
}

// A matrixLayout is stated by the member that holds a matrix, and not by its type.
type matrixLayout struct {
	stride   size
	rowMajor bool
}

func newLayouts(m *spirv.Module, x *spirv.Index) layouts {
	l := layouts{x: x, memberNames: map[[2]uint32]string{}}
	for _, in := range m.Names {
		if in.Op == spec.OpMemberName {
			l.memberNames[[2]uint32(in.Operands)], _ = spirv.CutString(in.Operands[2:])
		}
	}
	return l
}

func isArray(typ spirv.Inst) bool {
	return typ.Op == spec.OpTypeArray || typ.Op == spec.OpTypeRuntimeArray
}

// length is 0 for an array that takes the rest of its buffer.
func (l *layouts) length(array spirv.Inst) size {
	if array.Op == spec.OpTypeRuntimeArray {
		return 0
	}
	if n, ok := l.x.IntValue(array.ID(1)); ok {
		return sizeOf(n)
	}
	return unknown
}

func (l *layouts) stride(array spirv.ID) size {
	if stride, ok := l.x.Decoration(array, spec.DecorationArrayStride); ok {
		return size(stride[0])
	}
	return unknown
}

func (l *layouts) variable(name string, typ spirv.ID, matrix matrixLayout) Variable {
	v, bytes := Variable{Name: name}, unknown
	if l.depth++; l.depth <= maxDepth {
		v.Type, bytes, v.Members = l.describe(l.x.Def(typ), matrix)
	}
	l.depth--
	v.Size = bytes.optional()
	return v
}

func (l *layouts) describe(typ spirv.Inst, matrix matrixLayout) (name string, bytes size, members []Member) {
	switch typ.Op {
	case spec.OpTypeInt, spec.OpTypeFloat, spec.OpTypeVector:
		scalar, lanes := l.x.Scalar(typ.Result)
		name, prefix := l.scalarName(scalar)
		if lanes > 1 {
			name = fmt.Sprint(prefix, "vec", lanes)
		}
		return name, size(l.x.Width(scalar.Result) / 8).times(size(lanes)), nil
	case spec.OpTypeMatrix:
		scalar, rows := l.x.Scalar(typ.ID(0))
		_, prefix := l.scalarName(scalar)
		columns := int(typ.Operands[1])
		name = fmt.Sprint(prefix, "mat", columns)
		if rows != columns {
			name += fmt.Sprint("x", rows)
		}
		if matrix.rowMajor {
			columns = rows
		}
		return name, cmp.Or(matrix.stride, unknown).times(size(columns)), nil
	case spec.OpTypeArray, spec.OpTypeRuntimeArray:
		element := l.variable("", typ.ID(0), matrix)
		// The outermost length comes first.
		at := strings.IndexByte(element.Type+"[", '[')
		return element.Type[:at] + "[" + l.lengthName(typ) + "]" + element.Type[at:], l.stride(typ.Result).times(l.length(typ)), element.Members
	case spec.OpTypeStruct:
		members, bytes = l.structure(typ)
		return cmp.Or(l.x.Name(typ.Result), "struct"), bytes, members
	case spec.OpTypePointer: // a buffer reference, which GLSL names as its block
		return cmp.Or(l.x.Name(typ.ID(1)), "reference"), 8, nil
	case spec.OpTypeSampler:
		name = "sampler"
	case spec.OpTypeSampledImage:
		name = l.imageName("sampler", imageOf(l.x.Def(typ.ID(0))))
	case spec.OpTypeImage:
		name = l.imageName("texture", imageOf(typ))
		if imageOf(typ).isStorage {
			name = l.imageName("image", imageOf(typ))
		}
	case spec.OpTypeAccelerationStructureKHR:
		name = "accelerationStructureEXT"
	}
	return name, unknown, nil
}

func (l *layouts) lengthName(array spirv.Inst) string {
	switch n := l.length(array); n {
	case 0:
		return ""
	case unknown:
		return cmp.Or(l.x.Name(array.ID(1)), "?")
	default:
		return fmt.Sprint(n)
	}
}

func (l *layouts) structure(typ spirv.Inst) (members []Member, bytes size) {
	if l.members += len(typ.Operands); l.members > maxMembers {
		return nil, unknown
	}
	members = make([]Member, len(typ.Operands))
	for _, d := range l.x.Decorations(typ.Result) {
		if !d.OfMember || int64(d.Member) >= int64(len(members)) {
			continue
		}
		switch m := &members[d.Member]; d.Kind {
		case spec.DecorationOffset:
			m.Offset = new(int64(d.Operands[0]))
		case spec.DecorationMatrixStride:
			m.MatrixStride = int64(d.Operands[0])
		case spec.DecorationRowMajor:
			m.RowMajor = true
		}
	}
	for i := range members {
		m := &members[i]
		m.Variable = l.variable(l.memberNames[[2]uint32{uint32(typ.Result), uint32(i)}], typ.ID(i), matrixLayout{size(m.MatrixStride), m.RowMajor})
		if isArray(l.x.Def(typ.ID(i))) {
			m.ArrayStride = l.stride(typ.ID(i)).orZero()
		}
		if m.Offset == nil || m.Size == nil {
			bytes = unknown
		} else {
			bytes = bytes.max(size(*m.Offset).plus(size(*m.Size)))
		}
	}
	return members, bytes
}

// scalarName also returns what starts the names of the scalar's vectors, matrices and images.
func (l *layouts) scalarName(scalar spirv.Inst) (name, prefix string) {
	bits := l.x.Width(scalar.Result)
	switch {
	case scalar.Op == spec.OpTypeFloat && len(scalar.Operands) > 1: // an encoding other than IEEE 754's
		name = spec.KindFPEncoding.Format(scalar.Operands[1])
		return name, name
	case scalar.Op == spec.OpTypeFloat && bits == 32:
		return "float", ""
	case scalar.Op == spec.OpTypeFloat && bits == 64:
		return "double", "d"
	case scalar.Op == spec.OpTypeFloat:
		name = "float"
	case scalar.Op != spec.OpTypeInt:
		return "bool", "b"
	case scalar.Operands[1] == 0:
		name = "uint"
	default:
		name = "int"
	}
	if bits == 32 {
		return name, name[:1]
	}
	return fmt.Sprint(name, bits, "_t"), fmt.Sprint(name[:1], bits)
}

// An image holds the operands of OpTypeImage.
type image struct {
	texel                                      spirv.ID
	dim                                        spec.Dim
	isDepth, isArray, isMultisample, isStorage bool
	format                                     spec.ImageFormat
}

func imageOf(typ spirv.Inst) image {
	if typ.Op != spec.OpTypeImage {
		return image{}
	}
	o := typ.Operands
	return image{typ.ID(0), spec.Dim(o[1]), o[2] == 1, o[3] == 1, o[4] == 1, o[5] == 2, spec.ImageFormat(o[6])}
}

func (i image) descriptor() Descriptor {
	switch {
	case i.dim == spec.DimSubpassData:
		return InputAttachment
	case i.dim == spec.DimBuffer && i.isStorage:
		return StorageTexelBuffer
	case i.dim == spec.DimBuffer:
		return UniformTexelBuffer
	case i.isStorage:
		return StorageImage
	}
	return SampledImage
}

func (i image) formatName() string {
	if i.format == spec.ImageFormatUnknown {
		return ""
	}
	return strings.ToLower(strings.NewReplacer("Snorm", "_snorm", "fG", "f_g", "fB", "f_b", "0A", "0_a", "0a", "0_a").Replace(i.format.String()))
}

func (l *layouts) imageName(family string, i image) string {
	_, name := l.scalarName(l.x.Def(i.texel))
	switch i.dim {
	case spec.DimSubpassData:
		name += "subpassInput"
	case spec.DimRect:
		name += family + "2DRect"
	default:
		name += family + i.dim.String()
	}
	for _, suffix := range [...]struct {
		has  bool
		text string
	}{{i.isMultisample, "MS"}, {i.isArray, "Array"}, {i.isDepth && family == "sampler", "Shadow"}} {
		if suffix.has {
			name += suffix.text
		}
	}
	return name
}

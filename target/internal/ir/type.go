package ir

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// TypeKind is the class of a type.
type TypeKind uint8

// The kinds, with the fields of [Type] that each uses.
const (
	VoidKind     TypeKind = iota
	IntKind               // Bits
	FloatKind             // Bits, Name
	PointerKind           // Space; Elem, which is nil unless the pointer is typed
	VectorKind            // Len, Elem
	ArrayKind             // Len, Elem
	StructKind            // Fields, Packed; Identified, Name, Opaque
	FuncKind              // Elem for the result, Fields for the parameters, Variadic
	TargetKind            // Name, Fields, Ints
	LabelKind             //
	MetadataKind          //
	TokenKind             //
)

// A Type comes from a module's [Types] or is one of the variables below, so equal types are the
// same pointer. Only the body of an identified struct may be changed.
//
// A struct cannot contain itself, but it can contain a typed pointer to itself.
type Type struct {
	Kind       TypeKind
	Packed     bool
	Variadic   bool
	Identified bool // distinct from other structs with these fields
	Opaque     bool // without a body
	Bits       int
	Space      int
	Len        int
	Elem       *Type
	Fields     []*Type
	Ints       []int
	Name       string

	number int   // of an identified struct without a name
	offset int32 // in the text
}

// The types that all modules share.
var (
	Void     = &Type{Kind: VoidKind, Name: "void"}
	Label    = &Type{Kind: LabelKind, Name: "label"}
	Metadata = &Type{Kind: MetadataKind, Name: "metadata"}
	Token    = &Type{Kind: TokenKind, Name: "token"}
	I1       = &Type{Kind: IntKind, Bits: 1}
	I8       = &Type{Kind: IntKind, Bits: 8}
	I16      = &Type{Kind: IntKind, Bits: 16}
	I32      = &Type{Kind: IntKind, Bits: 32}
	I64      = &Type{Kind: IntKind, Bits: 64}
	Half     = &Type{Kind: FloatKind, Bits: 16, Name: "half"}
	BFloat   = &Type{Kind: FloatKind, Bits: 16, Name: "bfloat"}
	Float    = &Type{Kind: FloatKind, Bits: 32, Name: "float"}
	Double   = &Type{Kind: FloatKind, Bits: 64, Name: "double"}
	FP128    = &Type{Kind: FloatKind, Bits: 128, Name: "fp128"}
)

// Lanes returns the length of a vector, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == VectorKind {
		return t.Len
	}
	return 1
}

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// IsAggregate reports an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// Members returns the number of members of a vector, array or struct, and 0 for other types.
func (t *Type) Members() int {
	if t.Kind == StructKind {
		return len(t.Fields)
	}
	return t.Len
}

// Member returns the type of a member of a vector, array or struct.
func (t *Type) Member(i int) *Type {
	if t.Kind == StructKind {
		return t.Fields[i]
	}
	return t.Elem
}

// isData reports a type whose values can be computed with and put in aggregates.
func (t *Type) isData() bool {
	return t != nil && (t.isScalar() || t.Kind == VectorKind || t.IsAggregate() || t.Kind == TargetKind)
}

func (t *Type) isScalar() bool {
	return t.Kind == IntKind || t.Kind == FloatKind || t.Kind == PointerKind
}

// pointsTo reports a pointer through which elem can be reached without a cast.
func (t *Type) pointsTo(elem *Type) bool {
	return t != nil && t.Kind == PointerKind && (t.Elem == nil || t.Elem == elem)
}

// String returns the type as LLVM writes it.
func (t *Type) String() string { return string(appendType(nil, t)) }

func appendType(b []byte, t *Type) []byte {
	if t == nil {
		return append(b, "<no type>"...)
	}
	switch t.Kind {
	case IntKind:
		return appendInt(append(b, 'i'), t.Bits)
	case PointerKind:
		if t.Elem == nil {
			return appendSpace(append(b, "ptr"...), t.Space)
		}
		return append(appendSpace(appendType(b, t.Elem), t.Space), '*')
	case VectorKind:
		return append(appendType(append(appendInt(append(b, '<'), t.Len), " x "...), t.Elem), '>')
	case ArrayKind:
		return append(appendType(append(appendInt(append(b, '['), t.Len), " x "...), t.Elem), ']')
	case StructKind:
		if t.Identified {
			return appendName(append(b, '%'), t.Name, t.number)
		}
		return appendBody(b, t)
	case FuncKind:
		b = appendTypes(append(appendType(b, t.Elem), " ("...), t.Fields)
		return append(appendVariadic(b, t), ')')
	case TargetKind:
		b = append(append(b, "target("...), lex.Quote(t.Name)...)
		for _, field := range t.Fields {
			b = appendType(append(b, ", "...), field)
		}
		for _, n := range t.Ints {
			b = appendInt(append(b, ", "...), n)
		}
		return append(b, ')')
	}
	return append(b, t.Name...)
}

func appendTypes(b []byte, types []*Type) []byte {
	for i, t := range types {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendType(b, t)
	}
	return b
}

func appendVariadic(b []byte, sig *Type) []byte {
	switch {
	case !sig.Variadic:
		return b
	case len(sig.Fields) > 0:
		return append(b, ", ..."...)
	}
	return append(b, "..."...)
}

func appendBody(b []byte, t *Type) []byte {
	if t.Opaque {
		return append(b, "opaque"...)
	}
	opening, closing := brackets(t)
	return append(appendTypes(append(b, opening...), t.Fields), closing...)
}

// brackets returns what goes around the members of a vector, array or struct.
func brackets(t *Type) (opening, closing string) {
	switch {
	case t.Kind == VectorKind:
		return "<", ">"
	case t.Kind == ArrayKind:
		return "[", "]"
	case t.Packed:
		return "<{ ", " }>"
	}
	return "{ ", " }"
}

func appendSpace(b []byte, space int) []byte {
	if space == 0 {
		return b
	}
	return append(appendInt(append(b, " addrspace("...), space), ')')
}

// appendName writes a name without its sigil, or the number if there is no name.
func appendName(b []byte, name string, number int) []byte {
	switch {
	case name == "":
		return appendInt(b, number)
	case lex.IsBareName(name):
		return append(b, name...)
	}
	return append(b, lex.Quote(name)...)
}

func appendInt(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

// IsUnion goes by the name that clang gives the type of a union, which has the fields of only one member.
func (t *Type) IsUnion() bool { return strings.HasPrefix(t.Name, "union.") }

// Package layout describes the types of a kernel's arguments: which numbers they hold, and where.
package layout

import (
	"fmt"
	"slices"
	"strings"
)

// A Type is a scalar, a vector or a struct, flattened to its numbers.
type Type struct {
	// Name is as [Parse] reads it.
	Name        string
	Size, Align int
	Fields      []Field
}

// A Field is one number of a type.
type Field struct {
	Scalar
	Offset int
}

// MaxSize bounds a type, whose every number is listed.
const MaxSize = 64 << 10

// Of returns a scalar as a type.
func Of(s Scalar) Type { return Type{s.String(), s.Size, s.Size, []Field{{s, 0}}} }

// Vector is laid out as in OpenCL C, where three lanes take the room of four.
func Vector(s Scalar, lanes int) Type {
	if lanes == 1 {
		return Of(s)
	}
	t := Array(Of(s), lanes, s.Size)
	if lanes == 3 {
		t.Size += s.Size
	}
	t.Name, t.Align = fmt.Sprintf("%sx%d", s, lanes), t.Size
	return t
}

// Array is for a member of a struct.
func Array(element Type, length, stride int) Type {
	t := Type{Name: fmt.Sprintf("%s[%d]", element.Name, length), Size: length * stride, Align: element.Align}
	for i := range length {
		t.Place(element, i*stride)
	}
	return t
}

// Struct is laid out as in C.
func Struct(members ...Type) Type {
	t := Type{Align: 1}
	var names []string
	for _, m := range members {
		t.Place(m, roundUp(t.Size, m.Align))
		t.Align, names = max(t.Align, m.Align), append(names, m.Name)
	}
	t.Name, t.Size = "{"+strings.Join(names, ",")+"}", roundUp(t.Size, t.Align)
	return t
}

// Spelt returns a struct of some numbers, under a name that spells out what C's rules would not pad by themselves.
func Spelt(fields []Field, size int) Type {
	t := Type{Size: size, Align: 1, Fields: fields}
	var names []string
	end := 0
	padTo := func(offset, align int) {
		if offset > roundUp(end, align) {
			names = append(names, fmt.Sprintf("%s[%d]", padding, offset-end))
		}
	}
	for i := 0; i < len(fields); {
		f, run := fields[i], 1
		for i+run < len(fields) && fields[i+run] == (Field{f.Scalar, f.Offset + run*f.Size}) {
			run++
		}
		padTo(f.Offset, f.Size)
		names = append(names, f.String()+strings.TrimSuffix(fmt.Sprintf("[%d]", run), "[1]"))
		i, end, t.Align = i+run, f.Offset+run*f.Size, max(t.Align, f.Size)
	}
	padTo(size, t.Align)
	t.Name = "{" + strings.Join(names, ",") + "}"
	return t
}

// padding is a member of one byte that holds no number.
const padding = "pad"

// Place adds a member at an offset.
func (t *Type) Place(member Type, offset int) {
	for _, f := range member.Fields {
		t.Fields = append(t.Fields, Field{f.Scalar, offset + f.Offset})
	}
	t.Size = max(t.Size, offset+member.Size)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// IsStruct tells a struct from a scalar or a vector.
func (t Type) IsStruct() bool { return strings.HasPrefix(t.Name, "{") }

// Resembles reports whether two types have like numbers in the same order, wherever those lie.
func (t Type) Resembles(other Type) bool {
	return slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Resembles(b.Scalar) })
}

// Data is memory that holds elements of one type.
type Data struct {
	Type Type
	// Shape has the length of each dimension, the outermost first. A single value has none.
	Shape []int
	Bytes []byte
}

// Len is the number of elements.
func (d Data) Len() int { return len(d.Bytes) / d.Type.Size }

// Numbers counts those of all elements.
func (d Data) Numbers() int { return d.Len() * len(d.Type.Fields) }

func (d Data) locate(number int) (Scalar, []byte) {
	f := d.Type.Fields[number%len(d.Type.Fields)]
	return f.Scalar, d.Bytes[number/len(d.Type.Fields)*d.Type.Size+f.Offset:]
}

// Scalar returns the type of one of the numbers, which are counted through all elements.
func (d Data) Scalar(number int) Scalar { return d.Type.Fields[number%len(d.Type.Fields)].Scalar }

// Get returns one of the numbers.
func (d Data) Get(number int) (Scalar, uint64) {
	s, memory := d.locate(number)
	return s, s.Load(memory)
}

// Set changes one of the numbers.
func (d Data) Set(number int, bits uint64) {
	s, memory := d.locate(number)
	s.Store(memory, bits)
}

// Format shows an element: 1.5, or (1, 2, 3).
func (d Data) Format(element int) string {
	words := make([]string, len(d.Type.Fields))
	for i := range words {
		s, bits := d.Get(element*len(words) + i)
		words[i] = s.Format(bits)
	}
	if len(words) == 1 {
		return words[0]
	}
	return "(" + strings.Join(words, ", ") + ")"
}

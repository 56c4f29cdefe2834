package layout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/triples/nearest"
)

// scalars has our name for each type, and then OpenCL C's.
var scalars = [...]struct {
	Scalar
	openCL string
}{
	{Scalar{Signed, 1}, "char"}, {Scalar{Signed, 2}, "short"}, {Scalar{Signed, 4}, "int"}, {Scalar{Signed, 8}, "long"},
	{Scalar{Unsigned, 1}, "uchar"}, {Scalar{Unsigned, 2}, "ushort"}, {Scalar{Unsigned, 4}, "uint"}, {Scalar{Unsigned, 8}, "ulong"},
	{Scalar{Float, 2}, "half"}, {Scalar{Float, 4}, "float"}, {Scalar{Float, 8}, "double"},
}

// OpenCL reads the name of a scalar or a vector in OpenCL C.
func OpenCL(name string) (Type, bool) {
	for _, row := range scalars {
		if t, ok := lanesAfter(name, row.openCL, "", row.Scalar); ok {
			return t, true
		}
	}
	return Type{}, false
}

func lanesAfter(name, scalarName, separator string, s Scalar) (Type, bool) {
	if name == scalarName {
		return Of(s), true
	}
	digits, found := strings.CutPrefix(name, scalarName+separator)
	if lanes, _ := strconv.Atoi(digits); found && slices.Contains([]int{2, 3, 4, 8, 16}, lanes) {
		return Vector(s, lanes), true
	}
	return Type{}, false
}

// Parse reads a type such as f32, u8x4, float4 or {i8,f32x3,u32[2]} from the start of a text, and returns the rest.
func Parse(text string) (t Type, rest string, err error) {
	rest, isStruct := strings.CutPrefix(strings.TrimSpace(text), "{")
	if isStruct {
		return parseStruct(rest)
	}
	end := strings.IndexAny(rest+"=", "=[]{}, ")
	t, err = named(rest[:end])
	return t, strings.TrimSpace(rest[end:]), err
}

func named(name string) (Type, error) {
	if t, ok := OpenCL(name); ok {
		return t, nil
	} else if name == "bool" { // as in C++; a shader's has four bytes
		return Of(Byte), nil
	}
	var names []string
	for _, row := range scalars {
		if t, ok := lanesAfter(name, row.String(), "x", row.Scalar); ok {
			return t, nil
		}
		names = append(names, row.openCL)
	}
	return Type{}, fmt.Errorf("%q is not a type, as are i8 to i64, u8 to u64, f16, f32, f64, vectors such as f32x4, and structs such as {u8,f32}%s",
		name, nearest.Hint(name, append(names, "local", "null", "sampler", "image2d")))
}

var errLarge = fmt.Errorf("a struct may have %d bytes at most", MaxSize)

func parseStruct(text string) (Type, string, error) {
	var members []Type
	for size := 0; ; {
		member, rest, err := Parse(text)
		if after, isPadding := strings.CutPrefix(strings.TrimSpace(text), padding); isPadding {
			member, rest = Type{Name: padding, Size: 1, Align: 1}, after
		} else if err != nil {
			return Type{}, "", err
		}
		for strings.HasPrefix(rest, "[") {
			var digits string
			digits, rest, _ = strings.Cut(rest[1:], "]")
			length, err := strconv.Atoi(digits)
			if err != nil || length < 1 {
				return Type{}, "", errors.New("an array in a struct needs a length, as in {u32,f32[4]}")
			}
			if length > MaxSize/member.Size {
				return Type{}, "", errLarge
			}
			member, rest = Array(member, length, member.Size), strings.TrimSpace(rest)
		}
		members, size = append(members, member), size+member.Size
		switch {
		case size > MaxSize:
			return Type{}, "", errLarge
		case strings.HasPrefix(rest, "}") && Struct(members...).Fields != nil:
			return Struct(members...), strings.TrimSpace(rest[1:]), nil
		case !strings.HasPrefix(rest, ","):
			return Type{}, "", errors.New("a struct lists the types of its members, as in {u32,f32x2}")
		}
		text = rest[1:]
	}
}

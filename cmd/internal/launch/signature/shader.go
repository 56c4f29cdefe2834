package signature

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/target/inspect"
)

// pushConstants are one value to the runner, and to the user either that or one for each member.
type pushConstants struct {
	whole   Parameter
	offsets []int
}

func ofShader(kernel inspect.Kernel) (Signature, error) {
	s := Signature{Kernel: kernel}
	for _, b := range kernel.Bindings {
		if b.Kind != inspect.StorageBuffer && b.Kind != inspect.UniformBuffer || b.Count != 1 {
			return s, fmt.Errorf("set %d, binding %d of the shader is no single buffer but of the kind %s, which only a host of your own can supply", b.Set, b.Binding, b.Kind)
		}
		p := Parameter{Argument: inspect.Argument{Name: b.Name, Type: b.Type, Kind: inspect.Pointer}}
		if b.Size != nil {
			p.leastBytes = int(*b.Size)
		}
		if only := b.Members; len(only) == 1 && strings.Contains(only[0].Type, "[]") && offsetOf(only[0]) == 0 {
			element := only[0]
			element.Type, element.ArrayStride = strings.Replace(element.Type, "[]", "", 1), 0
			p.Name, p.Type, p.Element = cmp.Or(p.Name, strings.TrimPrefix(element.Name, "@data")), only[0].Type, withStride(typeOf(element), int(only[0].ArrayStride))
		}
		p.Type = fmt.Sprintf("layout(set=%d, binding=%d) %s %s", b.Set, b.Binding, strings.TrimPrefix(b.Access, "read_write"), p.Type)
		s.Parameters = append(s.Parameters, p)
	}
	if block := kernel.PushConstants; block != nil {
		s.block = &pushConstants{whole: pushed(inspect.Member{Variable: *block})}
		for _, m := range block.Members {
			s.Parameters, s.block.offsets = append(s.Parameters, pushed(m)), append(s.block.offsets, offsetOf(m))
		}
		if block.Size == nil || *block.Size > layout.MaxSize {
			return s, errors.New("the size of the shader's push constants is still open, or beyond any device's; set it with --spec-const=")
		}
	}
	return s, nil
}

func pushed(m inspect.Member) Parameter {
	return Parameter{Argument: inspect.Argument{Name: m.Name, Type: "push_constant " + m.Type, Kind: inspect.Value, Size: m.Size}, Element: typeOf(m)}
}

func offsetOf(m inspect.Member) int {
	if m.Offset == nil {
		return 0
	}
	return int(*m.Offset)
}

// withStride gives an element the room that it has in an array.
func withStride(t layout.Type, stride int) layout.Type {
	if t.Fields == nil || t.Size == stride {
		return t
	}
	if !t.IsStruct() && len(t.Fields) == 3 && stride == 3*t.Fields[0].Size { // the scalar layout
		return layout.Struct(layout.Array(layout.Of(t.Fields[0].Scalar), 3, t.Fields[0].Size))
	}
	t.Size = stride
	return t
}

var (
	glslScalar = regexp.MustCompile(`^(float|double|int|uint)(?:(\d+)_t)?$`)
	glslVector = regexp.MustCompile(`^([dfiu]?)(\d*)(vec|mat)(\d)(?:x(\d))?$`)
	glslArray  = regexp.MustCompile(`^([^\[]*)\[(\d+)\]$`)
)

// typeOf lays a member out as the shader does. It returns the zero type for one that it does not know.
func typeOf(m inspect.Member) layout.Type {
	scalar := func(letter, bits string) layout.Scalar {
		width, _ := strconv.Atoi(cmp.Or(bits, "32"))
		if letter == "d" {
			return layout.Scalar{Class: layout.Float, Size: 8}
		}
		return layout.Scalar{Class: layout.Class(cmp.Or(letter, "f")[0]), Size: width / 8}
	}
	if form := glslArray.FindStringSubmatch(m.Type); form != nil {
		length, _ := strconv.Atoi(form[2])
		stride := int(m.ArrayStride)
		m.Type = form[1]
		if element := typeOf(m); element.Fields != nil && stride > 0 && length <= layout.MaxSize/stride {
			return braced(layout.Array(element, length, stride))
		}
	} else if form := glslScalar.FindStringSubmatch(m.Type); form != nil {
		return layout.Of(scalar(form[1][:1], form[2]))
	} else if form := glslVector.FindStringSubmatch(m.Type); form != nil {
		s, columns, rows := scalar(form[1], form[2]), int(form[4][0]-'0'), int(cmp.Or(form[5], form[4])[0]-'0')
		if form[3] == "vec" {
			return layout.Vector(s, columns)
		}
		if m.RowMajor {
			columns, rows = rows, columns
		}
		return braced(layout.Array(layout.Vector(s, rows), columns, int(m.MatrixStride)))
	} else if m.Members != nil && !strings.Contains(m.Type, "[") {
		return structOf(m.Members)
	}
	return layout.Type{}
}

func braced(array layout.Type) layout.Type {
	array.Name = "{" + array.Name + "}"
	return array
}

func structOf(members []inspect.Member) (t layout.Type) {
	var names []string
	for _, m := range members {
		member := typeOf(m)
		if member.Fields == nil || len(t.Fields) > layout.MaxSize {
			return layout.Type{}
		}
		t.Place(member, offsetOf(m))
		names = append(names, member.Name)
	}
	t.Name = "{" + strings.Join(names, ",") + "}"
	return t
}

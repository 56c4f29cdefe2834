package signature

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/vulkan"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/target/inspect"
)

// pushConstants are one value to the runner, and to the user either that or one for each member.
type pushConstants struct {
	whole   Parameter
	offsets []int
}

func ofShader(kernel inspect.Kernel) (Signature, error) {
	s := Signature{Kernel: kernel, IsShader: true}
	for _, b := range vulkan.Slots(kernel) {
		const mostDescriptors = 1024
		if b.Count < 1 || b.Count > mostDescriptors || b.Kind == inspect.InputAttachment || b.Kind == inspect.AccelerationStructure {
			return s, fmt.Errorf("set %d, binding %d of the shader is an array of no fixed length, or of a kind that only a host of your own can supply", b.Set, b.Binding)
		}
		for range b.Count {
			s.Parameters = append(s.Parameters, bound(b)...)
		}
	}
	if block := kernel.PushConstants; block != nil {
		s.block = &pushConstants{whole: pushed(inspect.Member{Variable: *block})}
		for _, m := range block.Members {
			s.Parameters, s.block.offsets = append(s.Parameters, pushed(m)), append(s.block.offsets, orZero(m.Offset))
		}
		if block.Size == nil || *block.Size > layout.MaxSize {
			return s, errors.New("the size of the shader's push constants is still open, or beyond any device's; set it with --spec-const=")
		}
	}
	return s, nil
}

// imageShapes go by how GLSL's names end.
var imageShapes = [...]struct {
	suffix string
	shape  runner.Shape
}{{"1D", runner.Image1D}, {"2D", runner.Image2D}, {"3D", runner.Image3D}, {"1DArray", runner.Image1DArray}, {"2DArray", runner.Image2DArray}, {"Buffer", runner.Image1DBuffer}}

// bound returns the parameters for one descriptor.
func bound(b inspect.Binding) []Parameter {
	place := fmt.Sprintf("layout(set=%d, binding=%d) ", b.Set, b.Binding)
	sampler := Parameter{Argument: inspect.Argument{Type: place + "sampler", Kind: inspect.Sampler}}
	p := Parameter{Argument: inspect.Argument{Name: b.Name, Type: place + b.ImageFormat + " " + b.Type, Kind: inspect.Image}}
	switch b.Kind {
	case inspect.SamplerOnly:
		sampler.Name = b.Name
		return []Parameter{sampler}
	case inspect.StorageBuffer, inspect.UniformBuffer:
		p.Kind, p.leastBytes = inspect.Pointer, max(1, orZero(b.Size))
		if only := b.Members; len(only) == 1 && strings.Contains(only[0].Type, "[]") && orZero(only[0].Offset) == 0 {
			element := only[0]
			element.Type, element.ArrayStride = strings.Replace(element.Type, "[]", "", 1), 0
			p.Name, p.Type = cmp.Or(p.Name, strings.TrimPrefix(element.Name, "@data")), place+only[0].Type
			p.Element = withStride(typeOf(element), int(only[0].ArrayStride))
		} else if b.Kind == inspect.UniformBuffer {
			p.Element = structOf(b.Members)
		} else {
			p.Type += " " + placesOf(b.Members)
		}
		return []Parameter{p}
	}
	for _, row := range imageShapes {
		if strings.HasSuffix(b.Type, row.suffix) {
			p.shape = row.shape
		}
	}
	if b.Kind == inspect.CombinedImageSampler {
		return []Parameter{p, sampler}
	}
	return []Parameter{p}
}

// placesOf shows a block that no one type describes.
func placesOf(members []inspect.Member) string {
	var places []string
	for _, m := range members {
		places = append(places, fmt.Sprintf("%s %s at %d", m.Type, m.Name, orZero(m.Offset)))
	}
	return "{" + strings.Join(places, ", ") + "}"
}

func pushed(m inspect.Member) Parameter {
	return Parameter{Argument: inspect.Argument{Name: m.Name, Type: "push_constant " + m.Type, Kind: inspect.Value, Size: m.Size}, Element: typeOf(m)}
}

// withStride gives an element the room that it has in an array.
func withStride(t layout.Type, stride int) layout.Type {
	if t.Fields == nil || t.Size == stride {
		return t
	}
	return layout.Spelt(t.Fields, stride)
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
			return spelt(layout.Array(element, length, stride))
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
		return spelt(layout.Array(layout.Vector(s, rows), columns, int(m.MatrixStride)))
	} else if m.Members != nil && !strings.Contains(m.Type, "[") {
		return structOf(m.Members)
	}
	return layout.Type{}
}

func spelt(t layout.Type) layout.Type { return layout.Spelt(t.Fields, t.Size) }

func structOf(members []inspect.Member) (t layout.Type) {
	for _, m := range members {
		member := typeOf(m)
		if member.Fields == nil || len(t.Fields) > layout.MaxSize {
			return layout.Type{}
		}
		t.Place(member, orZero(m.Offset))
	}
	return spelt(t)
}

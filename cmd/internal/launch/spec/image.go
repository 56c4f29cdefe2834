package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
)

// shapes have OpenCL C's names, less the _t.
var shapes = map[string]struct {
	shape runner.Shape
	sizes string
}{
	"image1d":        {runner.Image1D, "WIDTH"},
	"image1d_buffer": {runner.Image1DBuffer, "WIDTH"},
	"image1d_array":  {runner.Image1DArray, "WIDTH,LAYERS"},
	"image2d":        {runner.Image2D, "WIDTH,HEIGHT"},
	"image2d_array":  {runner.Image2DArray, "WIDTH,HEIGHT,LAYERS"},
	"image3d":        {runner.Image3D, "WIDTH,HEIGHT,DEPTH"},
}

// ShapeOf reads the name of an image's type in OpenCL C. It returns 0 for any other.
func ShapeOf(name string) runner.Shape { return shapes[strings.TrimSuffix(name, "_t")].shape }

// ImageForm shows how an image of some shape is written.
func ImageForm(shape runner.Shape) (form string) {
	for name, row := range shapes {
		if row.shape == shape {
			form = name + "[" + row.sizes + "]:ORDER:CHANNEL"
		}
	}
	return form
}

var orders = map[string]runner.ChannelOrder{"r": runner.R, "rg": runner.RG, "rgba": runner.RGBA, "bgra": runner.BGRA}

var channels = map[string]struct {
	channel runner.ChannelType
	class   layout.Class
}{
	"snorm8": {runner.Snorm8, layout.Signed}, "snorm16": {runner.Snorm16, layout.Signed},
	"unorm8": {runner.Unorm8, layout.Unsigned}, "unorm16": {runner.Unorm16, layout.Unsigned},
	"i8": {runner.Int8, layout.Signed}, "i16": {runner.Int16, layout.Signed}, "i32": {runner.Int32, layout.Signed},
	"u8": {runner.Uint8, layout.Unsigned}, "u16": {runner.Uint16, layout.Unsigned}, "u32": {runner.Uint32, layout.Unsigned},
	"f16": {runner.Float16, layout.Float}, "f32": {runner.Float32, layout.Float},
}

func lookUp[T any](table map[string]T, what, name string) (T, error) {
	row, ok := table[name]
	if !ok {
		return row, fmt.Errorf("%s is one of %s, not %q", what, strings.Join(slices.Sorted(maps.Keys(table)), ", "), name)
	}
	return row, nil
}

// parseImage reads SHAPE[SIZES]:ORDER:CHANNEL, and then any :surface or :texture,WORDS.
func (a *Argument) parseImage(head, values string, index int) error {
	name, _, _ := strings.Cut(head, "[")
	kind, err := lookUp(shapes, "an image", strings.TrimSuffix(name, "_t"))
	if err != nil {
		return err
	}
	size, rest, err := parseLengths(head[len(name):])
	format := strings.Split(strings.ToLower(rest), ":")
	if len(size) != strings.Count(kind.sizes, ",")+1 || len(format) < 3 || len(format) > 4 || format[0] != "" || err != nil {
		return fmt.Errorf("write %s, with a format such as rgba:unorm8 or r:f32", ImageForm(kind.shape))
	}
	order, errOrder := lookUp(orders, "the order of channels", format[1])
	stored, errChannel := lookUp(channels, "a channel's type", format[2])
	object, errObject := parseObject(format[3:])
	if err := errors.Join(errOrder, errChannel, errObject); err != nil {
		return err
	}
	shape := slices.Clone(size)
	slices.Reverse(shape)
	a.Data, err = Fill(layout.Vector(layout.Scalar{Class: stored.class, Size: stored.channel.Size()}, order.Channels()), shape, values, index)
	a.Arg = runner.Image{Shape: kind.shape, Size: size, Order: order, Channel: stored.channel, Pixels: a.Data.Bytes, Object: object}
	return err
}

func parseObject(field []string) (*runner.Object, error) {
	if len(field) == 0 {
		return nil, nil
	}
	kind, words, _ := strings.Cut(field[0], ",")
	if kind != "texture" && field[0] != "surface" {
		return nil, fmt.Errorf("after an image's format comes :surface, or :texture with a sampler's words, as in :texture,linear; not %q", field[0])
	}
	sampler, err := parseSampler(words)
	return &runner.Object{IsSurface: kind == "surface", Sampler: sampler}, err
}

// samplerWords are OpenCL C's, less CLK_ and the name of their field.
var samplerWords = map[string]func(*runner.Sampler){
	"normalized":      func(s *runner.Sampler) { s.Normalized = true },
	"nearest":         func(s *runner.Sampler) { s.Linear = false },
	"linear":          func(s *runner.Sampler) { s.Linear = true },
	"none":            func(s *runner.Sampler) { s.Addressing = runner.AddressNone },
	"clamp_to_edge":   func(s *runner.Sampler) { s.Addressing = runner.ClampToEdge },
	"clamp":           func(s *runner.Sampler) { s.Addressing = runner.ClampToBorder },
	"repeat":          func(s *runner.Sampler) { s.Addressing = runner.Repeat },
	"mirrored_repeat": func(s *runner.Sampler) { s.Addressing = runner.MirroredRepeat },
}

func parseSampler(words string) (runner.Sampler, error) {
	s := runner.Sampler{Addressing: runner.ClampToEdge}
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, ",", " ")) {
		set, err := lookUp(samplerWords, "a sampler's word", word)
		if err != nil {
			return s, err
		}
		set(&s)
	}
	if s.Addressing >= runner.Repeat && !s.Normalized {
		return s, errors.New("only normalized coordinates repeat; add that word")
	}
	return s, nil
}

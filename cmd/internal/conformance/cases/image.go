package cases

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

type imageShape struct {
	name    string
	shape   runner.Shape
	size    []int  // each has imagePixels in all
	width   int    // of its coordinates
	queries string // as four numbers
}

func (s imageShape) suffix() string { return suite.Int.By(s.width).Suffix() }

const (
	imagePixels = 60
	writes3D    = "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable"
)

// A pixelKind is a suffix of read_image and write_image.
type pixelKind struct {
	suffix   string
	scalar   suite.Scalar
	channels []runner.ChannelType // shapes take turns with them
	draw     suite.Draw           // values that every such channel holds exactly
}

func imageCases() []*suite.Case {
	var cases []*suite.Case
	for n, shape := range []imageShape{
		{"image1d_t", runner.Image1D, []int{60}, 1, "get_image_width(image), 0, 0, 0"},
		{"image1d_buffer_t", runner.Image1DBuffer, []int{60}, 1, "get_image_width(image), 0, 0, 0"},
		{"image1d_array_t", runner.Image1DArray, []int{12, 5}, 2, "get_image_width(image), (int)get_image_array_size(image), 0, 0"},
		{"image2d_t", runner.Image2D, []int{10, 6}, 2, "get_image_width(image), get_image_height(image), get_image_dim(image)"},
		{"image2d_array_t", runner.Image2DArray, []int{5, 4, 3}, 4, "get_image_dim(image), get_image_height(image), (int)get_image_array_size(image)"},
		{"image3d_t", runner.Image3D, []int{5, 4, 3}, 4, "get_image_dim(image) * 100 + (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0)"},
	} {
		cases = append(cases, shape.halves()...)
		for _, kind := range []pixelKind{
			{"f", suite.Float, []runner.ChannelType{runner.Float32, runner.Unorm8, runner.Float16, runner.Unorm16}, suite.Whole(0, 1)},
			{"i", suite.Int, []runner.ChannelType{runner.Int32, runner.Int8, runner.Int16}, suite.Whole(-128, 127)},
			{"ui", suite.Uint, []runner.ChannelType{runner.Uint8, runner.Uint16, runner.Uint32}, suite.Whole(0, 255)},
		} {
			channel := kind.channels[n%len(kind.channels)]
			image := runner.Image{Shape: shape.shape, Size: shape.size, Channel: channel, Pixels: pattern(imagePixels * 4 * channel.Size())}
			cases = append(cases, shape.direct(kind, image), shape.write(kind, image))
			if shape.shape != runner.Image1DBuffer {
				cases = append(cases, shape.sampled(kind, image)...)
			}
			if shape.shape == runner.Image2D {
				cases = append(cases, shape.readWrite(kind, image))
			}
		}
		cases = append(cases, shape.otherFormats()...)
	}
	return cases
}

// otherFormats has the orders other than RGBA, the signed normalised types, and each size of pixel.
func (s imageShape) otherFormats() []*suite.Case {
	var cases []*suite.Case
	kind := pixelKind{suffix: "f", scalar: suite.Float, draw: suite.Whole(-1, 1)}
	for _, format := range []struct {
		name    string
		order   runner.ChannelOrder
		channel runner.ChannelType
	}{
		{"R unorm8", runner.R, runner.Unorm8},
		{"R snorm16", runner.R, runner.Snorm16},
		{"R float", runner.R, runner.Float32},
		{"RG snorm8", runner.RG, runner.Snorm8},
		{"RG float", runner.RG, runner.Float32},
		{"BGRA unorm8", runner.BGRA, runner.Unorm8},
	} {
		image := runner.Image{Shape: s.shape, Size: s.size, Order: format.order, Channel: format.channel}
		image.Pixels = pattern(imagePixels * image.PixelSize())
		for _, c := range []*suite.Case{s.direct(kind, image), s.readWrite(kind, image)} {
			c.Name, c.Family = c.Name+" in "+format.name, "image format"
			cases = append(cases, c)
		}
	}
	return cases
}

// coordinates is an expression for those of the work-item's own pixel.
func (s imageShape) coordinates() string {
	coordinates, stride := []string{"0", "0", "0", "0"}, 1
	for d, size := range s.size {
		coordinates[d] = fmt.Sprintf("(int)i / %d %% %d", stride, size)
		stride *= size
	}
	return fmt.Sprintf("(int%s)(%s)", s.suffix(), strings.Join(coordinates[:s.width], ", "))
}

// newCase has a work-item for each pixel, and $p for its coordinates.
func (s imageShape) newCase(function, access, detail string, image runner.Image, body string) *suite.Case {
	return &suite.Case{
		Name: fmt.Sprintf("%s(%s %s%s)", function, access, s.name, detail), Family: access + " " + s.name,
		Range:  runner.Range{Global: []int{imagePixels}, Local: []int{imagePixels / 2}},
		Params: []suite.Param{{Declaration: fmt.Sprintf("%s %s image", access, s.name), Arg: image}},
		Body:   strings.NewReplacer("$f", function, "$p", s.coordinates(), "$n", s.suffix()).Replace(body),
	}
}

func (k pixelKind) output() suite.Output {
	return suite.Output{Type: k.scalar.By(4), Tolerance: suite.Tolerance{ULPs: 2}}
}

// direct reads without a sampler, and asks all that can be asked of the image.
func (s imageShape) direct(kind pixelKind, image runner.Image) *suite.Case {
	c := s.newCase("read_image"+kind.suffix, "read_only", "", image,
		"*R = $f(image, $p); *S = (int4)("+s.queries+"); *T = (int2)(get_image_channel_data_type(image), get_image_channel_order(image));")
	c.Family += " direct"
	c.Outputs = append([]suite.Output{kind.output()}, out(suite.Int.By(4), suite.Int.By(2))...)
	return c
}

// sampled reads inside and outside the image, with samplers from each place that can hold one.
func (s imageShape) sampled(kind pixelKind, image runner.Image) []*suite.Case {
	var cases []*suite.Case
	for _, row := range []struct {
		name    string
		flags   string // the same sampler in source
		sampler runner.Sampler
		at      string // never on the border between two pixels
	}{
		{"edge", "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST", runner.Sampler{Addressing: runner.ClampToEdge}, "$p * 2 - 3"},
		{"border", "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", runner.Sampler{Addressing: runner.ClampToBorder}, "convert_float$n($p) * 2 - 2.75f"},
		{"none", "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST", runner.Sampler{}, "$p"},
		{"repeat", "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST", runner.Sampler{Normalized: true, Addressing: runner.Repeat}, "convert_float$n($p) * 0.37f - 0.713f"},
		{"mirror", "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST", runner.Sampler{Normalized: true, Addressing: runner.MirroredRepeat}, "convert_float$n($p) * 0.37f - 0.713f"},
		{"linear", "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR", runner.Sampler{Linear: true, Addressing: runner.ClampToEdge}, "convert_float$n($p) + 0.25f"},
	} {
		output := kind.output()
		if row.sampler.Linear {
			if kind.scalar != suite.Float {
				continue
			}
			output.Tolerance.ULPs = 1 << 10 // The precision of a blend is not defined.
		}
		c := s.newCase("read_image"+kind.suffix, "read_only", ", "+row.name+" sampler", image, strings.ReplaceAll(
			"*R = $f(image, passed, $a); *S = $f(image, @shared, $a); *T = @read(image, own, $p);", "$a", row.at))
		c.Declarations = []string{strings.NewReplacer("$p", "p", "$n", s.suffix()).Replace(fmt.Sprintf(
			"constant sampler_t @shared = %s;\n%s @read(read_only %s image, sampler_t sampler, int$n p) { return read_image%s(image, sampler, %s); }",
			row.flags, output.Type, s.name, kind.suffix, row.at))}
		c.Locals = "const sampler_t own = " + row.flags + ";"
		c.Params = append(c.Params, suite.Param{Declaration: "sampler_t passed", Arg: row.sampler})
		c.Family, c.Outputs = "sampler "+row.name, []suite.Output{output, output, output}
		cases = append(cases, c)
	}
	return cases
}

func (s imageShape) write(kind pixelKind, image runner.Image) *suite.Case {
	c := s.newCase("write_image"+kind.suffix, "write_only", "", image, "$f(image, $p, a); *R = (int4)("+s.queries+");")
	c.Declarations = []string{writes3D}
	c.Inputs, c.Outputs = []suite.Input{{Type: kind.scalar.By(4), Draw: kind.draw}}, out(suite.Int.By(4))
	return c
}

func (s imageShape) halves() []*suite.Case {
	image := runner.Image{Shape: s.shape, Size: s.size, Channel: runner.Float16, Pixels: pattern(imagePixels * 8)}
	pixel := suite.Half.By(4)
	read := s.newCase("read_imageh", "read_only", "", image, "*R = $f(image, $p);")
	read.Outputs = out(pixel)
	read.StandIn = narrowed(pixel, "", "read_imagef(image, "+s.coordinates()+")", "R")
	write := s.newCase("write_imageh", "write_only", "", image, "$f(image, $p, a);")
	write.Declarations, write.Inputs = []string{writes3D}, []suite.Input{{Type: pixel, Draw: suite.Whole(-99, 99)}}
	write.StandIn = "{ " + widened(write.Inputs) + "write_imagef(image, " + s.coordinates() + ", a); }"
	read.Family, write.Family = "read_imageh", "write_imageh"
	return []*suite.Case{read, write}
}

func (s imageShape) readWrite(kind pixelKind, image runner.Image) *suite.Case {
	c := s.newCase("write_image"+kind.suffix, "read_write", "", image, strings.ReplaceAll(
		"*R = $r(image, $p); $f(image, $p, a); atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item); *S = $r(image, $p);",
		"$r", "read_image"+kind.suffix))
	c.Standard, c.Declarations = suite.CL30, []string{writes3D}
	c.Inputs, c.Outputs = []suite.Input{{Type: kind.scalar.By(4), Draw: kind.draw}}, []suite.Output{kind.output(), kind.output()}
	return c
}

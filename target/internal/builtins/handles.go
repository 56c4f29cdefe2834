package builtins

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/spirv/spec"
)

// SPIR-V numbers an image's channel orders and types from 0, and OpenCL C from these.
const (
	FirstChannelOrder = 0x10B0
	FirstChannelType  = 0x10D0
)

// The fields of a sampler's value in OpenCL C. Its addressing modes are in SPIR-V's order.
const (
	SamplerNormalized      = 0x01
	SamplerAddressingShift = 1
	SamplerAddressingMask  = 0x0E
	SamplerNearest         = 0x10
	SamplerLinear          = 0x20
)

// The names of LLVM's target extension types for what a kernel can only pass around.
const (
	ImageHandle   = "spirv.Image"
	SamplerHandle = "spirv.Sampler"
	EventHandle   = "spirv.Event"
)

// ConstructOfHandle names the part of OpenCL that any other such type belongs to.
func ConstructOfHandle(name string) string {
	switch name {
	case "spirv.Pipe", "spirv.ReserveId":
		return pipes
	case "spirv.Queue", "spirv.DeviceEvent":
		return deviceEnqueue
	}
	return "the type " + name
}

// Accesses are in the order of spec.AccessQualifier.
var Accesses = [...]struct {
	Access  mangle.Access
	Keyword string
}{{mangle.ReadOnly, "read_only"}, {mangle.WriteOnly, "write_only"}, {mangle.ReadWrite, "read_write"}}

// imageOperands returns those of OpTypeImage after the sampled type, which LLVM's type has too.
func imageOperands(image mangle.Image) []int {
	operands := []int{image.Dimensions - 1, 0, 0, 0, 0, 0, 0}
	if image.Buffer {
		operands[0] = int(spec.DimBuffer)
	}
	for i, is := range [...]bool{image.Depth, image.Array, image.MSAA} {
		if is {
			operands[1+i] = 1
		}
	}
	for qualifier, row := range Accesses {
		if row.Access == image.Access {
			operands[6] = qualifier
		}
	}
	return operands
}

// ImageOf is the inverse of [imageOperands].
func ImageOf(operands []int) (mangle.Image, bool) {
	if len(operands) != 7 || operands[6] < 0 || operands[6] >= len(Accesses) {
		return mangle.Image{}, false
	}
	image := mangle.Image{
		Dimensions: operands[0] + 1, Access: Accesses[operands[6]].Access,
		Depth: operands[1] == 1, Array: operands[2] == 1, MSAA: operands[3] == 1,
	}
	if operands[0] == int(spec.DimBuffer) {
		image.Dimensions, image.Buffer = 1, true
	}
	_, exists := image.Base().Image()
	return image, exists && slices.Equal(imageOperands(image), operands)
}

// HandleType returns LLVM's type for an image, a sampler or an event, and nil for anything else.
func HandleType(types *ir.Types, base mangle.Base) *ir.Type {
	switch image, isImage := base.Image(); {
	case isImage:
		return types.Target(ImageHandle, []*ir.Type{ir.Void}, imageOperands(image))
	case base == mangle.Sampler:
		return types.Target(SamplerHandle, nil, nil)
	case base == mangle.Event:
		return types.Target(EventHandle, nil, nil)
	}
	return nil
}

// ImageTypeName returns an image's type as the source writes it, and the keyword of its access.
func ImageTypeName(image mangle.Image) (name, access string) {
	for _, row := range Accesses {
		if row.Access == image.Access {
			access = row.Keyword
		}
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(image.Base()), "ocl_"), string(image.Access)) + "t", access
}

// HandleSpace returns the address space of a handle where it is a pointer: on every target but SPIR's
// and SPIR-V's, and on those before LLVM 17.
func HandleSpace(name string, t target.Target) int {
	switch {
	case name == SamplerHandle, name == ImageHandle && t.Family == target.AMDGPU:
		return t.Spaces.Constant
	case name == EventHandle:
		return t.Spaces.Private
	}
	return t.Spaces.Global
}

// HandleAttribute is on a kernel's parameter that was an image or a sampler before a pass made a pointer of it. Its value is the [mangle.Base].
const HandleAttribute = "tricc-handle"

// DeclaredHandle returns the handle that a parameter is before LLVM 17, by the type it points to or by a
// kernel's metadata. For any other parameter, [HandleType] has no type for the result.
func DeclaredHandle(fn *ir.Function, i int) mangle.Base {
	name := fn.Meta.Get("kernel_arg_base_type").Text(i)
	if pointee := fn.Params[i].Typ.Elem; pointee != nil && pointee.Opaque {
		name = strings.TrimPrefix(pointee.Name, "opencl.")
	}
	name, isHandle := strings.CutSuffix(name, "_t")
	if !isHandle {
		return ""
	}
	for _, row := range Accesses {
		base := mangle.Base("ocl_" + name + "_" + string(row.Access))
		if _, isImage := base.Image(); isImage && row.Keyword == fn.Meta.Get("kernel_arg_access_qual").Text(i) {
			return base
		}
	}
	return mangle.Base("ocl_" + name)
}

package shader

import (
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A View is an image's binding, with the type that Vulkan must know its channels by.
type View struct {
	*Resource
	Image mangle.Image
	// Channel is mangle.Float, mangle.Int or mangle.UInt.
	Channel           mangle.Base
	IsRead, IsWritten bool
}

// An ImageOp is what a call of some function without a body does. A place is four arguments: x, y, z and the layer.
//
//   - OpImageFetch and OpImageRead take a place, and give four channels.
//   - OpImageWrite takes a place and four channels.
//   - OpImageQuerySize gives a vector in the order of a place, with 1 for each size that the image lacks.
type ImageOp struct {
	Op   spec.Op
	View *View
	// ExtendsSign is set if the channels are signed, though the view's are not.
	ExtendsSign bool
}

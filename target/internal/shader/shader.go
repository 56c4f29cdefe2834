// Package shader describes a module of kernels on its way to Vulkan. The passes of the phase Shader fill in
// a [Program], and leave logical IR, which the writer of SPIR-V takes:
//
//   - Kernels have no parameters.
//   - No pointer is chosen, passed, returned or stored.
//   - An access is of a scalar or of a vector of 2 to 4, in the type that lies there. Its address is a variable,
//     one getelementptr of a variable, or an integer that has become a pointer to [Physical] memory.
package shader

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// The address spaces of logical IR, each named for its storage class. The first four are portable IR's too.
const (
	Function        = 0
	Physical        = 1
	UniformConstant = 2 // images and samplers
	Workgroup       = 3
	Private         = 10
	StorageBuffer   = 11
	Uniform         = 12
	PushConstant    = 13
)

// A Program has what Vulkan needs to know of a module, and IR cannot say.
type Program struct {
	// Variables has those that the host supplies or sizes. Several may be views of one [Resource].
	Variables map[*ir.Global]*Resource
	// ImageOps has the functions that stand for instructions on images.
	ImageOps map[*ir.Function]ImageOp

	reflection reflection.Module
	// handles has the resource of each parameter that is an image or a sampler.
	handles map[*ir.Param]*Resource
	specIDs specIDs
}

// NewProgram returns one that the passes have yet to fill in.
func NewProgram() *Program {
	return &Program{ImageOps: map[*ir.Function]ImageOp{}, Variables: map[*ir.Global]*Resource{}, handles: map[*ir.Param]*Resource{}}
}

// Reflection returns what a host must know. It is complete once the writer has asked for its specialisation constants.
func (p *Program) Reflection() *reflection.Module { return &p.reflection }

// WholeSubGroup is the attribute of a call of a primitive that all of a sub-group reach together.
const WholeSubGroup = "tricc-whole-sub-group"

// A Resource is memory, an image or a sampler that a host supplies.
type Resource struct {
	Set, Binding uint32
	// ReadOnly is set if the kernel does not write through it, and Constant if it writes the memory in no other way either.
	ReadOnly, Constant bool
	// Restrict is set if no other resource can be the same memory.
	Restrict bool
	// Argument is set for an image or a sampler.
	Argument *reflection.Argument
	// Length is set for local memory whose size the host chooses.
	Length *Length

	module *ir.Module
	facts  [factCount]*ir.Global
}

// A Length is a specialisation constant that counts units of so many bytes.
type Length struct {
	SpecID uint32
	Unit   int64
}

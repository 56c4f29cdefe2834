package inspect

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/triples"
)

// A Program describes one file. Its JSON is that of `tricc inspect --json`.
//
// Here and in its parts, sizes are in bytes and lists are in the order of the file. A field that
// the file does not tell has its zero value; where zero would be an answer, the field is a pointer.
type Program struct {
	Format target.Format `json:"format"`
	// Version is that of SPIR-V or PTX.
	Version           triples.Version `json:"version,omitzero"`
	CodeObjectVersion int             `json:"code_object_version,omitempty"`
	// Triple is the one that the file states, or else the one that its format stands for.
	Triple triples.Triple `json:"triple,omitzero"`
	// Processor is in the form of [target.Query]: "sm_80", or "gfx90a:xnack+".
	Processor string `json:"processor,omitempty"`
	// Runtime is set for an AMD code object that prints, and so runs under only one of ROCm's two.
	Runtime target.Runtime `json:"runtime,omitempty"`
	// PointerBits is the width of a global pointer. A shader's logical pointers have none.
	PointerBits int `json:"pointer_bits,omitempty"`
	// Relocatable reports an ELF file that has not been linked.
	Relocatable bool `json:"relocatable,omitempty"`
	// Suits is set for what can be an input of a link. Ties say which sources hold it to a processor.
	Suits Scope `json:"suits,omitempty"`
	Ties  []Tie `json:"ties,omitempty"`
	// LLVM is the release that wrote bitcode.
	LLVM int `json:"llvm,omitempty"`

	// Capabilities, Extensions and IntegerBits are what a SPIR-V module asks of a device.
	// The last holds the widths of its integer types, ascending.
	Capabilities []string `json:"capabilities,omitempty"`
	Extensions   []string `json:"extensions,omitempty"`
	IntegerBits  []int    `json:"integer_bits,omitempty"`
	// BuildOptions are those that a SPIR-V module was compiled with, and that a host passes to clBuildProgram.
	BuildOptions []string `json:"build_options,omitempty"`
	// Needs and Reflection are set for a Vulkan module of kernels: what the device must have, and all that its host supplies.
	Needs      []reflection.Need  `json:"needs,omitempty"`
	Reflection *reflection.Module `json:"reflection,omitempty"`

	Kernels []Kernel `json:"kernels"`
	// Functions are the device functions that the file defines.
	Functions []Function `json:"functions"`
	// SpecConstants are in the order of their ids.
	SpecConstants []SpecConstant `json:"spec_constants,omitempty"`
	// Exports are the functions and variables, other than kernels, that another file can link to.
	Exports []Export `json:"exports"`
	// Imports are those that it uses and does not define.
	Imports []Import `json:"imports"`
	// Undefined names the imports that another file must supply: those that are neither weak nor built in.
	Undefined []string `json:"undefined"`

	// Members are those of an archive.
	Members []ArchiveMember `json:"members,omitempty"`
}

// A Function is a device function, or what a kernel has in common with one.
type Function struct {
	// Name is the symbol, not demangled. SPIR-V and LLVM IR allow a device function to have none.
	Name string `json:"name,omitempty"`
	// Arguments is nil if they are not known, and empty if there are none. Those of a device
	// function are as the compiler passes them, which may not be as the source has them.
	Arguments []Argument `json:"arguments,omitzero"`
	// CodeSize is the size of the machine code.
	CodeSize int64 `json:"code_size,omitempty"`
}

// A Kernel is a function that the host can launch.
type Kernel struct {
	Function
	// HiddenArguments are those that AMD's runtime adds. They have a name, a size and an offset.
	HiddenArguments []Argument `json:"hidden_arguments,omitempty"`
	// ArgumentBlockSize is the size of the memory that holds all arguments, hidden ones included.
	ArgumentBlockSize *int64 `json:"argument_block_size,omitempty"`
	// DynamicShared stands for CUDA's extern __shared__ arrays, where a Vulkan host sizes them as it does a local argument.
	DynamicShared *Argument `json:"dynamic_shared,omitempty"`

	// Bindings and PushConstants are those that a Vulkan shader uses, the former by set and binding.
	Bindings      []Binding `json:"bindings,omitempty"`
	PushConstants *Variable `json:"push_constants,omitempty"`

	RequiredWorkGroupSize [3]int `json:"required_work_group_size,omitzero"`
	WorkGroupSizeHint     [3]int `json:"work_group_size_hint,omitzero"`
	// OpenWorkGroupSize stands in for the required size while that is still to be specialised.
	OpenWorkGroupSize []Dimension `json:"open_work_group_size,omitempty"`
	// MaxWorkGroupSize limits the product of the three dimensions.
	MaxWorkGroupSize int `json:"max_work_group_size,omitempty"`
	// SubGroupSize is the size of sub-group, or wavefront, that the code is made for.
	SubGroupSize int `json:"sub_group_size,omitempty"`

	// LocalMemory is what a work-group needs besides the memory of its local arguments, and
	// PrivateMemory is the stack that a work-item needs. Machine code tells what a launch reserves.
	// The other formats tell what the kernel and its callees declare, without padding.
	LocalMemory   *int64 `json:"local_memory,omitempty"`
	PrivateMemory *int64 `json:"private_memory,omitempty"`
	// DynamicStack reports that the file sets no bound on the stack, as with recursion.
	DynamicStack bool `json:"dynamic_stack,omitempty"`

	// Registers counts those in use, and Spills the times that one is put aside for lack of them.
	Registers Registers `json:"registers,omitzero"`
	Spills    Registers `json:"spills,omitzero"`
}

// Registers has a count for each class of register.
type Registers struct {
	// Vector registers hold a value for each work-item. All of NVIDIA's count as such.
	Vector       *int `json:"vector,omitempty"`
	Scalar       *int `json:"scalar,omitempty"`
	Accumulation *int `json:"accumulation,omitempty"`
}

// An Argument is one parameter of a function.
type Argument struct {
	Name string `json:"name,omitempty"`
	// Type is as OpenCL C writes it, without qualifiers: "float4*".
	Type string `json:"type,omitempty"`
	Kind Kind   `json:"kind,omitempty"`

	// AddressSpace, PointeeAlign and the qualifiers describe what a pointer points to.
	AddressSpace AddressSpace `json:"address_space,omitempty"`
	PointeeAlign int64        `json:"pointee_align,omitempty"`
	Const        bool         `json:"const,omitempty"`
	Restrict     bool         `json:"restrict,omitempty"`
	Volatile     bool         `json:"volatile,omitempty"`
	// Access is "read_only", "write_only" or "read_write", for an image or a pipe.
	Access string `json:"access,omitempty"`

	// Size and Align are those of the argument itself, so of the pointer if it is one.
	Size  *int64 `json:"size,omitempty"`
	Align int64  `json:"align,omitempty"`
	// Offset is its place in a kernel's argument block. OpenCL's SPIR-V has no such block.
	Offset *int64 `json:"offset,omitempty"`

	// Place is where a Vulkan host puts it. For local memory the host sets the constant SpecID to a count of elements.
	Place       reflection.Place `json:"place,omitzero"`
	SpecID      *uint32          `json:"spec_id,omitempty"`
	ElementSize int64            `json:"element_size,omitempty"`
}

// Kind says what the host passes for an argument.
type Kind string

// The kinds. A Value is a scalar, a vector or a struct.
const (
	Value   Kind = "value"
	Pointer Kind = "pointer"
	Image   Kind = "image"
	Sampler Kind = "sampler"
	Pipe    Kind = "pipe"
	Queue   Kind = "queue"
)

// AddressSpace is a kind of memory, under OpenCL's name on every target.
type AddressSpace string

// The address spaces. NVIDIA's names for Local and Private are shared and local.
const (
	Global   AddressSpace = "global"
	Constant AddressSpace = "constant"
	Local    AddressSpace = "local"
	Private  AddressSpace = "private"
	Generic  AddressSpace = "generic"
)

// A SpecConstant is a specialisation constant, which can be set before the program is loaded.
type SpecConstant struct {
	ID   uint32 `json:"id"`
	Name string `json:"name,omitempty"`
	// Type is "bool", or a letter and a width: "i32", "u8", "f16".
	Type string `json:"type"`
	// Default is text, since a number in JSON holds neither every integer nor every float.
	Default string `json:"default"`
}

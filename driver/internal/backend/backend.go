// Package backend plans the way from a program's code to an artifact. Each family of targets has a
// file that shows its whole pipeline, and a place in [Of].
package backend

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A Family is the back end for one family of targets.
type Family struct {
	// Accepts lists the forms of code that it takes as they are.
	Accepts []language.Code
	// Object and Assembly are what -c and -S write. An object of bitcode is not yet optimised.
	Object, Assembly target.Format
	// Assembled is the artifact that is made of machine code.
	Assembled target.Format
	// DeviceOutput is set if the family takes CUDA and HIP.
	DeviceOutput func(*Backend) DeviceOutput

	// Configure refuses the options that do not suit the target, and returns those for clang.
	Configure func(*Backend) pipeline.ClangFlags
	// Lower plans the way from LLVM IR, and Finish that from linked SPIR-V or from PTX. Each returns the last file.
	Lower, Finish func(*Backend, Module) string
	// Link joins machine code with a module of IR, whose path may be empty. It is nil if the family cannot.
	Link func(*Backend, Module, Objects) string
}

// A DeviceOutput is what clang writes for --cuda-device-only with -c or -S.
type DeviceOutput struct {
	Format    target.Format
	Extension string
	// IsLinked is set if it needs no other file, and IsBundled if it shares one with those of the other processors.
	IsLinked, IsBundled bool
}

// textOrIR returns the output of -S, and IR if that is asked for. Its format is "" for any other.
func (b *Backend) textOrIR(isIR bool) DeviceOutput {
	switch isText := b.Mode == command.Assembly; {
	case isText && isIR:
		return DeviceOutput{Format: target.IR, Extension: target.IR.Extension()}
	case isText:
		return DeviceOutput{Format: b.Assembly, Extension: target.Assembly.Extension()}
	case isIR:
		return DeviceOutput{Format: target.Bitcode, Extension: target.Bitcode.Extension()}
	}
	return DeviceOutput{}
}

// Of returns a family's back end. Vulkan has a second, for a command with shaders.
func Of(family target.Family, hasShader bool) *Family {
	switch family {
	case target.AMDGPU:
		return &amdgpu
	case target.NVPTX:
		return &nvptx
	case target.SPIR:
		return &spir
	case target.SPIRV:
		return &openCLSPIRV
	case target.Vulkan:
		if hasShader {
			return &vulkanShaders
		}
		return &vulkanKernels
	}
	panic("no back end for the family " + family)
}

// Takes reports whether a form of code is among Accepts.
func (f *Family) Takes(code language.Code) bool { return slices.Contains(f.Accepts, code) }

// A Backend plans for one target.
type Backend struct {
	*pipeline.Builder
	*Family
	// RequiredConstants are the specialisation constants that the command sets, and that only IR can have.
	RequiredConstants []uint32
	// GeneratedPTX is what Lower last made on its way to PTX or a cubin.
	GeneratedPTX string
	// libraries are the target's device libraries, once they are planned.
	libraries []string
}

// New sets up a builder for the target of its toolchain.
func New(b *pipeline.Builder, family *Family) *Backend {
	backend := &Backend{Builder: b, Family: family}
	b.Clang = backend.Configure(backend)
	return backend
}

// A Module is code on its way to an output.
type Module struct {
	Path string
	// Subject names it in messages.
	Subject string
	To      target.Format
	// Whole is set for a finished program, which is held to having kernels and needing nothing.
	Whole bool
	// MayLackKernel excuses it from the first.
	MayLackKernel bool
	// KernelHint is told if it has none.
	KernelHint string
	// AsWritten is set if it is all from sources in OpenCL that this command compiles for AMD or NVIDIA.
	AsWritten bool

	// summary tells later jobs of its IR, which they then need not read. It is "" if there has been none.
	summary string
	// parts is set if it may have been divided.
	parts *plan.Parts
	// libraries are those that clang must link, unless the file linked has the result already.
	libraries []string
	linked    string
}

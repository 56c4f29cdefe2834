// Package language is the table of the languages that tricc reads.
package language

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
)

// Code is a form in which a program goes from a front end to a back end.
type Code uint8

// The forms of code. The two environments of SPIR-V are different languages in one format.
const (
	LLVM        Code = iota // as text or bitcode
	KernelSPIRV             // for OpenCL
	ShaderSPIRV             // for Vulkan
	ELF                     // AMD's relocatable machine code
	PTX                     // NVIDIA's assembly
)

// IsMachineCode reports the forms that are for one kind of processor, and past the optimiser.
func (c Code) IsMachineCode() bool { return c == ELF || c == PTX }

// A FrontEnd is a way to compile a source. Each has a file in package frontend.
type FrontEnd uint8

// The front ends.
const (
	None         FrontEnd = iota
	OpenCL                // clang, with the macros of a runtime
	Freestanding          // clang, with no host
	Offload               // clang, on the device's side of a program for a host
	Glslc
	Assembler // clang's own
)

// A Language is a row of the table. Its Format has its extensions.
type Language struct {
	Name     string // as in -x, or "" if only content tells it
	Format   target.Format
	FrontEnd FrontEnd
	Produces Code
	// Triple is the target unless another is named, or "" for the configured one.
	Triple string
	// Flags go to the compiler before the user's.
	Flags []string
	// IsCXX is set if the language has the rules of C++, and not those of C.
	IsCXX bool
}

const (
	amdgcn      = "amdgcn-amd-amdhsa"
	vulkan      = "spirv-unknown-vulkan1.1-compute"
	cxxStandard = "-std=gnu++17" // the default of clang 16 and later
)

var all = [...]Language{
	{Name: "cl", Format: target.OpenCLC, FrontEnd: OpenCL},
	{Name: "clcpp", Format: target.OpenCLCPP, FrontEnd: OpenCL, IsCXX: true},
	{Name: "c", Format: target.C, FrontEnd: Freestanding},
	{
		Name: "c++", Format: target.CPP, FrontEnd: Freestanding, IsCXX: true,
		// No runtime calls the constructors of a module's variables.
		Flags: []string{cxxStandard, "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-Werror=global-constructors"},
	},
	{Name: "cuda", Format: target.CUDA, FrontEnd: Offload, IsCXX: true, Triple: "nvptx64-nvidia-cuda",
		Flags: []string{cxxStandard, "-Wno-error=c++11-narrowing"}}, // of which nvcc only warns
	{Name: "hip", Format: target.HIP, FrontEnd: Offload, IsCXX: true, Triple: amdgcn, Flags: []string{cxxStandard}},
	{Name: "glsl", Format: target.GLSL, FrontEnd: Glslc, Produces: ShaderSPIRV, Triple: vulkan},
	{Name: "hlsl", Format: target.HLSL, FrontEnd: Glslc, Produces: ShaderSPIRV, Triple: vulkan},
	{Name: "assembler", Format: target.Assembly, FrontEnd: Assembler, Produces: ELF, Triple: amdgcn},
	{Name: "assembler-with-cpp", Format: target.AssemblyWithCPP, FrontEnd: Assembler, Produces: ELF, Triple: amdgcn},
	{Name: "ir", Format: target.IR},
	{Format: target.Object, Produces: ELF},
	{Format: target.PTX, Produces: PTX},
}

// Of returns the language of a format, or the zero value.
func Of(format target.Format) Language {
	return first(func(l Language) bool { return l.Format == format })
}

// Producing returns the first language that is compiled to a form of code.
func Producing(code Code) Language { return first(func(l Language) bool { return l.Produces == code }) }

func first(fits func(Language) bool) Language {
	if i := slices.IndexFunc(all[:], fits); i >= 0 {
		return all[i]
	}
	return Language{}
}

// Named returns the language for a value of -x, and the zero value for "none".
func Named(name string) (Language, error) {
	if l := first(func(l Language) bool { return l.Name == name }); l.Name != "" || name == "none" {
		return l, nil
	}
	names := slices.DeleteFunc(xslices.Map(all[:], func(l Language) string { return l.Name }), func(name string) bool { return name == "" })
	return Language{}, fmt.Errorf("tricc does not compile the language %q; -x takes %s or none", name, strings.Join(names, ", "))
}

// IsCFamily reports C, C++, CUDA and HIP, which have C's rules where OpenCL has its own.
func (l Language) IsCFamily() bool { return l.FrontEnd == Freestanding || l.FrontEnd == Offload }

// HasHostSide reports CUDA and HIP, for which clang has --cuda-device-only.
func (l Language) HasHostSide() bool { return l.FrontEnd == Offload }

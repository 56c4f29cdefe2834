// Package command gives meaning to a command line. It reads no file but response files.
//
// [Read] parses words into a [Line], lines are laid over each other, and [Line.Interpret] makes the [Command].
// All that is known of an option is in its row of table.go.
package command

import (
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/toolchains"
)

// Mode is how far a build goes. As in clang, the mode that stops earliest wins.
type Mode uint8

// The modes, from the longest build to the shortest.
const (
	Link             Mode = iota
	Object                // -c
	Assembly              // -S
	CheckSyntax           // -fsyntax-only
	Preprocess            // -E
	ListDependencies      // -M, -MM
)

// A Command is an interpreted command line.
type Command struct {
	Line

	Mode          Mode
	EmitLLVM, LTO bool
	// Library has a link keep exports and allow imports. Shared does so if there is no kernel.
	Library, Shared bool
	// DeviceOnly asks for the files that clang writes for CUDA and HIP, which RelocatableDevice and BundleOutput choose among.
	DeviceOnly, RelocatableDevice bool
	BundleOutput                  *bool
	// Artifact, in the mode Object, asks for a "ptx", "cubin" or [Fatbin] of each input, as nvcc makes them.
	Artifact string
	// Queries are options that print something instead of building.
	Queries []Query

	Triple, Processor, Profile string
	// CubinProcessor is the one that ptxas assembles for, if that is later than Processor.
	CubinProcessor string
	// Environment is the version of OpenCL that SPIR-V must suit, or 0.
	Environment spirv.Environment
	Sysroot     string
	Toolchain   toolchains.Settings

	Offload Offload

	// Inputs are files and -l libraries, in their order.
	Inputs []Input
	// Languages are those of the sources among them, each once.
	Languages []target.Format
	// baseLanguages are those that -x named for a source in one of their dialects.
	baseLanguages  []target.Format
	LibraryFolders []string
	Output         string
	Dependencies   Dependencies
	// Database is where -MJ writes.
	Database  string
	SaveTemps SaveTemps
	// Reproducer is where --reproduce= writes.
	Reproducer string
	// Fingerprint is where --fingerprint= writes.
	Fingerprint string

	// SpecConstants holds the text of each --spec-const, by its id.
	SpecConstants map[uint32]string

	DeviceHeaders DeviceHeaders
	// Instances name the template kernels to instantiate, in C++.
	Instances []string
	Floats    Floats
	// MaxRegisters limits NVIDIA's kernels, unless it is 0. RestrictArguments says that no two pointers of a kernel reach the same memory.
	MaxRegisters      int
	RestrictArguments bool
	// Runtime is the one that will load code for AMD, or "" if only the inputs can tell.
	Runtime target.Runtime
	Warps   target.Warps

	// Standard is that of OpenCL, or "".
	Standard string
	Optimise bool
	// FavoursSpeed is set from -O2 on, where LLVM inlines freely.
	FavoursSpeed bool
	// Layout places the arguments of kernels for Vulkan. DeviceLacks names what their module must not need.
	Layout      reflection.Layout
	DeviceLacks []string
	// EntryPoint is a shader's, or "".
	EntryPoint string
	// Words is "c" or "num" for a shader that is written as numbers.
	Words string
	// forwarded are the options for the tools, and Effects what those make them use.
	forwarded []forwarding
	Effects   Effects
	// ForLLDAlone is set if a word for the linker means nothing where ld.lld does not run.
	ForLLDAlone, FatalLinkerWarnings bool
	// NeedsLLD is set if the options ask for more than tricc's own link of a code object does.
	NeedsLLD, NoUndefined bool

	// Parallel is the value of -j, or 0.
	Parallel              int
	TimeReport, TimeTrace bool
	TimeTraceFile         string

	NoVerify, Verbose, DryRun bool
	// Warnings are about options that had no effect. Quiet asks for none to be shown.
	Warnings []string
	Quiet    bool
}

// A Query is an option such as -print-file-name=, by its canonical name.
type Query struct{ Name, Value string }

// An Input is a file, or a library to search for.
type Input struct {
	Path string
	// Language is the value of -x, if any.
	Language target.Format
	// Library is the name after -l, in place of Path.
	Library string
	// WholeArchive links every member, whether or not anything needs it.
	WholeArchive bool
}

// Dependencies are the -M options.
type Dependencies struct {
	Wanted bool
	// SkipSystem is set by -MM and -MMD.
	SkipSystem bool
	// AllowMissing is -MG, and Phony is -MP.
	AllowMissing, Phony bool
	File                string
	Targets             []depfile.Target
	// List asks for the files alone, in place of a rule.
	List bool
}

// DeviceHeaders says whose headers CUDA and HIP are compiled with. Left empty, they are the SDK's
// if one is installed.
type DeviceHeaders string

// The values of --device-headers=.
const (
	SDKHeaders     DeviceHeaders = "sdk"
	PreludeHeaders DeviceHeaders = "prelude"
	NoHeaders      DeviceHeaders = "none"
)

// OnlyDeviceCode ends the message for a request for host code.
const OnlyDeviceCode = "tricc builds device code only; build the host program with nvcc, hipcc or a C++ compiler, and have it load tricc's output (see --embed=c)"

// SaveTemps says where intermediate files are kept.
type SaveTemps string

// The values of -save-temps=.
const (
	InWorkingFolder SaveTemps = "cwd"
	BesideOutput    SaveTemps = "obj"
)

package backend

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

var nvptx = Family{
	Accepts: []language.Code{language.LLVM, language.PTX},
	Object:  target.Bitcode, Assembly: target.PTX,
	Assembled:    target.Cubin,
	DeviceOutput: deviceOutputNVPTX,
	Configure:    configureNVPTX,
	Lower:        lowerNVPTX,
	Finish:       finishNVPTX,
}

func deviceOutputNVPTX(b *Backend) DeviceOutput {
	return cmp.Or(b.textOrIR(b.EmitLLVM), DeviceOutput{Format: target.Cubin, Extension: target.Object.Extension(), IsLinked: !b.RelocatableDevice})
}

func lowerNVPTX(b *Backend, m Module) string {
	// A plan is made before any source is read, so these tell later jobs what only the IR shows.
	features, pause := b.Temp(m.Subject, "features", ".txt"), b.Temp(m.Subject, "pause", ".txt")
	options := b.prepareOptions(m)
	options.Divide = b.mayDivide(m)
	m = b.prepare(m, options, features, pause)
	code := b.forEachPart(m, func(m Module) string { return b.generatePTX(m, features, pause) })

	finish := pipeline.Pass(&passes.FinishPTX{Target: b.Tools.Target, Unchecked: b.NoVerify, Errata: b.Tools.Errata.Passes()}, target.PTX)
	if b.canCheckInlineAssembly(m) {
		finish.Outputs = []string{b.Temp(m.Subject, "inline assembly", target.PTX.Extension())}
	}
	code = b.Run(finish, m.Subject, code, m.summary)
	if finish.Outputs != nil {
		b.checkInlineAssembly(m, finish.Outputs[0])
	}
	// Ptxas would name an undefined symbol too, but not the kernel that needs it.
	b.verify(m, code, target.PTX)
	b.GeneratedPTX = code
	return b.FromPTX(m, code)
}

func (b *Backend) generatePTX(m Module, features, pause string) string {
	flags := b.Args(command.BackEnd)
	if !b.Optimise && b.Tools.Errata.Has(errata.UnoptimisedKernel) {
		flags = flags.Add("-O1")
	}
	switch { // the division that nvcc picks
	case b.Floats.InexactDivision && b.Floats.FastFunctions:
		flags = flags.Add("-mllvm", "-nvptx-prec-divf32=0")
	case b.Floats.InexactDivision:
		flags = flags.Add("-mllvm", "-nvptx-prec-divf32=1")
	}
	// The plan has both ways to generate code, and few modules need the longer. Only the expansion
	// of large copies comes between this pass and instruction selection.
	stop, fix, resume := b.splitCodegen(m, "safe-stack", flags, target.PTX)
	direct := b.clang("generate code", m, flags, target.PTX, "-S")
	resume.Stage = "select instructions"
	stop.Features, resume.Features, direct.Features = features, features, features
	stop.If, fix.If, resume.If = pause, pause, pause
	direct.Unless = b.runAll(m, stop, fix, resume)
	return b.runAll(m, direct)
}

// FromPTX takes what [Backend.GeneratedPTX] names to a module's format.
func (b *Backend) FromPTX(m Module, code string) string {
	m.KernelHint = "" // as the PTX has been checked
	if m.To != target.Cubin {
		return code
	}
	return b.assemblePTX(m, b.RunPass(&passes.FixFileTimes{}, m.Subject, target.PTX, code))
}

// finishNVPTX takes the user's own PTX, which ptxas checks.
func finishNVPTX(b *Backend, m Module) string {
	if m.To == target.Cubin {
		return b.assemblePTX(m, m.Path)
	}
	b.verify(m, m.Path, target.PTX)
	return b.RunPass(&passes.FixFileTimes{}, m.Subject, target.PTX, m.Path)
}

func (b *Backend) assemblePTX(m Module, code string) string {
	assemble := b.Tool("assemble", toolchains.Ptxas, target.Cubin, "-arch="+cmp.Or(b.CubinProcessor, b.Tools.Target.Processor.Name))
	assemble.Forward(b.PtxasOptions(m.Whole))
	// It says this of a variable that is declared before its definition, as one in a cycle must be.
	assemble.Noise = "ptxas warning : Unresolved extern variable"
	assemble.Hints = []plan.Hint{{Symptoms: []string{"Unresolved extern function"}, Text: "PTX is linked with nothing else; -c gives an object for NVIDIA's nvlink"}}
	code = b.Run(assemble, m.Subject, code)
	b.verify(m, code, target.Cubin)
	return code
}

// PtxasOptions are those for making a cubin, here or when the driver loads the PTX of a fat binary.
func (b *Backend) PtxasOptions(isWhole bool) (options plan.Words) {
	if !isWhole {
		options = options.Add("--compile-only")
	}
	if !isWhole && b.MaxRegisters > 0 { // a kernel's own limit does not reach what it calls in another file
		options = options.Add("-maxrregcount=" + strconv.Itoa(b.MaxRegisters))
	}
	if !b.Optimise {
		options = options.Add("-O0")
	}
	if b.HasOnlyLines() { // full debug information turns itself on
		options = options.Add("-lineinfo")
	}
	return append(options, b.Args(command.Ptxas)...)
}

func (b *Backend) canCheckInlineAssembly(m Module) bool {
	// Current releases of ptxas take no 32-bit code, and no constant argument of NVIDIA's OpenCL in a part.
	t := b.Tools.Target
	return m.To != target.Cubin && !b.NoVerify && t.PointerBits == 64 && (m.Whole || t.Triple.OS != triples.NVCL) && b.Has(toolchains.Ptxas)
}

// checkInlineAssembly has ptxas see a file that is empty unless the module has the user's assembly. As a
// check it has no output, and so stays here when the other jobs go to a worker without ptxas.
func (b *Backend) checkInlineAssembly(m Module, path string) {
	// For a virtual processor it generates no code, which can take minutes.
	check := b.Tool("check assembly", toolchains.Ptxas, "", "-arch="+strings.Replace(b.Tools.Target.Processor.Name, "sm_", "compute_", 1), "--disable-warnings")
	if !m.Whole {
		check.Add("--compile-only")
	}
	check.Trailing, check.If = plan.Literals().AddPath(plan.OutputFile, "-o", b.Scratch("judged", target.Cubin.Extension())), path
	check.Failure = "its inline assembly does not assemble for " + b.Tools.Target.Processor.Name +
		"; correct it, or name a later processor, or a later version of PTX as in --cuda-feature=+ptx87 (-save-temps keeps the PTX)"
	check.Excuses = []string{"Unsupported .version", "is not defined for option 'gpu-name'"}
	b.Run(check, m.Subject, path)
}

// newestPTX is the last version that the built-in functions of each release of clang know. Any later release knows the last row's.
var newestPTX = [...]struct{ llvm, major, minor int }{
	{15, 7, 5}, {16, 7, 8}, {17, 8, 1}, {18, 8, 3}, {19, 8, 5}, {20, 8, 7}, {22, 9, 0}, {23, 9, 2},
}

func configureNVPTX(b *Backend) pipeline.ClangFlags {
	t := b.Tools.Target
	version := func(v triples.Version) []string {
		return []string{"-Xclang", "-target-feature", "-Xclang", "+" + passes.PTXFeature(v)}
	}
	// A driver refuses PTX newer than itself, and a toolkit that clang finds by itself would raise the version.
	oldest := slices.MaxFunc([]triples.Version{t.Processor.OldestPTX(), b.Toolchain.PTXVersion}, triples.Version.Compare)
	flags := pipeline.ClangFlags{
		Processor:    []string{"-march=" + t.Processor.Name},
		Target:       append(version(oldest), "--cuda-path="+os.DevNull),
		Freestanding: []string{},
	}
	// A source may use the built-in functions of any version. The code generator gets only what those in use need.
	for _, row := range newestPTX {
		if row.llvm <= b.Tools.Compiler.Major {
			flags.Source = version(triples.Version{Major: row.major, Minor: row.minor})
		}
	}
	if t.Triple.OS == triples.NVCL {
		flags.Supplement = []string{"-DTRICC_NVCL"}
		// Only for CUDA does clang's driver know what ptxas takes of debug information.
		flags.Target = append(flags.Target, "-fdebug-default-version=2", "-fno-dwarf-directory-asm")
	}
	if b.Toolchain.DenormalsAreZero {
		flags.Supplement = append(flags.Supplement, "-DTRICC_FLUSHES")
	}
	if t.Triple.Arch == triples.NVPTX64 && t.Triple.OS == triples.CUDA {
		letter := strings.TrimLeft(t.Processor.Name, "sm_0123456789") // of sm_90a or sm_100f
		flags.OffloadLanguage, flags.Offload = "cuda", []string{"-nogpulib", "-D__TRICC_SM_SUFFIX_" + letter}
		if b.RelocatableDevice && (b.Artifact != "" || b.DeviceOnly) { // NVIDIA's linker can give it the library that launches kernels
			flags.Offload = append(flags.Offload, "-fgpu-rdc")
		}
		if b.Floats.InexactRoot {
			flags.Offload = append(flags.Offload, "-D__TRICC_INEXACT_ROOT")
		}
	}
	return flags
}

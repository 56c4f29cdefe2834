package toolchains

import (
	"context"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

// A Stage is one run of a tool, with its input and output files still open.
type Stage struct {
	Name string
	Tool Tool
	Args []string
	// Trailing are arguments that must follow the inputs.
	Trailing []string
	// Out is the format that the stage writes, or "" if it only checks.
	Out target.Format
	// Reads are the files that Args name and the tool reads, besides its inputs.
	Reads []string
	// Piped is how the tool names its standard input, if it can take its one input from there, and
	// reads that before anything else.
	Piped string
	// Failure explains a refusal by the tool, where its own words would not tell the user enough.
	Failure string
	// Excuses are what a checking tool says when it is too old or too new to judge the input.
	Excuses []string
	// Noise starts a harmless message that the tool has no option to leave out.
	Noise string
	// Paused do the same in two runs. They take the stage's place for a module that needs curing between them.
	Paused []Stage
}

// Command returns the stage's arguments for the given files.
func (s Stage) Command(inputs []string, output string) []string {
	words := slices.Concat(s.Args, inputs, s.Trailing)
	if output != "" {
		words = append(words, "-o", output)
	}
	return words
}

// Lowering describes the way from whole-program LLVM IR to an output.
type Lowering struct {
	// To is IR, Bitcode, Assembly, or one of the family's artifacts.
	To target.Format
	// Libraries are the paths of the device libraries to link, in order.
	Libraries []string
	// Optimise is false for -O0.
	Optimise bool
	// Flags are the user's options for clang, the linker and ptxas.
	Flags, LinkerFlags, PtxasFlags []string
}

// Lower returns the stages that link the device libraries, optimise and generate code.
// Each reads what the one before it wrote, but [target.MachineIR] must first go through prepare.Resume.
func (t *Toolchain) Lower(ctx context.Context, l Lowering) ([]Stage, error) {
	var stages []Stage
	if t.Errata.Has(errata.LinksOnlySources) && len(l.Libraries) > 0 {
		link, err := t.stage(ctx, "link libraries", LLVMLink, target.Bitcode, "--only-needed", "--internalize", "--suppress-warnings")
		if err != nil {
			return nil, err
		}
		link.Trailing, link.Reads, l.Libraries = l.Libraries, l.Libraries, nil
		stages = append(stages, link)
	}

	var rest []Stage
	var err error
	switch {
	case l.To == target.IR:
		rest = []Stage{t.backEnd("optimise", l, l.To, "-S", "-emit-llvm")}
	case l.To == target.Bitcode:
		rest = []Stage{t.backEnd("optimise", l, l.To, "-c", "-emit-llvm")}
	case t.Target.Family == target.SPIRV:
		rest, err = t.lowerSPIRV(ctx, l)
	case t.Target.Family == target.AMDGPU:
		rest, err = t.lowerAMDGPU(ctx, l)
	case t.Target.Family == target.NVPTX:
		rest, err = t.lowerNVPTX(ctx, l)
	default:
		err = fmt.Errorf("tricc writes no %s for %s; for an OpenCL runtime, use --target=spirv64", l.To, t.Target)
	}
	return append(stages, rest...), err
}

// Merge returns the stage that links modules of IR or bitcode into one. IR comes out in LLVM's own layout.
func (t *Toolchain) Merge(ctx context.Context, to target.Format) (Stage, error) {
	// The inputs' targets are checked beforehand, and may differ in spelling.
	stage, err := t.stage(ctx, "link", LLVMLink, to, "--suppress-warnings")
	stage.Failure = "an input is not valid, or was compiled with options that clash with another's; compile it again"
	if to == target.IR {
		stage.Args = append(stage.Args, "-S")
	}
	if t.Errata.Has(errata.TypedPointers) {
		stage.Args = append(stage.Args, "--opaque-pointers=0")
	}
	return stage, err
}

func (t *Toolchain) stage(ctx context.Context, name string, program Program, out target.Format, args ...string) (Stage, error) {
	tool, err := t.Tool(ctx, program)
	return Stage{Name: name, Tool: tool, Args: args, Out: out}, err
}

// backEnd is clang on IR: one process links the libraries, optimises and generates code.
func (t *Toolchain) backEnd(name string, l Lowering, out target.Format, action ...string) Stage {
	// Libraries spell the triple in their own ways, and the front end has already judged the options.
	const otherSpelling = "warning: Linking two modules of different "
	args := slices.Concat(t.clangArgs(), t.Errata.BackEnd(), []string{"-Wno-override-module", "-Qunused-arguments", "-Wno-unknown-warning-option"})
	for _, library := range l.Libraries {
		args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
	}
	return Stage{Name: name, Tool: t.Compiler.Tool, Args: slices.Concat(args, l.Flags, action, []string{"-x", "ir"}), Out: out, Reads: l.Libraries, Noise: otherSpelling, Piped: "-"}
}

// plainArgs keep clang from reading settings, and from leaving files when it crashes.
func (t *Toolchain) plainArgs() []string {
	if t.Errata.Has(errata.NoConfigOption) {
		return []string{"-fno-crash-diagnostics"}
	}
	return []string{"-fno-crash-diagnostics", "--no-default-config"}
}

// clangArgs select the target, and keep clang from looking around for libraries and settings.
func (t *Toolchain) clangArgs() []string {
	args := append([]string{"--target=" + t.Target.Triple.String()}, t.plainArgs()...)
	switch t.Target.Family {
	case target.AMDGPU:
		args = slices.Concat(args, []string{"-mcpu=" + t.Target.TargetID()}, t.amdgpuArgs())
	case target.NVPTX:
		args = slices.Concat(args, []string{"-march=" + t.Target.Processor.Name}, t.nvptxArgs())
	}
	return args
}

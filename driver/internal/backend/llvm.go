package backend

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// prepareOptions are those that every family has.
func (b *Backend) prepareOptions(m Module) *passes.Prepare {
	tc := b.Tools
	var features []string
	for _, flag := range b.Args(command.BackEnd).Strings() {
		if feature := modeFeature(flag); feature != "" {
			features = append(features, feature)
		}
	}
	return &passes.Prepare{
		Features: features, UnrollTiles: b.unrollsTiles(),
		Target: tc.Target, Whole: m.Whole, AsWritten: m.AsWritten, Lower: true, Dump: b.DumpPasses, Extensions: tc.Extensions(), AskedExtensions: b.ExtensionChoices().Named(),
		SpecConstants: b.SpecConstants, RequiredSpecConstants: b.RequiredConstants,
		Errata: tc.Errata.Passes(), WaveSize: tc.WaveSize(), CodeObjectVersion: tc.CodeObjectVersion(), Runtime: b.Runtime, Warps: b.Warps,
		FastFunctions: b.Floats.FastFunctions, InexactDivision: b.Floats.InexactDivision, InexactRoot: b.Floats.InexactRoot,
		MaxRegisters: b.MaxRegisters, RestrictArguments: b.RestrictArguments,
		ApproximateFunctions: b.Floats.ApproximateFunctions,
	}
}

// modeFeature returns what clang makes of an option that sets a mode of AMD's processors, or "".
func modeFeature(flag string) string {
	for _, mode := range [...]struct{ option, feature string }{{"cumode", "cumode"}, {"tgsplit", "tgsplit"}, {"amdgpu-precise-memory-op", "precise-memory"}} {
		switch flag {
		case "-m" + mode.option:
			return "+" + mode.feature
		case "-mno-" + mode.option:
			return "-" + mode.feature
		}
	}
	return ""
}

// prepare keeps what the kernels reach, and lowers what the target lacks. Any reports are the job's further outputs.
func (b *Backend) prepare(m Module, options *passes.Prepare, reports ...string) Module {
	b.NeedsProcessor = true
	step := pipeline.Pass(options, target.IR)
	m.summary = b.Temp(m.Subject, "summary", ".json")
	step.Inputs, step.Outputs = b.deviceLibraries(), append([]string{m.summary}, reports...)
	if options.Divide {
		m.parts = &plan.Parts{Archive: b.Temp(m.Subject, "parts", target.Archive.Extension())}
		step.Outputs = append(step.Outputs, m.parts.Archive)
	}
	m.Path = b.Run(step, m.Subject, m.Path)
	if options.Divide {
		m.parts.Files = append([]string{m.Path, m.summary}, reports...)
	}
	return m
}

// mayDivide reports a module whose kernels can be compiled apart, and gain by it. Without the optimiser, each part
// would have its own copy of every function. A remark, like most options that tricc does not know, is about the whole.
func (b *Backend) mayDivide(m Module) bool {
	needsWhole := func(flag string) bool { return strings.HasPrefix(flag, "-R") || linksBitcode(flag) }
	return m.Whole && b.Optimise && b.Effects.Unknown == "" && !slices.ContainsFunc(b.Args(command.BackEnd).Strings(), needsWhole) &&
		!slices.ContainsFunc(b.Tools.Libraries.Files, mayHaveState)
}

// mayHaveState reports a library from a user's profile, of whose variables each part would link a copy.
func mayHaveState(file libs.File) bool {
	isOfKind := func(prefix string) bool { return strings.HasPrefix(file.Library, prefix) }
	return file.Linked && !slices.ContainsFunc([]string{"rocm-device-libs", "libclc", "libdevice", "supplement-"}, isOfKind)
}

// forEachPart has the jobs that generate plans, from a prepared module to its code, run for each part that the
// module turns out to have. The file that it returns is then an archive.
func (b *Backend) forEachPart(m Module, generate func(Module) string) string {
	first := len(b.Plan.Jobs)
	code := generate(b.withLibraries(m))
	if m.parts != nil {
		b.ForEach(m.parts, first)
	}
	return code
}

// clang returns a step in which one process links a module's libraries, optimises and generates code.
func (b *Backend) clang(stage string, m Module, flags plan.Words, out target.Format, action ...string) pipeline.Step {
	step := b.Tool(stage, toolchains.Clang, out, slices.Concat(b.TargetArgs(), b.Tools.Errata.BackEnd())...)
	// The front end has already judged the options.
	step.Add("-Wno-override-module", "-Qunused-arguments", "-Wno-unknown-warning-option")
	step.Add(b.optimiserOptions()...)
	for _, library := range m.libraries {
		step.Args = step.Args.AddPath(plan.InputFile, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
	}
	step.Forward(flags.Add(action...).Add("-x", "ir"))
	// Libraries spell the triple in their own ways.
	step.Inputs, step.Piped, step.Noise = m.libraries, "-", "warning: Linking two modules of different "
	return step
}

// RunOptimiser plans the way to optimised IR or bitcode.
func (b *Backend) RunOptimiser(m Module, to target.Format) string {
	return b.Run(b.clang("optimise", m, b.Args(command.BackEnd), to, stopAt(to), "-emit-llvm"), m.Subject, m.Path)
}

// stopAt returns the option for text or for binary output.
func stopAt(format target.Format) string {
	if format == target.IR || format == target.Assembly || format == target.PTX {
		return "-S"
	}
	return "-c"
}

// splitCodegen generates code in two runs of clang. The first stops after a pass of the code generator,
// tricc works around the faults of those that follow, and the second goes on from there.
func (b *Backend) splitCodegen(m Module, after string, flags plan.Words, out target.Format) (stop, fix, resume pipeline.Step) {
	// A library's function would otherwise be printed with two values of one name.
	stop = b.clang("optimise", m, flags, target.MachineIR, "-fno-discard-value-names", "-mllvm", "-stop-after="+after, "-S")
	fix = pipeline.Pass(&passes.Resume{Target: b.Tools.Target, Errata: b.Tools.Errata.Passes(), Optimised: b.Optimise, Dump: b.DumpPasses}, target.IR)
	resume = b.clang("generate code", Module{}, withoutLinking(flags), out, "-Xclang", "-disable-llvm-passes", "-mllvm", "-start-after="+after, stopAt(out))
	return stop, fix, resume
}

// runAll has each step read what the one before it wrote, and returns the last file.
func (b *Backend) runAll(m Module, steps ...pipeline.Step) string {
	for _, step := range steps {
		m.Path = b.Run(step, m.Subject, m.Path)
	}
	return m.Path
}

// withoutLinking drops the user's options that link bitcode, each with its file.
func withoutLinking(flags plan.Words) plan.Words {
	links := func(flag plan.Word) bool {
		return flag.Value == "-mlink-builtin-bitcode" || flag.Value == "-mlink-bitcode-file"
	}
	flags = slices.Clone(flags)
	for i := slices.IndexFunc(flags, links); i > 0; i = slices.IndexFunc(flags, links) {
		flags = slices.Delete(flags, i-1, min(i+3, len(flags))) // an -Xclang stands before each of the two
	}
	return flags
}

// verify checks a whole program's kernels and symbols.
func (b *Backend) verify(m Module, path string, format target.Format) {
	if m.Whole {
		b.checkSymbols(m, path, format, "; if it is a built-in function, the device libraries lack it (`tricc libs` lists them)")
	}
}

// checkSymbols ends the message for an undefined symbol with a hint.
func (b *Backend) checkSymbols(m Module, path string, format target.Format, hint string) {
	if b.NoVerify {
		return
	}
	if b.Toolchain.NoLibraries {
		hint = ", or leave out -nogpulib"
	}
	pass := &passes.Verify{Format: format, Partial: !m.Whole, MayLackKernel: m.MayLackKernel, KernelHint: m.KernelHint, Hint: passes.DefineIt + hint}
	pass.NewestSPIRV, _ = b.Tools.Target.Triple.SPIRVVersion()
	inputs := []string{path}
	if m.summary != "" {
		inputs = append(inputs, m.summary)
	}
	b.RunPass(pass, m.Subject, "", inputs...)
}

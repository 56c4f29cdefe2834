package backend

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/transform"
	"github.com/tricc/tricc/toolchains"
)

// optimiseForWriter plans the way from a prepared module to the IR that tricc's writer takes, with its libraries.
// Even -O0 takes variables out of memory, where their pointers would be hard to follow.
func (b *Backend) optimiseForWriter(m Module) string {
	flags, pipeline := b.Args(command.BackEnd), command.PortablePasses
	if m.libraries != nil { // a library's function would otherwise be printed with two values of one name
		flags = flags.Add("-fno-discard-value-names")
	}
	if !b.Optimise {
		flags, pipeline = flags.Add("-O1"), command.LeastPasses
	} else if b.Tools.Target.Family == target.Vulkan {
		pipeline = command.VulkanPasses
	}
	if !b.canRunOpt() {
		// Clang's pipeline would merge a loop's header with an inner one's, after which work-items no longer meet between the two.
		// And it would ask whether two buffers overlap, which descriptors do not say, to choose between versions of a loop.
		if b.Tools.Target.Family == target.Vulkan {
			flags = flags.Add("-mllvm", "-keep-loops", "-mllvm", "-runtime-check-per-loop-load-elim=0")
		}
		return b.runAll(m, b.clang("optimise", m, flags, target.IR, "-S", "-emit-llvm"))
	}
	step := b.Tool("optimise", toolchains.Opt, target.IR, "-mtriple="+b.Tools.Target.OfIR().Triple.String(), pipeline, "-S")
	step.Piped = "-"
	return b.Run(step, m.Subject, b.linkLibraries(m))
}

// prepareForWriter has tricc link the libraries as it prepares a module, and leaves to later jobs only those that it cannot read.
func (b *Backend) prepareForWriter(m Module, options *passes.Prepare) Module {
	c := b.Tools.Compiler
	if b.deviceLibraries() == nil || !m.Whole || !b.canRunOpt() || !transform.KnowsBitcode(c.Version) {
		return b.withLibraries(b.prepare(m, options))
	}
	options.LinkLLVM, m.linked = c.Major, b.Temp(m.Subject, "with libraries", target.IR.Extension())
	m = b.prepare(m, options, m.linked)
	defer b.OnlyIf(m.Path, len(b.Plan.Jobs))
	return b.withLibraries(m)
}

func (b *Backend) linkLibraries(m Module) string {
	if m.libraries == nil {
		return m.Path
	}
	link := b.clang("link libraries", m, b.Args(command.BackEnd), target.IR, "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm")
	if m.linked != "" {
		link.Unless, link.Piped = m.linked, ""
	}
	return b.runAll(m, link)
}

// canRunOpt reports whether opt may stand in for clang. It warns of a target that its LLVM lacks.
func (b *Backend) canRunOpt() bool {
	c := b.Tools.Compiler
	return c.HasSPIRV && c.Major >= 20 && b.Effects.Unknown == "" && !slices.ContainsFunc(b.Args(command.BackEnd).Strings(), steersOptimiser) && b.Has(toolchains.Opt)
}

// steersOptimiser reports an option that asks for clang's own pipeline. The front end has written all others into the IR.
func steersOptimiser(flag string) bool {
	starts := [...]string{
		"-O", "-R", "-mllvm", "-Xclang", "-Wpass-failed", "-Werror=pass-failed", "-fsave-optimization-record",
		"-funroll-loops", "-fno-unroll-loops", "-fvectorize", "-fslp-vectorize",
	}
	return flag != "-O2" && flag != "-O0" && slices.ContainsFunc(starts[:], func(start string) bool { return strings.HasPrefix(flag, start) })
}

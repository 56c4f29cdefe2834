package backend

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// spirvOptimiser returns the step that makes the IR which tricc's writer takes.
func (b *Backend) spirvOptimiser(m Module) pipeline.Step {
	flags := b.Args(command.BackEnd)
	// Opt warns of a target that its LLVM lacks.
	if c := b.Tools.Compiler; !c.HasSPIRV || c.Major < 20 || b.Effects.Unknown != "" || slices.ContainsFunc(flags.Strings(), steersOptimiser) || !b.Has(toolchains.Opt) {
		return b.clang("optimise", m, flags, target.IR, "-S", "-emit-llvm")
	}
	step := b.Tool("optimise", toolchains.Opt, target.IR, "-mtriple="+b.Tools.Target.Triple.String(), command.PortablePasses, "-S")
	step.Piped = "-"
	return step
}

// steersOptimiser reports an option that asks for clang's own pipeline. The front end has written all others into the IR.
func steersOptimiser(flag string) bool {
	starts := [...]string{
		"-O", "-R", "-mllvm", "-Xclang", "-Wpass-failed", "-Werror=pass-failed", "-fsave-optimization-record",
		"-funroll-loops", "-fno-unroll-loops", "-fvectorize", "-fslp-vectorize",
	}
	return flag != "-O2" && slices.ContainsFunc(starts[:], func(start string) bool { return strings.HasPrefix(flag, start) })
}

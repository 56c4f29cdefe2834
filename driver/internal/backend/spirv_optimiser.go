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
	if b.canRunOpt() {
		return b.opt(command.PortablePasses)
	}
	return b.clang("optimise", m, b.Args(command.BackEnd), target.IR, "-S", "-emit-llvm")
}

// canRunOpt reports whether opt may stand in for clang. It warns of a target that its LLVM lacks.
func (b *Backend) canRunOpt() bool {
	c := b.Tools.Compiler
	return c.HasSPIRV && c.Major >= 20 && b.Effects.Unknown == "" && !slices.ContainsFunc(b.Args(command.BackEnd).Strings(), steersOptimiser) && b.Has(toolchains.Opt)
}

func (b *Backend) opt(passes string) pipeline.Step {
	step := b.Tool("optimise", toolchains.Opt, target.IR, "-mtriple="+b.Tools.Target.OfIR().Triple.String(), passes, "-S")
	step.Piped = "-"
	return step
}

// steersOptimiser reports an option that asks for clang's own pipeline. The front end has written all others into the IR.
func steersOptimiser(flag string) bool {
	starts := [...]string{
		"-O", "-R", "-mllvm", "-Xclang", "-Wpass-failed", "-Werror=pass-failed", "-fsave-optimization-record",
		"-funroll-loops", "-fno-unroll-loops", "-fvectorize", "-fslp-vectorize",
	}
	return flag != "-O2" && flag != "-O0" && slices.ContainsFunc(starts[:], func(start string) bool { return strings.HasPrefix(flag, start) })
}

package command

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
)

// forward passes an option on to clang, and notes what it means for the device libraries.
func (p *parser) forward(arg args.Arg) error {
	settings, words := &p.Toolchain, arg.Raw
	frontEndOnly := arg.Group == args.Preprocessor
	switch arg.Name {
	case "-O", "-O0", "-O4", "-Ofast":
		p.level = arg.Raw[0]
		return nil
	case "-cl-opt-disable":
		p.neverOptimise = true
		return nil
	case "-cl-std=", "-std=":
		words, frontEndOnly = []string{arg.Name + valueOf(arg)}, true
		if isStandardOf(valueOf(arg), target.OpenCLC) {
			p.Standard = valueOf(arg)
		}
	case "-cl-ext=":
		// Clang would put it before the profile's list, which starts by turning everything off.
		words, frontEndOnly = []string{"-Xclang", arg.Raw[0]}, true
	case "-w", "-Qunused-arguments":
		p.Quiet = true
	case "-W":
		p.Quiet = p.Quiet || valueOf(arg) == "no-unused-command-line-argument"
	case "-cl-denorms-are-zero":
		words, settings.DenormalsAreZero = flushing(), true
	case "-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero":
		p.math.flushes = arg.Name == "-fgpu-flush-denormals-to-zero"
	case "-cl-unsafe-math-optimizations":
		settings.UnsafeMath = true
	case "-cl-finite-math-only":
		settings.FiniteOnly = true
	case "-cl-fast-relaxed-math":
		settings.UnsafeMath, settings.FiniteOnly = true, true
	case "-cl-fp32-correctly-rounded-divide-sqrt":
		settings.ExactSqrt = true
	case "-ffast-math", "-fno-fast-math":
		p.math.unsafe, p.math.finiteOnly = arg.Name == "-ffast-math", arg.Name == "-ffast-math"
	case "-funsafe-math-optimizations", "-fno-unsafe-math-optimizations":
		p.math.unsafe = arg.Name == "-funsafe-math-optimizations"
	case "-ffinite-math-only", "-fno-finite-math-only":
		p.math.finiteOnly = arg.Name == "-ffinite-math-only"
	case "-fsave-optimization-record", "-fsave-optimization-record=", "-fstack-usage":
		p.besideTemps = append(p.besideTemps, arg.Raw[0])
	case "-gsplit-dwarf", "-gsplit-dwarf=":
		// The artifact would name a temporary file.
		p.warnUnused(arg.Raw, "debug information stays in the artifact")
		return nil
	case "-m32", "-m64":
		return fmt.Errorf("%s is not supported; the triple gives the pointer width, as in --target=spirv32", arg.Name)
	}
	p.reach.take(arg)
	p.FrontEnd = append(p.FrontEnd, words...)
	if !frontEndOnly {
		p.BackEnd = append(p.BackEnd, words...)
	}
	return nil
}

// flushing is what clang makes of -cl-denorms-are-zero, but only for AMD.
func flushing() []string {
	return []string{"-Xclang", "-fdenormal-fp-math-f32=preserve-sign,preserve-sign"}
}

// Assume builds as if some of OpenCL's options had been given too. Every input must have been compiled with them.
func (c *Command) Assume(options []string) {
	p := parser{Command: *c}
	list, _ := args.Parse(options, nil)
	for _, arg := range list {
		_ = p.forward(arg) // which refuses none of OpenCL's
	}
	*c = p.Command
}

// A mathMode holds the last of C's options for each relaxation. OpenCL's own cannot be taken back.
type mathMode struct{ unsafe, finiteOnly, flushes bool }

// finishForwarding settles what the options that override each other have come to.
func (p *parser) finishForwarding() {
	if p.neverOptimise {
		p.level = "-O0"
	}
	p.Optimise = p.level != "-O0" && p.level != "--optimize=0"
	p.FrontEnd = slices.Insert(p.FrontEnd, 0, p.level)
	p.BackEnd = slices.Insert(p.BackEnd, 0, p.level)

	p.Reach = p.reach.finish(p.Linker, p.Ptxas)

	settings := &p.Toolchain
	settings.UnsafeMath = settings.UnsafeMath || p.math.unsafe
	settings.FiniteOnly = settings.FiniteOnly || p.math.finiteOnly
	// Unlike OpenCL's, C's sqrt is correctly rounded.
	if slices.ContainsFunc(p.Inputs, func(in Input) bool { return IsCFamily(in.format()) }) {
		settings.ExactSqrt, settings.DenormalsAreZero = true, settings.DenormalsAreZero || p.math.flushes
	}

	if p.SaveTemps == "" {
		p.warnUnused(p.besideTemps, "its file is written among the intermediate ones; add -save-temps")
	}
}

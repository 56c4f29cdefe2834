package backend

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/toolchains"
)

var openCLSPIRV = Family{
	Accepts: []language.Code{language.LLVM, language.KernelSPIRV},
	Object:  target.SPIRVFile, Assembly: target.Assembly,
	Configure: configureSPIRV,
	Lower:     lowerSPIRV,
	Finish: func(b *Backend, m Module) string {
		b.verifySPIRV(m, m.Path)
		return m.Path
	},
}

func lowerSPIRV(b *Backend, m Module) string {
	route, options := b.Tools.Route(), b.prepareOptions(m)
	options.RefuseTraps, options.ForSPIRVBackEnd = route != toolchains.Native, route == toolchains.Backend
	if route == toolchains.Native {
		return b.writeSPIRV(m, options)
	}

	m = b.withLibraries(b.prepare(m, options))
	var module string
	if route == toolchains.Translator {
		module = b.runTranslator(m)
	} else {
		module = b.runSPIRVBackEnd(m)
	}
	if m.To == target.Assembly {
		return module
	}
	if carried := b.buildOptions(); carried != 0 {
		module = b.RunPass(&passes.AddBuildOptions{Options: carried}, m.Subject, m.To, module)
	}
	b.verifySPIRV(m, module)
	return module
}

// writeSPIRV has LLVM only optimise, and tricc's own writer translate.
func (b *Backend) writeSPIRV(m Module, options *passes.Prepare) string {
	hasCUDA := slices.ContainsFunc(b.Languages, func(l target.Format) bool { return language.Of(l).HasHostSide() })
	if hasCUDA && !b.Toolchain.NoLibraries && b.deviceLibraries() == nil {
		source, _ := supplement.Source(supplement.SpecialForSPIRV)
		b.libraries = []string{b.compileSupplement(supplement.SpecialForSPIRV, source)}
	}
	m = b.prepareForWriter(m, options)
	if b.Optimise || b.libraries != nil {
		m.Path = b.optimiseForWriter(m)
	}
	write := &passes.Translate{Triple: b.Tools.Target.Triple, Whole: m.Whole, Options: b.RelaxedMath()}
	m.Path = b.RunPass(write, m.Subject, target.SPIRVFile, m.Path)
	b.verifySPIRV(m, m.Path)
	return b.disassembled(m)
}

// runTranslator gives llvm-spirv unoptimised code: it refuses much of what the optimiser makes,
// and runtimes optimise what they load.
func (b *Backend) runTranslator(m Module) string {
	if m.To == target.Assembly {
		b.Check(errors.New("llvm-spirv writes no SPIR-V assembly; use -c, and then spirv-dis"))
	} else if _, err := b.Tools.Tool(b.Context, toolchains.LLVMSPIRV); err != nil {
		b.Check(fmt.Errorf("%w, or leave out --spirv-route=translator", err))
	}
	translate := b.Tool("translate", toolchains.LLVMSPIRV, target.SPIRVFile)
	if version, asked := b.Tools.Target.Triple.SPIRVVersion(); asked {
		translate.Add("--spirv-max-version=" + version.String())
	}
	return b.runAll(m, b.clang("assemble IR", m, b.Args(command.BackEnd), target.Bitcode, "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"), translate)
}

func (b *Backend) runSPIRVBackEnd(m Module) string {
	if compiler := b.Tools.Compiler; !compiler.HasSPIRV {
		b.Check(fmt.Errorf("%s has no SPIR-V back end\n  to get one: %s, or leave out --spirv-route=backend", compiler, toolchains.InstallClang()))
	}
	// The closed form of a loop's sum needs a 65-bit integer, which SPIR-V lacks.
	return b.runAll(m, b.clang("translate", m, b.Args(command.BackEnd), m.To, "-mllvm", "-replexitval=never", stopAt(m.To)))
}

// buildOptions are those of the command's that a module carries.
func (b *Backend) buildOptions() (o spirv.BuildOptions) {
	s := b.Toolchain
	for option, isOn := range map[spirv.BuildOptions]bool{
		spirv.ExactDivision: s.ExactSqrt, spirv.DenormalsAreZero: s.DenormalsAreZero, spirv.UnsafeMath: s.UnsafeMath, spirv.FiniteOnly: s.FiniteOnly,
	} {
		if isOn {
			o |= option
		}
	}
	return o
}

// verifySPIRV checks a part of a program too.
func (b *Backend) verifySPIRV(m Module, module string) {
	if b.Environment != 0 {
		b.RunPass(&passes.CheckEnvironment{Environment: b.Environment}, m.Subject, "", module)
	}
	if b.NoVerify {
		return
	}
	route, hint := b.Tools.Route(), ""
	if route != toolchains.Native {
		hint = fmt.Sprintf("; if it is a built-in function, --spirv-route=%s lacks it, and another route may not", route)
	}
	b.checkSymbols(m, module, target.SPIRVFile, hint)
	Validate(b.Builder, m.Subject, module, Validation{
		Failure: fmt.Sprintf("--spirv-route=%s gave invalid SPIR-V; try another route or -O level, or keep it with --no-verify", route),
		Foreign: m.summary == "" || route != toolchains.Native,
	})
}

func configureSPIRV(b *Backend) pipeline.ClangFlags {
	flags := pipeline.ClangFlags{
		// The optimiser would turn a switch into a table in global memory, which OpenCL 1.2 lacks.
		Compile: []string{"-fno-jump-tables"},
		// Without the first, a plain pointer could lead only to private memory. Clang 19 warns of every atomic.
		Freestanding: []string{"-Xclang", "-fcuda-is-device", "-Wno-atomic-alignment"},
	}
	if b.Tools.Target.PointerBits == 64 { // as the host's are, whose layouts device code shares
		flags.OffloadLanguage, flags.Offload = "hip", []string{"--offload=spirv64", "-nogpulib", "--no-gpu-bundle-output", "-Wno-atomic-alignment"}
		if b.Floats.InexactDivision && b.Floats.InexactRoot {
			flags.Offload = append(flags.Offload, "-fno-hip-fp32-correctly-rounded-divide-sqrt")
		}
	}
	if route := b.Tools.Route(); route == toolchains.Translator { // the validator refuses all debug information that llvm-spirv writes
		flags.Compile = append(flags.Compile, "-g0")
	} else if route == toolchains.Native && !b.EmitLLVM && !slices.Contains(b.Args(command.FrontEnd).Strings(), "-fstrict-aliasing") {
		// Every stage would read these notes, the optimiser gain next to nothing by them, and the writer drop them.
		flags.Compile = append(flags.Compile, "-fno-strict-aliasing", "-Xclang", "-disable-lifetime-markers")
	}
	return flags
}

// RelaxedMath returns the command's options for unsafe and for finite mathematics.
func (b *Backend) RelaxedMath() spirv.BuildOptions {
	return b.buildOptions() & (spirv.UnsafeMath | spirv.FiniteOnly)
}

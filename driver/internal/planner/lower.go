package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs/supplement"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// A lowering is one module of IR on its way to an output.
type lowering struct {
	ir, subject string
	to          target.Format
	// whole is set for a finished program, which is held to having kernels and needing nothing.
	whole     bool
	libraries []string
	ptxFiles
}

// generate joins a module with the device libraries, and makes code of it.
func (p *planner) generate(l lowering) string {
	tc := p.tc
	if p.libraries == nil {
		p.libraries = p.deviceLibraries()
	}
	l.libraries = p.libraries
	pass := &passes.Prepare{
		Target: tc.Target, Whole: l.whole, Lower: true, Extensions: tc.Extensions(),
		SpecConstants: p.SpecConstants, RequiredSpecConstants: p.wantedOfIR,
		Errata: tc.Errata.Passes(), WaveSize: tc.WaveSize(), CodeObjectVersion: tc.CodeObjectVersion(), Runtime: p.Runtime,
		RefuseTraps:     tc.Target.Family == target.SPIRV && tc.Route() != toolchains.Native,
		ForSPIRVBackEnd: tc.Target.Family == target.SPIRV && tc.Route() == toolchains.Backend,
	}
	l.ir = p.pass(pass, l.subject, target.IR, append([]string{l.ir}, l.libraries...)...)
	if tc.Target.Family == target.NVPTX {
		l.ptxFiles = p.findNeeds(l.subject)
	}
	if p.writesSPIRV(l.to) {
		return p.translate(l)
	}
	l.libraries = p.slice(l)
	return p.lower(l)
}

// slice returns the libraries cut down to what the module needs, unless the user's own options
// link bitcode too, and so may need more.
func (p *planner) slice(l lowering) []string {
	linksBitcode := func(flag string) bool {
		return strings.Contains(flag, "link-builtin-bitcode") || strings.Contains(flag, "link-bitcode")
	}
	if len(l.libraries) == 0 || slices.ContainsFunc(p.BackEnd, linksBitcode) {
		return l.libraries
	}
	var sliced []string
	for _, library := range l.libraries {
		sliced = append(sliced, p.temp(l.subject, "from "+strings.TrimSuffix(stem(library), ".compile-supplement"), target.Bitcode.Extension()))
	}
	pass := &passes.Slice{}
	if p.tc.Errata.Has(errata.UnsetForLibrary) {
		pass.Without = []bitcode.Attribute{bitcode.NoUndef}
	}
	p.add(passes.Job(pass, l.subject, append([]string{l.ir}, l.libraries...), sliced...))
	return sliced
}

// deviceLibraries returns the files to link, and plans those that tricc compiles itself.
func (p *planner) deviceLibraries() []string {
	p.check(p.tc.LibrariesErr)
	var paths []string
	for _, file := range p.tc.Libraries.Files {
		switch source, isSupplement := supplement.Source(file.Supplement); {
		case isSupplement:
			paths = append(paths, p.run(p.tc.Supplement(), file.Supplement, "-"))
			job := p.lastJob()
			job.Stdin = p.constant(file.Supplement, target.OpenCLC.Extension(), source)
			job.Inputs, job.Reusable = []string{job.Stdin}, true
		case file.Linked:
			paths, p.found = append(paths, file.Path), append(p.found, file.Path)
			p.plan.Libraries = append(p.plan.Libraries, file.Path)
		}
	}
	return paths
}

// lower runs the toolchain's stages, and checks what each of them writes.
func (p *planner) lower(l lowering) string {
	stages, err := p.tc.Lower(p.ctx, toolchains.Lowering{
		To: l.to, Libraries: l.libraries, Optimise: p.Optimise,
		Flags: p.BackEnd, LinkerFlags: p.Linker, PtxasFlags: p.Ptxas,
	})
	p.check(err)
	path := l.ir
	for i, stage := range stages {
		if stage.Out == target.Cubin {
			path = p.pass(&passes.FixFileTimes{}, l.subject, target.PTX, path)
		}
		if stage.Paused != nil {
			path = p.generatePTX(l, stage, path)
		} else {
			path = p.run(stage, l.subject, path)
		}
		if p.tc.Target.Family == target.AMDGPU {
			p.lastJob().Hint = localMemoryHint()
		}
		path = p.mend(l, path, stage.Out)
		// The linker and ptxas would name an undefined symbol too, but not the kernel that needs it.
		if i == len(stages)-1 || stage.Out == target.Object || stage.Out == target.PTX {
			p.verify(l, path, stage.Out)
		}
	}
	return path
}

// localMemoryHint gives the cure for a limit that AMD's code generator checks, since only it knows
// what the kernel reaches and what it has moved there itself.
func localMemoryHint() plan.Hint {
	return plan.Hint{
		Symptoms: []string{"local memory (", "local memory limit exceeded"},
		Text:     "that limit is the processor's, for a whole work-group; make the local arrays smaller, or keep some in a buffer",
	}
}

// mend runs the passes that a code generator's output needs, and returns the last one's.
func (p *planner) mend(l lowering, path string, format target.Format) string {
	switch format {
	case target.SPIRVFile:
		if options := p.buildOptions(); options != 0 {
			path = p.pass(&passes.AddBuildOptions{Options: options}, l.subject, format, path)
		}
	case target.MachineIR:
		path = p.pass(&passes.Resume{Target: p.tc.Target, Errata: p.tc.Errata.Passes(), Optimised: p.Optimise}, l.subject, target.IR, path)
	case target.PTX:
		path = p.finishPTX(l, path)
	}
	return path
}

func (p *planner) verify(l lowering, path string, format target.Format) {
	if format == target.SPIRVFile && p.Environment != 0 {
		p.add(passes.Job(&passes.CheckEnvironment{Environment: p.Environment}, l.subject, []string{path}))
	}
	if p.NoVerify || !l.whole && format != target.SPIRVFile {
		return
	}
	pass := &passes.Verify{Format: format, Partial: !l.whole, Cure: p.cureForUndefined()}
	pass.NewestSPIRV, _ = p.tc.Target.Triple.SPIRVVersion()
	inputs := []string{path}
	if l.ir != "" {
		inputs = append(inputs, l.ir)
	}
	p.add(passes.Job(pass, l.subject, inputs))
	if format == target.SPIRVFile {
		p.validateSPIRV(l.subject, path, l.ir != "" && p.writesSPIRV(format))
	}
}

func (p *planner) cureForUndefined() string {
	const define = passes.DefineIt
	switch {
	case p.Toolchain.NoLibraries:
		return define + ", or leave out -nogpulib"
	case p.writesSPIRV(target.SPIRVFile):
		return define
	case p.tc.Target.Family == target.SPIRV:
		return fmt.Sprintf("%s; if it is a built-in function, --spirv-route=%s lacks it, and another route may not", define, p.tc.Route())
	}
	return define + "; if it is a built-in function, the device libraries lack it (`tricc libs` lists them)"
}

package planner

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
)

// isLibrary reports a link that gives a library whatever its inputs hold.
func (p *planner) isLibrary() bool {
	promised := target.FormatOf(p.Output)
	return p.Library || p.Shared && promised == p.backend.Object && !slices.Contains(p.Tools.Target.Family.Artifacts(), promised)
}

// library plans -r: one object that keeps the exports of all inputs, and may have imports.
func (p *planner) library(inputs []Input) {
	format := p.backend.Object
	output := p.libraryPath(format)
	p.checkName(output, format)
	p.warnOfUnusedFlags(format)
	switch {
	case inputs[0].isShader():
		p.Check(errors.New("a shader takes no library; #include the code that it shares"))
	case p.EmitLLVM && format != target.Bitcode:
		p.Check(fmt.Errorf("a library for %s is %s; leave out -emit-llvm, or use --target=spir64 for portable bitcode", p.Tools.Target, format))
	case !slices.ContainsFunc(inputs, func(in Input) bool { return in.need == passes.Always }):
		p.Check(errors.New("a library takes from archives and -l only what its other inputs need; name a source or object, or put -Wl,--whole-archive first"))
	default:
		library := p.join(inputs, output)
		if library.Format == target.IR {
			library.Path = p.assemble(library.Path, output)
		}
		p.deliverOne(format, library.Path, output)
	}
}

// join returns one module, of SPIR-V or of IR, with the exports of all inputs.
func (p *planner) join(inputs []Input, output string) pipeline.File {
	p.forLibrary = true
	defer func() { p.forLibrary = false }()
	if format := p.backend.Object; format == target.SPIRVFile {
		return pipeline.File{Format: format, Path: p.linkAndLower(inputs, backend.Module{Subject: output, To: format}, output)}
	}
	ir, _ := p.selectInputs(inputs, output)
	prepare := p.prepareOptions()
	prepare.Binding = p.binding("")
	return pipeline.File{Format: target.IR, Path: p.RunPass(prepare, output, target.IR, p.linkIR(ir, output))}
}

// libraryPath returns the place of a library. In a folder for several targets, that is where -l looks for it.
func (p *planner) libraryPath(format target.Format) string {
	if p.Label == "" && p.Output != "" {
		return p.Output
	}
	name := "lib" + strings.TrimPrefix(pipeline.Stem(p.firstName()), "lib")
	if p.Output != "" {
		name = p.Output
		if target.FormatOf(name) != "" {
			name = pipeline.Stem(name)
		}
	}
	if p.Label == "" {
		return name + format.Extension()
	}
	t, processor := p.Tools.Target, p.Label
	if t.Processor.Name == "" || p.request.AnyProcessor {
		processor = ""
	}
	return p.inOutputDir(filepath.Join(libs.TripleFolder(t.Triple), processor, name+format.Extension()))
}

// mayBeLibrary reports a -shared whose output has a name that would also suit a library.
func (p *planner) mayBeLibrary(inputs []Input) bool {
	promised := target.FormatOf(cmp.Or(p.Output, p.Tools.Target.Family.Artifacts()[0].Extension()))
	return p.Shared && p.Label == "" && !inputs[0].isShader() &&
		(promised == p.backend.Object || !slices.Contains(p.Tools.Target.Family.Artifacts(), promised))
}

// shared plans -shared, which gives the artifact if there is a kernel, and else the library. Only the
// compiler can tell which, so the plan has both ways.
func (p *planner) shared(inputs []Input, m backend.Module, output string) string {
	module := p.join(inputs, output)
	kernels := p.Temp(output, "kernels", ".txt")
	p.Add(passes.Job(&passes.ListKernels{Format: module.Format, Note: p.processorNote()}, output, []string{module.Path}, kernels))
	first := len(p.Plan.Jobs)
	module.Name = m.Subject
	artifact := p.linkAndLower([]Input{{File: module}}, m, output)
	p.OnlyIf(kernels, first)
	p.NeedsProcessor = false // only the list of kernels can tell

	// Shared libraries take in those that they depend on, so a program may meet one definition in several.
	last := pipeline.Pass(&passes.LinkSPIRV{Triple: p.Tools.Target.Triple, Names: []string{output}, Partial: true, Weak: true}, module.Format)
	if module.Format == target.IR {
		last, module.Path = p.LLVMLink(target.Bitcode), p.RunPass(&passes.Prepare{Weak: true}, output, target.IR, module.Path)
	}
	last.Unless = artifact
	return p.Run(last, output, module.Path)
}

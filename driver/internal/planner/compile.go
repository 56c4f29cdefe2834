package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/frontend"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/transform"
)

// eachInput plans the modes that make one output from each input.
func (p *planner) eachInput() {
	var inputs []Input
	for _, in := range p.request.Files {
		switch {
		case in.Library != "":
		case in.isSource(), p.Mode <= command.Assembly && in.Format != target.Archive:
			inputs = append(inputs, in)
		default:
			p.Warn(in.Name + " is unused, as nothing is linked")
		}
	}
	if len(inputs) == 0 {
		p.Check(errors.New("no input file suits this mode; name a source"))
	}
	if len(inputs) > 1 && p.Output != "" && p.Mode != command.CheckSyntax {
		p.Check(fmt.Errorf("-o names one file, but this mode writes one for each of the %d inputs; leave -o out, or link them by leaving out -c and -S", len(inputs)))
	}
	for _, in := range inputs {
		if p.Mode <= command.Assembly {
			p.compile(in)
		} else {
			p.scan(in)
		}
	}
}

// scan plans the modes that generate no code.
func (p *planner) scan(in Input) {
	object := pipeline.Stem(in.Name) + target.Object.Extension()
	action := frontend.Preprocess
	if p.Mode == command.CheckSyntax {
		action = frontend.CheckSyntax
	}
	written := p.frontEnd(action, in, false, object)
	if p.Mode == command.ListDependencies {
		p.publishRule(object, cmp.Or(p.Dependencies.File, p.Output, plan.Stdout), []Input{in})
		return
	}
	p.publishDependencies(cmp.Or(p.Output, object), in)
	if p.Mode == command.Preprocess {
		p.publish(written, cmp.Or(p.Output, plan.Stdout))
	}
}

// compile plans -c and -S for one input.
func (p *planner) compile(in Input) {
	p.checkTarget(in)
	if p.Artifact != "" {
		p.compileArtifact(in)
		return
	}
	if p.isDeviceOnly(in) {
		p.compileDeviceOnly(in)
		return
	}
	p.checkOneOutput()
	if in.isMachineCode() {
		p.assembleOnly(in)
		return
	}
	format, extension := p.unlinkedFormat()
	output := p.outputFor(in.Name, extension)
	p.checkName(output, format)
	if p.linksAsSPIRV(in) && !in.isSource() && !p.EmitLLVM && !p.LTO {
		p.Check(fmt.Errorf("%s is already an object; leave out -c and -S to link it", in.Name))
		return
	}

	written := p.compileAlone(in, backend.Module{Subject: in.Name, To: format}, output)
	p.publishDependencies(output, in)
	p.publish(written, output)
}

// compileAlone takes one input to the format that a module asks for.
func (p *planner) compileAlone(in Input, m backend.Module, output string) string {
	switch {
	case m.To == target.Bitcode && !p.EmitLLVM:
		// The link optimises, once it knows what the kernels use.
		return p.assemble(p.prepareInput(in, output), in.Name)
	case m.To == target.Bitcode, m.To == target.IR:
		m.Path = p.prepareInput(in, output)
		return p.optimise(m)
	}
	m.Path, m.AsWritten = p.codeOf(in, m.Whole, output), p.areAsWritten(in)
	if code := in.code(); code == language.ShaderSPIRV || code.IsMachineCode() {
		return p.backend.Finish(p.backend, m)
	}
	return p.backend.Lower(p.backend, m)
}

// assemble turns IR into bitcode.
func (p *planner) assemble(ir, subject string) string {
	step := p.LLVMLink(target.Bitcode)
	if compiler := p.Tools.Compiler; transform.KnowsBitcode(compiler.Version) {
		step.Unless = p.RunPass(&passes.WriteBitcode{LLVM: compiler.Major}, subject, target.Bitcode, ir)
	} else {
		step.Piped = "-"
	}
	return p.Run(step, subject, ir)
}

// unlinkedFormat returns what -c or -S writes, and the extension that clang would give it.
func (p *planner) unlinkedFormat() (target.Format, string) {
	switch {
	case p.Mode == command.Assembly && (p.EmitLLVM || p.LTO || p.backend.Assembly == target.IR):
		return target.IR, target.IR.Extension()
	case p.Mode == command.Assembly:
		return p.backend.Assembly, target.Assembly.Extension()
	case p.EmitLLVM:
		return target.Bitcode, target.Bitcode.Extension()
	case p.LTO:
		return target.Bitcode, target.Object.Extension()
	}
	return p.backend.Object, target.Object.Extension()
}

// codeOf returns what a source's language produces, machine code as it is, and any other input as IR in the layout of the chosen compiler.
func (p *planner) codeOf(in Input, alone bool, output string) string {
	if in.isSource() {
		return p.frontEnd(frontend.Compile, in, alone, output)
	}
	if in.isMachineCode() {
		return p.PathOf(in.File)
	}
	return p.importIR(in)
}

func (p *planner) frontEnd(action frontend.Action, in Input, alone bool, output string) string {
	return frontend.Run(p.Builder, action, p.source(in, alone, output))
}

func (p *planner) source(in Input, alone bool, output string) frontend.Source {
	return frontend.Source{File: p.withInstances(in), Output: output, Alone: alone, Processor: in.needs.Processor, Relocatable: p.isRelocatable(), HeaderCopies: p.request.HeaderCopies}
}

func (p *planner) isRelocatable() bool {
	isCompiled := func(in Input) bool { return !in.isSource() && in.Format != target.SPIRVFile }
	return p.Mode == command.Object && !p.EmitLLVM || p.Mode == command.Link && (p.forLibrary || slices.ContainsFunc(p.request.Files, isCompiled))
}

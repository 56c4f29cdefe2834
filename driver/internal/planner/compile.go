package planner

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// compile plans -c and -S for one input.
func (p *planner) compile(in Input) {
	p.checkInput(in)
	format, extension := p.unlinkedFormat()
	output := p.outputFor(in.Name, extension)
	p.check(p.checkName(output, format))

	ir := p.toIR(in, false, output)
	var written string
	switch {
	case format == target.Bitcode && !p.EmitLLVM:
		// The link optimises, once it knows what the kernels use.
		written = p.merge(target.Bitcode, in.Name, p.prepareForLink(ir, in.Name))
	case format == target.Bitcode, format == target.IR:
		written = p.lower(lowering{ir: p.prepareForLink(ir, in.Name), subject: in.Name, to: format})
	default:
		written = p.generate(lowering{ir: ir, subject: in.Name, to: format})
	}
	p.publishDependencies(output, in)
	p.publish(written, output)
}

// unlinkedFormat returns what -c or -S writes, and the extension that clang would give it.
func (p *planner) unlinkedFormat() (target.Format, string) {
	family := p.tc.Target.Family
	switch {
	case p.Mode == command.Assembly && (p.EmitLLVM || p.LTO || family == target.SPIR):
		return target.IR, target.IR.Extension()
	case p.Mode == command.Assembly && family == target.NVPTX:
		return target.PTX, target.Assembly.Extension()
	case p.Mode == command.Assembly:
		return target.Assembly, target.Assembly.Extension()
	case p.EmitLLVM:
		return target.Bitcode, target.Bitcode.Extension()
	case family == target.SPIRV && !p.LTO:
		return target.SPIRVFile, target.Object.Extension()
	}
	return target.Bitcode, target.Object.Extension()
}

// toIR returns an input as text in the layout of the chosen compiler.
func (p *planner) toIR(in Input, alone bool, output string) string {
	switch {
	case command.IsCFamily(in.Format):
		p.refuseProgram(in)
		ir := p.frontEnd(p.tc.Compile, in, alone, output)
		return p.pass(&passes.Normalize{Target: p.tc.Target, Language: in.Format}, in.Name, target.IR, ir)
	case in.isSource():
		return p.frontEnd(p.tc.Compile, in, alone, output)
	case in.Format == target.SPIRVFile && p.tc.Target.Family == target.SPIRV && !p.EmitLLVM && !p.LTO:
		p.check(fmt.Errorf("%s is already an object; leave out -c and -S to link it", in.Name))
	}
	return p.importIR(in)
}

// refuseProgram sees the wish for a host program in a source with a main function and an output
// with a program's name. With any other name, the host's part of the source is just left out.
func (p *planner) refuseProgram(in Input) {
	if p.Mode != command.Link || p.Output == "" || p.Offload.Packs() || p.isStream(p.Output) || !slices.Contains([]string{"", ".out", ".exe"}, filepath.Ext(p.Output)) {
		return
	}
	text := in.Data
	if text == nil {
		text, _ = os.ReadFile(place.In(p.Dir, in.Path)) // the compiler reports a failure
	}
	if regexp.MustCompile(`(?m)^\s*int\s+main\s*\(`).Match(text) {
		p.check(fmt.Errorf("%s has a main function and %s is a name for a program, but %s\n  for just the kernels, use -o %s",
			in.Name, p.Output, command.OnlyDeviceCode, stem(p.Output)+p.tc.Target.Family.Artifacts()[0].Extension()))
	}
}

func (p *planner) merge(to target.Format, subject string, inputs ...string) string {
	stage, err := p.tc.Merge(p.ctx, to)
	p.check(err)
	return p.run(stage, subject, inputs...)
}

// prepareForLink readies IR that other modules will join.
func (p *planner) prepareForLink(ir, subject string) string {
	pass := &passes.Prepare{}
	if p.Mode != command.Link { // a link sets them once, for all its modules
		pass.SpecConstants = p.SpecConstants
	}
	if p.EmitLLVM || p.LTO && p.Mode == command.Assembly { // the optimiser comes before the link
		pass.Target, pass.Runtime, pass.Errata = p.tc.Target, p.Runtime, p.tc.Errata.Passes()
	}
	return p.pass(pass, subject, target.IR, ir)
}

// checkInput refuses compiled code that is for another target, or that the compiler cannot read.
func (p *planner) checkInput(in Input) {
	if compiler := p.tc.Compiler; in.LLVM > compiler.Major {
		p.check(fmt.Errorf("%s was written by LLVM %d, which %s cannot read; compile it again, or set TRICC_CLANG to clang-%d", in.Name, in.LLVM, compiler, in.LLVM))
	}
	if in.Triple != "" && !suits(in.Triple, p.tc.Target) && !p.needsRetargeting(in) {
		p.check(fmt.Errorf("%s is %s for %s, but the target is %s; build both for the same target", in.Name, in.Format, in.Triple, p.tc.Target.Triple))
	}
}

// suits reports whether code for a triple has the target's address spaces and conventions.
func suits(triple string, t target.Target) bool {
	resolved, err := triples.Resolve(triple)
	theirs := resolved.Triple
	if err != nil {
		theirs, _ = triples.Parse(triple)
	}
	family, _ := target.FamilyOf(theirs)
	if portable := func(f target.Family) bool { return f == target.SPIR || f == target.SPIRV }; portable(family) && portable(t.Family) {
		other, err := target.Resolve(target.Query{Triple: theirs})
		return err == nil && other.PointerBits == t.PointerBits
	}
	return family == t.Family && theirs.Arch == t.Triple.Arch && (family != target.AMDGPU || theirs.OS == t.Triple.OS)
}

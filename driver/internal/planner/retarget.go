package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/retarget"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/triples"
)

// AdoptOptions sets the command to choose device libraries that suit the inputs which are already compiled.
// SPIR-V says how it was; other such code gets those that suit the strictest options.
func (r Request) AdoptOptions(t target.Target) {
	exact := spirv.ExactDivision.Words()[0]
	var shared []string
	for i, in := range r.Files {
		if !in.isSource() && in.Format != target.SPIRVFile || slices.Contains(in.buildOptions, exact) {
			r.Toolchain.ExactSqrt = true
		}
		if i == 0 {
			shared = slices.Clone(in.buildOptions)
		}
		shared = slices.DeleteFunc(shared, func(option string) bool { return option == exact || !slices.Contains(in.buildOptions, option) })
	}
	if t.Family != target.SPIRV {
		r.Assume(shared)
	}
}

// needsRetargeting reports portable code on its way to a GPU's own target.
func (p *planner) needsRetargeting(in Input) bool {
	resolved, err := triples.Resolve(in.Triple)
	if err != nil {
		resolved.Triple, _ = triples.Parse(in.Triple)
	}
	from, _ := target.Resolve(target.Query{Triple: resolved.Triple})
	return retarget.Possible(from, p.tc.Target)
}

// needsTranslation reports compiled code that none of the target's linkers takes as it is.
func (p *planner) needsTranslation(in Input) bool {
	return in.Format == target.SPIRVFile && p.tc.Target.Family != target.SPIRV || p.needsRetargeting(in)
}

// importIR returns compiled code as IR for the target.
func (p *planner) importIR(in Input) string {
	var ir string
	if in.Format == target.SPIRVFile {
		// The libraries' setting will not do: it is also on for any other compiled input.
		exact := slices.Contains(p.BackEnd, spirv.ExactDivision.Words()[0])
		ir = p.pass(&passes.ReadSPIRV{LLVM: p.tc.Compiler.Major, ExactDivision: exact}, in.Name, target.IR, p.specialized(in))
	} else {
		ir = p.merge(target.IR, in.Name, p.pathOf(in))
	}
	if !p.needsRetargeting(in) {
		return ir
	}
	return p.pass(&passes.Retarget{Target: p.tc.Target}, in.Name, target.IR, ir, p.compileModel())
}

// compileModel has the compiler show how it would have compiled a source in the input's place.
func (p *planner) compileModel() string {
	if p.model != "" {
		return p.model
	}
	const name, standard = "model", "CL2.0"
	source := p.source(Input{Format: target.OpenCLC}, false)
	source.Standard, source.Flags = standard, slices.Concat(p.BackEnd, []string{"-cl-std=" + standard, "-w", "-g0"})
	stage, err := p.tc.Compile(source)
	p.check(err)
	p.model = p.run(stage, name, "-")
	job := p.lastJob()
	job.Stdin = p.constant(name, target.OpenCLC.Extension(), []byte(retarget.ModelSource))
	job.Inputs, job.Reusable = []string{job.Stdin}, job.Opaque == ""
	return p.model
}

// specialized returns where a job finds an input, with those of the --spec-const values that SPIR-V has a place for.
func (p *planner) specialized(in Input) string {
	values := maps.Clone(p.SpecConstants)
	maps.DeleteFunc(values, func(id uint32, _ string) bool { return !slices.Contains(in.specConstants, id) })
	if len(values) == 0 {
		return p.pathOf(in)
	}
	return p.pass(&passes.Specialize{Values: values}, in.Name, target.SPIRVFile, p.pathOf(in))
}

// requireConstants sees to it that each --spec-const of a link sets something.
func (p *planner) requireConstants(units []Input) {
	for _, id := range slices.Sorted(maps.Keys(p.SpecConstants)) {
		if !slices.ContainsFunc(units, func(in Input) bool { return slices.Contains(in.specConstants, id) }) {
			p.wantedOfIR = append(p.wantedOfIR, id)
		}
	}
	if len(p.wantedOfIR) > 0 && !slices.ContainsFunc(units, func(in Input) bool { return in.Format != target.SPIRVFile }) {
		p.check(fmt.Errorf("no input has specialisation constant %d; `tricc inspect` lists those of a module", p.wantedOfIR[0]))
	}
}

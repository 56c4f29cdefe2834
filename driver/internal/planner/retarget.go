package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/frontend"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/retarget"
	"github.com/tricc/tricc/target/spirv"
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
	if !r.BackEnd(t).Takes(language.KernelSPIRV) {
		r.Assume(shared)
	}
}

// needsRetargeting reports portable code on its way to a GPU's own target.
func (p *planner) needsRetargeting(in Input) bool {
	from, _ := target.Resolve(target.Query{Triple: in.triple()})
	return retarget.Possible(from, p.Tools.Target)
}

// linksAsSPIRV reports an input whose code is SPIR-V, and is linked as it is. One that imports
// instructions as functions is read and written again, unless that would cost it its specialisation constants.
func (p *planner) linksAsSPIRV(in Input) bool {
	return in.code() != language.LLVM && p.backend.Takes(in.code()) && (!in.importsInstructions || len(in.specConstants) > 0)
}

// importIR returns compiled code as IR for the target.
func (p *planner) importIR(in Input) string {
	var ir string
	if in.Format == target.SPIRVFile {
		// The libraries' setting will not do: it is also on for any other compiled input.
		exact := slices.Contains(p.Args(command.BackEnd).Strings(), spirv.ExactDivision.Words()[0])
		read := &passes.ReadSPIRV{LLVM: p.Tools.Compiler.Major, ExactDivision: exact, Relaxed: p.backend.RelaxedMath()}
		ir = p.RunPass(read, in.Name, target.IR, p.specialized(in))
	} else {
		g := group{names: []string{in.Name}, paths: []string{p.PathOf(in.File)}}
		p.noteCompiled(&g, in)
		ir = p.merge(g, in.Name)
	}
	if !p.needsRetargeting(in) {
		return ir
	}
	if p.model == "" {
		p.model = frontend.Model(p.Builder, p.isRelocatable())
	}
	return p.RunPass(&passes.Retarget{Target: p.Tools.Target}, in.Name, target.IR, ir, p.model)
}

// specialized returns where a job finds an input, with those of the --spec-const values that SPIR-V has a place for.
func (p *planner) specialized(in Input) string {
	values := maps.Clone(p.SpecConstants)
	maps.DeleteFunc(values, func(id uint32, _ string) bool { return !slices.Contains(in.specConstants, id) })
	if len(values) == 0 {
		return p.PathOf(in.File)
	}
	return p.RunPass(&passes.Specialize{Values: values}, in.Name, target.SPIRVFile, p.PathOf(in.File))
}

// requireConstants sees to it that each --spec-const of a link sets something.
func (p *planner) requireConstants(inputs []Input) {
	for _, id := range slices.Sorted(maps.Keys(p.SpecConstants)) {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return slices.Contains(in.specConstants, id) }) {
			p.backend.RequiredConstants = append(p.backend.RequiredConstants, id)
		}
	}
	if len(p.backend.RequiredConstants) > 0 && !slices.ContainsFunc(inputs, func(in Input) bool { return in.Format != target.SPIRVFile }) {
		p.Check(fmt.Errorf("no input has specialisation constant %d; `tricc inspect` lists those of a module", p.backend.RequiredConstants[0]))
	}
}

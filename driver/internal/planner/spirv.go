package planner

import (
	"context"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/toolchains"
)

// writesSPIRV reports whether tricc's own writer makes a format.
func (p *planner) writesSPIRV(format target.Format) bool {
	return p.tc.Target.Family == target.SPIRV && p.tc.Route() == toolchains.Native && (format == target.SPIRVFile || format == target.Assembly)
}

// translate plans the way through tricc's own writer.
func (p *planner) translate(l lowering) string {
	ir := l.ir
	if p.Optimise {
		ir = p.lower(lowering{ir: ir, subject: l.subject, to: target.IR})
	}
	module := p.pass(&passes.Translate{Triple: p.tc.Target.Triple, Whole: l.whole, Options: p.buildOptions() & (spirv.UnsafeMath | spirv.FiniteOnly)}, l.subject, target.SPIRVFile, ir)
	p.verify(l, module, target.SPIRVFile)
	if l.to == target.Assembly {
		return p.pass(&passes.Disassemble{}, l.subject, l.to, module)
	}
	return module
}

// buildOptions are those of the command's that a module carries.
func (p *planner) buildOptions() (o spirv.BuildOptions) {
	s := p.Toolchain
	for option, isOn := range map[spirv.BuildOptions]bool{
		spirv.ExactDivision: s.ExactSqrt, spirv.DenormalsAreZero: s.DenormalsAreZero, spirv.UnsafeMath: s.UnsafeMath, spirv.FiniteOnly: s.FiniteOnly,
	} {
		if isOn {
			o |= option
		}
	}
	return o
}

// linkSPIRV plans a link in which some of the objects are SPIR-V already. The rest become one more.
func (p *planner) linkSPIRV(groups [kinds]group, output string) string {
	var compiled group
	if g := groups[kindIR]; g.paths != nil {
		ir, name := g.paths[0], strings.Join(g.names, ", ")
		if len(g.paths) > 1 || g.lists != nil || !g.compiled {
			ir = p.mergeIR(g, output)
		}
		compiled = group{names: []string{name}, paths: []string{p.generate(lowering{ir: ir, subject: g.names[0], to: target.SPIRVFile})}}
	}
	module := p.mergeSPIRV(&passes.LinkSPIRV{Triple: p.tc.Target.Triple, Partial: p.NoVerify}, groups[kindSPIRV], compiled, output)
	p.verify(lowering{subject: output, whole: true}, module, target.SPIRVFile)
	return module
}

// Validation returns a plan that only checks a module. It has no jobs without a validator.
func Validation(ctx context.Context, tc *toolchains.Toolchain, subject string, module []byte) *plan.Plan {
	p := &New(ctx, Request{Command: &command.Command{}}).p
	p.tc = tc
	if p.validateSPIRV(subject, p.constant("module", target.SPIRVFile.Extension(), module), false); p.plan.Jobs != nil {
		p.lastJob().Failure = "the module is not valid; check the inputs, or keep it with --no-verify"
	}
	return &p.plan
}

// validateSPIRV needs to know if tricc wrote the whole module, which then raises no false alarm.
func (p *planner) validateSPIRV(subject, path string, own bool) {
	stage, err := p.tc.ValidateSPIRV(p.ctx)
	if err != nil {
		return // it is used where it is installed
	}
	faults := p.tc.ErrataOf(map[errata.Tool]int{errata.SPIRVVal: stage.Tool.Major()})
	p.noteErrata(faults)
	if faults.Has(errata.ValidatorPrintf) && !own {
		// This check's failure must stop what reads the module itself.
		masked := p.pass(&passes.MaskPrintf{}, subject, target.SPIRVFile, path)
		p.run(stage, subject, masked)
		p.lastJob().Inputs = append(p.lastJob().Inputs, path)
		return
	}
	p.run(stage, subject, path)
}

package planner

import (
	"fmt"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/frontend"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/transform"
)

// leavesLink reports a command whose IR is kept for a later link.
func (p *planner) leavesLink() bool {
	return p.Mode == command.Object || p.Mode == command.Assembly && (p.EmitLLVM || p.LTO) || p.forLibrary
}

// isForTriple reports a command whose IR is to suit every processor of its triple.
func (p *planner) isForTriple() bool { return p.request.AnyProcessor && p.leavesLink() }

// prepareInput compiles or imports an input, and readies its IR for other modules to join. It writes the module's
// summary too, if that has a path.
func (p *planner) prepareInput(in Input, output string, summary ...string) string {
	files, pass := []string{p.codeOf(in, false, output)}, p.prepareOptions()
	pass.AsWritten = p.areAsWritten(in)
	// Other inputs say themselves what they were compiled for.
	if in.isSource() || p.needsRetargeting(in) {
		pass.Binding = p.binding(in.Name)
	}
	if pass.Binding.StandIn && in.isSource() {
		files = append(files, frontend.ProcessorMacro(p.Builder, p.source(in, false, output), files[0]))
	}
	step := pipeline.Pass(pass, target.IR)
	step.Outputs = summary
	return p.Run(step, in.Name, files...)
}

// areAsWritten reports sources in OpenCL whose sub-group functions tricc lowers itself.
func (p *planner) areAsWritten(inputs ...Input) bool {
	family := p.Tools.Target.Family
	return (family == target.AMDGPU || family == target.NVPTX || family == target.Vulkan) &&
		xslices.All(inputs, func(in Input) bool { return language.Of(in.Format).FrontEnd == language.OpenCL })
}

func (p *planner) prepareOptions() *passes.Prepare {
	pass := &passes.Prepare{Dump: p.DumpPasses}
	if p.Mode != command.Link || p.forLibrary { // a link sets them once, for all its modules
		pass.SpecConstants = p.SpecConstants
	}
	if p.Mode != command.Link && (p.EmitLLVM || (p.LTO || p.DeviceOnly) && p.Mode == command.Assembly) { // the optimiser comes before the link
		pass.Target, pass.Runtime, pass.Errata = p.Tools.Target.OfIR(), p.Runtime, p.Tools.Errata.Passes()
	}
	return pass
}

// optimise plans the optimiser for IR that is kept. A function that suits any processor would take the command's.
func (p *planner) optimise(m backend.Module) string {
	if p.isForTriple() {
		defer func(own []string) { p.Clang.Processor = own }(p.Clang.Processor)
		p.Clang.Processor = nil
	}
	return p.backend.RunOptimiser(m, m.To)
}

// binding is zero unless IR for some processor is kept.
func (p *planner) binding(source string) transform.Binding {
	if !p.leavesLink() || p.Tools.Target.Processor.Name == "" {
		return transform.Binding{}
	}
	b := transform.Binding{Target: p.Tools.Target, WaveSize: p.Tools.WaveSize(), Source: source, StandIn: p.isForTriple()}
	if b.StandIn {
		b.WaveSize = p.Toolchain.WaveSize
	}
	return b
}

// processorNote is for code that is generated for a processor which the user did not choose.
func (p *planner) processorNote() string {
	if !p.request.AnyProcessor {
		return ""
	}
	return DefaultProcessorNote(p.Tools.Target)
}

// DefaultProcessorNote says that a target's processor is only the default.
func DefaultProcessorNote(t target.Target) string {
	return fmt.Sprintf("no processor was named, so this is for %s; choose one with -mcpu=", t.TargetID())
}

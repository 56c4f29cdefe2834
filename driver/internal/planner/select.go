package planner

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/transform"
)

// A group holds the inputs that one linker joins.
type group struct {
	names, paths []string
	// lists are response files with those of the paths that are needed, or nil if all are. IR has one
	// for each batch.
	lists []string
	// hasForeign is set if any input was compiled earlier, and so may once have been SPIR-V.
	// hasOpaque is set if one is just as the reader of SPIR-V wrote it.
	hasForeign, hasOpaque bool
	// hasBitcode is set if any is bitcode, and needsLLVM if any is code that LLVM has yet to check or to bring up to date.
	hasBitcode, needsLLVM bool
}

// noteCompiled takes account of bitcode or IR that is linked as it is.
func (p *planner) noteCompiled(g *group, in Input) {
	isOwn := in.Format == target.Bitcode && in.LLVM == p.Tools.Compiler.Major && transform.KnowsBitcode(p.Tools.Compiler.Version)
	g.hasBitcode, g.needsLLVM = g.hasBitcode || isOwn, g.needsLLVM || !isOwn
}

// batch is the most modules for one run of llvm-link, which goes through all that it has so far for each.
const batch = 256

// selectInputs compiles the sources of a link, and plans the choice of the inputs that it needs.
// The second group has the code that is past IR: SPIR-V, or machine code.
func (p *planner) selectInputs(inputs []Input, output string) (ir, native group) {
	selection := &passes.Select{}
	var paths, summaries, lists []string
	for _, in := range inputs {
		input, g := passes.LinkInput{Name: in.Name, Format: target.IR, Need: in.need, List: 1 + len(ir.paths)/batch}, &ir
		var path string
		switch {
		case in.isMachineCode():
			input.Format, input.List, g, path = target.Object, 0, &native, p.codeOf(in, false, output)
		case in.isSource(), p.forLibrary && p.needsRetargeting(in):
			summary := p.Temp(in.Name, "symbols", ".json")
			path = p.prepareInput(in, output, summary)
			input.Summary, summaries = len(inputs)+len(summaries), append(summaries, summary)
		case p.linksAsSPIRV(in):
			input.Format, input.List, g, path = in.Format, 0, &native, p.specialized(in)
		case in.Format == target.SPIRVFile, p.needsRetargeting(in):
			path, g.hasOpaque = p.importIR(in), g.hasOpaque || !p.needsRetargeting(in)
		default:
			input.Format, path = in.Format, p.PathOf(in.File)
			p.noteCompiled(g, in)
		}
		selection.Inputs, paths = append(selection.Inputs, input), append(paths, path)
		g.names, g.paths, g.hasForeign = append(g.names, in.Name), append(g.paths, path), g.hasForeign || !in.isSource()
	}
	if slices.ContainsFunc(inputs, func(in Input) bool { return in.need != passes.Always || in.isMachineCode() }) {
		for range 1 + (len(ir.paths)+batch-1)/batch {
			lists = append(lists, p.Temp(output, "select", ".rsp"))
		}
		native.lists, ir.lists = lists[:1], lists[1:]
	}
	p.Add(passes.Job(selection, output, append(paths, summaries...), lists...))
	return ir, native
}

// linkIR links a group into one module of IR.
func (p *planner) linkIR(g group, output string) string {
	merged := p.merge(g, output)
	if g.hasForeign {
		return p.RunPass(&passes.Reconcile{}, output, target.IR, merged)
	}
	return merged
}

// merge plans tricc's own linker, or LLVM's. Only reading all of some bitcode can tell which it needs, so then the plan has both.
func (p *planner) merge(g group, output string) (merged string) {
	if !g.needsLLVM {
		link := &passes.LinkIR{Names: g.names, Typed: p.Tools.Errata.Has(errata.TypedPointers) && !g.hasOpaque}
		if g.hasBitcode {
			link.LLVM = p.Tools.Compiler.Major
		}
		merged = p.RunPass(link, output, target.IR, slices.Concat(g.paths, g.lists)...)
	}
	if !g.needsLLVM && !g.hasBitcode {
		return merged
	}
	step := p.LLVMLink(target.IR)
	step.Unless = merged
	return p.mergeWithLLVM(step, g, output)
}

func (p *planner) mergeWithLLVM(step pipeline.Step, g group, output string) string {
	var first []string
	switch {
	case g.hasOpaque:
		// LLVM 15 takes its kind of pointers from the first module, and can make only typed ones opaque.
		first = []string{p.Constant("opaque", target.IR.Extension(), []byte("declare void @tricc.opaque(ptr)\n"))}
	case g.lists != nil:
		// The list may be empty, and llvm-link wants an input.
		first = []string{p.Constant("empty", target.IR.Extension(), nil)}
	}
	var parts []string
	for paths := range slices.Chunk(g.paths, batch) {
		link := step
		if g.lists != nil {
			list := g.lists[len(parts)]
			link.Trailing, link.Inputs, paths = plan.Words{{Prefix: "@", Value: list, Role: plan.InputFile}}, append([]string{list}, paths...), nil
		}
		parts = append(parts, p.Run(link, output, slices.Concat(first, paths)...))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.Run(step, output, slices.Concat(first, parts)...)
}

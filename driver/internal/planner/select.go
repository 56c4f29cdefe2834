package planner

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/target"
)

// A kind is a form of code that one linker joins.
type kind int

const (
	kindIR kind = iota
	kindSPIRV
	kinds
)

func (p *planner) kindOf(in Input) kind {
	if in.Format == target.SPIRVFile && !p.needsTranslation(in) {
		return kindSPIRV
	}
	return kindIR
}

// A group holds the units of one kind.
type group struct {
	names, paths []string
	// lists are response files with those of the paths that are needed, or nil if all are. IR has one
	// for each batch.
	lists []string
	// compiled is set if the last unit was a source, and so is in the layout of the chosen compiler.
	compiled bool
	// hasForeign is set if any unit was compiled earlier, and so may once have been SPIR-V.
	// hasSPIRV is set if one still is.
	hasForeign, hasSPIRV bool
}

// batch is the most modules for one run of llvm-link, which goes through all that it has so far for each.
const batch = 256

// selectUnits compiles the sources among some units, and plans the choice of those that the link needs.
func (p *planner) selectUnits(units []Input, output string) (groups [kinds]group) {
	selection := &passes.Select{}
	var paths, lists []string
	for _, in := range units {
		unit := passes.Unit{Name: in.Name, Format: in.Format, Need: in.need}
		g := &groups[p.kindOf(in)]
		if p.kindOf(in) == kindIR {
			unit.List = 1 + len(g.paths)/batch
		}
		var path string
		switch {
		case in.isSource():
			unit.Format, path = target.IR, p.prepareForLink(p.toIR(in, false, output), in.Name)
		case p.needsTranslation(in):
			unit.Format, path = target.IR, p.importIR(in)
		default:
			path = p.specialized(in)
		}
		selection.Units, paths = append(selection.Units, unit), append(paths, path)
		g.names, g.paths = append(g.names, in.Name), append(g.paths, path)
		g.compiled, g.hasForeign = in.isSource(), g.hasForeign || !in.isSource()
		g.hasSPIRV = g.hasSPIRV || in.Format == target.SPIRVFile
	}
	if slices.ContainsFunc(units, func(in Input) bool { return in.need != passes.Always }) {
		for range 1 + (len(groups[kindIR].paths)+batch-1)/batch {
			lists = append(lists, p.temp(output, "select", ".rsp"))
		}
		groups[kindSPIRV].lists, groups[kindIR].lists = lists[:1], lists[1:]
	}
	p.add(passes.Job(selection, output, paths, lists...))
	return groups
}

// mergeIR links a group into one module of IR.
func (p *planner) mergeIR(g group, output string) string {
	var first []string
	switch {
	case g.hasSPIRV && p.tc.Target.Family == target.SPIR:
		// LLVM 15 takes its kind of pointers from the first module, and can make only typed ones opaque.
		first = []string{p.constant("opaque", target.IR.Extension(), []byte("declare void @tricc.opaque(ptr)\n"))}
	case g.lists != nil:
		// The list may be empty, and llvm-link wants an input.
		first = []string{p.constant("empty", target.IR.Extension(), nil)}
	}
	var parts []string
	for paths := range slices.Chunk(g.paths, batch) {
		if g.lists == nil {
			parts = append(parts, p.merge(target.IR, output, slices.Concat(first, paths)...))
			continue
		}
		list := g.lists[len(parts)]
		parts = append(parts, p.merge(target.IR, output, slices.Concat(first, []string{"@" + list})...))
		p.lastJob().Inputs = slices.Concat(first, []string{list}, paths)
	}
	merged := parts[0]
	if len(parts) > 1 {
		merged = p.merge(target.IR, output, slices.Concat(first, parts)...)
	}
	if g.hasForeign {
		return p.pass(&passes.Reconcile{}, output, target.IR, merged)
	}
	return merged
}

// mergeSPIRV links a group, and then some modules that are always needed, into one module of SPIR-V.
func (p *planner) mergeSPIRV(pass *passes.LinkSPIRV, g, more group, output string) string {
	pass.Names = slices.Concat(g.names, more.names)
	inputs := slices.Concat(g.paths, more.paths)
	if g.lists != nil {
		pass.Listed, inputs = len(g.paths), append(inputs, g.lists[0])
	}
	return p.pass(pass, output, target.SPIRVFile, inputs...)
}

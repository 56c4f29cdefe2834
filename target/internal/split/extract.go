package split

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/ptx"
)

// The formats of OpenCL's printf for AMD are numbered in the whole module. Only a part that prints has them.
const printfFormats, printfAllocator = "llvm.printf.fmts", "__printf_alloc"

// Parts yields a module for each part, the heaviest first, or none if the module is to stay whole. Parts share their
// symbols and types with the whole, and rename them. So each is valid only until the next, and the whole no longer.
func Parts(m *ir.Module) iter.Seq[*ir.Module] {
	return func(yield func(*ir.Module) bool) {
		p := newProgram(m)
		parts := p.divide()
		if parts != nil {
			p.detach()
		}
		symbols, structs := stems[*ir.Symbol]{}, stems[*ir.Type]{}
		for _, units := range parts {
			part := p.extract(units)
			taken := map[string]int{}
			var locals []*ir.Symbol
			for _, s := range part.Symbols() {
				if p.isAnonymous(s) {
					locals = append(locals, s)
				} else {
					taken[s.Name] = 1
				}
			}
			for _, s := range locals {
				symbols.rename(s, &s.Name, taken)
			}
			types := *p.Types
			types.Structs, part.Types = part.UsedStructs(), &types
			clear(taken)
			for _, t := range part.Types.Structs {
				structs.rename(t, &t.Name, taken)
			}
			if !yield(part) {
				return
			}
		}
	}
}

// detach readies the symbols to be defined in several objects, and drops what tells of their place in the source.
func (p *program) detach() {
	taken := map[string]int{}
	for _, s := range p.Symbols() {
		taken[s.Name] = 1
	}
	for _, g := range p.Globals {
		g.Comdat = nil
		switch sharing := p.sharingOf(g); {
		case sharing == copied && isLiteral(g):
			g.Name = "__tricc_literal"
		case sharing == tied && g.Linkage.IsLocal() && !g.ExternallyInitialized:
			// PTX's joiner takes equal variables of one name for one, so not even the optimiser's pieces of two may share a name.
			g.Name = claim(g.Name+ptx.Own, taken)
		case sharing == merged && g.Linkage.IsLocal():
			g.Name, g.Linkage, g.Visibility, g.DSOLocal = claim(p.mergedName(g), taken), ir.LinkOnceODR, "hidden", true
			fallthrough
		case sharing == merged:
			g.Comdat = &ir.Comdat{Name: g.Name, Selection: "any"}
		}
	}
	for _, f := range p.Functions {
		if f.Linkage.IsLocal() { // each part's copy is optimised for its own callers
			f.Comdat = nil
		}
		for in := range f.Instructions() {
			if in.Call != nil && in.Meta != nil {
				in.Meta = slices.DeleteFunc(in.Meta, func(a ir.Attachment) bool { return a.Kind == "srcloc" })
			}
		}
	}
}

// mergedName returns one for a local constant that no library has. A literal's own is often only a number.
func (p *program) mergedName(g *ir.Global) string {
	if !isLiteral(g) {
		return ptx.Merged + g.Name
	}
	alone := &ir.Module{Layout: p.Layout, Types: &ir.Types{}, Globals: []*ir.Global{{Symbol: ir.Symbol{Typ: g.Typ}, Elem: g.Elem, Init: g.Init}}}
	return fmt.Sprintf("%s__tricc_literal_%.8x", ptx.Merged, sha256.Sum256([]byte(ir.Print(alone))))
}

// isAnonymous reports a symbol whose name need only differ from the others in its part.
func (p *program) isAnonymous(s *ir.Symbol) bool {
	if !s.Linkage.IsLocal() || s.Name == "" {
		return false
	}
	if f := p.functions[s]; f != nil {
		return !f.IsKernel()
	}
	return p.sharingOf(p.variables[s]) == copied
}

// extract returns a module with what some units reach.
func (p *program) extract(units []*unit) *ir.Module {
	var roots []*ir.Symbol
	for _, u := range units {
		roots = append(roots, u.roots...)
	}
	// An edit does not change the order of the other kernels, and the artifact is to keep it.
	slices.SortStableFunc(roots, func(a, b *ir.Symbol) int { return p.places[a] - p.places[b] })
	part := &ir.Module{SourceName: p.SourceName, Triple: p.Triple, Layout: p.Layout}
	has, prints := map[*ir.Symbol]bool{}, false
	for _, s := range p.reach(roots...) {
		has[s], prints = true, prints || s.Name == printfAllocator
		if f := p.functions[s]; f != nil {
			part.Functions = append(part.Functions, f)
		} else {
			part.Globals = append(part.Globals, p.variables[s])
		}
	}
	for _, whole := range p.lists {
		entries := slices.DeleteFunc(slices.Clone(whole.Init.(*ir.Const).Elems), func(v ir.Value) bool { return !has[symbolOf(v)] })
		slices.SortFunc(entries, func(a, b ir.Value) int { return strings.Compare(symbolOf(a).Name, symbolOf(b).Name) })
		if len(entries) > 0 {
			list := *whole
			list.Elem = p.Types.Array(len(entries), whole.Elem.Elem)
			list.Typ, list.Init = p.Types.PointerTo(list.Elem, whole.Typ.Space), ir.NewAggregate(list.Elem, entries...)
			part.Globals = append(part.Globals, &list)
		}
	}
	for _, named := range p.Named {
		switch nodes := named.Nodes; {
		case named.Name == ir.NVVMAnnotations:
			nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool { return !has[subjectOf(n)] })
			slices.SortStableFunc(nodes, func(a, b *ir.Node) int { return strings.Compare(subjectOf(a).Name, subjectOf(b).Name) })
			part.AddMetadata(named.Name, nodes...)
		case named.Name != printfFormats || prints:
			part.AddMetadata(named.Name, nodes...)
		}
	}
	// A link leaves them in the order in which they were first met.
	slices.SortFunc(part.Named, func(a, b ir.NamedMetadata) int { return strings.Compare(a.Name, b.Name) })
	return part
}

// stems holds the names that things had in the whole module, without the numbers that told them apart there.
type stems[T comparable] map[T]string

// rename numbers a thing among its namesakes in one part.
func (s stems[T]) rename(thing T, name *string, taken map[string]int) {
	stem, isKnown := s[thing]
	if !isKnown {
		stem = stemOf(*name)
		s[thing] = stem
	}
	*name = claim(stem, taken)
}

// claim returns a name that is not taken. For each that is, taken has the next number to try.
func claim(stem string, taken map[string]int) string {
	name := stem
	for ; taken[name] > 0; taken[stem]++ {
		name = stem + "_$_" + strconv.Itoa(taken[stem])
	}
	taken[name] = 1
	return name
}

// stemOf drops the numbers at the end of a name: those after a full stop, after what stands for one in PTX, or
// after an underscore in a name that a pass has made up.
func stemOf(name string) string {
	rest := strings.TrimRight(name, "0123456789")
	for _, separator := range [...]string{".", "_$_", "_"} {
		stem, isNumbered := strings.CutSuffix(rest, separator)
		if isNumbered && rest != name && stem != "" && (separator != "_" || strings.HasPrefix(name, "__tricc_")) {
			return stemOf(stem)
		}
	}
	return cmp.Or(name, "unnamed")
}

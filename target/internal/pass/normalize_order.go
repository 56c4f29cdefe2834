package pass

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// orderVariables takes the chance out of clang's output. It defines the static, inline and template variables
// that host code names in the order of their addresses in its own memory, which differ from run to run.
func (m module) orderVariables() {
	i := slices.IndexFunc(m.Globals, func(g *ir.Global) bool { return g.Name == "llvm.compiler.used" })
	if i < 0 {
		return
	}
	list, ok := m.Globals[i].Init.(*ir.Const)
	if !ok {
		return
	}
	// All of them are in this list. A variable with a plain name and linkage is defined as soon as it is read.
	unordered := map[*ir.Symbol]bool{}
	for _, g := range ir.GlobalsIn(list) {
		if strings.HasPrefix(g.Name, "_Z") || g.Linkage != ir.External {
			unordered[&g.Symbol] = true
		}
	}
	if len(unordered) < 2 {
		return
	}
	graph := m.SymbolGraph()
	if len(graph.Reach(slices.Collect(maps.Keys(unordered)))) > len(unordered) {
		// What their values name was defined with them, and is mixed with the rest.
		for _, s := range m.Symbols() {
			unordered[s] = true
		}
	}
	key := func(s *ir.Symbol) string {
		if unordered[s] {
			return s.Name
		}
		return ""
	}
	byKey := func(a, b *ir.Global) int { return cmp.Compare(key(&a.Symbol), key(&b.Symbol)) }
	slices.SortStableFunc(list.Elems, func(a, b ir.Value) int { return slices.CompareFunc(ir.GlobalsIn(a), ir.GlobalsIn(b), byKey) })
	slices.SortStableFunc(m.Functions, func(a, b *ir.Function) int { return cmp.Compare(key(&a.Symbol), key(&b.Symbol)) })
	slices.SortStableFunc(m.Globals, byKey)
	m.renumberLiterals(graph, unordered)
	slices.SortStableFunc(m.Globals, byKey)
	slices.SortStableFunc(m.Metadata(ir.NVVMAnnotations), func(a, b *ir.Node) int {
		return slices.CompareFunc(ir.GlobalsIn(a.Elems...), ir.GlobalsIn(b.Elems...), byKey)
	})
	m.RenumberStructs()
	m.orderDescriptions()
}

// renumberLiterals names the private ones among some symbols by the order of their first uses, and not of their definitions.
func (m module) renumberLiterals(graph ir.SymbolGraph, among map[*ir.Symbol]bool) {
	isLiteral := func(s *ir.Symbol) bool { return among[s] && (s.Linkage == ir.Private || s.Name == "") }
	met := map[*ir.Symbol]bool{}
	var visit func(user *ir.Symbol)
	visit = func(user *ir.Symbol) {
		for _, s := range graph[user] {
			if isLiteral(s) && !met[s] {
				met[s], s.Name = true, fmt.Sprint(".literal.", len(met))
				visit(s)
			}
		}
	}
	for _, s := range slices.DeleteFunc(m.Symbols(), isLiteral) {
		visit(s)
	}
}

// orderDescriptions sorts the lists in debug information to which the definition of a variable adds.
func (m module) orderDescriptions() {
	places := map[*ir.Node]int{}
	for i, g := range m.Globals {
		places[g.Meta.Get("dbg")] = i + 1
	}
	for _, unit := range m.Metadata("llvm.dbg.cu") {
		for _, label := range []string{"globals", "enums", "retainedTypes"} {
			if list := unit.NodeField(label); list != nil {
				slices.SortStableFunc(list.Elems, func(first, second ir.Value) int {
					a, _ := first.(*ir.Node)
					b, _ := second.(*ir.Node)
					return cmp.Or(places[a]-places[b], cmp.Compare(a.IntField("line"), b.IntField("line")), cmp.Compare(a.StringField("name"), b.StringField("name")))
				})
			}
		}
	}
}

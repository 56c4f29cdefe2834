package ir

import (
	"runtime"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// initialValue reads that of a variable. One that is a table gets its bytes instead; see [minTable].
func (p *parser) initialValue(g *Global) {
	table := p.tables.New(g.Elem)
	if table == nil || p.tok.Kind != lex.Punctuation {
		g.Init = p.value(g.Elem)
		return
	}
	p.tableMember(table, g.Elem, 0)
	table.Initialize(g, p.types)
}

// tableMember reads a constant into a table, and keeps nothing else of it.
func (p *parser) tableMember(table *Table, t *Type, at int64) {
	switch {
	case p.word() == "splat" && t.Kind == VectorKind && t.Len <= longestSplat:
		splat := p.value(t).(*Const)
		for i := range t.Len {
			table.Put(at+table.MemberOffset(t, i), splat.Elems[0])
		}
	case p.tok.Kind != lex.Punctuation:
		table.Put(at, p.value(t))
		// Left to itself, the collector would let these constants pile up to the size of the text.
		if p.tableMembers++; p.tableMembers%(1<<19) == 0 {
			runtime.GC()
		}
	default:
		i := 0
		p.members(t, func() {
			if i == t.Members() || p.typ() != t.Member(i) {
				p.fail("this is no constant of type %s", shorten(t.String()))
			}
			p.tableMember(table, t.Member(i), at+table.MemberOffset(t, i))
			i++
		})
		if i < t.Members() {
			p.fail("a constant of type %s ends after %d members", shorten(t.String()), i)
		}
	}
}

package ir

import "github.com/tricc/tricc/target/internal/ir/lex"

func (p *parser) module() {
	for p.next(); p.tok.Kind != lex.EOF; {
		p.entity()
	}
	if p.skipped != nil {
		p.liveBodies()
	}
	p.structs.requireAll(p)
	p.comdats.requireAll(p)
	p.nodes.requireAll(p)
	p.resolve(&p.globals)
	p.resolveGroups()
	p.m.RetypeAddresses()
	p.m.markAnnotatedKernels()
}

// entity reads one thing at the top level.
func (p *parser) entity() {
	switch p.tok.Kind {
	case lex.GlobalName:
		p.global()
	case lex.LocalName:
		p.typeDefinition()
	case lex.MetaName:
		p.metadataDefinition()
	case lex.ComdatName:
		p.comdatDefinition()
	case lex.SummaryName:
		p.skipSummary()
	default:
		p.declaration()
	}
}

func (p *parser) declaration() {
	switch {
	case p.word() == "define", p.word() == "declare":
		p.function()
	case p.eatWord("attributes"):
		p.attributeGroup()
	case p.eatWord("source_filename"):
		p.expect('=')
		p.m.SourceName = p.string()
	case p.eatWord("module"):
		p.expectWord("asm")
		if p.at('(') {
			p.parenthesised() // LLVM 23 repeats the processor and its features
		}
		for more := true; more; more = p.tok.Kind == lex.String {
			p.m.Asm = append(p.m.Asm, p.string())
		}
	case p.eatWord("target"):
		p.targetProperty()
	case !p.skipUseListOrder():
		p.expected("a definition or a declaration")
	}
}

func (p *parser) targetProperty() {
	if p.eatWord("triple") {
		p.expect('=')
		p.m.Triple = p.string()
		return
	}
	p.expectWord("datalayout")
	p.expect('=')
	start := p.tok.Start
	layout, err := ParseLayout(p.string())
	if err != nil {
		p.failAt(start, "%v", err)
	}
	p.m.Layout = layout
}

// skipSummary drops an entry of the index for link-time optimisation, which LLVM can work out again.
func (p *parser) skipSummary() {
	p.next()
	p.expect('=')
	p.take(lex.Label, "the kind of a summary")
	if p.tok.Kind == lex.Number {
		p.next()
	} else {
		p.parenthesised()
	}
}

// skipUseListOrder drops a directive that has no bearing on what the module means.
func (p *parser) skipUseListOrder() bool {
	switch {
	case p.eatWord("uselistorder"):
		p.typedValue()
	case p.eatWord("uselistorder_bb"):
		p.take(lex.GlobalName, "a function")
		p.expect(',')
		p.take(lex.LocalName, "a label")
	default:
		return false
	}
	p.expect(',')
	p.expect('{')
	p.list('}', func() { p.number(maxText) })
	return true
}

func (p *parser) comdat(name string, t lex.Token) *mention[Comdat] {
	m := p.comdats.mention(name, t)
	if m.thing == nil {
		m.thing = &Comdat{Name: name}
	}
	return m
}

func (p *parser) comdatDefinition() {
	c := p.comdat(p.tok.Value(), p.tok).define(p, p.tok)
	p.next()
	p.expect('=')
	p.expectWord("comdat")
	if c.Selection = p.eatAny("any", "exactmatch", "largest", "nodeduplicate", "samesize"); c.Selection == "" {
		p.expected("a comdat's kind of selection")
	}
}

// symbolPrefix reads the keywords that open a symbol, and reports whether they state a linkage.
func (p *parser) symbolPrefix(s *Symbol) (stated bool) {
	s.Linkage = External
	if stated = isLinkage(p.word()); stated {
		s.Linkage = Linkage(p.word())
		p.next()
	}
	s.DSOLocal = p.eatAny("dso_local", "dso_preemptable") == "dso_local"
	if !p.eatWord("default") {
		s.Visibility = p.eatAny("hidden", "protected")
	}
	s.DLLStorage = p.eatAny("dllimport", "dllexport")
	return stated
}

func (p *parser) unnamedAddr() string { return p.eatAny("unnamed_addr", "local_unnamed_addr") }

// symbolProperty reads one of the properties that variables and functions have after them.
func (p *parser) symbolProperty(s *Symbol) bool {
	switch keyword := p.tok; {
	case p.eatWord("section"):
		s.Section = p.string()
	case p.eatWord("partition"):
		s.Partition = p.string()
	case p.eatWord("align"):
		s.Align = p.alignment()
	case p.eatWord("comdat"):
		if !p.eat('(') {
			s.Comdat = p.comdat(s.Name, keyword).thing
			break
		}
		t := p.take(lex.ComdatName, "the name of a comdat")
		s.Comdat = p.comdat(t.Value(), t).thing
		p.expect(')')
	default:
		return false
	}
	return true
}

func (p *parser) alignment() int64 {
	start := p.tok.Start
	align := p.numberIn(lex.Number, MaxAlign)
	if !isPowerOfTwo(align) {
		p.failAt(start, "an alignment must be a power of two, not %d", align)
	}
	return align
}

func (p *parser) global() {
	n := p.name(p.tok)
	g := &Global{Symbol: Symbol{Name: n.text, place: p.place()}}
	p.next()
	p.expect('=')
	declared := p.symbolPrefix(&g.Symbol) && (g.Linkage == External || g.Linkage == ExternWeak)
	if g.ThreadLocal = p.eatAny("thread_local"); g.ThreadLocal != "" && p.at('(') {
		g.ThreadLocal += "(" + p.parenthesised() + ")"
	}
	g.UnnamedAddr = p.unnamedAddr()
	if g.Alias = p.eatWord("alias"); g.Alias {
		p.aliasee(g)
	} else {
		p.variable(g, declared)
	}
	p.track(&g.Init)
	p.define(&p.globals, n, g, g.offset)
	p.m.Globals = append(p.m.Globals, g)

	mark := p.attachmentStack.mark()
	for p.eat(',') {
		if p.tok.Kind == lex.MetaName {
			p.attachment()
		} else if !p.symbolProperty(&g.Symbol) {
			g.Extra = append(g.Extra, p.otherProperty())
		}
	}
	g.Meta = p.attachmentStack.keep(mark)
	p.functionAttrs(&g.Attrs)
}

func (p *parser) variable(g *Global, declared bool) {
	space := p.addressSpace(0)
	g.ExternallyInitialized = p.eatWord("externally_initialized")
	if g.Constant = p.eatWord("constant"); !g.Constant {
		p.expectWord("global")
	}
	g.Elem = p.typ()
	g.Typ = p.located(p.types.PointerTo(g.Elem, space))
	if !declared {
		p.initialValue(g)
	}
}

func (p *parser) aliasee(g *Global) {
	g.Elem = p.typ()
	p.expect(',')
	// An expression goes without its type here.
	if p.opcodes[p.word()].inConstants() {
		g.Init = p.expression()
	} else {
		g.Init = p.typedValue()
	}
	g.Typ = g.Init.Type()
}

func (p *parser) otherProperty() string {
	if !p.atAttribute() {
		p.expected("a property of a variable")
	}
	word := p.take(lex.Word, "a property of a variable").Text
	if word == "code_model" {
		return word + " " + lex.Quote(p.string())
	}
	return word
}

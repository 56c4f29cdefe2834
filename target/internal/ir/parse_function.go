package ir

import "github.com/tricc/tricc/target/internal/ir/lex"

func (p *parser) function() {
	f := &Function{Symbol: Symbol{place: p.place()}}
	defined := p.word() == "define"
	p.next()
	if !defined {
		f.Meta = p.functionAttachments()
	}
	p.locals = scope{dense: p.locals.dense[:0], pending: p.locals.pending}
	p.header(f)
	p.m.Functions = append(p.m.Functions, f)
	if !defined {
		return
	}
	f.Meta = p.functionAttachments()
	if p.mode&SkipDead != 0 {
		p.skipBody(f)
	} else {
		p.body(f)
	}
}

func (p *parser) body(f *Function) {
	if p.mode&StubUnsupported != 0 && p.stubBody(f) {
		return
	}
	p.expect('{')
	p.inFunction = true
	for more := true; more; more = !p.eat('}') {
		f.Blocks = append(f.Blocks, p.block())
		for p.skipUseListOrder() {
			continue
		}
	}
	p.inFunction = false
	p.resolve(&p.locals)
}

func (p *parser) header(f *Function) {
	p.symbolPrefix(&f.Symbol)
	f.Conv = p.callConv()
	f.ResultAttrs = p.attrs()
	result := p.typ()
	n := p.name(p.take(lex.GlobalName, "the name of a function"))
	f.Name = n.text

	p.expect('(')
	mark := p.typeStack.mark()
	variadic := p.parameters(func() {
		param := p.param()
		f.Params = append(f.Params, param)
		p.typeStack.push(param.Typ)
	})
	f.Sig = p.located(p.types.Func(result, p.typeStack.pop(mark), variadic))
	f.UnnamedAddr = p.unnamedAddr()
	f.Typ = p.types.PointerTo(f.Sig, p.addressSpace(p.m.Layout.ProgramSpace))
	p.define(&p.globals, n, f, f.offset)

	// An alignment that comes before any section looks like one more attribute.
	p.functionAttrs(&f.Attrs)
	if f.Attrs.Has("align") {
		f.Align, f.Attrs = f.Attrs.Int("align"), f.Attrs.Without("align")
	}
	for p.symbolProperty(&f.Symbol) {
		continue
	}
	if p.mode&StubUnsupported != 0 && p.eatWord("personality") {
		p.typedValue() // which only the instructions of exceptions need
	}
}

func (p *parser) param() *Param {
	param := &Param{place: p.place()}
	param.Typ = p.typ()
	param.Attrs = p.attrs()
	n, _ := p.optionalName(lex.LocalName)
	param.Name = n.text
	p.define(&p.locals, n, param, param.offset)
	return param
}

func (p *parser) optionalName(kind lex.TokenKind) (n name, stated bool) {
	if p.tok.Kind != kind {
		return name{number: unnumbered}, false
	}
	n = p.name(p.tok)
	p.next()
	return n, true
}

func (p *parser) block() *Block {
	b := &Block{place: p.place()}
	n, _ := p.optionalName(lex.Label)
	b.Name = n.text
	p.define(&p.locals, n, b, b.offset)
	mark := p.instStack.mark()
	for {
		if p.tok.Kind == lex.Label || p.at('}') {
			p.fail("a block must end in a terminator")
		}
		in := p.instruction()
		p.instStack.push(in)
		if in.Op.IsTerminator() {
			b.Insts = p.instStack.keep(mark)
			return b
		}
	}
}

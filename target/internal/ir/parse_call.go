package ir

import "github.com/tricc/tricc/target/internal/ir/lex"

func (p *parser) call(in *Inst) {
	site := p.calls.new()
	in.Call = site
	site.Conv = p.callConv()
	site.ResultAttrs = p.attrs()
	space := p.addressSpace(p.m.Layout.ProgramSpace)
	in.Elem = p.typ()

	// The callee's type may depend on the arguments, so it is read after them.
	callee := p.skipCallee()
	slot := p.valueStack.mark()
	p.valueStack.push(nil)
	p.arguments(in)
	rest := p.cursor
	p.cursor = callee
	p.valueStack.items[slot] = p.callee(in.Elem, space)
	if !p.at('(') {
		p.expected(`"("`)
	}
	p.cursor = rest

	p.functionAttrs(&site.Attrs)
	if p.eat('[') {
		p.list(']', func() {
			tag := p.string()
			p.expect('(')
			site.Bundles = append(site.Bundles, Bundle{tag, p.elements(')')})
		})
	}
}

// skipCallee moves on to the arguments of a call, and returns where the callee is.
func (p *parser) skipCallee() cursor {
	callee := p.cursor
	for !p.at('(') && p.tok.Kind != lex.EOF {
		p.next()
	}
	if callee.tok.Kind == lex.Word && p.opcodes[callee.tok.Text] != 0 {
		p.parenthesised()
	}
	return callee
}

func (p *parser) arguments(in *Inst) {
	types, attrs := p.typeStack.mark(), p.argAttrStack.mark()
	p.expect('(')
	p.list(')', func() {
		t := p.typ()
		p.typeStack.push(t)
		var argAttrs Attrs
		if t != Metadata {
			argAttrs = p.attrs()
		}
		p.argAttrStack.push(argAttrs)
		p.valueStack.push(p.value(t))
	})
	in.Call.ArgAttrs = p.argAttrStack.keep(attrs)
	if params := p.typeStack.pop(types); in.Elem.Kind != FuncKind {
		in.Elem = p.located(p.types.Func(in.Elem, params, false))
	}
}

func (p *parser) callee(sig *Type, space int) Value {
	t := p.types.PointerTo(sig, space)
	if !p.eatWord("asm") {
		v := p.value(t)
		if f, ok := v.(*forward); ok {
			f.called = sig
		}
		return v
	}
	asm := &Asm{Typ: t}
	for _, keyword := range [...]string{"sideeffect", "alignstack", "inteldialect", "unwind"} {
		if p.eatWord(keyword) {
			asm.Keywords = append(asm.Keywords, keyword)
		}
	}
	asm.Text = p.string()
	p.expect(',')
	asm.Constraints = p.string()
	return asm
}

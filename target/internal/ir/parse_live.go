package ir

import "slices"

// A source may define thousands of functions and use a few. Finding the end of a body is far
// quicker than parsing it.

// A skippedBody is where a function's body starts, with the scope of its parameters.
type skippedBody struct {
	cursor
	params scope
}

func (p *parser) skipBody(f *Function) {
	if !p.at('{') {
		p.expected(`"{"`)
	}
	if p.skipped == nil {
		p.skipped = map[*Function]*skippedBody{}
	}
	p.skipped[f], p.locals = &skippedBody{p.cursor, p.locals}, scope{}
	if !p.lexer.SkipBraces() {
		p.fail("this { is never closed")
	}
	p.next()
}

// liveBodies reads those that [SkipDead] keeps, and removes the other functions.
func (p *parser) liveBodies() {
	isUnread := func(f *Function) bool { return p.skipped[f] != nil }
	read := func(f *Function) {
		if skipped := p.skipped[f]; skipped != nil {
			delete(p.skipped, f)
			p.cursor, p.locals = skipped.cursor, skipped.params
			p.body(f)
		}
	}
	p.resolve(&p.globals)
	p.m.markAnnotatedKernels()
	exportsKernel := slices.ContainsFunc(p.m.Functions, func(f *Function) bool { return f.IsKernel() && isUnread(f) && !f.Linkage.IsLocal() })
	for _, f := range p.m.Functions {
		if f.IsKernel() || !exportsKernel {
			read(f)
		}
	}
	for ; len(p.wanted) > 0; p.wanted = p.wanted[1:] {
		f, _ := p.globals.lookup(p.wanted[0]).(*Function)
		read(f)
	}
	p.m.Functions = slices.DeleteFunc(p.m.Functions, isUnread)
}

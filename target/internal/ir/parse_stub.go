package ir

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// A library may have code that no GPU runs, and that no kernel needs. With [StubUnsupported], that
// becomes a use of a symbol that nothing defines, whose name is this, the keyword at fault and its place.
const stubPrefix = "__tricc_unsupported."

func (p *parser) stubName(keyword string) string { return fmt.Sprint(stubPrefix, keyword, ".", p.end) }

// stubBody reads a body that has an unsupported keyword, and reports whether it had.
func (p *parser) stubBody(f *Function) bool {
	start, keyword := p.cursor, ""
	if !p.at('{') || !p.lexer.SkipBraces() {
		p.cursor = start
		return false
	}
	p.next()
	for lexer := lex.NewLexer(p.text[start.tok.Start:p.tok.Start]); keyword == ""; {
		switch t := lexer.Next(); {
		case t.Kind == lex.EOF:
			p.cursor = start
			return false
		case t.Kind == lex.Word && unsupported(t.Text) != "":
			keyword = t.Text
		}
	}
	stub := p.m.AddFunction(p.stubName(keyword), p.types.Func(Void, nil, false))
	f.Blocks = []*Block{{Insts: []*Inst{NewCall(stub), {Op: OpUnreachable, Typ: Void}}}}
	return true
}

// stubAddress reads a blockaddress in a table, whose function is a stub too.
func (p *parser) stubAddress(t *Type) Value {
	stub := p.m.AddGlobal(p.stubName(p.word()), I8, t.Space)
	p.next()
	p.parenthesised()
	return stub
}

// CheckStubs refuses a module in which something still uses a stub.
func (m *Module) CheckStubs() error {
	for _, stub := range m.Symbols() {
		name, isStub := strings.CutPrefix(stub.Name, stubPrefix)
		if keyword, _, _ := strings.Cut(name, "."); isStub {
			return fmt.Errorf("%s is not supported: GPU code cannot have %s", keyword, unsupported(keyword))
		}
	}
	return nil
}

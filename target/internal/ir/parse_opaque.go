package ir

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// untyped stands for the type of an opaque instruction's result until a use states it, and for that of
// its operands until they are defined.
var untyped = &Type{Kind: TokenKind, Name: "token"}

// opaque reads an instruction of a later release, which LLVM prints on one line. It keeps the text, and
// makes operands of the values and the metadata in it, so that those stay alive and can be renamed.
// It is never a terminator, as passes must understand all control flow.
func (p *parser) opaque(in *Inst, hasResult bool) {
	in.Op, in.Typ = OpOpaque, Void
	if hasResult {
		in.Typ = untyped
	}
	start := p.tok.Start
	p.next()
	for depth := 0; !p.atLineStart() && !p.atAttachments() && (depth > 0 || !p.at('}')); {
		before := p.text[start:p.tok.Start]
		if operand := p.opaqueOperand(); operand != nil {
			p.valueStack.push(operand)
			in.Text, start = append(in.Text, before), p.end
			continue
		}
		switch {
		case p.tok.Kind == lex.HashName, p.tok.Kind == lex.Unclosed, p.word() == "label":
			p.expected("an operand of an instruction that tricc does not know")
		case p.at('{'):
			depth++
		case p.at('}'):
			depth--
		}
		p.next()
	}
	in.Text = append(in.Text, p.text[start:p.end])
}

// opaqueOperand returns nil, and reads nothing, unless a name of a value or a node is next.
func (p *parser) opaqueOperand() Value {
	switch {
	case p.tok.Kind == lex.GlobalName:
		return p.reference(&p.globals, untyped)
	case p.tok.Kind == lex.LocalName && (p.locals.lookup(p.name(p.tok)) != nil || !p.atStruct()):
		return p.reference(&p.locals, untyped)
	case p.atNodeNumber():
		return p.node()
	}
	return nil
}

func (p *parser) atStruct() bool {
	i, isType := p.structs.indices[p.name(p.tok)]
	return isType && p.structs.mentions[i].thing.Identified
}

// atLineStart is also true at the end of the text.
func (p *parser) atLineStart() bool {
	return p.tok.Kind == lex.EOF || strings.Contains(p.text[p.end:p.tok.Start], "\n")
}

func (p *parser) atAttachments() bool {
	lookahead := p.lexer
	next := lookahead.Next()
	return p.at(',') && next.Kind == lex.MetaName && !isNodeNumber(next)
}

// agrees reports whether a value has the type that a use states. The first such use gives an opaque instruction its type.
func agrees(v Value, stated *Type) bool {
	if v.Type() == untyped && stated.isData() {
		v.(*Inst).Typ = stated
	}
	return v.Type() == stated || stated == untyped
}

// atOpaqueAfterCall tells an instruction from one more attribute of the call before it: that starts a
// line, and is followed by a type.
func (p *parser) atOpaqueAfterCall() bool {
	if !p.inFunction || p.tok.Kind != lex.Word || !p.atLineStart() {
		return false
	}
	here := p.cursor
	defer func() { p.cursor = here }()
	for p.next(); !p.atLineStart(); p.next() {
		if beginsType(p.word()) {
			return true
		}
	}
	return false
}

package ir

import (
	"math"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// simpleType returns the type that a word is, leaving out integers and pointers.
func simpleType(word string) *Type {
	for _, t := range [...]*Type{Float, Void, Label, Double, Half, Metadata, BFloat, Token, FP128} {
		if len(word) == len(t.Name) && word[0] == t.Name[0] && word == t.Name {
			return t
		}
	}
	return nil
}

func isIntType(word string) bool { return len(word) > 1 && word[0] == 'i' && word[1]-'0' <= 9 }

func beginsType(word string) bool {
	return isIntType(word) || word == "ptr" || word == "target" || simpleType(word) != nil
}

// located gives a type the place of its first mention, for the verifier's messages.
func (p *parser) located(t *Type) *Type {
	if t.offset == 0 {
		t.offset = int32(p.end)
	}
	return t
}

func (p *parser) typ() *Type {
	outer := p.depth
	t := p.baseType()
	for {
		switch {
		case p.at('*'), p.word() == "addrspace":
			space := p.addressSpace(0)
			p.expect('*')
			t = p.located(p.types.PointerTo(t, space))
		case p.eat('('):
			t = p.funcType(t)
		default:
			p.depth = outer
			return t
		}
		p.enter()
	}
}

func (p *parser) baseType() *Type {
	word := p.word()
	switch {
	case isIntType(word):
		bits, ok := decimal(word[1:])
		if !ok || bits < 1 || bits > maxIntBits {
			p.fail("an integer type has 1 to %d bits, unlike %s", maxIntBits, p.source(p.tok))
		}
		p.next()
		return p.types.Int(int(bits))
	case word == "ptr":
		if p.mixed = p.types.Typed; p.mixed {
			p.fail("opaque and typed pointers are mixed")
		}
		p.next()
		return p.types.Pointer(p.addressSpace(0))
	case p.tok.Kind == lex.LocalName:
		t := p.namedType(p.tok).thing
		p.next()
		return t
	}
	if t := simpleType(word); t != nil {
		p.next()
		return t
	}
	p.enter()
	return p.located(p.compositeType())
}

func (p *parser) compositeType() *Type {
	switch {
	case p.eat('['):
		return p.sequenceType(ArrayKind, math.MaxInt, ']')
	case p.at('{'):
		return p.types.Struct(p.fields(false), false)
	case p.eat('<'):
		if p.at('{') {
			return p.types.Struct(p.fields(true), true)
		}
		return p.sequenceType(VectorKind, maxVectorLength, '>')
	case !p.eatWord("target"):
		p.expected("a type")
	}
	p.expect('(')
	name, mark := p.string(), p.typeStack.mark()
	var ints []int
	for p.eat(',') {
		if p.tok.Kind == lex.Number || ints != nil {
			ints = append(ints, p.number(math.MaxInt))
		} else {
			p.typeStack.push(p.typ())
		}
	}
	p.expect(')')
	return p.types.Target(name, p.typeStack.pop(mark), ints)
}

func (p *parser) sequenceType(kind TypeKind, limit int, closing byte) *Type {
	n := p.number(limit)
	p.expectWord("x")
	elem := p.typ()
	p.expect(closing)
	return p.types.sequence(kind, n, elem)
}

// fields reads the body of a struct from its brace. The result lasts until the next type is read.
func (p *parser) fields(packed bool) []*Type {
	mark := p.typeStack.mark()
	p.expect('{')
	p.list('}', func() { p.typeStack.push(p.typ()) })
	if packed {
		p.expect('>')
	}
	return p.typeStack.pop(mark)
}

func (p *parser) funcType(result *Type) *Type {
	p.enter()
	mark := p.typeStack.mark()
	variadic := p.parameters(func() { p.typeStack.push(p.typ()) })
	return p.located(p.types.Func(result, p.typeStack.pop(mark), variadic))
}

// parameters reads a list after its opening bracket, and reports whether it ends in dots.
func (p *parser) parameters(item func()) (variadic bool) {
	p.list(')', func() {
		if variadic = p.eatWord("..."); !variadic {
			item()
		} else if !p.at(')') {
			p.expected(`")"`)
		}
	})
	return variadic
}

// addressSpace reads addrspace(N) if it is there.
func (p *parser) addressSpace(absent int) (space int) {
	if !p.eatWord("addrspace") {
		return absent
	}
	p.expect('(')
	if p.tok.Kind == lex.String {
		switch layout := p.m.Layout; p.tok.Text {
		case "A":
			space = layout.AllocaSpace
		case "G":
			space = layout.GlobalSpace
		case "P":
			space = layout.ProgramSpace
		default:
			p.expected(`"A", "G", "P" or a number`)
		}
		p.next()
	} else {
		space = p.number(maxSpace)
	}
	p.expect(')')
	return space
}

// namedType takes a name that is new for that of a struct, whose body may follow.
func (p *parser) namedType(t lex.Token) *mention[Type] {
	n := p.name(t)
	m := p.structs.mention(n, t)
	if m.thing == nil {
		if len(p.types.Structs) == maxStructs {
			p.fail("there are more than %d named types", maxStructs)
		}
		m.thing = p.types.NewStruct(n.text, nil, false)
		m.thing.Opaque = true
	}
	return m
}

func (p *parser) typeDefinition() {
	defined := p.tok
	p.next()
	p.expect('=')
	p.expectWord("type")
	lookahead := p.lexer
	packed := p.at('<') && lookahead.Next().Is("{")
	if !packed && !p.at('{') && p.word() != "opaque" {
		p.typeAlias(defined)
		return
	}
	t := p.namedType(defined).define(p, defined)
	t.offset = int32(defined.Start)
	if !p.eatWord("opaque") {
		p.eat('<')
		t.Fields = append([]*Type(nil), p.fields(packed)...)
		t.Packed, t.Opaque = packed, false
	}
}

// typeAlias reads a name for a type other than a struct, which leaves no trace in the module.
func (p *parser) typeAlias(defined lex.Token) {
	t := p.typ()
	// Names within names could otherwise stand for a type that is exponentially long, or too deep.
	if len(t.String()) > maxTypeAlias {
		p.failAt(defined.Start, "%s stands for more than %d bytes of text", p.source(defined), maxTypeAlias)
	}
	m := p.structs.mention(p.name(defined), defined)
	if m.thing != nil {
		p.failAt(defined.Start, "%s was used or defined before, which only a struct can be", p.source(defined))
	}
	m.thing, m.defined = t, true
}

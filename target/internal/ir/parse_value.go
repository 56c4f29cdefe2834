package ir

import (
	"math/big"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

func (p *parser) typedValue() Value { return p.value(p.typ()) }

func (p *parser) pushTypedValue() { p.valueStack.push(p.typedValue()) }

// value reads a value of a type.
func (p *parser) value(t *Type) Value {
	switch {
	case t == Metadata:
		return p.metadataOperand()
	case p.tok.Kind == lex.LocalName && p.inFunction:
		return p.reference(&p.locals, t)
	case !t.isData() && t != Token:
		p.expected("a value of type " + shorten(t.String()))
	case p.tok.Kind == lex.GlobalName:
		return p.reference(&p.globals, t)
	case p.mode&StubUnsupported != 0 && p.word() == "blockaddress":
		return p.stubAddress(t)
	}
	start := p.tok.Start
	c := p.constant(t)
	if c.Typ != t || !c.fits() {
		p.failAt(start, "%q is no constant of type %s", shorten(p.text[start:p.end]), shorten(t.String()))
	}
	return c
}

func beginsConstant(word string) bool {
	switch word {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "c":
		return true
	}
	return isHexInt(word) || isHexFloat(word)
}

func isHexFloat(word string) bool { return strings.HasPrefix(word, "f0x") }

func isHexInt(word string) bool {
	return len(word) > 3 && word[1:3] == "0x" && (word[0] == 'u' || word[0] == 's')
}

func (p *parser) constant(t *Type) *Const {
	word := p.word()
	switch {
	case p.tok.Kind == lex.Number || isHexInt(word) || isHexFloat(word):
		return p.numeral(t)
	case p.tok.Kind == lex.Punctuation:
		return p.aggregate(t)
	case !beginsConstant(word):
		return p.expression()
	}
	p.next()
	switch word {
	case "true":
		return p.newConst(intConst(I1, 1))
	case "false":
		return p.newConst(intConst(I1, 0))
	case "null":
		return p.newConst(Const{Kind: ConstNull, Typ: t})
	case "none":
		return NewZero(Token)
	case "undef":
		return p.newConst(Const{Kind: ConstUndef, Typ: t})
	case "poison":
		return p.newConst(Const{Kind: ConstPoison, Typ: t})
	case "c":
		return NewString(p.types, p.string())
	case "splat":
		p.expect('(')
		return p.newConst(Const{Kind: ConstSplat, Typ: t, Elems: p.elements(')')})
	}
	return NewZero(t)
}

func (p *parser) newConst(c Const) *Const {
	kept := p.consts.new()
	*kept = c
	return kept
}

func (p *parser) numeral(t *Type) (c *Const) {
	text := p.tok.Text
	if len(text) > maxDigits {
		p.fail("a number has more than %d digits", maxDigits)
	}
	if t.Kind == FloatKind && strings.HasSuffix(text, "nan") && strings.HasPrefix(p.text[p.tok.End:], "(") {
		p.next()
		text += "(" + p.parenthesised() + ")"
		if c = parseValue(t, text); c == nil {
			p.fail("%s is no value of type %s", shorten(text), shorten(t.String()))
		}
		return c
	}
	digits, negative := strings.CutPrefix(text, "-")
	n, small := decimal(digits)
	switch {
	case t.Kind == FloatKind:
		c = parseFloat(t, text)
	case t.Kind == IntKind && small && negative:
		c = p.newConst(intConst(t, -n))
	case t.Kind == IntKind && small:
		c = p.newConst(intConst(t, n))
	case t.Kind == IntKind:
		c = parseBigInt(t, text)
	}
	if c == nil {
		p.fail("%s is not exactly a value of type %s", p.source(p.tok), shorten(t.String()))
	}
	p.next()
	return c
}

func parseBigInt(t *Type, text string) *Const {
	digits, base := text, 10
	if isHexInt(text) {
		digits, base = text[3:], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok || base == 16 && digits[0] == '-' {
		return nil
	}
	if text[0] == 's' && n.Sign() > 0 {
		// The highest bit that is set is the sign.
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return NewBigInt(t, n)
}

func (p *parser) aggregate(t *Type) *Const {
	mark := p.valueStack.mark()
	p.members(t, p.pushTypedValue)
	return p.newConst(Const{Kind: ConstAggregate, Typ: t, Elems: p.keepValues(mark)})
}

// members reads the brackets of a vector, array or struct, and has each member read between them.
func (p *parser) members(t *Type, member func()) {
	if !t.IsAggregate() && t.Kind != VectorKind {
		p.expected("a value of type " + shorten(t.String()))
	}
	opening, closing := brackets(t)
	opening, closing = strings.TrimSpace(opening), strings.TrimSpace(closing)
	for _, c := range []byte(opening) {
		p.expect(c)
	}
	p.enter()
	p.list(closing[0], member)
	p.depth--
	if t.Packed {
		p.expect('>')
	}
}

func (p *parser) elements(closing byte) []Value {
	p.enter()
	mark := p.valueStack.mark()
	p.list(closing, p.pushTypedValue)
	p.depth--
	return p.keepValues(mark)
}

func (p *parser) expression() *Const {
	in := p.insts.new()
	in.Op, in.place = p.opcodes[p.word()], p.place()
	if !in.Op.inConstants() {
		p.expected("a value")
	}
	p.enter()
	p.next()
	p.qualifiers(in)
	if in.Op == OpGetElementPtr && p.eatWord("inrange") {
		p.expect('(')
		start := p.signed()
		p.expect(',')
		in.Indices = []int{start, p.signed()}
		p.expect(')')
	}
	p.expect('(')
	if in.Op == OpGetElementPtr {
		in.Elem = p.typ()
		p.expect(',')
	}
	mark := p.valueStack.mark()
	p.list(')', func() {
		if in.Op == OpGetElementPtr && p.eatWord("inrange") {
			in.Indices = []int{p.valueStack.mark() - mark}
		}
		p.pushTypedValue()
		if in.Op.IsCast() {
			p.expectWord("to")
			in.Typ = p.typ()
		}
	})
	p.finish(in, mark)
	p.depth--
	return p.newConst(Const{Kind: ConstExpr, Typ: in.Typ, Expr: in})
}

func (p *parser) signed() int {
	if p.tok.Kind != lex.Number {
		p.expected("a number")
	}
	return int(p.numeral(I64).Int64())
}

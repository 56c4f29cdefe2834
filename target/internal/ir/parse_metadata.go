package ir

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

func (p *parser) atNodeNumber() bool { return isNodeNumber(p.tok) }

func isNodeNumber(t lex.Token) bool { return t.Kind == lex.MetaName && t.Text[0]-'0' <= 9 }

func (p *parser) numberedNode() *mention[Node] {
	t := p.tok
	m := p.nodes.mention(int(p.numberIn(lex.MetaName, maxText)), t)
	if m.thing == nil {
		m.thing = p.newNodes.new()
	}
	return m
}

func (p *parser) metadataDefinition() {
	defined := p.tok
	if p.atNodeNumber() {
		n := p.numberedNode().define(p, defined)
		p.expect('=')
		n.Distinct = p.eatWord("distinct")
		p.nodeBody(n)
		if n.isLocal() {
			p.failAt(defined.Start, "a DIArgList belongs directly in a call or a debug record")
		}
		return
	}
	name := defined.Value()
	i, ok := p.named[name]
	if !ok {
		i = len(p.m.Named)
		p.named[name], p.m.Named = i, append(p.m.Named, NamedMetadata{Name: name})
	}
	p.next()
	p.expect('=')
	p.expect('!')
	p.expect('{')
	named := &p.m.Named[i]
	p.list('}', func() { named.Nodes = append(named.Nodes, p.node()) })
}

// node reads a node by its number, or written out.
func (p *parser) node() *Node {
	if p.atNodeNumber() {
		return p.numberedNode().thing
	}
	n := p.newNodes.new()
	p.nodeBody(n)
	return n
}

func (p *parser) nodeBody(n *Node) {
	n.place = p.place()
	p.enter()
	if p.tok.Kind == lex.MetaName && strings.HasPrefix(p.tok.Text, "DI") {
		p.specialised(n)
	} else {
		if !p.eat('!') {
			p.expected("a metadata node")
		}
		p.expect('{')
		mark := p.valueStack.mark()
		p.list('}', func() { p.valueStack.push(p.metadata()) })
		n.Elems = p.keepValues(mark)
	}
	p.depth--
}

// specialised reads a kind and its fields: a specialised node, or a debug record.
func (p *parser) specialised(n *Node) {
	n.Kind = p.tok.Text
	p.next()
	p.expect('(')
	values, labels := p.valueStack.mark(), p.labelStack.mark()
	labelled := p.tok.Kind == lex.Label && !n.isLocal()
	p.list(')', func() {
		if labelled {
			p.labelStack.push(p.take(lex.Label, "the name of a field").Text)
		}
		p.valueStack.push(p.field())
	})
	n.Elems, n.Labels = p.keepValues(values), p.labelStack.keep(labels)
}

func (p *parser) field() Value {
	if !p.atLiteral() {
		return p.metadata()
	}
	start := p.tok.Start
	for p.next(); p.eat('|'); p.next() {
		if !p.atLiteral() {
			p.expected("a flag")
		}
	}
	return Literal(p.text[start:p.end])
}

func (p *parser) atLiteral() bool {
	word := p.word()
	return p.tok.Kind == lex.Number || p.tok.Kind == lex.String || word != "" && word != "null" && !beginsType(word)
}

// metadata reads an element of a node.
func (p *parser) metadata() Value {
	switch {
	case p.eatWord("null"):
		return nil
	case p.tok.Kind == lex.MetaName:
		return p.node()
	case p.at('!'):
		if lookahead := p.lexer; lookahead.Next().Kind != lex.String {
			return p.node()
		}
		p.next()
		return MetaString(p.string())
	}
	t := p.typ()
	if !t.isData() {
		p.failAt(p.end, "metadata cannot hold a value of type %s", shorten(t.String()))
	}
	return p.value(t)
}

// metadataOperand reads what follows the type metadata in a call.
func (p *parser) metadataOperand() Value {
	if p.word() == "null" {
		p.expected("metadata")
	}
	p.enter()
	mark, v := p.valueStack.mark(), p.metadata()
	p.depth--
	if v.Type() == Metadata {
		return v
	}
	p.valueStack.push(v)
	n := p.newNodes.new()
	n.Kind, n.Elems = Wrapper, p.keepValues(mark)
	return n
}

func (p *parser) attachment() {
	if p.atNodeNumber() {
		p.expected("the kind of an attachment")
	}
	kind := p.take(lex.MetaName, "an attachment").Value()
	p.attachmentStack.push(Attachment{kind, p.node()})
}

// functionAttachments reads attachments that have no commas between them.
func (p *parser) functionAttachments() Attachments {
	mark := p.attachmentStack.mark()
	for p.tok.Kind == lex.MetaName {
		p.attachment()
	}
	return p.attachmentStack.keep(mark)
}

func (p *parser) instAttachments() Attachments {
	mark := p.attachmentStack.mark()
	for ; p.comma || p.eat(','); p.comma = false {
		p.attachment()
	}
	return p.attachmentStack.keep(mark)
}

func (p *parser) debugRecords() (records []*Node) {
	for p.tok.Kind == lex.HashName && isRecord(p.tok.Text) {
		n := p.newNodes.new()
		n.place = p.place()
		p.specialised(n)
		records = append(records, n)
	}
	return records
}

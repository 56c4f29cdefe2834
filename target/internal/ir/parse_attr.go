package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

func (p *parser) atAttribute() bool { return p.tok.Kind == lex.String || p.atNewKeyword() }

// atNewKeyword reports a word that has no other meaning. That way the attributes and the instructions
// of later releases pass through.
func (p *parser) atNewKeyword() bool {
	switch word := p.word(); word {
	case "":
		return false
	case "noundef", "align": // the commonest
		return true
	case "define", "declare", "attributes", "module", "source_filename", "uselistorder", "uselistorder_bb",
		"section", "partition", "comdat", "addrspace", "asm", "to", "tail", "musttail", "notail":
		return false
	default:
		return !beginsType(word) && !beginsConstant(word) && p.opcodes[word] == 0 && unsupported(word) == ""
	}
}

func (p *parser) attribute() Attr {
	a := Attr{Key: p.tok.Text, Quoted: p.tok.Kind == lex.String}
	if a.Quoted {
		a.Key = p.string()
		if p.eat('=') {
			a.Value = p.string()
		}
		return a
	}
	p.next()
	switch {
	case a.Key == "align" || a.Key == "alignstack":
		bracketed := !p.eat('=') && p.eat('(')
		a.Value = strconv.FormatInt(p.alignment(), 10)
		if bracketed {
			p.expect(')')
		}
	case takesType(a.Key):
		p.expect('(')
		a.Type = p.typ()
		p.expect(')')
	case p.at('('):
		a.Value = p.parenthesised()
	}
	return a
}

// attrs reads the attributes of a parameter, an argument or a result.
func (p *parser) attrs() Attrs {
	mark := p.attrStack.mark()
	for p.atAttribute() {
		p.attrStack.push(p.attribute())
	}
	return p.attrStack.keep(mark)
}

// A groupUse is a mention of an attribute group, which is usually defined further down.
type groupUse struct {
	attrs  *Attrs
	group  int
	offset int
}

// functionAttrs reads attributes that may include groups.
func (p *parser) functionAttrs(into *Attrs) {
	mark := p.attrStack.mark()
	for {
		switch {
		case p.tok.Kind == lex.HashName && !isRecord(p.tok.Text):
			use := groupUse{attrs: into, offset: p.tok.Start}
			use.group = int(p.numberIn(lex.HashName, maxText))
			p.groupUses = append(p.groupUses, use)
		case p.atAttribute() && !p.atOpaqueAfterCall():
			p.attrStack.push(p.attribute())
		default:
			*into = p.attrStack.keep(mark)
			return
		}
	}
}

func (p *parser) attributeGroup() {
	defined := p.tok
	group := int(p.numberIn(lex.HashName, maxText))
	if _, ok := p.groups[group]; ok {
		p.failAt(defined.Start, "%s is defined twice", p.source(defined))
	}
	p.expect('=')
	p.expect('{')
	p.groups[group] = p.attrs()
	p.expect('}')
}

func (p *parser) resolveGroups() {
	// A group by itself is shared. Merging copies it, which must not outgrow the text.
	const spare = 1 << 16
	budget := len(p.text) + spare
	for _, use := range p.groupUses {
		group, ok := p.groups[use.group]
		if !ok {
			p.failAt(use.offset, "#%d is not defined", use.group)
		}
		if len(*use.attrs) > 0 {
			if budget -= len(*use.attrs) + len(group); budget < 0 {
				p.failAt(use.offset, "too many attributes come from merging groups")
			}
			group = slices.Concat(*use.attrs, group)
		}
		*use.attrs = group
	}
}

func (p *parser) callConv() CallConv {
	word := p.word()
	number, numbered := decimal(strings.TrimPrefix(word, "cc"))
	switch {
	case p.eatWord("cc"):
		number = p.numberIn(lex.Number, maxText)
	case numbered, word == "ccc":
		p.next()
	case strings.HasPrefix(word, "spir_"), strings.HasPrefix(word, "amdgpu_"), strings.HasPrefix(word, "ptx_"), strings.HasSuffix(word, "cc"):
		p.next()
		return CallConv(word)
	}
	switch number {
	case 0:
		return ""
	case 71:
		return PTXKernel
	case 72:
		return PTXDevice
	case 75:
		return SPIRFunc
	case 76:
		return SPIRKernel
	case 91:
		return AMDGPUKernel
	}
	return CallConv("cc " + strconv.FormatInt(number, 10))
}

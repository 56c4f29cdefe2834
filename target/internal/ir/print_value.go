package ir

import (
	"fmt"
	"strconv"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// stranger is printed for a value that is not in the module. LLVM refuses it.
const stranger = "<not in the module>"

func (p *printer) typed(v Value) *printer { return p.typ(v.Type()).put(" ").value(v) }

func (p *printer) typedList(values []Value) *printer {
	for i, v := range values {
		p.separate(i).typed(v)
	}
	return p
}

func (p *printer) value(v Value) *printer {
	switch v := v.(type) {
	case *Inst:
		p.local(&v.place)
	case *Param:
		p.local(&v.place)
	case *Block:
		p.local(&v.place)
	case *Global:
		p.symbol(&v.Symbol)
	case *Function:
		p.symbol(&v.Symbol)
	case *Const:
		p.constant(v)
	case *Asm:
		p.put("asm")
		for _, keyword := range v.Keywords {
			p.word(keyword)
		}
		p.put(" ").quote(v.Text).put(", ").quote(v.Constraints)
	case *Node:
		p.node(v)
	case MetaString:
		p.put("!").quote(string(v))
	case Literal:
		p.put(string(v))
	}
	return p
}

func (p *printer) local(at *place) {
	if p.locals.has(at) {
		p.name("%", p.localNames[at.index])
	} else {
		p.put(stranger)
	}
}

func (p *printer) symbol(s *Symbol) {
	if p.symbols.has(&s.place) {
		p.name("@", name{s.Name, p.symbolNumbers[s.index]})
	} else {
		p.put(stranger)
	}
}

func (p *printer) constant(c *Const) {
	switch c.Kind {
	case ConstInt:
		p.integer(c)
	case ConstFloat:
		p.out = appendFloat(p.out, c)
	case ConstNull:
		p.put("null")
	case ConstZero:
		if c.Typ == Token {
			p.put("none")
		} else {
			p.put("zeroinitializer")
		}
	case ConstUndef:
		p.put("undef")
	case ConstPoison:
		p.put("poison")
	case ConstString:
		p.put("c").quote(c.Bytes)
	case ConstAggregate:
		opening, closing := brackets(c.Typ)
		p.put(opening).typedList(c.Elems).put(closing)
	case ConstSplat:
		p.splat(c)
	case ConstExpr:
		p.expression(c.Expr)
	}
}

func (p *printer) integer(c *Const) {
	switch {
	case c.Typ == I1:
		p.out = strconv.AppendBool(p.out, c.Bits != 0)
	case c.Wide != nil:
		p.out = c.Wide.Append(p.out, 10)
	default:
		p.out = strconv.AppendInt(p.out, c.Int64(), 10)
	}
}

// longestSplat is the most elements that are written out for one.
const longestSplat = 64

// splat writes out the elements for the sake of older releases, unless that could multiply the text.
func (p *printer) splat(c *Const) {
	if elem, ok := c.Elems[0].(*Const); c.Typ.Len > longestSplat || ok && elem.Kind == ConstExpr {
		p.put("splat (").typed(c.Elems[0]).put(")")
		return
	}
	p.put("<")
	for i := range c.Typ.Len {
		p.separate(i).typed(c.Elems[0])
	}
	p.put(">")
}

func (p *printer) node(n *Node) {
	if n.isInline() {
		p.nodeBody(n)
		return
	}
	p.nodes.add(n)
	p.put("!").int(int(n.index))
}

func (p *printer) nodeBody(n *Node) *printer {
	closing := ")"
	switch {
	case n.Kind == Wrapper:
		closing = ""
	case n.Kind == "":
		p.put("!{")
		closing = "}"
	case isRecord(n.Kind):
		p.put("#").put(n.Kind).put("(")
	default:
		p.put("!").put(n.Kind).put("(")
	}
	for i, elem := range n.Elems {
		p.separate(i)
		if n.Labels != nil {
			p.name("", name{text: n.Labels[i]}).put(": ")
		}
		p.element(elem)
	}
	return p.put(closing)
}

func (p *printer) element(v Value) {
	// Debug information does not keep a value alive.
	gone := false
	switch v := v.(type) {
	case *Inst:
		gone = !p.locals.has(&v.place)
	case *Param:
		gone = !p.locals.has(&v.place)
	}
	switch {
	case v == nil:
		p.put("null")
	case gone:
		p.typed(NewPoison(v.Type()))
	case v.Type() == Metadata:
		p.value(v)
	default:
		p.typed(v)
	}
}

func (p *printer) attachments(as Attachments, separator string) *printer {
	for _, a := range as {
		p.put(separator).metadataName(a.Kind).put(" ").node(a.Node)
	}
	return p
}

// metadataName uses escapes, since these names cannot be quoted.
func (p *printer) metadataName(name string) *printer {
	p.put("!")
	if lex.IsBareName(name) {
		return p.put(name)
	}
	for _, c := range []byte(name) {
		p.out = fmt.Appendf(p.out, `\%02X`, c)
	}
	return p
}

func (p *printer) metadata() {
	for _, named := range p.Named {
		p.metadataName(named.Name).put(" = !{")
		for i, n := range named.Nodes {
			p.separate(i).node(n)
		}
		p.put("}\n")
	}
	p.newParagraph()
	p.nodes.drain(func(n *Node) {
		p.put("!").int(int(n.index)).put(" =").wordIf(n.Distinct, "distinct").put(" ").nodeBody(n).put("\n")
	})
}

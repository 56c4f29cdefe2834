package ir

import (
	"strconv"
	"unsafe"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// Print returns the text of a module that [Verify] accepts. It uses newer syntax than LLVM 15's
// only where the module has something that needs it, such as a flag, an attribute or a debug record.
// Values and blocks whose names clash within a function get a suffix.
func Print(m *Module) string {
	p := printer{Module: m, out: make([]byte, 0, likelySize(m)), groupNumbers: map[string]int{}}
	p.preamble()
	p.newParagraph()
	for _, g := range m.Globals {
		p.global(g)
	}
	for _, f := range m.Functions {
		p.newParagraph()
		p.function(f)
	}
	p.newParagraph()
	for i, group := range p.groups {
		p.put("attributes #").int(i).put(" = {").put(group).put(" }\n")
	}
	p.newParagraph()
	p.metadata()
	return unsafe.String(unsafe.SliceData(p.out), len(p.out)) // a table may be most of the memory
}

// likelySize spares the text most of its growth, which would leave four times its size as garbage.
func likelySize(m *Module) (bytes int) {
	const line = 64
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			bytes += line * (1 + len(b.Insts))
		}
	}
	return bytes
}

type printer struct {
	*Module
	out           []byte
	symbols       roster
	symbolNumbers []int
	locals        roster
	localNames    []name
	groups        []string
	groupNumbers  map[string]int
	nodes         nodeQueue
}

func (p *printer) put(text string) *printer {
	p.out = append(p.out, text...)
	return p
}

// word writes a space and a word, unless that is empty.
func (p *printer) word(word string) *printer { return p.wordIf(word != "", word) }

func (p *printer) wordIf(wanted bool, word string) *printer {
	if wanted {
		p.put(" ").put(word)
	}
	return p
}

func (p *printer) int(n int) *printer {
	p.out = appendInt(p.out, n)
	return p
}

func (p *printer) typ(t *Type) *printer {
	p.out = appendType(p.out, t)
	return p
}

func (p *printer) name(sigil string, n name) *printer {
	p.out = appendName(append(p.out, sigil...), n.text, n.number)
	return p
}

func (p *printer) quote(text string) *printer {
	p.out = lex.AppendQuote(p.out, text)
	return p
}

// separate writes the comma before all but the first item of a list.
func (p *printer) separate(i int) *printer {
	if i > 0 {
		p.put(", ")
	}
	return p
}

func (p *printer) newParagraph() {
	if n := len(p.out); n > 1 && p.out[n-2] != '\n' {
		p.put("\n")
	}
}

func (p *printer) preamble() {
	for _, line := range [...][2]string{
		{"source_filename = ", p.SourceName}, {"target datalayout = ", p.Layout.String()}, {"target triple = ", p.Triple},
	} {
		if line[1] != "" {
			p.put(line[0]).quote(line[1]).put("\n")
		}
	}
	for _, line := range p.Asm {
		p.put("module asm ").quote(line).put("\n")
	}
	p.newParagraph()
	for _, t := range p.Types.Structs {
		p.typ(t).put(" = type ")
		p.out = append(appendBody(p.out, t), '\n')
	}
	p.newParagraph()
	comdats, unnamed := map[string]bool{}, 0
	for _, s := range p.Symbols() {
		p.symbols.add(&s.place)
		p.symbolNumbers = append(p.symbolNumbers, unnamed)
		if s.Name == "" {
			unnamed++
		}
		if c := s.Comdat; c != nil && !comdats[c.Name] {
			comdats[c.Name] = true
			p.comdatName(c).put(" = comdat ").put(c.Selection).put("\n")
		}
	}
}

func (p *printer) comdatName(c *Comdat) *printer {
	if c.Name == "" {
		return p.put(`$""`)
	}
	return p.name("$", name{text: c.Name})
}

func (p *printer) symbolPrefix(s *Symbol, stateExternal bool) {
	p.wordIf(s.Linkage != External || stateExternal, string(s.Linkage))
	p.wordIf(s.DSOLocal, "dso_local").word(s.Visibility).word(s.DLLStorage)
}

func (p *printer) symbolProperties(s *Symbol, separator string) {
	if s.Section != "" {
		p.put(separator).put("section ").quote(s.Section)
	}
	if s.Partition != "" {
		p.put(separator).put("partition ").quote(s.Partition)
	}
	if s.Comdat != nil {
		p.put(separator).put("comdat(").comdatName(s.Comdat).put(")")
	}
	p.align(s.Align, separator)
}

func (p *printer) align(align int64, separator string) {
	if align != 0 {
		p.out = strconv.AppendInt(p.put(separator).put("align ").out, align, 10)
	}
}

func (p *printer) global(g *Global) {
	p.value(g).put(" =").symbolPrefix(&g.Symbol, g.Init == nil)
	p.word(g.ThreadLocal).word(g.UnnamedAddr)
	if g.Alias {
		p.put(" alias ").typ(g.Elem).put(", ")
		if c, ok := g.Init.(*Const); !ok || c.Kind != ConstExpr || !impliesType(c.Expr.Op) {
			p.typ(g.Typ).put(" ")
		}
		p.value(g.Init)
	} else {
		p.out = appendSpace(p.out, g.Typ.Space)
		p.wordIf(g.ExternallyInitialized, "externally_initialized").wordIf(g.Constant, "constant").wordIf(!g.Constant, "global")
		p.put(" ").typ(g.Elem)
		if g.Init != nil {
			p.put(" ").value(g.Init)
		}
	}
	p.symbolProperties(&g.Symbol, ", ")
	for _, property := range g.Extra {
		p.put(", ").put(property)
	}
	p.attachments(g.Meta, ", ").group(g.Attrs).put("\n")
}

// impliesType reports the expressions that LLVM wants without a type after an alias.
func impliesType(op Op) bool {
	return op == OpBitCast || op == OpGetElementPtr || op == OpAddrSpaceCast || op == OpIntToPtr
}

func (p *printer) function(f *Function) {
	p.nameLocals(f)
	defined := len(f.Blocks) > 0
	if defined {
		p.put("define")
	} else {
		p.put("declare").attachments(f.Meta, " ")
	}
	p.symbolPrefix(&f.Symbol, false)
	p.word(string(f.Conv)).attrs(f.ResultAttrs).put(" ").typ(f.Sig.Elem).put(" ").value(f).put("(")
	for i, param := range f.Params {
		p.separate(i).typ(param.Typ).attrs(param.Attrs)
		if defined || param.Name != "" {
			p.put(" ").value(param)
		}
	}
	p.out = appendVariadic(p.out, f.Sig)
	p.put(")").word(f.UnnamedAddr).programSpace(f.Typ).group(f.Attrs).symbolProperties(&f.Symbol, " ")
	if defined {
		p.attachments(f.Meta, " ").put(" {\n")
		for i, b := range f.Blocks {
			p.block(b, i == 0)
		}
		p.put("}")
	}
	p.put("\n")
	p.locals = p.locals[:0]
}

// programSpace writes the address space of a function, unless it goes without saying.
func (p *printer) programSpace(pointer *Type) *printer {
	if pointer.Space != 0 || p.Layout.ProgramSpace != 0 {
		p.put(" addrspace(").int(pointer.Space).put(")")
	}
	return p
}

func (p *printer) nameLocals(f *Function) {
	var taken nameSet
	unnamed := 0
	p.localNames = p.localNames[:0]
	add := func(at *place, wanted string) {
		n := name{number: unnamed}
		if wanted == "" {
			unnamed++
		} else {
			n.text = taken.claim(wanted)
		}
		p.locals.add(at)
		p.localNames = append(p.localNames, n)
	}
	for _, param := range f.Params {
		add(&param.place, param.Name)
	}
	for _, b := range f.Blocks {
		add(&b.place, b.Name)
		for _, in := range b.Insts {
			if in.Typ != Void {
				add(&in.place, in.Name)
			}
		}
	}
}

func (p *printer) attrs(attrs Attrs) *printer {
	for _, a := range attrs {
		p.attr(a, false)
	}
	return p
}

func (p *printer) attr(a Attr, inGroup bool) {
	p.put(" ")
	switch {
	case a.Quoted && a.Value == "":
		p.quote(a.Key)
	case a.Quoted:
		p.quote(a.Key).put("=").quote(a.Value)
	case a.Type != nil:
		p.put(a.Key).put("(").typ(a.Type).put(")")
	case a.Value == "":
		p.put(a.Key)
	case inGroup && (a.Key == "align" || a.Key == "alignstack"):
		p.put(a.Key).put("=").put(a.Value)
	case a.Key == "align":
		p.put(a.Key).put(" ").put(a.Value)
	default:
		p.put(a.Key).put("(").put(a.Value).put(")")
	}
}

// group writes the number of the group that has these attributes.
func (p *printer) group(attrs Attrs) *printer {
	if len(attrs) == 0 {
		return p
	}
	start := len(p.out)
	for _, a := range attrs {
		p.attr(a, true)
	}
	text := p.out[start:]
	number, ok := p.groupNumbers[string(text)]
	if !ok {
		number, p.groups = len(p.groups), append(p.groups, string(text))
		p.groupNumbers[p.groups[number]] = number
	}
	p.out = p.out[:start]
	return p.put(" #").int(number)
}

package ir

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// A name is what follows a sigil: %x and %"7" have a text, and %7 has a number.
type name struct {
	text   string
	number int
}

// unnumbered is the number of a name that has a text, or that is left to be numbered in turn.
const unnumbered = -1

func (p *parser) name(t lex.Token) name {
	// Quotes make a token longer than its text and a sigil or colon.
	if t.End-t.Start > len(t.Text)+1 {
		return name{t.Value(), unnumbered}
	}
	if n, ok := decimal(t.Text); ok && n <= maxText {
		return name{number: int(n)}
	}
	return name{t.Text, unnumbered}
}

// A scope holds the values of a module or of a function.
type scope struct {
	named   map[string]Value
	dense   []Value       // those numbered from 0 without a gap
	sparse  map[int]Value // those after a gap
	next    int           // the lowest number that is still free
	pending []*Value      // the uses that hold a forward
}

func (s *scope) lookup(n name) Value {
	switch {
	case n.number == unnumbered:
		return s.named[n.text]
	case n.number < len(s.dense):
		return s.dense[n.number]
	}
	return s.sparse[n.number]
}

func (p *parser) define(s *scope, n name, v Value, offset int32) {
	if n.text != "" {
		if s.named == nil {
			s.named = map[string]Value{}
		}
		before := len(s.named)
		s.named[n.text] = v
		if len(s.named) == before {
			p.failAt(int(offset), "%q is defined twice", shorten(n.text))
		}
		return
	}
	if n.number == unnumbered {
		n.number = s.next
	}
	switch {
	case n.number < s.next:
		p.failAt(int(offset), "values are numbered in order, and this one cannot be below %d", s.next)
	case n.number == len(s.dense):
		s.dense = append(s.dense, v)
	case s.sparse == nil:
		s.sparse = map[int]Value{n.number: v}
	default:
		s.sparse[n.number] = v
	}
	s.next = n.number + 1
}

// A forward stands in for one use of a value whose definition is still to come.
type forward struct {
	typ    *Type
	token  lex.Token
	called *Type // the function type, if the use is a call
}

func (f *forward) Type() *Type { return f.typ }

// reference reads the name of a value, which the text says to have that type.
func (p *parser) reference(s *scope, t *Type) Value {
	n := p.name(p.tok)
	if s == &p.globals && p.mode&SkipDead != 0 {
		p.wanted = append(p.wanted, n)
	}
	v := s.lookup(n)
	if v == nil {
		f := p.forwards.new()
		f.typ, f.token = t, p.tok
		v = f
	} else if !agrees(v, t) {
		p.wrongType(p.tok, v, t)
	}
	p.next()
	return v
}

func (p *parser) wrongType(use lex.Token, v Value, want *Type) {
	p.failAt(use.Start, "%s has type %s, not %s", p.source(use), shorten(v.Type().String()), shorten(want.String()))
}

// track notes the final home of a value, in case that is a forward.
func (p *parser) track(slot *Value) {
	if f, ok := (*slot).(*forward); ok {
		s := &p.locals
		if f.token.Kind == lex.GlobalName {
			s = &p.globals
		}
		s.pending = append(s.pending, slot)
	}
}

// keepValues takes a list off the stack of values.
func (p *parser) keepValues(mark int) []Value {
	values := p.valueStack.keep(mark)
	for i := range values {
		p.track(&values[i])
	}
	return values
}

// resolve replaces the forwards of a scope that has ended.
func (p *parser) resolve(s *scope) {
	for _, slot := range s.pending {
		f := (*slot).(*forward)
		n := p.name(f.token)
		v := s.lookup(n)
		if v == nil && s == &p.globals && f.called != nil && strings.HasPrefix(n.text, "llvm.") {
			// Later releases declare an intrinsic at its first call.
			intrinsic := p.m.AddFunction(n.text, f.called)
			intrinsic.offset, v = int32(f.token.Start), intrinsic
			p.define(s, n, v, intrinsic.offset)
		}
		if v == nil {
			p.failAt(f.token.Start, "%s is not defined", p.source(f.token))
		}
		if !agrees(v, f.typ) {
			p.wrongType(f.token, v, f.typ)
		}
		*slot = v
	}
	s.pending = s.pending[:0]
}

// definitions holds things that can be made at their first mention and filled in later.
type definitions[K comparable, T any] struct {
	indices  map[K]int
	mentions []mention[T]
}

type mention[T any] struct {
	thing   *T
	offset  int32
	defined bool
}

// mention returns the entry for a key, valid until the next call. If it is new, its thing is nil.
func (d *definitions[K, T]) mention(key K, t lex.Token) *mention[T] {
	i, ok := d.indices[key]
	if !ok {
		if d.indices == nil {
			d.indices = map[K]int{}
		}
		i = len(d.mentions)
		d.indices[key], d.mentions = i, append(d.mentions, mention[T]{offset: int32(t.Start)})
	}
	return &d.mentions[i]
}

func (m *mention[T]) define(p *parser, t lex.Token) *T {
	if m.defined {
		p.failAt(t.Start, "%s is defined twice", p.source(t))
	}
	m.defined = true
	return m.thing
}

func (d *definitions[K, T]) requireAll(p *parser) {
	for _, m := range d.mentions {
		if !m.defined {
			lexer := lex.NewLexer(p.text[m.offset:])
			p.failAt(int(m.offset), "%s is not defined", shorten(p.text[m.offset:][:lexer.Next().End]))
		}
	}
}

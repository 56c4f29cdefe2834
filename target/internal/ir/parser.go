package ir

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir/lex"
)

// Parse reads and verifies a module; see [Verify]. An error is a [LimitError], or begins with the line at fault.
// The module's names are slices of the text, which therefore stays in memory.
func Parse(text string) (*Module, error) { return ParseAs(text, 0) }

// A Mode is a set of departures from [Parse].
type Mode uint8

const (
	// LaxCasts takes a bitcast between address spaces, which is not valid, for an addrspacecast.
	LaxCasts Mode = 1 << iota
	// SkipDead leaves out, unread, the functions that neither a kernel, nor a variable, nor metadata leads
	// to. A module that exports no kernel is read whole.
	SkipDead
	// StubUnsupported takes exceptions and computed gotos, for [Module.CheckStubs] to refuse if they are live.
	StubUnsupported
)

// ParseAs is [Parse] in a mode.
func ParseAs(text string, mode Mode) (*Module, error) {
	if len(text) > maxText {
		return nil, tooLong()
	}
	// Stubs take a second scan of each body, so they wait until the text has failed without.
	p := newParser(text, startsTyped(text), mode&^StubUnsupported)
	f := catch(p.module)
	if p.mixed || f != nil && p.mode != mode {
		p = newParser(text, p.types.Typed && !p.mixed, mode)
		f = catch(p.module)
	}
	if f == nil {
		f = catch(func() { verify(p.m, true) })
	}
	if f != nil {
		return nil, f.in(text)
	}
	return p.m, nil
}

// ParseTriple returns a module's triple, or "". It reads no further, and LLVM prints that near the top.
func ParseTriple(text string) (string, error) {
	if len(text) > maxText {
		return "", tooLong()
	}
	p := newParser(text, false, 0)
	f := catch(func() {
		for p.next(); p.tok.Kind != lex.EOF && p.m.Triple == ""; {
			p.entity()
		}
	})
	return strings.Clone(p.m.Triple), f.in(text)
}

// Is reports whether text starts with something that a module can have at its top level.
func Is(text string) bool {
	lexer := lex.NewLexer(text)
	first, second := lexer.Next(), lexer.Next()
	if first.Kind == lex.Word {
		return slices.Contains([]string{"source_filename", "target", "module", "define", "declare", "attributes"}, first.Text)
	}
	return second.Is("=")
}

func tooLong() error {
	return LimitError(fmt.Sprintf("its IR has more than %d bytes, which is tricc's limit; pass large tables in buffers", maxText))
}

// in returns the error of a failure in a text, or nil if there is none.
func (f *failure) in(text string) error {
	switch {
	case f == nil:
		return nil
	case f.isLimit:
		return LimitError(f.message)
	}
	return fmt.Errorf("line %d: %s", 1+strings.Count(text[:f.offset], "\n"), f.message)
}

// startsTyped reports whether the first pointer in the text is typed.
func startsTyped(text string) bool {
	lexer := lex.NewLexer(text)
	for t := lexer.Next(); t.Kind != lex.EOF && !t.Is("ptr"); t = lexer.Next() {
		if t.Is("*") {
			return true
		}
	}
	return false
}

// A cursor is a position in the text, to which the parser can come back.
type cursor struct {
	lexer lex.Lexer
	tok   lex.Token // the next token
	end   int       // of the one before
}

type parser struct {
	m     *Module
	types *Types
	text  string
	cursor
	depth int
	// comma says that a list has taken the comma of the attachment that follows it.
	comma bool
	// mixed says that ptr came after typed pointers. LLVM 17 and later read all as opaque.
	mixed bool

	mode Mode
	// For SkipDead, these are the bodies that are still unread, and the symbols that have been named.
	skipped map[*Function]*skippedBody
	wanted  []name

	opcodes         map[string]Op
	globals, locals scope
	inFunction      bool
	structs         definitions[name, Type]
	comdats         definitions[string, Comdat]
	nodes           definitions[int, Node]
	named           map[string]int // indices into m.Named
	groups          map[int]Attrs
	groupUses       []groupUse
	tables          Tables
	tableMembers    int

	// Lists grow on these stacks, and move to a slab once their length is known.
	valueStack      stack[Value]
	typeStack       stack[*Type]
	attrStack       stack[Attr]
	argAttrStack    stack[Attrs]
	labelStack      stack[string]
	instStack       stack[*Inst]
	attachmentStack stack[Attachment]

	insts    slab[Inst]
	calls    slab[CallSite]
	consts   slab[Const]
	forwards slab[forward]
	newNodes slab[Node]
}

func newParser(text string, typed bool, mode Mode) *parser {
	m := NewModule()
	m.Types.Typed = typed
	p := &parser{
		m: m, types: m.Types, text: text, mode: mode, cursor: cursor{lexer: lex.NewLexer(text)},
		opcodes: make(map[string]Op, len(ops)), named: map[string]int{}, groups: map[int]Attrs{},
	}
	for op := OpRet; int(op) < len(ops); op++ {
		p.opcodes[op.String()] = op
	}
	return p
}

func (p *parser) failAt(offset int, format string, args ...any) {
	panic(&failure{offset: offset, message: fmt.Sprintf(format, args...)})
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.tok.Start, format, args...) }

func (p *parser) source(t lex.Token) string { return shorten(p.text[t.Start:t.End]) }

func (p *parser) expected(what string) {
	switch {
	case p.tok.Kind == lex.EOF:
		p.failAt(p.end, "expected %s, but the text ends", what)
	case p.tok.Kind == lex.Unclosed:
		p.fail("a string or comment is not closed")
	case unsupported(p.word()) != "":
		p.fail("%s is not supported: GPU code cannot have %s", p.word(), unsupported(p.word()))
	}
	p.fail("expected %s, not %q", what, p.source(p.tok))
}

// unsupported names the feature of a keyword that LLVM has and this package leaves out.
func unsupported(word string) string {
	switch word {
	case "invoke", "resume", "landingpad", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret", "personality":
		return "exceptions"
	case "indirectbr", "blockaddress":
		return "computed gotos"
	case "ifunc", "dso_local_equivalent", "no_cfi", "ptrauth":
		return "addresses that a dynamic linker works out"
	case "prefix", "prologue", "gc":
		return "data or a collector attached to a function"
	case "vscale":
		return "scalable vectors"
	case "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx":
		return "the types of another processor"
	}
	return ""
}

func (p *parser) next() {
	p.end = p.tok.End
	p.lexer.Scan(&p.tok)
}

// take returns the next token, which must be of that kind.
func (p *parser) take(kind lex.TokenKind, what string) lex.Token {
	t := p.tok
	if t.Kind != kind {
		p.expected(what)
	}
	p.next()
	return t
}

func (p *parser) place() place { return place{offset: int32(p.tok.Start)} }

// word returns the next token if it is a word, and else "".
func (p *parser) word() string {
	if p.tok.Kind != lex.Word {
		return ""
	}
	return p.tok.Text
}

func (p *parser) at(c byte) bool { return p.tok.Kind == lex.Punctuation && p.tok.Text[0] == c }

func (p *parser) eat(c byte) bool {
	if !p.at(c) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(c byte) {
	if !p.at(c) {
		p.expected(fmt.Sprintf("%q", string(c)))
	}
	p.next()
}

func (p *parser) eatWord(word string) bool {
	if p.word() != word {
		return false
	}
	p.next()
	return true
}

func (p *parser) expectWord(word string) {
	if !p.eatWord(word) {
		p.expected(fmt.Sprintf("%q", word))
	}
}

// eatAny takes and returns the next word if it is one of these.
func (p *parser) eatAny(words ...string) string {
	for _, word := range words {
		if p.eatWord(word) {
			return word
		}
	}
	return ""
}

// list reads items between commas, and then the closing bracket.
func (p *parser) list(closing byte, item func()) {
	for more := !p.at(closing); more; more = p.eat(',') {
		item()
	}
	p.expect(closing)
}

// more takes a comma and reports whether it continues an instruction or variable, rather than
// bringing in an attachment.
func (p *parser) more() bool {
	if p.comma || !p.eat(',') {
		return false
	}
	p.comma = p.tok.Kind == lex.MetaName
	return !p.comma
}

func (p *parser) string() string { return p.take(lex.String, "a string").Value() }

// decimal returns the value of a run of digits that fits an int64.
func decimal(digits string) (n int64, ok bool) {
	for _, c := range []byte(digits) {
		if c-'0' > 9 || n > (math.MaxInt64-9)/10 {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return n, digits != ""
}

// numberIn reads a token of that kind whose text is a number.
func (p *parser) numberIn(kind lex.TokenKind, limit int64) int64 {
	n, ok := decimal(p.tok.Text)
	if p.tok.Kind != kind || !ok || n > limit {
		p.expected(fmt.Sprintf("a number from 0 to %d", limit))
	}
	p.next()
	return n
}

func (p *parser) number(limit int) int { return int(p.numberIn(lex.Number, int64(limit))) }

// parenthesised skips a group that may hold others, and returns the text inside it.
func (p *parser) parenthesised() string {
	p.expect('(')
	start := p.tok.Start
	for depth := 0; depth > 0 || !p.at(')'); p.next() {
		switch {
		case p.at('('):
			depth++
		case p.at(')'):
			depth--
		case p.tok.Kind == lex.EOF || p.tok.Kind == lex.Unclosed:
			p.expected(`")"`)
		}
	}
	inside := p.text[start:max(start, p.end)]
	p.next()
	return inside
}

// enter counts a level of recursion, which the caller takes off again.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		panic(tooDeep("a type or a constant"))
	}
}

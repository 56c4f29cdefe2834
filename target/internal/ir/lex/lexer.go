// Package lex splits LLVM's textual IR into tokens, for the parser of package ir.
package lex

import (
	"slices"
	"strconv"
	"strings"
)

// TokenKind is the class of a token.
type TokenKind uint8

// The kinds, with an example of each.
const (
	EOF         TokenKind = iota
	Word                  // define, i32, ...
	Number                // -47, 1.5e+00, 0xH3C00
	String                // "text"
	Label                 // entry:
	GlobalName            // @name
	LocalName             // %name
	MetaName              // !dbg, !7
	HashName              // #0, #dbg_value
	ComdatName            // $name
	SummaryName           // ^0
	Punctuation           // one character
	Unclosed              // a string or comment that never ends
)

// A Token is a piece of text. Text leaves out any sigil, quotes and colon, and keeps escapes.
type Token struct {
	Kind       TokenKind
	Text       string
	Start, End int
}

// Is reports whether the token is that word or punctuation.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Punctuation) && t.Text == text
}

// Value returns the text with its escapes resolved.
func (t Token) Value() string {
	if !strings.Contains(t.Text, `\`) {
		return t.Text
	}
	var value strings.Builder
	value.Grow(len(t.Text) - strings.Count(t.Text, `\`))
	for rest := t.Text; rest != ""; {
		c, width := rest[0], 1
		if strings.HasPrefix(rest, `\\`) {
			width = 2
		} else if c == '\\' && len(rest) >= 3 {
			if code, err := strconv.ParseUint(rest[1:3], 16, 8); err == nil {
				c, width = byte(code), 3
			}
		}
		value.WriteByte(c)
		rest = rest[width:]
	}
	return value.String()
}

// Quote returns the string literal for a value.
func Quote(value string) string { return string(AppendQuote(nil, value)) }

// AppendQuote appends the string literal for a value.
func AppendQuote(text []byte, value string) []byte {
	const digits = "0123456789ABCDEF"
	// Growing step by step would leave several copies of a large table behind.
	text = append(slices.Grow(text, 3*len(value)+2), '"')
	for _, c := range []byte(value) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			text = append(text, '\\', digits[c>>4], digits[c&15])
		} else {
			text = append(text, c)
		}
	}
	return append(text, '"')
}

// A Lexer yields the tokens of a text, and then EOF for ever.
type Lexer struct {
	text string
	at   int
}

// NewLexer returns a lexer at the start of a text.
func NewLexer(text string) Lexer { return Lexer{text: text} }

// nameBytes is a table because the branches of range tests would be mispredicted in every name.
var nameBytes = [256]bool{
	'$': true, '-': true, '.': true, '_': true,
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	'A': true, 'B': true, 'C': true, 'D': true, 'E': true, 'F': true, 'G': true, 'H': true, 'I': true,
	'J': true, 'K': true, 'L': true, 'M': true, 'N': true, 'O': true, 'P': true, 'Q': true, 'R': true,
	'S': true, 'T': true, 'U': true, 'V': true, 'W': true, 'X': true, 'Y': true, 'Z': true,
	'a': true, 'b': true, 'c': true, 'd': true, 'e': true, 'f': true, 'g': true, 'h': true, 'i': true,
	'j': true, 'k': true, 'l': true, 'm': true, 'n': true, 'o': true, 'p': true, 'q': true, 'r': true,
	's': true, 't': true, 'u': true, 'v': true, 'w': true, 'x': true, 'y': true, 'z': true,
}

func isNameByte(c byte) bool { return nameBytes[c] }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsBareName reports whether a name can follow its sigil without quotes.
func IsBareName(name string) bool {
	return name != "" && !isDigit(name[0]) && nameEnd(name, 0, Word) == len(name)
}

func byteAt(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

// skipSpace returns the offset of the next token. A comment that never ends counts as one.
func skipSpace(text string, at int) int {
	for at < len(text) {
		switch c := text[at]; {
		case c <= ' ':
			at++
		case c == ';':
			_, rest, _ := strings.Cut(text[at:], "\n")
			at = len(text) - len(rest)
		case c == '/' && byteAt(text, at+1) == '*':
			_, rest, closed := strings.Cut(text[at+2:], "*/")
			if !closed {
				return at
			}
			at = len(text) - len(rest)
		default:
			return at
		}
	}
	return at
}

// nameEnd returns the end of a bare name or a number.
func nameEnd(text string, at int, kind TokenKind) int {
	for i, c := range []byte(text[at:]) {
		if !isNameByte(c) && (c != '+' || kind != Number) && (c != '\\' || kind != MetaName) {
			return at + i
		}
	}
	return len(text)
}

// sigils gives the kind of name that a byte introduces, or EOF.
var sigils = [256]TokenKind{'@': GlobalName, '%': LocalName, '!': MetaName, '#': HashName, '$': ComdatName, '^': SummaryName}

// classify returns the kind of the token that begins with two bytes, and the length of its sigil.
func classify(first, second byte) (kind TokenKind, sigil int) {
	switch kind := sigils[first]; {
	case kind != EOF:
		if isNameByte(second) || second == '"' && kind != MetaName || second == '\\' && kind == MetaName {
			return kind, 1
		}
	case isDigit(first), first == '-', first == '+':
		return Number, 0
	case isNameByte(first):
		return Word, 0
	case first == '"':
		return String, 0
	case first == '/' && second == '*':
		return Unclosed, 0
	}
	return Punctuation, 0
}

// Next returns the next token.
func (l *Lexer) Next() (t Token) {
	l.Scan(&t)
	return t
}

// Scan is Next without the copy.
func (l *Lexer) Scan(t *Token) {
	text, start := l.text, l.at
	if byteAt(text, start) == ' ' { // the commonest gap, which is not worth a call
		start++
	}
	switch c := byteAt(text, start); {
	case c == ',', c == '(', c == ')', c == '=': // the commonest tokens
		t.Kind, t.Text, t.Start, t.End, l.at = Punctuation, text[start:start+1], start, start+1, start+1
		return
	case c <= ' ', c == ';', c == '/':
		start = skipSpace(text, start)
	}
	if start == len(text) {
		*t, l.at = Token{Start: start, End: start}, start
		return
	}
	kind, sigil := classify(text[start], byteAt(text, start+1))
	from, to, end := start+sigil, start+1, start+1
	switch {
	case kind == Punctuation:
	case kind != Unclosed && text[from] != '"':
		to = nameEnd(text, from+1, kind)
		end = to
	default:
		length := strings.IndexByte(text[from+1:], '"')
		if kind == Unclosed || length < 0 {
			*t, l.at = Token{Kind: Unclosed, Start: start, End: len(text)}, len(text)
			return
		}
		from, to, end = from+1, from+1+length, from+2+length
	}
	if byteAt(text, end) == ':' {
		switch {
		case kind == Word, kind == Number, kind == String:
			kind, end = Label, end+1
		case kind == ComdatName && to == end:
			kind, from, end = Label, start, end+1
		}
	}
	t.Kind, t.Text, t.Start, t.End = kind, text[from:to], start, end
	l.at = end
}

// braceBytes are the braces, and what begins text in which they mean nothing.
var braceBytes = [256]bool{'{': true, '}': true, '"': true, ';': true, '/': true}

// SkipBraces moves past the brace that closes the one just read, and reports whether there is one.
func (l *Lexer) SkipBraces() bool {
	for depth := 1; depth > 0; {
		text, at := l.text, l.at
		for at < len(text) && !braceBytes[text[at]] {
			at++
		}
		l.at = at
		switch t := l.Next(); {
		case t.Kind == EOF:
			return false
		case t.Is("{"):
			depth++
		case t.Is("}"):
			depth--
		}
	}
	return true
}

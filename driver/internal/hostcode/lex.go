package hostcode

import (
	"iter"
	"slices"
	"strings"
)

// A code is C++ in tokens, with its directives set aside. A token is known by its index.
type code struct {
	text       string
	tokens     []token
	directives []directive
	// lines has the offset at which each line starts.
	lines []int
	// balanced is set if every bracket has a partner.
	balanced bool
}

type token struct {
	start, end int32
	// last is the closing bracket for an opening one, and else the token itself.
	last int32
}

type directive struct {
	start, end int
	// name is as in "define", or a number for a line marker. Rest follows it.
	name, rest string
	// next is the token after it.
	next int
}

// A span is the tokens from one up to another.
type span struct{ from, to int }

func (s span) has(i int) bool { return s.from <= i && i < s.to }
func (s span) isEmpty() bool  { return s.from >= s.to }

func (s span) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := s.from; i < s.to && yield(i); {
			i++
		}
	}
}

func (s span) any(test func(int) bool) bool {
	for i := range s.all() {
		if test(i) {
			return true
		}
	}
	return false
}

// punctuators are those whose parts would mislead. Each ">" is a token, as it may end a template's arguments.
var punctuators = [...]string{"<<<", "...", "::", "->", "<<", "<=", ">=", "==", "!=", "&&", "<%", "%>"}

func lex(text string) *code {
	c := &code{text: text, lines: []int{0}, balanced: true}
	for line := range strings.Lines(text) {
		c.lines = append(c.lines, c.lines[len(c.lines)-1]+len(line))
	}
	var open []int
	startsLine := true
	for at := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); at < len(text); {
		size, isToken := measure(text[at:])
		switch {
		case !isToken:
			startsLine = startsLine || text[at] == '\n'
		case startsLine && text[at] == '#':
			size = c.addDirective(at)
		default:
			startsLine = false
			i := len(c.tokens)
			c.tokens = append(c.tokens, token{int32(at), int32(at + size), int32(i)})
			switch word := c.at(i); word {
			case "(", "[", "{":
				open = append(open, i)
			case ")", "]", "}":
				if len(open) == 0 || !slices.Contains([]string{"()", "[]", "{}"}, c.at(open[len(open)-1])+word) {
					c.balanced = false
					break
				}
				c.tokens[open[len(open)-1]].last, open = int32(i), open[:len(open)-1]
			}
		}
		at += size
	}
	c.balanced = c.balanced && len(open) == 0
	return c
}

// addDirective returns its size.
func (c *code) addDirective(start int) int {
	var body strings.Builder
	end := start + 1
	for end < len(c.text) && c.text[end] != '\n' {
		size, isToken := measure(c.text[end:])
		if isToken {
			body.WriteString(c.text[end : end+size])
		} else {
			body.WriteByte(' ')
		}
		end += size
	}
	text := strings.TrimSpace(body.String())
	size := sizeOfName(text)
	c.directives = append(c.directives, directive{start, end, text[:size], strings.TrimSpace(text[size:]), len(c.tokens)})
	return end - start
}

// measure returns the size of the token, comment or blank that starts a text.
func measure(text string) (size int, isToken bool) {
	switch first := text[0]; {
	case first <= ' ':
		return 1, false
	case strings.HasPrefix(text, "\\\n"), strings.HasPrefix(text, "\\\r\n"):
		return strings.IndexByte(text, '\n') + 1, false
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line), false
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(rest), false
	case first == '"' || first == '\'':
		for size = 1; size < len(text) && text[size] != '\n'; size++ {
			switch text[size] {
			case '\\':
				size++
			case first:
				return size + 1, true
			}
		}
		return 1, true
	case '0' <= first && first <= '9':
		for size < len(text) && (inName(text[size]) || text[size] == '.' || text[size] == '\'') {
			size++
		}
		return size, true
	case inName(first):
		size = sizeOfName(text)
		if text[size-1] == 'R' && strings.HasPrefix(text[size:], `"`) && strings.Trim(text[:size], "LUu8") == "R" {
			delimiter, rest, _ := strings.Cut(text[size+1:], "(")
			_, rest, _ = strings.Cut(rest, ")"+delimiter+`"`)
			size = len(text) - len(rest)
		}
		return size, true
	}
	for _, p := range punctuators {
		if strings.HasPrefix(text, p) {
			return len(p), true
		}
	}
	return 1, true
}

func inName(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func sizeOfName(text string) (size int) {
	for size < len(text) && inName(text[size]) {
		size++
	}
	return size
}

// wordsOf returns the names in some text.
func wordsOf(text string) (words []string) {
	for text != "" {
		size, _ := measure(text)
		if isWord(text[:size]) {
			words = append(words, text[:size])
		}
		text = text[size:]
	}
	return words
}

func isWord(text string) bool {
	return text != "" && inName(text[0]) && (text[0] < '0' || text[0] > '9') && text[len(text)-1] != '"'
}

// at returns a token's text, or "" beyond the ends.
func (c *code) at(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	switch text := c.text[c.tokens[i].start:c.tokens[i].end]; text {
	case "<%":
		return "{"
	case "%>":
		return "}"
	default:
		return text
	}
}

func (c *code) is(i int, texts ...string) bool { return slices.Contains(texts, c.at(i)) }

// isName reports an identifier.
func (c *code) isName(i int) bool { return isWord(c.at(i)) && classOf(c.at(i)) == identifier }

// after returns the token that follows one, and all that it brackets.
func (c *code) after(i int) int {
	if i >= len(c.tokens) {
		return i + 1
	}
	return int(c.tokens[i].last) + 1
}

func (c *code) inside(bracket int) span { return span{bracket + 1, c.after(bracket) - 1} }

// find returns the first of some tokens outside brackets, or the end of the span.
func (c *code) find(s span, texts ...string) int {
	for i := s.from; i < s.to; i = c.after(i) {
		if c.is(i, texts...) {
			return i
		}
	}
	return s.to
}

// afterAngles returns the token that follows the template's arguments which may start at a token, or else that token.
func (c *code) afterAngles(open int) int {
	if !c.is(open, "<") {
		return open
	}
	depth := 1
	for i := open + 1; !c.is(i, ";", ")", "]", "}", "<<<", ""); i = c.after(i) {
		switch {
		case c.is(i, "<") && isWord(c.at(i-1)):
			depth++
		case c.is(i, ">"):
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return open
}

// list splits a span at its commas. In an expression, what follows "<" and ">" tells a template from comparisons.
func (c *code) list(s span) (items []span) {
	for i, from := s.from, s.from; i < s.to; {
		next := c.after(i)
		if end := c.afterAngles(i); end > i && end <= s.to && isWord(c.at(i-1)) && c.mayFollowTemplate(end) {
			next = end
		}
		if c.is(i, ",") {
			items, from = append(items, span{from, i}), next
		}
		if i = next; i >= s.to {
			items = append(items, span{from, s.to})
		}
	}
	return items
}

func (c *code) mayFollowTemplate(i int) bool {
	return c.is(i, "(", "{", "::", ",", ")", ">", ";", "<<<", "*", "&", "&&", "...", "=") || isWord(c.at(i))
}

// lineAt returns the line, from 0, that has an offset.
func (c *code) lineAt(offset int) int {
	line, _ := slices.BinarySearch(c.lines, offset+1)
	return line - 1
}

// A class is what the outline needs to know of a word.
type class uint8

const (
	identifier class = iota
	specifier
	builtinType
	typeOperator // as decltype
	classKey
	attribute // followed by parentheses
	otherKeyword
)

func classOf(word string) class {
	switch word {
	case "const", "volatile", "static", "extern", "inline", "constexpr", "consteval", "constinit", "typedef", "friend", "virtual", "explicit",
		"mutable", "thread_local", "register", "typename", "__inline", "__inline__", "__thread", "__restrict", "__restrict__", "__const",
		"__volatile__", "__extension__", "_Noreturn", "__noinline__", "_Complex", "__complex__":
		return specifier
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto", "wchar_t", "char8_t", "char16_t",
		"char32_t", "__int128", "__signed__", "_Float16", "__fp16", "__bf16", "__float128", "__auto_type":
		return builtinType
	case "decltype", "__decltype", "typeof", "__typeof", "__typeof__", "_Atomic", "_BitInt", "__underlying_type":
		return typeOperator
	case "struct", "class", "union", "enum":
		return classKey
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas":
		return attribute
	case "operator", "template", "using", "namespace", "static_assert", "_Static_assert", "concept", "requires", "return", "co_return", "throw",
		"new", "delete", "goto", "break", "continue", "if", "else", "for", "while", "do", "switch", "case", "default", "try", "catch", "this",
		"sizeof", "alignof", "noexcept", "asm", "__asm", "__asm__", "static_cast", "const_cast", "dynamic_cast", "reinterpret_cast", "true",
		"false", "nullptr", "and", "or", "not":
		return otherKeyword
	}
	return identifier
}

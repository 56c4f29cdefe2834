package ptx

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// tokens are the words and marks that are still to be read. A word keeps its dots, as in "ld.param.u32".
// A .loc or .file directive ends with its line, and is one token.
type tokens []string

func tokenize(text string) (all tokens) {
	text, _, _ = strings.Cut(text, "\x00") // as the driver reads it
	for text != "" {
		end, isToken := 1, text[0] > ' '
		through := func(mark string) {
			if end = len(text); strings.Contains(text[1:], mark) {
				end = 1 + strings.Index(text[1:], mark) + len(mark)
			}
		}
		switch {
		case isInWord(text[0]):
			for end < len(text) && (isInWord(text[end]) || strings.HasPrefix(text[end:], "::") || text[end-1:end+1] == "::") {
				end++
			}
			if word := text[:end]; word == ".loc" || word == ".file" {
				through("\n")
			}
		case strings.HasPrefix(text, "//"):
			through("\n")
			isToken = false
		case strings.HasPrefix(text, "/*"):
			through("*/")
			isToken = false
		case text[0] == '"':
			through(`"`)
		}
		if isToken {
			all = append(all, text[:end])
		}
		text = text[end:]
	}
	return all
}

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '%' || c == '.'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (t *tokens) peek() string {
	if len(*t) == 0 {
		refuse("the PTX ends too soon")
	}
	return (*t)[0]
}

func (t *tokens) next() string {
	token := t.peek()
	*t = (*t)[1:]
	return token
}

// skip takes the next token if it is one of those given.
func (t *tokens) skip(wanted ...string) bool {
	return slices.Contains(wanted, t.peek()) && t.next() != ""
}

func (t *tokens) skipPast(last string) {
	for t.next() != last {
		continue
	}
}

func (t *tokens) expect(wanted string) {
	if !t.skip(wanted) {
		refuse("%q is missing before %q", wanted, (*t)[:min(8, len(*t))])
	}
}

// list reads items with commas between them, and the token that ends them.
func (t *tokens) list(end string, item func()) {
	for more := t.peek() != end; more; more = t.skip(",") {
		item()
	}
	t.expect(end)
}

func (t *tokens) atNumber() bool { return t.peek()[0] == '-' || isDigit(t.peek()[0]) }

// number returns the bits of an integer, or of a float in hexadecimal.
func (t *tokens) number() uint64 {
	n, _ := t.literal()
	return n
}

// literal also reads a float in decimal. That and one in 64 bits are doubles, which take the type that they are used as.
func (t *tokens) literal() (bits uint64, isDouble bool) {
	isNegative, word := t.skip("-"), t.next()
	digits, sign := strings.TrimSuffix(word, "U"), uint64(0)
	var err error
	switch prefix := strings.ToLower(word[:min(2, len(word))]); {
	case prefix == "0f":
		digits, sign = "0x"+word[2:], 1<<31
	case prefix == "0d":
		digits, sign = "0x"+word[2:], 1<<63
	case prefix != "0x" && strings.ContainsAny(word, ".eE"):
		if last := word[len(word)-1]; last|0x20 == 'e' {
			word += t.next() + t.next()
		}
		var x float64
		x, err = strconv.ParseFloat(word, 64)
		digits, sign = strconv.FormatUint(math.Float64bits(x), 10), 1<<63
	}
	if err == nil {
		bits, err = strconv.ParseUint(digits, 0, 64)
	}
	if err != nil {
		lack("the number %s", word)
	}
	if isNegative {
		bits = choose(sign == 0, -bits, bits^sign)
	}
	return bits, sign == 1<<63
}

func narrowed(bits uint64) uint64 { return singleBits(float32(double(bits))) }

package ptx

import (
	"slices"
	"strconv"
	"strings"
)

// tokens are the words and marks that are still to be read. A word keeps its dots, as in "ld.param.u32".
type tokens []string

func tokenize(text string) tokens {
	var all tokens
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		if words := strings.Fields(line); len(words) > 0 && (words[0] == ".loc" || words[0] == ".file") {
			continue // They end with the line, and mean nothing to a run.
		}
		for i, end := 0, 0; i < len(line); i = end {
			for end = i + 1; isInWord(line[i]) && end < len(line) && isInWord(line[end]); {
				end++
			}
			if line[i] > ' ' {
				all = append(all, line[i:end])
			}
		}
	}
	return all
}

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || strings.IndexByte("_$%.", c) >= 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (t *tokens) peek() string {
	if len(*t) == 0 {
		panic(faultf("the PTX ends too soon"))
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

func (t *tokens) expect(wanted string) {
	if !t.skip(wanted) {
		panic(faultf("%q is missing before %q", wanted, (*t)[:min(8, len(*t))]))
	}
}

// list reads items with commas between them, and the token that ends them.
func (t *tokens) list(end string, item func()) {
	for more := t.peek() != end; more; more = t.skip(",") {
		item()
	}
	t.expect(end)
}

// number returns the bits of an integer, or of a float in hexadecimal.
func (t *tokens) number() uint64 {
	if t.skip("-") {
		return -t.number()
	}
	word := t.next()
	digits := strings.TrimSuffix(word, "U")
	if len(word) > 2 && word[0] == '0' && strings.IndexByte("fFdD", word[1]) >= 0 {
		digits = "0x" + word[2:]
	}
	n, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		panic(unsupported("the number %s", word))
	}
	return n
}

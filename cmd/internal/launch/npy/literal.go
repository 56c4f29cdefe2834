package npy

import (
	"strconv"
	"strings"
)

// A literal is a value in Python's syntax, as far as a header has them.
type literal struct {
	// word is a string, a number or a name. items are those of a list or a tuple, or a dict's keys and values in turn.
	word  string
	items []literal
}

func (l literal) get(key string) (literal, bool) {
	for i := 0; i+1 < len(l.items); i += 2 {
		if l.items[i].word == key {
			return l.items[i+1], true
		}
	}
	return literal{}, false
}

// shape returns a tuple of lengths and their product, unless that is above the limit.
func (l literal) shape(limit int) (lengths []int, product int, ok bool) {
	product = 1
	for _, item := range l.items {
		n, err := strconv.Atoi(strings.TrimSuffix(item.word, "L")) // Python 2's suffix
		if err != nil || n < 0 || n > 0 && product > limit/n {
			return nil, 0, false
		}
		lengths, product = append(lengths, n), product*n
	}
	return lengths, product, l.word == "" && product <= limit
}

func parseLiteral(text string, depth int) (l literal, rest string, ok bool) {
	const separators, maxDepth = " \t\n,:", 32
	if text == "" || depth > maxDepth {
		return l, "", false
	}
	if bracket := strings.IndexByte("([{", text[0]); bracket >= 0 {
		for rest = text[1:]; ; {
			if rest = strings.TrimLeft(rest, separators); rest != "" && rest[0] == ")]}"[bracket] {
				return l, rest[1:], true
			}
			var item literal
			if item, rest, ok = parseLiteral(rest, depth+1); !ok {
				return l, "", false
			}
			l.items = append(l.items, item)
		}
	}
	if text[0] == '\'' || text[0] == '"' {
		l.word, rest, ok = strings.Cut(text[1:], text[:1])
		return l, rest, ok
	}
	end := strings.IndexAny(text+" ", separators+")]}")
	return literal{word: text[:end]}, text[end:], end > 0
}

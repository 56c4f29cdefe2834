package ptx

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/target/internal/ptxscan"
)

// addNegativeOffsets writes x-4 in an initial value as x+-4.
func (m *module) addNegativeOffsets() {
	if !slices.Contains(m.Errata, errata.NegativeOffset) || !m.mayHaveNegativeOffset() {
		return
	}
	inValue := false
	m.replaceTokens(func(previous, token string) string {
		inValue = (inValue || token == "=") && token != ";"
		if inValue && token == "-" && (previous == ")" || ptxscan.IsName([]byte(previous))) {
			return "+-"
		}
		return token
	})
}

// mayHaveNegativeOffset looks for a minus directly after a name or a bracket, which LLVM writes nowhere else in code.
func (m *module) mayHaveNegativeOffset() bool {
	for rest := m.text; ; {
		before, after, found := strings.Cut(rest, "-")
		if !found {
			return false
		}
		if n := len(before); n > 0 && (before[n-1] == ')' || ptxscan.IsNameByte(before[n-1])) && after != "" && ptxscan.IsDigit(after[0]) {
			return true
		}
		rest = after
	}
}

// keepToASCII is for comments, as LLVM escapes the bytes of strings, and names have been legalised.
func (m *module) keepToASCII() {
	if !slices.Contains(m.Errata, errata.CommentBytes) {
		return
	}
	m.text = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, m.text)
}

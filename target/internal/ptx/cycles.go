package ptx

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// Definition ends the name under which IR defines a variable whose initial value leads back to itself.
// All uses are of a declaration with the plain name, since LLVM cannot write such a cycle.
const Definition = "$tricc_definition"

// closeCycles makes one variable of each such pair, which ptxas allows if both have the same type.
func (m *module) closeCycles() {
	if !m.mayHave(Definition) {
		return
	}
	types := map[string]string{}
	m.eachVariable(".visible", func(name string, declarator ptxscan.Span) {
		if plain, ok := strings.CutSuffix(name, Definition); ok {
			types[plain] = m.text[declarator.Start:declarator.End]
		}
	})
	e := editor{text: m.text}
	m.eachVariable(".extern", func(name string, declarator ptxscan.Span) {
		if types[name] != "" {
			e.replace(declarator.Start, declarator.End, types[name])
		}
	})
	m.text = e.String()
	m.replaceTokens(func(_, token string) string { return strings.TrimSuffix(token, Definition) })
}

// eachVariable visits those of a linkage, with all that stands between that and any initial value.
func (m *module) eachVariable(linkage string, visit func(name string, declarator ptxscan.Span)) {
	for s := m.scanner(); s.Token() != nil; {
		if m.text[s.Start:s.Pos] != linkage {
			continue
		}
		name, declarator := "", ptxscan.Span{Start: s.Pos, End: s.Pos}
		for token := s.Token(); token != nil && strings.IndexByte("=;({", token[0]) < 0; token = s.Token() {
			declarator.End = s.Pos
			if ptxscan.IsName(token) {
				name = string(token)
			}
		}
		visit(name, declarator)
	}
}

package idiom

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A layout is an aggregate with a member of the wanted type somewhere in it.
type layout struct {
	name    string        // of its type
	path    string        // from the aggregate to that member, as an idiom
	initial func() string // draws an initialiser
}

// table reads from a variable with an initial value, at places that only the input decides.
func (g *generator) table(t suite.Type, depth int) *node {
	var types strings.Builder
	l := g.plain(t)
	for level := range g.IntN(3) {
		l = g.wrap(l, fmt.Sprint("Level", level, "@"), &types)
	}
	count := 2 + g.IntN(2)
	variable := fmt.Sprintf("%s table@[%d] = %s;", l.name, count, list(count, l.initial))
	read := fmt.Sprintf("table@[<uint> %% %d]%s", count, l.path)
	idiom := fmt.Sprintf("%s%s %s\nT $ = %s;", &types, pick(g, "constant", "constant", "global"), variable, read)
	switch g.IntN(5) {
	case 0:
		idiom = fmt.Sprintf("%s\n%s T $ = %s;", &types, variable, read)
	case 1:
		idiom = fmt.Sprintf("%sconstant %s constant %s *constant entries@[2] = {table@ + 1, table@};\nT $ = (*entries@[<uint> & 1])%s;", &types, variable, l.name, l.path)
	}
	return g.expand(strings.TrimPrefix(idiom, "\n"), t, min(depth, 1))
}

func (g *generator) plain(t suite.Type) layout {
	return layout{name: t.String(), initial: func() string {
		if g.chance(15) {
			return literalOf(t, t.Scalar.FromBits(0)).text[0]
		}
		return g.literal(t, "").text[0]
	}}
}

// wrap puts a layout into an array, a union or a struct, and declares that.
func (g *generator) wrap(inner layout, name string, types *strings.Builder) layout {
	before, after := g.plain(g.anyType()), g.plain(g.anyType())
	switch g.IntN(4) {
	case 0:
		count := 1 + g.IntN(3)
		fmt.Fprintf(types, "typedef %s %s[%d]; ", inner.name, name, count)
		return layout{name, fmt.Sprintf("[<uint> %% %d]%s", count, inner.path), func() string { return list(count, inner.initial) }}
	case 1:
		fmt.Fprintf(types, "typedef union { %s other; %s m; } %s; ", before.name, inner.name, name)
		return layout{name, ".m" + inner.path, func() string { return "{.m = " + inner.initial() + "}" }}
	}
	attribute := pick(g, "", "", "__attribute__((aligned(32))) ")
	if inner.path == "" && g.chance(30) { // An array in a packed struct would be read through a misaligned pointer.
		attribute = "__attribute__((packed)) "
	}
	fmt.Fprintf(types, "typedef struct %s{ %s before; %s m; %s after; } %s; ", attribute, before.name, inner.name, after.name, name)
	return layout{name, ".m" + inner.path, func() string {
		return fmt.Sprintf("{%s, %s%s}", before.initial(), inner.initial(), pick(g, "", ", "+after.initial()))
	}}
}

func list(count int, element func() string) string {
	elements := make([]string, count)
	for i := range elements {
		elements[i] = element()
	}
	return "{" + strings.Join(elements, ", ") + "}"
}

package random

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// expression returns one of exactly the type t, which can be an operand as it is.
func (g *generator) expression(t suite.Type, depth int) string {
	if depth == 0 {
		return g.leaf(t)
	}
	operand := func() string { return g.expression(t, g.IntN(depth)) }
	switch g.IntN(10) {
	case 0, 1, 2:
		return wrapping(t, operand(), pick(g, "+", "-", "*", "<<"), operand())
	case 3, 4:
		return fmt.Sprintf("((%s)(%s %s %s))", t, operand(), pick(g, "&", "|", "^", ">>"), operand())
	case 5:
		return fmt.Sprintf("((%[1]s)(%[2]s %[3]s ((%[4]s & (%[1]s)63) + (%[1]s)1)))", t, operand(), pick(g, "/", "%"), operand())
	case 6:
		return fmt.Sprintf("((%s)(%s %s %s ? %s : %s))", t, operand(), g.comparison(), operand(), operand(), operand())
	case 7:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max", "rotate", "add_sat", "mul_hi"), operand(), operand())
	case 8:
		return fmt.Sprintf("((%s)%s(%s))", t, pick(g, "~", "clz", "popcount"), operand())
	}
	other := g.scalar().Scalar.By(t.Width)
	return g.convert(g.expression(other, depth-1), other, t)
}

// wrapping does arithmetic in a type that cannot overflow, even after promotion.
func wrapping(t suite.Type, a, operator, b string) string {
	if t.Width > 1 {
		return fmt.Sprintf("as_%s(as_%s(%s) %s as_%[2]s(%[5]s))", t, t.Scalar.Unsigned().By(t.Width), a, operator, b)
	}
	return fmt.Sprintf("((%s)((%s)%s %s (%[2]s)%[5]s))", t, max(t.Scalar.Unsigned(), suite.Uint), a, operator, b)
}

func (g *generator) comparison() string { return pick(g, "<", "<=", ">", ">=", "!=", "==") }

func (g *generator) condition(depth int) string {
	if depth > 1 && g.IntN(2) == 0 {
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), pick(g, "&&", "||"), g.condition(depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", g.expression(g.scalar(), depth-1), g.comparison(), g.leaf(g.scalar()))
}

func (g *generator) leaf(t suite.Type) string {
	switch n := g.IntN(8); {
	case n == 0:
		return fmt.Sprintf("((%s)(%s)%#xUL)", t, t.Scalar, pick(g, 1, 7, 0x80, 0xffff, 1<<31, 1<<63, ^uint64(0), g.Uint64()))
	case n == 1 && len(g.counters) > 0:
		return fmt.Sprintf("((%s)(%s)%s)", t, t.Scalar, pick(g, g.counters...))
	}
	place, from := g.place(0)
	return g.convert(place, from, t)
}

// place returns something that can be assigned to. An index is an expression only if depth allows.
func (g *generator) place(depth int) (string, suite.Type) {
	v := pick(g, slices.Concat(g.state, g.locals)...)
	switch {
	case v.count > 0 && depth > 0:
		return fmt.Sprintf("%s[%s %% %d]", v.name, g.expression(suite.Uint.By(1), depth-1), v.count), v.t
	case v.count > 0:
		return fmt.Sprintf("%s[%s]", v.name, pick(g, fmt.Sprint(g.IntN(v.count)), fmt.Sprintf("(uint)p %% %d", v.count))), v.t
	case v.t.Width > 1 && g.IntN(3) == 0:
		return fmt.Sprintf("%s.s%d", v.name, g.IntN(v.t.Width)), v.t.Scalar.By(1)
	}
	return v.name, v.t
}

func (g *generator) convert(value string, from, to suite.Type) string {
	switch {
	case from.Width == 1:
		return fmt.Sprintf("((%s)(%s)%s)", to, to.Scalar, value)
	case from.Width != to.Width:
		var lanes strings.Builder
		for range to.Width {
			fmt.Fprint(&lanes, g.IntN(from.Width))
		}
		value = fmt.Sprintf("%s.s%s", value, &lanes)
	}
	return fmt.Sprintf("convert_%s%s(%s)", to, pick(g, "", "", "_sat"), value)
}

package random

import (
	"fmt"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// statement writes one statement, with others nested no deeper than depth.
func (g *generator) statement(depth int) {
	kinds := []func(){g.assignment, g.assignment, g.assignment, g.throughPointer, g.structCopy, g.call}
	if depth > 0 {
		kinds = append(kinds, func() { g.branch(depth) }, func() { g.loop(depth) }, func() { g.loop(depth) }, func() { g.selection(depth) })
	}
	if g.depth > 1 {
		kinds = append(kinds, g.jump)
	}
	pick(g, kinds...)()
}

func (g *generator) block(depth int) {
	g.depth++
	for range 1 + g.IntN(2) {
		g.statement(depth - 1)
	}
	g.depth--
}

func (g *generator) assignment() {
	place, t := g.place(1)
	g.line("%s %s %s;", place, pick(g, "=", "=", "^="), g.expression(t, 2))
}

func (g *generator) throughPointer() {
	g.line("*(%s ? (uchar *)&s->plain : (uchar *)&s->u + %d) ^= %s;", g.condition(1), g.IntN(8), g.expression(suite.Uchar.By(1), 1))
}

func (g *generator) structCopy() {
	g.line("%s = %s ? %s : %s;", pick(g, "s->left", "s->right", "q"), g.condition(1), pick(g, "s->left", "q"), pick(g, "s->right", "q"))
}

func (g *generator) call() {
	if len(g.defined) == 0 {
		g.assignment()
		return
	}
	n, local := g.IntN(len(g.defined)), g.locals[len(g.locals)-1]
	call := fmt.Sprintf("@f%d(s, %s, %s)", n, pick(g, "q", "s->right"), g.expression(g.scalar(), 1))
	g.line("%s ^= %s;", local.name, g.convert(call, g.defined[n], local.t))
}

func (g *generator) branch(depth int) {
	g.line("if (%s) {", g.condition(2))
	g.block(depth)
	if g.IntN(2) == 0 {
		g.line("} else {")
		g.block(depth)
	}
	g.line("}")
}

func (g *generator) loop(depth int) {
	counter, limit := fmt.Sprint("n", len(g.counters)), g.expression(suite.Uint.By(1), 1)
	opening, closing := "for (%[1]s %[2]s = 0; %[2]s < (%[3]s & 3) + 1; %[2]s++) {", "}"
	if g.IntN(3) == 0 {
		opening, closing = "{ %[1]s %[2]s = %[3]s & 3; do {", "} while ("+counter+"--); }"
	}
	g.line(opening, g.scalar(), counter, limit)
	g.counters = append(g.counters, counter)
	g.block(depth)
	g.counters = g.counters[:len(g.counters)-1]
	g.line("%s", closing)
}

func (g *generator) selection(depth int) {
	g.line("switch (%s %% 6) {", g.expression(pick(g, suite.Int, suite.Long, suite.Uchar).By(1), 1))
	for _, n := range g.Perm(7)[:2+g.IntN(2)] {
		if n == 6 {
			g.line("default:")
		} else {
			g.line("case %d:", n-1)
		}
		g.block(depth - 1)
		if g.IntN(3) > 0 {
			g.line("  break;")
		}
	}
	g.line("}")
}

func (g *generator) jump() {
	jump := "return " + g.expression(g.result, 1)
	if len(g.counters) > 0 {
		jump = pick(g, "break", "continue", jump)
	}
	g.line("if (%s) %s;", g.condition(1), jump)
}

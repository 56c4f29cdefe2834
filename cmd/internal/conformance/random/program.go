// Package random writes OpenCL C programs whose results are fully defined.
//
// Arithmetic that could overflow is done unsigned, divisors are positive, indexes are reduced,
// loops are short, expressions have no side effects, and no padding is ever read.
package random

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A Program defines void @main(ulong4 input, global ulong *results). Its names begin with @.
type Program struct {
	Source  string
	Results int
}

const (
	functions  = 2
	arrayCount = 5
)

// New returns the same program for the same seed.
func New(seed uint64) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.declareState()
	for range functions {
		g.function()
	}
	results := g.main()
	return Program{g.text.String(), results}
}

type generator struct {
	*rand.Rand
	text  strings.Builder
	depth int // of indentation

	state    []variable // reached through s
	locals   []variable
	counters []string     // of the enclosing loops
	defined  []suite.Type // the result of each function so far
	result   suite.Type   // of the function being written
}

type variable struct {
	name  string
	t     suite.Type
	count int // 0 unless it is an array
}

func (g *generator) line(format string, args ...any) {
	fmt.Fprintf(&g.text, strings.Repeat("  ", g.depth)+format+"\n", args...)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) scalar() suite.Type { return suite.Scalar(g.IntN(int(suite.Ulong) + 1)).By(1) }
func (g *generator) vector() suite.Type { return g.scalar().Scalar.By(pick(g, 2, 3, 4, 8)) }

func (g *generator) declareState() {
	x, y, v, w, element, plain := g.scalar(), g.scalar(), g.vector(), g.vector(), g.scalar(), g.scalar()
	g.line("struct %s@pair { %s x; %s y; };", pick(g, "", "", "__attribute__((packed)) "), x, y)
	g.line("union @overlay { ulong whole; int2 halves; short parts[4]; uchar bytes[8]; };")
	g.line("struct @state { %s plain; %s v; struct @pair left, right; %s array[%d]; union @overlay u; %s w; };", plain, v, element, arrayCount, w)
	g.state = []variable{
		{"s->plain", plain, 0}, {"s->v", v, 0}, {"s->w", w, 0}, {"s->array", element, arrayCount},
		{"s->left.x", x, 0}, {"s->left.y", y, 0}, {"s->right.x", x, 0}, {"s->right.y", y, 0},
		{"s->u.whole", suite.Ulong.By(1), 0},
		// The rest are other views of those above.
		{"s->u.halves", suite.Int.By(2), 0}, {"s->u.parts", suite.Short.By(1), 4}, {"s->u.bytes", suite.Uchar.By(1), 8},
		{"((uchar *)s->array)", suite.Uchar.By(1), arrayCount * element.Size()},
	}
}

const views = 4

func (g *generator) function() {
	g.result, g.locals = pick(g, g.scalar(), g.vector()), []variable{{"p", g.scalar(), 0}}
	g.line("%sstatic %s @f%d(struct @state *s, struct @pair q, %s p) {", pick(g, "", "__attribute__((noinline)) "), g.result, len(g.defined), g.locals[0].t)
	g.depth++
	g.locals = append(g.locals, variable{"q.x", g.state[4].t, 0}, variable{"q.y", g.state[5].t, 0})
	for n, t := range []suite.Type{g.scalar(), g.vector()} {
		name := fmt.Sprint("l", n)
		g.line("%s %s = %s;", t, name, g.expression(t, 1))
		g.locals = append(g.locals, variable{name, t, 0})
	}
	for range 4 {
		g.statement(2)
	}
	g.line("return %s;", g.expression(g.result, 2))
	g.depth--
	g.line("}")
	g.defined = append(g.defined, g.result)
}

// main fills the state from the input, calls each function, and returns all of the state.
func (g *generator) main() (results int) {
	g.line("void @main(ulong4 input, global ulong *results) {")
	g.depth++
	g.line("struct @state state, *s = &state;")
	var cells []string
	for _, v := range g.state[:len(g.state)-views] {
		cells = append(cells, v.cells()...)
	}
	for _, cell := range cells {
		g.line("%s = input.s%d >> %d;", cell, g.IntN(4), pick(g, 0, 0, g.IntN(64)))
	}
	for n, t := range g.defined {
		g.line("%s r%d = @f%[2]d(s, s->left, input.x);", t, n)
		cells = append(cells, variable{fmt.Sprint("r", n), t, 0}.cells()...)
	}
	for n, cell := range cells {
		g.line("results[%d] = %s;", n, cell)
	}
	g.depth--
	g.line("}")
	return len(cells)
}

// cells names each scalar in a variable.
func (v variable) cells() []string {
	var cells []string
	for n := range v.count {
		cells = append(cells, fmt.Sprintf("%s[%d]", v.name, n))
	}
	if v.t.Width > 1 {
		for n := range v.t.Width {
			cells = append(cells, fmt.Sprintf("%s.s%d", v.name, n))
		}
	}
	if cells == nil {
		return []string{v.name}
	}
	return cells
}

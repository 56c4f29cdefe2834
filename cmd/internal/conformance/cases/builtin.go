package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A builtin is a row of functions or operators that have the same overloads and accuracy.
type builtin struct {
	names string
	// signature is the result's type and then the parameters', as letters that typeOf knows.
	// A last parameter with a star is a second result, tried in each address space.
	signature string
	over      []suite.Scalar
	widths    []int // nil for all
	standard  suite.Standard

	// Expressions may use $f for the name, and a $ before the letter of a type.
	expression string // if not a call with a, b and c
	second     string // the defined part of the second result, s, if not all of it
	viaFloat   string // gives a half's result when evaluated in float, if the expression does not
	movesBits  bool   // the result for half is that for ushort

	ulps     float64      // the specification's bound for float and double
	epsilons float64      // an absolute bound, in steps of the type at 1
	anyZero  bool         // implied by a bound: Khronos' own tests take either zero there
	draw     []suite.Draw // by parameter; the last one repeats
	domain   func([]suite.Value) bool
	defined  func([]suite.Value) bool // where the second result is
}

const typeLetters = "TSUGBWIi"

// typeOf gives the type that a letter stands for in the overload for t.
func typeOf(letter byte, t suite.Type) suite.Type {
	switch letter {
	case 'T':
		return t
	case 'S':
		return t.Scalar.By(1)
	case 'U':
		return t.Scalar.Unsigned().By(t.Width)
	case 'G':
		return t.Scalar.Signed().By(t.Width)
	case 'B': // the result of a comparison
		if t.Width == 1 {
			return suite.Int.By(1)
		}
		return t.Scalar.Signed().By(t.Width)
	case 'W': // twice as many bits
		return (t.Scalar + suite.Short - suite.Char).By(t.Width)
	case 'I':
		return suite.Int.By(t.Width)
	case 'i':
		return suite.Int.By(1)
	}
	panic("no type has the letter " + string(letter))
}

func expand(rows []builtin) []*suite.Case {
	var cases []*suite.Case
	for _, row := range rows {
		widths, spaces := row.widths, []space{{}}
		if widths == nil {
			widths = everyWidth
		}
		if strings.Contains(row.signature, "*") {
			spaces = writableSpaces
		}
		for name := range strings.FieldsSeq(row.names) {
			for _, scalar := range row.over {
				for _, width := range widths {
					for _, space := range spaces {
						cases = append(cases, overload{row, name, scalar.By(width), space}.newCase())
					}
				}
			}
		}
	}
	return cases
}

type overload struct {
	builtin
	name  string
	t     suite.Type
	space space // of the second result
}

func (o overload) newCase() *suite.Case {
	c := &suite.Case{Family: o.name + " " + o.signature, Standard: max(o.standard, o.space.standard), Domain: o.domain}
	if o.t.Scalar == suite.Half {
		// Not every device has half, and each must get a case of the family.
		c.Family += " half"
	}
	var types, arguments []string
	for n, word := range strings.Fields(o.signature) {
		t := typeOf(word[len(word)-1], o.t)
		switch {
		case n == 0:
			c.Outputs = append(c.Outputs, suite.Output{Type: t, Tolerance: o.tolerance()})
		case word[0] == '*':
			c.Outputs = append(c.Outputs, suite.Output{Type: t, Tolerance: o.tolerance(), Defined: o.defined})
			types, arguments = append(types, o.space.name+" "+t.String()+"*"), append(arguments, "p")
		default:
			input := suite.Input{Type: t}
			if o.draw != nil {
				input.Draw = o.draw[min(n, len(o.draw))-1]
			}
			c.Inputs = append(c.Inputs, input)
			types, arguments = append(types, t.String()), append(arguments, "abc"[n-1:n])
		}
	}
	c.Name = fmt.Sprintf("%s(%s)", o.name, strings.Join(types, ", "))

	expression := cmp.Or(o.expression, "$f("+strings.Join(arguments, ", ")+")")
	c.Body = "*R = " + o.fill(expression, o.t) + ";"
	if len(c.Outputs) > 1 {
		var pointer string
		c.Locals, pointer = o.space.point(c.Outputs[1].Type.String(), 1, "S")
		c.Body = fmt.Sprintf("%s %s %s s = *p; *S = %s;", pointer, c.Body, c.Outputs[1].Type, cmp.Or(o.second, "s"))
	}
	switch {
	case o.movesBits:
		sameBits(c)
	case o.t.Scalar == suite.Half:
		c.StandIn = o.standIn(c, cmp.Or(o.viaFloat, expression))
	}
	return c
}

func (o overload) standIn(c *suite.Case, expression string) string {
	wide := suite.Float.By(o.t.Width)
	text := narrowed(c.Outputs[0].Type, "", o.fill(expression, wide), "R")
	if len(c.Outputs) > 1 {
		second := typeOf(o.signature[len(o.signature)-1], wide)
		text = fmt.Sprintf("%s s, *p = &s; %s %s", second, text, narrowed(c.Outputs[1].Type, "", cmp.Or(o.second, "s"), "S"))
	}
	return "{ " + widened(c.Inputs) + text + " }"
}

func (o overload) fill(expression string, t suite.Type) string {
	for _, letter := range []byte(typeLetters) {
		if mark := "$" + string(letter); strings.Contains(expression, mark) {
			expression = strings.ReplaceAll(expression, mark, typeOf(letter, t).String())
		}
	}
	return strings.ReplaceAll(expression, "$f", o.name)
}

func (o overload) tolerance() suite.Tolerance {
	ulps := o.ulps
	// For half, the specification allows 4 where float has 16, and otherwise no more than 2.
	if o.t.Scalar == suite.Half && ulps >= 16 {
		ulps = 4
	} else if o.t.Scalar == suite.Half {
		ulps = min(ulps, 2)
	}
	return suite.Tolerance{ULPs: ulps, Absolute: o.epsilons * o.t.Scalar.Epsilon(), AnyZero: o.anyZero || o.ulps > 0}
}

func draw(draws ...suite.Draw) []suite.Draw { return draws }

// each makes a domain of a condition on every input.
func each(holds func(x float64) bool) func([]suite.Value) bool {
	return func(lane []suite.Value) bool {
		return !slices.ContainsFunc(lane, func(v suite.Value) bool { return !holds(v.Float()) })
	}
}

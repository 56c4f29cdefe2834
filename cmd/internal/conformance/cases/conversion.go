package cases

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func conversionCases() []*suite.Case {
	var cases []*suite.Case
	for _, to := range everyScalar {
		for _, from := range everyScalar {
			cases = append(cases, cast(to, from))
			for _, width := range everyWidth {
				for _, rounding := range roundings {
					cases = append(cases, conversion{to.By(width), from.By(width), "", rounding}.newCase())
					if !to.IsFloat() {
						cases = append(cases, conversion{to.By(width), from.By(width), "_sat", rounding}.newCase())
					}
				}
				cases = append(cases, reinterpretations(to, from.By(width))...)
			}
		}
	}
	return append(cases, expand([]builtin{
		{names: "(bool)", signature: "i T", over: everyScalar, widths: onlyScalar, expression: "(bool)a"},
		{names: "from_bool", signature: "T T T", over: everyScalar, widths: onlyScalar, expression: "($T)(bool)(a < b)"},
	})...)
}

type conversion struct {
	to, from             suite.Type
	saturation, rounding string
}

func (v conversion) newCase() *suite.Case {
	function := fmt.Sprint("convert_", v.to, v.saturation, v.rounding)
	c := &suite.Case{
		Name:   fmt.Sprintf("%s(%s)", function, v.from),
		Family: fmt.Sprintf("convert_%s%s(%s)", v.to.Scalar, v.saturation, v.from.Scalar),
		Inputs: in(v.from), Outputs: out(v.to),
		Body: fmt.Sprintf("*R = %s(a);", function),
	}
	if v.from.Scalar.IsFloat() && !v.to.Scalar.IsFloat() && v.saturation == "" {
		low, beyond := v.to.Scalar.Limits()
		c.Domain = each(func(x float64) bool { return math.Floor(x) >= low && math.Ceil(x) < beyond })
	}
	switch {
	case v.to.Scalar == suite.Half:
		// A double holds exactly every value that does not overflow a half.
		wide := fmt.Sprintf("convert_double%s(a)", v.to.Suffix())
		c.StandIn = "{ " + widened(c.Inputs) + narrowed(v.to, cmp.Or(v.rounding, "_rte"), wide, "R") + " }"
	case v.from.Scalar == suite.Half:
		c.StandIn = "{ " + widened(c.Inputs) + c.Body + " }"
	}
	return c
}

// cast does with an operator what a plain conversion does.
func cast(to, from suite.Scalar) *suite.Case {
	c := conversion{to: to.By(1), from: from.By(1)}.newCase()
	c.Name, c.Family = fmt.Sprintf("cast to %s(%s)", to, from), "cast to "+to.String()
	c.Body = fmt.Sprintf("*R = (%s)a;", to)
	return c
}

// reinterpretations has as_type for each width of the same size. A change of width depends on the
// byte order, which is the same on all targets.
func reinterpretations(to suite.Scalar, from suite.Type) []*suite.Case {
	var cases []*suite.Case
	for _, width := range everyWidth {
		if t := to.By(width); t != from && t.Size() == from.Size() && (from.Width != 3 || width == 3) {
			cases = append(cases, sameBits(&suite.Case{
				Name: fmt.Sprintf("as_%s(%s)", t, from), Family: "as_" + to.String(),
				Inputs: in(from), Outputs: out(t), Body: fmt.Sprintf("*R = as_%s(a);", t),
			}))
		}
	}
	return cases
}

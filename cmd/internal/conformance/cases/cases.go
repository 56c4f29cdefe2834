// Package cases holds the conformance cases: tables of built-ins, hand-written functions in cl,
// and random programs.
package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A Group is cases on one subject.
type Group struct {
	Name  string
	Cases func() []*suite.Case
}

// Groups lists the whole suite, the slowest groups first. The seed picks the random programs.
func Groups(seed uint64) []Group {
	return []Group{
		{"math", mathCases},
		{"convert", conversionCases},
		{"random", func() []*suite.Case { return randomCases(seed) }},
		{"branch", func() []*suite.Case { return branchCases(seed) }},
		{"peephole", func() []*suite.Case { return peepholeCases(seed) }},
		{"image", imageCases},
		{"language", languageCases},
		{"collective", collectiveCases},
		{"memory", memoryCases},
		{"atomic", atomicCases},
		{"integer", integerCases},
		{"operator", operatorCases},
		{"common", commonCases},
		{"relational", relationalCases},
		{"launch", launchCases},
		{"printf", printfCases},
	}
}

var (
	signed      = []suite.Scalar{suite.Char, suite.Short, suite.Int, suite.Long}
	integers    = []suite.Scalar{suite.Char, suite.Uchar, suite.Short, suite.Ushort, suite.Int, suite.Uint, suite.Long, suite.Ulong}
	floats      = []suite.Scalar{suite.Half, suite.Float, suite.Double}
	everyScalar = []suite.Scalar{
		suite.Char, suite.Uchar, suite.Short, suite.Ushort, suite.Int, suite.Uint, suite.Long, suite.Ulong,
		suite.Half, suite.Float, suite.Double,
	}
	onlyFloat = []suite.Scalar{suite.Float}

	everyWidth = []int{1, 2, 3, 4, 8, 16}
	vectors    = []int{2, 3, 4, 8, 16}
	onlyScalar = []int{1}

	roundings = []string{"", "_rte", "_rtz", "_rtp", "_rtn"}
)

func in(types ...suite.Type) []suite.Input {
	var inputs []suite.Input
	for _, t := range types {
		inputs = append(inputs, suite.Input{Type: t})
	}
	return inputs
}

func out(types ...suite.Type) []suite.Output {
	var outputs []suite.Output
	for _, t := range types {
		outputs = append(outputs, suite.Output{Type: t})
	}
	return outputs
}

// array is an output of several scalars for each work-item.
func array(s suite.Scalar, count int) []suite.Output {
	return []suite.Output{{Type: s.By(1), Count: count}}
}

// alone makes each case a family of its own, so that every sample has it.
func alone(cases ...*suite.Case) []*suite.Case {
	for _, c := range cases {
		c.Family = c.Name
	}
	return cases
}

// sameBits gives a case that only moves halves about a stand-in that moves ushorts.
func sameBits(c *suite.Case) *suite.Case {
	if strings.Contains(c.Name, "half") {
		c.StandIn = strings.ReplaceAll(c.Body, "half", "ushort")
	}
	return c
}

// widened returns declarations that hide each half input behind a float of the same name.
func widened(inputs []suite.Input) string {
	var text string
	for n, input := range inputs {
		if t := input.Type; t.Scalar == suite.Half {
			text += fmt.Sprintf("float%s %c = %s(0, (global half *)%c); ", t.Suffix(), "abcd"[n], alignedHalf("vload", t), "ABCD"[n])
		}
	}
	return text
}

// narrowed returns a statement that stores a result computed in float as the given type.
func narrowed(t suite.Type, rounding, value, pointer string) string {
	if t.Scalar == suite.Half {
		return fmt.Sprintf("%s%s(%s, 0, (global half *)%s);", alignedHalf("vstore", t), rounding, value, pointer)
	}
	return fmt.Sprintf("*%s = convert_%s(%s);", pointer, t, value)
}

func alignedHalf(verb string, t suite.Type) string {
	if t.Width == 1 {
		return verb + "_half"
	}
	return verb + "a_half" + t.Suffix()
}

// without returns the scalars other than the given one.
func without(s suite.Scalar, scalars []suite.Scalar) []suite.Scalar {
	return slices.DeleteFunc(slices.Clone(scalars), func(other suite.Scalar) bool { return other == s })
}

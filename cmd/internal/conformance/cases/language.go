package cases

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

//go:embed cl
var sources embed.FS

func source(name string) string {
	text, err := sources.ReadFile("cl/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func languageCases() []*suite.Case {
	return alone(slices.Concat(
		functionsOf("control.cl", suite.CL12),
		functionsOf("aggregates.cl", suite.CL12),
		functionsOf("idioms.cl", suite.CL12),
		functionsOf("generic.cl", suite.CL30),
		groupFunctionsOf("barriers.cl"),
		[]*suite.Case{otherSpaces()},
	)...)
}

// otherSpaces has a stand-in because to PoCL every pointer is in every space.
func otherSpaces() *suite.Case {
	c := &suite.Case{Name: "generic: null for another space", Standard: suite.CL30, Outputs: out(suite.Int.By(1))}
	c.Locals, c.Body = genericSpace.point("int", 1, "R")
	c.Body += " *R = (to_private(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_global(p) != NULL);"
	c.StandIn = "*R = 1 << i % 3;"
	return c
}

// functionsOf makes a case of each function in a file that has this form:
//
//	void test_name(uint a, uint b, global ulong *R, local uint *own)
//
// It may write four results, and own is four words for the work-item.
func functionsOf(file string, standard suite.Standard) []*suite.Case {
	shared, tests := splitTests(file)
	word := suite.Uint.By(1)
	var cases []*suite.Case
	for _, test := range tests {
		cases = append(cases, &suite.Case{
			Name: strings.TrimSuffix(file, ".cl") + ": " + test.name, Standard: standard, Declarations: []string{shared, test.text},
			Inputs: in(word, word), Outputs: array(suite.Ulong, 4),
			Locals: fmt.Sprintf("local uint @tile[%d];", 4*suite.GroupSize),
			Body:   fmt.Sprintf("test_%s(a, b, R, @tile + 4 * get_local_id(0));", test.name),
		})
	}
	return cases
}

// groupFunctionsOf is like functionsOf, but the last argument is 256 words that the group shares.
// A group has 128 work-items, which is more than any device runs in step.
func groupFunctionsOf(file string) []*suite.Case {
	cases := functionsOf(file, suite.CL12)
	for _, c := range cases {
		c.Range = runner.Range{Global: []int{256}, Local: []int{128}}
		c.Body = strings.Replace(c.Body, " + 4 * get_local_id(0)", "", 1)
	}
	return cases
}

type testFunction struct{ name, text string }

// splitTests takes each paragraph with a test out of a file, so that one which cannot be built fails alone.
func splitTests(file string) (shared string, tests []testFunction) {
	for paragraph := range strings.SplitSeq(source(file), "\n\n") {
		if _, rest, ok := strings.Cut(paragraph, "void test_"); ok {
			name, _, _ := strings.Cut(rest, "(")
			tests = append(tests, testFunction{name, paragraph})
		} else {
			shared += paragraph + "\n"
		}
	}
	return shared, tests
}

package cases

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

const branchPrograms = 400

// branchCases choose among values that cost a GPU nothing, such as negations and elements of vectors.
// A code generator is tempted to move those across branches. The work-items take every path.
func branchCases(seed uint64) []*suite.Case {
	var cases []*suite.Case
	for n := seed * branchPrograms; n < (seed+1)*branchPrograms; n++ {
		choice := brancher{rand.New(rand.NewPCG(n, 0))}.statement(2)
		cases = append(cases, &suite.Case{
			Name: fmt.Sprint("branches ", n), Family: "branches",
			Body:   "int m = i & 7, n = i >> 3 & 7; float v = 0.5f; R[1] = 0; " + choice + " R[0] = v;",
			Inputs: in(suite.Float.By(4), suite.Float.By(1)), Outputs: array(suite.Float, 2),
		})
	}
	return cases
}

type brancher struct{ *rand.Rand }

func (b brancher) pick(options ...string) string { return options[b.IntN(len(options))] }

func (b brancher) test() string {
	return b.pick("m & 1", "m & 2", "m > 4", "m == 3", "n & 1", "n > 2", "m < n")
}

func (b brancher) statement(depth int) string {
	switch kind := b.IntN(8); {
	case depth == 0 || kind == 0:
		value := b.pick("a.x", "a.y", "a.z", "a.w", "-b", "-a.x", "fabs(b)", "b * a.y", "*(volatile global float *)B", "b", "1", "v", "-v")
		return "v = " + value + ";" + b.pick("", "", "", " R[1] = v;")
	case kind <= 3:
		condition := b.pick(b.test(), b.test()+" && "+b.test(), b.test()+" || "+b.test())
		return fmt.Sprintf("if (%s) { %s } else { %s }", condition, b.statement(depth-1), b.statement(depth-1))
	case kind == 4:
		return fmt.Sprintf("for (int k = m; k < n; k++) { %s if (k == 5) { %s break; } }", b.statement(depth-1), b.statement(0))
	}
	var arms strings.Builder
	for _, label := range b.Perm(8)[:2+b.IntN(2)] {
		fmt.Fprintf(&arms, "case %d: %s%s ", label, b.statement(depth-1), b.pick(" break;", " break;", " break;", ""))
	}
	return fmt.Sprintf("switch (%s) { %sdefault: %s }", b.pick("m", "n"), &arms, b.statement(depth-1))
}

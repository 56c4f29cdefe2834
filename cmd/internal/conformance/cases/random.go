package cases

import (
	"fmt"

	"github.com/tricc/tricc/cmd/internal/conformance/random"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

const randomPrograms = 200

func randomCases(seed uint64) []*suite.Case {
	var cases []*suite.Case
	for n := range uint64(randomPrograms) {
		program := random.New(seed*randomPrograms + n)
		cases = append(cases, &suite.Case{
			Name: fmt.Sprint("random program ", seed*randomPrograms+n), Family: "random",
			Declarations: []string{program.Source}, Body: "@main(a, R);",
			Inputs: in(suite.Ulong.By(4)), Outputs: array(suite.Ulong, program.Results),
		})
	}
	return cases
}

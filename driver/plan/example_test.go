package plan_test

import (
	"fmt"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A plan is plain data, and prints as it does for -###.
func ExamplePlan_String() {
	const cubin = plan.Scratch + "k.cubin"
	p := &plan.Plan{
		Jobs: []plan.Job{{
			Stage: "assemble", Subject: "my k.ptx", Tool: toolchains.Tool{Path: "/usr/bin/ptxas"},
			Args:   plan.Words{}.AddPath(plan.InputFile, "my k.ptx").AddPath(plan.OutputFile, "-o", cubin),
			Inputs: []string{"my k.ptx"}, Outputs: []string{cubin},
		}},
		Outputs: []plan.Output{{From: cubin, To: "k.cubin"}},
	}
	fmt.Print(p)
	// Output:
	// /usr/bin/ptxas 'my k.ptx' -o '{scratch}/k.cubin'
	// # in tricc: publish '{scratch}/k.cubin' -> k.cubin
}

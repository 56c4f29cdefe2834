package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

var collectiveScalars = []suite.Scalar{suite.Int, suite.Uint, suite.Long, suite.Ulong, suite.Half, suite.Float, suite.Double}

func collectiveCases() []*suite.Case { return slices.Concat(workGroupCases(), subGroupCases()) }

// Sums of these are exact in any order and type, and their signs tell signed from unsigned.
func summands() suite.Draw { return suite.Whole(-30, 30) }

func workGroupCases() []*suite.Case {
	rows := []builtin{
		{names: "work_group_any", signature: "T T", over: collectiveScalars[:1], expression: "$f(a == 7 ? 5 : 0) != 0", draw: draw(suite.Whole(0, 90))},
		{names: "work_group_all", signature: "T T", over: collectiveScalars[:1], expression: "$f(a) != 0", draw: draw(suite.Whole(0, 90))},
		{names: "work_group_broadcast", signature: "T T", over: collectiveScalars, expression: "$f(a, 37 + get_group_id(0))"},
	}
	for _, kind := range []string{"reduce", "scan_inclusive", "scan_exclusive"} {
		names := fmt.Sprintf("work_group_%s_add work_group_%[1]s_min work_group_%[1]s_max", kind)
		rows = append(rows, builtin{names: names, signature: "T T", over: collectiveScalars, draw: draw(summands()), anyZero: true})
	}
	for n := range rows {
		rows[n].widths, rows[n].standard = onlyScalar, suite.CL30
	}
	word := suite.Int.By(1)
	return append(expand(rows), alone(&suite.Case{
		Name: "work_group_broadcast in two dimensions", Standard: suite.CL30,
		Range:  runner.Range{Global: []int{10, 6}, Local: []int{5, 3}},
		Inputs: in(word), Outputs: out(word), Body: "*R = work_group_broadcast(a, 3, 2);",
	}, &suite.Case{
		Name: "work_group_broadcast and scan in three dimensions", Standard: suite.CL30,
		Range:  runner.Range{Global: []int{14, 5, 6}, Local: []int{7, 5, 3}},
		Inputs: in(word), Outputs: out(word, word),
		Body: "*R = work_group_broadcast(a, 6, 1, 2); *S = work_group_scan_inclusive_add(a & 255);",
	})...)
}

// The size of a sub-group differs between devices. So each kernel works the answer out again from
// the inputs of its sub-group, in[0] to in[size-1], and the reference only says that they agree.
func subGroupCases() []*suite.Case {
	var cases []*suite.Case
	add := func(function string, s suite.Scalar, check string) {
		cases = append(cases, &suite.Case{
			Name: fmt.Sprintf("%s(%s)", function, s), Family: function, Standard: suite.CL30,
			Inputs: []suite.Input{{Type: s.By(1), Draw: summands()}}, Outputs: out(suite.Int.By(1)),
			Body: strings.NewReplacer("$T", s.String(), "$f", function).Replace(
				"uint lane = get_sub_group_local_id(), size = get_sub_group_size(); global $T *in = A - lane; " + check),
			StandIn: "*R = 1;",
		})
	}
	for _, s := range collectiveScalars {
		lowest, highest := "-INFINITY", "INFINITY"
		if !s.IsFloat() {
			highest = strings.ToUpper(s.String()) + "_MAX"
			lowest = "~" + highest
		}
		for _, kind := range []struct{ name, end string }{{"reduce", "size"}, {"scan_inclusive", "lane + 1"}, {"scan_exclusive", "lane"}} {
			for _, op := range []struct{ name, identity, step string }{
				{"add", "0", "want + in[n]"},
				{"min", highest, "in[n] < want ? in[n] : want"},
				{"max", lowest, "in[n] > want ? in[n] : want"},
			} {
				add("sub_group_"+kind.name+"_"+op.name, s,
					fmt.Sprintf("$T got = $f(a), want = %s; for (uint n = 0; n < %s; n++) want = %s; *R = got == want;", op.identity, kind.end, op.step))
			}
		}
		add("sub_group_broadcast", s, "*R = $f(a, size - 2) == in[size - 2];")
	}
	const count = "uint found = 0; for (uint n = 0; n < size; n++) found += in[n] == 7; "
	add("sub_group_any", suite.Int, "int got = $f(a == 7); "+count+"*R = !got == !found;")
	add("sub_group_all", suite.Int, "int got = $f(a - 7); "+count+"*R = !got == !!found;")
	add("get_sub_group_id", suite.Int, "*R = $f() * get_max_sub_group_size() + lane == get_local_id(0);")
	add("get_num_sub_groups", suite.Int, "*R = $f() * size == get_local_size(0);")
	add("get_enqueued_num_sub_groups", suite.Int, "*R = $f() * size == get_local_size(0);")
	return cases
}

package execution

import (
	"math"
	"regexp"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A gap is something that goes unchecked, for a reason outside the suite.
type gap struct {
	where string       // a device, "reference" and its device, or what a way uses
	cases string       // a regular expression for their names
	lanes suite.Excuse // nil if the cases are not run at all
	why   string
}

const intel = "intel-ocl-cpu"

var knownGaps = gaps{
	{"pocl", `^\w.*\bhalf\d*[,)]|^convert_half|in half$|imageh|^nan\(ushort|^(vload\d|async|prefetch).* half`, nil, "it has no built-ins for half"},
	{"pocl", `program_scope_pointers|constant_pointers`, nil, "a pointer at program scope stays null"},
	{"pocl", `null for another space`, nil, "every pointer is in every space"},
	{"pocl", `overflow_checks`, nil, "it lacks OpISubBorrow"},
	{"reference pocl", `^ldexp\(float`, hasDenormalFloat, "a denormal result is rounded twice"},

	{intel, `null for another space`, nil, "every pointer is in every space"},
	{intel, `^(shuffle2?|work_group_\w+)\(half`, nil, "it cannot build them from SPIR-V"},
	{intel, `^(length|distance|normalize)\(half`, nil, "some results are infinite"},
	{intel, `^fract\(half`, anyInput(func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }), "it is wrong for NaN and infinity"},
	{intel, `^random program 183$`, nil, "its vectoriser gets the -O0 module wrong"},
	{"reference " + intel, `^work_group_all|get_fence$`, nil, "it gives 0 where PoCL and AMD agree"},
	{"reference " + intel, `_sat.*\(half`, anyInput(math.IsNaN), "NaN does not saturate to 0"},

	{"emulator", `image`, nil, "it has no images"},
	{"nvcl", `image`, nil, "tricc refuses images for it"},
	{"cuda", `with an offset`, nil, "it has no global offset"},

	// For a way through llvm-spirv-19.
	{"translator", `private_arrays|struct_copies|constant_pointers`, nil, "it leaves variables out of an entry point's interface"},
	{"translator", `program_scope_pointers`, nil, "the pointer is null on both runtimes"},
	{"translator -O0", `while_and_do|^random`, nil, "it gives two loops one merge block"},
}

func anyInput(holds func(float64) bool) suite.Excuse {
	return func(inputs []suite.Value, _ suite.Value) bool {
		return slices.ContainsFunc(inputs, func(v suite.Value) bool { return holds(v.Float()) })
	}
}

func hasDenormalFloat(inputs []suite.Value, want suite.Value) bool {
	isDenormal := func(x float64) bool { return x != 0 && math.Abs(x) < 0x1p-126 }
	return isDenormal(want.Float()) || anyInput(isDenormal)(inputs, want)
}

type gaps []gap

func (all gaps) at(places ...string) gaps {
	return slices.DeleteFunc(slices.Clone(all), func(g gap) bool { return !slices.Contains(places, g.where) })
}

// A selection is the cases to run, and the lanes of each that are not compared.
type selection struct {
	cases   []*suite.Case
	excuses map[*suite.Case][]suite.Excuse
}

func (all gaps) apply(cases []*suite.Case) selection {
	s := selection{slices.Clone(cases), make(map[*suite.Case][]suite.Excuse)}
	for _, g := range all {
		pattern := regexp.MustCompile(g.cases)
		s.cases = slices.DeleteFunc(s.cases, func(c *suite.Case) bool {
			matches := pattern.MatchString(c.Name)
			if matches && g.lanes != nil {
				s.excuses[c] = append(s.excuses[c], g.lanes)
			}
			return matches && g.lanes == nil
		})
	}
	return s
}

package prepare

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

// A pass changes or checks a parsed module. It runs if the target is of its family, or if the
// tools have its erratum.
type pass struct {
	run     func(unit) error
	family  target.Family
	erratum errata.ID
}

// beforeLinking lists, in order, the passes that come last before the libraries are linked.
func beforeLinking() []pass {
	return []pass{
		{run: unit.lowerPrintfForAMD, family: target.AMDGPU},
		{run: unit.lowerPrintfForNVIDIA, family: target.NVPTX},
		{run: unit.unifyLocalNulls, family: target.NVPTX},
		{run: unit.copyWholeObjects, erratum: errata.UnionPadding},
		{run: unit.carryWholeObjects, erratum: errata.UnionPadding},
	}
}

// runPasses parses the module only if some pass applies.
func runPasses(text string, o Options, passes []pass) (string, error) {
	var steps []func(unit) error
	for _, p := range passes {
		if p.family != "" && p.family == o.Target.Family || slices.Contains(o.Errata, p.erratum) {
			steps = append(steps, p.run)
		}
	}
	if steps == nil {
		return text, nil
	}
	return rewrite(text, o, steps...)
}

package cases

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// relationalCases has the relational functions, and those that rearrange vectors.
func relationalCases() []*suite.Case {
	return slices.Concat(expand([]builtin{
		{
			names:     "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
			signature: "B T T", over: floats,
		},
		{names: "isfinite isinf isnan", signature: "B T", over: floats},
		{names: "isnormal", signature: "B T", over: floats, viaFloat: "isfinite(a) && fabs(a) >= 0x1p-14f"},
		{names: "signbit", signature: "B T", over: floats, domain: each(isNumber)},
		// So drawn that either answer is common at every width.
		{names: "any", signature: "i T", over: signed, draw: draw(suite.Whole(-1, 7))},
		{names: "all", signature: "i T", over: signed, draw: draw(suite.Whole(-15, 1))},
		{names: "bitselect", signature: "T T T T", over: everyScalar, movesBits: true},
		{names: "select", signature: "T T T G", over: everyScalar, movesBits: true},
		{names: "select", signature: "T T T U", over: everyScalar, movesBits: true},
	}), shuffleCases(), componentCases())
}

func shuffleCases() []*suite.Case {
	var cases []*suite.Case
	widths := []int{2, 4, 8, 16}
	for _, s := range everyScalar {
		for _, from := range widths {
			for _, to := range widths {
				source, mask := s.By(from), s.Unsigned().By(to)
				// PoCL's own shuffle2 of float16 gives junk in some programs.
				lane := s.Unsigned()
				byHand := fmt.Sprintf("for (int n = 0; n < %d; n++) { ulong at = ((%s *)&c)[n]; ((global %[2]s *)R)[n] = ((%[2]s *)(at & %d ? &b : &a))[at %% %[3]d]; }", to, lane, from)
				cases = append(cases, sameBits(&suite.Case{
					Name: fmt.Sprintf("shuffle(%s, %s)", source, mask), Family: "shuffle",
					Inputs: in(source, mask), Outputs: out(s.By(to)), Body: "*R = shuffle(a, b);",
				}), &suite.Case{
					Name: fmt.Sprintf("shuffle2(%s, %[1]s, %s)", source, mask), Family: "shuffle2",
					Inputs: in(source, source, mask), Outputs: out(s.By(to)), Body: "*R = shuffle2(a, b, c);", StandIn: byHand,
				})
			}
		}
	}
	return cases
}

func componentCases() []*suite.Case {
	var cases []*suite.Case
	for _, row := range []struct {
		name     string
		from, to int
		body     string // %s is the scalar type
	}{
		{"swizzle", 16, 8, "*R = (%s8)(a.sF03A, a.hi.odd.wzy, a.s7);"},
		{"widen", 3, 16, "*R = (%s16)(a, a.zzxy, a.yx, a.x, a, a.zyx);"},
		{"assign components", 4, 3, "%s3 v = a.xyz; v.zx = a.even; v.y = a.w; *R = v;"},
		{"store components", 2, 8, "*R = (%s8)(a.x); (*R).s61 = a; (*R).lo.hi = a.yx;"},
		{"splat", 1, 4, "*R = (%s4)(a);"},
		{"index", 8, 8, "%s8 v = a; v[i & 7] = a[i >> 3 & 7]; *R = v;"},
	} {
		for _, s := range everyScalar {
			cases = append(cases, sameBits(&suite.Case{
				Name: fmt.Sprintf("%s(%s)", row.name, s.By(row.from)), Family: row.name,
				Inputs: in(s.By(row.from)), Outputs: out(s.By(row.to)), Body: fmt.Sprintf(row.body, s),
			}))
		}
	}
	return cases
}

package idiom

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Features: Features{Half: true, Groups: true, Volatile: true}}
}

func requireValid(t *testing.T, source string) {
	t.Helper()
	clang, err := exec.LookPath("clang-22")
	if err != nil {
		t.Skip("clang-22 is missing")
	}
	check := exec.CommandContext(t.Context(), clang, "--target=spirv64", "-cl-std=CL3.0", "-w", "-fsyntax-only", "-x", "cl", "-")
	check.Stdin = strings.NewReader(Prelude(source) + source)
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%.4000s", err, output)
	}
}

// An operand of another type would still compile, but would pick other overloads than its idiom means.
func TestEachIdiomHasItsType(t *testing.T) {
	g := newGenerator(1)
	var source strings.Builder
	for _, f := range families() {
		for _, idiom := range f.idioms {
			for tries := 0; tries < 4; {
				g.floating, g.made = !g.floating, nil
				if wanted := g.anyType(); f.fits(wanted) {
					tries++
					check := store{format: "_Static_assert(__builtin_types_compatible_p(__typeof__(((void)0, %s)), " + wanted.String() + `), ""); %s;`}
					source.WriteString(Program{[]Result{{g.expand(idiom, wanted, 0), check}}}.Source(fmt.Sprint("k", source.Len())))
				}
			}
		}
	}
	requireValid(t, source.String())
}

func TestCutsAreShorterAndValid(t *testing.T) {
	g := newGenerator(2)
	var source strings.Builder
	for range 60 {
		p := New(g.Rand, g.Features)
		for cuts := p.Simpler(); len(cuts) > 0; cuts = p.Simpler() {
			cut := pick(g, cuts...)
			if len(cut.Source("k")) >= len(p.Source("k")) {
				t.Fatalf("a cut makes\n%sof\n%s", cut.Source("k"), p.Source("k"))
			}
			p = cut
			source.WriteString(p.Source(fmt.Sprint("k", source.Len())))
		}
	}
	requireValid(t, source.String())
}

func TestASeedGivesOneProgram(t *testing.T) {
	for seed := range uint64(50) {
		a, b := newGenerator(seed), newGenerator(seed)
		p, q := New(a.Rand, a.Features), New(b.Rand, b.Features)
		if p.Source("k") != q.Source("k") || !slices.Equal(p.Rows(a.Rand, nil, 8), q.Rows(b.Rand, nil, 8)) {
			t.Fatalf("seed %d gives\n%sand\n%s", seed, p.Source("k"), q.Source("k"))
		}
	}
}

func TestAgree(t *testing.T) {
	row := func(lanes ...float64) []byte {
		data := make([]byte, RowBytes)
		for i, x := range lanes {
			put(data[4*i:], suite.Float.FromFloat(x))
		}
		return data
	}
	three, nan, minusZero, next := suite.Float.By(3), math.NaN(), math.Copysign(0, -1), 1+suite.Float.Epsilon()
	exact, inexact := Result{&node{}, plainStore(three)}, Result{&node{ulps: 1}, plainStore(three)}
	for name, c := range map[string]struct {
		Result
		got   []byte
		agree bool
	}{
		"the same":               {exact, row(1, 0, nan), true},
		"another NaN":            {exact, row(1, 0, math.Copysign(nan, -1)), true},
		"a number for a NaN":     {exact, row(1, 0, math.Inf(1)), false},
		"the other zero":         {inexact, row(1, minusZero, nan), false},
		"the next float":         {exact, row(next, 0, nan), false},
		"within the bound":       {inexact, row(next, 0, nan), true},
		"padding":                {exact, row(1, 0, nan, 7), true},
		"a lane beyond a vstore": {Result{&node{}, store{stored: three}}, row(1, 0, nan, 7), false},
		"beyond the padding":     {exact, row(1, 0, nan, 0, 7), false},
	} {
		if (Program{[]Result{c.Result}}).Agree(c.got, row(1, 0, nan)) != c.agree {
			t.Errorf("%s: agreement is %t", name, !c.agree)
		}
	}
}

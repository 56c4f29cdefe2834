package suite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func TestTolerance(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	for _, row := range []struct {
		Tolerance
		got, want float64
		accepted  bool
	}{
		{Tolerance{}, 1 + 0x1p-23, 1, false},
		{Tolerance{}, math.NaN(), -math.NaN(), true},
		{Tolerance{}, minusZero, 0, false},
		{Tolerance{AnyZero: true}, minusZero, 0, true},
		{Tolerance{ULPs: 2}, 1 + 0x3p-23, 1, true},
		{Tolerance{ULPs: 2}, 1 + 0x4p-23, 1, false},
		{Tolerance{ULPs: 2}, -1, 1, false},
		{Tolerance{ULPs: 2}, -0x1p-149, 0x1p-149, true},
		{Tolerance{ULPs: 2}, math.NaN(), math.Inf(1), false},
		{Tolerance{Absolute: 0.5}, 0.25, -0.25, true},
		{Tolerance{Absolute: 0.5}, math.Inf(-1), math.Inf(1), false},
	} {
		if got := row.accepts(Float.FromFloat(row.got), Float.FromFloat(row.want)); got != row.accepted {
			t.Errorf("%+v: accepted is %v", row, got)
		}
	}
	if (Tolerance{ULPs: 4, Absolute: 4}).accepts(Int.FromBits(1), Int.FromBits(2)) {
		t.Error("an integer was not compared exactly")
	}
}

func TestCompare(t *testing.T) {
	c := &Case{
		Range:  runner.Range{Global: []int{1}, Local: []int{1}},
		Inputs: []Input{{Type: Char.By(3), Draw: Whole(-47, -47)}}, Outputs: []Output{{Type: Uchar.By(3)}},
		Params: []Param{{Declaration: "image"}},
	}
	outcome := func(output, param, printed string) Outcome {
		return Outcome{[][]byte{[]byte(output)}, [][]byte{[]byte(param)}, []string{printed}}
	}
	want := outcome("abcd", "p", "x")
	for _, row := range []struct {
		got     Outcome
		excuses []Excuse
		fault   string
	}{
		{outcome("abc?", "p", "x"), nil, "<nil>"}, // padding
		{outcome("aBcd", "p", "x"), nil, "R of work-item 0, lane 1, a = -47: got 66, want 98"},
		{outcome("aBcd", "p", "x"), []Excuse{func(_ []Value, want Value) bool { return want.Bits == 'b' }}, "<nil>"},
		{outcome("abcd", "q", "x"), nil, "byte 0 of image: got 0x71, want 0x70"},
		{outcome("abcd", "p", "y"), nil, `printed ["y"], want ["x"]`},
	} {
		if got := fmt.Sprint(c.Compare(row.got, want, row.excuses...)); got != row.fault {
			t.Errorf("got %q, want %q", got, row.fault)
		}
	}
	if blank := (Outcome{Outputs: [][]byte{{unwritten}}}); c.Compare(blank, blank) == nil {
		t.Error("a case that wrote nothing passed")
	}
}

func TestInputsPairTheChiefEdgesWithinTheDomain(t *testing.T) {
	c := &Case{Inputs: []Input{{Type: Int.By(3)}, {Type: Int.By(1)}}, Domain: func(v []Value) bool { return v[1].Bits != 0 }}
	scalar := &Case{Inputs: []Input{{Type: Int.By(1)}, {Type: Int.By(1)}}}
	inputs, scalarInputs, found := c.inputs(), scalar.inputs(), false
	for item := range Items {
		for lane := range 3 {
			if !c.Domain(c.lane(inputs, item, lane)) {
				t.Fatalf("work-item %d is outside the domain", item)
			}
		}
		v := scalar.lane(scalarInputs, item, 0)
		found = found || v[0].Int() == math.MinInt32 && v[1].Int() == -1
	}
	if !found {
		t.Error("INT_MIN was never paired with -1")
	}
}

func numbered(count int) []*Case {
	var cases []*Case
	for n := range count {
		cases = append(cases, &Case{Name: fmt.Sprintf("<%d>", n), Family: fmt.Sprint(n == 0)})
	}
	return cases
}

func TestSamplesNestAndKeepEachFamily(t *testing.T) {
	all := numbered(101)
	small, large := Sample(all, 50, 1), Sample(all, 10, 1)
	if len(small) != 3 || len(large) != 11 || small[0] != all[0] {
		t.Errorf("got %d and %d cases, starting with %s", len(small), len(large), small[0].Name)
	}
	if slices.ContainsFunc(small, func(c *Case) bool { return !slices.Contains(large, c) }) {
		t.Error("the smaller sample is no part of the larger")
	}
	if slices.Equal(large, Sample(all, 10, 2)) {
		t.Error("the seed changes nothing")
	}
}

func TestFailuresAreIsolated(t *testing.T) {
	for _, row := range []struct {
		together []string // a program with all of these fails
		splits   int
		want     string
	}{
		{[]string{"<5>"}, 9, "1 from <5>: broken"},
		{[]string{"<5>"}, 1, "4 from <4>: broken"},
		{[]string{"<5>", "<6>"}, 9, "4 from <4>: only when together: broken"},
	} {
		build := func(_ context.Context, p Program) (runner.Program, error) {
			if slices.ContainsFunc(row.together, func(name string) bool { return !strings.Contains(p.Source(Subject), name) }) {
				return runner.Program{}, nil
			}
			return runner.Program{}, errors.New("broken")
		}
		var got []string
		for _, f := range (Executor{Batching{8, 2}, build, nil, time.Minute, row.splits}).Execute(t.Context(), numbered(20)).Failures {
			got = append(got, fmt.Sprintf("%d from %s: %v", len(f.Cases), f.Cases[0].Name, f.Err))
		}
		if !slices.Equal(got, []string{row.want}) {
			t.Errorf("got %q, want %q", got, row.want)
		}
	}
}

package execution

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/conformance/cases"
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestConformance has a subtest for each group of cases, and in that one for each way.
func TestConformance(t *testing.T) {
	s := readSettings(t)
	for place, group := range cases.Groups(s.seed) {
		t.Run(group.Name, func(t *testing.T) {
			t.Parallel()
			all, ref := group.Cases(), reference{}
			for turn, w := range ways {
				if !s.takesTurn(w, place+turn) {
					continue
				}
				t.Run(w.name, func(t *testing.T) {
					chosen := s.choose(s.shareOf(all, w.share, turn), w.sample, cases.Gaps().At(w.places(t)...))
					t.Logf("%d of %d cases", len(chosen.Cases), len(all))
					for _, err := range w.check(t, ref, chosen) {
						t.Error(err)
					}
				})
			}
		})
	}
}

// places names all whose gaps apply.
func (w way) places(t *testing.T) []string {
	t.Helper()
	return append([]string{w.device(t).name, "reference " + referenceName()}, w.uses...)
}

// check returns an error for each case that fails or gives a wrong value.
func (w way) check(t *testing.T, ref reference, chosen suite.Selection) []error {
	t.Helper()
	executor := w.device(t).executor(w.builder(t))
	if recordTo != "" {
		executor.Runner = nil
	} else if replayFrom != "" {
		executor.Splits = 0 // Half a program was never built.
	}
	report := executor.Execute(t.Context(), chosen.Cases)
	if len(report.Outcomes) > 0 || recordTo != "" {
		ref.learn(t, chosen.Cases)
	}
	// A case that the reference could not run has failed the test already.
	return describe(chosen.Judge(report, ref))
}

type buildFunc = func(context.Context, suite.Program) (runner.Program, error)

func (d device) executor(build buildFunc) suite.Executor {
	return suite.Executor{Batching: d.batching, Build: build, Runner: d.runner, Patience: 3 * time.Minute, Splits: 100}
}

func describe(failures []suite.Failure) []error {
	var faults []error
	for _, f := range failures {
		faults = append(faults, fmt.Errorf("%s:\n%w", f.Name(), f.Err))
	}
	return faults
}

// A reference has the outcomes of cases that the OpenCL runtime built from source.
type reference map[*suite.Case]suite.Outcome

// learn runs those of the cases whose outcome is not yet known.
func (r reference) learn(t *testing.T, cases []*suite.Case) {
	t.Helper()
	unknown := slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { _, ok := r[c]; return ok })
	if replayFrom != "" {
		for _, c := range unknown {
			outcome, err := replay[suite.Outcome](replayFrom, c.Name)
			if err != nil {
				t.Fatal(err)
			}
			r[c] = outcome
		}
		return
	}
	report := referenceDevice(t).executor(func(_ context.Context, p suite.Program) (runner.Program, error) {
		// PoCL declares the image functions only for OpenCL C 3.0.
		return runner.Program{Source: p.Source(suite.Reference), Options: "-w " + suite.CL30.Option()}, nil
	}).Execute(t.Context(), unknown)
	for c, outcome := range report.Outcomes {
		r[c] = outcome
		record(t, recordTo, c.Name, outcome)
	}
	if err := errors.Join(describe(report.Failures)...); err != nil {
		t.Errorf("the reference failed on %v", err)
	}
}

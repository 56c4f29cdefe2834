package suite

import (
	"context"
	"fmt"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// An Executor takes cases from source to outcomes. When several fail together, as when a compiler
// or runtime crashes, it halves them until the one at fault stands alone.
type Executor struct {
	Batching Batching
	Build    func(context.Context, Program) (runner.Program, error)
	Runner   runner.Runner // nil to stop once a program is built
	Patience time.Duration // for each build, load and launch
	Splits   int           // how often to halve before giving up, which bounds the time of a broad failure
}

// A Report has each case under one heading or the other, unless it was only built.
type Report struct {
	Outcomes map[*Case]Outcome
	Failures []Failure
}

// A Failure is cases that gave no outcome. There are several only once the splits have run out.
type Failure struct {
	Cases []*Case
	Err   error
}

// Name is that of the case, or says which several there are.
func (f Failure) Name() string {
	if n := len(f.Cases); n > 1 {
		return fmt.Sprintf("%d cases from %s to %s", n, f.Cases[0].Name, f.Cases[n-1].Name)
	}
	return f.Cases[0].Name
}

// Execute runs the cases.
func (e Executor) Execute(ctx context.Context, cases []*Case) Report {
	x := execution{e, Report{Outcomes: make(map[*Case]Outcome)}}
	x.run(ctx, cases)
	return x.Report
}

type execution struct {
	Executor
	Report
}

func (x *execution) run(ctx context.Context, cases []*Case) {
	for _, program := range x.Batching.Programs(cases) {
		if err := x.runProgram(ctx, program); err != nil {
			x.isolate(ctx, program.Cases(), err)
		}
	}
}

func (x *execution) isolate(ctx context.Context, cases []*Case, err error) {
	if len(cases) == 1 || x.Splits == 0 || ctx.Err() != nil {
		x.Failures = append(x.Failures, Failure{cases, err})
		return
	}
	x.Splits--
	before := len(x.Failures)
	x.run(ctx, cases[:len(cases)/2])
	x.run(ctx, cases[len(cases)/2:])
	if len(x.Failures) == before {
		x.Failures = append(x.Failures, Failure{cases, fmt.Errorf("only when together: %w", err)})
	}
}

// runProgram returns an error that concerns the whole program.
func (x *execution) runProgram(ctx context.Context, program Program) error {
	built, err := within(ctx, x.Patience, x.Build, program)
	if err != nil || x.Runner == nil {
		return err
	}
	// A runtime may have died with a kernel, so the program is loaded anew after each failure.
	for left := program.Kernels; len(left) > 0; {
		module, err := within(ctx, x.Patience, x.Runner.Load, built)
		if err != nil {
			x.isolate(ctx, Program{Kernels: left}.Cases(), err)
			break
		}
		done, err := x.launchAll(ctx, module, left)
		if closing := module.Close(); err == nil {
			return closing
		}
		x.isolate(ctx, left[done].Cases, err)
		left = left[done+1:]
	}
	return nil
}

func (x *execution) launchAll(ctx context.Context, module runner.Module, kernels []Kernel) (done int, err error) {
	for n, kernel := range kernels {
		result, err := within(ctx, x.Patience, module.Launch, kernel.Launch())
		if err != nil {
			return n, err
		}
		for j, outcome := range kernel.Outcomes(result) {
			x.Outcomes[kernel.Cases[j]] = outcome
		}
	}
	return len(kernels), nil
}

func within[In, Out any](ctx context.Context, limit time.Duration, step func(context.Context, In) (Out, error), in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return step(ctx, in)
}

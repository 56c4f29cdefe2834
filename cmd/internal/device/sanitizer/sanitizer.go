// Package sanitizer finds a kernel's own mistakes, for both simulators. It has their memory, checks each
// access and barrier, and makes a [runner.Fault] of what it finds.
//
// What an instruction calls ends the launch by a panic, which [Watch.Catch] turns into an error.
package sanitizer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Watch follows one run of a launch.
type Watch struct {
	*experiment
	trial
	printed strings.Builder
	steps   int64
	groups  int // that have begun
	// isCooperative says that no group may end before all have begun.
	isCooperative bool

	// doubts counts the reads of bytes that hold nothing, of which the first was in the group firstDoubt.
	doubts, firstDoubt int
}

// A Simulation runs a launch from the start, on fresh copies of all memory, and returns [runner.Result.Memory].
type Simulation func(*Watch) ([][]byte, error)

// Run simulates a launch: once, unless it reads bytes that hold nothing. Only the first run may leave anything behind.
func Run(ctx context.Context, launch runner.Launch, simulate Simulation) (runner.Result, error) {
	if err := launch.Range.Check(); err != nil {
		return runner.Result{}, err
	}
	e := &experiment{ctx, launch, simulate}
	o := e.run(trial{})
	if o.doubts > 0 {
		o = e.blame(o)
	}
	return runner.Result{Memory: o.memory, Printed: o.printed.String()}, o.err
}

// Groups yields the ids of the work-groups to run, in their order.
func (w *Watch) Groups() iter.Seq[[3]int] {
	global, local, _ := w.launch.Range.Padded()
	return func(yield func([3]int) bool) {
		for z := 0; z*local[2] < global[2]; z++ {
			for y := 0; y*local[1] < global[1]; y++ {
				for x := 0; x*local[0] < global[0]; x++ {
					if w.groups++; w.maxGroups > 0 && w.groups > w.maxGroups && !w.isCooperative || !yield([3]int{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

// Step is called after some instructions, and stops a kernel whose time is up.
func (w *Watch) Step(instructions int) {
	const between = 1 << 14
	before := w.steps
	if w.steps += int64(instructions); before/between == w.steps/between {
		return
	}
	if w.ctx.Err() != nil {
		Fail(runner.Stopped, "it was still running: %v", context.Cause(w.ctx))
	}
	if w.maxSteps > 0 && w.steps > w.maxSteps {
		Fail(runner.Stopped, "it runs far longer than before")
	}
}

// MaxPrinted is in bytes.
const MaxPrinted = 64 << 20

// Print adds to the launch's output.
func (w *Watch) Print(text string) {
	if w.printed.Len()+len(text) > MaxPrinted {
		Fail(runner.Exhausted, "it has printed %d MiB", MaxPrinted>>20)
	}
	w.printed.WriteString(text)
}

// Fail ends the launch with a fault of the running work-item.
func Fail(kind runner.FaultKind, format string, args ...any) {
	panic(&runner.Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)})
}

// Abort ends the launch with an error that is no fault of the kernel's.
func Abort(err error) { panic(err) }

// Recover is deferred around what may call [Abort] while no work-item runs.
func Recover(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("the simulator cannot make sense of the program: %w", thrown)
	case error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// A Position is where a work-item is.
type Position struct {
	Group, Local [3]int
	// Lines is empty without a table of lines.
	Lines Trace
	// Code is the instruction, for an error of the simulator's or the compiler's.
	Code string
}

// Catch is deferred around the work-items, and asks for the position of the running one if it has failed.
func (w *Watch) Catch(err *error, running func() Position) {
	switch thrown := recover().(type) {
	case nil:
	case *runner.Fault:
		*err = w.Locate(thrown, running())
	case runtime.Error:
		*err = fmt.Errorf("kernel %s: the simulator cannot make sense of %s: %w", w.launch.Kernel, running().Code, thrown)
	case error:
		at := running()
		*err = fmt.Errorf("%skernel %s, at %s: %w", at.Lines.prefix(), w.launch.Kernel, at.Code, thrown)
	default:
		panic(thrown)
	}
}

// Locate says in a fault whose it is, and where.
func (w *Watch) Locate(f *runner.Fault, at Position) *runner.Fault {
	f.Kernel, f.WorkItem = w.launch.Kernel, w.globalID(at)
	if lines := at.Lines.shown(); len(lines) > 0 {
		f.File, f.Line, f.Callers = lines[0].File, lines[0].Line, lines[1:]
	}
	return f
}

func (w *Watch) globalID(at Position) []int {
	_, local, offset := w.launch.Range.Padded()
	id := make([]int, len(w.launch.Range.Global))
	for d := range id {
		id[d] = offset[d] + at.Group[d]*local[d] + at.Local[d]
	}
	return id
}

// An Absence is why a work-item is not at a barrier.
type Absence string

// The absences. Only CUDA and HIP allow the first.
const (
	Returned  Absence = "has returned"
	Elsewhere Absence = "waits at another"
	Masked    Absence = "does not reach it"
)

// Diverged is the fault of a barrier at which one work-item waits, and another never will.
func (w *Watch) Diverged(waiting, absent Position, why Absence) *runner.Fault {
	detail := fmt.Sprintf("work-item %s %s", runner.FormatID(w.globalID(absent)), why)
	if why == Elsewhere && absent.Lines.IsKnown() {
		detail += ", at " + absent.Lines.String()
	}
	return w.Locate(&runner.Fault{Kind: runner.DivergentBarrier, Detail: detail}, waiting)
}

func faultOf(err error) *runner.Fault {
	f, _ := errors.AsType[*runner.Fault](err)
	return f
}

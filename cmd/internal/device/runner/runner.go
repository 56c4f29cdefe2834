// Package runner describes a kernel launch as plain data, and the interface of whatever runs it.
package runner

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Runner executes kernels for one kind of device.
//
// What a runner cannot do is an error that wraps [errors.ErrUnsupported].
type Runner interface {
	Load(ctx context.Context, program Program) (Module, error)
}

// A Module is a loaded program. It is not safe for concurrent use.
type Module interface {
	// Launch runs one kernel to its end, on copies of the arguments. If the kernel goes wrong,
	// the error wraps a [*Fault] where the runner can tell, and the result has what was printed until then.
	Launch(ctx context.Context, launch Launch) (Result, error)
	Close() error
}

// A Program is an artifact, or else source for a runtime that has a compiler of its own.
type Program struct {
	Artifact []byte
	Source   string
	Options  string // for the runtime's compiler
}

// A Launch is one run of a kernel.
type Launch struct {
	Kernel string
	Range  Range
	Args   []Arg
	// DynamicLocal is the bytes of CUDA's and HIP's extern __shared__ array.
	DynamicLocal int
	// Repeats is how many more times a real device runs the kernel, to time it. Each starts from the arguments'
	// first contents. The result, and what is printed, are those of the first run.
	Repeats int
	// OnlyTimes lets a runner leave out the rest of the result.
	OnlyTimes bool
	// OnlyCompile has Vulkan make a kernel's pipeline, for which it needs no arguments, and run nothing.
	OnlyCompile bool
}

// A Result is what a launch left behind.
type Result struct {
	// Memory has one entry for each argument: the final bytes of a Buffer or an Image, else nil.
	Memory [][]byte
	// Printed is the output of printf. The order among work-items is not defined.
	Printed string
	// Times has the kernel's time in each repeat, by the device's clock. A simulator has none.
	Times []time.Duration
}

// A Range is the work-items of a launch, in one to three dimensions.
type Range struct {
	Global []int
	Local  []int // never left to the runtime, so that every runner forms the same groups
	Offset []int // nil for none
}

// Check reports a range that no runner could launch.
func (r Range) Check() error {
	n := len(r.Global)
	if n < 1 || n > 3 || len(r.Local) != n || r.Offset != nil && len(r.Offset) != n {
		return fmt.Errorf("range %+v: sizes and offset must have the same number of dimensions, from 1 to 3", r)
	}
	for d := range n {
		if r.Global[d] < 1 || r.Local[d] < 1 || r.Offset != nil && r.Offset[d] < 0 {
			return fmt.Errorf("range %+v: sizes must be positive and offsets not negative", r)
		}
	}
	return nil
}

// Padded gives the range in three dimensions; those not in use have size 1 and offset 0.
func (r Range) Padded() (global, local, offset [3]int) {
	global, local = [3]int{1, 1, 1}, [3]int{1, 1, 1}
	copy(global[:], r.Global)
	copy(local[:], r.Local)
	copy(offset[:], r.Offset)
	return global, local, offset
}

// CheckGroup reports a work-group with more work-items than a device allows the kernel.
func (r Range) CheckGroup(limit int) error {
	items := 1.0 // which cannot overflow
	for _, n := range r.Local {
		items *= float64(n)
	}
	if items > float64(limit) {
		return fmt.Errorf("a work-group of %.0f work-items is more than the %d that the device allows it", items, limit)
	}
	return nil
}

// Grid counts the work-groups, for a runtime that has neither an offset nor partial groups.
func (r Range) Grid(runtime string) (groups, local [3]uint32, err error) {
	if err := r.Check(); err != nil {
		return groups, local, err
	}
	items, size, offset := r.Padded()
	for d := range 3 {
		if offset[d] != 0 {
			return groups, local, Unsupported("%s has no global offset", runtime)
		}
		if items[d]%size[d] != 0 {
			return groups, local, Unsupported("%s has no partial groups: %d work-items are no multiple of %d", runtime, items[d], size[d])
		}
		groups[d], local[d] = uint32(items[d]/size[d]), uint32(size[d])
	}
	return groups, local, nil
}

// Unsupported returns the error for something that a runner cannot do.
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errors.ErrUnsupported, fmt.Sprintf(format, args...))
}

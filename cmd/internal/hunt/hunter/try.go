package hunter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/hunt/idiom"
)

// A Kind is how a program failed.
type Kind string

// The kinds of failure.
const (
	Wrong       Kind = "wrong value"
	Crash       Kind = "compiler crash" // or a refusal, since every program is valid
	Fault       Kind = "fault in the run"
	Unsupported Kind = "beyond the device"
)

// A failure is of one trial, unless several fail only together.
type failure struct {
	trial
	kind Kind
	err  error  // unless a value is wrong
	item int    // the first that went wrong, if that is known
	got  []byte // of all items
}

func failed(t trial, kind Kind, err error) failure {
	if errors.Is(err, errors.ErrUnsupported) {
		kind = Unsupported
	}
	f := failure{trial: t, kind: kind, err: err}
	if fault, ok := errors.AsType[*runner.Fault](err); ok && fault.WorkItem != nil {
		f.item = fault.WorkItem[0]
	}
	return f
}

// try yields the failures among trials, in their order. Where a whole batch fails, it tries each half.
func (h *Hunter) try(ctx context.Context, w Way, trials []trial, groupSize int) iter.Seq[failure] {
	return func(yield func(failure) bool) {
		if len(trials) == 0 || ctx.Err() != nil {
			return
		}
		failures, kind, err := h.runBatch(ctx, w, trials, groupSize)
		switch {
		case err != nil && len(trials) == 1:
			failures = []failure{failed(trials[0], kind, err)}
		case err != nil:
			alone := false
			for half := range slices.Chunk(trials, (len(trials)+1)/2) {
				for f := range h.try(ctx, w, half, groupSize) {
					if alone = true; !yield(f) {
						return
					}
				}
			}
			if !alone {
				failures = []failure{failed(trials[0], kind, fmt.Errorf("only together with the next %d programs: %w", len(trials)-1, err))}
			}
		}
		slices.Values(failures)(yield)
	}
}

// runBatch returns an error, with its kind, if it cannot tell which trial is at fault.
func (h *Hunter) runBatch(ctx context.Context, w Way, trials []trial, groupSize int) (failures []failure, _ Kind, _ error) {
	text, launchAll := source(trials, idiom.Program.Source), launchEach
	if w.Device() == SPIRV {
		text, launchAll = text+dispatcher(trials), launchTogether
	}
	artifact, err := h.compile(ctx, w, text)
	if err != nil {
		return nil, Crash, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// An OpenCL runtime's own optimiser is not on trial.
	module, err := h.runner.Load(ctx, runner.Program{Artifact: artifact, Options: "-cl-opt-disable"})
	if err != nil {
		return nil, Fault, err
	}
	defer module.Close()
	failures, err = launchAll(ctx, module, trials, groupSize)
	return failures, Fault, errors.Join(err, ctx.Err())
}

func launch(ctx context.Context, module runner.Module, kernel string, in []byte, outBytes, items, groupSize int) ([]byte, error) {
	result, err := module.Launch(ctx, runner.Launch{
		Kernel: kernel, Range: runner.Range{Global: []int{items}, Local: []int{groupSize}},
		Args: []runner.Arg{runner.Buffer(in), runner.Buffer(bytes.Repeat([]byte{unwritten}, outBytes))},
	})
	if err != nil {
		return nil, err
	}
	return result.Memory[1], nil
}

func launchEach(ctx context.Context, module runner.Module, trials []trial, groupSize int) (failures []failure, _ error) {
	for i, t := range trials {
		if got, err := launch(ctx, module, kernelName(i), t.in, len(t.want), t.items(), groupSize); err != nil {
			failures = append(failures, failed(t, Fault, err))
		} else {
			failures = append(failures, t.judge(got)...)
		}
	}
	return failures, nil
}

// dispatcher is a kernel that calls all others, since PoCL links a library for each kernel that is launched.
func dispatcher(trials []trial) string {
	text := "kernel void all_programs(global const uint *in, global uint *out) {\n"
	in, out := 0, 0
	for i, t := range trials {
		text += fmt.Sprintf("  if (get_global_id(0) < %d) %s(in + %d, out + %d);\n", t.items(), kernelName(i), in/4, out/4)
		in, out = in+len(t.in), out+len(t.want)
	}
	return text + "}\n"
}

func launchTogether(ctx context.Context, module runner.Module, trials []trial, groupSize int) (failures []failure, _ error) {
	var in []byte
	outBytes, items := 0, 0
	for _, t := range trials {
		in, outBytes, items = append(in, t.in...), outBytes+len(t.want), max(items, t.items())
	}
	got, err := launch(ctx, module, "all_programs", in, outBytes, items, groupSize)
	if err != nil {
		return nil, err
	}
	for _, t := range trials {
		failures, got = append(failures, t.judge(got[:len(t.want)])...), got[len(t.want):]
	}
	return failures, nil
}

func (t trial) judge(got []byte) []failure {
	for item := range t.items() {
		if at := item * t.itemBytes(); !t.Agree(got[at:], t.want[at:]) {
			return []failure{{trial: t, kind: Wrong, item: item, got: got}}
		}
	}
	return nil
}

// group returns the inputs of the group that went wrong.
func (f failure) group() []byte { return f.in[f.item/idiom.GroupSize*groupBytes:][:groupBytes] }

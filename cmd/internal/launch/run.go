package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/worker"
	"github.com/tricc/tricc/cmd/internal/launch/signature"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
)

// A run is the launch for one target.
type run struct {
	// name is the target's, or "" if any will do.
	name string
	// way is the one in hand, and ways are those that are left to try.
	way
	ways []way

	program   *inspect.Program
	signature signature.Signature
	args      []runner.Arg
	// shared is --shared, unless that has become an argument.
	shared int

	result runner.Result
	err    error
}

// advance takes the next way that can be built, and checks the arguments against it.
func (s *session) advance(ctx context.Context, r *run) (err error) {
	// A target may lack a feature or a library. If none can be built, the fault is more likely the inputs', and is told once.
	var first error
	var failed device.Device
	for {
		r.way, r.ways = r.ways[0], r.ways[1:]
		if err = s.build(ctx, r.code); err == nil {
			break
		}
		if first == nil {
			first, failed = err, r.device
		}
		if len(r.ways) == 0 || errors.Is(err, driver.ErrDiagnosed) {
			return first
		}
	}
	if first != nil {
		s.tellOfFallback(failed, r.device, first)
	}
	if r.program, r.signature, err = s.signatureOf(r.code); err != nil {
		return err
	}
	if r.origin != nil { // PTX may have lost its types
		if _, known, err := s.signatureOf(r.origin); err == nil {
			r.signature.Learn(known)
		}
	}
	r.args, err = r.signature.Bind(s.arguments, s.DynamicLocal)
	if r.shared = s.DynamicLocal; len(r.args) > len(s.arguments) && !r.signature.IsShader {
		r.shared = 0
	}
	return err
}

func (s *session) signatureOf(c *code) (*inspect.Program, signature.Signature, error) {
	program, err := inspect.Read(c.Data)
	if err != nil {
		return nil, signature.Signature{}, fmt.Errorf("%s: %w", s.outline.Inputs[0], err)
	}
	sig, err := signature.Of(program, c.Data, s.Kernel)
	return program, sig, err
}

func (s *session) tellOfFallback(from, to device.Device, err error) {
	reason := strings.Replace(err.Error(), errors.ErrUnsupported.Error()+": ", "", 1)
	if !isLoadError(err) { // whose cause is in the runtime's log
		reason, _, _ = strings.Cut(reason, "\n")
	}
	s.tell(driver.Note, "trying %s, as %s cannot do this: %s", to.ID, from.ID, reason)
}

// A loadError is a device's refusal of the code, as when its library lacks a built-in function.
type loadError struct{ error }

func (e *loadError) Unwrap() error { return e.error }

func isLoadError(err error) bool {
	_, ok := errors.AsType[*loadError](err)
	return ok
}

// mayGoOn reports that a device lacks something, and another way is left. Where the code was asked for by name, that it does not load is the answer.
func (r *run) mayGoOn() bool {
	return len(r.ways) > 0 && (errors.Is(r.err, errors.ErrUnsupported) || isLoadError(r.err) && r.name == "")
}

// launch takes one way after another, until a device has what the kernel needs.
func (s *session) launch(ctx context.Context, r *run) error {
	for r.err = s.attempt(ctx, r); r.mayGoOn() && ctx.Err() == nil; r.err = s.attempt(ctx, r) {
		s.tellOfFallback(r.device, r.ways[0].device, r.err)
		if r.err = s.advance(ctx, r); r.err != nil {
			return r.err
		}
	}
	if r.err == nil {
		return nil
	}
	return fmt.Errorf("%s on %s: %w", r.title(), r.device.ID, s.explain(r))
}

func (s *session) attempt(ctx context.Context, r *run) error {
	r.result = runner.Result{}
	opened, err := s.Machine.Open(ctx, r.device)
	if err != nil {
		return err
	}
	module, err := opened.Load(ctx, runner.Program{Artifact: r.Data, Options: strings.Join(r.program.BuildOptions, " ")})
	if err != nil {
		return &loadError{err}
	}
	defer module.Close()
	args := r.fenced()
	launch := func(repeats int) (runner.Result, error) {
		ctx, cancel := s.withTimeout(ctx, 1+repeats)
		defer cancel()
		result, err := withTrap(module.Launch(ctx, runner.Launch{
			Kernel: r.signature.Kernel.Name, Range: s.workItems, Args: args, DynamicLocal: r.shared, Repeats: repeats, OnlyTimes: repeats > 0,
		}))
		if fault, ok := errors.AsType[*runner.Fault](err); ok && fault.Kind == runner.Stopped && ctx.Err() != nil {
			fault.Detail = cmp.Or(fault.Detail, "it was still running: "+context.Cause(ctx).Error())
		}
		return result, err
	}
	start := time.Now()
	if r.result, err = launch(0); err != nil || r.device.Runtime == device.Simulator {
		return err
	}
	if err := r.removeFences(); err != nil {
		return err
	}
	r.result.Times, err = s.measure(launch, time.Since(start))
	return err
}

func (s *session) withTimeout(ctx context.Context, launches int) (context.Context, context.CancelFunc) {
	limit := time.Duration(launches) * s.Timeout
	if s.Timeout == 0 || limit/s.Timeout != time.Duration(launches) {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("--timeout allows only %v", limit))
}

// measure times a kernel apart from its first launch, which a runtime may spend compiling.
func (s *session) measure(launch func(repeats int) (runner.Result, error), first time.Duration) ([]time.Duration, error) {
	const usual, budget, tooSlow = 10, time.Second, 10 * time.Second
	repeats := s.Repeats
	if repeats == 0 || repeats < 0 && first > tooSlow {
		return nil, nil
	}
	if repeats < 0 {
		trial, err := launch(1)
		if err != nil || len(trial.Times) == 0 || usual*trial.Times[0] > budget {
			return trial.Times, err
		}
		repeats = usual
	}
	timed, err := launch(repeats)
	return timed.Times, err
}

// explain adds to a launch's error what only the command knows.
func (s *session) explain(r *run) error {
	fault, isFault := errors.AsType[*runner.Fault](r.err)
	switch {
	case isFault:
		if fault.Kernel = r.signature.Name(); fault.Access != nil && fault.Access.Region != nil {
			if region := fault.Access.Region; region.Argument != nil && *region.Argument < len(r.signature.Parameters) {
				region.Name = cmp.Or(r.signature.Parameters[*region.Argument].Name, region.Name)
			}
		}
		fault.File = shortened(fault.File)
		for i, caller := range fault.Callers {
			fault.Callers[i].File = shortened(caller.File)
		}
		if a := fault.Access; a != nil && a.Region != nil && a.Region.Name == runner.DynamicShared && s.DynamicLocal == 0 {
			return fmt.Errorf("%w; give its size with --shared", fault)
		}
		if fault.File == "" && fault.WorkItem != nil && s.outline.Languages != nil && !slices.Contains(s.outline.Options, "-g") {
			return fmt.Errorf("%w; -g shows the line", fault)
		}
		return fault
	case isLoadError(r.err) && r.device.Runtime != device.Simulator && familyOf(r.Triple) != target.Vulkan:
		return fmt.Errorf("%w\n--device simulator does without this runtime", r.err)
	case errors.Is(r.err, worker.ErrCrashed) && !r.signature.IsShader:
		return fmt.Errorf("%w\nif the kernel is to blame, as with too short a buffer, --device simulator shows where", r.err)
	case !isUniform(s.workItems) && !isLoadError(r.err):
		return fmt.Errorf("%w; %w", r.err, errPartialGroup(s.workItems))
	case errors.Is(r.err, errors.ErrUnsupported):
		return fmt.Errorf("%w; given the source or SPIR-V, and no target or device, tricc looks for one that can", r.err)
	}
	return r.err
}

// shortened gives a path below the working folder as the user would type it.
func shortened(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (r *run) title() string { return cmp.Or(r.name, nameOf(r.Image)) }

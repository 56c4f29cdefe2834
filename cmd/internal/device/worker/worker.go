// Package worker keeps a native runtime in child processes, one for each open module.
//
// A driver or a kernel that crashes or hangs then fails one call, and not the program.
// And as such runtimes implement printf on standard output, that is where it is captured.
package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Pool has the children that hold one runtime, each of which calls [Serve]. Since a runtime is slow to start,
// the child that has listed the devices goes on to load a module, and then another, unless a launch has failed in it.
type Pool struct {
	Command []string
	Env     []string // the child's whole environment

	mutex sync.Mutex
	idle  []*child
}

// Devices asks the runtime for them.
func (p *Pool) Devices(ctx context.Context) ([]runner.Device, error) {
	c, err := p.take()
	if err != nil {
		return nil, err
	}
	answer, err := c.call(ctx, request{})
	if err != nil {
		c.stop()
	}
	return answer.Devices, errors.Join(err, p.put(c))
}

// Runner takes an index among the devices.
func (p *Pool) Runner(device int) runner.Runner { return deviceRunner{p, device} }

// Close ends the children that hold no module.
func (p *Pool) Close() (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, c := range p.idle {
		c.stop()
		err = errors.Join(err, c.closeFiles())
	}
	p.idle = nil
	return err
}

func (p *Pool) take() (*child, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		c, err := start(p.Command, p.Env)
		if err != nil {
			return nil, fmt.Errorf("cannot start a process for the runtime: %w", err)
		}
		return c, nil
	}
	c := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	return c, nil
}

func (p *Pool) put(c *child) error {
	if c.hasEnded() {
		return c.closeFiles()
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, c)
	return nil
}

type deviceRunner struct {
	pool   *Pool
	device int
}

func (r deviceRunner) Load(ctx context.Context, program runner.Program) (runner.Module, error) {
	if len(program.Artifact) == 0 && program.Source == "" {
		return nil, errors.New("the program is empty")
	}
	c, err := r.pool.take()
	if err != nil {
		return nil, err
	}
	if _, err := c.call(ctx, request{Device: r.device, Program: &program}); err != nil {
		return nil, errors.Join(err, r.pool.put(c))
	}
	return &module{r.pool, c}, nil
}

type module struct {
	pool  *Pool
	child *child // nil once closed
}

func (m *module) Launch(ctx context.Context, launch runner.Launch) (runner.Result, error) {
	c := m.child
	if c == nil || c.hasEnded() {
		return runner.Result{}, errors.New("the program is no longer loaded")
	}
	if err := launch.Range.Check(); err != nil {
		return runner.Result{}, err
	}
	before := position(c.stdout)
	answer, err := c.call(ctx, request{Launch: &launch})
	if err == nil {
		answer.Result.Printed = readRange(c.stdout, before, answer.PrintedTo, maxPrinted)
		return answer.Result, nil
	}
	// A kernel that has gone wrong may have spoilt its context for good.
	if !errors.Is(err, errors.ErrUnsupported) {
		c.stop()
	}
	if errors.Is(err, ErrCrashed) {
		err = fmt.Errorf("kernel %s: %w", launch.Kernel, err)
	} else if ctx.Err() != nil {
		err = &runner.Fault{Kind: runner.Stopped, Kernel: launch.Kernel}
	}
	return runner.Result{Printed: readRange(c.stdout, before, position(c.stdout), maxPrinted)}, err
}

func (m *module) Close() error {
	c := m.child
	if m.child = nil; c == nil {
		return nil
	}
	return m.pool.put(c)
}

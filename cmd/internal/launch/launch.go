// Package launch is the command `tricc run`. It turns a command line into one run for each target,
// finds each a device, checks the arguments, launches, compares, and reports.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/compare"
	"github.com/tricc/tricc/cmd/internal/launch/options"
	"github.com/tricc/tricc/cmd/internal/launch/spec"
	"github.com/tricc/tricc/driver"
)

// A Host is all that the command knows of its process.
type Host struct {
	Driver         *driver.Driver
	Machine        *device.Machine
	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// A session is one command.
type session struct {
	Host
	*options.Options
	outline   driver.Outline
	arguments []spec.Argument
	tolerance compare.Tolerance
	scratch   string
	// files counts those that have been named in scratch.
	files int

	workItems    runner.Range
	saves        []save
	expectations []expectation
}

// Run carries out a command line, which is without the program's name.
func Run(ctx context.Context, host Host, args []string) error {
	o, build, err := options.Parse(args)
	if err != nil {
		return err
	}
	s := &session{Host: host, Options: o}
	if o.List {
		return s.list(ctx)
	}
	var remove func()
	if s.scratch, remove, err = driver.TempFolder(""); err != nil {
		return err
	}
	defer remove()
	if err := s.read(build); err != nil {
		return err
	}
	runs, err := s.prepare(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, r := range runs {
		if failures = append(failures, s.launch(ctx, r)); ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	report := s.report(runs)
	for _, d := range report.Differences {
		failures = append(failures, d)
	}
	// Files come first, since a reader such as head ends the command by closing its pipe.
	if err = errors.Join(failures...); err == nil {
		err = s.save(ctx, runs[0])
	}
	return errors.Join(err, s.show(report))
}

// read does all that needs neither a compiler nor a device.
func (s *session) read(build []string) (err error) {
	if s.tolerance, err = compare.ParseTolerance(s.Tolerance); err != nil {
		return fmt.Errorf("--tolerance %s: %w", s.Tolerance, err)
	}
	if err := s.readOutline(build); err != nil {
		return err
	}
	for i, text := range s.Args {
		a, err := spec.Parse(text, i)
		if err != nil {
			return fmt.Errorf("argument %d, %s: %w", i, a, err)
		}
		s.arguments = append(s.arguments, a)
	}
	return nil
}

// prepare finds every fault that it can before the first kernel runs.
func (s *session) prepare(ctx context.Context) ([]*run, error) {
	runs, err := s.runs(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		if err := s.advance(ctx, r); err != nil {
			return nil, s.naming(r, runs, err)
		}
	}
	if s.workItems, err = s.chooseRange(runs); err != nil {
		return nil, err
	}
	return runs, errors.Join(s.readSaves(runs[0].signature), s.readExpectations(runs[0].signature))
}

// naming says which of several targets an error is for.
func (s *session) naming(r *run, runs []*run, err error) error {
	if len(runs) == 1 {
		return err
	}
	return fmt.Errorf("for %s: %w", r.name, err)
}

func (s *session) tell(severity driver.Severity, format string, args ...any) {
	fmt.Fprintf(s.Stderr, "tricc: %s: %s\n", severity, fmt.Sprintf(format, args...))
}

package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
)

// A Build is the planned steps of a project. It must be closed.
type Build struct {
	project config.Manifest
	driver  *driver.Driver
	steps   []*step
	// libraries are the project's own, by name.
	libraries map[string]*library
	// targets are by the project's names for them.
	targets map[string]driver.Target
	// staging is a temporary folder, and stages counts those in it.
	staging       string
	stages        int
	removeStaging func()
	// docks has a temporary folder in each that an output has been written to.
	docks map[string]dock
	// inputs holds the [entry] of each file that is known to be read, and noted its path.
	inputs, noted map[string]bool
}

// Plan works out the chosen outputs. It fails for a fault of the whole project; that of one output is its own.
func Plan(ctx context.Context, p config.Manifest, options driver.Options, choice Choice) (b *Build, err error) {
	if err := choice.check(p); err != nil {
		return nil, err
	}
	b = &Build{project: p, targets: map[string]driver.Target{}, docks: map[string]dock{}, inputs: map[string]bool{}, noted: map[string]bool{}}
	options.Dir = b.Dir()
	if b.driver, err = driver.New(options); err != nil {
		return nil, err
	}
	if err := errors.Join(b.parseTargets(), b.checkFolder(p.OutputDir)); err != nil {
		return nil, err
	}
	if b.staging, b.removeStaging, err = driver.TempFolder(""); err != nil {
		return nil, err
	}
	b.libraries = librariesOf(p)
	for _, k := range p.Kernels {
		for _, v := range k.Variants {
			if chooses(choice.Names, k.Name) && chooses(choice.Variants, v.Name) && ctx.Err() == nil {
				b.planVariant(ctx, k, v, choice.Targets)
			}
		}
	}
	b.planLibraries(ctx, choice)
	if err = errors.Join(context.Cause(ctx), b.checkPaths()); err == nil && b.steps == nil {
		err = errors.New("no kernel has both one of those variants and one of those targets")
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	b.protect()
	return b, nil
}

// Close removes the temporary files.
func (b *Build) Close() {
	b.removeStaging()
	for _, d := range b.docks {
		d.remove()
	}
}

func (b *Build) products() (all []config.Product) {
	for _, l := range b.project.Libraries {
		all = append(all, l.Product)
	}
	for _, k := range b.project.Kernels {
		all = append(all, k.Product)
	}
	return all
}

// Dir returns the project's folder.
func (b *Build) Dir() string { return filepath.Dir(b.project.File.Path) }

func (b *Build) path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.Dir(), path)
}

// Outputs lists the libraries and then the other outputs, by name, variant and target.
func (b *Build) Outputs() []Output {
	var outputs []Output
	for _, s := range b.steps {
		outputs = append(outputs, s.Output)
	}
	return outputs
}

// Run makes the outputs, with at most so many jobs at once, or with 0 as many as suit the machine.
// The failure of an output is its own, and no error.
func (b *Build) Run(ctx context.Context, jobs int, progress *Progress) error {
	libraries, artifacts, packs := b.stepsOf(Library), b.stepsOf(Artifact), b.stepsOf(Container, Embed)
	progress.start(slices.Concat(libraries, artifacts, packs))
	defer progress.stop()
	if err := b.run(ctx, libraries, jobs, progress); err != nil {
		return err
	}
	if err := b.removeDroppedTargets(); err != nil {
		return err
	}
	for _, s := range artifacts {
		if s.State == Planned && s.uses.names != nil {
			b.addLibraries(ctx, s)
			progress.count(s)
		}
	}
	if err := b.run(ctx, artifacts, jobs, progress); err != nil {
		return err
	}
	for _, s := range packs {
		if s.State == Planned && slices.ContainsFunc(s.parts, func(part *step) bool { return !part.State.isMade() }) {
			s.State = Skipped
			progress.count(s)
		}
	}
	return b.run(ctx, packs, jobs, progress)
}

func (b *Build) stepsOf(kinds ...Kind) []*step {
	return slices.DeleteFunc(slices.Clone(b.steps), func(s *step) bool { return !slices.Contains(kinds, s.Kind) })
}

func (b *Build) run(ctx context.Context, steps []*step, jobs int, progress *Progress) error {
	steps = slices.DeleteFunc(steps, func(s *step) bool { return s.State != Planned })
	var plans []*plan.Plan
	for _, s := range steps {
		plans = append(plans, s.plan)
	}
	progress.update()
	finish := func(s *step, err error) {
		if err != nil {
			s.State, s.Messages = Failed, s.Messages+FormatError(err)
		} else if s.State, err = b.publish(s); err != nil {
			s.fail(err)
		}
		progress.finish(s)
	}
	var held []*step
	err := b.driver.RunAll(ctx, plans, jobs, func(index int, result driver.Result, err error) {
		s := steps[index]
		s.Messages, s.Diagnostics = result.Messages, result.Diagnostics
		list, _ := os.ReadFile(s.list) // a pack has none, nor has a failure
		b.noteInputs(strings.Split(string(list), "\x00"))
		if err == nil && s.Target != "" && b.mayBeHeader(s) {
			held = append(held, s)
			return
		}
		finish(s, err)
	})
	if err != nil {
		return err
	}
	for _, s := range held {
		finish(s, nil)
	}
	return nil
}

package driver

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

const defaultTriple = "spirv64-unknown-unknown"

// A build is a command with the settings folded in and its target resolved.
type build struct {
	*command.Command
	target  target.Target
	profile toolchains.Profile
	// format is the artifact that --offload-arch= asks for, if it does.
	format target.Format
	// artifact is where another plan puts that, if this one only packs it.
	artifact string
	notes    []string
	// anyProcessor is set if the target's processor is only the built-in default.
	anyProcessor bool
	// given is the command that was resolved.
	given *command.Command
	// typed is the command line before the target added to it.
	typed command.Options
	// Planning leaves the inputs that it read, and the toolchain that it took.
	files  []planner.Input
	chosen *toolchains.Toolchain
}

// resolve settles the target of a command, and folds in the options that come with the target.
func (d *Driver) resolve(c *command.Command, t Target) (*build, error) {
	settings, own := d.options.Settings, *c
	b := &build{Command: &own, format: t.Format, given: c, typed: c.Options}
	d.apply(t, b.Command)
	resolution, err := d.chooseProfile(b)
	if err != nil {
		return nil, err
	}
	// The options choose the profile, whose own options then go before them.
	if len(b.profile.Flags) > 0 {
		flags, err := command.Read(b.profile.Flags, d.options.Dir)
		if err == nil {
			err = d.reinterpret(b, c.Over(withoutIdleLibraries(flags, c)), t)
		}
		if err != nil {
			return nil, fmt.Errorf("the flags of profile %s: %w", b.profile.Name, err)
		}
	}
	if err := d.chooseProcessor(b, resolution); err != nil {
		return nil, err
	}
	if t.Format != "" && !slices.Contains(b.target.Family.Artifacts(), t.Format) {
		return nil, fmt.Errorf("%s has no artifact of the format %s", b.target, t.Format)
	}
	if b.Offload.Xarchs != nil {
		line, err := b.ForArch(func(name string) bool { return d.isNamed(b, name) })
		if err == nil {
			err = d.reinterpret(b, line, t)
		}
		if err != nil {
			return nil, err
		}
	}

	b.NoVerify = b.NoVerify || settings.NoVerify
	tools := &b.Toolchain
	tools.AnyProcessor = b.Library && b.anyProcessor
	tools.Clang, tools.Route = settings.Clang, cmp.Or(tools.Route, settings.Route)
	for _, path := range []*string{&tools.ROCmLibraryPath, &tools.ROCmPath, &tools.CUDAPath, &b.Sysroot} {
		if *path != "" && !filepath.IsAbs(*path) {
			if *path, err = filepath.Abs(filepath.Join(d.options.Dir, *path)); err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

func (d *Driver) reinterpret(b *build, line command.Line, t Target) error {
	c, err := line.Interpret()
	if err == nil {
		d.apply(t, c)
		b.Command = c
	}
	return err
}

func (d *Driver) chooseProfile(b *build) (resolution triples.Resolution, err error) {
	typed := b.Triple
	var own triples.Triple
	if b.Profile != "" {
		if b.profile, err = d.catalog().Named(b.Profile); err != nil {
			return resolution, err
		}
		own = d.tripleOf(b.profile)
		if typed == "" && own != (triples.Triple{}) {
			typed = own.String()
		}
	}
	if typed == "" {
		if typed, err = d.impliedTriple(b.Processor, b.TripleOfLanguage()); err != nil {
			return resolution, err
		}
	}
	if resolution, err = d.catalog().Resolve(typed); err != nil {
		return resolution, err
	}
	if resolution.Note != "" {
		b.notes = append(b.notes, resolution.Note)
	}
	if b.Profile == "" {
		b.profile, err = d.catalog().Match(resolution.Triple)
	} else if own != (triples.Triple{}) && !sameFamily(own, resolution.Triple) {
		err = fmt.Errorf("profile %s is for %s, but the target is %s; leave out --target or --profile", b.Profile, own, resolution.Triple)
	}
	return resolution, err
}

// tripleOf returns a profile's own triple, or else that of its nearest ancestor with one.
func (d *Driver) tripleOf(p toolchains.Profile) triples.Triple {
	for p.Triple == (triples.Triple{}) && p.Inherits != "" {
		p, _ = d.catalog().Named(p.Inherits) // the catalog has checked its parents
	}
	return p.Triple
}

// impliedTriple is the configured triple, unless the command line's processor, or else its
// language, belongs to another family.
func (d *Driver) impliedTriple(processor, ofLanguage string) (string, error) {
	configured := d.options.Target
	var implied triples.Triple
	var err error
	if configured == "" && ofLanguage == "" && processor == "" {
		if processor, err = d.configuredProcessor(""); err != nil {
			return "", err
		}
	}
	switch {
	case processor != "":
		implied, err = target.TripleFor(processor)
	case ofLanguage != "":
		implied, err = triples.Parse(ofLanguage)
	default:
		return cmp.Or(configured, defaultTriple), nil
	}
	if resolution, unknown := d.catalog().Resolve(configured); unknown == nil && sameFamily(resolution.Triple, implied) {
		return configured, nil
	}
	return implied.String(), err
}

func sameFamily(a, b triples.Triple) bool {
	first, _ := target.FamilyOf(a)
	second, _ := target.FamilyOf(b)
	return first == second
}

func (d *Driver) chooseProcessor(b *build, resolution triples.Resolution) (err error) {
	processor := cmp.Or(b.Processor, resolution.Processor)
	// Whoever lists triples for a library ships it, and so does not mean this machine's processor.
	isShipped := b.Library && len(b.Offload.Archs) > 0
	var configured string
	if processor == "" && !isShipped {
		if configured, err = d.configuredProcessor(resolution.Triple.String()); err != nil {
			return err
		}
	}
	if configured != "" {
		implied, err := target.TripleFor(configured)
		if err != nil {
			return fmt.Errorf("the configured processor: %w", err)
		}
		if sameFamily(implied, resolution.Triple) {
			processor = configured
		}
	}
	if processor == "" && b.profile.Processor != "" {
		processor, b.anyProcessor = b.profile.Processor, !b.profile.NamesProcessor
	}
	if b.target, err = target.Resolve(target.Query{Triple: resolution.Triple, Processor: processor}); err != nil {
		return err
	}
	if resolution.Processor != "" && resolution.Processor != b.target.Processor.Name {
		return fmt.Errorf("the triple is for %s, but the processor is %s; use --target=amdgcn, or leave out -mcpu=", resolution.Processor, processor)
	}
	return nil
}

func (d *Driver) machine(b *build) toolchains.Machine {
	return toolchains.Machine{Roots: d.options.Roots, Sysroot: b.Sysroot, Getenv: d.getenv, Survey: d.survey(), Ask: d.executors.cache.Digester().Ask}
}

func (d *Driver) toolchains(ctx context.Context, b *build) iter.Seq2[*toolchains.Toolchain, error] {
	return d.catalog().Toolchains(ctx, d.machine(b), b.target, b.profile, b.Toolchain)
}

// toolchain returns the first toolchain that has its libraries, or else the first that works at all.
func (d *Driver) toolchain(ctx context.Context, b *build) (*toolchains.Toolchain, error) {
	var fallback *toolchains.Toolchain
	var first error
	for tc, err := range d.toolchains(ctx, b) {
		switch {
		case err == nil && tc.LibrariesErr == nil:
			return tc, nil
		case err == nil:
			fallback = cmp.Or(fallback, tc)
		case first == nil:
			first = err
		}
	}
	if fallback != nil {
		return fallback, nil
	}
	return nil, first
}

// withoutIdleLibraries takes from a profile's flags the -l and -L that a command has no use for. They are
// defaults for the link of an artifact: a library does not take them in, least of all the one being built.
func withoutIdleLibraries(flags command.Line, c *command.Command) command.Line {
	own, _ := strings.CutPrefix(pipeline.Stem(c.Output), "lib")
	flags.Options = slices.DeleteFunc(flags.Options, func(o command.Option) bool {
		switch o.Name {
		case "-L":
			return c.Mode != command.Link
		case "-l":
			return c.Mode != command.Link || c.Inputs == nil || c.Library || c.Shared && o.Value() == own
		}
		return false
	})
	return flags
}

package driver

import (
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
)

// An Outline is what a command line asks for, to a caller that chooses where its artifacts go.
type Outline struct {
	// Args is the command line with its response files read, and without what names a target or a processor.
	// Options is that without the files, too.
	Args, Options []string
	// Inputs are the files that it names, and Languages those of the sources among them.
	Inputs    []string
	Languages []target.Format
	// Targets has at least one. Each has a triple and a format, and a processor unless that was left to the default.
	Targets []Target
	// Typed reports that the command line has named them, and Configured that the settings have a target.
	Typed, Configured bool
}

// ErrNoLink is the error of [Driver.Outline] for a command line with a mode, an output or a query of its own.
var ErrNoLink = errors.New("the command line asks for something else than a linked artifact for each target")

// Outline reads a command line, but none of its inputs.
func (d *Driver) Outline(args []string) (Outline, error) {
	builds, err := d.interpretAll(Request{Args: args})
	if err != nil {
		return Outline{}, err
	}
	c := builds[0].given
	if c.Mode != command.Link || c.Library || c.DryRun || c.Queries != nil || c.Offload.Packs() || c.Output+c.Offload.OutputDir+c.Fingerprint+c.Reproducer != "" {
		return Outline{}, ErrNoLink
	}
	typed, err := command.Read(args, d.options.Dir)
	o := Outline{Languages: c.Languages, Configured: d.options.Target+d.options.Processor+c.Triple+c.Processor+c.Profile != "" || c.Offload.Archs != nil}
	for _, option := range typed.Options {
		switch {
		case slices.Contains([]string{"--target=", "-mcpu=", "-march=", "--offload-arch=", "--no-offload-arch="}, option.Name):
			o.Typed = true
			continue
		case option.Name == "":
			o.Inputs = append(o.Inputs, option.Value())
		default:
			o.Options, o.Typed = append(o.Options, option.Raw...), o.Typed || option.Name == "--profile="
		}
		o.Args = append(o.Args, option.Raw...)
	}
	for _, b := range builds {
		t := Target{Triple: b.target.Triple.String(), Format: b.format, CubinProcessor: b.CubinProcessor}
		if t.Format == "" {
			t.Format = b.target.Family.Artifacts()[0]
		}
		if !b.anyProcessor {
			t.Processor = b.target.TargetID()
		}
		o.Targets = append(o.Targets, t)
	}
	return o, err
}

package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// parse lays a request's options over the configured ones.
func (d *Driver) parse(r Request) (*command.Command, error) {
	configured, err := command.Read(d.options.Flags, d.options.Dir)
	if err != nil {
		return nil, fmt.Errorf("the configured flags: %w", err)
	}
	typed, err := command.Read(r.Args, d.options.Dir)
	if err != nil {
		return nil, err
	}
	overrides, err := r.overrides()
	if err != nil {
		return nil, err
	}
	return d.withoutNative(overrides.Over(typed.Over(configured)))
}

// interpretAll returns a build for each target of a request, and so at least one.
func (d *Driver) interpretAll(r Request) ([]*build, error) {
	c, err := d.parse(r)
	if err != nil {
		return nil, err
	}
	for _, name := range c.Offload.Xarchs {
		if _, err := d.parseTarget(name); err != nil && name != "device" && name != "host" {
			return nil, fmt.Errorf("-Xarch_%s: %w", name, err)
		}
	}
	if len(c.Offload.Archs) == 0 {
		b, err := d.resolve(c, Target{})
		return []*build{b}, err
	}
	targets := r.Targets
	if targets == nil {
		for _, name := range c.Offload.Archs {
			t, err := d.parseTarget(name)
			if err != nil {
				return nil, &targetError{name, err}
			}
			targets = append(targets, t)
		}
	}
	var builds []*build
	for _, t := range targets {
		b, err := d.resolve(c, t)
		if err != nil {
			return nil, &targetError{t.String(), err}
		}
		if !slices.ContainsFunc(builds, func(other *build) bool {
			return other.target == b.target && other.format == b.format && other.label() == b.label()
		}) {
			builds = append(builds, b)
		}
	}
	return builds, nil
}

// interpret is for what is asked of one target.
func (d *Driver) interpret(r Request) (*build, error) {
	builds, err := d.interpretAll(r)
	if err != nil {
		return nil, err
	}
	if len(builds) > 1 {
		return nil, errors.New("this works for one target at a time; name only one in --offload-arch=")
	}
	b := builds[0]
	if b.anyProcessor {
		b.notes = append(b.notes, planner.DefaultProcessorNote(b.target))
	}
	return b, nil
}

// apply puts a target in the place of --target= and -mcpu=. A processor keeps a triple of its own family.
func (d *Driver) apply(t Target, c *command.Command) {
	c.CubinProcessor = t.CubinProcessor
	if t.Triple != "" {
		c.Triple, c.Processor = t.Triple, t.Processor
	}
	if t.Triple != "" || t.Processor == "" {
		return
	}
	c.Processor = t.Processor
	implied, _ := target.TripleFor(t.Processor)
	if typed, err := d.catalog().Resolve(c.Triple); err == nil && !sameFamily(typed.Triple, implied) {
		c.Triple = ""
	}
}

// isNamed reports whether the name after -Xarch_ stands for the build's target.
func (d *Driver) isNamed(b *build, name string) bool {
	t, err := d.parseTarget(name)
	if err != nil {
		return name == "device"
	}
	if t.Triple != "" {
		resolution, _ := d.catalog().Resolve(t.Triple)
		return resolution.Triple == b.target.Triple || name == string(b.target.Triple.Arch)
	}
	named, err := target.Resolve(target.Query{Triple: b.target.Triple, Processor: t.Processor})
	anyFeatures := !strings.Contains(name, ":") && named.Processor == b.target.Processor
	return err == nil && (named == b.target || anyFeatures) && (t.Format == "" || t.Format == b.format)
}

// label tells a target's files and messages from those of the others. It has no colon, which make would misread.
func (b *build) label() string {
	if !b.Offload.Several() {
		return ""
	}
	triple := b.target.Triple
	if b.target.Family == target.Vulkan {
		return vulkanLabel(triple)
	}
	if b.Library && b.anyProcessor {
		return string(triple.Arch)
	}
	return strings.ReplaceAll(cmp.Or(b.CubinProcessor, b.target.TargetID(), string(triple.Arch)+triple.SubArch), ":", "_")
}

// vulkanLabel is a short name for the triple, as in vulkan1.3 or spirv1.5-vulkan1.3.
func vulkanLabel(t triples.Triple) string {
	vulkan, _ := t.VulkanVersions()
	label := string(triples.Vulkan) + vulkan.String()
	if arch := string(t.Arch) + t.SubArch; arch != string(triples.SPIRV) {
		return arch + "-" + label
	}
	return label
}

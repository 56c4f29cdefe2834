package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
)

const nameOne = "name the processor, as in -mcpu=gfx90a or -mcpu=sm_80"

// withoutNative puts the names of this machine's processors in the place of "native". That is done to the
// words themselves, so that no cache, worker, fingerprint or reproducer ever sees the word.
func (d *Driver) withoutNative(line command.Line) (*command.Command, error) {
	c, err := line.Interpret()
	if err != nil || !c.IsNative() {
		return c, err
	}
	typed := c.Triple
	if typed == "" && c.Profile != "" {
		profile, _ := d.catalog().Named(c.Profile) // It is checked later.
		typed = d.tripleOf(profile).String()
	}
	family, isOne := d.familyOf(typed), c.Processor == target.Native
	if isOne && d.isPortable(typed) {
		return nil, fmt.Errorf("code for %s suits any processor; leave out the target, or else the processor native", typed)
	}
	processors, err := d.gpus(typed, c.TripleOfLanguage(), d.options.Target)
	if err != nil {
		return nil, err
	}
	if target.Processors(family) != nil && familyOfGPU(processors[0]) != family {
		return nil, fmt.Errorf("native stands for this machine's GPU, and it has none for %s, only %s; %s", typed, strings.Join(processors, " and "), nameOne)
	}
	if isOne {
		processors = processors[:1]
	}
	if err := checkKnown(processors...); err != nil {
		return nil, err
	}
	return line.WithNative(processors).Interpret()
}

// configuredProcessor is that of the settings. For "native" it is the best GPU, of the triple's vendor if there is one.
func (d *Driver) configuredProcessor(triple string) (string, error) {
	if d.options.Processor != target.Native {
		return d.options.Processor, nil
	}
	if d.isPortable(triple) {
		return "", nil
	}
	name, err := d.bestGPU(triple)
	if err != nil {
		return "", fmt.Errorf("the configured processor: %w", err)
	}
	return name, nil
}

func (d *Driver) bestGPU(triple string) (string, error) {
	processors, err := d.gpus(triple)
	if err != nil {
		return "", err
	}
	return processors[0], checkKnown(processors[0])
}

// gpus returns the processors for the first of some triples that has any here, or else all; so at least one.
// It leaves out AMD's features, so that the code loads in any mode.
func (d *Driver) gpus(preferred ...string) (all []string, err error) {
	var found []string
	d.survey().Bypass()
	if d.options.GPUs != nil {
		found, err = d.options.GPUs()
	}
	for _, id := range found {
		if name, _, _ := strings.Cut(id, ":"); !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	if all == nil {
		none := errors.New("native stands for this machine's AMD or NVIDIA GPU, and none was found; " + nameOne)
		if err != nil {
			return nil, fmt.Errorf("%w\n%s", none, err.Error())
		}
		return nil, none
	}
	for _, triple := range preferred {
		own := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return familyOfGPU(name) != d.familyOf(triple) })
		if len(own) > 0 {
			return own, nil
		}
	}
	return all, nil
}

func checkKnown(processors ...string) error {
	for _, name := range processors {
		if _, err := target.TripleFor(name); err != nil {
			return fmt.Errorf("native stands for %s, which this release of tricc does not know; update tricc, or name an older processor whose code the GPU loads", name)
		}
	}
	return nil
}

// familyOfGPU also answers for one that is newer than tricc.
func familyOfGPU(processor string) target.Family {
	if strings.HasPrefix(processor, "gfx") {
		return target.AMDGPU
	}
	return target.NVPTX
}

// familyOf is "" for a triple that does not resolve.
func (d *Driver) familyOf(triple string) target.Family {
	resolution, _ := d.catalog().Resolve(triple)
	family, _ := target.FamilyOf(resolution.Triple)
	return family
}

func (d *Driver) isPortable(triple string) bool {
	family := d.familyOf(triple)
	return family != "" && target.Processors(family) == nil
}

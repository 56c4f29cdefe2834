package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

// A way is a device, and code for it.
type way struct {
	device device.Device
	*code
}

// runs returns one for each target, with the ways in which it could be done.
func (s *session) runs(ctx context.Context) ([]*run, error) {
	images, err := s.finishedImages()
	if err != nil {
		return nil, err
	}
	var codes []*code
	switch wanted, isFree := s.wantedTargets(); {
	case images != nil:
		codes, err = s.selectImages(images, wanted)
	case isFree:
		ways, err := s.anyDevice(ctx, func(t bundle.Image) (*code, error) { return s.fromInputs(t), nil })
		return []*run{{ways: ways}}, err
	default:
		codes, err = s.buildFor(ctx, wanted)
	}
	if err == nil {
		err = s.build(ctx, codes...)
	}
	if err != nil {
		return nil, err
	}
	var runs []*run
	var idle []error
	for _, c := range codes {
		ways, err := s.waysFor(ctx, c)
		if errors.Is(err, device.ErrNone) && !s.outline.Typed {
			idle = append(idle, err)
			continue
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, &run{name: nameOf(c.Image), ways: ways})
	}
	if runs == nil {
		return nil, errors.Join(idle...)
	}
	// A container is made for more devices than any one machine has.
	for _, err := range idle {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		s.tell(driver.Warning, "%s, so that image is left out", reason)
	}
	return runs, nil
}

func nameOf(image bundle.Image) string {
	if image.Format == target.Cubin {
		return image.Name() + image.Format.Extension()
	}
	if triple := image.Triple; triple.Arch == triples.SPIRV {
		return strings.TrimSuffix(string(triples.Vulkan)+triple.OSVersion.String(), triples.Version{}.String())
	} else if triple.OS == triples.Vulkan && triple.SubArch != "" { // A module tells only its version of SPIR-V.
		triple.OSVersion, _ = triple.VulkanVersions()
		triple.SubArch = ""
		return triple.String()
	}
	return image.Name()
}

// wantedTargets reports too whether any other would do as well.
func (s *session) wantedTargets() (wanted []bundle.Image, isFree bool) {
	for _, t := range s.outline.Targets {
		triple, _ := triples.Parse(t.Triple) // the driver has printed it
		wanted = append(wanted, bundle.Image{Triple: triple, Processor: t.Processor, Format: t.Format})
	}
	switch implied := s.impliedTarget(); {
	case s.outline.Typed && (len(wanted) > 1 || wanted[0].Processor != "" || familyOf(implied.Triple) != familyOf(wanted[0].Triple)):
		return wanted, false
	case implied.Triple.Arch != "":
		return []bundle.Image{implied}, false
	}
	family := familyOf(wanted[0].Triple)
	namesDevice := s.Device != "" && s.Device != string(device.Simulator)
	return wanted, family != target.Vulkan && (namesDevice || family == target.SPIRV && !s.outline.Configured)
}

// selectImages takes every image, or the best for each target that the command line names.
func (s *session) selectImages(images, wanted []bundle.Image) (codes []*code, err error) {
	var held []string
	for _, image := range images {
		held, codes = append(held, nameOf(image)), append(codes, &code{Image: image})
	}
	if s.outline.Typed {
		codes = make([]*code, len(wanted))
		for i, t := range wanted {
			best := selectImage(images, t)
			switch {
			case best == bundle.None:
				return nil, fmt.Errorf("%s has no code for %s, only for %s; name one of those, or run its source", s.outline.Inputs[0], nameOf(t), strings.Join(held, ", "))
			case isPortable(images[best].Triple) && !isPortable(t.Triple):
				codes[i], err = s.fromPortable(&code{Image: images[best]}, t, s.outline.Options)
			default:
				codes[i] = &code{Image: images[best]}
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if s.outline.Options != nil && !slices.ContainsFunc(codes, func(c *code) bool { return c.Data == nil }) {
		s.tell(driver.Warning, "%s is unused, as %s is already built", strings.Join(s.outline.Options, " "), s.outline.Inputs[0])
	}
	return codes, nil
}

func selectImage(images []bundle.Image, t bundle.Image) int {
	isSame := func(image bundle.Image) bool {
		return familyOf(image.Triple) == familyOf(t.Triple) && image.Format == t.Format && cmp.Or(t.Processor, image.Processor) == image.Processor
	}
	if i := slices.IndexFunc(images, isSame); i >= 0 && t.Triple.OS != triples.Vulkan {
		return i
	}
	if t.Triple.OS == triples.Vulkan {
		return selectForVulkan(images, t.Triple)
	}
	return bundle.Select(images, strings.TrimSuffix(nameOf(t), target.Cubin.Extension()))
}

// selectForVulkan prefers the address size that was asked for, and last takes what can be retargeted.
func selectForVulkan(images []bundle.Image, t triples.Triple) int {
	d := device.Device{Runtime: device.Vulkan, Device: runner.Device{Takes: []runner.Target{{Triple: t}}}}
	if i := d.Select(images); i != bundle.None || t.Arch == triples.SPIRV {
		return i
	}
	return slices.IndexFunc(images, func(image bundle.Image) bool { return isPortable(image.Triple) && image.Triple.Arch == t.Arch })
}

// buildFor gives a target without a processor that of a device, and refuses one that no device takes before it is built.
func (s *session) buildFor(ctx context.Context, wanted []bundle.Image) (codes []*code, err error) {
	for _, t := range wanted {
		c := s.fromInputs(t)
		if family := familyOf(t.Triple); family == target.AMDGPU || family == target.NVPTX {
			if c.Processor == "" {
				c.Processor = s.processorFor(ctx, t.Triple)
			}
			d, _, err := s.Machine.Choose(ctx, s.Device, c.Image)
			if err != nil {
				return nil, s.withCure(ctx, err, c)
			}
			c.suit(d)
		}
		codes = append(codes, c)
	}
	return codes, nil
}

func (s *session) processorFor(ctx context.Context, triple triples.Triple) string {
	devices, _ := s.Machine.Named(ctx, s.Device) // choosing one reports a failure
	for _, d := range devices {
		if i := slices.IndexFunc(d.Takes, func(t runner.Target) bool { return t.Triple == triple }); i >= 0 && d.Problem == "" {
			return d.Takes[i].Processor
		}
	}
	return ""
}

func (s *session) withCure(ctx context.Context, err error, c *code) error {
	switch {
	case !errors.Is(err, device.ErrNone):
		return err
	case s.Device != "":
		return fmt.Errorf("%w\nleave out --device, or name another that `tricc run --list` shows", err)
	case familyOf(c.Triple) == target.Vulkan && s.Machine.List(ctx, device.Vulkan)[0].Problem != "":
		return fmt.Errorf("%w\ninstall a driver for Vulkan; Mesa's lavapipe (mesa-vulkan-drivers) needs no GPU", err)
	case isPortable(c.Triple):
		return fmt.Errorf("%w\nbuild it for spirv64, which can be retargeted for any device", err)
	case c.line != nil:
		return fmt.Errorf("%w\nname a target that one of these takes, or none to have one chosen", err)
	}
	return fmt.Errorf("%w\nbuild it for a target that one of these takes, or run its source", err)
}

// waysFor has the devices that take an artifact, and for SPIR-V then those that it can be retargeted for.
func (s *session) waysFor(ctx context.Context, c *code) (ways []way, err error) {
	d, _, refusal := s.Machine.Choose(ctx, s.Device, c.Image)
	if refusal == nil {
		ways = append(ways, way{device: d, code: c})
	} else if !errors.Is(refusal, device.ErrNone) {
		return nil, refusal
	}
	if simulator, _, err := s.Machine.Choose(ctx, string(device.Simulator), c.Image); err == nil && s.Device == "" && simulator.ID != d.ID {
		ways = append(ways, way{device: simulator, code: c})
	}
	if arch := c.Triple.Arch; isPortable(c.Triple) && (arch == triples.SPIRV64 || arch == triples.SPIR64) { // no other target has 32 bits
		others, err := s.anyDevice(ctx, func(t bundle.Image) (*code, error) { return s.fromPortable(c, t, nil) })
		if err != nil && !errors.Is(err, device.ErrNone) {
			return nil, err
		}
		for _, w := range others {
			if !isPortable(w.Triple) {
				ways = append(ways, w)
			}
		}
	}
	if ways == nil {
		return nil, s.withCure(ctx, refusal, c)
	}
	return ways, nil
}

// anyDevice has a way for the best device, and then for each simulator that may stand in for it.
func (s *session) anyDevice(ctx context.Context, codeFor func(bundle.Image) (*code, error)) (ways []way, err error) {
	best, err := s.Machine.Best(ctx, s.Device)
	if err != nil {
		return nil, err
	}
	devices := []device.Device{best}
	if s.Device == "" || s.Device == string(device.Simulator) {
		devices = append(devices, slices.DeleteFunc(s.Machine.List(ctx, device.Simulator), func(d device.Device) bool { return d.ID == best.ID })...)
	}
	for _, d := range devices {
		c, err := codeFor(bundle.Image{Triple: d.Takes[0].Triple, Processor: d.Takes[0].Processor})
		if err != nil {
			return nil, err
		}
		c.suit(d)
		ways = append(ways, way{device: d, code: c})
	}
	return ways, nil
}

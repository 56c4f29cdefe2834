package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples/nearest"
)

// ErrNone is wrapped by the error for code that no device takes.
var ErrNone = errors.New("no device")

// Choose returns the best device for any of some images, and the index of its image: a GPU before a CPU, and that before
// a simulator. want is a runtime, an id, or "" for any. An image that is yet to be built needs neither data nor a format.
func (m *Machine) Choose(ctx context.Context, want string, images ...bundle.Image) (Device, int, error) {
	images = withFormats(images)
	var among []Runtime
	var names []string
	for _, image := range images {
		among, names = append(among, runtimesFor(image)...), append(names, image.Name())
	}
	devices, err := m.wanted(ctx, want, among)
	if err != nil {
		return Device{}, 0, err
	}
	var reasons []string
	for _, d := range devices {
		if index := d.Select(images); index != bundle.None && d.Problem == "" {
			return d, index, nil
		}
		reasons = append(reasons, fmt.Sprintf("\n  %s: %s", d, d.refusal(images)))
	}
	return Device{}, 0, fmt.Errorf("%w takes %s%s", ErrNone, strings.Join(names, " or "), strings.Join(reasons, ""))
}

// Best returns the device to build for, which is one of Vulkan's only if want asks for that. Its target is the first that it takes.
func (m *Machine) Best(ctx context.Context, want string) (Device, error) {
	devices, err := m.wanted(ctx, want, []Runtime{CUDA, OpenCL, HIP, Simulator})
	if err != nil {
		return Device{}, err
	}
	var reasons []string
	for _, d := range devices {
		if d.Problem == "" {
			return d, nil
		}
		reasons = append(reasons, fmt.Sprintf("\n  %s: %s", d, d.Problem))
	}
	return Device{}, fmt.Errorf("%w can be used%s", ErrNone, strings.Join(reasons, ""))
}

// Named returns the devices that a runtime's name or an id stands for, in the order of [Machine.List]. "" is all.
func (m *Machine) Named(ctx context.Context, want string) ([]Device, error) {
	if want == "" {
		return m.List(ctx), nil
	}
	name, _, isID := strings.Cut(want, ":")
	if !slices.Contains(runtimes, Runtime(name)) {
		var names []string
		for _, runtime := range runtimes {
			names = append(names, string(runtime))
		}
		hint := nearest.Hint(name, names)
		if hint == "" {
			hint = "; name a runtime (" + strings.Join(names, ", ") + "), or an id that `tricc run --list` shows"
		}
		return nil, fmt.Errorf("unknown device %q%s", want, hint)
	}
	devices := m.List(ctx, Runtime(name))
	if !isID || devices[0].ID == name {
		return devices, nil
	}
	var ids []string
	for _, d := range devices {
		if ids = append(ids, d.String()); d.ID == want {
			return []Device{d}, nil
		}
	}
	return nil, fmt.Errorf("unknown device %q; %s has %s", want, name, strings.Join(ids, ", "))
}

// wanted returns the devices to try, best first. Of two that are as good, that of the earlier runtime leads.
func (m *Machine) wanted(ctx context.Context, want string, among []Runtime) (devices []Device, err error) {
	if want != "" {
		devices, err = m.Named(ctx, want)
	} else if len(among) > 0 {
		devices = m.List(ctx, among...)
	}
	slices.SortStableFunc(devices, func(a, b Device) int { return slices.Index(among, a.Runtime) - slices.Index(among, b.Runtime) })
	slices.SortStableFunc(devices, byKind)
	return devices, errors.Join(err, ctx.Err())
}

// GPUs returns the processor of each AMD and NVIDIA GPU, the best first, or else why there is none.
func (m *Machine) GPUs(ctx context.Context) (processors []string, err error) {
	devices, err := m.wanted(ctx, "", []Runtime{CUDA, HIP, OpenCL})
	var reasons []string
	for _, d := range devices {
		if d.Processor != "" {
			processors = append(processors, d.Processor)
		}
		reasons = append(reasons, fmt.Sprintf("  %s: %s", d, cmp.Or(d.Problem, "it names no such processor")))
	}
	if processors == nil && err == nil {
		err = errors.New(strings.Join(reasons, "\n"))
	}
	return processors, err
}

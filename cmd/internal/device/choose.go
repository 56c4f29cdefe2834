package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples/nearest"
)

// ErrNone is wrapped by the error for code that no device takes.
var ErrNone = errors.New("no device")

// Choose returns the best device for any of some images, and the index of its image: a GPU before a CPU, and that before
// a simulator. want is a runtime, an id, or "" for any. An image that is yet to be built needs neither data nor a format.
func (m *Machine) Choose(ctx context.Context, want string, images ...bundle.Image) (Device, int, error) {
	codes := make([]code, len(images))
	var among []Runtime
	var names []string
	for i, image := range images {
		codes[i] = newCode(image)
		among, names = append(among, codes[i].runtimes()...), append(names, image.Name())
	}
	devices, err := m.wanted(ctx, want, among)
	if err != nil {
		return Device{}, 0, err
	}
	var reasons []string
	for _, d := range devices {
		index, reason := pick(d, codes)
		if reason == "" {
			return d, index, nil
		}
		reasons = append(reasons, fmt.Sprintf("\n  %s: %s", d, reason))
	}
	return Device{}, 0, fmt.Errorf("%w takes %s%s", ErrNone, strings.Join(names, " or "), strings.Join(reasons, ""))
}

// Best returns the device to build for, which takes kernels unless want asks for Vulkan. Its target is the first that it takes.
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

// pick returns the index of the best code for a device, or else why it takes none.
func pick(d Device, codes []code) (index int, reason string) {
	if d.Problem != "" {
		return 0, d.Problem
	}
	reason = "it takes " + targetNames(d.Takes)
	for _, takes := range d.Takes {
		var images []bundle.Image
		var indexes []int
		for i, c := range codes {
			if !c.isOfKind(takes) {
				continue
			}
			if objection := c.objection(d); objection != "" {
				reason = objection
			} else {
				images, indexes = append(images, c.Image), append(indexes, i)
			}
		}
		if i := selectFor(d, takes, images); i != bundle.None {
			return indexes[i], ""
		}
	}
	return 0, reason
}

func targetNames(targets []runner.Target) string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

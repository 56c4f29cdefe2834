// Package selftest is `tricc doctor --run`: it builds a sample of the conformance cases for each device, and judges the results.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/driver"
)

// NewDriver returns one that builds with this machine's own tools. Of the configured
// flags it keeps those that choose tools and libraries, since the others may change what is right.
func NewDriver(settings driver.Settings, env []string) (*driver.Driver, error) {
	settings.RemoteCache, settings.Workers, settings.Target, settings.Processor = driver.RemoteCache{}, nil, "", ""
	settings.Flags = slices.DeleteFunc(slices.Clone(settings.Flags), func(word string) bool {
		name, _, isJoined := strings.Cut(word, "=")
		return !isJoined || !slices.Contains([]string{"--rocm-path", "--rocm-device-lib-path", "--cuda-path", "--device-libs", "--spirv-route", "--sysroot"}, name)
	})
	return driver.New(driver.Options{Settings: settings, Env: env})
}

// A Test is one run of the sample.
type Test struct {
	Driver  *driver.Driver
	Machine *device.Machine
	// Device is a runtime or an id. "" is every real device, and the simulators if those are all Vulkan's.
	Device string
	// Cases keeps those whose names contain it.
	Cases    string
	Progress io.Writer
}

// Run fails only if it cannot try. The report tells of the devices.
func (t Test) Run(ctx context.Context) (Report, error) {
	sample := slices.DeleteFunc(Sample(), func(c *suite.Case) bool { return !strings.Contains(c.Name, t.Cases) })
	hasShader := strings.Contains(shaderName, t.Cases)
	if len(sample) == 0 && !hasShader {
		return Report{}, fmt.Errorf("no case of the sample has %q in its name; try a function's, such as clamp", t.Cases)
	}
	reference, err := Reference(sample)
	if err != nil {
		return Report{}, err
	}
	devices, err := t.Machine.Named(ctx, t.Device)
	if err != nil {
		return Report{}, err
	}
	folder, remove, err := driver.TempFolder("")
	if err != nil {
		return Report{}, err
	}
	defer remove()
	needsNoSimulator := t.Device == "" && slices.ContainsFunc(devices, func(d device.Device) bool {
		return d.Problem == "" && d.Runtime != device.Simulator && d.Runtime != device.Vulkan
	})
	var report Report
	for _, d := range devices {
		if d.Problem != "" {
			report.Unavailable = append(report.Unavailable, d)
			continue
		}
		one := trial{Test: t, Verdict: Verdict{Device: d}, code: d.Takes[0], folder: folder, reference: reference}
		if len(sample) > 0 && (d.Runtime != device.Simulator || !needsNoSimulator) {
			report.Verdicts = append(report.Verdicts, one.runCases(ctx, sample))
		}
		if d.Runtime == device.Vulkan && hasShader {
			one.code = d.Takes[len(d.Takes)-1]
			report.Verdicts = append(report.Verdicts, one.runShader(ctx))
		}
		if ctx.Err() != nil {
			return Report{}, context.Cause(ctx)
		}
	}
	return report, nil
}

// errorText drops the words of an error that its tool's messages make idle.
func errorText(result driver.Result, err error) error {
	if errors.Is(err, driver.ErrDiagnosed) {
		return errors.New(cmp.Or(strings.TrimSpace(result.Messages), err.Error()))
	}
	return err
}

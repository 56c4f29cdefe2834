package opencl

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/spirv"
)

type module struct {
	*device
	native.Scope
	program handle
	isSPIRV bool
}

func (h *host) Load(index int, program runner.Program) (native.Module, error) {
	m := &module{device: h.devices[index], isSPIRV: spirv.Is(program.Artifact)}
	if err := m.connect(); err != nil {
		return nil, err
	}
	if err := m.build(program); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (d *device) connect() error {
	var s status
	if d.context == 0 {
		d.context = d.cl.CreateContext(&[3]uintptr{contextPlatform, uintptr(d.platform)}, 1, &d.id, 0, 0, &s)
		if err := s.of("clCreateContext"); err != nil {
			return err
		}
	}
	if d.queue == 0 {
		d.queue = d.cl.CreateCommandQueue(d.context, d.id, queueProfilingEnable, &s)
	}
	return s.of("clCreateCommandQueue")
}

const spirvMagic = "\x03\x02\x23\x07"

func (m *module) build(program runner.Program) error {
	var s status
	// NVIDIA's runtime reads PTX as far as a NUL.
	data := slices.Concat(program.Artifact, []byte(program.Source), []byte{0})
	start, length := &data[0], size(len(data)-1)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(start)
	var call string
	switch {
	case program.Source != "":
		call, m.program = "clCreateProgramWithSource", m.cl.CreateProgramWithSource(m.context, 1, &start, &length, &s)
	case !bytes.HasPrefix(data, []byte(spirvMagic)):
		call, m.program = "clCreateProgramWithBinary", m.cl.CreateProgramWithBinary(m.context, 1, &m.id, &length, &start, 0, &s)
	default:
		create := m.creatorFromIL()
		if create == nil {
			return runner.Unsupported("the OpenCL loader is too old for SPIR-V; update it")
		}
		call, m.program = "clCreateProgramWithIL", create(m.context, data, length, &s)
	}
	if err := own(&m.Scope, m.program, m.cl.ReleaseProgram, s.of(call)); err != nil {
		return err
	}
	if err := m.cl.BuildProgram(m.program, 1, &m.id, program.Options, 0, 0).of("clBuildProgram"); err != nil {
		if log := text(about(m.id, m.cl.GetProgramBuildInfo), m.program, programBuildLog); log != "" {
			return fmt.Errorf("%w\n%s", err, log)
		}
		return err
	}
	return nil
}

// creatorFromIL goes by the platform, since a loader passes the call on even to one that is too old to have it.
func (d *device) creatorFromIL() (create createWithIL) {
	version := strings.TrimPrefix(text(d.cl.GetPlatformInfo, d.platform, platformVersion), "OpenCL ")
	if version >= "2.1" && d.cl.CreateProgramWithIL != nil {
		return d.cl.CreateProgramWithIL
	}
	if address := d.cl.GetExtensionFunctionAddressForPlatform(d.platform, "clCreateProgramWithILKHR"); address != 0 {
		purego.RegisterFunc(&create, address)
	}
	return create
}

// own has a scope release an object, unless its creation has failed.
func own(scope *native.Scope, object handle, release func(handle) status, creation error) error {
	if creation == nil {
		scope.Defer(func() error { return release(object).of("clRelease") })
	}
	return creation
}

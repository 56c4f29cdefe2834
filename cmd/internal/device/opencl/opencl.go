// Package opencl runs SPIR-V, a runtime's own binaries, or OpenCL C for reference values, on an OpenCL runtime.
//
// The runtime shares the calling process and prints to its standard output, so use it through
// package worker.
package opencl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Runner is a context on one device. It lasts as long as the process, since PoCL spends two
// seconds on the first program of each.
type Runner struct {
	cl                     api
	device, context, queue handle
}

// Open uses the first device of the first platform that an ICD loader, libOpenCL.so.1, offers.
// The loader takes its platforms from the variable OCL_ICD_VENDORS.
func Open(loader string) (*Runner, error) {
	r := new(Runner)
	if err := native.Bind(&r.cl, loader, "cl"); err != nil {
		return nil, err
	}
	var platform handle
	if err := r.cl.GetPlatformIDs(1, &platform, 0).of("clGetPlatformIDs"); err != nil {
		return nil, err
	}
	if err := r.cl.GetDeviceIDs(platform, deviceTypeAll, 1, &r.device, 0).of("clGetDeviceIDs"); err != nil {
		return nil, err
	}
	var s status
	r.context = r.cl.CreateContext(0, 1, &r.device, 0, 0, &s)
	if err := s.of("clCreateContext"); err != nil {
		return nil, err
	}
	r.queue = r.cl.CreateCommandQueue(r.context, r.device, 0, &s)
	return r, s.of("clCreateCommandQueue")
}

// Load builds the program for the device.
func (r *Runner) Load(_ context.Context, program runner.Program) (runner.Module, error) {
	if len(program.Artifact) == 0 && program.Source == "" {
		return nil, errors.New("the program is empty")
	}
	m := &module{Runner: r}
	if err := m.build(program); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

type module struct {
	*Runner
	program handle
	owned   objects
}

func (m *module) Close() error { return m.owned.release() }

const spirvMagic = "\x03\x02\x23\x07"

func (m *module) build(program runner.Program) error {
	var s status
	data := slices.Concat(program.Artifact, []byte(program.Source), []byte{0})
	start, length := &data[0], size(len(data)-1)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(start)
	switch {
	case program.Source != "":
		m.program = m.cl.CreateProgramWithSource(m.context, 1, &start, &length, &s)
	case bytes.HasPrefix(data, []byte(spirvMagic)):
		m.program = m.cl.CreateProgramWithIL(m.context, data, length, &s)
	default:
		m.program = m.cl.CreateProgramWithBinary(m.context, 1, &m.device, &length, &start, 0, &s)
	}
	m.owned.add(m.program, m.cl.ReleaseProgram)
	if err := s.of("clCreateProgram"); err != nil {
		return err
	}
	if err := m.cl.BuildProgram(m.program, 1, &m.device, program.Options, 0, 0).of("clBuildProgram"); err != nil {
		return fmt.Errorf("%w\n%s", err, m.buildLog())
	}
	return nil
}

func (m *module) buildLog() string {
	var length size
	m.cl.GetProgramBuildInfo(m.program, m.device, programBuildLog, 0, nil, &length)
	log := make([]byte, length)
	m.cl.GetProgramBuildInfo(m.program, m.device, programBuildLog, length, log, nil)
	return strings.TrimRight(string(log), "\x00\n")
}

// objects holds what must be released together.
type objects []func() status

// add ignores the null handle of a creation that failed.
func (o *objects) add(h handle, release func(handle) status) handle {
	if h != 0 {
		*o = append(*o, func() status { return release(h) })
	}
	return h
}

func (o *objects) release() (err error) {
	for _, release := range slices.Backward(*o) {
		err = errors.Join(err, release().of("clRelease"))
	}
	*o = nil
	return err
}

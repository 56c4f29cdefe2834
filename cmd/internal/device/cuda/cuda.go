// Package cuda runs PTX and cubins on the first GPU of NVIDIA's driver.
//
// CUDA has no global offset and no partial groups. It also has no count of
// dimensions, so get_work_dim counts up to the last one that is larger than 1. The driver takes
// each argument's size from the kernel, so it cannot report a wrong number or size of arguments.
//
// A faulting kernel spoils the process's context for good, and printf goes to standard output, so
// use it through package worker.
package cuda

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Runner uses NVIDIA's driver library.
type Runner struct {
	Driver string // name or path of libcuda.so.1
}

// Load gives the artifact to the driver, which compiles it if it is PTX.
func (r Runner) Load(_ context.Context, program runner.Program) (runner.Module, error) {
	if len(program.Artifact) == 0 {
		return nil, runner.Unsupported("CUDA takes PTX or a cubin, not source")
	}
	m := new(module)
	cu := &m.cu
	if err := native.Bind(cu, r.Driver, "cu"); err != nil {
		return nil, err
	}
	if err := cu.check("cuInit", cu.Init(0)); err != nil {
		return nil, err
	}
	if err := cu.check("cuDeviceGet", cu.DeviceGet(&m.device, 0)); err != nil {
		return nil, err
	}
	if err := cu.check("cuDevicePrimaryCtxRetain", cu.DevicePrimaryCtxRetain(&m.context, m.device)); err != nil {
		return nil, err
	}
	err := m.inContext(func() (err error) {
		m.code, err = m.load(program.Artifact)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, m.releaseContext())
	}
	return m, nil
}

type module struct {
	cu            api
	device        int32
	context, code handle
}

func (m *module) Close() error {
	return errors.Join(m.inContext(func() error { return m.unload(m.code) }), m.releaseContext())
}

func (m *module) releaseContext() error {
	return m.cu.check("cuDevicePrimaryCtxRelease", m.cu.DevicePrimaryCtxRelease(m.device))
}

// inContext keeps work on one thread, because the current context belongs to a thread.
func (m *module) inContext(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := m.cu.check("cuCtxSetCurrent", m.cu.CtxSetCurrent(m.context)); err != nil {
		return err
	}
	return work()
}

func (m *module) load(artifact []byte) (handle, error) {
	log := make([]byte, 16<<10)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&log[0])
	options := []uint32{jitErrorLogBuffer, jitErrorLogBufferSize}
	values := []uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log))}

	// PTX must end with NUL, and one more byte does a cubin no harm.
	text := slices.Concat(artifact, []byte{0})
	var code handle
	s := m.cu.ModuleLoadDataEx(&code, text, uint32(len(options)), options, values)
	if err := m.cu.check("cuModuleLoadDataEx", s); err != nil {
		said, _, _ := bytes.Cut(log, []byte{0})
		return 0, fmt.Errorf("%w\n%s", err, said)
	}
	return code, nil
}

func (m *module) unload(code handle) error {
	return m.cu.check("cuModuleUnload", m.cu.ModuleUnload(code))
}

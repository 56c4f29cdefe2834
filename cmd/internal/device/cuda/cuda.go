// Package cuda is the host of NVIDIA's driver, which loads PTX and cubins.
//
// CUDA has no global offset and no partial groups. It also has no count of
// dimensions, so get_work_dim counts up to the last one that is larger than 1. The driver takes
// each argument's size from the kernel, so it cannot report a wrong number or size of arguments.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/triples"
)

type host struct {
	cu      api
	devices []runner.Device
	ids     []int32
}

// Open finds the GPUs that the driver shows to this process.
func Open() (native.Host, error) {
	h := new(host)
	cu := &h.cu
	if err := library.Bind(cu); err != nil {
		return nil, err
	}
	s := cu.Init(0)
	if s == cudaErrorNoDevice {
		return h, nil
	}
	if err := cu.check("cuInit", s); err != nil {
		return nil, err
	}
	var version, count int32
	if err := errors.Join(cu.check("cuDriverGetVersion", cu.DriverGetVersion(&version)), cu.check("cuDeviceGetCount", cu.DeviceGetCount(&count))); err != nil {
		return nil, err
	}
	h.devices, h.ids = make([]runner.Device, count), make([]int32, count)
	for i := range count {
		err := cu.check("cuDeviceGet", cu.DeviceGet(&h.ids[i], i))
		if err == nil {
			h.devices[i], err = cu.describe(h.ids[i])
		}
		if h.devices[i].Driver = fmt.Sprintf("CUDA %d.%d", version/1000, version%1000/10); err != nil {
			h.devices[i].Problem = err.Error()
		}
	}
	return h, nil
}

func (h *host) Devices() []runner.Device { return h.devices }

func (cu *api) describe(id int32) (runner.Device, error) {
	name := make([]byte, 256)
	err := cu.check("cuDeviceGetName", cu.DeviceGetName(name, int32(len(name)), id))
	attribute := func(which uint32) (value int32) {
		if err == nil {
			err = cu.check("cuDeviceGetAttribute", cu.DeviceGetAttribute(&value, which, id))
		}
		return value
	}
	processor := fmt.Sprintf("sm_%d%d", attribute(deviceAttributeComputeCapabilityMajor), attribute(deviceAttributeComputeCapabilityMinor))
	d := runner.Device{
		Name: native.Text(name), Kind: runner.GPU, Processor: processor,
		Takes: []runner.Target{runner.NVIDIA(triples.CUDA, processor)}, MaxGroupSize: int(attribute(deviceAttributeMaxThreadsPerBlock)),
	}
	if attribute(deviceAttributeIntegrated) != 0 {
		d.Kind = runner.IntegratedGPU
	}
	if err != nil {
		return runner.Device{Name: d.Name}, err
	}
	return d, nil
}

type module struct {
	cu   *api
	code handle
}

// Load gives the artifact to the driver, which compiles it if it is PTX.
func (h *host) Load(device int, program runner.Program) (native.Module, error) {
	if len(program.Artifact) == 0 {
		return nil, runner.Unsupported("CUDA takes PTX or a cubin, not source")
	}
	cu := &h.cu
	var context handle
	if err := cu.check("cuDevicePrimaryCtxRetain", cu.DevicePrimaryCtxRetain(&context, h.ids[device])); err != nil {
		return nil, err
	}
	if err := cu.check("cuCtxSetCurrent", cu.CtxSetCurrent(context)); err != nil {
		return nil, err
	}
	log := make([]byte, 16<<10)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&log[0])
	options := []uint32{jitErrorLogBuffer, jitErrorLogBufferSizeBytes}
	values := []uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log))}

	// PTX must end with NUL, and one more byte does a cubin no harm.
	m, text := &module{cu: cu}, slices.Concat(program.Artifact, []byte{0})
	err := cu.check("cuModuleLoadDataEx", cu.ModuleLoadDataEx(&m.code, text, uint32(len(options)), options, values))
	if said := native.Text(log); err != nil && said != "" {
		err = fmt.Errorf("%w\n%s", err, said)
	}
	return m, err
}

func (m *module) Close() error { return m.cu.check("cuModuleUnload", m.cu.ModuleUnload(m.code)) }

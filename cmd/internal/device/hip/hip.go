// Package hip is the host of ROCm's HIP runtime, which loads AMD's code objects.
//
// HIP has no global offset and no partial groups, and get_work_dim is 3. It cannot pass OpenCL's local pointers, images
// and samplers. It takes each argument's size from the kernel, so it cannot report a wrong number or size of arguments.
package hip

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

type host struct {
	hip     api
	devices []runner.Device
}

// Open finds the GPUs that the runtime shows to this process.
func Open() (native.Host, error) {
	h := new(host)
	hip := &h.hip
	if err := library.Bind(hip); err != nil {
		return nil, err
	}
	s := hip.Init(0)
	if s == errorNoDevice || s == errorInvalidDevice {
		return nil, errors.New("it finds no GPU; if there is one, this user must be allowed to open /dev/kfd")
	}
	var version, count int32
	if err := hip.check("hipInit", s); err != nil {
		return nil, err
	}
	if err := cmp.Or(hip.check("hipRuntimeGetVersion", hip.RuntimeGetVersion(&version)), hip.check("hipGetDeviceCount", hip.GetDeviceCount(&count))); err != nil {
		return nil, err
	}
	for i := range count {
		d, err := hip.describe(i)
		if err != nil {
			d = runner.Device{Problem: err.Error()}
		}
		d.Driver = fmt.Sprintf("HIP %d.%d", version/10_000_000, version/100_000%100)
		h.devices = append(h.devices, d)
	}
	return h, nil
}

func (h *host) Devices() []runner.Device { return h.devices }

func (hip *api) describe(device int32) (runner.Device, error) {
	var p properties5
	var s status
	switch {
	case hip.GetDevicePropertiesR0600 != nil:
		var later properties6
		s = hip.GetDevicePropertiesR0600(&later, device)
		p = properties5{name: later.name, maxThreadsPerBlock: later.maxThreadsPerBlock, gcnArchName: later.gcnArchName, integrated: later.integrated}
	case hip.GetDeviceProperties != nil:
		s = hip.GetDeviceProperties(&p, device)
	default:
		return runner.Device{}, errors.New("this release of HIP describes devices in a way that tricc does not know")
	}
	d := runner.Device{Name: native.Text(p.name[:]), Kind: runner.GPU, Processor: native.Text(p.gcnArchName[:]), MaxGroupSize: int(p.maxThreadsPerBlock)}
	if d.Takes = []runner.Target{runner.AMD(d.Processor)}; p.integrated != 0 {
		d.Kind = runner.IntegratedGPU
	}
	return d, hip.check("hipGetDeviceProperties", s)
}

type module struct {
	hip  *api
	code handle
	// The runtime may go on reading this until the module is unloaded.
	image []byte
}

func (h *host) Load(device int, program runner.Program) (native.Module, error) {
	if len(program.Artifact) == 0 {
		return nil, runner.Unsupported("HIP takes a code object, not source")
	}
	hip := &h.hip
	if err := hip.check("hipSetDevice", hip.SetDevice(int32(device))); err != nil {
		return nil, err
	}
	m := &module{hip: hip, image: program.Artifact}
	return m, hip.check("hipModuleLoadData", hip.ModuleLoadData(&m.code, m.image))
}

func (m *module) Close() error { return m.hip.check("hipModuleUnload", m.hip.ModuleUnload(m.code)) }

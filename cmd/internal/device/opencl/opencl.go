// Package opencl is the host of OpenCL's runtimes. It loads SPIR-V, AMD's code objects and NVIDIA's PTX, each
// where the runtime takes it, and OpenCL C for reference values.
package opencl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/triples"
)

type host struct {
	cl      api
	devices []*device
}

type device struct {
	runner.Device
	cl           *api
	platform, id handle
	// These are made for its first program, and kept: PoCL spends two seconds on the first of each context.
	context, queue handle
}

// Open finds the devices of every platform that the loader offers.
func Open() (native.Host, error) {
	h := new(host)
	cl := &h.cl
	if err := library.Bind(cl); err != nil {
		return nil, err
	}
	platforms, s := enumerate(cl.GetPlatformIDs)
	if s != 0 && s != platformNotFoundKHR {
		return nil, s.of("clGetPlatformIDs")
	}
	if len(platforms) == 0 {
		return nil, errors.New("the loader finds no platform; install the GPU's OpenCL driver, or PoCL for the CPU")
	}
	var empty []*device // which are platforms
	for _, platform := range platforms {
		ids, s := enumerate(func(capacity uint32, ids []handle, count *uint32) status {
			return cl.GetDeviceIDs(platform, deviceTypeAll, capacity, ids, count)
		})
		for _, id := range ids {
			d := &device{cl: cl, platform: platform, id: id}
			d.describe()
			h.devices = append(h.devices, d)
		}
		if len(ids) == 0 {
			problem := "the platform has no device"
			if s != 0 && s != deviceNotFound {
				problem = s.of("clGetDeviceIDs").Error()
			}
			empty = append(empty, &device{Device: runner.Device{Name: text(cl.GetPlatformInfo, platform, platformName), Problem: problem}})
		}
	}
	// A loader's order of platforms may be that of a folder's entries.
	slices.SortStableFunc(h.devices, func(a, b *device) int { return strings.Compare(a.Driver, b.Driver) })
	h.devices = append(h.devices, empty...)
	return h, nil
}

func (h *host) Devices() (all []runner.Device) {
	for _, d := range h.devices {
		all = append(all, d.Device)
	}
	return all
}

func (d *device) describe() {
	get, platform := d.cl.GetDeviceInfo, text(d.cl.GetPlatformInfo, d.platform, platformName)
	d.Name, d.Driver = text(get, d.id, deviceName), platform+" "+text(get, d.id, driverVersion)
	d.Kind, d.Features = d.kind(), d.features()
	d.MaxGroupSize = int(number[size](get, d.id, deviceMaxWorkGroupSize))
	// Other platforms drive these GPUs too, but load no such code.
	switch {
	case platform == "AMD Accelerated Parallel Processing" && strings.HasPrefix(d.Name, "gfx"):
		d.Processor, d.Takes = d.Name, []runner.Target{runner.AMD(d.Name)}
		// The usual query gives only the size that it prefers.
		d.MaxGroupSize = max(d.MaxGroupSize, int(number[size](get, d.id, deviceMaxWorkGroupSizeAMD)))
		if board := text(get, d.id, deviceBoardNameAMD); board != "" {
			d.Name = board
		}
	case platform == "NVIDIA CUDA":
		d.Processor = fmt.Sprintf("sm_%d%d", number[uint32](get, d.id, deviceComputeCapabilityMajorNV), number[uint32](get, d.id, deviceComputeCapabilityMinorNV))
		d.Takes = []runner.Target{runner.NVIDIA(triples.NVCL, d.Processor)}
	}
	if version := newestSPIRV(text(get, d.id, deviceILVersion)); version != "" {
		arch := triples.Arch(fmt.Sprint("spirv", number[uint32](get, d.id, deviceAddressBits)))
		d.Takes = append(d.Takes, runner.Target{Triple: triples.Triple{Arch: arch, SubArch: "v" + version, Vendor: triples.UnknownVendor, OS: triples.UnknownOS}})
	}
	switch {
	case number[uint32](get, d.id, deviceAvailable) == 0:
		d.Problem = "its driver says that it is not available"
	case d.Takes == nil:
		d.Problem = "its driver takes no SPIR-V"
	}
}

func (d *device) kind() runner.Kind {
	switch bits := number[uint64](d.cl.GetDeviceInfo, d.id, deviceType); {
	case bits&deviceTypeCPU != 0:
		return runner.CPU
	case bits&deviceTypeGPU == 0:
		return runner.Accelerator
	case number[uint32](d.cl.GetDeviceInfo, d.id, deviceHostUnifiedMemory) != 0:
		return runner.IntegratedGPU
	}
	return runner.GPU
}

func (d *device) features() []string {
	get := d.cl.GetDeviceInfo
	names := strings.Fields(text(get, d.id, deviceExtensions))
	for _, feature := range array[nameVersion](get, d.id, deviceOpenCLCFeatures) {
		names = append(names, native.Text(feature.name[:]))
	}
	if strings.HasPrefix(text(get, d.id, deviceVersion), "OpenCL 2.") { // which must have these, and has no way to list them
		names = append(names, "__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images",
			"__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device", "__opencl_c_work_group_collective_functions")
	}
	if number[uint32](get, d.id, deviceImageSupport) != 0 {
		names = append(names, "__opencl_c_images")
	}
	if number[uint64](get, d.id, deviceSingleFPConfig)&fpDenorm != 0 {
		names = append(names, "CL_FP_DENORM")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// newestSPIRV reads a list such as "SPIR-V_1.2 SPIR-V_1.0".
func newestSPIRV(languages string) (newest string) {
	for language := range strings.FieldsSeq(languages) {
		if version, ok := strings.CutPrefix(language, "SPIR-V_"); ok {
			newest = max(newest, version)
		}
	}
	return newest
}

// Package device lists a machine's devices, chooses one for some code, and opens it.
//
// The vendors' runtimes are loaded only in child processes, which are the calling program itself: see [ServeIfWorker].
package device

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/hip"
	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/opencl"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/vulkan"
	"github.com/tricc/tricc/cmd/internal/device/worker"
	"github.com/tricc/tricc/target"
)

// A Device runs kernels, unless it has a problem. A runtime that offers no device is listed as one with a problem.
type Device struct {
	// ID is the runtime, a colon, and the device's place in that: "cuda:0", "simulator:amd". A runtime without devices has its name alone.
	ID      string  `json:"id"`
	Runtime Runtime `json:"runtime"`
	runner.Device

	index int
}

func (d Device) String() string {
	if d.Name == "" {
		return d.ID
	}
	return d.ID + " (" + d.Name + ")"
}

// A Runtime is a way to reach devices.
type Runtime = target.Runtime

// The runtimes.
const (
	CUDA              = target.CUDARuntime
	OpenCL            = target.OpenCLRuntime
	HIP               = target.HIPRuntime
	Vulkan            = target.VulkanRuntime
	Simulator Runtime = "simulator"
)

// runtimes are in the order in which they are listed, and preferred for devices of one kind.
var runtimes = []Runtime{CUDA, OpenCL, HIP, Vulkan, Simulator}

var hosts = map[Runtime]func() (native.Host, error){CUDA: cuda.Open, OpenCL: opencl.Open, HIP: hip.Open, Vulkan: vulkan.Open}

var kinds = []runner.Kind{runner.GPU, runner.IntegratedGPU, runner.Accelerator, runner.CPU, runner.Simulator}

func byKind(a, b Device) int {
	return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
}

const workerOption = "--device-worker"

// ServeIfWorker must start the main function of a program that has a [Machine]. In a child of that, it does not return.
func ServeIfWorker() {
	if len(os.Args) != 4 || os.Args[1] != workerOption || hosts[Runtime(os.Args[2])] == nil {
		return
	}
	if err := worker.Serve(os.Args[3], hosts[Runtime(os.Args[2])]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

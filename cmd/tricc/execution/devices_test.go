package execution

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	devices "github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/judge"
)

// A device runs kernels.
type device struct {
	name     string
	runner   runner.Runner
	batching suite.Batching
}

func inPoCL(path string) string { return filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "pocl", path) }

func icdFile() string {
	return cmp.Or(os.Getenv("TRICC_TEST_ICD"), inPoCL("etc/OpenCL/vendors/pocl.icd"))
}

func machineWith(env ...string) *devices.Machine {
	// A busy machine must not pass for a hung driver.
	return &devices.Machine{Env: append(os.Environ(), env...), Patience: 3 * time.Minute}
}

// open returns the best of the devices that want names.
func open(t *testing.T, m *devices.Machine, want string) runner.Runner {
	t.Helper()
	d, err := m.Best(context.WithoutCancel(t.Context()), want)
	if err != nil {
		t.Fatal(err)
	}
	r, err := m.Open(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var referenceMachine = sync.OnceValue(func() *devices.Machine {
	return machineWith(
		"LD_LIBRARY_PATH="+inPoCL("lib"), "OCL_ICD_VENDORS="+icdFile(),
		"POCL_CACHE_DIR="+cmp.Or(os.Getenv("POCL_CACHE_DIR"), filepath.Join(scratch, "pocl")),
		"POCL_DEVICES=cpu",
		"POCL_WORK_GROUP_METHOD=loops", // Vectorising would take longer than running.
	)
})

// openCL is PoCL, or the runtime that TRICC_TEST_ICD names. It has the name of its ICD file.
func openCL(t *testing.T) device {
	t.Helper()
	skipForGPU(t)
	return referenceDevice(t)
}

func referenceDevice(t *testing.T) device {
	t.Helper()
	need(t, filepath.Join(toolsFolder(t), "pocl/lib/libOpenCL.so.1"))
	need(t, icdFile())
	return device{referenceName(), open(t, referenceMachine(), "opencl"), suite.CPUBatching}
}

func referenceName() string { return strings.TrimSuffix(filepath.Base(icdFile()), ".icd") }

func emulated(t *testing.T) device {
	t.Helper()
	skipForGPU(t)
	return device{"emulator", emulator.Runner{Disassembler: findProgram(t, "llvm-objdump-22")}, suite.GPUBatching}
}

// gpuMachine has NVIDIA's drivers alone. One that loads lazily would not show the faults of a kernel that is never launched.
var gpuMachine = sync.OnceValue(func() *devices.Machine {
	return machineWith("CUDA_MODULE_LOADING=EAGER", "OCL_ICD_VENDORS=libnvidia-opencl.so.1", "VK_LOADER_DRIVERS_SELECT=*nvidia*", noLayers)
})

// nvidia is the interpreter of PTX, or the CUDA driver.
func nvidia(t *testing.T) device {
	t.Helper()
	want := devices.PTXSimulator
	if onGPU {
		want = "cuda"
	}
	return device{"cuda", open(t, gpuMachine(), want), suite.GPUBatching}
}

// nvidiaOpenCL has no simulator, so without a GPU its programs are only built.
func nvidiaOpenCL(t *testing.T) device {
	t.Helper()
	d := device{name: "nvcl", batching: suite.GPUBatching}
	if onGPU {
		d.runner = open(t, gpuMachine(), "opencl")
	}
	return d
}

// Mesa's layer would look for a display.
const noLayers = "VK_LOADER_LAYERS_DISABLE=~all~"

func lavapipeWith(env ...string) func() *devices.Machine {
	return sync.OnceValue(func() *devices.Machine {
		tools := judge.Tools(os.Getenv("TRICC_TEST_TOOLS"))
		driver, _ := tools.Lavapipe() // A test that needs it is skipped.
		return machineWith(slices.Concat(driver, tools.Validation(), env)...)
	})
}

// The second is used as Vulkan 1.1, so that the validation layer holds a module to that release and its extensions.
var lavapipeMachine, oldLavapipeMachine = lavapipeWith(), lavapipeWith("TRICC_VULKAN_RELEASE=1.1")

// vulkanDevice is lavapipe under the validation layer, or NVIDIA's driver.
func vulkanDevice(t *testing.T) device {
	t.Helper()
	return vulkanOn(t, lavapipeMachine)
}

func vulkan11Device(t *testing.T) device {
	t.Helper()
	return vulkanOn(t, oldLavapipeMachine)
}

func vulkanOn(t *testing.T, m func() *devices.Machine) device {
	t.Helper()
	if onGPU {
		return device{"vulkan", open(t, gpuMachine(), "vulkan"), suite.VulkanBatching}
	}
	if _, err := judge.Tools(toolsFolder(t)).Lavapipe(); err != nil {
		t.Skip(err)
	}
	return device{"lavapipe", open(t, m(), "vulkan"), suite.VulkanBatching}
}

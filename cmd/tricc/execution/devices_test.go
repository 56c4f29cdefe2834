package execution

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/worker"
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

var openCLWorkers = sync.OnceValue(func() *worker.Runner {
	return newWorkers(openCLWorker, inPoCL("lib/libOpenCL.so.1"),
		"OCL_ICD_VENDORS="+icdFile(),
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
	return device{referenceName(), openCLWorkers(), suite.Batching{PerProgram: 240, PerKernel: 20}}
}

func referenceName() string { return strings.TrimSuffix(filepath.Base(icdFile()), ".icd") }

// A GPU's kernels are cheap to add, and its local memory is too small to share among cases.
var gpuBatching = suite.Batching{PerProgram: 240, PerKernel: 1}

func emulated(t *testing.T) device {
	t.Helper()
	skipForGPU(t)
	return device{"emulator", emulator.Runner{Disassembler: findProgram(t, "llvm-objdump-22")}, gpuBatching}
}

// A driver that loads lazily would not show the faults of a kernel that is never launched.
var cudaWorkers = sync.OnceValue(func() *worker.Runner { return newWorkers(cudaWorker, "libcuda.so.1", "CUDA_MODULE_LOADING=EAGER") })

// nvidia is the interpreter of PTX, or the CUDA driver.
func nvidia(*testing.T) device {
	if onGPU {
		return device{"cuda", cudaWorkers(), gpuBatching}
	}
	return device{"cuda", ptx.Runner{}, gpuBatching}
}

var nvidiaOpenCLWorkers = sync.OnceValue(func() *worker.Runner {
	return newWorkers(openCLWorker, "libOpenCL.so.1", "OCL_ICD_VENDORS=libnvidia-opencl.so.1")
})

// nvidiaOpenCL has no simulator, so without a GPU its programs are only built.
func nvidiaOpenCL(*testing.T) device {
	d := device{name: "nvcl", batching: gpuBatching}
	if onGPU {
		d.runner = nvidiaOpenCLWorkers()
	}
	return d
}

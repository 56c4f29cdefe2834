package execution

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/cuda"
	"github.com/tricc/tricc/cmd/internal/device/opencl"
	"github.com/tricc/tricc/cmd/internal/device/worker"
)

// The test binary is also the worker that holds a native runtime: "BINARY KIND LIBRARY".
const (
	openCLWorker = "opencl-worker"
	cudaWorker   = "cuda-worker"
	vulkanWorker = "vulkan-worker"
)

// scratch is a folder that lasts for all tests. It holds tricc and the caches.
var scratch string

func TestMain(m *testing.M) {
	run := func() error { return runTests(m) }
	if len(os.Args) == 3 {
		switch library := os.Args[2]; os.Args[1] {
		case openCLWorker:
			run = func() error { return serveOpenCL(library) }
		case cudaWorker:
			run = func() error { return worker.Serve(cuda.Runner{Driver: library}) }
		case vulkanWorker:
			run = func() error { return serveVulkan(library) }
		}
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	if scratch, err = os.MkdirTemp("", "tricc-execution"); err != nil {
		return err
	}
	m.Run()
	return errors.Join(openCLWorkers().Close(), cudaWorkers().Close(), nvidiaOpenCLWorkers().Close(), os.RemoveAll(scratch))
}

func serveOpenCL(loader string) error {
	r, err := opencl.Open(loader)
	if err != nil {
		return err
	}
	return worker.Serve(r)
}

func newWorkers(kind, library string, env ...string) *worker.Runner {
	return &worker.Runner{Command: []string{os.Args[0], kind, library}, Env: append(os.Environ(), env...)}
}

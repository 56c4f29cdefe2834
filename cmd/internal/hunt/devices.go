package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/emulator"
	"github.com/tricc/tricc/cmd/internal/device/opencl"
	"github.com/tricc/tricc/cmd/internal/device/ptx"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/worker"
	"github.com/tricc/tricc/cmd/internal/hunt/hunter"
)

const workerMode = "opencl-worker"

type devices struct {
	pocl  *worker.Runner
	cache string // PoCL's
}

func newDevices(tools, scratch string) devices {
	cache := filepath.Join(scratch, "pocl")
	return devices{cache: cache, pocl: &worker.Runner{
		Command: []string{os.Args[0], workerMode, filepath.Join(tools, "pocl/lib/libOpenCL.so.1")},
		Env: append(os.Environ(), "OCL_ICD_VENDORS="+filepath.Join(tools, "pocl/etc/OpenCL/vendors/pocl.icd"), "POCL_CACHE_DIR="+cache,
			"POCL_DEVICES=cpu", "POCL_WORK_GROUP_METHOD=loops"),
	}}
}

func (d devices) runner(w hunter.Way) runner.Runner {
	switch {
	case strings.HasPrefix(w.Device(), "gfx"):
		return emulator.Runner{Disassembler: "llvm-objdump-22"}
	case strings.HasPrefix(w.Device(), "sm_"):
		return ptx.Runner{}
	}
	return d.pocl
}

// rest ends PoCL's processes, whose time only then counts, and drops what they have compiled.
func (d devices) rest() error { return errors.Join(d.pocl.Close(), os.RemoveAll(d.cache)) }

func serveOpenCL(loader string) error {
	r, err := opencl.Open(loader)
	if err != nil {
		return err
	}
	return worker.Serve(r)
}

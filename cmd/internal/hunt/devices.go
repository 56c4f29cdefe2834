package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/hunt/hunter"
	"github.com/tricc/tricc/cmd/internal/judge"
)

// hunt tries one batch on a machine of its own, since the time of a runtime's processes counts only once they have ended.
func hunt(ctx context.Context, h *hunter.Hunter, w hunter.Way, seed uint64, programs int) (_ hunter.Report, err error) {
	cache := filepath.Join(h.Scratch, "pocl")
	m := &device.Machine{
		Env: append(os.Environ(), "LD_LIBRARY_PATH="+filepath.Join(h.Tools, "pocl/lib"), "OCL_ICD_VENDORS="+filepath.Join(h.Tools, "pocl/etc/OpenCL/vendors/pocl.icd"),
			"POCL_CACHE_DIR="+cache, "POCL_DEVICES=cpu", "POCL_WORK_GROUP_METHOD=loops"),
		Disassembler: func(context.Context) (string, error) { return exec.LookPath("llvm-objdump-22") },
		Patience:     3 * time.Minute,
	}
	if w.Vulkan() != "" {
		tools := judge.Tools(h.Tools)
		driver, err := tools.Lavapipe()
		if err != nil {
			return hunter.Report{}, err
		}
		// It poses as the target's release, so that the validation layer holds the module to that.
		m.Env = slices.Concat(os.Environ(), driver, tools.Validation(), []string{"TRICC_VULKAN_RELEASE=" + w.Vulkan()})
	}
	defer func() { err = errors.Join(err, m.Close(), os.RemoveAll(cache)) }()
	r, err := open(ctx, m, w)
	if err != nil {
		return hunter.Report{}, err
	}
	return h.Hunt(ctx, w, r, seed, programs)
}

func open(ctx context.Context, m *device.Machine, w hunter.Way) (runner.Runner, error) {
	want := string(device.OpenCL)
	switch {
	case strings.HasPrefix(w.Device(), "gfx"):
		want = device.AMDSimulator
	case strings.HasPrefix(w.Device(), "sm_"):
		want = device.PTXSimulator
	case w.Vulkan() != "":
		want = string(device.Vulkan)
	}
	d, err := m.Best(ctx, want)
	if err != nil {
		return nil, err
	}
	return m.Open(ctx, d)
}

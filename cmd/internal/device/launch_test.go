//go:build linux

package device

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

var anyProgram = runner.Program{Artifact: []byte("what the stand-ins load")}

func eachGPURuntime(t *testing.T, test func(t *testing.T, runtime string, machine func(env ...string) *Machine)) {
	t.Helper()
	for _, runtime := range []string{"cuda", "hip"} {
		t.Run(runtime, func(t *testing.T) {
			test(t, runtime, func(env ...string) *Machine {
				return machineWith(t, []string{cudaDriver(t), currentHIP(t)}, append(env, "CAPABILITY=80 90", "TARGET_ID=gfx90a")...)
			})
		})
	}
}

func distinct(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i*37 + size)
	}
	return data
}

// The scripts have these stand-ins execute kernels. Here they print the launch, and leave memory as it is.
func TestLaunchOnStandIns(t *testing.T) {
	t.Parallel()
	eachGPURuntime(t, func(t *testing.T, runtime string, machine func(...string) *Machine) {
		m := machine()
		module := mustLoad(t, m, runtime, anyProgram)
		got, err := module.Launch(t.Context(), runner.Launch{
			Kernel: "k", Range: runner.Range{Global: []int{14, 15, 8}, Local: []int{7, 5, 2}}, DynamicLocal: 60 << 10, Repeats: 2,
			Args: []runner.Arg{runner.Buffer(distinct(5)), runner.Value{}, runner.Buffer{}, runner.Buffer(distinct(9))},
		})
		want := runner.Result{
			Memory: [][]byte{distinct(5), nil, nil, distinct(9)}, Printed: "k: 2,3,4 groups of 7,5,2 with 61440 bytes\n",
			Times: []time.Duration{2500 * time.Microsecond, 3500 * time.Microsecond},
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
		for _, r := range []runner.Range{line(10, 4), {Global: []int{4}, Local: []int{4}, Offset: []int{1}}} {
			if _, err := module.Launch(t.Context(), runner.Launch{Kernel: "k", Range: r}); !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%v: got %v", r, err)
			}
		}
		// To make way for another, the same process unloads this one. The stand-in refuses that if anything has leaked.
		if err := module.Close(); err != nil {
			t.Fatal(err)
		}
		_, err = mustLoad(t, m, runtime, anyProgram).Launch(t.Context(), runner.Launch{Kernel: "k", Range: line(1024, 1024)})
		wantError(t, err, "kernel k: a work-group of 1024 work-items is more than the 512")
	})
}

func TestCUDAPassesImagesAndLocalMemory(t *testing.T) {
	t.Parallel()
	m := machineWith(t, []string{cudaDriver(t)}, "CAPABILITY=80")
	for shape, size := range map[runner.Shape][]int{
		runner.Image1D: {30}, runner.Image1DBuffer: {30}, runner.Image1DArray: {6, 5}, runner.Image2D: {6, 5}, runner.Image2DArray: {2, 3, 5}, runner.Image3D: {2, 3, 5},
	} {
		module, image := mustLoad(t, m, "cuda", anyProgram), runner.Image{Shape: shape, Size: size, Order: runner.RG, Channel: runner.Float16, Pixels: distinct(120)}
		got, err := module.Launch(t.Context(), runner.Launch{Kernel: "k", Range: line(1, 1), DynamicLocal: 1, Args: []runner.Arg{image, runner.Sampler{}, runner.Local(7)}})
		if err != nil || !bytes.Equal(got.Memory[0], image.Pixels) || !strings.HasSuffix(got.Printed, "with 135 bytes\n") {
			t.Errorf("shape %#x: got %+v, %v", shape, got, err)
		}
		_ = module.Close()
	}
	_, err := mustLoad(t, m, "cuda", anyProgram).Launch(t.Context(), runner.Launch{Kernel: "k", Range: line(1, 1), Args: []runner.Arg{runner.Local(100 << 10)}})
	wantError(t, err, "the device cannot give it 102400 more bytes of local memory")
}

func TestTroubleIsReported(t *testing.T) {
	t.Parallel()
	eachGPURuntime(t, func(t *testing.T, runtime string, machine func(...string) *Machine) {
		_, err := load(t, machine("TROUBLE=error in load"), runtime+map[string]string{"cuda": ":1"}[runtime], anyProgram)
		wantError(t, err, map[string]string{"cuda": "(another)\nthe log of sm_90", "hip": "hipModuleLoadData: refused by the stand-in"}[runtime])

		launch := runner.Launch{Kernel: "k", Range: line(1, 1)}
		result, err := mustLoad(t, machine("TROUBLE=error in kernel"), runtime, anyProgram).Launch(t.Context(), launch)
		wantError(t, err, map[string]string{"cuda": "(CUDA_ERROR_ILLEGAL_ADDRESS)", "hip": "(hipErrorIllegalAddress)"}[runtime])
		if result.Printed == "" {
			t.Error("what the kernel printed before its fault is lost")
		}

		_, err = mustLoad(t, machine("TROUBLE=crash in kernel"), runtime, anyProgram).Launch(t.Context(), launch)
		wantError(t, err, "kernel k: the runtime crashed")
		wantError(t, err, "the stand-in gives up")

		module := mustLoad(t, machine("TROUBLE=hang in kernel"), runtime, anyProgram)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err = module.Launch(ctx, launch)
		if fault, ok := errors.AsType[*runner.Fault](err); !ok || fault.Kind != runner.Stopped || fault.Kernel != "k" {
			t.Errorf("got %v", err)
		}
	})
}

func poclVariables(t *testing.T) []string {
	t.Helper()
	return []string{"OCL_ICD_VENDORS=" + need(t, "pocl/etc/OpenCL/vendors/pocl.icd"), "POCL_CACHE_DIR=" + filepath.Join(scratch, "pocl"), "POCL_WORK_GROUP_METHOD=loops"}
}

func TestLaunchOnPoCL(t *testing.T) {
	t.Parallel()
	m := machineWith(t, []string{need(t, "pocl/lib")}, append(poclVariables(t), "POCL_DEVICES=cpu basic")...)
	if devices := m.List(t.Context(), OpenCL); len(devices) != 2 || devices[1].Kind != runner.CPU || devices[0].Name == devices[1].Name {
		t.Fatalf("got %+v", devices)
	}
	_, err := load(t, m, "opencl:1", runner.Program{Source: "kernel void k() { misspelt; }"})
	wantError(t, err, "undeclared identifier 'misspelt'")

	program := runner.Program{Source: `kernel void k(global uchar *a, global int *none, local int *room) {
		a[get_global_id(0)] += 1 + (none != 0); if (get_global_id(0) == 0) printf("was %d\n", a[0] - 1); }`}
	module := mustLoad(t, m, "opencl:1", program)
	launch := runner.Launch{Kernel: "k", Range: line(3, 1), Repeats: 3, Args: []runner.Arg{runner.Buffer{7, 8, 9}, runner.Buffer{}, runner.Local(4)}}
	got, err := module.Launch(t.Context(), launch)
	if err != nil || !bytes.Equal(got.Memory[0], []byte{8, 9, 10}) || got.Printed != "was 7\n" || len(got.Times) != 3 || slices.Min(got.Times) <= 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	launch.Args[2] = runner.Local(1 << 30)
	_, err = module.Launch(t.Context(), launch)
	wantError(t, err, "bytes of local memory, and the device has")
	_, err = mustLoad(t, m, "opencl:1", program).Launch(t.Context(), runner.Launch{Kernel: "k", Range: line(1<<20, 1<<20), Args: []runner.Arg{runner.Buffer{1}, runner.Buffer{}, runner.Local(4)}})
	wantError(t, err, "CL_INVALID_WORK_GROUP_SIZE (-54): a work-group of 1048576 work-items is more than")
}

// PoCL poses as each vendor's runtime, behind a stand-in for the loader that has the real one under another name.
func TestVendorsOpenCL(t *testing.T) {
	t.Parallel()
	loader, err := os.ReadFile(need(t, "pocl/lib/libOpenCL.so.1"))
	if err != nil {
		t.Fatal(err)
	}
	renamed := filepath.Join(scratch, "libOpenCL.so.9")
	if err := os.WriteFile(renamed, bytes.ReplaceAll(loader, []byte("libOpenCL.so.1\x00"), []byte("libOpenCL.so.9\x00")), 0o666); err != nil {
		t.Fatal(err)
	}
	folders := []string{standIn(t, "opencl", "opencl.c", "libOpenCL.so.1", "-I"+need(t, "pocl/include"), "-Wl,--no-as-needed", renamed), scratch, need(t, "pocl/lib")}
	for _, row := range []struct {
		env    []string
		result string
		index  int
	}{
		{[]string{"PLATFORM=AMD Accelerated Parallel Processing", "DEVICE_NAME=gfx90a:sramecc+:xnack-"}, "gfx90a:sramecc+:xnack-", 1},
		{[]string{"PLATFORM=NVIDIA CUDA", "DEVICE_NAME=NVIDIA A10", "CAPABILITY=86"}, "sm_86", 3},
		{[]string{"PLATFORM=Clover", "DEVICE_NAME=gfx90a"}, "its driver takes no SPIR-V", 0},
	} {
		m := machineWith(t, folders, append(poclVariables(t), row.env...)...)
		d, index, err := m.Choose(t.Context(), "opencl", images(t, "spirv64 gfx90a sm_86 nvptx64-nvidia-nvcl/sm_80")...)
		if row.index == 0 {
			wantError(t, err, row.result)
		} else if err != nil || d.Processor != row.result || index != row.index {
			t.Errorf("%s: got %s, image %d, %v", row.env, d.Processor, index, err)
		}
	}
}

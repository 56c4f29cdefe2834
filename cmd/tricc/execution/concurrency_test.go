package execution

import (
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// TestConcurrency has work-groups talk to each other. The interpreter shows only that the kernels are sound;
// a GPU gets enough groups to fill it many times, and tries the memory model.
func TestConcurrency(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, command string
		device        func(*testing.T) device
	}{
		{"sm_90", withClang22 + "-march=sm_90", nvidia},
		{"sm_70-O0", withClang23 + "-march=sm_70 -O0", nvidia},
		{"sm_50", withRelease(19) + "-march=sm_50", nvidia},
		{"nvcl", withClang22 + "--target=nvptx64-nvidia-nvcl -march=sm_80", nvidiaOpenCL},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := c.device(t)
			k := loadKernels(t, d, "testdata/concurrency", c.command+" -cl-std=CL3.0 k.cl -o k.ptx")
			if d.runner == nil {
				return
			}
			groups, sizes := 4, []int{40}
			grids := []runner.Range{{Global: []int{6, 4, 10}, Local: []int{3, 2, 2}}}
			if onGPU {
				groups, sizes = 4000, []int{32, 200, 256}
				grids = append(grids, runner.Range{Global: []int{1<<32 + 1<<20}, Local: []int{256}})
			}
			if d.name == "nvcl" {
				// These have more groups than one launch of the hardware takes.
				grids = append(grids,
					runner.Range{Global: []int{6, 140_000, 2}, Local: []int{3, 2, 1}},
					runner.Range{Global: []int{6, 4, 210_000}, Local: []int{3, 2, 3}, Offset: []int{5, 7, 11}},
					runner.Range{Global: []int{64}, Local: []int{32}, Offset: []int{1<<32 + 5}})
			}
			for name := range strings.FieldsSeq("acquire_and_release fences_of_1_2 last_group lock store_buffering collectives copies") {
				for _, size := range sizes {
					k.checkTally(name, runner.Range{Global: []int{groups * size}, Local: []int{size}}, make([]byte, 8*groups*size), groups*size)
				}
			}
			for _, r := range grids {
				k.checkGrid(r)
			}
		})
	}
}

type tally struct{ Right, Wrong, Tickets, Sum, Flag uint32 }

func (k kernels) checkTally(name string, r runner.Range, cells runner.Buffer, right int) tally {
	k.Helper()
	result, err := k.module.Launch(k.Context(), runner.Launch{Kernel: name, Range: r, Args: []runner.Arg{runner.Buffer(runner.Bytes(tally{})), cells}})
	if err != nil {
		k.Fatal(err)
	}
	got := runner.Elements[tally](result.Memory[0])[0]
	if got.Right != uint32(right) || got.Wrong != 0 {
		k.Errorf("%s on %+v: %d are right and %d wrong, want %d and 0", name, r, got.Right, got.Wrong, right)
	}
	return got
}

func (k kernels) checkGrid(r runner.Range) {
	k.Helper()
	global, local, offset := r.Padded()
	var shape [2][3]uint64
	groups := 1
	for d := range 3 {
		shape[0][d], shape[1][d] = uint64(global[d]), uint64(offset[d])
		groups *= global[d] / local[d]
	}
	var want uint32
	for i := range uint32(groups) {
		want += i*2654435761 | 1
	}
	if got := k.checkTally("grid", r, runner.Bytes(shape), groups).Sum; got != want {
		k.Errorf("the groups of %+v have the checksum %#x, want %#x", r, got, want)
	}
}

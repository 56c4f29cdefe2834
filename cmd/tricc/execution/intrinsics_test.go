package execution

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

const (
	withPrelude  = "--device-headers=prelude "
	withCUDASDK  = "TRICC_ROOTS=$tools/cuda TRICC_ROOTS=$tools/cuda-sdk "
	withLibclc15 = "TRICC_ROOTS=$tools/libclc-15/usr " + withClang15
	withLibclc19 = "TRICC_ROOTS=$tools/libclc-19/usr " + withClang19
	fromSDK      = "--device-headers=sdk "
	toSPIRV      = "--target=spirv64 -o k.spv "
	toVulkan     = "--target=spirv64-unknown-vulkan1.3 -o k.spv "
	asHIP        = "-x hip "
	toCodeObject = "--rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode -o k.hsaco "
)

// TestIntrinsics runs each intrinsic and each kind of cooperative group, and compares it with plain Go.
// The vendors' SDKs are a second opinion, and must build the same source.
func TestIntrinsics(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		command string
		// warp is the number of lanes in one.
		warp    int
		isSwept bool
	}{
		{"cuda-nvidia", withClang22 + withPrelude + forNVIDIA, 32, false},
		{"cuda-amd", withClang22 + toCodeObject + "-mcpu=gfx90a ", 32, false},
		{"hip-amd", withClang22 + withPrelude + asHIP + toCodeObject + "-mcpu=gfx942 ", 64, false},
		{"cuda-spirv", withClang22 + toSPIRV, 32, true},
		{"cuda-vulkan", withClang22 + toVulkan, 32, true},
		{"hip-vulkan-19", withClang19 + asHIP + toVulkan, 32, true},
		{"cuda-sdk", withCUDASDK + withClang22 + fromSDK + "-march=sm_75 -o k.ptx ", 32, true},
		{"hip-sdk-32", withClang22 + fromSDK + asHIP + toCodeObject + "-mcpu=gfx1100 ", 32, true},
		{"hip-sdk-6", withClang22 + fromSDK + asHIP + toCodeObject + "-mcpu=gfx90a --rocm-path=$tools/hip/usr ", 64, true},
		{"hip-sdk-6-masks", withClang19 + fromSDK + asHIP + toCodeObject + "-mcpu=gfx942 --rocm-path=$tools/hip/usr -DHIP_ENABLE_WARP_SYNC_BUILTINS ", 64, true},
		{"hip-nvidia", withClang22 + asHIP + forNVIDIA, 32, true},
		{"hip-amd-wide", withClang19 + withPrelude + asHIP + toCodeObject + "-mcpu=gfx1100 -mwavefrontsize64 ", 64, true},
		{"hip-amd-15", withClang15 + withPrelude + asHIP + "-mcpu=gfx90a -o k.hsaco ", 64, true},
		{"cuda-amd-32-23", withClang23 + toCodeObject + "-mcpu=gfx1100 ", 32, true},
		{"cuda-amd-libclc", withClang22 + "--device-libs=libclc -mcpu=gfx942 -o k.hsaco ", 32, true},
		{"cuda-amd-O0", withClang22 + toCodeObject + "-mcpu=gfx942 -O0 ", 32, true},
		{"cuda-sm60-19", withLibclc19 + withPrelude + "-march=sm_60 -std=c++11 -o k.ptx ", 32, true},
		{"cuda-nvidia-15", withLibclc15 + withPrelude + forNVIDIA, 32, true},
		{"cuda-nvidia-23-O0", withClang23 + withPrelude + forNVIDIA + "-O0 ", 32, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.isSwept && !readSettings(t).full {
				return
			}
			in := intrinsicInputs(c.warp)
			tables := slices.Concat(integerTables(in), warpTables(in), groupTables(in), memoryTables(in))
			if strings.Contains(c.command, asHIP) {
				tables = append(tables, hipTable(in))
			}
			if strings.Contains(c.command, "k.spv") { // in which blocks cannot wait for each other
				tables = slices.DeleteFunc(tables, func(t table) bool { return t.name == "grid" })
			}
			if strings.Contains(c.command, toSPIRV) { // PoCL's to_local takes any pointer for a local one
				for i := range tables {
					tables[i].rows = slices.DeleteFunc(tables[i].rows, func(r row) bool { return strings.Contains(r.code, "__isShared") })
				}
			}
			runTables(t, c.command, `#include "harness.h"`, in, tables)
		})
	}
}

// The launch has two blocks of 16 by 4 by 4.
const gridThreads, blockThreads = 512, 256

// inputs has the three words of each thread.
type inputs struct {
	a, b, c []uint32
	warp    int
}

// intrinsicInputs makes half of the bytes extreme ones, so that lanes tie, wrap and saturate.
func intrinsicInputs(warp int) inputs {
	random, edges := rand.New(rand.NewPCG(1, 2)), []byte{0, 0, 1, 0x7F, 0x80, 0xFF}
	data := make([]byte, 3*4*gridThreads)
	for n := range data {
		if data[n] = byte(random.Uint32()); random.IntN(2) == 0 && n < 2*4*gridThreads {
			data[n] = edges[random.IntN(len(edges))]
		}
	}
	words := runner.Elements[uint32](data)
	in := inputs{words[:gridThreads], words[gridThreads : 2*gridThreads], words[2*gridThreads:], warp}
	in.a[5], in.b[5], in.a[6], in.b[6] = 0x80008000, 0x80007FFF, 0x7FFF0000, 0x80000000
	return in
}

func (in inputs) bytes() []byte { return runner.Bytes(slices.Concat(in.a, in.b, in.c)) }

// A table is a kernel, whose rows each give one word for each thread i. Their code has its inputs as a, b and c.
type table struct {
	name, setup string
	rows        []row
	// skips tells the threads that the setup makes return.
	skips       func(i int) bool
	isOnlyBuilt bool
}

type row struct {
	code string
	want func(i int) uint32
}

func runTables(t *testing.T, command, includes string, in inputs, tables []table) {
	t.Helper()
	var source strings.Builder
	fmt.Fprintln(&source, includes)
	for _, table := range tables {
		fmt.Fprintf(&source, "KERNEL(%s) {\n  INPUTS;\n  %s\n", table.name, table.setup)
		for n, row := range table.rows {
			fmt.Fprintf(&source, "  ROW(%d, %s);\n", n, row.code)
		}
		fmt.Fprintln(&source, "}")
	}
	b, open := build{steps: []string{command + "k.cu"}, files: filesIn(t, "testdata/intrinsics"), artifact: "k.hsaco", quiet: true}, emulated
	if b.files["k.cu"] = []byte(source.String()); strings.Contains(command, "k.ptx") {
		b.artifact, open = "k.ptx", nvidia
		b.steps = append(b.steps, "$tools/cuda/bin/ptxas --disable-warnings -O0 -arch=sm_90 -o k.cubin k.ptx")
	} else if strings.Contains(command, toSPIRV) {
		b.artifact, open = "k.spv", openCL
	} else if strings.Contains(command, toVulkan) {
		b.artifact, open = "k.spv", vulkanDevice
	}
	module := b.load(t, open(t))
	for _, table := range tables {
		if table.isOnlyBuilt {
			continue
		}
		result, err := module.Launch(t.Context(), runner.Launch{
			Kernel: table.name, Range: runner.Range{Global: []int{16, 8, 4}, Local: []int{16, 4, 4}},
			Args: []runner.Arg{runner.Buffer(in.bytes()), make(runner.Buffer, 4*gridThreads*len(table.rows)), make(runner.Buffer, 256*gridThreads)},
		})
		if err != nil {
			t.Errorf("%s: %v", table.name, err)
			continue
		}
		for n, words := range slices.Collect(slices.Chunk(runner.Elements[uint32](result.Memory[1]), gridThreads)) {
			for i, got := range words {
				if table.skips != nil && table.skips(i) {
					continue
				}
				if want := table.rows[n].want(i); got != want {
					t.Errorf("%s: %s in thread %d, with a=%#x b=%#x c=%#x: got %#x, want %#x", table.name, table.rows[n].code, i, in.a[i], in.b[i], in.c[i], got, want)
					break
				}
			}
		}
	}
}

func oneIf(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// fold is that of harness.h.
func fold(x uint64) uint32 { return uint32(x + 3*(x>>32)) }

func join(low, high uint32) uint64 { return uint64(high)<<32 | uint64(low) }

package execution

import (
	"fmt"
	"strings"
	"testing"
)

// TestCUDALibraries runs what stands in for <mma.h>, <cuda_pipeline.h> and the atomics, barriers and pipelines of libcu++.
func TestCUDALibraries(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, command string
		isSwept       bool
	}{
		{"nvidia", withClang22 + withPrelude + forNVIDIA, false},
		{"amd", withClang22 + toCodeObject + "-mcpu=gfx942 ", true},
		{"sdk", withCUDASDK + withClang22 + fromSDK + "-march=sm_80 -o k.ptx ", true},
		{"nvidia-15", withLibclc15 + withPrelude + forNVIDIA, true},
		{"nvidia-23-O0", withClang23 + withPrelude + forNVIDIA + "-O0 ", true},
		{"amd-32-19", withClang19 + toCodeObject + "-mcpu=gfx1100 ", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.isSwept && !readSettings(t).full {
				return
			}
			in := intrinsicInputs(32)
			tables := []table{matrixTable(in), copyTable(in), orderedTable(in), barrierTable(in)}
			// The SDK's barriers are instructions that the interpreter lacks.
			tables[3].isOnlyBuilt = strings.Contains(c.command, fromSDK)
			runTables(t, c.command, `#include "libraries.h"`, in, tables)
		})
	}
}

func matrixTable(in inputs) table {
	matrices := table{name: "matrices"}
	for _, c := range []struct {
		types   string
		m, n, k int
		layouts string
	}{
		{"half, half, float", 16, 16, 16, "row_major, col_major, false"},
		{"half, half, half", 32, 8, 16, "col_major, row_major, true"},
		{"signed char, signed char, int", 8, 32, 16, "row_major, row_major, true"},
		{"unsigned char, unsigned char, int", 16, 16, 16, "col_major, col_major, false"},
		{"__nv_bfloat16, __nv_bfloat16, float", 32, 8, 16, "row_major, col_major, false"},
		{"precision::tf32, float, float", 16, 16, 8, "row_major, col_major, true"},
		{"double, double, double", 8, 8, 4, "row_major, col_major, false"},
	} {
		code := fmt.Sprintf("product<%s, %d, %d, %d, %s>(in, memory, i)", c.types, c.m, c.n, c.k, c.layouts)
		matrices.rows = append(matrices.rows, row{code, func(i int) (digest uint32) {
			number := func(at int) uint32 {
				return in.c[(at+i/32)%gridThreads]%7 - 3*oneIf(!strings.HasPrefix(c.types, "unsigned"))
			}
			for at := i % 32; at < c.m*c.n; at += 32 {
				sum := number(at + 200)
				for k := range c.k {
					sum += number(at/c.n*c.k+k) * number(k*c.n+at%c.n+100)
				}
				digest = 31*digest + 2*sum
			}
			return digest
		}})
	}
	return matrices
}

// staged is that of libraries.h.
func (in inputs) staged(other int) uint32 {
	return ((in.a[other]*31+in.a[256+other])*31+in.b[other])*31 + in.b[256+other]
}

const rings = "__shared__ __align__(16) unsigned ring[2][256]; auto block = cg::this_thread_block(); const unsigned t = i % 256; "

func copyTable(in inputs) table {
	return table{name: "copies", setup: rings, rows: []row{
		{"staged(cuda::make_pipeline(), true, true, ring, in, t, t)", func(i int) uint32 { return in.staged(i % 256) }},
		{"(block.sync(), cg::memcpy_async(block, ring[0], in + 3, 1024), cg::wait(block), ring[0][255 - t])", func(i int) uint32 { return in.a[258-i%256] }},
		{"(cg::memcpy_async(block, (char *)ring[1], 1024, (const char *)in + 1, 301), cg::wait(block), ((unsigned char *)ring[1])[300 - t])", func(i int) uint32 {
			return uint32(in.bytes()[301-i%256])
		}},
		{"(block.sync(), __pipeline_memcpy_async(ring[0] + 2 * t, in + 2 * t, 8, 5), __pipeline_commit(), __pipeline_commit(), __pipeline_wait_prior(1), ring[t / 128][2 * t % 256] + ring[t / 128][2 * t % 256 + 1])", func(i int) uint32 {
			return in.a[i%256*2] & 0xFFFFFF
		}},
	}}
}

func barrierTable(in inputs) table {
	return table{
		name: "barriers",
		setup: rings + `__shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> both, split;
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ cuda::barrier<cuda::thread_scope_block, CountPhases> counting;
  if (t == 0) init(&bar, 256), init(&counting, 256, CountPhases{memory + blockIdx.y});
  block.sync();`,
		rows: []row{
			{"(cuda::memcpy_async(block, ring[0], in + 4, cuda::aligned_size_t<16>(1024), bar), bar.arrive_and_wait(), ring[0][255 - t])", func(i int) uint32 { return in.a[259-i%256] }},
			{"(ring[1][t] = b, bar.wait(bar.arrive()), ring[1][255 - t])", func(i int) uint32 { return in.b[i^255] }},
			{"(counting.arrive_and_wait(), t < 64 ? (counting.arrive_and_drop(), 0) : (counting.arrive_and_wait(), counting.arrive_and_wait(), memory[blockIdx.y]))", func(i int) uint32 {
				return 3 * oneIf(i%256 >= 64)
			}},
			{"staged(cuda::make_pipeline(block, &both), true, true, ring, in, t, 255 - t)", func(i int) uint32 { return in.staged(255 - i%256) }},
			{"staged(cuda::make_pipeline(block, &split, 128), t < 128, t >= 128, ring, in, t, 255 - t)", func(i int) uint32 { return in.staged(255-i%256) * oneIf(i%256 >= 128) }},
		},
	}
}

func orderedTable(in inputs) table {
	blocks := tiles(blockThreads)
	// Each row has a word of the block's, which is 0 at first.
	n := 0
	update := func(typeName, scope, code string) string {
		n++
		return fmt.Sprintf("({ cuda::atomic_ref<%s, cuda::thread_scope_%s> x(*(%[1]s *)(memory + 64 * blockIdx.y + 2 * %[3]d)); %s; __syncthreads(); x.load(); })", typeName, scope, n, code)
	}
	return table{name: "ordered", setup: "auto warp = cg::tiled_partition<32>(cg::this_thread_block());", rows: []row{
		{update("unsigned", "device", "x += a"), blocks.reduce(in.a, plus)},
		{"-" + update("int", "system", "x.fetch_sub(a, cuda::memory_order_release)"), blocks.reduce(in.a, plus)},
		{update("int", "block", "x.fetch_min(c, cuda::std::memory_order_relaxed)"), blocks.reduce(in.c, signedMin)},
		{update("u64", "device", "x ^= join(a, c)") + " >> 32", blocks.reduce(in.c, func(x, y uint32) uint32 { return x ^ y })},
		{update("float", "device", "x.fetch_add(0.5f)"), func(int) uint32 { return blockThreads / 2 }},
		{update("unsigned", "device", "for (unsigned old = x; !x.compare_exchange_weak(old, old + b);) {}"), blocks.reduce(in.b, plus)},
		{update("unsigned", "device", "if (i % 256 == 255) x.store(7, cuda::memory_order_release); if (i % 256 < 64) x.wait(0)"), func(int) uint32 { return 7 }},
		{update("unsigned", "block", "cg::reduce_update_async(warp, x, a, cg::plus<unsigned>())"), blocks.reduce(in.a, plus)},
		{update("unsigned", "block", "memory[1024 + blockIdx.y * 256 + cg::exclusive_scan_update(warp, x, 1u)] = 3") + " + memory[1024 + i]", func(int) uint32 { return blockThreads + 3 }},
	}}
}

// The kernels' helpers for those of CUDA's headers that HIP lacks.
#include <cuda_bf16.h>
#include <mma.h>

#include <algorithm> // which takes names of built-in traits for its own
#include <cooperative_groups/memcpy_async.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#include "harness.h"

using namespace nvcuda::wmma;

// Each warp works out A * B + C from small numbers of `in`, and each lane digests a part of the result.
// A stride has 16 more elements than it needs.
template <class T, class Stored, class Sum, int m, int n, int k, class LayoutA, class LayoutB, bool cByColumn>
__device__ unsigned product(const unsigned *in, unsigned *memory, unsigned i) {
  const unsigned lane = i % 32;
  const bool aByColumn = __is_same(LayoutA, col_major), bByColumn = __is_same(LayoutB, col_major);
  auto *a = (Stored *)(memory + i / 32 * 2048), *b = (Stored *)(memory + i / 32 * 2048 + 512);
  auto *c = (Sum *)(memory + i / 32 * 2048 + 1024);
  const int strideA = 16 + (aByColumn ? m : k), strideB = 16 + (bByColumn ? k : n), strideC = 16 + (cByColumn ? m : n);
  auto number = [=](int at) { return (float)(in[2 * THREADS + (at + i / 32) % THREADS] % 7) - (__is_same(T, unsigned char) ? 0 : 3); };
  auto place = [](int at, int columns, int stride, bool byColumn) { return byColumn ? at % columns * stride + at / columns : at / columns * stride + at % columns; };
  __syncwarp();
  for (int at = lane; at < m * k; at += 32) a[place(at, k, strideA, aByColumn)] = number(at);
  for (int at = lane; at < k * n; at += 32) b[place(at, n, strideB, bByColumn)] = number(at + 100);
  for (int at = lane; at < m * n; at += 32) c[place(at, n, strideC, cByColumn)] = number(at + 200);
  __syncwarp();

  fragment<matrix_a, m, n, k, T, LayoutA> left;
  fragment<matrix_b, m, n, k, T, LayoutB> right;
  fragment<accumulator, m, n, k, Sum> sums, twos;
  load_matrix_sync(left, a, strideA);
  load_matrix_sync(right, b, strideB);
  load_matrix_sync(sums, c, strideC, cByColumn ? mem_col_major : mem_row_major);
  mma_sync(sums, left, right, sums);
  fill_fragment(twos, 2.f);
  for (int e = 0; e < sums.num_elements; e++) sums.x[e] = sums.x[e] * twos.x[e];
  store_matrix_sync(c, sums, strideC, cByColumn ? mem_col_major : mem_row_major);
  __syncwarp();

  unsigned sum = 0;
  for (int at = lane; at < m * n; at += 32) sum = 31 * sum + (int)(float)c[place(at, n, strideC, cByColumn)];
  return sum;
}

// It sums a word of each quarter of the first 1,024, through a ring of two stages that each thread fills for another.
template <class Pipeline> __device__ unsigned staged(Pipeline &&pipe, bool produces, bool consumes, unsigned (*ring)[256], const unsigned *in, unsigned own, unsigned other) {
  unsigned sum = 0;
  for (int fetched = 0, used = 0; used < 4; used++) {
    for (; produces && fetched < 4 && fetched < used + 2; fetched++) {
      pipe.producer_acquire();
      cuda::memcpy_async(&ring[fetched % 2][own], in + 256 * fetched + own, cuda::aligned_size_t<4>(4), pipe);
      pipe.producer_commit();
    }
    if (consumes) {
      pipe.consumer_wait();
      sum = 31 * sum + ring[used % 2][other];
      pipe.consumer_release();
    }
  }
  return sum;
}

struct CountPhases {
  unsigned *count;
  __device__ void operator()() noexcept { ++*count; }
};

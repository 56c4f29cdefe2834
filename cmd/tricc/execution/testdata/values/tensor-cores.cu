// Each way of multiplying matrices counts the elements that differ from a loop's.
// build: -march=sm_80 --device-headers=prelude
// releases: 22
// items: 32
// run: 3 -> 0 0 512
typedef _Float16 F16;

extern "C" __global__ void k(const int *in, int *out) {
  alignas(32) __shared__ F16 a[16][24], b[16][16];
  alignas(32) __shared__ float product[16][16];
  int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) a[i / 16][i % 16] = i * in[0] % 23 - 9, b[i / 16][i % 16] = i * i % 19 - 7;
  if (lane < 3) out[lane] = 0;
  __syncthreads();
  auto check = [&](int way, int row, int column, float got) {
    for (int k = 0; k < 16; k++) got -= float(a[row][k]) * float(b[k][column]);
    atomicAdd(out + way, got != 1);
    atomicAdd(out + 2, 1);
  };

  int fa[8], fb[8];
  float c[8] = {1, 1, 1, 1, 1, 1, 1, 1};
  __hmma_m16n16k16_ld_a(fa, (const int *)a, 24, 0);
  __hmma_m16n16k16_ld_b(fb, (const int *)b, 16, 0);
  __hmma_m16n16k16_mma_f32f32(c, fa, fb, c, 0, 0);
  __hmma_m16n16k16_st_c_f32(product[0], c, 16, 1);
  __syncthreads();
  for (int i = lane; i < 256; i += 32) check(0, i % 16, i / 16, product[i / 16][i % 16]);

  asm("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(fa[0]), "=r"(fa[1]), "=r"(fa[2]), "=r"(fa[3]) : "l"(&a[lane % 16][lane / 16 * 8]) : "memory");
  for (int left = 0; left < 16; left += 8) {
    asm("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];" : "=r"(fb[0]), "=r"(fb[1]) : "l"(&b[lane % 16][left]) : "memory");
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %10, %10, %10};"
        : "=f"(c[0]), "=f"(c[1]), "=f"(c[2]), "=f"(c[3])
        : "r"(fa[0]), "r"(fa[1]), "r"(fa[2]), "r"(fa[3]), "r"(fb[0]), "r"(fb[1]), "f"(1.f));
    for (int i = 0; i < 4; i++) check(1, lane / 4 + i / 2 * 8, left + lane % 4 * 2 + i % 2, c[i]);
  }
}

// Kernels as they are commonly written, with no pragma unless it says so.
#define KERNEL extern "C" __global__ void

KERNEL saxpy(float *__restrict__ y, const float *__restrict__ x, float a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += a * x[i];
}

KERNEL copy4(float4 *out, const float4 *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __ldg(in + i);
}

KERNEL product_shared(const float *a, const float *b, float *c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int at = 0; at < n; at += 16) {
    left[y][x] = a[row * n + at + x];
    right[y][x] = b[(at + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

template <int N> __device__ void addOuter(float (&sum)[N][N], const float *column, const float *row) {
  float u[N], v[N];
  for (int i = 0; i < N; i++) u[i] = column[i];
  for (int j = 0; j < N; j++) v[j] = row[j];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) sum[i][j] += u[i] * v[j];
}

// Each of 16 x 16 threads has N x N sums.
template <int N> __device__ void product(const float *a, const float *b, float *c, int n) {
  constexpr int side = 16 * N, depth = 8;
  __shared__ float left[depth][side], right[depth][side];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  float sum[N][N] = {};
  for (int at = 0; at < n; at += depth) {
    for (int first = 0; first < depth * side; first += 256) {
      unsigned k = (first + threadIdx.x) / side, i = (first + threadIdx.x) % side;
      left[k][i] = a[(at + k) * n + blockIdx.y * side + i];
      right[k][i] = b[(at + k) * n + blockIdx.x * side + i];
    }
    __syncthreads();
    for (int k = 0; k < depth; k++) addOuter(sum, &left[k][y * N], &right[k][x * N]);
    __syncthreads();
  }
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) c[(blockIdx.y * side + y * N + i) * n + blockIdx.x * side + x * N + j] += sum[i][j];
}
KERNEL product_4x4(const float *a, const float *b, float *c, int n) { product<4>(a, b, c, n); }
KERNEL product_8x8(const float *a, const float *b, float *c, int n) { product<8>(a, b, c, n); }

KERNEL reduce(const float *__restrict__ in, float *total, int n) {
  __shared__ float ofWarp[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = threadIdx.x < blockDim.x / 32 ? ofWarp[threadIdx.x] : 0;
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

KERNEL scan(int *data) {
  __shared__ int sums[2][256];
  int t = threadIdx.x, from = 0;
  sums[0][t] = data[blockIdx.x * 256 + t];
  for (int d = 1; d < 256; d *= 2, from ^= 1) {
    __syncthreads();
    sums[from ^ 1][t] = sums[from][t] + (t >= d ? sums[from][t - d] : 0);
  }
  data[blockIdx.x * 256 + t] = sums[from][t];
}

KERNEL transpose(float *__restrict__ out, const float *__restrict__ in, int n) {
  __shared__ float tile[32][33];
  for (int y = 0; y < 32; y += 8) tile[threadIdx.y + y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y + y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int y = 0; y < 32; y += 8) out[(blockIdx.x * 32 + threadIdx.y + y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + y];
}

struct Filter {
  float weights[5][5];
  int width, height;
};
KERNEL stencil(float *__restrict__ out, const float *__restrict__ in, Filter f) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= f.width || y >= f.height) return;
  float sum = 0;
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++) sum += f.weights[i][j] * in[min(max(y + i - 2, 0), f.height - 1) * f.width + min(max(x + j - 2, 0), f.width - 1)];
  out[y * f.width + x] = sum;
}

KERNEL median(float *__restrict__ out, const float *__restrict__ in, int n) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  float v[9];
  for (int i = 0; i < 9; i++) v[i] = in[at + i / 3 * n + i % 3];
  for (int i = 0; i < 5; i++)
    for (int j = i + 1; j < 9; j++) {
      float least = fminf(v[i], v[j]);
      v[j] = fmaxf(v[i], v[j]);
      v[i] = least;
    }
  out[at] = v[4];
}

// The pointers come in a struct, and one is chosen at run time.
struct Batch {
  const float *in[8];
  float *out;
  int n;
};
__device__ float element(const Batch &batch, int which, int i) { return batch.in[which][i]; }
KERNEL gather(Batch batch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < batch.n) batch.out[blockIdx.y * batch.n + i] = element(batch, blockIdx.y, i);
}

KERNEL histogram(unsigned *counts, const unsigned char *__restrict__ in, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

KERNEL sparse(float *__restrict__ y, const int *__restrict__ starts, const int *__restrict__ columns, const float *__restrict__ values,
              const float *__restrict__ x) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

KERNEL bodies(float4 *forces, const float4 *places, int n) {
  extern __shared__ float4 near[];
  float4 self = places[blockIdx.x * blockDim.x + threadIdx.x], force = {};
  for (int first = 0; first < n; first += blockDim.x) {
    near[threadIdx.x] = places[first + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (int i = 0; i < blockDim.x; i++) {
      float x = near[i].x - self.x, y = near[i].y - self.y, z = near[i].z - self.z;
      float r = rsqrtf(x * x + y * y + z * z + 1e-6f), pull = near[i].w * r * r * r;
      force.x += x * pull, force.y += y * pull, force.z += z * pull;
    }
    __syncthreads();
  }
  forces[blockIdx.x * blockDim.x + threadIdx.x] = force;
}

// Sixteen words are mixed in a window that slides, as hash functions do.
KERNEL mix(unsigned *out, const unsigned *in) {
  unsigned w[16], h = threadIdx.x;
  for (int i = 0; i < 16; i++) w[i] = in[i * blockDim.x + threadIdx.x];
  for (int round = 0; round < 48; round++) {
    unsigned next = w[round % 16] ^ w[(round + 3) % 16] + w[(round + 11) % 16];
    w[round % 16] = next << 5 | next >> 27;
    h = (h << 9 | h >> 23) + (h & next) + round;
  }
  out[threadIdx.x] = h;
}

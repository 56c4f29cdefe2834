package emulator

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each has the call, the types of a factor's and of the sum's fragment, the first term that a lane has, and the row of item n.
var products = []struct {
	on, call, factor, sum string
	size, depth           int
	first, row            string
}{
	{cdna, "__builtin_amdgcn_mfma_f32_32x32x2f32(a.x, b.x, c, 0, 0, 0)", "float, 1", "float, 16", 32, 2, "band", "n / 4 * 8 + band * 4 + n % 4"},
	{cdna, "__builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)", "half, 4", "float, 4", 16, 16, "band * 4", "band * 4 + n"},
	{cdna, "__builtin_amdgcn_mfma_f64_16x16x4f64(a.x, b.x, c, 0, 0, 0)", "double, 1", "double, 4", 16, 4, "band", "n * 4 + band"},
	{cdna, "__builtin_amdgcn_mfma_f32_32x32x8bf16_1k(BFLOATS(a), BFLOATS(b), c, 0, 0, 0)", "float, 4", "float, 16", 32, 8, "band * 4", "n / 4 * 8 + band * 4 + n % 4"},
	{"gfx90a", "__builtin_amdgcn_mfma_i32_16x16x16i8(AS(int, a), AS(int, b), c, 0, 0, 0)", "char, 4", "int, 4", 16, 16, "band * 4", "band * 4 + n"},
	{"gfx942", "__builtin_amdgcn_mfma_i32_16x16x32_i8(AS(long, a), AS(long, b), c, 0, 0, 0)", "char, 8", "int, 4", 16, 32, "band * 8", "band * 4 + n"},
	{"gfx1100-32", "__builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c)", "half, 16", "float, 8", 16, 16, "0", "n * 2 + band"},
	{"gfx1100-32", "AS(half16, __builtin_amdgcn_wmma_f16_16x16x16_f16_w32(a, b, c.s0011223344556677, true)).odd", "half, 16", "half, 8", 16, 16, "0", "n * 2 + band"},
	{"gfx1100-64", "__builtin_amdgcn_wmma_i32_16x16x16_iu8_w64(true, AS(int4, a), true, AS(int4, b), c, false)", "char, 16", "int, 4", 16, 16, "0", "n * 4 + band"},
}

// The buffer has A, B and C, each with 32 rows of 32.
const matrixHelpers = `
	#pragma OPENCL EXTENSION cl_khr_fp16 : enable
	#define AS(type, x) __builtin_astype(x, type)
	#define BFLOATS(x) AS(short8, x).odd
	#define VECTOR(type, length) type __attribute__((ext_vector_type(length)))
	#define EACH(v) _Pragma("unroll") for (int n = 0; n < __builtin_vectorelements(v); n++)
	#define KERNEL(name, factor, sum, size, first, row, call) kernel void name(global int (*x)[32][32]) { \
		typedef factor Factor; \
		typedef sum Sum; \
		int band = ID / size, own = ID % size; \
		Factor a, b; \
		Sum c; \
		EACH(a) a[n] = x[0][own][first + n], b[n] = x[1][first + n][own]; \
		EACH(c) c[n] = x[2][row][own]; \
		c = call; \
		EACH(c) x[2][row][own] = c[n]; \
	}
`

func TestMatrixProducts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	in := make([][32][32]int32, 3)
	for n := range 3 * 32 * 32 {
		in[n/1024][n/32%32][n%32] = random.Int32N(19) - 9
	}
	onEachMachine(t, func(t *testing.T, m machine) {
		t.Helper()
		var kernels strings.Builder
		for n, p := range products {
			if m.is(p.on) {
				fmt.Fprintf(&kernels, "KERNEL(k%d, VECTOR(%s), VECTOR(%s), %d, %s, %s, %s)\n", n, p.factor, p.sum, p.size, p.first, p.row, p.call)
			}
		}
		module := m.load(t, matrixHelpers+kernels.String())
		for n, p := range products {
			if !m.is(p.on) {
				continue
			}
			want := in[2]
			for at := range p.size * p.size {
				for k, i, j := 0, at/p.size, at%p.size; k < p.depth; k++ {
					want[i][j] += in[0][i][k] * in[1][k][j]
				}
			}
			if got := run(t, module, fmt.Sprint("k", n), m.lanes, in)[2]; got != want {
				t.Errorf("%s: the first rows are %v, want %v", p.call, got[:2], want[:2])
			}
		}
	})
}

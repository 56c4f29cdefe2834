package execution

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// requireRightSource runs a sample that is too large to keep as a file.
func requireRightSource(t *testing.T, name, text string, releases ...int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	readSamples(t, path, releases)[0].requireRight(t)
}

// TestLargeTables reads tables that are too long for one instruction of SPIR-V, at their ends and around each seam.
func TestLargeTables(t *testing.T) {
	t.Parallel()
	const rows, rowSize = 5000, 32
	random := rand.New(rand.NewPCG(1, 2))
	var table, text strings.Builder
	var memory []byte
	for range rows {
		c, s, x, y, z, l := random.Uint32N(256), random.Uint32N(1<<16), random.Uint32(), random.Uint32(), random.Uint32(), random.Uint64()
		fmt.Fprintf(&table, "{%d, %d, %dul, {%du, %du, %du}},\n", c, s, l, x, y, z)
		for _, word := range []uint32{c | s<<16, 0, uint32(l), uint32(l >> 32), x, y, z, 0} {
			memory = binary.LittleEndian.AppendUint32(memory, word)
		}
	}
	for _, row := range []int{0, 1, 130000/rowSize - 1, 130000 / rowSize, 130000/rowSize + 1, rows - 1} {
		word := func(i int) uint32 { return binary.LittleEndian.Uint32(memory[row*rowSize+4*i:]) }
		fmt.Fprintln(&text, "// run:", row, "->", word(0)&0xFF, word(0)>>16, word(3), word(4), word(6), 11, 0, 22, 33, 'x')
	}
	fmt.Fprintf(&text, `// build: -cl-std=CL2.0
// build: -cl-std=CL2.0 -mcpu=gfx942
// build: -cl-std=CL2.0 -march=sm_80
// build: -cl-std=CL2.0 -O0 -o k.spv && -march=sm_80 k.spv
global const struct { uchar c; ushort s; ulong l; uint3 v; } table[] = {%s};
global const int sparse[3][20000] = {{11}, {0}, {22, 33}};
global const char text[70001] = "%s";
kernel void k(global const uint *in, global uint *out) {
  uint i = *in, zero = in[1];
  out[0] = table[i].c, out[1] = table[i].s, out[2] = table[i].l >> 32, out[3] = table[i].v.x, out[4] = table[i].v.z;
  out[5] = sparse[zero][0], out[6] = sparse[zero + 1][19999], out[7] = sparse[zero + 2][0], out[8] = sparse[zero + 2][1];
  out[9] = text[70000 + zero];
}`, &table, strings.Repeat("a", 70000)+"x")
	requireRightSource(t, "k.cl", text.String(), 22)
	// Only there do pointers have types, which then differ from the table's.
	requireRightSource(t, "k.cl", strings.ReplaceAll(text.String(), "build: -cl-std=CL2.0 -m", ""), 15)
}

// TestLargeSwitch has more cases than one OpSwitch holds.
func TestLargeSwitch(t *testing.T) {
	t.Parallel()
	const n = 17000
	var cases strings.Builder
	for i := range n {
		fmt.Fprintf(&cases, "i32 %d, label %%b%d\n", i, i/16000+i/16500)
	}
	requireRightSource(t, "k.ll", fmt.Sprintf(`; build: --target=spirv64 -O0
; run: 0 -> 10
; run: 16381 -> 11
; run: 16382 -> 11
; run: 16999 -> 12
; run: -2 -> 13
; run: -1 -> 13
; run: 17000 -> 13
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out) {
entry:
  %%v = load i32, ptr addrspace(1) %%in
  switch i32 %%v, label %%end [i32 -2, label %%end %s i32 -1, label %%end]
b0: br label %%end
b1: br label %%end
b2: br label %%end
end:
  %%r = phi i32 [10, %%b0], [11, %%b1], [12, %%b2], [13, %%entry], [13, %%entry], [13, %%entry]
  store i32 %%r, ptr addrspace(1) %%out
  ret void
}`, &cases), 22)
}

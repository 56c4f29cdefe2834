package codeobject

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

func run(t *testing.T, input string, command ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skip(err)
	}
	var messages bytes.Buffer
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Stdin, process.Stderr = strings.NewReader(input), &messages
	output, err := process.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", process, err, &messages)
	}
	return output
}

func compile(t *testing.T, source, options string) *Object {
	t.Helper()
	o, err := Read("object", run(t, source, strings.Fields("clang-22 --target=amdgcn-amd-amdhsa -nogpulib -c -o - -x cl "+options+" -")...))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func join(t *testing.T, objects ...*Object) error {
	t.Helper()
	command := []string{"llvm-objdump-22", "-d"}
	for _, o := range objects {
		command = append(command, filepath.Join(t.TempDir(), "object"))
		if err := os.WriteFile(command[len(command)-1], o.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	resolved, err := target.Resolve(target.Query{Triple: objects[0].Triple, Processor: objects[0].Processor})
	if err != nil {
		t.Fatal(err)
	}
	_, err = Join(objects, resolved, string(run(t, "", command...)))
	return err
}

const (
	caller = `void outer(global int *); kernel void k(global int *p) { outer(p); }`
	callee = `
		__attribute__((noinline)) static int inner(global int *p) {
			volatile int table[300];
			table[p[0]] = 1;
			__asm__ volatile("v_mov_b32 v53, 0\ns_mov_b32 s70, 0" ::: "v53", "s70");
			return table[p[1]];
		}
		__attribute__((noinline)) void outer(global int *p) {
			volatile int table[100];
			table[p[2]] = inner(p);
			p[0] = table[p[3]];
		}`
)

// TestJoinReservesAsLLVMDoes compares a kernel that calls another object with one that LLVM saw together with its callees.
func TestJoinReservesAsLLVMDoes(t *testing.T) {
	t.Parallel()
	ways := []string{"-mcpu=gfx803 -O0", "-mcpu=gfx90a", "-mcpu=gfx1030", "-mcpu=gfx1100 -mwavefrontsize64"}
	if os.Getenv("TRICC_TEST_SWEEP") == "full" {
		for _, p := range target.Processors(target.AMDGPU) {
			if p.MinLLVM <= 22 && p.MaxLLVM == 0 && HasDisassembler(p) {
				ways = append(ways, "-O0 -mcpu="+p.Name, "-O2 -mcpu="+p.Name)
			}
		}
	}
	for _, way := range ways {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			want, apart := compile(t, callee+caller, way).kernels[0], compile(t, caller, way)
			if err := join(t, apart, compile(t, callee, way+" -fstack-size-section")); err != nil {
				t.Fatal(err)
			}
			joined, err := Read("joined", apart.Data)
			if err != nil {
				t.Fatal(err)
			}
			got := joined.kernels[0]
			for _, c := range []struct {
				name  string
				field bitField
				slack int
			}{{"vector", vectorBlocks, 0}, {"accumulator", accumulatorOffset, 0}, {"scalar", scalarBlocks, 1}, {"stack", privateSize, 128}} {
				if extra := got.get(c.field) - want.get(c.field); extra < 0 || extra > c.slack {
					t.Errorf("%s: got %d, and LLVM has %d", c.name, got.get(c.field), want.get(c.field))
				}
			}
			if size := got.fields[".private_segment_fixed_size"].Number(); size != got.get(privateSize) {
				t.Errorf("the metadata has a stack of %d bytes, and the descriptor of %d", size, got.get(privateSize))
			}
		})
	}
}

// TestStoredAddressesCount has a kernel call one function by name, and another that it reads from memory.
func TestStoredAddressesCount(t *testing.T) {
	t.Parallel()
	const (
		kernel = `__attribute__((amdgpu_kernel)) `
		caller = `void light(void);` + kernel + `void k(void (**p)(void)) { light(); (*p)(); }`
		callee = `void light(void) {} __attribute__((noinline)) static void heavy(void) { __asm__ volatile("v_mov_b32 v49, 0" ::: "v49"); }`
	)
	for _, c := range []struct {
		use, options string
		counts       bool
	}{
		{`void (*table[])(void) = {heavy};`, "-mcpu=gfx906", true},
		{kernel + `void set(void (**p)(void)) { heavy(); *p = heavy; }`, "-mcpu=gfx906", true},
		{`void *choose(int n) { return n ? heavy : light; }`, "-mcpu=gfx1200", true},
		{kernel + `void own(int n) { while (n--) heavy(); }`, "-mcpu=gfx906 -g", false},
		{kernel + `void own(int *p) { heavy(); *p = *p > 3; }`, "-mcpu=gfx1200", false},
	} {
		options := c.options + " -x c -O2"
		apart := compile(t, caller, options)
		if err := join(t, apart, compile(t, callee+c.use, options)); err != nil {
			t.Fatal(err)
		}
		if got := apart.kernels[0].fields[".vgpr_count"].Number(); got >= 50 != c.counts {
			t.Errorf("%s: the kernel has %d vector registers", c.use, got)
		}
	}
}

func TestLargeWavesNeedProof(t *testing.T) {
	t.Parallel()
	const (
		large = "-mcpu=gfx1030 -mwavefrontsize64"
		masks = `void outer(global int *p) { int4 v = *(global int4 *)p; *p = (v.x > 3 ^ v.y < 9 ^ v.z == v.w) ? 5 : v.x; }`
		plain = `void outer(global int *p) { *p += 1; }`
	)
	for _, c := range []struct{ source, options, refusal string }{
		{masks, "-mcpu=gfx1030", "nothing records whether outer"},
		{masks + `__asm__(".set ` + WaveSymbol + `, 64");`, large, ""},
		{masks + `void other(global volatile int *p) { if (*p) *p = 1; }`, large, ""},
		{plain + `void other(global volatile int *p) { if (*p) *p = 1; }`, "-mcpu=gfx1030", "is not for its waves of 64"},
		{plain, "-mcpu=gfx1030", ""},
	} {
		err := join(t, compile(t, caller, large), compile(t, c.source, c.options))
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s with %s: %v", c.source, c.options, err)
		}
	}
}

func TestHeaderNamesEachProcessor(t *testing.T) {
	t.Parallel()
	for i, p := range target.Processors(target.AMDGPU) {
		if p.MinLLVM > 22 || p.MaxLLVM != 0 || i%8 != 0 && os.Getenv("TRICC_TEST_SWEEP") != "full" {
			continue
		}
		id := p.Name + map[bool]string{true: ":xnack-"}[p.HasXNACK]
		if got := compile(t, "", "-x assembler -mcpu="+id).Processor; got != id {
			t.Errorf("%s is read as %s", id, got)
		}
	}
	var named []string
	for machine := range uint32(256) {
		named = append(named, target.FromELFFlags(machine))
	}
	for _, p := range target.Processors(target.AMDGPU) {
		if !slices.Contains(named, p.Name) {
			t.Errorf("%s has no number", p.Name)
		}
	}
}

func TestDamageIsNoCrash(t *testing.T) {
	t.Parallel()
	first, second := compile(t, caller, "-mcpu=gfx90a"), compile(t, callee, "-mcpu=gfx90a -fstack-size-section")
	resolved, _ := target.Resolve(target.Query{Triple: first.Triple, Processor: first.Processor})
	random, joined := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var objects []*Object
		for _, whole := range []*Object{first, second} {
			data := slices.Clone(whole.Data)
			data[random.IntN(len(data))], data[len(data)-1-random.IntN(1200)] = byte(random.Int()), byte(random.Int())
			if o, err := Read("damaged", data); err == nil {
				objects = append(objects, o)
			}
		}
		if _, err := Join(objects, resolved, strings.Repeat("x:\tfile format elf64-amdgpu\n", len(objects))); err == nil {
			joined++
		}
	}
	if joined == 0 {
		t.Error("no object got as far as the end")
	}
}

func TestNeedsOf(t *testing.T) {
	t.Parallel()
	hsa := triples.Triple{Arch: triples.AMDGCN, Vendor: triples.AMD, OS: triples.AMDHSA}
	const states = `.amdgcn_target "amdgcn-amd-amdhsa--%s"`
	for text, want := range map[string]Needs{
		fmt.Sprintf("\t"+states+" ; all\r\n", "gfx9-generic:xnack+"):                     {Triple: hsa, Processor: "gfx9-generic:xnack+"},
		fmt.Sprintf("# if A\n"+states+"\n#endif\n.amdhsa_wavefront_size32 0;", "gfx906"): {WaveSize: 64},
		fmt.Sprintf(".ifdef A\n"+states+"\n.endif\n; "+states, "gfx906", "gfx908"):       {},
		".amdhsa_code_object_version 6\namdhsa.version: [1, 2]":                          {Version: 6},
		"amdhsa.version:\n  - 1\n  - 2\n":                                                {Version: 5},
	} {
		if got := NeedsOf(text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

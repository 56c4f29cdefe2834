package emulator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A machine is a processor with a size of wave.
type machine struct {
	processor string
	lanes     int
}

var machines = []machine{{"gfx90a", 64}, {"gfx942", 64}, {"gfx1100", 32}, {"gfx1100", 64}}

func (m machine) String() string { return fmt.Sprint(m.processor, "-", m.lanes) }

func (m machine) is(prefix string) bool { return strings.HasPrefix(m.String(), prefix) }

func onEachMachine(t *testing.T, test func(*testing.T, machine)) {
	t.Helper()
	for _, m := range machines {
		t.Run(m.String(), func(t *testing.T) {
			t.Parallel()
			test(t, m)
		})
	}
}

// load compiles LLVM IR, or OpenCL C with no library, in which ID is the global id if groups have 64 work-items.
func (m machine) load(tb testing.TB, source string, options ...string) runner.Module {
	tb.Helper()
	for _, tool := range []string{"clang-22", "llvm-objdump-22"} {
		if _, err := exec.LookPath(tool); err != nil {
			tb.Skip(err)
		}
	}
	if m.lanes == 64 {
		options = append(options, "-mwavefrontsize64")
	}
	path, language := filepath.Join(tb.TempDir(), "k.hsaco"), choose(strings.Contains(source, "target triple"), "ir", "cl")
	clang := exec.CommandContext(tb.Context(), "clang-22", slices.Concat([]string{
		"--target=amdgcn-amd-amdhsa", "-mcpu=" + m.processor, "-nogpulib", "-O2", "-w", "-x", language, "-", "-o", path,
		"-DID=(64 * __builtin_amdgcn_workgroup_id_x() + __builtin_amdgcn_workitem_id_x())",
	}, options)...)
	clang.Stdin = strings.NewReader(source)
	if output, err := clang.CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, output)
	}
	artifact, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	module, err := Runner{Disassembler: "llvm-objdump-22"}.Load(tb.Context(), runner.Program{Artifact: artifact})
	if err != nil {
		tb.Fatal(err)
	}
	return module
}

func launchOf(kernel string, items int, args ...runner.Arg) runner.Launch {
	return runner.Launch{Kernel: kernel, Range: runner.Range{Global: []int{items}, Local: []int{min(items, 64)}}, Args: args}
}

// run returns what a kernel leaves in its one buffer.
func run[T any](tb testing.TB, module runner.Module, kernel string, items int, data []T) []T {
	tb.Helper()
	result, err := module.Launch(tb.Context(), launchOf(kernel, items, runner.Buffer(runner.Bytes(data))))
	if err != nil {
		tb.Fatal(err)
	}
	return runner.Elements[T](result.Memory[0])
}

// The compiler's sequences for a division must give the nearest quotient, also where they have to scale.
func TestDivision(t *testing.T) {
	t.Parallel()
	const items = 1 << 15
	module := machines[2].load(t, `
		kernel void floats(global float2 *x) { x[ID].x /= x[ID].y; }
		kernel void doubles(global double2 *x) { x[ID].x /= x[ID].y; }`, "-cl-fp32-correctly-rounded-divide-sqrt")
	random := rand.New(rand.NewPCG(1, 2))
	operand := func(f format) float64 {
		most := f.infinity() >> f.fractionBits()
		exponent := []uint64{random.Uint64N(most), random.Uint64N(3), most - random.Uint64N(4), most/2 + random.Uint64N(60) - 30, random.Uint64N(60)}[random.IntN(5)]
		fraction := []uint64{0, 1<<64 - 1, random.Uint64(), random.Uint64(), 1 << random.IntN(52)}[random.IntN(5)]
		return f.value(f.sign()*random.Uint64N(2) | exponent<<f.fractionBits() | fraction&(f.smallestNormal()-1))
	}
	checkQuotients(t, module, "floats", items, func() float32 { return float32(operand(f32)) })
	checkQuotients(t, module, "doubles", items, func() float64 { return operand(f64) })
}

func checkQuotients[F float32 | float64](t *testing.T, module runner.Module, kernel string, items int, operand func() F) {
	t.Helper()
	in := make([]F, 2*items)
	for n := range in {
		in[n] = operand()
	}
	out := run(t, module, kernel, items, in)
	for n := 0; n < len(in); n += 2 {
		got, want := float64(out[n]), float64(in[n]/in[n+1])
		if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
			t.Fatalf("%s: %x / %x gives %x, want %x", kernel, in[n], in[n+1], got, want)
		}
	}
}

const wholeKernels = `
	// Lanes with different indexes take turns in a loop.
	kernel void indexes(global uint *x) {
		uint16 v = *(global uint16 *)x;
		v[x[ID] % 16] = 7;
		x[64 + ID] = v[x[ID] / 16 % 16];
	}

	// The first wave waits for the last, with no barrier.
	kernel void waits(volatile global uint *x) {
		uint id = __builtin_amdgcn_workitem_id_x();
		if (id == 0) {
			while (!x[0]) {}
			x[1] = x[0];
		}
		if (id == 255) x[0] = 5;
	}

	kernel void hangs(volatile global uint *x) {
		while (ID == 70) x[0] = 1;
	}`

func TestWholeKernels(t *testing.T) {
	t.Parallel()
	onEachMachine(t, func(t *testing.T, m machine) {
		t.Helper()
		module := m.load(t, wholeKernels)
		in := make([]uint32, 128)
		for n := range 64 {
			in[n] = uint32(n+1) * 0x9e3779b1 >> 8
		}
		for n, got := range run(t, module, "indexes", 64, in)[64:] {
			if want := choose(in[n]%16 == in[n]/16%16, 7, in[in[n]/16%16]); got != want {
				t.Errorf("work-item %d finds the element %d, want %d", n, got, want)
			}
		}

		waits := launchOf("waits", 256, make(runner.Buffer, 8))
		waits.Range.Local[0] = 256
		if result, err := module.Launch(t.Context(), waits); err != nil || result.Memory[0][4] != 5 {
			t.Errorf("the wave that waits leaves %v: %v", result.Memory, err)
		}

		_, err := module.Launch(&impatient{t.Context(), 20}, launchOf("hangs", 128, make(runner.Buffer, 4)))
		if f, ok := errors.AsType[*runner.Fault](err); !ok || f.Kind != runner.Stopped || !slices.Equal(f.WorkItem, []int{70}) {
			t.Errorf("a kernel that hangs gives %v", err)
		}
	})
}

// An impatient context ends when it has been asked so many times.
type impatient struct {
	context.Context //nolint:containedctx // It is one.
	patience        int
}

func (c *impatient) Err() error {
	if c.patience--; c.patience < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestImagesThatTheProcessorCannotHave(t *testing.T) {
	t.Parallel()
	for m, width := range map[machine]int{{"gfx942", 64}: 1, {"gfx90a", 64}: 1<<14 + 1} {
		image := runner.Image{Shape: runner.Image1D, Size: []int{width}, Channel: runner.Unorm8, Pixels: make([]byte, 4*width)}
		if _, err := m.load(t, "kernel void k(image1d_t image) {}").Launch(t.Context(), launchOf("k", 1, image)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s with a width of %d: %v", m, width, err)
		}
	}
}

func TestDynamicLocalMemory(t *testing.T) {
	t.Parallel()
	module := machines[2].load(t, `
		target triple = "amdgcn-amd-amdhsa"
		@fixed = addrspace(3) global [3 x i8] poison
		@dynamic = external addrspace(3) global [0 x i32], align 16
		define amdgpu_kernel void @k(ptr addrspace(1) %out) {
			%last = getelementptr i32, ptr addrspace(3) @dynamic, i32 9
			store volatile i32 7, ptr addrspace(3) %last
			store volatile i8 1, ptr addrspace(3) @fixed
			%value = load volatile i32, ptr addrspace(3) %last
			store i32 %value, ptr addrspace(1) %out
			ret void
		}`)
	for size, fits := range map[int]bool{40: true, 39: false, 0: false, -1: false, 64 << 10: false, 1<<32 + 40: false} {
		launch := launchOf("k", 1, make(runner.Buffer, 4))
		launch.DynamicLocal = size
		if result, err := module.Launch(t.Context(), launch); (err == nil) != fits || fits && result.Memory[0][0] != 7 {
			t.Errorf("with %d bytes: %v, %v", size, result.Memory, err)
		}
	}
}

package execution

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/half"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

const (
	forEveryExtension  = "-cl-std=CL3.0 "
	forOwnInstructions = "-cl-ext=+cl_intel_subgroups,+cl_khr_subgroup_rotate,+cl_khr_integer_dot_product,+cl_khr_extended_bit_ops,+cl_ext_float_atomics "
	assemblePTX        = "$tools/cuda/bin/ptxas -O0 -arch=sm_90 k.ptx -o k.cubin"
	withROCm           = " --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode "
)

// An extensionWay builds k.cl, and gives it to a device with waves of some size.
type extensionWay struct {
	name   string
	device func(*testing.T) device
	wave   int
	steps  []string
	// has picks the cases that the device can run, if not all.
	has *regexp.Regexp
}

func extensionWays(full bool) []extensionWay {
	const source, toSPIRV = forEveryExtension + "k.cl ", "tricc --target=spirv64 " + forEveryExtension + "k.cl "
	// PoCL has no halves, and of the functions for only some work-items has just a few, which all must call.
	inPoCL := regexp.MustCompile(`^(id |dot|bit|after_b|WORD\(sub_group_ballot|intel_sub_group_block|(intel_)?sub_group_(shuffle|shuffle_xor|rotate|clustered_rotate)\(\((u?int|float)|intel_sub_group_shuffle_(up|down)\(\((u?int|float))`)
	ways := []extensionWay{
		{"pocl", openCL, 0, []string{toSPIRV + "-o k.spv"}, inPoCL},
		{"amd-rocm", emulated, 64, []string{"tricc -mcpu=gfx942" + withROCm + source + "-o k.hsaco"}, nil},
		{"amd-from-spirv", emulated, 32, []string{toSPIRV + forOwnInstructions + "-o in.spv", "tricc -mcpu=gfx1100 --device-libs=libclc in.spv -o k.hsaco"}, nil},
		{"ptx", nvidia, 32, []string{"tricc -march=sm_80 " + source + "-o k.ptx", assemblePTX}, nil},
		{"vulkan64", eightLanes, 8, []string{forVulkan64 + "-cl-ext=+cl_khr_kernel_clock,+cl_khr_integer_dot_product " + source + "-o k.spv"}, nil},
	}
	if !full {
		return ways
	}
	return append(ways, []extensionWay{
		{"ptx-from-spirv", nvidia, 32, []string{toSPIRV + "-O0 -o in.spv", "tricc -march=sm_80 in.spv -o k.ptx", assemblePTX}, nil},
		{"ptx-O0", nvidia, 32, []string{withClang23 + "-march=sm_90 -O0 -g " + source + "-o k.ptx", assemblePTX}, nil},
		// Before sm_70 the processor joins lanes again after a loop, and the interpreter does not.
		{"ptx-clang15", nvidia, 32, []string{withRelease(15) + "-march=sm_50 " + source + "-o k.ptx", assemblePTX}, regexp.MustCompile(`^[^r]`)},
		{"amd-clang15", emulated, 64, []string{withRelease(15) + "-mcpu=gfx90a --device-libs=libclc " + source + "-o k.hsaco"}, nil},
		{"amd-clang19", emulated, 32, []string{withRelease(19) + "-mcpu=gfx1100 --device-libs=libclc " + source + "-o k.hsaco"}, nil},
		{"vulkan32-clang15", eightLanes, 8, []string{withRelease(15) + strings.TrimPrefix(forVulkan32, "tricc ") + "-O0 " + source + "-o k.spv"}, nil},
		{"vulkan64-from-spirv", eightLanes, 8, []string{toSPIRV + forOwnInstructions + "-o in.spv", forVulkan64 + "in.spv -o k.spv"}, nil},
		{"amd-wide", emulated, 64, []string{withClang23 + "-mcpu=gfx1100 -mwavefrontsize64 --device-libs=libclc " + source + "-o k.hsaco"}, nil},
	}...)
}

// eightLanes is lavapipe, and no GPU in its place.
func eightLanes(t *testing.T) device {
	t.Helper()
	skipForGPU(t)
	return vulkanDevice(t)
}

func (w extensionWay) load(t *testing.T, source string) runner.Module {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "k.cl"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	artifact := regexp.MustCompile(`-o (k\.\w+)`).FindStringSubmatch(strings.Join(w.steps, " "))[1]
	return build{steps: w.steps, files: filesIn(t, folder), artifact: artifact, quiet: true}.load(t, w.device(t))
}

const narrowSize, mostItems = 8, 256

// laneProgram has two kernels that share all their code, of which one requires a size of sub-group.
func laneProgram(cases []laneCase) string {
	var forAll, forSome strings.Builder
	for i, c := range cases {
		fmt.Fprintf(choose(c.forSome, &forSome, &forAll), choose(c.isFloat, "out[%d] = as_long((double)(%s));\n", "out[%d] = %s;\n"), i, c.text)
	}
	return fmt.Sprintf(`#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define WORD(mask) word(mask)
#define MASK(r) as_uint4((ulong2)(r, -1))
#define OFFSET(n) (r & 3 ? (uchar)(r >> 40) %% (n + 1u) : 0)
static ulong word(uint4 mask) { return as_ulong2(mask).lo + as_ulong2(mask).hi; }
static local ulong *own(local ulong *shared) { return shared + get_sub_group_id() * get_max_sub_group_size(); }
__attribute__((noinline)) ulong rounds(int count) {
  ulong sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 100 + sub_group_non_uniform_reduce_add(1);
  return sum;
}
ulong after_barrier(ulong r, local ulong *shared) {
  own(shared)[get_sub_group_local_id()] = r;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  r = own(shared)[get_sub_group_size() - 1 - get_sub_group_local_id()];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  return r;
}
uint after_block_write(ulong r, local ulong *shared) {
  local uint *block = (local uint *)own(shared);
  intel_sub_group_block_write2(block, as_uint2(r));
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  uint both = block[get_max_sub_group_size()] ^ block[get_sub_group_local_id()];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  return both;
}
static void compute(const global ulong *all, global long *out, local ulong *shared) {
  ulong r = all[get_local_linear_id()];
  uint id = get_sub_group_local_id(), size = get_max_sub_group_size();
  out += get_local_linear_id() * %d;
%s
  if (SKIPS(r)) return;
%s}
kernel void open(const global ulong *all, global long *out) { local ulong shared[128]; compute(all, out, shared); }
__attribute__((intel_reqd_sub_group_size(%d)))
kernel void narrow(const global ulong *all, global long *out) { local ulong shared[128]; compute(all, out, shared); }
`, len(cases), &forAll, &forSome, narrowSize)
}

// TestExtensions compares the functions on sub-groups, bits and bytes with plain Go. The ways share them out.
func TestExtensions(t *testing.T) {
	t.Parallel()
	settings := readSettings(t)
	for turn, w := range extensionWays(settings.full) {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(settings.seed, uint64(turn)))
			sample := func(cases []laneCase, count int) []laneCase {
				cases = slices.DeleteFunc(cases, func(c laneCase) bool { return w.has != nil && !w.has.MatchString(c.text) })
				slices.SortStableFunc(cases, func(a, b laneCase) int { return strings.Compare(a.text, b.text) })
				random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
				return cases[:min(len(cases), choose(settings.full, len(cases), count))]
			}
			cases := slices.Concat(sample(wordCases(), 40), sample(scanCases(), 16), sample(moveCases(), 16), sample(bitCases(), 24))
			for batch := range slices.Chunk(cases, 100) {
				skips := "#define SKIPS(r) " + choose(w.wave == 0, "0\n", "(r >> 63)\n")
				module := w.load(t, skips+laneProgram(batch))
				if w.wave == 0 {
					checkLanes(t, module, "narrow", batch, []int{24}, narrowSize, true, random)
					continue
				}
				for _, local := range [][]int{{25, 3}, {24}} {
					checkLanes(t, module, "open", batch, local, min(w.wave, volume(local)), false, random)
					checkLanes(t, module, "narrow", batch, local, narrowSize, false, random)
				}
			}
		})
	}
}

func volume(sides []int) int { return sides[0] * choose(len(sides) > 1, sides[len(sides)-1], 1) }

func checkLanes(t *testing.T, module runner.Module, kernel string, cases []laneCase, local []int, size int, allCall bool, random *rand.Rand) {
	t.Helper()
	items, all := volume(local), make([]uint64, mostItems)
	for i := range all {
		all[i] = random.Uint64() &^ (truth(allCall || random.IntN(3) == 0) << 63)
	}
	result, err := module.Launch(t.Context(), runner.Launch{
		Kernel: kernel, Range: runner.Range{Global: local, Local: local},
		Args: []runner.Arg{runner.Buffer(runner.Bytes(all)), make(runner.Buffer, 8*items*len(cases))},
	})
	if err != nil {
		t.Fatalf("%s of %v: %v", kernel, local, err)
	}
	out := runner.Elements[uint64](result.Memory[1])
	for i, c := range cases {
		for item := range items {
			v := laneView{id: item % size, maxSize: size, group: item / size, groups: (items + size - 1) / size, all: all}
			v.inputs = all[item-v.id : min(item-v.id+size, items)]
			for _, r := range v.inputs {
				v.calls = append(v.calls, !c.forSome || r>>63 == 0)
			}
			if want, isDefined := c.want(v); v.calls[v.id] && isDefined && out[item*len(cases)+i] != want {
				t.Errorf("%s of %v, work-item %d: %s = %#x, want %#x", kernel, local, item, c.text, out[item*len(cases)+i], want)
				break
			}
		}
	}
}

const floatAtomicsSource = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define UPDATES(T) \
kernel void update_##T(global atomic_##T *g, global T *seen) { \
  local atomic_##T shared[2]; \
  int i = get_local_id(0); \
  if (i < 2) atomic_store(shared + i, 5); \
  barrier(CLK_LOCAL_MEM_FENCE); \
  seen[i] = atomic_fetch_add_explicit(g, 1, memory_order_relaxed); \
  atomic_fetch_sub(g + 1, i % 8); \
  atomic_fetch_min_explicit(g + 2, i == 3 ? NAN : -i, memory_order_acq_rel, memory_scope_work_group); \
  atomic_fetch_max_explicit((atomic_##T *)g + 3, -1 - i, i & 1 ? memory_order_acquire : memory_order_release, memory_scope_all_devices); \
  atomic_fetch_add_explicit(shared + 1, 0.5f, memory_order_relaxed, memory_scope_work_group); \
  barrier(CLK_LOCAL_MEM_FENCE); \
  if (i == 0) atomic_store(g + 4, atomic_exchange(g + 5, atomic_load(shared + 1) + atomic_load(shared))); \
}
UPDATES(float) UPDATES(double)
#if HALVES
UPDATES(half)
#endif
#if defined(cl_khr_kernel_clock)
kernel void clocks(global ulong *out) {
  out[0] = clock_read_device(), out[2] = as_ulong(clock_read_hilo_sub_group());
  out[1] = as_ulong(clock_read_hilo_device()), out[3] = clock_read_sub_group();
}
#endif
`

func TestFloatAtomicsAndClocks(t *testing.T) {
	t.Parallel()
	const items = 40
	for _, w := range extensionWays(readSettings(t).full) {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			module := w.load(t, fmt.Sprintln("#define HALVES", w.wave)+floatAtomicsSource)
			launch := func(kernel string, items int, args ...runner.Arg) [][]byte {
				result, err := module.Launch(t.Context(), runner.Launch{Kernel: kernel, Range: runner.Range{Global: []int{items}, Local: []int{items}}, Args: args})
				if err != nil {
					t.Fatalf("%s: %v", kernel, err)
				}
				return result.Memory
			}
			check := func(name string, update func(start, seen []float64) ([]float64, []float64)) {
				got, seen := update([]float64{0, 200, 7, -100, 1, 9}, make([]float64, items))
				slices.Sort(seen)
				if want := []float64{items, 60, 1 - items, -1, 9, 30}; !slices.Equal(got, want) || seen[0] != 0 || seen[items-1] != items-1 || len(slices.Compact(seen)) != items {
					t.Errorf("%s: got %v, want %v; the sums before were %v", name, got, want, seen)
				}
			}
			check("double", updater(launch, "update_double", func(x float64) float64 { return x }, func(x float64) float64 { return x }))
			check("float", updater(launch, "update_float", func(x float64) float32 { return float32(x) }, func(x float32) float64 { return float64(x) }))
			if w.wave != 0 {
				check("half", updater(launch, "update_half", half.Bits, half.Value))
			}
			if hasClocks := w.wave != 0 && !strings.HasSuffix(w.name, "from-spirv") && !strings.HasSuffix(w.name, "clang15"); hasClocks {
				if times := runner.Elements[uint64](launch("clocks", 1, make(runner.Buffer, 32))[0]); times[0] >= times[1] || times[2] >= times[3] {
					t.Errorf("the clocks read %v", times)
				}
			}
		})
	}
}

// updater runs a kernel on two buffers of numbers, which it holds in some type.
func updater[T uint16 | float32 | float64](launch func(string, int, ...runner.Arg) [][]byte, kernel string, encode func(float64) T, decode func(T) float64) func(a, b []float64) ([]float64, []float64) {
	return func(a, b []float64) ([]float64, []float64) {
		memory := launch(kernel, len(b), runner.Buffer(runner.Bytes(mapped(a, encode))), runner.Buffer(runner.Bytes(mapped(b, encode))))
		return mapped(runner.Elements[T](memory[0]), decode), mapped(runner.Elements[T](memory[1]), decode)
	}
}

func mapped[T, U any](list []T, change func(T) U) (changed []U) {
	for _, x := range list {
		changed = append(changed, change(x))
	}
	return changed
}

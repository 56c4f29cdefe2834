package execution

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/half"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
)

func vulkanBuiltIns(t *testing.T, command string) build {
	t.Helper()
	return build{steps: []string{command + " -cl-std=CL3.0 k.cl -o k.spv"}, files: filesIn(t, "testdata/vulkan_builtins"), artifact: "k.spv", quiet: true}
}

// TestVulkanBuiltIns goes to the edges that the conformance cases leave out.
func TestVulkanBuiltIns(t *testing.T) {
	t.Parallel()
	commands := map[string]string{"64-O3": forVulkan64 + "-O3", "32-O0": forVulkan32 + "-O0"}
	if readSettings(t).full {
		commands["64-O2"], commands["32-clang15"] = forVulkan64, "TRICC_CLANG=clang-15 "+forVulkan32
		commands["32-clang19"], commands["64-clang23"] = "TRICC_CLANG=clang-19 "+forVulkan32, withClang23+strings.TrimPrefix(forVulkan64, "tricc ")
	}
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := kernels{t, vulkanBuiltIns(t, command).load(t, vulkanDevice(t))}
			checkHalfLoads(k)
			checkHalfStores(k, "store_halves_float", func(x float32, to float64) float32 { return math.Nextafter32(x, float32(to)) })
			checkHalfStores(k, "store_halves_double", math.Nextafter)
			checkGeometry[float32](k, "geometry_float", -126, 124, 0x1p-23)
			checkGeometry[float64](k, "geometry_double", -1074, 1020, 0x1p-52)
			for _, sides := range [][]int{{1, 1}, {17, 1}, {16, 16}, {37, 7}, {250, 4}} {
				checkCollectives(k, sides)
			}
			counting := runner.Buffer(runner.Bytes(eachThread(func(i int32) int32 { return i })))
			sums := runner.Elements[int32](k.over([]int{5}, []int{5}, "stream", counting, make(runner.Buffer, 20), byValue(int32(3)))[1])
			if want := []int32{3, 8, 13, 18, 23}; !slices.Equal(sums, want) {
				t.Errorf("the copies give %v, want %v", sums, want)
			}
		})
	}
}

func TestVulkanBuiltInsOnWordsNeedNoOtherType(t *testing.T) {
	t.Parallel()
	artifact, err := vulkanBuiltIns(t, forVulkan32+"-DONLY_WORDS").run(t.Context(), t)
	if err != nil {
		t.Fatal(err)
	}
	module, err := spirv.Decode(artifact)
	if err != nil {
		t.Fatal(err)
	}
	for _, need := range reflection.NeedsOf(module) {
		if need.Kind == reflection.Feature && strings.HasPrefix(need.Name, "shader") || need.Kind == reflection.SubGroupOperation {
			t.Errorf("the module needs %s", need.Name)
		}
	}
}

func TestVulkanRefusesBuiltInsByName(t *testing.T) {
	t.Parallel()
	const own = "__attribute__((overloadable)) "
	for _, c := range []struct{ release, declaration, call, want string }{
		{"1.0", own + "uint get_sub_group_id(void);", "get_sub_group_id()", "has no sub-groups; build for vulkan1.1"},
		{"1.1", "", "sub_group_clustered_reduce_add(*p, 3)", "not a constant power of two"},
		{"1.1", own + "float shuffle(float, uint);", "shuffle(*p, 1u)", "calls shuffle(float, unsigned int)"},
	} {
		source := c.declaration + "kernel void k(global float *p) { *p = " + c.call + "; }"
		step := "tricc --target=spirv32-unknown-vulkan" + c.release + " -cl-std=CL3.0 k.cl -o k.spv"
		_, err := build{steps: []string{step}, files: map[string][]byte{"k.cl": []byte(source)}, artifact: "k.spv"}.run(t.Context(), t)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.call, err, c.want)
		}
	}
}

// over returns the memory after a launch.
func (k kernels) over(global, local []int, name string, args ...runner.Arg) [][]byte {
	k.Helper()
	result, err := k.module.Launch(k.Context(), runner.Launch{Kernel: name, Range: runner.Range{Global: global, Local: local}, Args: args})
	if err != nil {
		k.Fatalf("%s: %v", name, err)
	}
	return result.Memory
}

func isSame(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func checkHalfLoads(k kernels) {
	all := make([]uint16, 1<<16)
	for i := range all {
		all[i] = uint16(i)
	}
	memory := k.over([]int{len(all)}, []int{64}, "load_halves", runner.Buffer(runner.Bytes(all)), make(runner.Buffer, 4*len(all)))
	for i, got := range runner.Elements[float32](memory[1]) {
		if want := half.Value(all[i]); !isSame(float64(got), want) {
			k.Fatalf("vload_half of %#x gives %x, want %x", i, got, want)
		}
	}
}

// checkHalfStores tries every half, every number halfway between two, and the neighbours of both.
func checkHalfStores[T float32 | float64](k kernels, name string, next func(x T, to float64) T) {
	inputs := []T{T(math.NaN()), T(math.Inf(1)), T(math.Inf(-1)), 1e30, -1e30, 1e-30, -1e-30, 65536}
	for bits := range uint16(0x7c00) {
		for _, x := range []T{T(half.Value(bits)), T((half.Value(bits) + min(half.Value(bits+1), 65536)) / 2)} {
			x = choose(bits%3 == 0, -x, x)
			inputs = append(inputs, x, next(x, math.Inf(1)), next(x, math.Inf(-1)), -x)
		}
	}
	stored := runner.Elements[[4]uint16](k.over([]int{len(inputs)}, []int{8}, name, runner.Buffer(runner.Bytes(inputs)), make(runner.Buffer, 8*len(inputs)))[1])
	for i, x := range inputs {
		nearest, size := half.Bits(float64(x)), math.Abs(float64(x))
		inner, outer := nearest-uint16(truth(math.Abs(half.Value(nearest)) > size)), nearest+uint16(truth(math.Abs(half.Value(nearest)) < size))
		for mode, want := range []uint16{nearest, inner, choose(x < 0, inner, outer), choose(x < 0, outer, inner)} {
			if got := stored[i][mode]; !isSame(half.Value(got), half.Value(want)) {
				k.Fatalf("%s: %x in mode %d gives %#x, want %#x", name, x, mode, got, want)
			}
		}
	}
}

// checkGeometry takes one vector through all the sizes at which its squares would overflow or vanish.
func checkGeometry[T float32 | float64](k kernels, name string, least, greatest int, epsilon float64) {
	const length = 13
	vector, inf := [4]T{3, -4, 0, 12}, T(math.Inf(1))
	inputs, lengths, directions := [][4]T{{}, {inf, 5, -inf, 0}}, []T{0, inf}, [][4]T{{}, {math.Sqrt2 / 2, 0, -math.Sqrt2 / 2, 0}}
	for exponent := least; exponent <= greatest; exponent++ {
		scale := T(math.Ldexp(1, exponent))
		inputs, lengths = append(inputs, [4]T(mapped(vector[:], func(x T) T { return x * scale }))), append(lengths, length*scale)
		directions = append(directions, [4]T(mapped(vector[:], func(x T) T { return x / length })))
	}
	size := len(runner.Bytes(inputs))
	memory := k.over([]int{len(inputs)}, []int{1}, name, runner.Buffer(runner.Bytes(inputs)), make(runner.Buffer, size/4), make(runner.Buffer, size))
	isNear := func(got, want T) bool { return got == want || math.Abs(float64(got/want-1)) <= 4*epsilon }
	gotLengths, gotDirections := runner.Elements[T](memory[1]), runner.Elements[[4]T](memory[2])
	for i, v := range inputs {
		if !isNear(gotLengths[i], lengths[i]) || !slices.EqualFunc(gotDirections[i][:], directions[i][:], isNear) {
			k.Fatalf("%s: %g has the length %g and the direction %g", name, v, gotLengths[i], gotDirections[i])
		}
	}
}

func checkCollectives(k kernels, sides []int) {
	random, inputs, total := rand.New(rand.NewPCG(1, 2)), make([]int32, volume(sides)), int32(0)
	for i := range inputs {
		inputs[i] = random.Int32() - int32(i)<<20
		total += inputs[i]
	}
	memory := k.over(sides, sides, "collect", runner.Buffer(runner.Bytes(inputs)), make(runner.Buffer, 16*len(inputs)))
	want := [4]int32{total, 0, math.MaxInt32, inputs[sides[1]/2*sides[0]+sides[0]-1]}
	for i, got := range runner.Elements[[4]int32](memory[1]) {
		if want[1] += inputs[i]; got != want {
			k.Fatalf("work-item %d of %v has %v, want %v", i, sides, got, want)
		}
		want[2] = min(want[2], inputs[i])
	}
}

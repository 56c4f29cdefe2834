package execution

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// shufflingStatement has pairs of lanes go their own ways, and swap their values. Within a pair, lanes
// part only for a while.
func shufflingStatement(r *rand.Rand, depth int, leaves []string) string {
	inner := func(more ...string) string {
		return "{ " + shufflingStatement(r, depth-1, slices.Concat(leaves, more)) + shufflingStatement(r, depth-1, slices.Concat(leaves, more)) + "} "
	}
	choice := func() string { return fmt.Sprintf("(pair * %d + turn++) %% %d", 1+r.IntN(7), 2+r.IntN(3)) }
	switch r.IntN(3 + 6*min(depth, 1)) {
	case 0:
		return "x = swap(x); "
	case 1:
		return "for (int i = 0; i < lane % 3; i++) x = x * 5 + 1; x = SWAP(x) + 1; "
	case 2:
		return "if (" + choice() + " == 0) " + leaves[r.IntN(len(leaves))] + "; "
	case 3:
		return "if (" + choice() + ") " + inner()
	case 4:
		return "if (" + choice() + " && " + choice() + " || pair == 3) " + inner() + "else " + inner()
	case 5:
		return "switch (" + choice() + ") { case 0: case 3: " + inner("break") + "case 1: " + inner() + "break; default: x++; } "
	case 6:
		return "{ int n = 0; do " + inner("break", "continue") + "while (++n < pair % 3); } "
	}
	return "for (int n = 1 + " + choice() + "; n > 0; n--) " + inner("break", "continue")
}

// TestShufflesAmongSomeLanes runs seeded programs in a warp and a half. Each value goes to the other lane of
// its pair and back, so a program without the shuffles gives the same results.
func TestShufflesAmongSomeLanes(t *testing.T) {
	t.Parallel()
	const items = 48
	programs := 6 // ptxas takes seconds over each.
	if readSettings(t).full {
		programs = 24
	}
	r, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var source strings.Builder
	source.WriteString(`#ifdef ALONE
#define SWAP(x) ((x) * 7)
#else
#define SWAP(x) (sub_group_shuffle_xor(sub_group_shuffle_xor((uint)(x), 1) * 7, 1))
#endif
__attribute__((noinline)) uint swap(uint x) { return SWAP(x) + 3; }
`)
	for i := range programs {
		leaves := []string{"return x"}
		fmt.Fprintf(&source, "uint f%d(uint x, int lane) { int pair = lane / 2, turn = 0; %s%sreturn SWAP(x); }\n", i, shufflingStatement(r, 3, leaves), shufflingStatement(r, 2, leaves))
		fmt.Fprintf(&source, "kernel void k%d(global uint *out) { int i = get_local_id(0); out[i] = f%[1]d(i * 977, i); }\n", i)
	}
	if err := os.WriteFile(filepath.Join(folder, "k.cl"), []byte(source.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	results := func(command string) (all [][]uint32) {
		k := loadKernels(t, nvidia(t), folder, command+" -cl-std=CL3.0 k.cl -o k.ptx")
		for i := range programs {
			result, err := k.module.Launch(t.Context(), runner.Launch{
				Kernel: fmt.Sprint("k", i), Range: runner.Range{Global: []int{items}, Local: []int{items}}, Args: []runner.Arg{make(runner.Buffer, 4*items)},
			})
			if err != nil {
				t.Fatalf("%s: k%d: %v", command, i, err)
			}
			all = append(all, runner.Elements[uint32](result.Memory[0]))
		}
		return all
	}
	want := results(withClang22 + "-march=sm_80 -DALONE")
	for _, command := range []string{withClang22 + "-march=sm_80", withClang22 + "-march=sm_80 -O0", withClang23 + "-march=sm_90"} {
		for i, got := range results(command) {
			if !slices.Equal(got, want[i]) {
				t.Errorf("%s: k%d gives %v, want %v", command, i, got, want[i])
			}
		}
	}
}

package structure

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/spirvtest"
	"github.com/tricc/tricc/target/spirv/spec"
)

func validate(t *testing.T, m *spirv.Module, flags ...string) {
	t.Helper()
	if _, complaint := spirvtest.Try(t, spirvtest.Encode(t, m), "spirv-val", append(flags, "--target-env", "vulkan1.1", "-")...); complaint != "" {
		t.Fatal(complaint)
	}
}

// structured returns the lanes of each function once it is so, and wants them to do what they did before.
func (p *program) structured(t *testing.T) (after [][]*lane) {
	t.Helper()
	before := p.m.Clone()
	if err := Module(p.m, nil); err != nil {
		t.Fatal(err)
	}
	p.Builder = spirv.NewBuilder(p.m)
	marks := 0
	for in := range p.m.All() {
		if in.Op == spec.OpCopyObject && p.Name(in.Result) == "" || in.Op == spec.OpGroupNonUniformIAdd {
			marks++
		}
	}
	if marks != len(p.marks) {
		t.Errorf("%d blocks have become %d", len(p.marks), marks)
	}
	for i := 1; i < len(p.m.Funcs); i++ {
		want, got := p.run(&before.Funcs[i]), p.run(&p.m.Funcs[i])
		for n := range lanes {
			// The last step may be of a return that was moved.
			if a, b := got[n].trace, want[n].trace; !slices.Equal(a[:min(len(a), longestTrace)], b[:min(len(b), longestTrace)]) {
				t.Fatalf("function %d, lane %d: got the trace %v, want %v", i, n, a, b)
			}
		}
		after = append(after, got)
	}
	return after
}

// checkMeetings wants lanes together at a convergent mark just if they are in the same turn of each loop around it.
func checkMeetings(t *testing.T, s shape, all []*lane, isConvergent func(int) bool) {
	t.Helper()
	loops, isReducible := s.naturalLoops()
	if !isReducible {
		return
	}
	groups, turnsOf := map[string]int{}, map[int]string{}
	for _, l := range all {
		turns := make([]int, len(s))
		for i, step := range l.trace {
			for header, blocks := range loops {
				if !slices.Contains(blocks, step.block) {
					turns[header] = 0
				} else if header == step.block {
					turns[header]++
				}
			}
			if step.block < 0 || !isConvergent(step.block) {
				continue
			}
			when := fmt.Sprint("block ", step.block, " in the turns ", turns)
			if group, seen := groups[when]; seen && group != l.groups[i] {
				t.Fatalf("%v: lanes are apart at %s", s, when)
			}
			if other, seen := turnsOf[l.groups[i]]; seen && other != when {
				t.Fatalf("%v: lanes are together at %s and %s", s, when, other)
			}
			groups[when], turnsOf[l.groups[i]] = l.groups[i], when
		}
	}
}

func TestRandomGraphs(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("TRICC_TEST_SEED"), 10, 64)
	for batch := range xslices.Pick(os.Getenv("TRICC_TEST_SWEEP") == "full", 50, 2) {
		r, p := rand.New(rand.NewPCG(seed, uint64(batch))), newProgram()
		shapes := xslices.Make(100, func(int) shape { return randomShape(r) })
		convergence := xslices.Map(shapes, func(s shape) func(int) bool {
			dominates, period := s.dominance(), 1+r.IntN(12)
			isConvergent := func(i int) bool { return i%period == period-1 }
			p.add(s, r, func(a, b int) bool { return dominates[a][b] }, func(i int) sync { return xslices.Pick(isConvergent(i), convergent, independent) })
			return isConvergent
		})
		for i, all := range p.structured(t) {
			checkMeetings(t, shapes[i], all, convergence[i])
		}
		validate(t, p.m)
	}
}

// plainly adds a function in which only the first block's values are used by others.
func (p *program) plainly(s shape, barriers ...int) *program {
	p.add(s, rand.New(rand.NewPCG(1, 2)), func(a, _ int) bool { return a == 0 }, func(i int) sync {
		return xslices.Pick(slices.Contains(barriers, i), barrier, independent)
	})
	return p
}

func TestLanesReachBarriersTogether(t *testing.T) {
	for name, c := range map[string]struct {
		shape   shape
		barrier int
	}{
		"a goto to a barrier":         {shape{{1, 2}, {2}, {1, 1, 1, 3}, {}}, 2},
		"a goto past a barrier":       {shape{{2, 1}, {2}, {1, 1, 1, 3}, {}}, 1},
		"a goto into an inner loop":   {shape{{1, 2, 3}, {2}, {3}, {2, 4}, {1, 1, 1, 5}, {}}, 4},
		"two loops with one header":   {shape{{1}, {1, 2}, {1, 1, 1, 3}, {}}, 2},
		"a continue after a barrier":  {shape{{1}, {2}, {1, 3}, {1, 1, 1, 4}, {}}, 2},
		"a continue from a nested if": {shape{{1}, {2, 3}, {4, 3}, {4}, {1, 1, 1, 5}, {}}, 1},
	} {
		p := newProgram().plainly(c.shape, c.barrier)
		groups := map[int]int{} // for the first arrival, the second and so on
		for _, l := range p.structured(t)[0] {
			arrival := 0
			for i, step := range l.trace {
				if step.block != c.barrier {
					continue
				}
				if group, seen := groups[arrival]; seen && group != l.groups[i] {
					t.Errorf("%s: lanes are apart at arrival %d", name, arrival)
				}
				groups[arrival], arrival = l.groups[i], arrival+1
			}
		}
		validate(t, p.m)
	}
}

// The loop has two exits, so once they share a merge the load no longer dominates its use.
const handles = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %picture DescriptorSet 0
OpDecorate %picture Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%texel = OpTypeVector %float 4
%pair = OpTypeVector %int 2
%type = OpTypeImage %float 2D 0 0 0 1 Unknown
%pointer = OpTypePointer UniformConstant %type
%picture = OpVariable %pointer UniformConstant
%two = OpConstant %int 2
%zero = OpConstant %int 0
%c = OpUndef %bool
%at = OpUndef %pair
%main = OpFunction %void None %signature
%entry = OpLabel
OpBranch %inside
%inside = OpLabel
OpBranchConditional %c %exit %load
%load = OpLabel
%image = OpLoad %type %picture
OpLoopMerge %load %load DontUnroll
OpBranchConditional %c %inside %use
%use = OpLabel
OpControlBarrier %two %two %zero
%got = OpImageFetch %texel %image %at
OpBranch %exit
%exit = OpLabel
OpReturn
OpFunctionEnd`

func TestImagesAreLoadedAgain(t *testing.T) {
	m := spirvtest.Parse(t, "1.3", handles)
	if err := Module(m, nil); err != nil {
		t.Fatal(err)
	}
	image := m.Globals[slices.IndexFunc(m.Globals, func(in spirv.Inst) bool { return in.Op == spec.OpTypeImage })].Result
	spirvtest.Expect(t, m, spirvtest.Counts{"OpLoad " + image.String() + " ": 2, "OpLoopMerge": 1, "DontUnroll": 1})

	chosen := strings.Replace(handles, "%inside = OpLabel", "%inside = OpLabel\n%p = OpPhi %pointer %picture %entry %picture %load", 1)
	spirvtest.WantError(t, Module(spirvtest.Parse(t, "1.3", chosen), nil), "main chooses a pointer")
}

func TestPlainCodeHasNoFlags(t *testing.T) {
	for _, c := range []struct {
		name                     string
		shape                    shape
		selections, loops, flags int
	}{
		{"if", shape{{1, 2}, {2}, {}}, 1, 0, 0},
		{"if and else", shape{{1, 2}, {3}, {3}, {}}, 1, 0, 0},
		{"nested ifs", shape{{1, 3}, {2, 3}, {3}, {}}, 2, 0, 0},
		{"early return", shape{{1, 2}, {}, {}}, 1, 0, 0},
		{"while", shape{{1}, {2, 3}, {1}, {}}, 0, 1, 0},
		{"do", shape{{1}, {1, 2}, {}}, 0, 1, 0},
		{"guarded do", shape{{1, 2}, {1, 2}, {}}, 1, 1, 0},
		{"endless", shape{{1}, {1}}, 0, 1, 0},
		{"nested loops", shape{{1}, {2, 5}, {3, 4}, {2}, {1}, {}}, 0, 2, 0},
		{"code before a break", shape{{1}, {2, 5}, {3, 4}, {5}, {1}, {}}, 1, 1, 0},
		{"nested continue", shape{{1}, {2, 6}, {3, 4}, {5, 4}, {5}, {1}, {}}, 1, 1, 0},
		{"switch", shape{{3, 1, 2, 1}, {3}, {3}, {}}, 1, 0, 0},
		{"switch in a loop", shape{{1}, {4, 2, 3}, {1}, {1}, {}}, 1, 1, 0},
		{"and with else", shape{{1, 3}, {2, 3}, {4}, {4}, {}}, 3, 0, 1},
		{"fall-through", shape{{3, 1, 2}, {2}, {3}, {}}, 2, 0, 1},
	} {
		p := newProgram().plainly(c.shape)
		p.structured(t)
		text := spirvtest.Text(t, p.m)
		got := xslices.Map([]string{"OpSelectionMerge", "OpLoopMerge", "OpLoad %bool"}, func(op string) int {
			return strings.Count(text, strings.ReplaceAll(op, "%bool", p.Bool().String()+" "))
		})
		if want := []int{c.selections, c.loops, c.flags}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v selections, loops and flags, want %v\n%s", c.name, got, want, text)
		}
		if c.flags == 0 && strings.Count(text, "OpVariable") > 1 {
			t.Errorf("%s: a value is in a variable\n%s", c.name, text)
		}
	}
}

// largeShapes have about n blocks, and would nest as deep or grow with its square.
func largeShapes(n int) map[string]shape {
	chain := func(targets func(i int) []int) shape { return append(xslices.Make(n, targets), []int{}) }
	all := xslices.Make(n, func(i int) int { return i + 1 })
	return map[string]shape{
		"early exits": chain(func(i int) []int { return []int{n, i + 1} }),
		"returns":     chain(func(i int) []int { return xslices.Pick(i%2 == 0, []int{i + 1, min(i+2, n)}, []int{}) }),
		"breaks":      chain(func(i int) []int { return []int{n, i%(n-1) + 1} }),
		"ladder":      chain(func(i int) []int { return []int{i + 1, min(i+2, n)} }),
		"nested ifs":  chain(func(i int) []int { return xslices.Pick(i < n/2, []int{i + 1, n - i}, []int{i + 1}) }),
		"fall-through": chain(func(i int) []int {
			return xslices.Pick(i == 0, all, []int{i + 1})
		}),
		"state machine": chain(func(i int) []int {
			return xslices.Pick(i == 0, all, []int{i + 1, max(1, i-1)})
		}),
	}
}

func TestLargeGraphsStaySmallAndShallow(t *testing.T) {
	const n = 200
	for name, s := range largeShapes(n) {
		t.Run(name, func(t *testing.T) {
			p := newProgram().plainly(s)
			before := len(spirvtest.Encode(t, p.m))
			p.structured(t)
			validate(t, p.m, "--max-control-flow-nesting-depth", "32")
			if after := len(spirvtest.Encode(t, p.m)); after > 3*before {
				t.Errorf("%d bytes have become %d", before, after)
			}
		})
	}
}

func TestLoopsTooDeep(t *testing.T) {
	const n = 2 * (maxDepth + 1)
	s := xslices.Make(n+2, func(i int) []int { return xslices.Pick(i > n/2, []int{i + 1, n + 1 - i}, []int{i + 1}) })
	s[n+1] = []int{}
	spirvtest.WantError(t, Module(newProgram().plainly(s).m, nil), "SPIR-V's limit is 1023")
}

func BenchmarkModule(b *testing.B) {
	for _, n := range []int{1000, 16000} {
		for name, s := range largeShapes(n) {
			m := newProgram().plainly(s).m
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if err := Module(m.Clone(), nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

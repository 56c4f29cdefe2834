package execution

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A maze is labelled steps with any gotos among them, through which each work-item takes its own way.
// A step goes on to one of its targets, and the label after the last is the way out.
type maze [][]int

const (
	mazeItems  = 32
	mazeRounds = 3
	mazeFuel   = 12 // the steps after which no goto leads back
)

func randomMaze(r *rand.Rand) maze {
	m := make(maze, 3+r.IntN(10))
	for i := range m {
		m[i] = []int{i + 1}
		for range []int{0, 1, 1, 1, 3}[r.IntN(5)] {
			if r.IntN(4) == 0 {
				m[i] = append(m[i], r.IntN(i+1))
			} else {
				m[i] = append(m[i], i+1+r.IntN(len(m)-i))
			}
		}
	}
	return m
}

// source has the work-items meet after each round: in their sub-groups, and then at a barrier.
func (m maze) source(name string) string {
	var steps strings.Builder
	for i, targets := range m {
		fmt.Fprintf(&steps, "  s%d: x = x * %d + (x >> 9) + fuel--;\n    switch (x %% %d) {", i, 2*i+5, len(targets))
		for n, target := range targets {
			if target != i+1 {
				fmt.Fprintf(&steps, " case %d: if (fuel > 0 || %d) goto s%d; break;", n, max(target-i, 0), target)
			}
		}
		steps.WriteString(" }\n")
	}
	return fmt.Sprintf(`kernel void %s(global uint *out, int rounds) {
  local uint ring[%d];
  uint id = get_local_id(0), x = id;
  while (rounds--) {
    int fuel = %d;
%s  s%d: ring[id] = x + sub_group_reduce_add(1) - get_sub_group_size();
    barrier(CLK_LOCAL_MEM_FENCE);
    x ^= ring[(id + 11) %% %[2]d];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[id] = x;
}
`, name, mazeItems, mazeFuel, &steps, len(m))
}

func (m maze) solve() []uint32 {
	values := make([]uint32, mazeItems)
	for id := range values {
		values[id] = uint32(id)
	}
	for range mazeRounds {
		for id, x := range values {
			for i, fuel := 0, mazeFuel; i < len(m); {
				x, fuel = x*uint32(2*i+5)+x>>9+uint32(fuel), fuel-1
				if target := m[i][x%uint32(len(m[i]))]; fuel > 0 || target > i {
					i = target
				} else {
					i++
				}
			}
			values[id] = x
		}
		ring := slices.Clone(values)
		for id := range values {
			values[id] ^= ring[(id+11)%mazeItems]
		}
	}
	return values
}

// exits is a maze that would nest deeper than llvmpipe can run. Few work-items take each exit.
func exits(n int) maze {
	m := make(maze, n)
	for i := range m {
		m[i] = append(slices.Repeat([]int{i + 1}, 63), n)
	}
	return m
}

func TestGotosOnVulkan(t *testing.T) {
	t.Parallel()
	d, count := vulkanDevice(t), 3
	if readSettings(t).full {
		count = 30
	}
	for turn, level := range []string{"-O0", "-O2", "-O3"} {
		t.Run(level, func(t *testing.T) {
			r := rand.New(rand.NewPCG(readSettings(t).seed, uint64(turn)))
			var mazes []maze
			for range count {
				mazes = append(mazes, randomMaze(r))
			}
			if level == "-O2" {
				mazes = append(mazes, exits(100))
			}
			source := ""
			for i, m := range mazes {
				source += m.source(fmt.Sprint("k", i))
			}
			steps := []string{forVulkan64 + level + " -cl-std=CL3.0 -w k.cl -o k.spv"}
			module := build{steps: steps, files: map[string][]byte{"k.cl": []byte(source)}, artifact: "k.spv"}.load(t, d)
			for i, m := range mazes {
				result, err := module.Launch(t.Context(), runner.Launch{
					Kernel: fmt.Sprint("k", i), Range: runner.Range{Global: []int{mazeItems}, Local: []int{mazeItems}},
					Args: []runner.Arg{make(runner.Buffer, 4*mazeItems), runner.Value(runner.Bytes(int32(mazeRounds)))},
				})
				if err != nil {
					t.Fatal(err)
				}
				if got, want := runner.Elements[uint32](result.Memory[0]), m.solve(); !slices.Equal(got, want) {
					t.Errorf("got %x, want %x\n%s", got, want, m.source("k"))
				}
			}
		})
	}
}

package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A dimension is a way in which an input can be large.
type dimension struct {
	name  string
	usual int
	// sources returns the texts of the files of one link.
	sources func(size int) []string
}

func dimensions() []dimension {
	const kernel = "kernel void k%d(global float *x) { x[get_global_id(0)] *= %[1]d.5f; }\n"
	kernels := func(n int) (texts []string) {
		for i := range n {
			texts = append(texts, fmt.Sprintf(kernel, i))
		}
		return texts
	}
	return []dimension{
		{"kernels", 200, func(n int) []string { return []string{strings.Join(kernels(n), "")} }},
		{"input files", 20, kernels},
		{"bytes in a line", 1_000_000, func(n int) []string {
			var line strings.Builder
			for i := 0; line.Len() < n; i++ {
				fmt.Fprintf(&line, `/* "%d" */ enum { e%[1]d = sizeof "%[1]d" }; `, i)
			}
			return []string{line.String() + kernels(1)[0]}
		}},
		{"bytes in a table", 500_000, func(n int) []string {
			table, random := bytes.NewBufferString("global const uint table[] = {"), rand.New(rand.NewPCG(1, 2))
			for range n / 4 {
				fmt.Fprintf(table, "%du,\n", random.Uint32())
			}
			return []string{table.String() + "}; kernel void k(global uint *p) { *p = table[*p]; }"}
		}},
	}
}

// A cost is that of one build. The time includes the tools', and the memory does not.
type cost struct {
	processor time.Duration
	megabytes float64
}

// timeGrowth builds each kind of input at its usual size and at ten times that, with an empty cache of results.
func (s *session) timeGrowth(ctx context.Context) error {
	const factor = 10
	table := s.newTable()
	fmt.Fprintln(table, "\ngrowth\tusual size\ttarget\tprocessor time\tat ten times\tratio\tmemory\tat ten times\tratio\t")
	for _, t := range s.targets {
		// This prepares the libraries.
		if _, err := s.costOf(ctx, t, dimensions()[0].sources(1)); err != nil {
			return err
		}
	}
	for _, d := range dimensions() {
		for _, t := range s.targets {
			usual, err := s.costOf(ctx, t, d.sources(d.usual))
			if err != nil {
				return err
			}
			large, err := s.costOf(ctx, t, d.sources(factor*d.usual))
			if err != nil {
				return err
			}
			fmt.Fprintf(table, "%s\t%d\t%s\t%.2f s\t%.2f s\t%.1f\t%.0f MB\t%.0f MB\t%.1f\t\n", d.name, d.usual, t.name,
				usual.processor.Seconds(), large.processor.Seconds(), large.processor.Seconds()/usual.processor.Seconds(),
				usual.megabytes, large.megabytes, large.megabytes/usual.megabytes)
		}
	}
	return table.Flush()
}

func (s *session) costOf(ctx context.Context, t target, sources []string) (cost, error) {
	folder, err := os.MkdirTemp(s.scratch, "growth-")
	if err != nil {
		return cost{}, err
	}
	tricc := s.triccFor(t)
	args := slices.Concat(tricc.args, []string{"-O2", "-cl-std=CL2.0", "-ftime-report", "-o", "all" + t.extension})
	for i, text := range sources {
		name := fmt.Sprint(i, ".cl")
		// No earlier build has had this text, and the cache still has to read it.
		if err := os.WriteFile(filepath.Join(folder, name), fmt.Appendf(nil, "// %s\n%s", folder, text), 0o666); err != nil {
			return cost{}, err
		}
		args = append(args, name)
	}
	cmd := exec.CommandContext(ctx, s.tricc, args...)
	cmd.Dir, cmd.Env = folder, slices.Concat(os.Environ(), tricc.env, []string{"TRICC_CACHE=on", "TRICC_RESIDENT=off"}) // or the tools' time would not count
	megabytes, err := memoryOf(cmd)
	if err != nil {
		return cost{}, err
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), megabytes}, nil
}

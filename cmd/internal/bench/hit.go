package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// peerCache is what a hit is timed against. It refuses OpenCL, and so gets a line of C.
const peerCache = "ccache"

// timeHits times a cache hit on each target's median source, and on a kernel in CUDA or HIP, in turns with one of ccache's.
func (s *session) timeHits(ctx context.Context) error {
	if err := require([]string{peerCache}, nil); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(s.scratch, "line.c"), []byte("int one(void) { return 1; }\n"), 0o666); err != nil {
		return err
	}
	peer := func() *exec.Cmd {
		cmd := exec.CommandContext(ctx, peerCache, peerCompiler, "-c", "line.c")
		cmd.Dir, cmd.Env = s.scratch, append(os.Environ(), "CCACHE_DIR="+filepath.Join(s.scratch, "ccache"))
		return cmd
	}
	bySize := slices.SortedFunc(slices.Values(s.sources), func(a, b source) int { return cmp.Compare(sizeOf(a.path), sizeOf(b.path)) })
	fromMedian := slices.Concat(bySize[len(bySize)/2:], bySize[:len(bySize)/2])

	table := s.newTable()
	fmt.Fprintln(table, "\ncache hit\ttricc\tccache\tratio\tprocessor time ratio\t")
	row := func(name string, tricc compiler, src source, artifact string) error {
		const turns = 200
		before := tricc.hits(ctx)
		r, err := lowerQuartiles(turns, func() *exec.Cmd { return tricc.command(ctx, src, artifact) }, peer)
		if err != nil {
			return err
		}
		if hits := tricc.hits(ctx) - before; hits != turns {
			return fmt.Errorf("%s: only %d of %d builds of %s were hits", name, hits, turns, src.path)
		}
		fmt.Fprintf(table, "%s\t%.1f ms\t%.1f ms\t%.2f\t%.2f\t\n", name, r.tricc.wall.Seconds()*1000, r.peer.wall.Seconds()*1000,
			r.tricc.wall.Seconds()/r.peer.wall.Seconds(), r.tricc.processor.Seconds()/r.peer.processor.Seconds())
		return nil
	}
	for _, t := range s.targets {
		tricc, _, err := s.rivals(t)
		if err != nil {
			return err
		}
		tricc.env = append(tricc.env, "TRICC_CACHE=on")
		artifact := filepath.Join(s.scratch, "artifact"+t.extension)
		i := slices.IndexFunc(fromMedian, func(src source) bool { return tricc.command(ctx, src, artifact).Run() == nil })
		if i < 0 {
			return fmt.Errorf("%s: no file builds", t.name)
		}
		if err := row(t.name, tricc, fromMedian[i], artifact); err != nil {
			return err
		}
		// These bring the prelude, and with it a hundred of the system's headers.
		if name := map[string]string{"sm_80": "k.cu", "gfx90a": "k.hip"}[t.name]; name != "" {
			src := source{path: filepath.Join(s.scratch, name), flags: []string{"--device-headers=prelude"}}
			err := os.WriteFile(src.path, []byte("__global__ void k(float *a) { a[threadIdx.x] = sinf(a[0]); }\n"), 0o666)
			if err = cmp.Or(err, quietly(tricc.command(ctx, src, artifact))); err != nil {
				return err
			}
			if err := row(t.name+", "+name, tricc, src, artifact); err != nil {
				return err
			}
		}
	}
	return table.Flush()
}

// hits returns tricc's own count, or 0 if it gives none.
func (c compiler) hits(ctx context.Context) int {
	cmd := exec.CommandContext(ctx, c.program, "cache", "stats", "--json")
	cmd.Env = append(os.Environ(), c.env...)
	var stats struct{ Hits int }
	if text, err := cmd.Output(); err != nil || json.Unmarshal(text, &stats) != nil {
		return 0
	}
	return stats.Hits
}

// lowerQuartiles runs two commands in turns. Runs this short are often disturbed, and only ever slowed.
func lowerQuartiles(turns int, tricc, peer func() *exec.Cmd) (race, error) {
	var walls, processors [2][]time.Duration
	for range turns {
		for i, cmd := range [...]*exec.Cmd{tricc(), peer()} {
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return race{}, fmt.Errorf("%s: %w", cmd, err)
			}
			walls[i] = append(walls[i], time.Since(start))
			processors[i] = append(processors[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	quartile := func(i int) lap {
		slices.Sort(walls[i])
		slices.Sort(processors[i])
		return lap{wall: walls[i][turns/4], processor: processors[i][turns/4]}
	}
	return race{quartile(0), quartile(1)}, nil
}

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// printBatches builds all the sources as make would, on every core and on one. Only wall time counts
// what a resident compiler does. The three rivals take turns, so that a change in the machine's speed falls on all.
func (s *session) printBatches(ctx context.Context, table io.Writer, t target, tricc, peer compiler, sources []source) error {
	for _, width := range slices.Compact([]int{runtime.GOMAXPROCS(0), 1}) {
		var totals [3]float64
		for range s.runs {
			keeping, err := s.withEmptyCache(ctx, tricc, t)
			if err != nil {
				return err
			}
			for i, c := range [...]compiler{peer, keeping.withOwnServer(), tricc.withOwnServer()} {
				took, err := s.timeBatch(ctx, c, sources, t.extension, width)
				if err != nil {
					return err
				}
				totals[i] += took.Seconds() / float64(s.runs)
			}
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%.2f s\t%.2f s\t%.2f\t%.2f s\t%.2f\t\n",
			t.name, len(sources), width, totals[0], totals[1], totals[1]/totals[0], totals[2], totals[2]/totals[0])
	}
	return nil
}

// withOwnServer has tricc pay for starting a resident compiler. Clients share one only if they agree in this variable.
func (c compiler) withOwnServer() compiler {
	c.env = append(slices.Clip(c.env), "GLIBC_TUNABLES=bench="+rand.Text())
	return c
}

// withEmptyCache returns tricc as it is by default, with a cache that has its tools and libraries, and no result for the corpus.
func (s *session) withEmptyCache(ctx context.Context, tricc compiler, t target) (compiler, error) {
	folder, err := os.MkdirTemp(s.scratch, "cache-")
	if err != nil {
		return tricc, err
	}
	tricc.env = append(slices.Clip(tricc.env), "TRICC_CACHE=on", "TRICC_CACHE_DIR="+folder)
	first := source{path: filepath.Join(s.scratch, "first.cl")}
	if err := os.WriteFile(first.path, []byte("kernel void k(global float *x) { *x = sin(*x); }\n"), 0o666); err != nil {
		return tricc, err
	}
	return tricc, quietly(tricc.withOwnServer().command(ctx, first, filepath.Join(s.scratch, "first"+t.extension)))
}

// timeBatch builds each source once, with so many commands at a time.
func (s *session) timeBatch(ctx context.Context, c compiler, sources []source, extension string, width int) (time.Duration, error) {
	var taken atomic.Int64
	var running sync.WaitGroup
	failures, start := make([]error, len(sources)), time.Now()
	for range width {
		running.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(sources)); i = taken.Add(1) - 1 {
				failures[i] = quietly(c.command(ctx, sources[i], filepath.Join(s.scratch, fmt.Sprint("batch-", i, extension))))
			}
		})
	}
	running.Wait()
	return time.Since(start), errors.Join(failures...)
}

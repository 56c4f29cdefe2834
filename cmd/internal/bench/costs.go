package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// printCosts measures a first build, and tricc's memory on the largest sources.
func (s *session) printCosts(ctx context.Context, table io.Writer, t target, tricc compiler, src source, peer time.Duration) error {
	artifact := filepath.Join(s.scratch, "artifact"+t.extension)
	cold := tricc
	cold.env = append(slices.Clone(tricc.env), "TRICC_CACHE=on", "TRICC_CACHE_DIR="+filepath.Join(s.scratch, "empty-"+t.name))
	start := time.Now()
	if err := quietly(cold.command(ctx, src, artifact)); err != nil {
		return err
	}
	first := time.Since(start)

	const largest = 5
	bySize := slices.SortedFunc(slices.Values(s.sources), func(a, b source) int { return cmp.Compare(sizeOf(b.path), sizeOf(a.path)) })
	tricc.args = append(slices.Clone(tricc.args), "-ftime-report")
	most, seen := 0.0, 0
	for _, src := range bySize {
		if megabytes, err := memoryOf(tricc.command(ctx, src, artifact)); err == nil {
			if most, seen = max(most, megabytes), seen+1; seen == largest {
				break
			}
		}
	}
	fmt.Fprintf(table, "%s\t%+.2f s\t%.0f MB\t\n", t.name, (first - peer).Seconds(), most)
	return nil
}

func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

// memoryOf asks tricc, since the system's own count would include the compilers.
func memoryOf(cmd *exec.Cmd) (megabytes float64, err error) {
	report, err := cmd.CombinedOutput()
	match := regexp.MustCompile(`own memory: ([\d.]+) MB`).FindSubmatch(report)
	if err != nil || match == nil {
		return 0, fmt.Errorf("tricc reported no memory (%w): %s", err, headline(string(report)))
	}
	return strconv.ParseFloat(string(match[1]), 64)
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"
)

// editTrials is how many edits of each kind are timed, at places that are spread evenly over a file.
const editTrials = 8

// An edit changes the text of a source in a way that differs for each number, so that no result is at hand.
type edit struct {
	name  string
	apply func(text string, place float64, number int) string
}

func allEdits() []edit {
	return []edit{{"added", addKernel}, {"edited", editKernel}}
}

// kernelAt returns where a kernel starts, and where its body does. Place goes from 0 for the first up to 1.
func kernelAt(text string, place float64) (start, body int) {
	kernels := regexp.MustCompile(`(?m)^(?:__)?kernel\s+void\s+\w+\s*\([^{;]*\{`).FindAllStringIndex(text, -1)
	if kernels == nil {
		return -1, -1
	}
	kernel := kernels[int(place*float64(len(kernels)))]
	return kernel[0], kernel[1]
}

// addKernel brings a table and a helper too.
func addKernel(text string, place float64, number int) string {
	start, _ := kernelAt(text, place)
	return text[:start] + fmt.Sprintf(`constant float added_gains_%[1]d[] = {0.5f, 1.5f, %[1]d.0f, 4.0f};
float added_curve_%[1]d(float x, int i) { return added_gains_%[1]d[i & 3] * sqrt(fabs(x)); }
kernel void added_%[1]d(global const float *in, global float *out, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  out[i] = clamp(added_curve_%[1]d(in[i], i), 0.0f, 1.0f);
}
`, number) + text[start:]
}

func editKernel(text string, place float64, number int) string {
	_, body := kernelAt(text, place)
	return text[:body] + fmt.Sprintf("\n  if (get_global_id(0) == %d) return;", 1000+number) + text[body:]
}

// timeEdits times the build that follows a change to one kernel of the largest source, against the peer's whole build.
func (s *session) timeEdits(ctx context.Context) error {
	table := s.newTable()
	fmt.Fprintln(table, "\none kernel\tfile\tcommands at once\ttricc\tclang\tratio\tworst ratio\t")
	for _, t := range s.targets {
		if err := require([]string{s.tricc, peerCompiler}, t.libraries); err != nil {
			return err
		}
		tricc, peer, err := s.rivals(t)
		if err != nil {
			return err
		}
		tricc.env = append(tricc.env, "TRICC_CACHE=on")
		desk, err := s.openLargest(ctx, t, tricc, peer)
		if err != nil {
			return err
		}
		for _, commands := range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
			for _, e := range allEdits() {
				// The peer runs before and after, and its best counts, so that a passing load cannot flatter tricc.
				before, errBefore := desk.time(ctx, peer, e, commands, s.runs)
				times, err := desk.time(ctx, tricc, e, commands, editTrials)
				after, errAfter := desk.time(ctx, peer, e, commands, s.runs)
				if err := cmp.Or(errBefore, err, errAfter); err != nil {
					return err
				}
				var sum float64
				for _, took := range times {
					sum += took.Seconds()
				}
				mean, clang := sum/editTrials, slices.Min(slices.Concat(before, after)).Seconds()
				fmt.Fprintf(table, "%s, %s\t%s\t%d\t%.2f s\t%.2f s\t%.3f\t%.3f\t\n",
					t.name, e.name, filepath.Base(desk.original.path), commands, mean, clang, mean/clang, slices.Max(times).Seconds()/clang)
			}
		}
	}
	return table.Flush()
}

// A desk has a copy of a source for each command that may run at once, each of which has been built.
type desk struct {
	original  source
	text      string
	folders   []string
	extension string
	edits     int
}

// openLargest takes the largest source with a kernel that both compilers build.
func (s *session) openLargest(ctx context.Context, t target, tricc, peer compiler) (*desk, error) {
	reason := errors.New("none has a kernel")
	for _, src := range slices.SortedFunc(slices.Values(s.sources), func(a, b source) int { return cmp.Compare(sizeOf(b.path), sizeOf(a.path)) }) {
		text, err := os.ReadFile(src.path)
		if err != nil {
			return nil, err
		}
		d := &desk{original: src, text: string(text), extension: t.extension}
		if start, _ := kernelAt(d.text, 0); start < 0 {
			continue
		}
		for range runtime.GOMAXPROCS(0) {
			folder, err := os.MkdirTemp(s.scratch, "edit-")
			if err != nil {
				return nil, err
			}
			d.folders = append(d.folders, folder)
		}
		unedited := edit{apply: func(text string, _ float64, _ int) string { return text }}
		if _, err = d.time(ctx, peer, unedited, 1, 1); err == nil {
			_, err = d.time(ctx, tricc, unedited, len(d.folders), 1)
		}
		if err == nil || ctx.Err() != nil {
			return d, err
		}
		reason = fmt.Errorf("%s: %w", src.name, err)
	}
	return nil, fmt.Errorf("%s: no file builds with both tricc and %s; %w", t.name, peerCompiler, reason)
}

// time returns for each trial the mean time of some commands, which start together and each have an edit of their own.
func (d *desk) time(ctx context.Context, c compiler, e edit, commands, trials int) (times []time.Duration, _ error) {
	for trial := range trials {
		sources := make([]source, commands)
		for i := range sources {
			d.edits++
			sources[i] = source{path: filepath.Join(d.folders[i], filepath.Base(d.original.path)), flags: append(slices.Clip(d.original.flags), "-I", filepath.Dir(d.original.path))}
			place := float64(trial+i*trials) / float64(trials*commands)
			if err := os.WriteFile(sources[i].path, []byte(e.apply(d.text, place, d.edits)), 0o666); err != nil {
				return nil, err
			}
		}
		took, failures := make([]time.Duration, commands), make([]error, commands)
		var running sync.WaitGroup
		for i, src := range sources {
			running.Go(func() {
				start := time.Now()
				failures[i] = quietly(c.command(ctx, src, filepath.Join(d.folders[i], "artifact"+d.extension)))
				took[i] = time.Since(start)
			})
		}
		running.Wait()
		if err := errors.Join(failures...); err != nil {
			return nil, err
		}
		var sum time.Duration
		for _, each := range took {
			sum += each
		}
		times = append(times, sum/time.Duration(commands))
	}
	return times, nil
}

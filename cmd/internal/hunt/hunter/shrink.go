package hunter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/tricc/tricc/cmd/internal/hunt/idiom"
	"github.com/tricc/tricc/target/errata"
)

// again returns the first of some trials that fails in the same way.
func (h *Hunter) again(ctx context.Context, w Way, f failure, groupSize int, trials ...trial) (failure, bool) {
	for other := range h.try(ctx, w, trials, groupSize) {
		if other.kind == f.kind {
			return other, true
		}
	}
	return f, false
}

// blame returns an erratum whose missing workaround the failure needs, if there is one.
func (h *Hunter) blame(ctx context.Context, w Way, f failure) errata.ID {
	uncured := w.Uncured
	if uncured == nil {
		return ""
	}
	needed := sort.Search(len(uncured)+1, func(n int) bool {
		w.Uncured = uncured[:n]
		_, fails := h.again(ctx, w, f, idiom.GroupSize, f.trial)
		return fails
	})
	if needed == 0 || needed > len(uncured) { // The latter fails only among other programs.
		return ""
	}
	return uncured[needed-1]
}

// shrink cuts a program down for as long as it fails. Each cut gets new inputs too, as it may read other fields.
func (h *Hunter) shrink(ctx context.Context, r *rand.Rand, w Way, f failure) (failure, error) {
	const perBuild = 32
	for shrunk := true; shrunk; {
		shrunk = false
		for programs := range slices.Chunk(f.Simpler(), perBuild) {
			var trials []trial
			for _, p := range programs {
				trials = append(trials, draw(r, p, f.group()))
			}
			trials, err := h.solve(ctx, w, trials)
			if err != nil {
				return f, err
			}
			if f, shrunk = h.again(ctx, w, f, idiom.GroupSize, trials...); shrunk {
				break
			}
		}
	}
	return f, nil
}

// isolate keeps the fewest work-items that still go wrong: the one, it and the first of its group, or that group.
func (h *Hunter) isolate(ctx context.Context, w Way, f failure) (failure, error) {
	group := f.group()
	first, own := group[:idiom.RowBytes], f.in[f.item*idiom.RowBytes:][:idiom.RowBytes]
	for _, rows := range [][]byte{own, slices.Concat(first, own), group} {
		solved, err := h.solve(ctx, w, []trial{{Program: f.Program, in: bytes.Repeat(rows, groupBytes/len(rows))}})
		if err != nil {
			return f, err
		}
		for _, t := range solved {
			items := len(rows) / idiom.RowBytes
			t.in, t.want = t.in[:len(rows)], t.want[:items*t.itemBytes()]
			if alone, fails := h.again(ctx, w, f, items, t); fails {
				return alone, nil
			}
		}
	}
	f.err = errors.Join(errors.New("it fails only among other programs or groups"), f.err)
	at := f.item / idiom.GroupSize * idiom.GroupSize * f.itemBytes()
	f.in, f.want = group, f.want[at:][:idiom.GroupSize*f.itemBytes()]
	if f.got != nil {
		f.got = f.got[at:]
	}
	return f, nil
}

// sample writes a failure of one group as cmd/tricc/execution/testdata/README.md describes.
func (f failure) sample(w Way) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// build: %s\n// releases: %d\n", strings.Join(w.steps(), " && "), w.Release)
	if f.items() > 1 {
		fmt.Fprintf(&text, "// items: %d\n", f.items())
	}
	got := f.want
	if f.got != nil {
		got = f.got[:len(f.want)]
	}
	fmt.Fprintf(&text, "// run: %s -> %s\n", f.Words(f.in), f.Outcome(f.want, got))
	if f.got != nil {
		fmt.Fprintf(&text, "// It gives %s.\n", f.Outcome(got, f.want))
	}
	if f.err != nil {
		lines := strings.Split(strings.TrimSpace(f.err.Error()), "\n")
		for _, line := range lines[:min(len(lines), 6)] {
			fmt.Fprintf(&text, "// %.200s\n", line)
		}
	}
	kernel := f.Source("k")
	return text.String() + idiom.Prelude(kernel) + kernel
}

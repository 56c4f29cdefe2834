package sanitizer

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// The simulators' tests, in cmd/tricc/execution, show the faults of compiled kernels.

// A kernel is one work-item for each of three groups. It has 64 bytes of local memory, of which the first is written.
type kernel func(w *Watch, group int, read func(offset int) byte, out []byte)

func (k kernel) launch(ctx context.Context) (result runner.Result, runs int, err error) {
	result, err = Run(ctx, runner.Launch{Kernel: "k", Range: runner.Range{Global: []int{3}, Local: []int{1}}}, func(w *Watch) (_ [][]byte, err error) {
		runs++
		var at Position
		defer w.Catch(&err, func() Position { return at })
		local, out := Space{Gap: 1 << 20}, make([]byte, 4)
		local.Append(Region{Name: "tile", Data: make([]byte, 64)})
		for at.Group = range w.Groups() {
			local.Forget()
			w.Write(&local, &Site{}, 0, 1)[0] = 1
			k(w, at.Group[0], func(offset int) byte { return w.Read(&local, &Site{}, uint64(offset), 1)[0] }, out)
		}
		return [][]byte{out}, nil
	})
	return result, runs, err
}

func TestOnlyReadsThatMatterAreFaults(t *testing.T) {
	for name, c := range map[string]struct {
		kernel
		fault string
		runs  int // 0 for any number
	}{
		"none":    {kernel: func(_ *Watch, g int, read func(int) byte, out []byte) { out[g] = read(0) }, runs: 1},
		"dropped": {kernel: func(_ *Watch, g int, read func(int) byte, out []byte) { out[g] = read(9) * (read(0) - 1) }},
		"one of many": {kernel: func(_ *Watch, g int, read func(int) byte, out []byte) {
			for offset := range 64 {
				if x := read(offset); g == 2 && offset == 37 {
					out[g] = x + 1
				}
			}
		}, fault: "work-item 2: read of uninitialised local memory: it reads 1 byte at offset 37 of tile"},
		"printed": {kernel: func(w *Watch, _ int, read func(int) byte, _ []byte) { w.Print(string(rune(read(5)))) }, fault: "offset 5 of"},
		"hangs with other junk": {kernel: func(w *Watch, _ int, read func(int) byte, _ []byte) {
			for x := read(7); x != Junk; {
				w.Step(1000)
			}
		}, fault: "offset 7 of"},
		"another fault": {kernel: func(_ *Watch, _ int, read func(int) byte, _ []byte) { read(3); read(-1) }, fault: "out of bounds: it reads 1 byte at offset -1"},
	} {
		_, runs, err := c.launch(t.Context())
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) || c.runs > 0 && runs != c.runs {
			t.Errorf("%s: got %v after %d runs, want %q", name, err, runs, c.fault)
		}
	}
}

func TestAReadThatMattersIsReportedIfTimeRunsOutInTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, _, err := kernel(func(w *Watch, g int, read func(int) byte, out []byte) {
		if w.changed == 1 {
			cancel()
		}
		read(1)
		out[g] = read(2) + 1
	}).launch(ctx)
	if f := faultOf(err); f == nil || f.Kind != runner.Uninitialised || result.Memory != nil {
		t.Errorf("got %v, %v", result.Memory, err)
	}
}

func TestTraceShowsEachOfTheUsersLinesOnce(t *testing.T) {
	at := func(file string, line int) runner.Location { return runner.Location{File: file, Line: line} }
	trace := Trace{at("/tricc-built-in/atomics.h", 15), at("/a/./h.h", 0), at("/a/./h.h", 2), at("/a/h.h", 2), at("/a/k.cl", 9)}
	if got, want := trace.shown(), (Trace{at("/a/h.h", 2), at("/a/k.cl", 9)}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSourceName(t *testing.T) {
	for symbol, want := range map[string]string{
		"table": "table", "k.tile": "tile", "k_$_tile": "tile", "_ZZ1kE4tile": "tile", "_ZZ6reduceIfEvPT_E7partial": "partial",
		"_ZN1n1cE": "n::c", "_ZN12_GLOBAL__N_11cE": "(anonymous namespace)::c", "_Z7descendPVii": "descend",
	} {
		if got := SourceName(symbol); got != want {
			t.Errorf("%s: got %q, want %q", symbol, got, want)
		}
	}
}

package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/tricc/tricc/cmd/internal/hunt/hunter"
)

// A tally adds up reports.
type tally struct {
	programs int
	findings []hunter.Finding
}

func (t *tally) add(r hunter.Report) {
	t.programs, t.findings = t.programs+r.Programs, append(t.findings, r.Findings...)
}

func (t tally) String() string {
	kinds := map[hunter.Kind]int{}
	for _, f := range t.findings {
		kinds[f.Kind]++
	}
	return fmt.Sprintf("%d programs, %d wrong, %d crashes, %d faults, %d beyond the device, %.0f s",
		t.programs, kinds[hunter.Wrong], kinds[hunter.Crash], kinds[hunter.Fault], kinds[hunter.Unsupported], processorTime().Seconds())
}

func heading(f hunter.Finding) string {
	if f.Erratum == "" {
		return string(f.Kind)
	}
	return fmt.Sprintf("%s, with --no-cure=%s", f.Kind, f.Erratum)
}

// conclude lists the findings by their cause, and fails if there are any.
func (t tally) conclude(out io.Writer) error {
	counts := map[string]int{}
	for _, f := range t.findings {
		counts[heading(f)]++
	}
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(out, "%6d %s\n", counts[cause], cause)
	}
	if len(t.findings) > 0 {
		return fmt.Errorf("%d of %d programs failed", len(t.findings), t.programs)
	}
	return nil
}

// processorTime is user and system time, of this process and of all that have ended below it.
func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for other arguments.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

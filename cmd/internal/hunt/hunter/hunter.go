// Package hunter looks for miscompiles. It builds idioms with tricc, runs them, and compares the results
// with those of an unoptimised build for the host.
package hunter

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/hunt/idiom"
	"github.com/tricc/tricc/target/errata"
)

// A Hunter does one thing at a time.
type Hunter struct {
	Tricc   string // an absolute path, as are the folders
	Tools   string // as scripts/test-tools fills it
	Scratch string // an empty folder
	Cache   string // where tricc keeps the libraries that it builds

	runner  runner.Runner // of the batch in hand
	hasHost bool
	shown   []errata.ID
}

// A Report is what came of one batch.
type Report struct {
	Programs int // that were defined for some input, and so were tried
	Findings []Finding
}

// A Finding is a program that failed.
type Finding struct {
	Kind Kind
	// Erratum is the one of [Way.Uncured] that is to blame, if any.
	Erratum errata.ID
	// Sample is the shrunk program. It is empty for all but the first of an erratum, and the first few of a batch.
	// For what is beyond the device, it has only a comment that says why.
	Sample string
}

const (
	// patience is for one command or one batch's launches. Some faults are endless loops.
	patience = 3 * time.Minute
	// More failures in a batch mostly have the same cause.
	samplesPerBatch = 3
)

// Hunt tries the programs of a seed, which share one compilation. An error is the hunter's own.
func (h *Hunter) Hunt(ctx context.Context, w Way, device runner.Runner, seed uint64, programs int) (report Report, err error) {
	h.runner = device
	if !h.hasHost {
		if err := h.buildHost(ctx); err != nil {
			return report, err
		}
		h.hasHost = true
	}
	r := rand.New(rand.NewPCG(seed, 0))
	var trials []trial
	for range programs {
		trials = append(trials, draw(r, idiom.New(r, w.features()), nil))
	}
	if trials, err = h.solve(ctx, w, trials); err != nil {
		return report, err
	}
	report.Programs = len(trials)
	samples := 0
	for f := range h.try(ctx, w, trials, idiom.GroupSize) {
		switch f.kind {
		case Unsupported:
			report.Findings = append(report.Findings, Finding{Kind: f.kind, Sample: fmt.Sprintln("//", f.err)})
			continue
		case Crash:
			if _, err := h.compile(ctx, w, "kernel void k() {}"); err != nil {
				return report, fmt.Errorf("nothing builds for %s: %w", w, err)
			}
		}
		found := Finding{Kind: f.kind, Erratum: h.blame(ctx, w, f)}
		if found.Erratum == "" && samples < samplesPerBatch || found.Erratum != "" && !slices.Contains(h.shown, found.Erratum) {
			if found.Sample, err = h.explain(ctx, r, w, f, found.Erratum); err != nil {
				return report, err
			}
			samples, h.shown = samples+1, append(h.shown, found.Erratum)
		}
		report.Findings = append(report.Findings, found)
	}
	return report, ctx.Err()
}

// explain makes a sample of a failure.
func (h *Hunter) explain(ctx context.Context, r *rand.Rand, w Way, f failure, blamed errata.ID) (sample string, err error) {
	// With fewer faults about, a cut is less likely to stray to another.
	if blamed != "" {
		w.Uncured = w.Uncured[:slices.Index(w.Uncured, blamed)+1]
	}
	if f, err = h.shrink(ctx, r, w, f); err != nil {
		return "", err
	}
	f, err = h.isolate(ctx, w, f)
	return f.sample(w), err
}

// execute runs a program in the scratch folder, and returns its output.
func (h *Hunter) execute(ctx context.Context, env []string, input io.Reader, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stdin, command.Stderr, command.WaitDelay = h.Scratch, env, input, &messages, time.Second
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%.3000s", filepath.Base(program), err, &messages)
	}
	return output, nil
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"sync"

	"github.com/tricc/tricc/cmd/internal/judge"
)

// A verdict is what came of compiling one file.
type verdict string

const (
	built   verdict = "built"
	refused verdict = "refused" // An orderly failure, with a message.
	crashed verdict = "CRASHED"
	broken  verdict = "BROKEN" // Success was claimed for an artifact that is unusable.
)

type result struct {
	verdict verdict
	reason  string
}

// judgeCorpus compiles every source for every target, and fails if any target falls short.
// The targets that come after SPIR-V are also built from that.
func (s *session) judgeCorpus(ctx context.Context) error {
	for _, t := range s.targets {
		if err := require(append([]string{s.tricc}, judge.Tools(s.tools).Programs(t.extension)...), nil); err != nil {
			return err
		}
	}
	var faults []error
	hasSPIRV := false
	for _, t := range s.targets {
		if t.isVulkan {
			faults = append(faults, s.judgeForVulkan(ctx, t))
			continue
		}
		results := s.forEach(func(i int) result { return s.try(ctx, s.triccFor(t), s.sources[i], s.artifactOf(i, t.extension)) })
		if err := ctx.Err(); err != nil {
			return err
		}
		faults = append(faults, s.report(t, results))
		if t.extension == spirvExtension {
			hasSPIRV = true
		} else if hasSPIRV {
			faults = append(faults, s.judgeThroughSPIRV(ctx, t, results))
		}
	}
	return errors.Join(faults...)
}

// forEach returns a result for each source, using every core.
func (s *session) forEach(try func(i int) result) []result {
	results := make([]result, len(s.sources))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i := range s.sources {
		slots <- struct{}{}
		running.Go(func() {
			results[i] = try(i)
			<-slots
		})
	}
	running.Wait()
	return results
}

// try compiles one source, and has the artifact judged.
func (s *session) try(ctx context.Context, c compiler, src source, artifact string) result {
	cmd := c.command(ctx, src, artifact)
	log, err := cmd.CombinedOutput()
	if err == nil {
		contents, err := judge.Tools(s.tools).Examine(ctx, artifact)
		if err = cmp.Or(err, contents.Usable()); err != nil {
			return result{broken, err.Error()}
		}
		return result{verdict: built}
	}
	// tricc exits 1 also when it reports the crash of a tool, so the message tells them apart.
	crash := regexp.MustCompile(`\bcrashed\b|Stack dump`)
	if cmd.ProcessState.ExitCode() != 1 || len(log) == 0 || crash.Match(log) {
		return result{crashed, fmt.Sprintf("%v: %s", err, headline(string(log)))}
	}
	return result{refused, headline(string(log))}
}

// report prints a target's results, and returns an error if they are not good enough.
func (s *session) report(t target, results []result) error {
	count := map[verdict]int{}
	for i, r := range results {
		count[r.verdict]++
		if r.verdict != built {
			fmt.Fprintf(s.out, "%s %s %s: %.200s\n", t.name, r.verdict, s.sources[i].name, r.reason)
		}
	}
	fmt.Fprintf(s.out, "%s: %d of %d built, %d refused, %d crashed, %d broken\n",
		t.name, count[built], len(results), count[refused], count[crashed], count[broken])
	switch {
	case count[crashed]+count[broken] > 0:
		return fmt.Errorf("%s: %d crashed and %d broken", t.name, count[crashed], count[broken])
	case !s.partial && count[built] < t.floor:
		return fmt.Errorf("%s: %d built, and at least %d must", t.name, count[built], t.floor)
	}
	return nil
}

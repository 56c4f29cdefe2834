// Command hunt looks for miscompiles in what tricc builds, and prints each as a sample for cmd/tricc/execution/testdata.
// docs/testing.md describes it. "make hunt" builds tricc, installs the tools and runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tricc/tricc/cmd/internal/device"
	"github.com/tricc/tricc/cmd/internal/hunt/hunter"
	"github.com/tricc/tricc/target/errata"
)

func main() {
	device.ServeIfWorker()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "hunt:", err)
		os.Exit(1)
	}
}

// A plan is what the flags ask for.
type plan struct {
	tricc, tools string
	ways         []hunter.Way
	seed         uint64
	programs     int
	budget       time.Duration
}

func run(ctx context.Context, args []string, out io.Writer) error {
	p, err := parseFlags(args)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tricc-hunt-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	h := hunter.Hunter{Tricc: p.tricc, Tools: p.tools, Scratch: scratch, Cache: filepath.Join(cache, "tricc-hunt")}

	var total tally
	for turn := 0; turn == 0 || processorTime() < p.budget; turn++ {
		way, seed := p.ways[turn%len(p.ways)], p.seed+uint64(turn)
		report, err := hunt(ctx, &h, way, seed, p.programs)
		if ctx.Err() != nil {
			break
		} else if err != nil {
			return fmt.Errorf("seed %d, %s: %w", seed, way, err)
		}
		total.add(report)
		for _, f := range report.Findings {
			if f.Sample != "" {
				fmt.Fprintf(out, "\n// Seed %d, within %d programs: %s.\n%s\n", seed, total.programs, heading(f), f.Sample)
			}
		}
		fmt.Fprintf(out, "seed %d, %s: %d of %d failed; in all %s\n", seed, way, len(report.Findings), report.Programs, total)
	}
	return total.conclude(out)
}

func parseFlags(args []string) (p plan, err error) {
	flags := flag.NewFlagSet("hunt", flag.ContinueOnError)
	flags.StringVar(&p.tricc, "tricc", "bin/tricc", "the `program` to try")
	flags.StringVar(&p.tools, "tools", os.Getenv("TRICC_TEST_TOOLS"), "the `folder` that \"make test-tools\" fills")
	flags.Uint64Var(&p.seed, "seed", 1, "the seed of the first batch; each further one takes the next")
	flags.IntVar(&p.programs, "programs", 200, "how many share a batch")
	flags.DurationVar(&p.budget, "budget", 10*time.Minute, "the processor `time` after which no batch is begun; 0 for one batch")
	targets := flags.String("targets", "gfx90a,gfx942,gfx1100,sm_80,spirv64,spirv64-unknown-vulkan1.3,spirv32-unknown-vulkan1.1", "a `list` with commas; spirv64+sm_80 goes by way of SPIR-V")
	levels := flags.String("levels", "2,0", "a `list` of what follows -O")
	releases := flags.String("compilers", "22,23,19,15", "a `list` of clang's releases")
	options := flags.String("options", "", "more `options` for tricc, in which $tools is that folder")
	pattern := flags.String("no-cure", "", "leave out the workarounds of the errata whose names match this `regexp`")
	if err := flags.Parse(args); err != nil {
		return p, err
	}
	switch {
	case flags.NArg() > 0:
		return p, fmt.Errorf("%q is no flag; -h lists them", flags.Arg(0))
	case p.tools == "":
		return p, errors.New("-tools or TRICC_TEST_TOOLS must name the folder that \"make test-tools\" fills")
	case p.programs < 1:
		return p, fmt.Errorf("-programs is %d, and must be at least 1", p.programs)
	}
	uncured, err := matchErrata(*pattern)
	if err != nil {
		return p, fmt.Errorf("-no-cure: %w", err)
	}
	for level := range strings.SplitSeq(*levels, ",") {
		for name := range strings.SplitSeq(*releases, ",") {
			release, err := strconv.Atoi(name)
			if err != nil {
				return p, fmt.Errorf("-compilers has %q, which is not the number of a release", name)
			}
			for target := range strings.SplitSeq(*targets, ",") {
				p.ways = append(p.ways, hunter.Way{Target: target, Level: level, Release: release, Options: *options, Uncured: uncured})
			}
		}
	}
	if p.tricc, err = filepath.Abs(p.tricc); err != nil {
		return p, err
	}
	p.tools, err = filepath.Abs(p.tools)
	return p, err
}

func matchErrata(pattern string) (ids []errata.ID, _ error) {
	names, err := regexp.Compile(pattern)
	if err != nil || pattern == "" {
		return nil, err
	}
	for _, e := range errata.All() {
		if names.MatchString(string(e.ID)) {
			ids = append(ids, e.ID)
		}
	}
	if ids == nil {
		return nil, fmt.Errorf("no erratum matches %q (docs/errata.md lists them)", pattern)
	}
	return ids, nil
}

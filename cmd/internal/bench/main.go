// Command bench runs tricc over real kernels, which it takes from the distribution's packages.
//
//	bench corpus [flags]    compile every file, and have outside tools judge the artifacts
//	bench bench [flags]     time tricc against the best plain clang commands
//	bench hits [flags]      time only a cache hit, against ccache's
//	bench shared [flags]    time an empty machine that builds from a shared cache, against a cold one
//	bench growth [flags]    time inputs of the usual size, and of ten times that
//	bench kernels [flags]   compare the code that is generated for NVIDIA with nvcc's and clang's
//	bench maths [flags]     compare the length of each mathematical function for NVIDIA with nvcc's
//
// "make corpus" and "make bench" build tricc, install the tools and run it.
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
	"syscall"
)

const usage = "usage: bench corpus|bench|hits|shared|growth|kernels|maths -tools FOLDER [flags]; -h after the mode lists the flags"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A session is what every mode works with. Its paths are absolute.
type session struct {
	tricc   string
	tools   string // As scripts/test-tools lays it out.
	scratch string
	targets []target
	sources []source
	partial bool // Only some of the corpus was asked for.
	runs    int
	out     io.Writer

	moreKernels []string // CUDA files to compare, after the benchmark's own.
}

func run(ctx context.Context, args []string, out io.Writer) error {
	modes := map[string]func(*session, context.Context) error{
		"corpus": (*session).judgeCorpus, "bench": (*session).timeCorpus, "hits": (*session).timeHits,
		"shared": (*session).timeShared, "growth": (*session).timeGrowth, "kernels": (*session).compareKernels, "maths": (*session).compareMaths,
	}
	if len(args) == 0 || modes[args[0]] == nil {
		return errors.New(usage)
	}
	s, files, err := parseFlags(args[0], args[1:])
	if err != nil {
		return err
	}
	s.out = out

	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	corpus := filepath.Join(cache, "tricc-corpus")
	if err := fetch(ctx, corpus); err != nil {
		return err
	}
	if s.sources, err = findSources(corpus, files); err != nil {
		return err
	}

	if s.scratch, err = os.MkdirTemp("", "tricc-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	return modes[args[0]](s, ctx)
}

// parseFlags returns a session with what the flags say, and the pattern that picks its files.
func parseFlags(mode string, args []string) (*session, *regexp.Regexp, error) {
	flags := flag.NewFlagSet(mode, flag.ContinueOnError)
	tricc := flags.String("tricc", "bin/tricc", "the `program` to try")
	tools := flags.String("tools", "", "the `folder` that \"make test-tools\" fills")
	names := flags.String("targets", "spirv64,gfx90a,sm_80", "the targets, as a `list` with commas")
	pattern := flags.String("files", "", "take only the files whose name matches this `regexp`")
	runs := flags.Int("runs", 1, "for bench, time each command `n` times and keep the shortest")
	var moreKernels []string
	flags.Func("kernels", "also compare the code generated for this CUDA `file`; may be repeated", func(path string) error {
		path, err := filepath.Abs(path)
		moreKernels = append(moreKernels, path)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return nil, nil, err
	}
	if flags.NArg() > 0 || *tools == "" {
		return nil, nil, errors.New(usage)
	}
	if *runs < 1 {
		return nil, nil, fmt.Errorf("-runs is %d, and must be at least 1", *runs)
	}
	files, err := regexp.Compile(*pattern)
	if err != nil {
		return nil, nil, fmt.Errorf("-files: %w", err)
	}
	s := &session{partial: *pattern != "", runs: *runs, moreKernels: moreKernels}
	if s.tricc, err = filepath.Abs(*tricc); err != nil {
		return nil, nil, err
	}
	if s.tools, err = filepath.Abs(*tools); err != nil {
		return nil, nil, err
	}
	s.targets, err = pickTargets(*names, s.tools)
	return s, files, err
}

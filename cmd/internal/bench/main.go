// Command bench runs tricc over real kernels, which it takes from the distribution's packages.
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
	"slices"
	"syscall"

	"github.com/tricc/tricc/cmd/internal/device"
)

type mode struct {
	name, summary string
	run           func(*session, context.Context) error
}

// measurements are in the order in which the mode "bench" takes them.
var measurements = []mode{
	{"new", "time new files against the best plain clang commands, and compare their code", (*session).timeNewFiles},
	{"hits", "time a cache hit against ccache's", (*session).timeHits},
	{"edit", "time the build after one kernel of the largest file is added or edited", (*session).timeEdits},
	{"shared", "time an empty machine that builds from a shared cache, against a cold one", (*session).timeShared},
	{"growth", "time inputs of the usual size, and of ten times that", (*session).timeGrowth},
	{"kernels", "compare the code that is generated for NVIDIA with nvcc's and clang's", (*session).compareKernels},
	{"maths", "compare the length of each mathematical function for NVIDIA with nvcc's", (*session).compareMaths},
	{"glsl", "time three kernels on Vulkan against the same in GLSL", (*session).timeAgainstGLSL},
	{"vulkan", "time builds for Vulkan against those for OpenCL's SPIR-V", (*session).timeVulkanBuilds},
}

func modes() []mode {
	return append([]mode{
		{"corpus", "compile every file, and have outside tools judge the artifacts", (*session).judgeCorpus},
		{"bench", "all that follow", (*session).measureAll},
	}, measurements...)
}

func usage() error {
	text := "usage: bench MODE -tools FOLDER [flags]; -h after the mode lists the flags"
	for _, m := range modes() {
		text += fmt.Sprintf("\n  %-8s %s", m.name, m.summary)
	}
	return errors.New(text)
}

func (s *session) measureAll(ctx context.Context) error {
	for _, m := range measurements {
		if err := m.run(s, ctx); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	device.ServeIfWorker()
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
	full    bool
	runs    int
	out     io.Writer

	moreKernels []string // CUDA files to compare, after the benchmark's own.
}

func run(ctx context.Context, args []string, out io.Writer) error {
	chosen := slices.IndexFunc(modes(), func(m mode) bool { return len(args) > 0 && m.name == args[0] })
	if chosen < 0 {
		return usage()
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
	return modes()[chosen].run(s, ctx)
}

// parseFlags returns a session with what the flags say, and the pattern that picks its files.
func parseFlags(mode string, args []string) (*session, *regexp.Regexp, error) {
	flags := flag.NewFlagSet(mode, flag.ContinueOnError)
	tricc := flags.String("tricc", "bin/tricc", "the `program` to try")
	tools := flags.String("tools", "", "the `folder` that \"make test-tools\" fills")
	usual := "spirv64,gfx90a,sm_80"
	if mode == "corpus" {
		for _, t := range vulkanTargets() {
			usual += "," + t.name
		}
	}
	names := flags.String("targets", usual, "the targets, as a `list` with commas")
	full := flags.Bool("full", false, "for Vulkan, take all of the corpus and not a sample, and at -O0 too")
	pattern := flags.String("files", "", "take only the files whose name matches this `regexp`")
	runs := flags.Int("runs", 1, "build all the new files `n` times, and take the mean")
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
		return nil, nil, usage()
	}
	if *runs < 1 {
		return nil, nil, fmt.Errorf("-runs is %d, and must be at least 1", *runs)
	}
	files, err := regexp.Compile(*pattern)
	if err != nil {
		return nil, nil, fmt.Errorf("-files: %w", err)
	}
	s := &session{partial: *pattern != "", full: *full, runs: *runs, moreKernels: moreKernels}
	if s.tricc, err = filepath.Abs(*tricc); err != nil {
		return nil, nil, err
	}
	if s.tools, err = filepath.Abs(*tools); err != nil {
		return nil, nil, err
	}
	s.targets, err = pickTargets(*names, s.tools)
	if mode != "corpus" && slices.ContainsFunc(s.targets, func(t target) bool { return t.isVulkan }) {
		return nil, nil, errors.New("-targets: clang is no peer for Vulkan; the modes glsl and vulkan time those targets")
	}
	return s, files, err
}

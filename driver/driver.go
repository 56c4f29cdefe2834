// Package driver builds GPU programs from clang-style command lines.
//
// [Driver.Execute] does all that the tricc command does. [Driver.Plan] and [Driver.Run] are its two
// halves, for a caller that wants to look at the jobs in between.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/buildfiles"
	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// Version is tricc's release.
const Version = "0.1.0"

// ErrDiagnosed is wrapped by the error for a tool that has already written its reasons to Stderr.
var ErrDiagnosed = runner.ErrDiagnosed

// A Driver plans and runs builds. It is safe for concurrent use if its streams are.
type Driver struct {
	options Options
	catalog *toolchains.Catalog
	runner  executors
}

// A Request asks for one build.
type Request struct {
	// Args is a command line, without the program's name.
	Args []string
}

// A Result tells what a build did.
type Result struct {
	// Outputs are the files that were written, as the request named them.
	Outputs []string
}

// New returns a driver. It fails if the user's profiles are at fault.
func New(o Options) (*Driver, error) {
	catalog, err := toolchains.Load(o.Definitions...)
	if err != nil {
		return nil, err
	}
	if o.Dir != "" {
		if o.Dir, err = filepath.Abs(o.Dir); err != nil {
			return nil, err
		}
	}
	if o.Stdin == nil {
		o.Stdin = strings.NewReader("")
	}
	for _, stream := range []*io.Writer{&o.Stdout, &o.Stderr} {
		if *stream == nil {
			*stream = io.Discard
		}
	}
	// A wrapper is given all other variables, and may print them.
	o.Env = environ.Filter(o.Env, func(name string) bool { return !strings.HasPrefix(name, "TRICC_REMOTE_CACHE") })
	return &Driver{o, catalog, newExecutors(o)}, nil
}

// Catalog returns the profiles that the driver chooses from.
func (d *Driver) Catalog() *toolchains.Catalog { return d.catalog }

// Execute builds what a request asks for, or answers its queries, such as -### and -dumpmachine.
// Several errors are joined as by [errors.Join].
func (d *Driver) Execute(ctx context.Context, r Request) error {
	// The run follows at once, and so need not look again at the tools that planning has.
	own := *d
	d, own.runner.cache.ToolMemo = &own, new(cache.ToolMemo)
	builds, err := d.interpretAll(r)
	if err != nil {
		return err
	}
	b := builds[0]
	if b.Queries != nil || b.Inputs == nil && (b.Verbose || b.DryRun) {
		return d.answer(ctx, b)
	}
	if b.Fingerprint != "" {
		return d.recordFingerprint(ctx, builds)
	}
	if b.Reproducer != "" && b.Inputs != nil {
		return d.reproduce(ctx, builds)
	}
	p, err := d.plan(ctx, builds)
	if err != nil {
		return err
	}
	return d.carryOut(ctx, p, b.DryRun)
}

func (d *Driver) carryOut(ctx context.Context, p *plan.Plan, dryRun bool) error {
	if dryRun {
		d.announce(p)
		_, err := fmt.Fprint(d.options.Stderr, p)
		return err
	}
	_, err := d.Run(ctx, p)
	return err
}

// Plan chooses a toolchain and returns the jobs for a request. It reads the inputs, and may ask
// tools for their versions, but builds nothing. Only [Driver.Execute] heeds --reproduce=.
func (d *Driver) Plan(ctx context.Context, r Request) (*plan.Plan, error) {
	builds, err := d.interpretAll(r)
	if err != nil {
		return nil, err
	}
	return d.plan(ctx, builds)
}

// Run carries out a plan. If it fails, or ctx ends, every output is left as it was. It fails
// rather than replace a file that the build reads.
func (d *Driver) Run(ctx context.Context, p *plan.Plan) (Result, error) {
	d.announce(p)
	var result Result
	if err := d.runner.run(ctx, p); err != nil {
		return result, err
	}
	for _, output := range p.Outputs {
		result.Outputs = append(result.Outputs, output.To)
	}
	return result, nil
}

// write publishes a file that no job makes, as any output is.
func (d *Driver) write(ctx context.Context, data []byte, output plan.Output, reads []string) error {
	output.From = plan.Scratch + "output"
	p := &plan.Plan{Dir: d.options.Dir, Files: []plan.File{{Path: output.From, Data: data}}, Reads: reads, Outputs: []plan.Output{output}}
	return d.runner.Run(ctx, p, runner.Local{})
}

func (d *Driver) announce(p *plan.Plan) {
	for _, warning := range p.Warnings {
		fmt.Fprintln(d.options.Stderr, "tricc: warning:", warning)
	}
	for _, note := range p.Notes {
		fmt.Fprintln(d.options.Stderr, "tricc: note:", note)
	}
}

func (d *Driver) plan(ctx context.Context, builds []*build) (*plan.Plan, error) {
	if builds[0].Inputs == nil {
		return nil, errors.New("no input files; `tricc --help` has examples")
	}
	inputs := planner.NewReader(d.options.Dir, d.options.Stdin)
	builder := planner.New(ctx, planner.Request{Command: builds[0].Command, Dir: d.options.Dir})
	var notes []string
	var failures []error
	for _, b := range builds {
		files, err := inputs.Read(ctx, b.Inputs)
		if err != nil {
			return nil, err
		}
		b.files = files
		if err := d.planTarget(ctx, builder, b, files); err != nil && b.label() != "" {
			failures = append(failures, fmt.Errorf("for %s: %w", b.label(), err))
		} else if err != nil {
			return nil, err
		}
		notes = append(notes, b.notes...)
	}
	if failures != nil {
		return nil, errors.Join(failures...)
	}
	p, err := builder.Plan()
	if err == nil {
		p.Notes = append(notes, p.Notes...)
	}
	return p, err
}

// planTarget takes the first toolchain that can serve all of a build.
func (d *Driver) planTarget(ctx context.Context, builder *planner.Builder, b *build, files []planner.Input) error {
	request := planner.Request{
		Command: b.Command, Files: files, Dir: d.options.Dir, SettingsFiles: d.options.Files,
		Label: b.label(), Format: b.format, GoPackage: environ.Get(d.options.Env, "GOPACKAGE"),
		HeaderCopies: func() (string, error) { return buildfiles.Headers(d.options.CacheDir) },
	}
	request.AdoptOptions(b.target)
	var first error
	for tc, err := range d.toolchains(ctx, b) {
		if err == nil {
			err = builder.Add(request, tc)
		}
		switch {
		case err != nil:
			first = cmp.Or(first, err)
			continue
		case first != nil:
			reason, _, _ := strings.Cut(first.Error(), "\n")
			b.notes = append(b.notes, fmt.Sprintf("using %s (%s), as the first choice cannot do this: %s", tc.Compiler, tc.Compiler.Path, reason))
		}
		b.chosen = tc
		return nil
	}
	return first
}

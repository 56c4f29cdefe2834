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
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/buildfiles"
	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/planner"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs/survey"
	"github.com/tricc/tricc/toolchains"
)

// Version is tricc's release.
const Version = "0.1.0"

// ErrDiagnosed is wrapped by the error for a tool that has already written its reasons to Stderr.
var ErrDiagnosed = runner.ErrDiagnosed

// A Driver plans and runs builds. It is safe for concurrent use if its streams are.
type Driver struct {
	options   Options
	catalog   func() *toolchains.Catalog
	executors executors
}

// New returns a driver. It fails if the user's profiles are at fault.
func New(o Options) (*Driver, error) {
	// A cache hit has no use for profiles, and the built-in ones have no faults.
	load := sync.OnceValues(func() (*toolchains.Catalog, error) { return toolchains.Load(o.Definitions...) })
	catalog := func() *toolchains.Catalog { c, _ := load(); return c }
	var err error
	if o.Definitions != nil {
		if _, err = load(); err != nil {
			return nil, err
		}
	}
	if o.Dir != "" {
		if o.Dir, err = filepath.Abs(o.Dir); err != nil {
			return nil, err
		}
	}
	if o.Begin == nil {
		o.Begin = func(bool) {}
	}
	if o.GPUs != nil {
		o.GPUs = sync.OnceValues(o.GPUs)
	}
	o.Stdin = cmp.Or[io.Reader](o.Stdin, strings.NewReader(""))
	o.Stdout, o.Stderr = cmp.Or(o.Stdout, io.Discard), cmp.Or(o.Stderr, io.Discard)
	// A wrapper is given all other variables, and may print them.
	o.Env = environ.Filter(o.Env, func(name string) bool { return !strings.HasPrefix(name, "TRICC_REMOTE_CACHE") })
	return &Driver{o, catalog, newExecutors(o)}, nil
}

// Catalog returns the profiles that the driver chooses from.
func (d *Driver) Catalog() *toolchains.Catalog { return d.catalog() }

// Execute builds what a request asks for, or answers its queries, such as -### and -dumpmachine.
// Several errors are joined as by [errors.Join].
func (d *Driver) Execute(ctx context.Context, r Request) error {
	// The run follows at once, and so need not look again at the tools that planning has.
	own := *d
	d, own.executors.cache.ToolMemo = &own, new(cache.ToolMemo)
	if shortcut := d.executors.cache.ShortcutFor(d.options.Dir, d.wordsOf(r)); shortcut != nil {
		if served, err := shortcut.Take(ctx, d.executors.Runner, d.options.Begin); served {
			return err
		}
		d.executors.cache.Shortcut = shortcut
	}
	d.options.Begin(false)
	builds, err := d.interpretAll(r)
	if err != nil {
		return err
	}
	b := builds[0]
	if b.Queries != nil || b.Fingerprint != "" || b.Reproducer != "" {
		d.survey().Bypass() // they do more than a plan says
	}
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

// wordsOf returns all that a plan follows from, besides what its survey sees.
func (d *Driver) wordsOf(r Request) []string {
	o, args := d.options, r.Args
	// These say only where results come from.
	o.CacheMaxSize, o.VerifyCache, o.RemoteCache, o.Workers = 0, false, RemoteCache{}, nil
	r.Args = nil
	return append([]string{fmt.Sprintf("%#v %#v %q %t", o.Settings, r, o.Program, o.Color)}, args...)
}

func (d *Driver) survey() *survey.Survey { return d.executors.cache.Survey() }

func (d *Driver) getenv(name string) string {
	return d.survey().Variable(name, environ.Get(d.options.Env, name))
}

func (d *Driver) carryOut(ctx context.Context, p *plan.Plan, dryRun bool) error {
	d.announce(p)
	if dryRun {
		_, err := fmt.Fprint(d.options.Stderr, p)
		return err
	}
	return d.executors.run(ctx, p)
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

// PlanPacking is [Driver.Plan] for a container or an embedding of artifacts that other plans make, one for
// each of the request's targets. The plan writes it to path, though it is named as the request's output.
func (d *Driver) PlanPacking(ctx context.Context, r Request, artifacts []string, path string) (*plan.Plan, error) {
	builds, err := d.interpretAll(r)
	if err != nil {
		return nil, err
	}
	if len(builds) != len(artifacts) || !builds[0].Offload.Packs() {
		return nil, fmt.Errorf("%s is no container or embedding for %d different targets", builds[0].Output, len(artifacts))
	}
	for i, b := range builds {
		b.artifact, b.Dependencies, b.Database, b.SaveTemps, b.TimeTrace = artifacts[i], command.Dependencies{}, "", "", false
	}
	p, err := d.plan(ctx, builds)
	if err != nil {
		return nil, err
	}
	// The other plans give the warnings.
	p.Outputs[0].To, p.Outputs[0].MakeFolder, p.Warnings, p.Notes = path, true, nil, nil
	return p, nil
}

// Run carries out a plan. If it fails, or ctx ends, every output is left as it was. It fails
// rather than replace a file that the build reads.
func (d *Driver) Run(ctx context.Context, p *plan.Plan) (Result, error) {
	var messages strings.Builder
	err := d.withStreams(d.options.Stdout, io.MultiWriter(&messages, d.options.Stderr)).carryOut(ctx, p, false)
	result := Result{Messages: messages.String(), Diagnostics: append(parseDiagnostics(messages.String()), Diagnose(err)...)}
	if err == nil {
		result.Outputs = xslices.Map(p.Outputs, func(o plan.Output) string { return o.To })
	} else if !slices.ContainsFunc(result.Diagnostics, func(m Diagnostic) bool { return m.Severity == Error }) {
		// The tool has a form of its own, as ptxas has.
		result.Diagnostics = append(result.Diagnostics, Diagnostic{Severity: Error, Message: strings.TrimSpace(result.Messages)})
	}
	return result, err
}

// write publishes a file that no job makes, as any output is.
func (d *Driver) write(ctx context.Context, data []byte, output plan.Output, reads []string) error {
	output.From = plan.Scratch + "output"
	p := &plan.Plan{Dir: d.options.Dir, Files: []plan.File{{Path: output.From, Data: data}}, Reads: reads, Outputs: []plan.Output{output}}
	return d.executors.Run(ctx, p, runner.Local{})
}

func (d *Driver) announce(p *plan.Plan) {
	if remarks := p.Remarks(); remarks != "" {
		fmt.Fprint(d.options.Stderr, remarks)
	}
}

func (d *Driver) plan(ctx context.Context, builds []*build) (*plan.Plan, error) {
	if builds[0].Inputs == nil {
		return nil, errors.New("no input files; `tricc --help` has examples")
	}
	inputs := planner.NewReader(d.options.Dir, d.options.Stdin, d.survey())
	builder := planner.New(ctx, planner.Request{Command: builds[0].Command, Dir: d.options.Dir, Survey: d.survey()})
	var notes []string
	var failures []error
	for _, b := range builds {
		files, err := inputs.Read(ctx, b.Inputs)
		if err == nil {
			err = d.adoptNeeds(b, files)
		}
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
	if d.options.Color {
		b.UseColor()
	}
	request := planner.Request{
		Command: b.Command, Files: files, Dir: d.options.Dir, SettingsFiles: d.options.Files,
		Label: b.label(), AnyProcessor: b.anyProcessor, Format: b.format, Artifact: b.artifact, GoPackage: d.getenv("GOPACKAGE"),
		HeaderCopies: func() (string, error) {
			d.survey().Bypass()
			return buildfiles.Headers(d.options.CacheDir)
		},
	}
	if len(b.ResponseFiles) > 0 {
		d.survey().Bypass()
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

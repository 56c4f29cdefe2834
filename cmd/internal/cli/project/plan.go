package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
)

// A step makes one output. Its plan writes to a temporary file, from which the output is installed.
type step struct {
	Output
	// plan is nil for a step that has failed, or is skipped, before it could run.
	plan *plan.Plan
	// staged is that file, and list one that names all that was read for it.
	staged, list string
	// parts are the artifacts that a container or an embedding holds.
	parts []*step
	// uses are the libraries that an artifact links. Planning reads a library, so the plan lacks
	// them until the project's own are built, and is then made again from request.
	uses    usage
	request driver.Request
}

func (s *step) fail(err error) {
	s.State = Failed
	s.Messages += FormatError(err)
	s.Diagnostics = append(s.Diagnostics, driver.Diagnose(err)...)
}

// FormatError returns a line for each of some joined errors, but for those that a tool has explained.
func FormatError(err error) string {
	var text strings.Builder
	for _, d := range driver.Diagnose(err) {
		fmt.Fprintf(&text, "tricc: %s: %s\n", d.Severity, d.Message)
	}
	return text.String()
}

// parseTargets reports a mistyped target once, and not for each kernel.
func (b *Build) parseTargets() (err error) {
	for _, p := range b.products() {
		for _, name := range p.Targets {
			if _, parsed := b.targets[name]; parsed {
				continue
			}
			if b.targets[name], err = b.driver.ParseTarget(name); err != nil {
				return fmt.Errorf("%s: target %q: %w", b.project.File.Path, name, err)
			}
		}
	}
	return nil
}

func (b *Build) planVariant(ctx context.Context, k config.Kernel, v config.Variant, targets []string) {
	words := slices.Clone(k.Flags)
	for _, define := range v.Defines {
		words = append(words, "-D"+define)
	}
	words = append(words, k.Sources...)

	u := b.usageOf(k.Libraries)
	var parts []*step
	for _, name := range k.Targets {
		if chooses(targets, name) {
			s := &step{Output: Output{Kernel: k.Name, Variant: v.Name, Kind: Artifact, Target: name}, uses: u}
			b.planArtifact(ctx, s, k.Product, words)
			parts = append(parts, s)
		}
	}
	if parts == nil {
		return
	}
	b.steps = append(b.steps, parts...)
	for _, pack := range [...]struct {
		kind   Kind
		format string
	}{{Container, b.project.Container}, {Embed, b.project.Embed}} {
		if pack.format != "" {
			s := &step{Output: Output{Kernel: k.Name, Variant: v.Name, Kind: pack.kind}, parts: parts}
			b.planPack(ctx, s, pack.format, k.Targets, words, u.linking(slices.Concat(b.compiling(ctx, k.Product, u, k.Targets[0]), words)))
			b.steps = append(b.steps, s)
		}
	}
}

// stage returns a folder that is one step's own.
func (b *Build) stage() string {
	b.stages++
	return filepath.Join(b.staging, strconv.Itoa(b.stages))
}

// name gives a step its path and its command.
func (b *Build) name(s *step, suffix string, targets, words []string) {
	s.Path = filepath.Join(b.project.OutputDir, s.Row()+suffix)
	s.Command = slices.Concat([]string{"tricc", "--offload-arch=" + strings.Join(targets, ",")}, words, []string{"-o", s.Path})
}

func (b *Build) planArtifact(ctx context.Context, s *step, k config.Product, words []string) {
	u := s.uses
	words = slices.Concat(b.compiling(ctx, k, u, s.Target), words)
	output, ok := b.planStep(ctx, s, k.Sources, words)
	words = u.linking(words)
	s.Command = slices.Concat([]string{"tricc", "--offload-arch=" + s.Target}, words)
	if ok {
		s.request.Args = u.linking(s.request.Args)
		b.name(s, "."+output.Target+output.Artifact.Extension(), []string{s.Target}, words)
	}
}

// planStep plans a command for one target, and returns its output.
func (b *Build) planStep(ctx context.Context, s *step, sources, words []string) (output plan.Output, ok bool) {
	for _, source := range sources {
		// A pipe or a device might never end.
		if info, err := os.Stat(b.path(source)); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			s.fail(fmt.Errorf("%s is a pipe, socket or device; a source must be a file", source))
			return output, false
		}
	}
	stage := b.stage()
	s.list = filepath.Join(stage, "list")
	s.request = driver.Request{
		Args:    slices.Concat(words, []string{"-MD", "--depfile-format=list", "-MF", s.list}),
		Targets: []driver.Target{b.targets[s.Target]}, OutputDir: stage,
	}
	p, err := b.driver.Plan(ctx, s.request)
	if err != nil {
		s.fail(err)
		return output, false
	}
	at := slices.IndexFunc(p.Outputs, func(o plan.Output) bool { return o.Artifact != "" })
	if at < 0 {
		s.fail(fmt.Errorf("the flags ask for a mode that makes no %s; leave that option out", s.Kind))
		return output, false
	}
	s.State, s.plan, s.staged = Planned, p, p.Outputs[at].To
	return p.Outputs[at], true
}

// planPack packs artifacts that other steps make, so that a kernel which fails for one target still builds for the others.
// It reads no library, so only its command has the words as linked, with those for the libraries.
func (b *Build) planPack(ctx context.Context, s *step, format string, targets, words, linked []string) {
	option := []string{fmt.Sprintf("--%s=%s", s.Kind, format)}
	extension := "." + format
	if format == "c" {
		extension = ".h"
	}
	b.name(s, extension, targets, slices.Concat(option, linked))
	s.State, s.staged = Skipped, filepath.Join(b.stage(), filepath.Base(s.Path))
	if len(s.parts) < len(targets) || slices.ContainsFunc(s.parts, func(part *step) bool { return part.plan == nil }) {
		return
	}
	request := driver.Request{Args: slices.Concat(option, words), Output: s.Path}
	var artifacts []string
	for _, part := range s.parts {
		request.Targets, artifacts = append(request.Targets, b.targets[part.Target]), append(artifacts, part.staged)
	}
	p, err := b.driver.PlanPacking(ctx, request, artifacts, s.staged)
	s.State, s.plan = Planned, p
	if err != nil {
		s.fail(err)
	}
}

// checkPaths refuses two outputs of one name.
func (b *Build) checkPaths() error {
	seen := map[string]*step{}
	for _, s := range b.steps {
		key := foldCase(s.Path)
		if other := seen[key]; other != nil && s.Path != "" {
			return fmt.Errorf("%s: %s would be written twice, for %s and %s; rename or remove one", b.project.File.Path, s.Path, other.origin(), s.origin())
		}
		seen[key] = s
	}
	return nil
}

// origin names the table that a step comes from.
func (s *step) origin() string {
	if s.Kind == Library {
		return fmt.Sprintf("lib %q (%s)", s.Library, s.Target)
	}
	return fmt.Sprintf("kernel %q (%s)", s.Kernel, s)
}

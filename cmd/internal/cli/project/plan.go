package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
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
}

func (s *step) fail(err error) {
	s.State = Failed
	s.Messages += describe(err)
}

// describe spells each of some joined errors as the command does.
func describe(err error) string {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return "tricc: error: " + err.Error() + "\n"
	}
	var text strings.Builder
	for _, each := range joined.Unwrap() {
		text.WriteString(describe(each))
	}
	return text.String()
}

// checkTargets reports a mistyped target once, and not for each kernel.
func (b *Build) checkTargets(ctx context.Context) error {
	checked := map[string]bool{}
	for _, k := range b.project.Kernels {
		for _, name := range k.Targets {
			if checked[name] {
				continue
			}
			checked[name] = true
			if err := b.driver.Execute(ctx, driver.Request{Args: append(forTargets(name), "-dumpmachine")}); err != nil {
				return fmt.Errorf("%s: target %q: %s", b.project.File.Path, name, strings.TrimPrefix(err.Error(), "--offload-arch="+name+": "))
			}
		}
	}
	return nil
}

// forTargets replaces any targets that the configured flags name.
func forTargets(names ...string) []string {
	return []string{"--no-offload-arch=all", "--offload-arch=" + strings.Join(names, ",")}
}

func (b *Build) planVariant(ctx context.Context, k config.Kernel, v config.Variant, targets []string) {
	words := slices.Clone(k.Flags)
	for _, define := range v.Defines {
		words = append(words, "-D"+define)
	}
	words = append(words, k.Sources...)

	var parts []*step
	for _, name := range k.Targets {
		if chooses(targets, name) {
			s := &step{Output: Output{Kernel: k.Name, Variant: v.Name, Kind: Artifact, Target: name}}
			b.planArtifact(ctx, s, k.Sources, words)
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
			b.planPack(ctx, s, pack.format, k.Targets, words)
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

func (b *Build) planArtifact(ctx context.Context, s *step, sources, words []string) {
	s.State, s.Command = Planned, slices.Concat([]string{"tricc", "--offload-arch=" + s.Target}, words)
	for _, source := range sources {
		// A pipe or a device might never end.
		if info, err := os.Stat(b.path(source)); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			s.fail(fmt.Errorf("%s is a pipe, socket or device; a source must be a file", source))
			return
		}
	}
	stage := b.stage()
	s.list = filepath.Join(stage, "list")
	own := []string{"--output-dir=" + stage, "-MD", "--depfile-format=list", "-MF", s.list}
	p, err := b.driver.Plan(ctx, driver.Request{Args: slices.Concat(words, forTargets(s.Target), own)})
	if err != nil {
		s.fail(err)
		return
	}
	at := slices.IndexFunc(p.Outputs, func(o plan.Output) bool { return filepath.Dir(o.To) == stage && target.FormatOf(o.To) != "" })
	if at < 0 {
		s.fail(errors.New("the flags ask for a mode that makes no artifact; leave that option out"))
		return
	}
	s.plan, s.staged = p, p.Outputs[at].To
	b.name(s, "."+p.Jobs[0].Target+filepath.Ext(s.staged), []string{s.Target}, words)
}

// planPack plans the command for all targets, and keeps only the job that packs their artifacts,
// which other steps make. A kernel that fails for one target then still builds for the others.
func (b *Build) planPack(ctx context.Context, s *step, format string, targets, words []string) {
	words = append([]string{fmt.Sprintf("--%s=%s", s.Kind, format)}, words...)
	extension := "." + format
	if format == "c" {
		extension = ".h"
	}
	b.name(s, extension, targets, words)
	if s.State = Skipped; len(s.parts) < len(targets) || slices.ContainsFunc(s.parts, func(part *step) bool { return part.plan == nil }) {
		return
	}
	// The names in an embedding follow from those of its file and folder.
	s.staged = filepath.Join(b.stage(), filepath.Base(b.path(b.project.OutputDir)), filepath.Base(s.Path))
	whole, err := b.driver.Plan(ctx, driver.Request{Args: slices.Concat(words, forTargets(targets...), []string{"-o", s.staged})})
	if err != nil {
		s.fail(err)
		return
	}
	output := whole.Outputs[slices.IndexFunc(whole.Outputs, func(o plan.Output) bool { return o.To == s.staged })]
	job := whole.Jobs[slices.IndexFunc(whole.Jobs, func(j plan.Job) bool { return slices.Contains(j.Outputs, output.From) })]
	output.MakeFolder, job.Subject, job.Inputs = true, s.Path, nil
	for _, part := range s.parts {
		job.Inputs = append(job.Inputs, part.staged)
	}
	s.State, s.plan = Planned, &plan.Plan{Dir: whole.Dir, Jobs: []plan.Job{job}, Outputs: []plan.Output{output}}
}

// checkPaths refuses two outputs of one name.
func (b *Build) checkPaths() error {
	seen := map[string]*step{}
	for _, s := range b.steps {
		key := foldCase(s.Path)
		if other := seen[key]; other != nil && s.Path != "" {
			return fmt.Errorf("%s: %s would be written twice, for kernel %q (%s) and kernel %q (%s); rename or remove one",
				b.project.File.Path, s.Path, other.Kernel, other, s.Kernel, s)
		}
		seen[key] = s
	}
	return nil
}

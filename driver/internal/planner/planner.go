// Package planner turns a command and a toolchain into a plan. It joins the code that each input's
// front end produces to what the target's back end accepts, and so knows neither a language nor a family.
package planner

import (
	"context"
	"slices"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs/survey"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A Request is all that the plan for one target follows from.
type Request struct {
	*command.Command
	Files []Input
	Dir   string
	// Survey looks at the disk for all targets.
	Survey *survey.Survey
	// Label names the target if the command has several, and Format is the artifact that it asks for, if any.
	Label  string
	Format target.Format
	// AnyProcessor is set if the user named none, so that the target's only stands in for all of its triple.
	AnyProcessor bool
	// Artifact is the path of that, if another plan makes it.
	Artifact string
	// SettingsFiles are those that a build depends on besides its inputs.
	SettingsFiles []string
	// GoPackage is the one that "go generate" is running in.
	GoPackage string
	// HeaderCopies returns a folder on disk with the shipped headers, for the compilation database.
	HeaderCopies func() (string, error)
}

// BackEnd returns the one that takes the request's inputs to a target.
func (r Request) BackEnd(t target.Target) *backend.Family {
	return backend.Of(t.Family, slices.ContainsFunc(r.Files, Input.isShader))
}

// A planner plans for one target.
type planner struct {
	*pipeline.Builder
	request Request
	backend *backend.Backend
	// artifacts wait for those of the other targets.
	artifacts   []artifact
	bundleParts []bundlePart
	generated   []generated
	// forLibrary is set while the inputs of one are planned.
	forLibrary bool
	// model is the IR that retargeting follows, once it is planned.
	model string
}

// A Builder makes one plan for one or more targets.
type Builder struct{ last planner }

// New starts a plan. The request supplies what does not depend on a target.
func New(ctx context.Context, r Request) *Builder {
	return &Builder{planner{Builder: pipeline.New(ctx, r.Command, r.Dir, r.Survey), request: r}}
}

// Add plans a request for one target. If the toolchain cannot serve it, the builder stays as it was.
func (b *Builder) Add(r Request, tc *toolchains.Toolchain) error {
	p := planner{Builder: b.last.Fork(), request: r, artifacts: b.last.artifacts, bundleParts: b.last.bundleParts, generated: b.last.generated}
	p.Command, p.Label, p.Tools = r.Command, r.Label, tc
	p.NeedsProcessor = r.Mode > command.Assembly
	p.Warn(r.Warnings...)
	p.Plan.Reads = append(p.Plan.Reads, p.namedFiles()...)
	p.Plan.Writes = append(p.Plan.Writes, r.Effects.Written...)
	p.DumpPasses = p.SaveTemps != "" && !p.readsDump()
	p.NoteErrata(tc.Errata)
	family := r.BackEnd(tc.Target)
	if !p.checkCode(family) {
		return p.Err
	}
	p.checkInstances()
	p.backend = backend.New(p.Builder, family)
	if r.Mode == command.Link {
		p.link()
	} else {
		p.eachInput()
	}
	if r.AnyProcessor && p.NeedsProcessor {
		p.Plan.Notes = append(p.Plan.Notes, DefaultProcessorNote(tc.Target))
	}
	if p.Err == nil {
		b.last = p
	}
	return p.Err
}

// Plan finishes the plan.
func (b *Builder) Plan() (*plan.Plan, error) {
	p := &b.last
	p.Label = ""
	if p.artifacts != nil {
		p.deliver()
	}
	p.deliverBundles()
	p.publishTrace()
	if p.Database != "" {
		p.publish(p.Constant("database", ".json", p.CompileCommands), p.Database)
	}
	if p.Err != nil {
		return nil, p.Err
	}
	all := &p.Plan
	all.Reads, all.Writes, all.Warnings = distinct(slices.Concat(all.Reads, p.Found)), distinct(all.Writes), distinct(all.Warnings)
	if p.Quiet {
		all.Warnings = nil
	}
	return all, nil
}

// distinct keeps the first of each word.
func distinct(words []string) []string {
	seen := make(map[string]bool, len(words))
	return slices.DeleteFunc(words, func(word string) bool {
		wasSeen := seen[word]
		seen[word] = true
		return wasSeen
	})
}

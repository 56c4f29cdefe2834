package planner

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/embed"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A Builder makes one plan for one or more targets.
type Builder struct{ p planner }

// An artifact is what the link for one of several targets has made.
type artifact struct {
	passes.Image
	path, output string
}

// New starts a plan. The request supplies what does not depend on a target.
func New(ctx context.Context, r Request) *Builder {
	p := planner{Request: r, ctx: ctx, taken: map[string]int{}}
	p.plan = plan.Plan{Dir: r.Dir, Verbose: r.Verbose, Parallel: r.Parallel, TimeReport: r.TimeReport}
	return &Builder{p}
}

// Add plans a request for one target. If the toolchain cannot serve it, the builder stays as it was.
func (b *Builder) Add(r Request, tc *toolchains.Toolchain) error {
	// What a failed try appends to shared lists lies beyond their ends, where the next try writes over it.
	p := b.p
	p.Request, p.tc, p.taken, p.model, p.wantedOfIR = r, tc, maps.Clone(p.taken), "", nil
	p.libraries = nil
	p.plan.Warnings = append(p.plan.Warnings, r.Warnings...)
	p.plan.Reads = append(p.plan.Reads, p.namedFiles()...)
	p.plan.Writes = append(p.plan.Writes, r.Reach.Written...)
	p.noteErrata(tc.Errata)
	switch {
	case !p.checkFlavours():
	case p.isVulkan():
		p.shaders()
	case r.Mode == command.Link:
		p.link()
	default:
		p.eachInput()
	}
	if p.err == nil {
		b.p = p
	}
	return p.err
}

// Plan finishes the plan.
func (b *Builder) Plan() (*plan.Plan, error) {
	p := &b.p
	if p.Label = ""; p.artifacts != nil {
		p.deliver()
	}
	p.publishTrace()
	p.publishDatabase()
	if p.err != nil {
		return nil, p.err
	}
	p.plan.Reads = distinct(slices.Concat(p.plan.Reads, p.found))
	p.plan.Writes, p.plan.Warnings = distinct(p.plan.Writes), distinct(p.plan.Warnings)
	if p.Quiet {
		p.plan.Warnings = nil
	}
	return &p.plan, nil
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

// outputFor returns the name of a file that is made from an input.
func (p *planner) outputFor(input, extension string) string {
	switch {
	case p.Label == "":
		return cmp.Or(p.Output, stem(input)+extension)
	case p.Offload.Packs():
		return stem(input) + "." + p.Label + extension // for messages only
	}
	return p.inOutputDir(stem(input) + "." + p.Label + extension)
}

// deliver publishes the artifacts of all targets, with one rule for make.
func (p *planner) deliver() {
	o, first := p.Offload, cmp.Or(p.Files[0].Name, p.Files[0].Library)
	var images []passes.Image
	var paths []string
	var targets []depfile.Target
	for _, a := range p.artifacts {
		images, paths, targets = append(images, a.Image), append(paths, a.path), append(targets, depfile.Target{Name: depfile.Word(a.output)})
	}
	if !o.Packs() {
		if p.Dependencies.Targets == nil {
			all := *p.Command
			p.Command, all.Dependencies.Targets = &all, targets
		}
		p.publishDependencies(p.inOutputDir(stem(first)+".d"), p.Files...)
		for _, a := range p.artifacts {
			p.publish(a.path, a.output)
		}
		return
	}

	extension := "." + cmp.Or(o.Container, strings.Replace(o.Embed, "c", "h", 1))
	output := cmp.Or(p.Output, p.inOutputDir(stem(first)+extension))
	var pass passes.Pass = &passes.Bundle{Images: images, Container: o.Container}
	if o.Embed != "" {
		name := stem(output)
		if p.isStream(output) {
			name = stem(first)
		}
		pass = &passes.Embed{Images: images, Language: o.Embed, Name: cmp.Or(o.EmbedName, name), Package: p.goPackage(output)}
	}
	packed := p.temp(output, "all", extension)
	p.add(passes.Job(pass, output, paths, packed))
	p.publishDependencies(output, p.Files...)
	p.publish(packed, output)
	if o.Embed != "" {
		// Source code has a name that a person's own may have too.
		p.plan.Outputs[len(p.plan.Outputs)-1].Marks = embed.Marks()
	}
}

// goPackage falls back on Go's habit of naming a package after its folder.
func (p *planner) goPackage(output string) string {
	if p.Offload.Embed != "go" || p.Offload.EmbedPackage != "" {
		return p.Offload.EmbedPackage
	}
	folder, err := filepath.Abs(filepath.Dir(place.In(p.Dir, output)))
	p.check(err)
	if here, _ := filepath.Abs(p.Dir); p.GoPackage != "" && (folder == here || p.isStream(output)) {
		return p.GoPackage
	}
	return filepath.Base(folder)
}

// imageOf describes an artifact of the current target.
func (p *planner) imageOf(format target.Format) passes.Image {
	return passes.Image{Triple: p.tc.Target.Triple, Processor: p.tc.Target.TargetID(), Format: format}
}

package planner

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/embed"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/place"
	"github.com/tricc/tricc/target"
)

// An artifact is what the link for one of several targets has made.
type artifact struct {
	passes.Image
	label, path, output string
}

// outputFor returns the name of a file that is made from an input.
func (p *planner) outputFor(input, extension string) string {
	switch {
	case p.Label == "":
		return cmp.Or(p.Output, pipeline.Stem(input)+extension)
	case p.Offload.Packs():
		return pipeline.Stem(input) + "." + p.Label + extension // for messages only
	}
	return p.inOutputDir(pipeline.Stem(input) + "." + p.Label + extension)
}

// deliverOne publishes what a link has made, or keeps it until those for the other targets are planned.
func (p *planner) deliverOne(format target.Format, written, output string) {
	if p.Label != "" {
		p.artifacts = append(p.artifacts, artifact{p.image(format), p.Label, written, output})
		return
	}
	p.publishDependencies(output, p.request.Files...)
	published := p.publish(written, output)
	published.Artifact, published.MakeFolder = format, published.MakeFolder || p.Library
}

// deliver publishes the artifacts of all targets, with one rule for make.
func (p *planner) deliver() {
	o, first := p.Offload, p.firstName()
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
		p.publishDependencies(p.inOutputDir(pipeline.Stem(first)+".d"), p.request.Files...)
		for _, a := range p.artifacts {
			published := p.publish(a.path, a.output)
			published.Artifact, published.Target, published.MakeFolder = a.Format, a.label, published.MakeFolder || p.Library
		}
		return
	}

	extension := "." + cmp.Or(o.Container, strings.Replace(o.Embed, "c", "h", 1))
	output := cmp.Or(p.Output, p.inOutputDir(pipeline.Stem(first)+extension))
	var pass passes.Pass = &passes.Bundle{Images: images, Container: o.Container}
	if o.Embed != "" {
		name := pipeline.Stem(output)
		if p.IsStream(output) {
			name = pipeline.Stem(first)
		}
		pass = &passes.Embed{Images: images, Language: o.Embed, Name: cmp.Or(o.EmbedName, name), Package: p.goPackage(output)}
	}
	packed := p.Temp(output, "all", extension)
	p.Add(passes.Job(pass, output, paths, packed))
	p.publishDependencies(output, p.request.Files...)
	published := p.publish(packed, output)
	if o.Embed != "" {
		// Source code has a name that a person's own may have too.
		published.Marks = embed.Marks()
	}
}

// goPackage falls back on Go's habit of naming a package after its folder.
func (p *planner) goPackage(output string) string {
	if p.Offload.Embed != "go" || p.Offload.EmbedPackage != "" {
		return p.Offload.EmbedPackage
	}
	folder, err := filepath.Abs(filepath.Dir(place.In(p.Plan.Dir, output)))
	p.Check(err)
	if here, _ := filepath.Abs(p.Plan.Dir); p.request.GoPackage != "" && (folder == here || p.IsStream(output)) {
		return p.request.GoPackage
	}
	return filepath.Base(folder)
}

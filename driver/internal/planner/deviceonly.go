package planner

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
)

// A bundlePart is what -c has made of one source for one target, on its way into that source's bundle.
type bundlePart struct {
	artifact
	source Input
	rules  []string
}

// isDeviceOnly reports a source whose output has the format and the name that clang gives it under --cuda-device-only.
func (p *planner) isDeviceOnly(in Input) bool {
	return p.DeviceOnly && in.hasHostSide() && p.backend.DeviceOutput != nil && !p.LTO
}

// compileDeviceOnly plans -c and -S for such a source.
func (p *planner) compileDeviceOnly(in Input) {
	d, t := p.backend.DeviceOutput(p.backend), p.Tools.Target
	kind, stem := "-"+p.Clang.OffloadLanguage+"-"+t.Triple.String(), pipeline.Stem(in.Name)
	name := stem + kind + "-" + t.TargetID() + d.Extension
	switch {
	case !d.IsBundled:
		p.checkOneOutput()
	case d.IsLinked:
		name = stem + filepath.Ext(in.Name) + kind + ".hipfb"
	default:
		name = stem + kind + d.Extension
	}
	output := cmp.Or(p.Output, p.inOutputDir(name))
	p.checkName(output, d.Format)

	written := p.compileAlone(in, backend.Module{Subject: in.Name, To: d.Format, Whole: d.IsLinked, MayLackKernel: true, KernelHint: kernelHint(in)}, output)
	if d.IsBundled {
		p.bundleParts, p.Rules = append(p.bundleParts, bundlePart{artifact{p.image(d.Format), p.Label, written, output}, in, p.Rules}), nil
		return
	}
	p.publishDependencies(output, in)
	p.publish(written, output)
}

// checkOneOutput refuses one name for the objects of several targets.
func (p *planner) checkOneOutput() {
	if p.Label != "" && p.Output != "" {
		p.Check(command.ErrOneFile)
	}
}

// deliverBundles follows the last target.
func (p *planner) deliverBundles() {
	parts := slices.Clone(p.bundleParts)
	for len(parts) > 0 {
		first, pass := parts[0], &passes.Bundle{Container: cmp.Or(p.Artifact, string(bundle.Bundle))}
		var paths []string
		parts = slices.DeleteFunc(parts, func(part bundlePart) bool {
			if part.source.Name != first.source.Name {
				return false
			}
			pass.Images, paths, p.Rules = append(pass.Images, part.Image), append(paths, part.path), append(p.Rules, part.rules...)
			return true
		})
		packed := p.Temp(first.output, "all", "."+pass.Container)
		p.Add(passes.Job(pass, first.output, paths, packed))
		p.publishDependencies(first.output, first.source)
		p.publish(packed, first.output)
	}
}

// checkContainerName refuses a name that promises a bundle of AMD's code, as hipcc writes one, for any other.
func (p *planner) checkContainerName(format target.Format) {
	if p.goesIntoFatbin() {
		p.Check(bundle.FitsFatbin(bundle.Image{Triple: p.Tools.Target.Triple}))
	}
	if p.Offload.Container != "" {
		p.checkName(p.Output, format)
	}
}

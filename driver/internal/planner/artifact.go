package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
)

// compileArtifact plans nvcc's -ptx, -cubin and -fatbin for one input.
func (p *planner) compileArtifact(in Input) {
	if p.Tools.Target.Family != target.NVPTX {
		p.Check(fmt.Errorf("-%s is for NVIDIA's processors, and the target is %s; leave it out", p.Artifact, p.Tools.Target))
		return
	}
	extension := "." + p.Artifact
	m := backend.Module{Subject: in.Name, To: cmp.Or(target.FormatOf(extension), p.request.Format, target.PTX), Whole: !p.RelocatableDevice, MayLackKernel: true}
	m.KernelHint = kernelHint(in)
	output := cmp.Or(p.Output, p.inOutputDir(pipeline.Stem(in.Name)+extension))
	if promised := target.FormatOf(output); (promised == target.PTX || promised == target.Cubin) && promised.Extension() != extension {
		p.Check(fmt.Errorf("%s is a name for %s, but the command has -%s; use -%s, or another name", output, promised, p.Artifact, promised.Extension()[1:]))
	}
	if p.Artifact == command.Fatbin {
		p.checkName(output, "a fat binary")
		p.Check(bundle.FitsFatbin(bundle.Image{Triple: p.Tools.Target.Triple}))
		written := p.generateOnce(in.Name, m, func() string { return p.compileAlone(in, m, output) })
		p.bundleParts, p.Rules = append(p.bundleParts, bundlePart{artifact{p.image(m.To), p.Label, written, output}, in, p.Rules}), nil
		return
	}
	if len(p.Offload.Archs) > 1 {
		p.checkOneOutput()
		output = p.outputFor(in.Name, extension)
	}
	p.checkName(output, m.To)
	written := p.compileAlone(in, m, output)
	p.publishDependencies(output, in)
	p.publish(written, output).Artifact = m.To
}

// image describes the target's artifact to a container.
func (p *planner) image(format target.Format) passes.Image {
	image := passes.Image{Triple: p.Tools.Target.Triple, Processor: cmp.Or(p.CubinProcessor, p.Tools.Target.TargetID()), Format: format}
	if format == target.PTX && p.goesIntoFatbin() {
		image.PtxasOptions = strings.Join(p.backend.PtxasOptions(p.Mode == command.Link || !p.RelocatableDevice).Strings(), " ")
	}
	return image
}

func (p *planner) goesIntoFatbin() bool {
	return p.Artifact == command.Fatbin || p.Offload.Container == command.Fatbin
}

// A generated is the PTX that has been planned for a processor, of one input or of a link.
type generated struct {
	target      target.Target
	input, path string
}

// generateOnce has the PTX and the cubins for one processor share a compilation.
func (p *planner) generateOnce(input string, m backend.Module, plan func() string) string {
	i := slices.IndexFunc(p.generated, func(g generated) bool { return g.target == p.Tools.Target && g.input == input })
	if i >= 0 {
		return p.backend.FromPTX(m, p.generated[i].path)
	}
	p.backend.GeneratedPTX = ""
	written := plan()
	// With -Xarch_, they may have different options.
	if p.backend.GeneratedPTX != "" && p.Offload.Xarchs == nil {
		p.generated = append(slices.Clip(p.generated), generated{p.Tools.Target, input, p.backend.GeneratedPTX})
	}
	return written
}

package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
)

// link plans the build of one artifact from all inputs.
func (p *planner) link() {
	inputs := p.linkInputs()
	if p.Err != nil {
		return
	}
	if len(inputs) == 0 {
		p.Check(errors.New("the inputs hold nothing to link"))
		return
	}
	hasMachineCode := slices.ContainsFunc(inputs, Input.isMachineCode)
	if p.isLibrary() && hasMachineCode {
		p.joinMachineCode(inputs)
		return
	}
	if p.isLibrary() {
		p.library(inputs)
		return
	}
	formats := p.Tools.Target.Family.Artifacts()
	format := formats[0]
	if hasMachineCode {
		format = p.backend.Assembled
	}
	if promised := cmp.Or(p.request.Format, target.FormatOf(p.Output)); slices.Contains(formats, promised) {
		format = promised
	}
	output := p.outputFor(p.firstName(), format.Extension())
	p.checkName(output, format)
	p.checkContainerName(format)
	p.warnOfUnusedFlags(format)

	m := backend.Module{Subject: output, To: format, Whole: true, KernelHint: kernelHint(inputs...)}
	if len(inputs) == 1 {
		m.Subject = inputs[0].Name
	}
	written := p.request.Artifact
	switch {
	case written != "":
	case hasMachineCode:
		written = p.linkMachineCode(inputs, m, output)
	case p.mayBeLibrary(inputs):
		written = p.shared(inputs, m, output)
	default:
		written = p.generateOnce("", m, func() string { return p.linkAndLower(inputs, m, output) })
	}
	p.noteProgram(written, format, output)
	p.deliverOne(format, written, output)
}

// firstName is what an output is named after, if the user gives it no name.
func (p *planner) firstName() string { return nameOfFirst(p.request.Files) }

func (p *planner) linkAndLower(inputs []Input, m backend.Module, output string) string {
	if inputs[0].isShader() {
		m.Path = p.linkShaders(inputs, output)
		return p.backend.Finish(p.backend, m)
	}
	p.requireConstants(inputs)
	m.AsWritten = p.areAsWritten(inputs...)
	switch {
	case slices.ContainsFunc(inputs, p.linksAsSPIRV):
		m.Path, m.Subject = p.linkKernelSPIRV(inputs, m.Whole, output), output
		return p.backend.Finish(p.backend, m)
	case len(inputs) == 1:
		m.Path = p.codeOf(inputs[0], m.Whole, output)
	default:
		ir, _ := p.selectInputs(inputs, output)
		m.Path = p.linkIR(ir, output)
	}
	return p.backend.Lower(p.backend, m)
}

// linkKernelSPIRV plans a link in which some of the objects are SPIR-V already. The rest become one more.
func (p *planner) linkKernelSPIRV(inputs []Input, whole bool, output string) string {
	ir, modules := p.selectInputs(inputs, output)
	link := &passes.LinkSPIRV{Triple: p.Tools.Target.Triple, Partial: p.NoVerify || !whole, Names: modules.names}
	paths := modules.paths
	if ir.paths != nil {
		m := backend.Module{Path: ir.paths[0], Subject: ir.names[0], To: target.SPIRVFile}
		if len(ir.paths) > 1 || ir.lists != nil || ir.hasForeign {
			m.Path = p.linkIR(ir, output)
		}
		link.Names, paths = append(link.Names, strings.Join(ir.names, ", ")), append(paths, p.backend.Lower(p.backend, m))
	}
	if modules.lists != nil {
		link.Listed, paths = len(modules.paths), append(paths, modules.lists[0])
	}
	return p.RunPass(link, output, target.SPIRVFile, paths...)
}

// linkShaders joins entry points, which share no code.
func (p *planner) linkShaders(inputs []Input, output string) string {
	var names, paths, sources []string
	for _, in := range inputs {
		names = append(names, in.Name)
		if in.isSource() {
			paths, sources = append(paths, p.codeOf(in, false, output)), append(sources, in.Name)
		} else {
			paths = append(paths, p.PathOf(in.File))
		}
	}
	if len(sources) > 1 {
		p.Check(fmt.Errorf("%s would each have the entry point %s; build them apart, or compile each with -c and a name of its own from -fentry-point=, and link the objects",
			strings.Join(sources, " and "), cmp.Or(p.EntryPoint, "main")))
	}
	if len(paths) == 1 {
		return paths[0]
	}
	return p.RunPass(&passes.LinkSPIRV{Triple: p.Tools.Target.Triple, Names: names}, output, target.SPIRVFile, paths...)
}

// linkInputs returns all that may be linked, with libraries found and archives opened.
func (p *planner) linkInputs() (inputs []Input) {
	for _, in := range p.request.Files {
		need := passes.ForKernels
		if in.WholeArchive {
			need = passes.Always
		} else if in.Library != "" {
			need = passes.OnDemand
		}
		if in.Library != "" {
			in = p.findLibrary(in.Library, need)
		}
		if in.Format != target.Archive && in.Format != "" {
			inputs = append(inputs, in)
		}
		for _, member := range in.Members {
			member.need = need
			if member.Path != "" {
				p.Found = append(p.Found, member.Path)
			}
			inputs = append(inputs, member)
		}
	}
	for _, in := range inputs {
		p.checkTarget(in)
	}
	return withoutRepeats(inputs)
}

// withoutRepeats drops a library that is named again, as build systems do. Later jobs know what was chosen only by its path.
func withoutRepeats(inputs []Input) []Input {
	isTaken := map[string]bool{}
	for _, in := range inputs {
		isTaken[in.Path] = isTaken[in.Path] || in.need == passes.Always
	}
	return slices.DeleteFunc(inputs, func(in Input) bool {
		isRepeat := isTaken[in.Path] && in.need != passes.Always && in.Data == nil
		isTaken[in.Path] = true
		return isRepeat
	})
}

// findLibrary gives an input of no format for a name such as -lm, which the device libraries stand for.
func (p *planner) findLibrary(name string, need passes.Need) Input {
	file, _, err := p.Tools.FindLibrary(name, p.Plan.Dir, p.LibraryFolders)
	in := Input{File: pipeline.File{Name: file.Path, Path: file.Path}, need: need}
	if p.Check(err) && file.Path != "" {
		p.Check(in.read(p.Context, NewReader(p.Plan.Dir, nil, p.Survey)))
		p.Found = append(p.Found, in.Path)
	}
	return in
}

func (p *planner) warnOfUnusedFlags(format target.Format) {
	if p.ForLLDAlone && format != target.CodeObject {
		unused := fmt.Errorf("options for the linker are unused, as %s needs none", format)
		if p.FatalLinkerWarnings {
			p.Check(unused)
		}
		p.Warn(unused.Error())
	}
	if p.Args(command.Ptxas) != nil && format != target.Cubin && !p.goesIntoFatbin() {
		p.Warn("options for ptxas are unused, as only a .cubin output runs it")
	}
}

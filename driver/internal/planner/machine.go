package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/backend"
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/codeobject"
)

func (in Input) isMachineCode() bool { return in.code().IsMachineCode() }

// NeedsOf returns what the machine code among some inputs asks of a target. Where that differs, the first has its way.
func NeedsOf(inputs []Input) (all codeobject.Needs) {
	for _, in := range inputs {
		for _, file := range append([]Input{in}, in.Members...) {
			n := file.needs
			all.Triple, all.Version, all.WaveSize = cmp.Or(all.Triple, n.Triple), cmp.Or(all.Version, n.Version), cmp.Or(all.WaveSize, n.WaveSize)
			if all.Processor == "" || strings.HasPrefix(n.Processor, all.Processor+":") { // which leaves that feature open
				all.Processor = n.Processor
			}
		}
	}
	return all
}

// checkNeeds refuses machine code that states another processor or convention than the target's.
func (p *planner) checkNeeds(in Input) {
	n, own := in.needs, p.Tools.Target
	p.NeedsProcessor = true
	if n.Processor != "" && !own.AcceptsMachineCode(n.Processor) {
		p.Check(fmt.Errorf("%s is %s for %s, but the target is %s; use -mcpu=%[3]s, or build it again for %[4]s", in.Name, in.describe(), n.Processor, own.TargetID()))
	}
	if version := p.Tools.CodeObjectVersion(); n.Version != 0 && n.Version != version {
		p.Check(fmt.Errorf("%s has code object version %d, but this build has version %d; build all with the same -mcode-object-version=", in.Name, n.Version, version))
	}
	if size := p.Tools.WaveSize(); n.WaveSize != 0 && n.WaveSize != size {
		p.Check(fmt.Errorf("%s is for waves of %d lanes, but this build is for waves of %d; build all with -mwavefrontsize64, or none", in.Name, n.WaveSize, size))
	}
}

// linkMachineCode plans a link in which some inputs are machine code. The back end generates more from the rest.
func (p *planner) linkMachineCode(inputs []Input, m backend.Module, output string) string {
	if p.backend.Link == nil {
		if len(inputs) > 1 {
			p.Check(p.cannotLink(inputs))
		}
		m.Path = p.PathOf(inputs[0].File)
		return p.backend.Finish(p.backend, m)
	}
	p.requireConstants(inputs)
	ir, objects := p.selectInputs(inputs, output)
	if ir.paths != nil {
		m.Path = p.linkIR(ir, output)
	}
	return p.backend.Link(p.backend, m, backend.Objects{Names: objects.names, Paths: objects.paths, List: objects.lists[0]})
}

func (p *planner) cannotLink(inputs []Input) error {
	in := inputs[slices.IndexFunc(inputs, Input.isMachineCode)]
	return fmt.Errorf("%s is %s, which tricc links with nothing else; link its source or an object from tricc -c instead, or assemble it with -c for NVIDIA's nvlink", in.Name, in.Format)
}

// joinMachineCode plans -r, which gives one relocatable object.
func (p *planner) joinMachineCode(inputs []Input) {
	code, other := slices.IndexFunc(inputs, Input.isMachineCode), slices.IndexFunc(inputs, func(in Input) bool { return !in.isMachineCode() })
	switch {
	case p.backend.Link == nil:
		p.Check(p.cannotLink(inputs))
	case other >= 0:
		p.Check(fmt.Errorf("one library cannot hold both %s, which is machine code, and %s, which is not; compile each with -c, and collect the objects with ar", inputs[code].Name, inputs[other].Name))
	case p.Label != "" || p.EmitLLVM:
		p.Check(errors.New("-r makes one ELF object of machine code; name it with -o, and leave out -emit-llvm, --output-dir= and all processors but one"))
	default:
		output := p.libraryPath(target.Object)
		p.checkName(output, target.Object)
		p.deliverOne(target.Object, p.linkMachineCode(inputs, backend.Module{Subject: output, To: target.Object}, output), output)
	}
}

// assembleOnly plans -c for machine code.
func (p *planner) assembleOnly(in Input) {
	if p.Mode == command.Assembly || in.Format == target.Object {
		p.Check(fmt.Errorf("%s is already %s; leave out -c and -S to link it", in.Name, in.describe()))
		return
	}
	output := p.outputFor(in.Name, target.Object.Extension())
	var written string
	if in.isSource() {
		p.checkName(output, target.Object)
		written = p.codeOf(in, false, output)
	} else {
		p.checkName(output, p.backend.Assembled)
		written = p.compileAlone(in, backend.Module{Subject: in.Name, To: p.backend.Assembled}, output)
	}
	p.publishDependencies(output, in)
	p.publish(written, output)
}

package backend

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/toolchains"
)

const objdump toolchains.Program = "llvm-objdump"

// Objects are the files of machine code in a link.
type Objects struct {
	Names, Paths []string
	// List is the response file with those of them that are needed.
	List string
}

// linkAMDGPU joins ELF objects, and the code of a module of IR if it has a path.
func linkAMDGPU(b *Backend, m Module, objects Objects) string {
	collect := passes.CollectObjects{Names: objects.Names, Listed: len(objects.Names)}
	inputs := slices.Concat([]string{objects.List}, objects.Paths)
	if m.Path != "" {
		part := Module{Subject: m.Subject, To: target.Object}
		keep := &passes.KeepExports{CollectObjects: collect, Target: b.Tools.Target, WaveSize: b.Tools.WaveSize()}
		part.Path = b.RunPass(keep, m.Subject, target.IR, slices.Concat([]string{m.Path}, inputs)...)
		collect.Names, inputs = append(slices.Clip(collect.Names), "the code from sources and bitcode"), append(inputs, lowerAMDGPU(b, part))
	}

	calls := b.Temp(m.Subject, "calls", ".txt")
	step := pipeline.Pass(&collect, target.Archive)
	step.Outputs = []string{calls}
	all := b.Run(step, m.Subject, inputs...)

	// Nothing but its instructions tells which registers a function uses.
	listing := calls
	if codeobject.HasDisassembler(b.Tools.Target.Processor) {
		listing = b.Temp(m.Subject, "objects", target.Listing.Extension())
		disassemble := b.Tool("disassemble", objdump, "", "-d")
		disassemble.If, disassemble.Stdout, disassemble.Outputs = calls, listing, []string{listing}
		b.Run(disassemble, m.Subject, all)
	}
	join := &passes.JoinObjects{Target: b.Tools.Target, Linking: passes.Linking{NoUndefined: b.isLinked(m) && !b.NoVerify}}
	return b.runLinking(m, join, &join.Linking, all, listing)
}

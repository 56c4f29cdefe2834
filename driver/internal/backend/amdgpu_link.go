package backend

import (
	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// isLinked reports an output that is a shared object. Mesa's loader is its own linker, and wants relocations that no other knows.
func (b *Backend) isLinked(m Module) bool {
	return m.To == target.CodeObject && b.Tools.Target.Triple.OS != triples.Mesa3D
}

// linkCode makes the code object of a module's object, or of an archive with those of its parts.
func (b *Backend) linkCode(m Module, code string) string {
	// The linker would name an undefined symbol too, but not the kernel that needs it.
	b.verify(m, code, target.Object)
	pass := &passes.LinkCode{Target: b.Tools.Target}
	return b.runLinking(m, pass, &pass.Linking, code, m.summary)
}

// runLinking plans a pass that ends in a link. The job of ld.lld after it runs only for an option or an object that is beyond tricc's own linker.
func (b *Backend) runLinking(m Module, pass passes.Pass, how *passes.Linking, inputs ...string) string {
	flags := []string{"--whole-archive", "-r"}
	if b.isLinked(m) {
		flags = []string{"--whole-archive", "-shared", "-Bsymbolic"}
	}
	if how.NoUndefined {
		flags = append(flags, "--no-undefined")
	}
	how.ByLLD, how.NoUndefined = b.NeedsLLD || !b.isLinked(m), how.NoUndefined || b.NoUndefined
	if _, err := b.Tools.Tool(b.Context, toolchains.LLD); err != nil && !how.ByLLD {
		how.NoLLD = err.Error()
	}
	rest := b.Temp(m.Subject, "for-lld", target.Archive.Extension())
	step := pipeline.Pass(pass, m.To)
	step.Outputs = []string{rest}
	code := b.Run(step, m.Subject, inputs...)
	if how.NoLLD == "" {
		lld := b.Tool("link with lld", toolchains.LLD, m.To, flags...)
		lld.Forward(b.Args(command.Linker))
		lld.Hints = []plan.Hint{{Symptoms: []string{"error: undefined"}, Text: passes.UndefinedInObject}}
		if !how.ByLLD {
			lld.Unless = code
		}
		code = b.Run(lld, m.Subject, rest)
	}
	b.verify(m, code, m.To)
	return code
}

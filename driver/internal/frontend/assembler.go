package frontend

import (
	"fmt"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/codeobject"
	"github.com/tricc/tricc/toolchains"
)

// runAssembler turns assembly into an ELF object. The assembler does not say which files it reads, so tricc looks for them itself.
func runAssembler(b *pipeline.Builder, action Action, s Source) string {
	flags := b.FrontEndArgs(s.Format).Add("-Qunused-arguments")
	folders := cppscan.AssemblerFolders(flags.Strings())
	assemble := b.Tool("assemble", toolchains.Clang, target.Object, b.TargetArgs()...)
	if s.Processor != "" {
		// The assembler wants the very target ID that the file states, though that may leave open a feature which the target sets.
		assemble.Add("-mcpu=" + s.Processor)
	}
	if size := b.Tools.WaveSize(); size != b.Tools.Target.Processor.WaveSize {
		assemble.Add(fmt.Sprintf("-Wa,-defsym,%s=%d", codeobject.WaveSymbol, size))
	}
	assemble.Forward(flags.Add("-c", "-x", "assembler"))
	assemble.Hints = []plan.Hint{{
		Symptoms: []string{"not supported on this GPU", "does not match the specified target id", "invalid instruction", "operands are not valid for this GPU", "directive requires"},
		Text:     "that was assembled for " + b.Tools.Target.String() + "; -mcpu= and -mwavefrontsize64 choose the processor and its waves",
	}}

	b.Survey.Bypass()
	included, isExact := cppscan.ReadByAssembler(s.Text, b.Plan.Dir, folders)
	assemble.Inputs, assemble.Included, b.Found = included, included, append(b.Found, included...)

	// Its headers and macros may name more, which are known only once the preprocessor has run.
	if s.Format == target.AssemblyWithCPP {
		d := dialect{name: language.Of(s.Format).Name, args: plan.Literals(b.TargetArgs()...).Add("-nostdlibinc", "-Qunused-arguments")}
		text := runClang(b, Preprocess, s, d)
		if b.Dependencies.Wanted && b.Mode != command.ListDependencies {
			rule := b.Scratch(pipeline.Stem(s.Name)+".included", ".d")
			b.Add(passes.Job(&passes.ListAssembled{Dir: depfile.Word(b.Plan.Dir), Folders: folders}, s.Name, []string{text}, rule))
			b.Rules = append(b.Rules, rule)
		}
		if action == Preprocess {
			return text
		}
		assemble.Piped = "-"
		return b.Run(assemble, s.Name, text)
	}

	if !isExact {
		assemble.Opaque = ".include or .incbin in a macro"
	}
	if action == Preprocess {
		return b.Constant(pipeline.Stem(s.Name), s.Format.Extension(), s.Text)
	}
	if s.Data != nil {
		assemble.Stdin = b.PathOf(s.File)
	}
	return b.Run(assemble, s.Name, s.Path)
}

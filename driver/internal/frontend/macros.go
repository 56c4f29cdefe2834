package frontend

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
)

// ProcessorMacro plans the search of a source for a macro that depends on the processor, and returns the file with its
// name. That waits for the source's IR, so that a fault in the source is reported once.
func ProcessorMacro(b *pipeline.Builder, s Source, ir string) string {
	d := dialectOf(b, s)
	flags := slices.DeleteFunc(slices.Clone(b.FrontEndArgs(s.Format)), func(flag plan.Word) bool {
		return slices.Contains([]string{"-P", "-dM", "-H"}, flag.Value)
	})
	for i := range flags {
		for _, word := range []*string{&flags[i].Prefix, &flags[i].Value} {
			if strings.TrimLeft(*word, "-") == "imacros" { // whose header clang would leave out
				*word = "-include"
			}
		}
	}
	if b.Effects.Written != nil { // the compiler's must stay
		flags = flags.AddPath(plan.OutputFile, "--serialize-diagnostics", b.Scratch("unused", ".dia"))
	}
	step := clangStep(b, Preprocess, s, d, flags.Add("-frewrite-includes", "-fno-use-line-directives", "-w"))
	step.Stage, step.Inputs = "expand headers", append(slices.Clip(step.Inputs), ir)
	listHeaders(b, &step, s, d)
	find := &passes.FindMacro{
		Family: b.Tools.Target.Family, Language: s.Format, Options: cppscan.OptionsOf(plan.Job{Args: flags}).Text,
		// What these choose by the processor is refused by a link that lacks it, or shows in the IR.
		Trusted: append([]string{headers.Root, b.Tools.Compiler.ResourceDir}, d.trusted...),
	}
	named := b.Temp(s.Name, "processor macro", ".txt")
	b.Add(passes.Job(find, s.Name, []string{read(b, step, s)}, named))
	return named
}

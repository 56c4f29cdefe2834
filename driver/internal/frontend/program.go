package frontend

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
)

// NamesProgram reports a link whose output is named as a program for the host would be. With a main function, that
// shows the wish for one. Under any other name, a main function beside kernels is just left out.
func NamesProgram(b *pipeline.Builder) bool {
	return b.Mode == command.Link && !b.Library && b.Output != "" && slices.Contains([]string{"", ".out", ".exe"}, filepath.Ext(b.Output)) &&
		!b.Offload.Packs() && !b.IsStream(b.Output)
}

// hostProgramAdvice explains the refusal of a source.
func hostProgramAdvice(b *pipeline.Builder, s Source) string {
	return fmt.Sprintf("%s has a main function and %s is a name for a program, but %s\n  for just the kernels, use -o %s",
		s.Name, b.Output, command.OnlyDeviceCode, pipeline.Stem(b.Output)+b.Tools.Target.Family.Artifacts()[0].Extension())
}

// refuseHostProgram is for CUDA and HIP, whose main function never reaches the IR. Only the preprocessor knows
// whether what looks like that function is code, so a macro has the preprocessor refuse.
func refuseHostProgram(b *pipeline.Builder, step *pipeline.Step, s Source) {
	if language.Of(s.Format).FrontEnd != language.Offload || !NamesProgram(b) || !regexp.MustCompile(`\bint\s+main\s*\(`).Match(s.Text) {
		return
	}
	const refusal = "tricc builds no host program"
	step.Add(`-Dmain(...)=_Pragma("GCC error \"`+refusal+`\"") main(__VA_ARGS__)`, "-fmacro-backtrace-limit=1")
	step.Hints = append(step.Hints, plan.Hint{Symptoms: []string{refusal}, Text: hostProgramAdvice(b, s)})
}

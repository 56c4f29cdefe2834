package frontend

import (
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A dialect is how clang is made to read one language.
type dialect struct {
	name string // as in clang's -x
	// args go before the user's own, and reads are the intermediate files that they name.
	args  plan.Words
	reads []string
	// folders and forced are as in [plan.Headers], less the shipped ones.
	folders, forced []string
	// trusted are the folders of an SDK whose headers mean the same for every processor.
	trusted []string
	// hints are for a source that wants more than the shipped headers have.
	hints   []plan.Hint
	retries []plan.Retry
}

func runClang(b *pipeline.Builder, action Action, s Source, d dialect) string {
	step := clangStep(b, action, s, d, b.FrontEndArgs(s.Format))
	record(b, step, s)
	refuseHostProgram(b, &step, s)
	listHeaders(b, &step, s, d)
	if b.Dependencies.Wanted {
		b.Rules = append(b.Rules, step.Headers.Rule)
	}
	written := read(b, step, s)
	if action == Compile && language.Of(s.Format).IsCFamily() {
		normalize := &passes.Normalize{Target: b.Tools.Target.OfIR(), Language: s.Format, Dump: b.DumpPasses}
		if NamesProgram(b) {
			normalize.HostProgram = hostProgramAdvice(b, s)
		}
		return b.RunPass(normalize, s.Name, target.IR, written)
	}
	return written
}

func clangStep(b *pipeline.Builder, action Action, s Source, d dialect, flags plan.Words) pipeline.Step {
	var step pipeline.Step
	switch {
	case action == Compile:
		step = b.Tool("compile", toolchains.Clang, target.IR, compileArgs(b, s)...)
	case action == CheckSyntax:
		step = b.Tool("check syntax", toolchains.Clang, "", "-fsyntax-only")
	case b.Mode == command.ListDependencies:
		step = b.Tool("preprocess", toolchains.Clang, "", "-E")
	default:
		step = b.Tool("preprocess", toolchains.Clang, s.Format, "-E")
		if b.Verbose { // which is how tools ask for the search path of headers
			step.Add("-Xclang", "-v")
		}
	}
	own := slices.Concat(language.Of(s.Format).Flags, b.Clang.Source, b.Tools.Errata.FrontEnd())
	step.Args = slices.Concat(d.args.Add(own...), flags, step.Args).Add("-x", d.name)
	step.HasHostCode = language.Of(s.Format).FrontEnd == language.Offload
	step.Inputs, step.Hints = d.reads, d.hints
	if action != Preprocess {
		step.Retries = d.retries
	}
	return step
}

// compileArgs optimise nothing yet: that is cheaper once the unused functions are gone, and better
// once the files are linked.
func compileArgs(b *pipeline.Builder, s Source) []string {
	args := []string{"-Xclang", "-disable-llvm-passes", "-emit-llvm", "-S"}
	if l := language.Of(s.Format); !b.Optimise && (l.FrontEnd == language.OpenCL || !l.IsCXX) {
		// At -O0 clang drops the body of a plain "inline" function, as C99 allows and no OpenCL
		// runtime does. With the passes off, these options give the same code and keep the body.
		if b.Tools.Target.Family == target.NVPTX {
			args = append(args, "-Xclang") // a driver that sees the level keeps only the lines of -g
		}
		args = append(args, "-O1", "-fno-inline", "-U__OPTIMIZE__", "-fno-strict-aliasing", "-Xclang", "-disable-lifetime-markers")
	}
	if s.Relocatable {
		args = append(args, b.Clang.Relocatable...)
	}
	return append(args, b.Clang.Compile...)
}

// listHeaders has a step report the headers that it reads, for the user's depfile and for the cache.
func listHeaders(b *pipeline.Builder, step *pipeline.Step, s Source, d dialect) {
	wish := b.Dependencies
	if !wish.Wanted && b.Effects.MayListHeaders { // clang writes only one list
		return
	}
	name := pipeline.Stem(s.Name) + ".headers"
	headers := &plan.Headers{
		Folders: slices.Concat(b.Effects.HeaderFolders, b.Tools.HeaderFolders(), d.folders),
		Forced:  slices.Concat(b.Effects.ForcedHeaders, d.forced),
		Rule:    b.Scratch(name, ".d"),
	}
	option := "-M"
	if wish.SkipSystem {
		// Only clang knows which headers are the system's, so the rule must be its own.
		option, headers.Graph = "-MM", b.Scratch(name, ".dot")
		step.Args = step.Args.AddPath(plan.OutputFile, "-Xclang", "-dependency-dot", "-Xclang", headers.Graph)
	}
	if b.Mode != command.ListDependencies {
		option += "D"
	}
	if wish.AllowMissing {
		step.Add("-MG")
	}
	file := []string{"-MF", headers.Rule}
	if language.Of(s.Format).FrontEnd == language.Offload {
		// For AMD, clang 22 leaves the rule to the host's side, which is not compiled.
		file = []string{"-Xclang", "-dependency-file", "-Xclang", headers.Rule}
	}
	step.Args, step.Headers = step.Args.Add(option, "-MT", "headers").AddPath(plan.OutputFile, file...), headers
}

// Package pipeline is what front ends and back ends write their steps with. It starts no job and writes no file.
package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/libs/survey"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// A Builder adds jobs to a plan. Its first error sticks, so that the steps read as a pipeline.
type Builder struct {
	Context context.Context
	// Survey is how the disk is looked at, since a cache hit must know of all that its plan depends on.
	Survey *survey.Survey
	Plan   plan.Plan
	Err    error
	// Found are the files that the build reads, and that the command line did not name by path.
	Found []string
	// Rules are the compilers' depfiles for the output that is being planned.
	Rules []string
	// CompileCommands are the entries of the compilation database.
	CompileCommands []byte
	// taken holds the paths of the intermediate files so far, and how often each was asked for.
	taken map[string]int

	// The rest is about the target that is being planned.
	*command.Command
	Tools *toolchains.Toolchain
	Clang ClangFlags
	// Label names the target if the command has several.
	Label string
	// NeedsProcessor is set once an output depends on the target's processor.
	NeedsProcessor bool
	// DumpPasses has the IR kept after each pass that changes it.
	DumpPasses bool
}

// New starts a plan.
func New(ctx context.Context, c *command.Command, dir string, s *survey.Survey) *Builder {
	return &Builder{
		Context: ctx, Survey: s, Command: c, taken: map[string]int{},
		Plan: plan.Plan{Dir: dir, Verbose: c.Verbose, Parallel: c.Parallel, TimeReport: c.TimeReport},
	}
}

// Fork returns a builder that goes on from here, and that may be thrown away. What it appends to the
// lists that the two share lies beyond their ends, where the next fork writes over it.
func (b *Builder) Fork() *Builder {
	fork := *b
	fork.taken = maps.Clone(b.taken)
	return &fork
}

// Check keeps the first error, and reports whether there has been none.
func (b *Builder) Check(err error) bool {
	b.Err = cmp.Or(b.Err, err)
	return b.Err == nil
}

// Warn tells the user of something that has no effect.
func (b *Builder) Warn(texts ...string) { b.Plan.Warnings = append(b.Plan.Warnings, texts...) }

// NoteErrata lists faults that the plan works around.
func (b *Builder) NoteErrata(list errata.List) {
	for _, e := range list {
		if !slices.Contains(b.Plan.Errata, e.ID) {
			b.Plan.Errata = append(b.Plan.Errata, e.ID)
		}
	}
}

// Add adds a job, whose inputs need not list the files that its other fields name.
func (b *Builder) Add(job plan.Job) {
	for _, path := range []string{job.Features, job.If, job.Unless} {
		job.Inputs = appendNew(job.Inputs, path)
	}
	job.Target, job.Triple, job.Processor = b.Label, b.Tools.Target.Triple.String(), b.Tools.Target.TargetID()
	b.Plan.Jobs = append(b.Plan.Jobs, job)
}

// OnlyIf has the jobs from an index on left out if a file is empty. A condition that one has already
// is the output of another of them, and so empty too.
func (b *Builder) OnlyIf(path string, first int) {
	for i := first; i < len(b.Plan.Jobs); i++ {
		if job := &b.Plan.Jobs[i]; job.If == "" {
			job.If, job.Early = path, false
			job.Inputs = appendNew(job.Inputs, path)
		}
	}
}

func appendNew(paths []string, path string) []string {
	if path == "" || slices.Contains(paths, path) {
		return paths
	}
	return append(slices.Clip(paths), path)
}

// ForEach has the jobs from an index on run for each of a module's parts, if it turns out to have any.
func (b *Builder) ForEach(parts *plan.Parts, first int) {
	for i := first; i < len(b.Plan.Jobs); i++ {
		job := &b.Plan.Jobs[i]
		job.Each, job.Inputs = parts, appendNew(job.Inputs, parts.Archive)
	}
}

// A Step is a job whose main inputs and output are still open. Its Inputs and Outputs are the others.
type Step struct {
	plan.Job
	// Trailing are arguments that must follow the inputs.
	Trailing plan.Words
	// Out is the format that the step writes, or "" if it only checks.
	Out target.Format
	// Piped is how the tool names its standard input, if it can take its one input from there, and
	// reads that before anything else.
	Piped string
}

// Tool returns a step that runs a program of the toolchain.
func (b *Builder) Tool(stage string, program toolchains.Program, out target.Format, args ...string) Step {
	tool, err := b.Tools.Tool(b.Context, program)
	b.Check(err)
	return Step{Job: plan.Job{Stage: stage, Tool: tool, Args: plan.Literals(args...), Opaque: b.Effects.Unknown, UsesDir: b.Effects.UsesDir}, Out: out}
}

// Has reports whether a program is installed, for one that a build can do without.
func (b *Builder) Has(program toolchains.Program) bool {
	_, err := b.Tools.Tool(b.Context, program)
	return err == nil
}

// Pass returns a step that runs inside tricc.
func Pass(pass passes.Pass, out target.Format) Step {
	return Step{Job: passes.Job(pass, "", nil), Out: out}
}

// Add appends arguments that hold no path.
func (s *Step) Add(args ...string) { s.Args = s.Args.Add(args...) }

// Forward appends arguments as they are.
func (s *Step) Forward(words plan.Words) { s.Args = slices.Concat(s.Args, words) }

// CommandLine returns a tool's arguments for the given files.
func (s *Step) CommandLine(inputs []string, output string) plan.Words {
	words := slices.Concat(s.Args, InputWords(inputs), s.Trailing)
	if output != "" {
		words = words.AddPath(plan.OutputFile, "-o", output)
	}
	return words
}

// InputWords are the arguments that name some files to read.
func InputWords(paths []string) (words plan.Words) {
	for _, path := range paths {
		words = append(words, plan.Word{Value: path, Role: plan.InputFile})
	}
	return words
}

// Run adds a step, and returns the file that it writes. A step with Stdin takes no inputs.
func (b *Builder) Run(s Step, subject string, inputs ...string) (output string) {
	if s.Out != "" {
		output = b.Temp(subject, s.Stage, s.Out.Extension())
		s.Outputs = slices.Concat([]string{output}, s.Outputs)
	}
	named := inputs
	if s.Stdin != "" {
		named, inputs = nil, []string{s.Stdin}
		s.Add("-")
	} else if s.Piped != "" && len(inputs) == 1 {
		named, s.Stdin, s.Early = nil, inputs[0], s.If == ""
		s.Add(s.Piped)
	}
	if s.Pass == "" {
		s.Args = s.CommandLine(named, output)
	}
	s.Subject, s.Inputs = subject, slices.Concat(inputs, s.Inputs)
	b.Add(s.Job)
	return output
}

// RunPass adds a step that runs inside tricc, and returns the file that it writes.
func (b *Builder) RunPass(pass passes.Pass, subject string, out target.Format, inputs ...string) string {
	return b.Run(Pass(pass, out), subject, inputs...)
}

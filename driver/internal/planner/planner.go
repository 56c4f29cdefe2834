// Package planner turns a command and a toolchain into a plan. It starts no job and writes no file.
package planner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/toolchains"
)

// A Request is all that a plan follows from.
type Request struct {
	*command.Command
	Files []Input
	Dir   string
	// Label names the target if the command has several, and Format is the artifact that it asks for, if any.
	Label  string
	Format target.Format
	// SettingsFiles are those that a build depends on besides its inputs.
	SettingsFiles []string
	// GoPackage is the one that "go generate" is running in.
	GoPackage string
	// HeaderCopies returns a folder on disk with the shipped headers, for the compilation database.
	HeaderCopies func() (string, error)
}

// A planner builds one plan. Its first error sticks, so that the steps read as a pipeline.
type planner struct {
	Request
	ctx  context.Context
	tc   *toolchains.Toolchain
	plan plan.Plan
	err  error

	// taken holds the paths of the intermediate files so far, and how often each was asked for.
	taken map[string]int
	// libraries are the target's device libraries, once they are planned.
	libraries []string
	// headerLists are the compiler's depfiles for the output being planned.
	headerLists []string
	// found are the files that the build reads, and that the command line did not name by path.
	found    []string
	database []byte
	// artifacts wait for those of the other targets.
	artifacts []artifact
	// model is the IR that retargeting follows, once it is planned.
	model string
	// wantedOfIR are the specialisation constants that a link sets, and that no SPIR-V input has.
	wantedOfIR []uint32
}

// check keeps the first error, and reports whether there has been none.
func (p *planner) check(err error) bool {
	if p.err == nil {
		p.err = err
	}
	return p.err == nil
}

func (p *planner) add(job plan.Job) {
	job.Target = p.Label
	p.plan.Jobs = append(p.plan.Jobs, job)
}

func (p *planner) noteErrata(list errata.List) {
	for _, e := range list {
		if !slices.Contains(p.plan.Errata, e.ID) {
			p.plan.Errata = append(p.plan.Errata, e.ID)
		}
	}
}

// run adds the job for a stage, and returns the file that it writes.
func (p *planner) run(stage toolchains.Stage, subject string, inputs ...string) string {
	job := plan.Job{Stage: stage.Name, Subject: subject, Tool: stage.Tool, Inputs: slices.Concat(inputs, stage.Reads), Failure: stage.Failure, Noise: stage.Noise}
	job.Opaque, job.UsesDir = p.Reach.Unknown, p.Reach.UsesDir
	var output string
	if stage.Out != "" {
		output = p.temp(subject, stage.Name, stage.Out.Extension())
		job.Outputs = []string{output}
	}
	if stage.Piped != "" && len(inputs) == 1 {
		job.Stdin, job.Early, inputs = inputs[0], true, []string{stage.Piped}
	}
	job.Args = stage.Command(inputs, output)
	p.add(job)
	return output
}

// pass adds a job of tricc's own that writes one file, and returns its path.
func (p *planner) pass(pass passes.Pass, subject string, to target.Format, inputs ...string) string {
	job := passes.Job(pass, subject, inputs)
	job.Outputs = []string{p.temp(subject, job.Stage, to.Extension())}
	p.add(job)
	return job.Outputs[0]
}

func (p *planner) lastJob() *plan.Job { return &p.plan.Jobs[len(p.plan.Jobs)-1] }

// temp names an intermediate file after its subject and the step that writes it.
func (p *planner) temp(subject, step, extension string) string {
	folder := "./"
	switch {
	case p.SaveTemps == "":
		folder = plan.Scratch
	case p.SaveTemps == command.BesideOutput && !p.isStream(p.Output) && p.Offload.OutputDir == "":
		if folder = filepath.Dir(p.Output) + "/"; !filepath.IsAbs(folder) && folder != "./" {
			folder = "./" + folder // so that no tool takes it for an option
		}
	}
	if p.Label != "" {
		step = p.Label + "." + step
	}
	return p.unique(folder+shortened(stem(subject))+"."+strings.ReplaceAll(step, " ", "-"), extension)
}

func (p *planner) unique(start, extension string) string {
	wanted := start + extension
	path := wanted
	for p.taken[path] > 0 {
		p.taken[wanted]++
		path = start + "-" + strconv.Itoa(p.taken[wanted]) + extension
	}
	p.taken[path] = 1
	return path
}

// constant puts data where a job can read it.
func (p *planner) constant(name, extension string, data []byte) string {
	path := p.unique(plan.Scratch+shortened(name), extension)
	p.plan.Files = append(p.plan.Files, plan.File{Path: path, Data: data})
	return path
}

// pathOf returns where a job finds an input.
func (p *planner) pathOf(in Input) string {
	if in.Data != nil {
		return p.constant(stem(in.Name), in.Format.Extension(), in.Data)
	}
	return in.Path
}

func stem(path string) string {
	if path == "-" || path == "<stdin>" {
		return "a"
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// shortened leaves room for a suffix in the 255 bytes of a file's name. It drops a leading "@", after
// which clang's front end would take the name for that of a response file.
func shortened(name string) string {
	name = strings.TrimLeft(name, "@")
	return strings.ToValidUTF8(name[:min(len(name), 200)], "")
}

// eachInput plans the modes that make one output from each input.
func (p *planner) eachInput() {
	for _, in := range p.separateInputs() {
		switch p.Mode {
		case command.Object, command.Assembly:
			p.compile(in)
		default:
			p.scan(in)
		}
	}
}

// separateInputs returns the inputs that suit such a mode.
func (p *planner) separateInputs() []Input {
	var inputs []Input
	for _, in := range p.Files {
		switch {
		case in.Library != "":
		case in.isSource(), p.Mode <= command.Assembly && in.Format != target.Archive:
			inputs = append(inputs, in)
		default:
			p.plan.Warnings = append(p.plan.Warnings, in.Name+" is unused, as nothing is linked")
		}
	}
	if len(inputs) == 0 {
		p.check(errors.New("no input file suits this mode; name a source"))
	}
	if len(inputs) > 1 && p.Output != "" && p.Mode != command.CheckSyntax {
		p.check(fmt.Errorf("-o names one file, but this mode writes one for each of the %d inputs; leave -o out, or link them by leaving out -c and -S", len(inputs)))
	}
	return inputs
}

package planner

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

func (p *planner) source(in Input, alone bool) toolchains.Source {
	isCompiled := func(in Input) bool { return !in.isSource() && in.Format != target.SPIRVFile }
	return toolchains.Source{
		Language: in.Format, Standard: p.Standard, Optimise: p.Optimise, Flags: p.FlagsFor(in.Format),
		Alone: alone, ForLaterLink: p.Mode == command.Object && !p.EmitLLVM || p.Mode == command.Link && slices.ContainsFunc(p.Files, isCompiled),
	}
}

// A reading is a way for the compiler to read a source, such as [toolchains.Toolchain.Compile].
type reading func(toolchains.Source) (toolchains.Stage, error)

// frontEnd adds the job that reads a source on the way to output, and returns what it writes.
func (p *planner) frontEnd(way reading, in Input, alone bool, output string) string {
	source, inc := p.source(in, alone), p.includeFor(in.Format)
	source.Flags = slices.Concat(inc.flags, source.Flags)
	stage, err := way(source)
	p.check(err)
	if stage.Reads = inc.reads; p.Mode == command.ListDependencies {
		stage.Out = ""
	}
	p.record(stage, in, output)
	headers := p.listHeaders(&stage, in, inc)
	written := p.readSource(stage, in, headers)
	p.lastJob().Hint = inc.hint
	return written
}

// readSource adds the job of a stage that reads a source and reports its headers, and returns what it writes.
func (p *planner) readSource(stage toolchains.Stage, in Input, headers *plan.Headers) string {
	var written string
	if in.Data == nil {
		written = p.run(stage, in.Name, in.Path)
	} else {
		// Through the standard input, its includes and its name in messages are those of a pipe.
		written = p.run(stage, in.Name, "-")
		job := p.lastJob()
		job.Stdin = p.pathOf(in)
		job.Inputs[0] = job.Stdin
	}
	job := p.lastJob()
	if job.ReadsSource, job.Headers = true, headers; p.Dependencies.Wanted {
		job.Outputs, p.headerLists = append(job.Outputs, headers.Rule), append(p.headerLists, headers.Rule)
	}
	return written
}

// listHeaders has a stage report the headers that it reads, for the user's depfile and for the cache.
func (p *planner) listHeaders(stage *toolchains.Stage, in Input, inc include) *plan.Headers {
	d := p.Dependencies
	if !d.Wanted && p.Reach.MayListHeaders { // clang writes only one list
		return nil
	}
	scratch := plan.Scratch + shortened(stem(in.Name)) + ".headers"
	headers := &plan.Headers{
		Folders: slices.Concat(p.Reach.HeaderFolders, inc.folders),
		Forced:  slices.Concat(p.Reach.ForcedHeaders, inc.forced),
		Rule:    p.unique(scratch, ".d"),
	}
	option := "-M"
	if d.SkipSystem {
		// Only clang knows which headers are the system's, so the rule must be its own.
		option, headers.Graph = "-MM", p.unique(scratch, ".dot")
		stage.Args = append(stage.Args, "-Xclang", "-dependency-dot", "-Xclang", headers.Graph)
	}
	if p.Mode != command.ListDependencies {
		option += "D"
	}
	if d.AllowMissing {
		stage.Args = append(stage.Args, "-MG")
	}
	file := []string{"-MF", headers.Rule}
	if in.Format == target.CUDA || in.Format == target.HIP {
		// For AMD, clang 22 leaves the rule to the host's side, which is not compiled.
		file = []string{"-Xclang", "-dependency-file", "-Xclang", headers.Rule}
	}
	stage.Args = slices.Concat(stage.Args, []string{option, "-MT", "headers"}, file)
	return headers
}

// scan plans the modes that generate no code.
func (p *planner) scan(in Input) {
	object := stem(in.Name) + target.Object.Extension()
	way := p.tc.Preprocess
	if p.Mode == command.CheckSyntax {
		way = p.tc.CheckSyntax
	}
	written := p.frontEnd(way, in, false, object)
	if p.Mode == command.ListDependencies {
		p.publishRule(object, cmp.Or(p.Dependencies.File, p.Output, plan.Stdout), []Input{in})
		return
	}
	p.publishDependencies(cmp.Or(p.Output, object), in)
	if p.Mode == command.Preprocess {
		p.publish(written, cmp.Or(p.Output, plan.Stdout))
	}
}

// publishDependencies writes the rule for an output, if -MD asks for one.
func (p *planner) publishDependencies(output string, inputs ...Input) {
	if !p.Dependencies.Wanted {
		return
	}
	file := strings.TrimSuffix(output, filepath.Ext(output)) + ".d"
	if p.isStream(output) {
		file = stem(cmp.Or(inputs[0].Name, inputs[0].Library)) + ".d"
	}
	p.publishRule(output, cmp.Or(p.Dependencies.File, file), inputs)
}

func (p *planner) publishRule(output, file string, inputs []Input) {
	d := p.Dependencies
	rule := &passes.Depfile{Dir: depfile.Word(p.Dir), Targets: d.Targets, Others: depfile.Words(p.found), Phony: d.Phony, List: d.List}
	if p.Mode != command.ListDependencies {
		rule.Others = append(rule.Others, depfile.Words(slices.Concat(p.SettingsFiles, p.readByTools()))...)
	}
	if rule.Targets == nil {
		rule.Targets = []depfile.Target{{Name: depfile.Word(output)}}
	}
	for _, in := range inputs {
		if in.isFile {
			rule.Inputs = append(rule.Inputs, depfile.Word(in.Path))
		}
	}
	written := p.temp(output, "rule", ".d")
	p.add(passes.Job(rule, file, p.headerLists, written))
	p.publish(written, file)
	p.headerLists = nil
}

// record adds a source to the compilation database, under clang's own command, which clangd understands.
func (p *planner) record(stage toolchains.Stage, in Input, output string) {
	if p.Database == "" {
		return
	}
	dir, err := filepath.Abs(p.Dir)
	p.check(err)
	entry, err := json.Marshal(struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Output    string   `json:"output"`
		Arguments []string `json:"arguments"`
	}{dir, in.Path, output, slices.Insert(p.withoutOverlay(stage.Command([]string{in.Path}, output)), 0, stage.Tool.Path)})
	p.check(err)
	p.database = append(append(p.database, entry...), ",\n"...)
}

func (p *planner) publishDatabase() {
	if p.Database != "" {
		p.publish(p.constant("database", ".json", p.database), p.Database)
	}
}

package planner

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/internal/place"
)

// publishDependencies writes the rule for an output, if -MD asks for one.
func (p *planner) publishDependencies(output string, inputs ...Input) {
	if !p.Dependencies.Wanted {
		return
	}
	file := strings.TrimSuffix(output, filepath.Ext(output)) + ".d"
	if p.IsStream(output) {
		file = pipeline.Stem(nameOfFirst(inputs)) + ".d"
	}
	p.publishRule(output, cmp.Or(p.Dependencies.File, file), inputs)
}

func (p *planner) publishRule(output, file string, inputs []Input) {
	d := p.Dependencies
	rule := &passes.Depfile{Dir: depfile.Word(p.Plan.Dir), Targets: d.Targets, Others: depfile.Words(p.Found), Phony: d.Phony, List: d.List}
	if p.Mode != command.ListDependencies {
		rule.Others = append(rule.Others, depfile.Words(slices.Concat(p.request.SettingsFiles, p.readByTools()))...)
	}
	if rule.Targets == nil {
		rule.Targets = []depfile.Target{{Name: depfile.Word(output)}}
	}
	for _, in := range inputs {
		if in.IsNamed {
			rule.Inputs = append(rule.Inputs, depfile.Word(in.Path))
		}
	}
	written := p.Temp(output, "rule", ".d")
	p.Add(passes.Job(rule, file, p.Rules, written))
	p.publish(written, file)
	p.Rules = nil
}

// readByTools returns the files that options for the tools name, such as a linker's script.
func (p *planner) readByTools() []string {
	return slices.DeleteFunc(slices.Clone(p.Effects.Named), func(path string) bool {
		info, err := p.Survey.Stat(place.In(p.Plan.Dir, path))
		return err != nil || !info.Mode().IsRegular()
	})
}

// nameOfFirst is what an output is named after. A profile may put a library before the files.
func nameOfFirst(inputs []Input) string {
	if i := slices.IndexFunc(inputs, func(in Input) bool { return in.Library == "" }); i >= 0 {
		return inputs[i].Name
	}
	return inputs[0].Library
}

package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
)

// A Line is a parsed command line, with its response files read.
type Line struct {
	Options       Options
	ResponseFiles []string
}

// Read parses words. Response files are looked up in dir.
func Read(words []string, dir string) (Line, error) {
	words, files, err := args.Expand(words, dir)
	if err != nil {
		return Line{}, err
	}
	options, err := Split(words)
	return Line{options, files}, err
}

// Over returns a line that has the options of another before its own, so that its own win.
func (l Line) Over(base Line) Line {
	return Line{slices.Concat(base.Options, l.Options), slices.Concat(base.ResponseFiles, l.ResponseFiles)}
}

// A parser holds what lasts only while the options are given their meaning.
type parser struct {
	Command
	// err is the fault of the option at hand.
	err      error
	language target.Format
	// level is the last -O option.
	level Option
	// neverOptimise is set by -cl-opt-disable, which wins wherever it stands.
	neverOptimise               bool
	math                        mathMode
	floats                      floatChoices
	clspv                       clspvTarget
	wholeArchive, namesDebugDir bool
	linker                      linkerState
	// refusesUnused makes an error of an option that has no effect, which is how Meson asks whether one has.
	refusesUnused bool
	// ruleRequests are those of -M, -MM, -MD and -MMD that were given.
	ruleRequests []string
}

// Interpret returns the command that a line asks for.
func (l Line) Interpret() (*Command, error) {
	// OpenCL optimises unless it is told not to.
	p := parser{Command: Command{Line: l}, level: newOption("-O", "2")}
	p.level.Raw = []string{"-O2"}
	for _, o := range l.Options {
		if err := p.take(o); err != nil {
			return nil, err
		}
	}
	return p.finish()
}

func (p *parser) take(o Option) error {
	s := o.spec
	if s.refusal != "" {
		return fmt.Errorf("%s %s", strings.SplitAfter(o.Raw[0], "=")[0], s.refusal)
	}
	if last := len(s.values) - 1; last >= 0 && !slices.Contains(s.values, o.Value()) {
		return fmt.Errorf("%s takes %s or %s, not %q", o.Name, strings.Join(s.values[:last], ", "), s.values[last], o.Value())
	}
	if s.set != nil {
		s.set(p, o)
	}
	if s.to != 0 {
		p.forwarded = append(p.forwarded, forwarding{o, s.to})
	}
	if p.err == nil && s.flags&required != 0 && o.Value() == "" {
		return fmt.Errorf("%s needs a value", o.Raw[0])
	}
	return p.err
}

func (p *parser) fail(format string, a ...any) { p.err = fmt.Errorf(format, a...) }

func (p *parser) stopAt(mode Mode) { p.Mode = max(p.Mode, mode) }

func (p *parser) warnUnused(o Option, reason string) {
	p.Warnings = append(p.Warnings, o.String()+" is unused, as "+reason)
}

func (p *parser) finish() (*Command, error) {
	p.Languages, p.Library = languagesOf(p.Inputs), p.Library && p.Mode == Link
	p.finishFloats()
	p.finishForwarding()
	p.finishLinker()
	p.finishEffects()
	p.finishDependencies()
	for _, use := range [...]struct {
		flag   flags
		met    bool
		reason string
	}{
		{forTemps, p.SaveTemps != "", "its file is written among the intermediate ones; add -save-temps"},
		{forRule, p.Dependencies.Wanted, "neither -MD nor -MMD asks for dependencies"},
		{forLink, p.Mode == Link, "nothing is linked"},
		{forArtifact, p.Mode == Link || p.Mode == Object && (p.DeviceOnly || p.Artifact != ""), "nothing is linked"},
	} {
		for _, o := range p.Options {
			if !use.met && o.spec.flags&use.flag != 0 {
				p.warnUnused(o, use.reason)
			}
		}
	}
	switch {
	case p.refusesUnused && !p.Quiet && p.Warnings != nil:
		return nil, errors.New(p.Warnings[0] + " [-Werror=unused-command-line-argument]")
	case p.Artifact != "" && (p.EmitLLVM || p.LTO || p.Mode == Assembly):
		return nil, fmt.Errorf("-S, -emit-llvm and -flto ask for another output than -%s does; leave one out", p.Artifact)
	case p.EmitLLVM && p.Mode == Link && !p.Library && p.Queries == nil:
		return nil, errors.New("-emit-llvm needs -c for bitcode, or -S for text")
	case p.Dependencies.AllowMissing && p.Mode != ListDependencies:
		return nil, errors.New("-MG needs -M or -MM")
	}
	return &p.Command, cmp.Or(p.finishClspv(), p.finishOffload())
}

// finishDependencies ranks the options that ask for a rule as clang does, whatever their order.
func (p *parser) finishDependencies() {
	for _, option := range [...]struct {
		name       string
		mode       Mode
		skipSystem bool
	}{{"-MM", ListDependencies, true}, {"-M", ListDependencies, false}, {"-MMD", Link, true}, {"-MD", Link, false}} {
		if slices.Contains(p.ruleRequests, option.name) {
			p.stopAt(option.mode)
			p.Dependencies.Wanted, p.Dependencies.SkipSystem = true, option.skipSystem
			return
		}
	}
}

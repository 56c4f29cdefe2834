package command

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/target"
)

var ownOptions = []args.Option{
	{Name: "--no-verify", Shape: args.Flag},
	{Name: "--no-cure=", Shape: args.Joined},
	{Name: "--spirv-route=", Shape: args.Joined},
	{Name: "--target-env=", Shape: args.Joined},
	{Name: "-j", Shape: args.JoinedOrSeparate},
	{Name: "--spec-const=", Shape: args.Joined},
	{Name: "--output-dir=", Shape: args.Joined},
	{Name: "--output-dir", Shape: args.Separate},
	{Name: "--container=", Shape: args.Joined},
	{Name: "--embed=", Shape: args.Joined},
	{Name: "--embed-name=", Shape: args.Joined},
	{Name: "--embed-package=", Shape: args.Joined},
	{Name: "--reproduce=", Shape: args.Joined},
	{Name: "--fingerprint=", Shape: args.Joined},
	{Name: "--depfile-format=", Shape: args.Joined},
	{Name: "--profile=", Shape: args.Joined},
	{Name: "--device-libs=", Shape: args.Joined},
	{Name: "-fentry-point=", Shape: args.Joined},
	{Name: "-Xglslc", Shape: args.Separate},
	{Name: "--runtime=", Shape: args.Joined},
	{Name: "--device-headers=", Shape: args.Joined},
}

// A parser holds what lasts only while a command line is read.
type parser struct {
	Command
	language target.Format
	// level is the last -O option.
	level string
	// neverOptimise is set by -cl-opt-disable, which wins wherever it stands.
	neverOptimise bool
	math          mathMode
	wholeArchive  bool
	reach         reachReader
	// ruleRequests are those of -M, -MM, -MD and -MMD that were given.
	ruleRequests []string
	// These hold the options that are of use only to a link, to a rule, and with -save-temps.
	linkOnly, ruleOnly, besideTemps []string
}

// Parse interprets a command line. Response files are looked up in dir.
func Parse(words []string, dir string) (*Command, error) {
	words, files, err := args.Expand(words, dir)
	if err != nil {
		return nil, err
	}
	list, err := args.Parse(words, ownOptions)
	if err != nil {
		return nil, err
	}
	// OpenCL optimises unless it is told not to.
	p := parser{Command: Command{Words: words, ResponseFiles: files}, level: "-O2"}
	for _, arg := range list {
		if err := p.take(arg); err != nil {
			return nil, err
		}
	}
	return p.finish()
}

func (p *parser) take(arg args.Arg) error {
	for _, reader := range [...]func(args.Arg, string) (bool, error){p.action, p.file, p.offload, p.target, p.dependency, p.device, p.shader, p.link} {
		if taken, err := reader(arg, valueOf(arg)); taken || err != nil {
			return err
		}
	}
	return p.forward(arg)
}

func valueOf(arg args.Arg) string {
	if len(arg.Values) == 0 {
		return ""
	}
	return arg.Values[0]
}

func (p *parser) stopAt(mode Mode) { p.Mode = max(p.Mode, mode) }

// action takes the options that say what to do.
func (p *parser) action(arg args.Arg, value string) (bool, error) {
	switch arg.Name {
	case "-c":
		p.stopAt(Object)
	case "-S":
		p.stopAt(Assembly)
	case "-fsyntax-only":
		p.stopAt(CheckSyntax)
	case "-E":
		p.stopAt(Preprocess)
	case "-emit-llvm":
		p.EmitLLVM = true
	case "-flto=", "-fno-lto":
		p.LTO = arg.Name == "-flto="
	case "--no-verify":
		p.NoVerify = true
	case "-j":
		var err error
		if p.Parallel, err = strconv.Atoi(value); err != nil || p.Parallel < 1 {
			return true, fmt.Errorf("-j takes the number of jobs to run at once, not %q; without it, there is one for each core", value)
		}
	case "-ftime-report":
		p.TimeReport = true
	case "-ftime-trace", "-ftime-trace=":
		p.TimeTrace, p.TimeTraceFile = true, value
	case "-v":
		p.Verbose = true
	case "-###":
		p.DryRun = true
	case "-help", "--version", "-dumpmachine", "-dumpversion":
		p.Queries = append(p.Queries, Query{arg.Name, value})
	default:
		if strings.HasPrefix(arg.Name, "-print-") {
			p.Queries = append(p.Queries, Query{arg.Name, value})
			return true, nil
		}
		if arg.Group == args.Action || arg.Name == "-emit-ast" || arg.Name == "--analyze" {
			return true, fmt.Errorf("%s is not one of tricc's modes, which are -c, -S, -E, -M and -fsyntax-only; -### shows the clang command to adapt", arg.Raw[0])
		}
		return false, nil
	}
	return true, nil
}

// file takes the inputs, and the options that name outputs.
func (p *parser) file(arg args.Arg, value string) (taken bool, err error) {
	switch arg.Name {
	case "":
		if value != "-" && strings.HasPrefix(value, "-") {
			value = "./" + value
		}
		p.Inputs = append(p.Inputs, Input{Path: value, Language: p.language, WholeArchive: p.wholeArchive})
	case "-x":
		p.language, err = languageNamed(value)
	case "-o":
		if p.Output = value; value == "" {
			err = errors.New("-o needs a file name, or - for the standard output")
		}
	case "-MJ":
		p.Database = value
	case "--fingerprint=":
		p.Fingerprint = value
		if value == "" {
			err = errors.New("--fingerprint= needs a file name, or - for the standard output")
		}
	case "--reproduce=":
		if p.Reproducer = value; !strings.HasSuffix(value, ".tar") {
			err = fmt.Errorf("--reproduce= takes the name of a .tar file to write, not %q", value)
		}
	case "-save-temps=":
		if p.SaveTemps = SaveTemps(value); p.SaveTemps != InWorkingFolder && p.SaveTemps != BesideOutput {
			err = fmt.Errorf("-save-temps= takes %s or %s, not %q", InWorkingFolder, BesideOutput, value)
		}
	default:
		return false, nil
	}
	return true, err
}

// link takes the options for libraries, and for the tools that follow the code generator.
func (p *parser) link(arg args.Arg, value string) (bool, error) {
	switch arg.Name {
	case "-l":
		p.Inputs = append(p.Inputs, Input{Library: value, WholeArchive: p.wholeArchive})
	case "-L":
		p.LibraryFolders = append(p.LibraryFolders, value)
	case "-Wl,", "-Xlinker":
		for _, word := range arg.Values {
			p.linkerWord(word)
		}
	case "-Xcuda-ptxas":
		p.Ptxas = append(p.Ptxas, value)
	case "-shared": // as every artifact is
		return true, nil
	case "-r":
		return true, errors.New("-r is not supported; compile each file with -c, and collect the objects with ar")
	default:
		if arg.Group == args.Link {
			p.Warnings = append(p.Warnings, args.Quote(arg.Raw)+" has no effect on GPU code")
		}
		return arg.Group == args.Link, nil
	}
	p.linkOnly = append(p.linkOnly, args.Quote(arg.Raw))
	return true, nil
}

// linkerWord keeps back the options for archives, since those are opened before any linker runs.
func (p *parser) linkerWord(word string) {
	switch strings.TrimLeft(word, "-") {
	case "whole-archive":
		p.wholeArchive = true
	case "no-whole-archive":
		p.wholeArchive = false
	case "start-group", "end-group": // the order of archives does not matter
	default:
		p.Linker = append(p.Linker, word)
	}
}

func (p *parser) warnUnused(options []string, reason string) {
	for _, option := range options {
		p.Warnings = append(p.Warnings, option+" is unused, as "+reason)
	}
}

func (p *parser) finish() (*Command, error) {
	p.Languages = languagesOf(p.Inputs)
	p.finishForwarding()
	p.finishDependencies()
	if p.Mode != Link {
		p.warnUnused(p.linkOnly, "nothing is linked")
	}
	switch {
	case p.EmitLLVM && p.Mode == Link && p.Queries == nil:
		return nil, errors.New("-emit-llvm needs -c for bitcode, or -S for text")
	case p.Dependencies.AllowMissing && p.Mode != ListDependencies:
		return nil, errors.New("-MG needs -M or -MM")
	}
	return &p.Command, p.finishOffload()
}

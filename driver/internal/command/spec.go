package command

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A spec is a row of the [table]: all that tricc knows of an option. Each field's zero value is the safe one.
type spec struct {
	// names are canonical, or end in "*" for all that start so. Help shows the first, and completion all.
	names names
	// group, if it is set, narrows the names to one of clang's groups.
	group args.Group
	// shape is set for an option that clang lacks. A name that ends in "=" is always joined.
	shape args.Shape
	// role is that of the value.
	role  plan.Role
	flags flags

	// to are the tools that get the option: as it was typed, or as rewrite has it.
	to      Tools
	rewrite func(Option) []string
	// wraps is the tool whose own option the value is. [toolOptions] then has its flags.
	wraps Tools
	// set records the option in the command.
	set func(*parser, Option)
	// shader does that for glslc, in place of a warning that the option is unused.
	shader func(*shaderParser, Option)
	// refusal makes the option an error, and follows its name in the message.
	refusal string

	// values are the only ones that it takes. complete lists those that are not known in advance.
	values   names
	complete func(*toolchains.Catalog) []string
	// meta stands for the value in help, which leaves out a row that has no text.
	meta, help string
}

type names = []string

// A section is a part of the table, and of the help.
type section struct {
	title string
	specs []spec
}

type flags uint16

const (
	// pure options use no file but the headers that they name, so that their results can be cached.
	pure flags = 1 << iota
	// remote options may run on a worker.
	remote
	// untrusted options can neither run a program nor choose a file to write, so any tricc.toml may give them.
	untrusted
	// freeText lets such a file give a value that looks like a path.
	freeText
	// global options concern the whole command, and cannot follow -Xarch_.
	global
	// required options refuse an empty value: an unset variable in a Makefile must not quietly select the default.
	required
	// These get a warning if there is no link, no artifact, no rule for make, or no -save-temps.
	forLink
	forArtifact
	forRule
	forTemps

	hermetic = pure | remote
	harmless = hermetic | untrusted
)

// Tools is a set of the programs that take options.
type Tools uint16

// The tools. FrontEnd and BackEnd are clang, on a source and on IR.
const (
	FrontEnd Tools = 1 << iota
	BackEnd
	Linker
	Ptxas
	Glslc
	cc1
	llvm
	llvmOpt
	llvmLink
	llvmSPIRV

	clang = FrontEnd | BackEnd
)

// specs yields the rows of the table in order.
func specs(yield func(*spec) bool) {
	for _, section := range &table {
		for i := range section.specs {
			if !yield(&section.specs[i]) {
				return
			}
		}
	}
}

// ownOptions extends clang's grammar.
func ownOptions(yield func(string, args.Shape) bool) {
	for s := range specs {
		if s.shape == 0 {
			continue
		}
		for _, name := range s.names {
			shape := s.shape
			if strings.HasSuffix(name, "=") {
				shape = args.Joined
			}
			if !yield(name, shape) {
				return
			}
		}
	}
}

// specOf returns the first row that fits. One that only passes pure options on also stands for their
// opposites, such as -fno-builtin.
func specOf(arg args.Arg) *spec {
	positive := arg.Name
	if family, rest, ok := strings.Cut(arg.Name, "no-"); ok && (family == "-f" || family == "-g" || family == "-m") {
		positive = family + rest
	}
	for s := range specs {
		fits := func(name string) bool {
			prefix, isFamily := strings.CutSuffix(name, "*")
			return name == arg.Name || isFamily && strings.HasPrefix(arg.Name, prefix) || name == positive && s.flags&pure != 0 && s.set == nil
		}
		if (s.group == args.Other || s.group == arg.Group) && slices.ContainsFunc(s.names, fits) {
			return s
		}
	}
	panic("the table's last row fits every option")
}

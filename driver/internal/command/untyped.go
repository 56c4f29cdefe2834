package command

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// Untyped repeats parts of a [Command] for the jobs, whose arguments are strings.
type Untyped struct {
	// Words are [Options.Words].
	Words []string
	// These are [Command.Args] for each tool.
	FrontEnd, BackEnd, Linker, Ptxas, Glslc []string
	// Reach is [Command.Effects].
	Reach Effects
}

func (c *Command) flatten() {
	of := func(tool Tools) []string { return plan.Strings(c.Args(tool)) }
	c.FrontEnd, c.BackEnd, c.Linker, c.Ptxas, c.Glslc = of(FrontEnd), of(BackEnd), of(Linker), of(Ptxas), of(Glslc)
}

// FlagsFor is [Command.FrontEndArgs] as strings.
func (c *Command) FlagsFor(language target.Format) []string {
	return slices.DeleteFunc(slices.Clone(c.FrontEnd), func(flag string) bool {
		option, standard, _ := strings.Cut(flag, "=")
		return c.isForOthers(option+"=", standard, language)
	})
}

// CheckContained is [CheckHermetic].
func CheckContained(tool toolchains.Program, words, reads, writes []string) error {
	return CheckHermetic(tool, words, reads, writes)
}

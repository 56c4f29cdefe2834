package driver

import (
	_ "embed"
	"slices"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/plan"
)

//go:embed help.txt
var overview string

// Help describes the command line.
func Help() string { return overview + command.Help() }

// Complete returns the options that start as a word does, or after its "=" the values that do.
// It reports false if any value could follow, such as a file's name.
func (d *Driver) Complete(word string) (choices []string, known bool) {
	return command.Complete(word, d.catalog())
}

// MapPaths returns some options with a change to each path in them. It reads no response file.
// Words that do not parse stay as they are, for the build that uses them to report.
func MapPaths(flags []string, change func(path string, role plan.Role) string) []string {
	if len(flags) == 0 {
		return flags
	}
	options, err := command.Split(flags)
	if err != nil || len(options) == 0 {
		return flags
	}
	return options.MapPaths(change)
}

// NeedsTrust returns the words of the first option that could run a program or choose a file to write, or nil.
func NeedsTrust(flags []string) ([]string, error) {
	options, err := command.Split(flags)
	if i := slices.IndexFunc(options, command.Option.NeedsTrust); i >= 0 {
		return options[i].Raw, nil
	}
	if slices.Contains(flags, "--") { // it would change the meaning of the words after the list
		return []string{"--"}, nil
	}
	return nil, err
}

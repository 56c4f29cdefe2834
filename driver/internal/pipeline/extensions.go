package pipeline

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
)

// ExtensionChoices holds the last word of the user's -cl-ext= options on each OpenCL extension, or on "all".
type ExtensionChoices map[string]bool

// ExtensionChoices returns the command's.
func (b *Builder) ExtensionChoices() ExtensionChoices {
	choices := ExtensionChoices{}
	for _, flag := range b.Args(command.FrontEnd).Strings() {
		list, ok := strings.CutPrefix(flag, "-cl-ext=")
		if !ok {
			continue
		}
		for item := range strings.SplitSeq(list, ",") {
			name := strings.TrimLeft(item, "+-")
			if name == "all" {
				clear(choices)
			}
			choices[name] = !strings.HasPrefix(item, "-")
		}
	}
	return choices
}

// Has reports whether an extension is on, given whether it would be without the options.
func (c ExtensionChoices) Has(name string, byDefault bool) bool {
	for _, key := range [...]string{name, "all"} {
		if isOn, isChosen := c[key]; isChosen {
			return isOn
		}
	}
	return byDefault
}

// Named returns those that the options turn on by their names, sorted.
func (c ExtensionChoices) Named() (names []string) {
	for name, isOn := range c {
		if isOn && name != "all" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

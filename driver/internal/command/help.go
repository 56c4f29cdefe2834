package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/args"
	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

// Help describes the options, a paragraph for each section of the table.
func Help() string {
	var text strings.Builder
	for _, section := range &table {
		fmt.Fprintf(&text, "\n%s:\n", section.title)
		for _, s := range section.specs {
			if s.help == "" {
				continue
			}
			usage := s.names[0] + " " + s.meta
			if strings.ContainsAny(s.names[0], "=,_") {
				usage = s.names[0] + s.meta
			}
			fmt.Fprintf(&text, "  %-22s  %s\n", usage, s.help)
		}
	}
	return text.String()
}

// Complete returns the options of the help that start as a word does, or after "=" the values that do.
// It reports false if any value could follow.
func Complete(word string, catalog *toolchains.Catalog) (choices []string, known bool) {
	if name, value, ok := strings.Cut(word, "="); ok {
		s := specOf(args.Arg{Name: name + "="})
		word, choices = value, slices.Clone(s.values)
		if s.complete != nil {
			choices = s.complete(catalog)
		}
	} else {
		for s := range specs {
			if s.help != "" {
				choices = append(choices, s.names...)
			}
		}
	}
	known = choices != nil
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, word) || strings.HasSuffix(choice, "*") })
	slices.Sort(choices)
	return slices.Compact(choices), known
}

func tripleNames(catalog *toolchains.Catalog) (list []string) {
	for _, profile := range catalog.Profiles() {
		if profile.Triple != (triples.Triple{}) {
			list = append(list, profile.Triple.String())
		}
	}
	for _, alias := range triples.Aliases() {
		list = append(list, alias.Typed)
	}
	return list
}

func processorNames(*toolchains.Catalog) []string {
	all := slices.Concat(target.Processors(target.AMDGPU), target.Processors(target.NVPTX))
	return append(xslices.Map(all, func(p target.Processor) string { return p.Name }), target.Native)
}

func profileNames(catalog *toolchains.Catalog) []string {
	return xslices.Map(catalog.Profiles(), func(p toolchains.Profile) string { return p.Name })
}

func routeNames(*toolchains.Catalog) []string {
	return xslices.Map(toolchains.Routes(), func(r toolchains.Route) string { return string(r) })
}

func librarySetNames(catalog *toolchains.Catalog) (list []string) {
	for _, profile := range catalog.Profiles() {
		for _, set := range profile.Libraries {
			list = append(list, set.Name)
		}
	}
	return list
}

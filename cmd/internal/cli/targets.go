package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

type targetList struct {
	Targets []targetRow     `json:"targets"`
	Aliases []triples.Alias `json:"aliases"`
}

type targetRow struct {
	Profile          string          `json:"profile"`
	Triple           triples.Triple  `json:"triple"`
	Summary          string          `json:"summary"`
	Artifacts        []target.Format `json:"artifacts"`
	DefaultProcessor string          `json:"default_processor,omitempty"`
	Processors       []string        `json:"processors,omitempty"`
}

func targetsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "targets", Short: "List the targets, their processors and their short names", Args: cobra.NoArgs}
	return withDriver(cmd, func(d *driver.Driver, _ []string) (listing, error) {
		list := targetList{Aliases: triples.Aliases()}
		for _, profile := range d.Catalog().Profiles() {
			family, _ := target.FamilyOf(profile.Triple)
			row := targetRow{profile.Name, profile.Triple, profile.Summary, family.Artifacts(), profile.Processor, nil}
			for _, processor := range target.Processors(family) {
				row.Processors = append(row.Processors, processor.Name)
			}
			list.Targets = append(list.Targets, row)
		}
		return list, nil
	})
}

func (l targetList) print(w io.Writer) {
	fmt.Fprintln(w, "TRIPLE\tPROFILE\tDEFAULT -mcpu\tOUTPUT")
	for _, row := range l.Targets {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", row.Triple, row.Profile, cmp.Or(row.DefaultProcessor, "-"), row.Summary)
	}
	fmt.Fprintln(w, "\nSHORT OR OLD NAME\tSTANDS FOR")
	for _, alias := range l.Aliases {
		fmt.Fprintf(w, "%s\t%s\n", alias.Typed, alias.Resolved)
	}
	var shown []string
	for _, row := range l.Targets {
		if len(row.Processors) == 0 || slices.Contains(shown, row.Processors[0]) {
			continue
		}
		shown = append(shown, row.Processors[0])
		fmt.Fprintf(w, "\nPROCESSORS FOR %s\n", row.Triple.Arch)
		for line := range slices.Chunk(row.Processors, 8) {
			fmt.Fprintln(w, strings.Join(line, " "))
		}
	}
}

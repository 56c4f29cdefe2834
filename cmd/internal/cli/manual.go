package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
)

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manual", Short: "Print the help of every command as a manual page",
		Example: "  tricc manual | man -l -", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var page strings.Builder
			writeManual(&page, cmd.Root())
			_, err := io.WriteString(cmd.OutOrStdout(), page.String())
			return err
		},
	}
}

// writeManual adds nothing to the help but markup, so that the two cannot differ.
func writeManual(w io.Writer, root *cobra.Command) {
	paragraphs := strings.Split(strings.TrimSpace(driver.Help()), "\n\n")
	summary, _, _ := strings.Cut(strings.TrimPrefix(paragraphs[0], "tricc "), ". ")
	fmt.Fprintf(w, ".TH TRICC 1 \"\" \"tricc %s\"\n.nh\n.ad l\n.SH NAME\ntricc \\- %s\n", driver.Version, summary)
	fmt.Fprintf(w, ".SH DESCRIPTION\n%s\n", roff(paragraphs[0]))
	for _, paragraph := range paragraphs[1:] {
		heading, body, _ := strings.Cut(paragraph, "\n")
		// Those come last, and in full.
		if heading != "Commands:" {
			fmt.Fprintf(w, ".SH \"%s\"\n", roff(strings.ToUpper(strings.TrimSuffix(heading, ":"))))
			writeRows(w, body)
		}
	}
	fmt.Fprintln(w, ".SH COMMANDS")
	writeCommands(w, root)
	fmt.Fprintln(w, ".SH \"SEE ALSO\"\n.BR clang (1),\nand the pages in\n.I share/doc/tricc\nunder the prefix that tricc is installed in.")
}

func writeCommands(w io.Writer, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		description := cmp.Or(cmd.Long, cmd.Short+".")
		fmt.Fprintf(w, ".SS \"%s\"\n%s\n", roff(parent.CommandPath()+" "+cmd.Use), roff(description))
		writeRows(w, cmd.NonInheritedFlags().FlagUsages())
		writeRows(w, cmd.Example)
		// Cobra's own help for each shell is Markdown, and longer than all the rest.
		if cmd.Name() != "completion" {
			writeCommands(w, cmd)
		}
	}
}

// writeRows takes two spaces within a line to part a term from its meaning.
func writeRows(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		if term, meaning, ok := strings.Cut(strings.TrimSpace(line), "  "); ok {
			fmt.Fprintf(w, ".TP\n\\fB%s\\fR\n%s\n", roff(term), roff(strings.TrimSpace(meaning)))
		} else if term != "" {
			fmt.Fprintf(w, ".PP\n\\fB%s\\fR\n", roff(term))
		}
	}
}

// roff keeps text from being read as requests, and its punctuation fit to paste into a shell.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "\n", "\n\\&").Replace(text)
}

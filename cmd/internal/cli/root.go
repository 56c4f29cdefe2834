package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/triples/nearest"
)

// subcommands are listed apart from their makers, so that a compile builds none of them.
var subcommands = [...]struct {
	name string
	make func() *cobra.Command
}{
	{"build", buildCommand},
	{"bundle", bundleCommand},
	{"cache", cacheCommand},
	{"config", configCommand},
	{"doctor", doctorCommand},
	{"inspect", inspectCommand},
	{"libs", libsCommand},
	{"manual", manualCommand},
	{"run", runCommand},
	{"spirv", spirvCommand},
	{"targets", targetsCommand},
	{"triple", tripleCommand},
}

func subcommandNames() []string {
	names := []string{"help", "completion"} // cobra's own
	for _, sub := range subcommands {
		names = append(names, sub.name)
	}
	return names
}

func isSubcommand(word string) bool {
	return slices.Contains(subcommandNames(), word) || word == "-h" || word == "--help" || strings.HasPrefix(word, cobra.ShellCompRequestCmd)
}

// checkMisplacedSubcommand spares the user a message about a missing input file.
func checkMisplacedSubcommand(args []string) error {
	isMissing := func(word string) bool {
		_, err := os.Stat(word)
		return err != nil
	}
	if len(args) == 0 {
		return nil
	}
	if first := args[0]; first != "" && !strings.ContainsAny(first, "-./@") && isMissing(first) {
		return fmt.Errorf("%q is neither a file nor one of tricc's commands%s", first, nearest.Hint(first, subcommandNames()))
	}
	// After most options, the word may be a value: -o config.
	for i, word := range args[1:] {
		if before := args[i]; slices.Contains(subcommandNames(), word) && (before == "--json" || strings.HasPrefix(before, "--target=")) && isMissing(word) {
			return fmt.Errorf("the command goes before its options, as in `tricc %s %s`", word, before)
		}
	}
	return nil
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "tricc", SilenceErrors: true, SilenceUsage: true,
		// A compile never comes here; these are for --help, and for completing its options.
		DisableFlagParsing: true, Args: cobra.ArbitraryArgs, ValidArgsFunction: completeOptions,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, sub := range subcommands {
		root.AddCommand(sub.make())
	}
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			usual(cmd, args)
			return
		}
		fmt.Fprint(cmd.OutOrStdout(), driver.Help())
	})
	return root
}

// A listing is the result of a subcommand, which can be shown as JSON or as text.
// Tabs in the text line up in columns.
type listing interface{ print(w io.Writer) }

// withListing makes a command print what list returns. A listing may come with an error.
func withListing(cmd *cobra.Command, list func(cmd *cobra.Command, args []string) (listing, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := list(cmd, args)
		if result == nil {
			return err
		}
		return cmp.Or(show(cmd.OutOrStdout(), result, *asJSON), err)
	}
	return cmd
}

func show(w io.Writer, result listing, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.StripEscape)
	result.print(columns)
	return columns.Flush()
}

// withDriver is [withListing] for a command that needs only the settings.
func withDriver(cmd *cobra.Command, list func(d *driver.Driver, args []string) (listing, error)) *cobra.Command {
	return withListing(cmd, func(_ *cobra.Command, args []string) (listing, error) {
		d, err := newDriver(nil, nil)
		if err != nil {
			return nil, err
		}
		return list(d, args)
	})
}

// group returns a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	// Without Args and RunE, cobra answers a mistyped command with help and exit status 0.
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// operands takes from least to most arguments, and otherwise shows the command's first example.
func operands(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("name %s, as in `%s`", what, example)
		}
		return nil
	}
}

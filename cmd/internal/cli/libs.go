package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
)

type libraryList struct{ *driver.LibraryReport }

func libsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "libs [--target=TRIPLE] [-mcpu=PROCESSOR] [options]",
		Short:   "Show the libraries that a build with these options links, and each place tried",
		Example: "  tricc libs --target=amdgcn -mcpu=gfx90a -cl-fast-relaxed-math\n  tricc libs -march=sm_80 -Llib -lfilters",
		// Its options are a compiler's.
		DisableFlagParsing: true, ValidArgsFunction: completeOptions,
	}
	return withListing(cmd, func(cmd *cobra.Command, args []string) (listing, error) {
		if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
			return nil, cmd.Help()
		}
		options := slices.DeleteFunc(slices.Clone(args), func(word string) bool { return word == "--json" })
		if err := cmd.Flags().Set("json", fmt.Sprint(len(options) < len(args))); err != nil {
			return nil, err
		}
		d, err := newDriver(nil, nil)
		if err != nil {
			return nil, err
		}
		report, err := d.Libraries(cmd.Context(), driver.Request{Args: options})
		if report == nil {
			return nil, err
		}
		return libraryList{report}, err
	})
}

func (l libraryList) print(w io.Writer) {
	compiler := when(l.Compiler.Path != "", fmt.Sprintf("%s (%s)", l.Compiler, l.Compiler.Path))
	fmt.Fprintf(w, "target\t%s\nprofile\t%s\ncompiler\t%s\nlibraries\t%s\n", l.Target, l.Profile, cmp.Or(compiler, "none"), cmp.Or(l.Set, "none"))
	for _, note := range l.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	if len(l.Files) > 0 {
		fmt.Fprintln(w, "\nChosen, in link order:")
	}
	for _, file := range l.Files {
		why := file.Why
		if !file.Linked {
			why = "not linked: " + why
		}
		fmt.Fprintf(w, "  %s\t%s\n", cmp.Or(file.Path, when(file.Supplement != "", "supplement "+file.Supplement), file.Library), why)
	}
	if len(l.Tried) > 0 {
		fmt.Fprintln(w, "\nTried:")
	}
	for _, attempt := range l.Tried {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", attempt.Library, attempt.Outcome, strings.TrimSpace(attempt.Place+" "+attempt.Reason))
	}
}

package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
)

func completeOptions(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	if !strings.HasPrefix(typed, "-") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	d, err := newDriver(nil, nil)
	if err != nil { // settings at fault still leave the built-in names
		d, err = driver.New(driver.Options{})
	}
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	switch choices, known := d.Complete(typed); {
	case !known:
		return nil, cobra.ShellCompDirectiveDefault
	case len(choices) == 1 && strings.HasSuffix(choices[0], "="):
		return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	default:
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}

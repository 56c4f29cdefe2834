package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/cmd/internal/cli/project"
	"github.com/tricc/tricc/config"
	"github.com/tricc/tricc/driver"
)

type buildReport struct {
	Dir       string                  `json:"dir"`
	Outputs   []project.Output        `json:"outputs"`
	Installed []project.InstalledFile `json:"installed,omitempty"`
	dryRun    bool
}

func buildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "build [NAME...]",
		Short:             "Build the kernels and libraries of the nearest tricc.toml, for each target and variant",
		Example:           "  tricc build\n  tricc build blur --target=gfx90a,sm_80 --variant=small\n  tricc build --install=/usr/local",
		ValidArgsFunction: completeProducts,
	}
	var choice project.Choice
	flags := cmd.Flags()
	flags.StringSliceVar(&choice.Targets, "target", nil, "build only for these of the project's `targets`")
	flags.StringSliceVar(&choice.Variants, "variant", nil, "build only these `variants`")
	jobs := flags.IntP("jobs", "j", 0, "run `N` jobs at once (default: one for each core, or what make allows)")
	dryRun := flags.BoolP("dry-run", "n", false, "print the command for each output, and build nothing")
	prefix := flags.String("install", "", "then install the libraries and their headers under `PREFIX`, inside $DESTDIR")
	return withListing(cmd, func(cmd *cobra.Command, names []string) (listing, error) {
		if flags.Changed("jobs") && *jobs < 1 {
			return nil, fmt.Errorf("-j takes the number of jobs to run at once, not %d; without it, there is one for each core", *jobs)
		}
		// An unset variable in a script must not quietly choose everything.
		if flags.Changed("target") && len(choice.Targets) == 0 || flags.Changed("variant") && len(choice.Variants) == 0 || flags.Changed("install") && *prefix == "" {
			return nil, errors.New("--target=, --variant= and --install= need a value")
		}
		if *prefix != "" && (*dryRun || choice.Targets != nil || choice.Variants != nil) {
			return nil, errors.New("--install= builds and installs whole libraries; leave out --dry-run, --target= and --variant=")
		}
		settings, p, err := config.LoadManifest("", os.Environ())
		if err != nil {
			return nil, err
		}
		choice.Names = names
		color := wantsColor(os.Stderr) && !flags.Changed("json")
		build, err := project.Plan(cmd.Context(), p, driver.Options{Settings: settings.Settings, Env: os.Environ(), GPUs: gpus, Color: color}, choice)
		if err != nil {
			return nil, err
		}
		defer build.Close()
		announceFolder(build.Dir())
		if !*dryRun {
			if err := build.Run(cmd.Context(), *jobs, &project.Progress{Stream: os.Stderr, Bar: isTerminal(os.Stderr)}); err != nil {
				return nil, err
			}
		}
		report := buildReport{Dir: build.Dir(), Outputs: build.Outputs(), dryRun: *dryRun}
		if err = report.failure(); err == nil && *prefix != "" {
			report.Installed, err = build.Install(*prefix, os.Getenv("DESTDIR"))
		}
		return report, err
	})
}

// announceFolder uses make's words, by which editors know where the paths in messages start.
func announceFolder(dir string) {
	here, _ := os.Stat(".")
	if there, err := os.Stat(dir); err == nil && !os.SameFile(here, there) {
		fmt.Fprintf(os.Stderr, "tricc: Entering directory '%s'\n", dir)
	}
}

func completeProducts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	_, p, _ := config.LoadManifest("", os.Environ())
	var names []string
	for _, k := range p.Kernels {
		names = append(names, k.Name)
	}
	for _, l := range p.Libraries {
		names = append(names, l.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (r buildReport) failure() error {
	failed := slices.DeleteFunc(slices.Clone(r.Outputs), func(o project.Output) bool { return o.State != project.Failed })
	if len(failed) == 0 {
		return nil
	}
	if r.dryRun {
		for _, o := range failed {
			fmt.Fprintf(os.Stderr, "%s: %s\n%s", o, o.State.Label(), o.Details())
		}
	}
	return fmt.Errorf("%d of %d outputs failed", len(failed), len(r.Outputs))
}

func (r buildReport) print(w io.Writer) {
	if r.dryRun {
		for _, o := range r.Outputs {
			if o.State == project.Planned {
				// A tab in a define must not be taken for the end of a column.
				fmt.Fprintln(w, strings.ReplaceAll(o.CommandLine(), "\t", "\xff\t\xff"))
			}
		}
		return
	}
	var rows, targets, packs []string
	rowsSeen := map[string]bool{}
	add := func(names *[]string, name string) {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	cells := map[[2]string]string{}
	for _, o := range r.Outputs {
		if !rowsSeen[o.Row()] {
			rows, rowsSeen[o.Row()] = append(rows, o.Row()), true
		}
		if o.Target != "" {
			add(&targets, o.Column())
		} else {
			add(&packs, o.Column())
		}
		cells[[2]string{o.Row(), o.Column()}] = o.State.Label()
	}
	columns := slices.Concat(targets, packs)
	fmt.Fprintln(w, "KERNEL\t"+strings.Join(columns, "\t"))
	for _, row := range rows {
		fmt.Fprint(w, row)
		for _, column := range columns {
			fmt.Fprint(w, "\t", cmp.Or(cells[[2]string{row, column}], "-"))
		}
		fmt.Fprintln(w)
	}
	for _, file := range r.Installed {
		fmt.Fprintf(w, "%s: %s\n", file.State, file.Path)
	}
}

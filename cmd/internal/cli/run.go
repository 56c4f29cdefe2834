package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/cmd/internal/launch/options"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run FILE... [build options]", Short: "Launch a kernel on a device or a simulator, and show its results",
		Long: "Launch a kernel on a device or a simulator, and show its results. FILE is an artifact, a container or a source.\n" +
			"With several targets, run each and compare them. The exit status is 1 for a bad argument, a fault in the kernel,\n" +
			"a result that was not expected, or targets that disagree.",
		Example: "  tricc run k.cl --global 4 --arg 'f32[]=1,2,3,4' --arg 'f32[4]' --arg f32=0.5\n" +
			"  tricc run k.cl --offload-arch=spirv64,gfx90a,sm_80 --global 256 --arg 'f32[256]=random' --arg 'f32[256]' --arg f32=2\n" +
			"  tricc run k.hsaco --kernel scale --global 1024 --arg @in.npy --arg 'f32[1024]' --arg f32=2 --save 1=out.npy\n" +
			"  tricc run --list",
		// A build's options stand among these, so the companion reads them. They are declared for the help.
		DisableFlagParsing: true, ValidArgsFunction: completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			return handOver(args)
		},
	}
	options.Declare(cmd.Flags())
	return cmd
}

func completeRun(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 && strings.HasPrefix(args[len(args)-1], "--") {
		if f := cmd.Flags().Lookup(args[len(args)-1][2:]); f != nil && f.NoOptDefVal == "" {
			return f.Annotations[options.Choices], cobra.ShellCompDirectiveNoFileComp
		}
	}
	return completeOptions(cmd, args, typed)
}

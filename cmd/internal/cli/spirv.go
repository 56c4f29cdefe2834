package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/link"
	"github.com/tricc/tricc/target/spirv/opt"
)

func spirvCommand() *cobra.Command {
	return group("spirv", "Disassemble, link and specialise SPIR-V modules, with no compiler installed",
		disassembleCommand(), linkCommand(), specializeCommand())
}

func disassembleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dis FILE", Short: "Print a module as text that spirv-as accepts", Args: cobra.ExactArgs(1)}
	return withModules(cmd, plan.Stdout, func(inputs []link.Input) ([]byte, error) {
		var text bytes.Buffer
		err := inputs[0].Module.Disassemble(&text)
		return text.Bytes(), err
	})
}

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "link FILE... -o OUTPUT", Short: "Join modules into one", Args: cobra.MinimumNArgs(1),
		Example: "  tricc spirv link main.spv util.spv -o program.spv",
	}
	partial := cmd.Flags().Bool("partial", false, "make a module for a later link: keep exports, and allow imports")
	return writingModule(cmd, func(inputs []link.Input) (*spirv.Module, error) {
		return link.Link(inputs, link.Options{Partial: *partial})
	})
}

func specializeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "specialize FILE --set ID=VALUE... -o OUTPUT", Aliases: []string{"specialise"}, Args: cobra.ExactArgs(1),
		Short:   "Set specialisation constants, freeze them, and fold what follows",
		Example: "  tricc spirv specialize in.spv --set 7=-47 --set 8=2.5 -o out.spv",
	}
	sets := cmd.Flags().StringArray("set", nil, "give the constant with this SpecId a value, as `ID=VALUE`")
	keepRest := cmd.Flags().Bool("keep-rest", false, "leave the other constants for the host to set, instead of freezing them at their defaults")
	return writingModule(cmd, func(inputs []link.Input) (*spirv.Module, error) {
		settings := opt.Settings{Values: map[uint32]string{}, FreezeRest: !*keepRest}
		for _, set := range *sets {
			number, value, ok := strings.Cut(set, "=")
			id, err := strconv.ParseUint(number, 10, 32)
			if !ok || err != nil {
				return nil, fmt.Errorf("--set takes a constant's number and its value, as in 7=-47, not %q", set)
			}
			settings.Values[uint32(id)] = value
		}
		module, err := opt.Specialize(inputs[0].Module, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", inputs[0].Name, err)
		}
		return module, nil
	})
}

// writingModule is withModules for a command whose result is a module, which it validates.
func writingModule(cmd *cobra.Command, transform func([]link.Input) (*spirv.Module, error)) *cobra.Command {
	noVerify := cmd.Flags().Bool("no-verify", false, "do not run spirv-val on the result")
	return withModules(cmd, "", func(inputs []link.Input) ([]byte, error) {
		module, err := transform(inputs)
		if err != nil {
			return nil, err
		}
		data, err := module.Encode()
		if err != nil || *noVerify {
			return data, err
		}
		d, err := newDriver(nil, os.Stderr)
		if err != nil {
			return nil, err
		}
		return data, d.ValidateSPIRV(cmd.Context(), cmd.Flag("output").Value.String(), data)
	})
}

// withModules makes a command read the modules that its arguments name, and write what transform
// makes of them. With no default for the output, -o is needed.
func withModules(cmd *cobra.Command, defaultOutput string, transform func([]link.Input) ([]byte, error)) *cobra.Command {
	output := cmd.Flags().StringP("output", "o", defaultOutput, "the `file` to write; - is the standard output")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *output == "" {
			return errors.New("name the output with -o")
		}
		var inputs []link.Input
		for _, path := range paths {
			data, err := readInput(cmd, path)
			if err != nil {
				return err
			}
			module, err := spirv.Decode(data)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			inputs = append(inputs, link.Input{Name: path, Module: module})
		}
		data, err := transform(inputs)
		if err != nil {
			return err
		}
		const written = plan.Scratch + "output"
		return publish(cmd, &plan.Plan{Files: []plan.File{{Path: written, Data: data}}, Outputs: []plan.Output{{From: written, To: *output}}}, paths...)
	}
	return cmd
}

// readInput gives up on a pipe when a signal comes.
func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if path == "-" {
			data, err = io.ReadAll(cmd.InOrStdin())
		} else {
			data, err = os.ReadFile(path)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

// publish carries out a plan that only writes files, as a build would: all or none, and none in the
// place of what the command has read.
func publish(cmd *cobra.Command, p *plan.Plan, inputs ...string) error {
	for _, path := range inputs {
		if path == "-" {
			path = os.Stdin.Name()
		}
		p.Reads = append(p.Reads, path)
	}
	d, err := newDriver(nil, os.Stderr)
	if err == nil {
		_, err = d.Run(cmd.Context(), p)
	}
	return err
}

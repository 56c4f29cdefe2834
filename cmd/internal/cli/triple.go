package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

type tripleFacts struct {
	Typed string `json:"typed"`
	// Normalized is what clang -print-target-triple prints.
	Normalized string `json:"normalized"`
	Note       string `json:"note,omitempty"`
	Profile    string `json:"profile"`
	target.Target
	Kernel target.CallingConvention `json:"kernel_convention"`
	Device target.CallingConvention `json:"device_convention"`
}

func tripleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "triple TRIPLE", Short: "Show what a triple stands for", Example: "  tricc triple amdgcn",
		Args: operands(1, 1, "one triple of those that `tricc targets` lists"),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completeOptions(cmd, nil, "--target="+typed)
		},
	}
	return withDriver(cmd, func(d *driver.Driver, args []string) (listing, error) {
		resolution, err := d.Catalog().Resolve(args[0])
		if err != nil {
			return nil, err
		}
		profile, err := d.Catalog().Match(resolution.Triple)
		if err != nil {
			return nil, err
		}
		t, err := target.Resolve(target.Query{Triple: resolution.Triple, Processor: cmp.Or(resolution.Processor, profile.Processor)})
		if err != nil {
			return nil, err
		}
		return tripleFacts{
			args[0], triples.Normalize(args[0]), resolution.Note, profile.Name,
			t, t.CallingConvention(target.Kernel), t.CallingConvention(target.Device),
		}, nil
	})
}

// namesTarget tells a link such as amdgcn-tricc from a copy such as my-tricc.
func namesTarget(prefix string) bool {
	_, err := triples.Parse(prefix)
	_, unknown := triples.Resolve(prefix)
	return err == nil || unknown == nil
}

func (f tripleFacts) print(w io.Writer) {
	rows := [][2]string{
		{"triple", f.Triple.String()},
		{"normalised", f.Normalized},
		{"note", f.Note},
		{"family", string(f.Family)},
		{"profile", f.Profile},
		{"processor", f.Processor.Name},
	}
	for _, row := range append(rows, f.conventions()...) {
		if row[1] != "" {
			fmt.Fprintf(w, "%s\t%s\n", row[0], row[1])
		}
	}
}

func (f tripleFacts) conventions() [][2]string {
	// Its modules have none of LLVM's spaces and conventions.
	if f.Family == target.Vulkan {
		vulkan, spirv := f.Triple.VulkanVersions()
		return [][2]string{{"Vulkan", vulkan.String()}, {"SPIR-V", spirv.String()}, {"kernels", "GLCompute entry points"}}
	}
	s := f.Spaces
	return [][2]string{
		{"pointers", fmt.Sprintf("%d bits", f.PointerBits)},
		{"address spaces", fmt.Sprintf("private %d, global %d, constant %d, local %d, generic %d", s.Private, s.Global, s.Constant, s.Local, s.Generic)},
		{"kernels", f.Kernel.Name},
		{"device functions", f.Device.Name},
	}
}

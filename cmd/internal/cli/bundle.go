package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/triples"
)

func bundleCommand() *cobra.Command {
	return group("bundle", "List, extract and select the images of an offload bundle, an offload binary or a fat binary",
		listImagesCommand(), extractCommand(), selectCommand())
}

func listImagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list FILE", Short: "Show each image's target, format, size and kernels",
		Args: operands(1, 1, "one container"), Example: "  tricc bundle list k.bundle",
	}
	return withListing(cmd, func(cmd *cobra.Command, args []string) (listing, error) {
		c, err := readContainer(cmd, args[0])
		if err != nil {
			return nil, err
		}
		all := imageList{c.kind, []imageRow{}}
		for i := range c.images {
			all.Images = append(all.Images, c.row(i))
		}
		return all, nil
	})
}

func extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "extract FILE [TARGET]", Short: "Write every image, or those for one target, to files",
		Long: "Write every image, or those for one target, to files named as by a build: k.gfx90a.hsaco.\n" +
			"TARGET is an index, a target or a triple from `tricc bundle list`, or a target and a format: sm_80.cubin.",
		Args:    operands(1, 2, "one container and at most one target"),
		Example: "  tricc bundle extract k.bundle gfx90a -o k.hsaco\n  tricc bundle extract k.bundle --output-dir=out",
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` for a single image; - is the standard output")
	folder := cmd.Flags().String("output-dir", "", "the `folder` for the files")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output != "" && *folder != "" {
			return errors.New("-o names one file and --output-dir a folder for several; give only one of them")
		}
		c, err := readContainer(cmd, args[0])
		if err != nil {
			return err
		}
		var p plan.Plan
		for i, name := range c.fileNames() {
			if len(args) == 1 || c.answersTo(i, args[1]) {
				c.addOutput(&p, i, plan.Output{To: cmp.Or(*output, filepath.Join(*folder, name)), MakeFolder: *folder != ""})
			}
		}
		switch {
		case len(p.Outputs) == 0 && len(args) > 1:
			return fmt.Errorf("%s has no image for %s; it holds %s", c.path, args[1], c.targets())
		case len(p.Outputs) == 0:
			return fmt.Errorf("%s holds no image", c.path)
		case len(p.Outputs) > 1 && *output != "":
			return fmt.Errorf("-o takes one image, not %d; name one of %s, or its index, or use --output-dir", len(p.Outputs), c.targets())
		}
		return publish(cmd, &p, c.path)
	}
	return cmd
}

func selectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "select FILE DEVICE", Short: "Pick the best image for a device",
		Long: "Pick the best image for a device: one for the very processor, or else for a compatible one, or else\n" +
			"portable SPIR-V. DEVICE is a target ID, an NVIDIA processor, a release such as vulkan1.2, or spirv64\n" +
			"for any other device. With --runtime, only an image that that runtime loads is picked.",
		Args:    operands(2, 2, "one container and one device"),
		Example: "  tricc bundle select k.bundle sm_86\n  tricc bundle select k.bundle gfx90a:sramecc+:xnack- --runtime=hip -o k.hsaco",
	}
	output := cmd.Flags().StringP("output", "o", "", "also write the image to this `file`; - writes only the image, to the standard output")
	runtime := cmd.Flags().String("runtime", "", "the `name` of what will load the image: opencl, cuda, hip or vulkan")
	return withListing(cmd, func(cmd *cobra.Command, args []string) (listing, error) {
		runtime := target.Runtime(*runtime)
		if runtime != "" && !slices.Contains(target.Runtimes(), runtime) {
			return nil, fmt.Errorf("--runtime= takes opencl, cuda, hip or vulkan, not %q", runtime)
		}
		device, err := deviceName(args[1])
		if err != nil {
			return nil, err
		}
		c, err := readContainer(cmd, args[0])
		if err != nil {
			return nil, err
		}
		i := bundle.SelectFor(c.images, runtime, device)
		if i == bundle.None {
			return nil, c.noImage(runtime, device, args[1])
		}
		if *output != "" {
			var p plan.Plan
			c.addOutput(&p, i, plan.Output{To: *output})
			if err := publish(cmd, &p, c.path); err != nil || *output == plan.Stdout {
				return nil, err
			}
		}
		return c.row(i), nil
	})
}

// noImage says why nothing is selected: no image suits the device, or the runtime cannot load the one that does.
func (c container) noImage(runtime target.Runtime, device, typed string) error {
	i := bundle.Select(c.images, device)
	if i == bundle.None {
		return fmt.Errorf("%s has no image that loads on %s; it holds %s", c.path, typed, c.targets())
	}
	image := c.images[i]
	cure := "add a target that it takes to --offload-arch="
	switch isROCm := runtime == target.OpenCLRuntime || runtime == target.HIPRuntime; {
	case image.LoadsIn(runtime):
		cure = "for a device that takes SPIR-V, name spirv64"
	case isROCm && image.Format == target.CodeObject && image.Triple.OS == triples.AMDHSA:
		cure = "it prints for ROCm's other runtime, so build it with --runtime=" + string(runtime)
	case runtime == target.OpenCLRuntime && image.Triple.OS == triples.CUDA:
		cure = "build it with --target=nvptx64-nvidia-nvcl"
	}
	return fmt.Errorf("%s has no image that %s loads on %s; the nearest is %s for %s: %s", c.path, runtime, typed, image.Format, printable(image.Triple.String()), cure)
}

// deviceName formats a typed device as its runtime would. It refuses a mistyped one, which would get
// portable code without a word, but not the plain number of a GPU that is newer than tricc.
func deviceName(typed string) (string, error) {
	if strings.HasPrefix(typed, "spir") {
		resolution, err := triples.Resolve(typed)
		return bundle.Image{Triple: resolution.Triple}.Name(), err
	}
	if strings.HasPrefix(typed, string(triples.Vulkan)) {
		_, err := triples.Resolve(typed)
		return typed, err
	}
	triple, err := target.TripleFor(typed)
	if err == nil {
		t, err := target.Resolve(target.Query{Triple: triple, Processor: typed})
		return t.TargetID(), err
	}
	name, _, _ := strings.Cut(typed, ":")
	_, unknown := target.TripleFor(name)
	prefix := strings.TrimRight(name, "0123456789")
	if digits := len(name) - len(prefix); unknown != nil && (prefix == "gfx" && digits == 4 || prefix == "sm_" && digits == 3) {
		return typed, nil
	}
	return "", fmt.Errorf("%w\n  for a device that is neither AMD's nor NVIDIA's, name spirv64", err)
}

package device

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// ImageOf describes an artifact for [Machine.Choose].
func ImageOf(artifact []byte) (bundle.Image, error) {
	program, err := inspect.Read(artifact)
	if err != nil {
		return bundle.Image{}, err
	}
	if program.Triple.OS == triples.Vulkan {
		program.Triple.SubArch = "v" + program.Version.String() // which implies the release
	}
	return bundle.Image{Triple: program.Triple, Processor: program.Processor, Format: program.Format, Data: artifact}, nil
}

// A code is an image, with what decides who can run it.
type code struct {
	bundle.Image
	family target.Family
	needs  needs
}

func newCode(image bundle.Image) code {
	c := code{Image: image}
	c.family, _ = target.FamilyOf(image.Triple)
	if artifacts := c.family.Artifacts(); c.Format == "" && len(artifacts) > 0 {
		c.Format = artifacts[0]
	}
	if c.family == target.AMDGPU {
		c.needs = needsOf(image.Data)
	}
	return c
}

// needs say why a code object is for one of ROCm's runtimes, if it is. Both would load it.
type needs struct {
	openCL, hip string
	// prefersOpenCL is set for kernels from OpenCL C, which may be launched as only that can.
	prefersOpenCL bool
}

func needsOf(codeObject []byte) (n needs) {
	program, err := inspect.Read(codeObject)
	if err != nil {
		return n // Its loader will say what is wrong.
	}
	for _, k := range program.Kernels {
		for _, a := range k.HiddenArguments {
			switch a.Name {
			case "printf_buffer":
				n.openCL = "the code prints for OpenCL's runtime; build it with --runtime=hip"
			case "hostcall_buffer":
				n.hip = "the code makes calls to HIP's runtime; build it with --runtime=opencl"
			}
		}
		n.prefersOpenCL = n.prefersOpenCL || slices.ContainsFunc(k.Arguments, func(a inspect.Argument) bool { return a.Type != "" })
	}
	if n.openCL != "" {
		n.hip = ""
	}
	return n
}

// runtimes are those that could take the code, the fittest first.
func (c code) runtimes() []Runtime {
	switch {
	case c.family == target.SPIRV, c.Triple.OS == triples.NVCL:
		return []Runtime{OpenCL}
	case c.family == target.Vulkan:
		return []Runtime{Vulkan}
	case c.family == target.NVPTX:
		return []Runtime{CUDA, Simulator}
	case c.family == target.AMDGPU && c.needs.prefersOpenCL:
		return []Runtime{OpenCL, HIP, Simulator}
	case c.family == target.AMDGPU:
		return []Runtime{HIP, OpenCL, Simulator}
	}
	return nil
}

// isOfKind compares all but processors and versions.
func (c code) isOfKind(t runner.Target) bool {
	family, _ := target.FamilyOf(t.Triple)
	switch {
	case family != c.family:
		return false
	case family == target.Vulkan:
		return true
	}
	return (family == target.AMDGPU || c.Triple.Arch == t.Triple.Arch) && cmp.Or(c.Triple.OS, triples.UnknownOS) == t.Triple.OS
}

// objection is why a device cannot run code of a kind that it takes.
func (c code) objection(d Device) string {
	switch {
	case d.Runtime == Simulator && c.Format == target.Cubin:
		return "it takes PTX, but no cubin"
	case d.Runtime == HIP:
		return c.needs.openCL
	case d.Runtime == OpenCL:
		return c.needs.hip
	}
	return ""
}

// selectFor returns the index of the best of some images, all of a target's kind, or [bundle.None].
func selectFor(d Device, t runner.Target, images []bundle.Image) int {
	switch {
	case d.Runtime != Simulator:
		return bundle.Select(images, t.String())
	case t.Processor == "" && len(images) > 0:
		return 0
	}
	// A simulator is in whichever mode the code asks for.
	images = slices.Clone(images)
	for i := range images {
		images[i].Processor, _, _ = strings.Cut(images[i].Processor, ":")
	}
	return bundle.Select(images, t.Processor)
}

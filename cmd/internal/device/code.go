package device

import (
	"fmt"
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

// runtimesFor returns those that could take an image, the fittest first.
func runtimesFor(image bundle.Image) []Runtime {
	order := []Runtime{CUDA, HIP, OpenCL, Vulkan}
	if isFromOpenCL(image) {
		order = []Runtime{OpenCL, HIP}
	}
	order = slices.DeleteFunc(order, func(r Runtime) bool { return !image.LoadsIn(r) })
	if slices.Contains(order, CUDA) || familyOf(image.Triple) == target.AMDGPU {
		order = append(order, Simulator)
	}
	return order
}

// isFromOpenCL reports a code object whose kernels may be launched as only OpenCL can. Only they name their arguments' types.
func isFromOpenCL(image bundle.Image) bool {
	if familyOf(image.Triple) != target.AMDGPU {
		return false
	}
	program, err := inspect.Read(image.Data)
	return err == nil && slices.ContainsFunc(program.Kernels, func(k inspect.Kernel) bool {
		return slices.ContainsFunc(k.Arguments, func(a inspect.Argument) bool { return a.Type != "" })
	})
}

func familyOf(t triples.Triple) target.Family {
	family, _ := target.FamilyOf(t)
	return family
}

// withFormats gives the usual format to each image that is yet to be built.
func withFormats(images []bundle.Image) []bundle.Image {
	images = slices.Clone(images)
	for i, image := range images {
		if formats := familyOf(image.Triple).Artifacts(); image.Format == "" && image.Data == nil && len(formats) > 0 {
			images[i].Format = formats[0]
		}
	}
	return images
}

// Select returns the index of the best image for the device, or [bundle.None].
func (d Device) Select(images []bundle.Image) int {
	images = withFormats(images)
	for _, t := range d.Takes {
		if i := d.selectAs(t, images); i != bundle.None {
			return i
		}
	}
	return bundle.None
}

func (d Device) selectAs(t runner.Target, images []bundle.Image) int {
	switch {
	case d.Runtime == Vulkan && t.Triple.Arch != triples.SPIRV: // The last that it takes is any module, whose loading says what is lacking.
		alike := slices.Clone(images)
		for i, image := range images {
			if image.Triple.Arch != t.Triple.Arch {
				alike[i] = bundle.Image{}
			}
		}
		return bundle.SelectFor(alike, d.Runtime, string(triples.Vulkan)+t.Triple.OSVersion.String())
	case d.Runtime != Simulator:
		return bundle.SelectFor(images, d.Runtime, t.String())
	case t.Processor == "":
		return slices.IndexFunc(images, func(i bundle.Image) bool { return i.Format == target.PTX && i.LoadsIn(target.CUDARuntime) })
	}
	// The emulator is in whichever mode the code asks for, and acts as either runtime.
	bare := make([]bundle.Image, len(images))
	for i, image := range images {
		bare[i] = bundle.Image{Triple: image.Triple, Format: image.Format}
		bare[i].Processor, _, _ = strings.Cut(image.Processor, ":")
	}
	return bundle.SelectFor(bare, target.HIPRuntime, t.Processor)
}

// refusal says why the device takes none of some images.
func (d Device) refusal(images []bundle.Image) string {
	if d.Problem != "" {
		return d.Problem
	}
	for _, image := range images {
		other := runtimeOf(image.Data)
		if image.Data = nil; other != "" && d.Select([]bundle.Image{image}) != bundle.None {
			return fmt.Sprintf("the code prints for the runtime %s; build it with --runtime=%s", other, d.Runtime)
		}
	}
	var names []string
	for _, t := range d.Takes {
		names = append(names, t.String())
	}
	if d.ID == PTXSimulator {
		return "it takes PTX for " + names[0]
	}
	return "it takes " + strings.Join(names, ", ")
}

// runtimeOf is "" for a code object that both of ROCm's runtimes serve, and for any other artifact.
func runtimeOf(artifact []byte) target.Runtime {
	program, err := inspect.Read(artifact)
	if err != nil {
		return "" // Its loader will say what is wrong.
	}
	return program.Runtime
}

package bundle

import (
	"cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// LoadsIn reports whether a runtime can load the image and run its kernels, on a device that it suits.
func (i Image) LoadsIn(runtime target.Runtime) bool {
	t := i.Triple
	switch i.family() {
	case target.Vulkan:
		return runtime == target.VulkanRuntime
	case target.SPIRV, target.SPIR:
		// HIP takes AMD's own SPIR-V only inside a bundle.
		return runtime == target.OpenCLRuntime && t.OS != triples.AMDHSA
	case target.NVPTX:
		// The two ABIs pass local and constant pointers differently. A binary of NVIDIA's OpenCL is PTX.
		if t.OS == triples.NVCL {
			return runtime == target.OpenCLRuntime && i.Format == target.PTX
		}
		return runtime == target.CUDARuntime && t.Arch == triples.NVPTX64
	case target.AMDGPU:
		isROCm := runtime == target.OpenCLRuntime || runtime == target.HIPRuntime
		return isROCm && t.OS == triples.AMDHSA && cmp.Or(i.printsFor(), runtime) == runtime
	}
	return false
}

// printsFor is "" for a code object that prints nothing, or that is not built yet.
func (i Image) printsFor() target.Runtime {
	program, err := inspect.Read(i.Data)
	if err != nil {
		return ""
	}
	return program.Runtime
}

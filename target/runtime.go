package target

// A Runtime is the library with which a host loads an artifact.
type Runtime string

// The runtimes. OpenCL's and HIP's load the same AMD code objects, but differ in how a kernel prints.
const (
	OpenCLRuntime Runtime = "opencl"
	CUDARuntime   Runtime = "cuda"
	HIPRuntime    Runtime = "hip"
	VulkanRuntime Runtime = "vulkan"
)

// Runtimes lists them all.
func Runtimes() []Runtime { return []Runtime{OpenCLRuntime, CUDARuntime, HIPRuntime, VulkanRuntime} }

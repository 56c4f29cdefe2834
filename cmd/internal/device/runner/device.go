package runner

import (
	"cmp"
	"strings"

	"github.com/tricc/tricc/triples"
)

// A Device is what a runtime tells of one.
type Device struct {
	Name string `json:"name,omitempty"`
	Kind Kind   `json:"kind,omitempty"`
	// Processor is that of an AMD or NVIDIA GPU: "gfx90a:sramecc+:xnack-", "sm_86".
	Processor string `json:"processor,omitempty"`
	// Driver names the software, and its release.
	Driver string `json:"driver,omitempty"`
	// Takes has the targets whose code it loads, the one to build for first. Older code may do as well.
	Takes []Target `json:"takes,omitempty"`
	// MaxGroupSize limits the work-items of a work-group.
	MaxGroupSize int `json:"max_group_size,omitempty"`
	// Features are the optional parts of OpenCL C that it has, by the names of their extensions or macros.
	// Vulkan's devices give that API's names instead, and others do not tell.
	Features []string `json:"features,omitempty"`
	// Problem says why it cannot be used.
	Problem string `json:"problem,omitempty"`
}

// A Kind is a class of devices.
type Kind string

// The kinds, from the most to the least preferred.
const (
	GPU           Kind = "gpu"
	IntegratedGPU Kind = "integrated gpu"
	Accelerator   Kind = "accelerator"
	CPU           Kind = "cpu"
	Simulator     Kind = "simulator"
)

// A Target is a kind of code. With no processor, it stands for any that the triple has.
type Target struct {
	Triple    triples.Triple `json:"triple"`
	Processor string         `json:"processor,omitempty"`
}

// String gives the processor, or else the triple at its shortest.
func (t Target) String() string {
	if t.Triple.OS == triples.Vulkan && t.Triple.Arch == triples.SPIRV {
		return "vulkan" + t.Triple.OSVersion.String()
	}
	return cmp.Or(t.Processor, strings.TrimSuffix(t.Triple.String(), "-unknown-unknown"))
}

// AMD is the target of ROCm's runtimes.
func AMD(processor string) Target {
	return Target{triples.Triple{Arch: triples.AMDGCN, Vendor: triples.AMD, OS: triples.AMDHSA}, processor}
}

// NVIDIA is the target of one of NVIDIA's runtimes: [triples.CUDA] or [triples.NVCL].
func NVIDIA(runtime triples.OS, processor string) Target {
	return Target{triples.Triple{Arch: triples.NVPTX64, Vendor: triples.NVIDIA, OS: runtime}, processor}
}

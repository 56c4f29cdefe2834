package toolchains

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
	"github.com/tricc/tricc/triples"
)

// languageArgs returns the options that go before the user's own, and the value of -x.
func (t *Toolchain) languageArgs(s Source) (args []string, name string, err error) {
	switch s.Language {
	case target.C:
		args, err = t.freestandingArgs(s.Language)
		return args, "c", err
	case target.CPP:
		args, err = t.freestandingArgs(s.Language)
		// No runtime calls the constructors of a module's variables.
		return append(args, cxxStandard, "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-Werror=global-constructors"), "c++", err
	case target.CUDA, target.HIP:
		return t.offloadArgs(s.Language)
	}
	return t.openCLArgs(s)
}

// cxxStandard is the default of clang 16 and later.
const cxxStandard = "-std=gnu++17"

func (t *Toolchain) freestandingArgs(language target.Format) ([]string, error) {
	args := slices.Concat(t.clangArgs(), []string{"-nostdlibinc", "-ffreestanding", "-Xclang", "-fconvergent-functions"})
	switch t.Target.Family {
	case target.SPIRV:
		// Without this, a plain pointer could lead only to private memory.
		args = append(args, "-Xclang", "-fcuda-is-device", "-Wno-atomic-alignment") // which clang 19 gives for every atomic
	case target.AMDGPU, target.NVPTX:
	default:
		return nil, fmt.Errorf("%s cannot be compiled for %s; use --target=spirv64, amdgcn or nvptx64", language, t.Target)
	}
	if t.Errata.Has(errata.DeviceKernel) {
		// Package prepare finds the annotation. Only on AMD must clang know too, to pass structs as a kernel's.
		mark := `-Ddevice_kernel=annotate("device_kernel")`
		if t.Target.Family == target.AMDGPU {
			mark += ",amdgpu_kernel"
		}
		args = append(args, mark)
	}
	return args, nil
}

// offloadArgs compile the device side of CUDA or HIP. Clang is put in the mode of the GPU's vendor
// and told of no SDK, so the headers alone make the language. Its own target is the host, whose
// sizes and layouts device code shares.
func (t *Toolchain) offloadArgs(language target.Format) (args []string, name string, err error) {
	switch triple := t.Target.Triple; {
	case triple.Arch == triples.NVPTX64 && triple.OS == triples.CUDA:
		args, name = append(t.nvptxArgs(), "-nogpulib"), "cuda"
	case t.Target.Family == target.AMDGPU && triple.OS == triples.AMDHSA:
		// Clang wraps <new> and <complex> for device code only if it knows of a release after 3.5.
		args, name = append(t.amdgpuArgs(), "--no-gpu-bundle-output", "--hip-version=5.0"), "hip"
	default:
		return nil, "", fmt.Errorf("%s cannot be compiled for %s, only for nvptx64-nvidia-cuda and amdgcn-amd-amdhsa; name a processor, as in -march=sm_80 or -mcpu=gfx90a", language, t.Target)
	}
	return slices.Concat(t.hostArgs(), args, []string{
		"--offload-arch=" + t.Target.TargetID(), "--cuda-device-only", "-nogpuinc", cxxStandard,
		// The id is a hash of the command line, and would be in the names of symbols.
		"-fuse-cuid=none",
	}), name, nil
}

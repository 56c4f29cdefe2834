package bundle

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
)

func TestSelect(t *testing.T) {
	// Each answer is device=image, and must not depend on the order of the images.
	for held, answers := range map[string]string{
		"spirv64 gfx90a gfx11-generic gfx1100 sm_80": "gfx90a=gfx90a gfx90a:sramecc+:xnack-=gfx90a gfx1100=gfx1100 gfx1151=gfx11-generic " +
			"gfx11-generic=gfx11-generic gfx1170=spirv64 gfx11000=spirv64 gfx908=spirv64 sm_80=sm_80 sm_75=spirv64 sm_130=sm_80 " +
			"pocl=spirv64 =spirv64 spirv64=spirv64 spirv64-unknown-unknown=spirv64 spirv64v1.2=spirv64 spirv32= spir64= spirv64v1.2-unknown-vulkan=",
		"gfx90a:xnack+ gfx90a:xnack-": "gfx90a= gfx90a:sramecc+= gfx90a:sramecc+:xnack-=gfx90a:xnack- gfx90a:xnack+:sramecc-=gfx90a:xnack+",
		"gfx90a gfx90a:xnack+ gfx90a:sramecc-:xnack+": "gfx90a=gfx90a gfx90a:sramecc-:xnack-=gfx90a " +
			"gfx90a:sramecc+:xnack+=gfx90a:xnack+ gfx90a:sramecc-:xnack+=gfx90a:sramecc-:xnack+",
		"gfx9-generic:xnack- gfx906:xnack+ gfx9-4-generic": "gfx906:sramecc+:xnack-=gfx9-generic:xnack- gfx906:xnack+=gfx906:xnack+ " +
			"gfx900:xnack+= gfx908:xnack-= gfx90a:xnack-= gfx950=gfx9-4-generic",
		"fiji gfx900:future+":                 "gfx803=fiji gfx900=",
		"spirv64-amd-amdhsa spirv64 gfx900":   "gfx900=gfx900 gfx906=spirv64-amd-amdhsa sm_80=spirv64",
		"sm_70 sm_80.cubin sm_86 sm_86.cubin": "sm_61= sm_75=sm_70 sm_80=sm_80.cubin sm_86=sm_86.cubin sm_87=sm_86 sm_89=sm_86.cubin sm_90=sm_86 gfx90a=",
		"sm_80.cubin sm_86":                   "sm_86=sm_86 sm_89=sm_80.cubin",
		"sm_87.cubin sm_100.cubin":            "sm_87=sm_87.cubin sm_89= sm_101= sm_103=sm_100.cubin sm_110=",
		"sm_80 sm_90a sm_100f":                "sm_90=sm_90a sm_90a=sm_90a sm_100=sm_100f sm_101=sm_80 sm_103=sm_100f sm_120=sm_80",
		"sm_90 sm_90a":                        "sm_90=sm_90 sm_90a=sm_90a sm_100=sm_90",
		"sm_120a.cubin sm_120f.cubin":         "sm_120=sm_120a.cubin sm_121=sm_120f.cubin sm_130=",
		"spirv64v1.2 spirv64v1.5 spirv32 spir64 spirv64-unknown-vulkan": "pocl=spirv64v1.2 spirv64=spirv64v1.2 spirv64v1.0= " +
			"spirv64v1.4=spirv64v1.2 spirv64v1.6=spirv64v1.5 spirv32=spirv32 spir64=spir64 spir= spirv64-unknown-vulkan=spirv64-unknown-vulkan",
		"spirv32 spir64 spirv64-unknown-vulkan spirv64-intel-unknown": "gfx90a= pocl= spirv64=",
		"spirv64 spirv-unknown-vulkan1.1-compute spirv-unknown-vulkan1.3-compute": "vulkan1.0= vulkan=spirv-unknown-vulkan1.1-compute pocl=spirv64 " +
			"vulkan1.2=spirv-unknown-vulkan1.1-compute vulkan1.3.239=spirv-unknown-vulkan1.3-compute vulkan1.4=spirv-unknown-vulkan1.3-compute",
		"spirv64": "vulkan= vulkan1.3=",
		"spirv64-unknown-vulkan1.2 spirv32-unknown-vulkan1.2 spirv32-unknown-vulkan1.3 spirv64-unknown-vulkan1.3": "vulkan1.2=spirv32-unknown-vulkan1.2 " +
			"vulkan1.4=spirv64-unknown-vulkan1.3",
		"": "gfx90a= =",
	} {
		names := strings.Fields(held)
		for range 2 {
			slices.Reverse(names)
			for answer := range strings.FieldsSeq(answers) {
				device, want, _ := strings.Cut(answer, "=")
				got := ""
				if i := Select(images(strings.Join(names, " ")), device); i != None {
					got = names[i]
				}
				if got != want {
					t.Errorf("of %q, device %q gets %q, want %q", names, device, got, want)
				}
			}
		}
	}
}

func TestSelectFor(t *testing.T) {
	// Each image is triple/name, or a name; each answer is runtime/device=image.
	for held, answers := range map[string]string{
		"spirv64 gfx90a:xnack- sm_80 spirv-unknown-vulkan1.1-compute": "cuda/sm_86=sm_80 cuda/sm_75= cuda/spirv64= cuda/gfx90a:xnack-= " +
			"hip/gfx90a:sramecc+:xnack-=gfx90a:xnack- hip/gfx90a:sramecc+:xnack+= hip/gfx1100= hip/sm_80= hip/spirv64= " +
			"opencl/gfx90a:sramecc+:xnack-=gfx90a:xnack- opencl/gfx1100= opencl/sm_80= opencl/pocl= opencl/spirv64v1.2=spirv64 opencl/spirv32= " +
			"opencl/vulkan1.3= vulkan/vulkan1.3=spirv-unknown-vulkan1.1-compute vulkan/vulkan1.0= vulkan/spirv64= vulkan/gfx90a:xnack-= metal/spirv64=",
		"nvptx64-nvidia-nvcl/sm_86 sm_70":                         "cuda/sm_86=sm_70 opencl/sm_89=nvptx64-nvidia-nvcl/sm_86 opencl/sm_80=",
		"nvptx64-nvidia-nvcl/sm_80 sm_80 sm_80.cubin":             "cuda/sm_80=sm_80.cubin cuda/sm_90=sm_80 opencl/sm_80=nvptx64-nvidia-nvcl/sm_80",
		"nvptx64-nvidia-nvcl/sm_80.cubin nvptx-nvidia-cuda/sm_80": "cuda/sm_80= opencl/sm_80=",
		"amdgcn-mesa-mesa3d/gfx900 gfx9-generic":                  "hip/gfx900=gfx9-generic opencl/gfx900=gfx9-generic",
		"spirv64-amd-amdhsa spirv64-unknown-vulkan spir64":        "hip/gfx900= opencl/gfx900= opencl/spirv64= opencl/spirv64-unknown-vulkan= opencl/spir64=spir64",
	} {
		names := strings.Fields(held)
		for range 2 {
			slices.Reverse(names)
			var all []Image
			for _, name := range names {
				if triple, processor, ok := strings.Cut(name, "/"); ok {
					all = append(all, image(processor))
					all[len(all)-1].Triple = readTriple(triple)
				} else {
					all = append(all, image(name))
				}
			}
			for answer := range strings.FieldsSeq(answers) {
				question, want, _ := strings.Cut(answer, "=")
				runtime, device, _ := strings.Cut(question, "/")
				got := ""
				if i := SelectFor(all, target.Runtime(runtime), device); i != None {
					got = names[i]
				}
				if got != want {
					t.Errorf("of %q, %s gets %q, want %q", names, question, got, want)
				}
			}
		}
	}
}

func TestEveryProcessorGetsItsOwnImage(t *testing.T) {
	var all []Image
	for _, p := range append(target.Processors(target.AMDGPU), target.Processors(target.NVPTX)...) {
		all = append(all, image(p.Name))
		if p.Generic && !slices.ContainsFunc(amdFamilies[:], func(f struct{ generic, members string }) bool { return f.generic == p.Name }) {
			t.Errorf("%s has no members", p.Name)
		}
	}
	for i, image := range all {
		if got := Select(all, image.Processor); got != i {
			t.Errorf("%s gets image %d, want %d", image.Processor, got, i)
		}
	}
	for _, family := range amdFamilies {
		for name := range strings.FieldsSeq(family.generic + " " + family.members) {
			if _, err := target.TripleFor(name); err != nil {
				t.Error(err)
			}
		}
	}
}

// A driver compiles PTX for its device as ptxas does, and so refuses the same.
func TestPTXLoadsWherePtxasTakesIt(t *testing.T) {
	ptxas := filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin/ptxas")
	f := newFolder(t)
	f.run(ptxas, "--version")
	for built := range strings.FieldsSeq("sm_86 sm_90a sm_100 sm_100f sm_101f sm_103f sm_120a sm_120f") {
		input := filepath.Join(f.path, f.put("k.ptx", []byte(".version 8.8\n.target "+built+"\n.address_size 64\n")))
		for device := range strings.FieldsSeq("sm_80 sm_87 sm_90a sm_100a sm_101a sm_103a sm_120a sm_121a") {
			takes := exec.CommandContext(t.Context(), ptxas, "-arch", device, input, "-o", input+".cubin").Run() == nil
			if selected := Select(images(built), strings.TrimSuffix(device, "a")) != None; selected != takes {
				t.Errorf("PTX for %s on %s: selected is %t, but ptxas says %t", built, device, selected, takes)
			}
		}
	}
}

package libs_test

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

// A build is what the built-in rules are applied to: "amdgcn gfx90a" and a compiler.
type build struct {
	target   string
	clang    int
	settings toolchains.Settings
}

// toolchain installs the build's compiler as Debian does, and resolves the built-in profile for it.
func (tr tree) toolchain(b build) *toolchains.Toolchain {
	tr.t.Helper()
	must := func(err error) {
		tr.t.Helper()
		if err != nil {
			tr.t.Fatal(err)
		}
	}
	catalog, err := toolchains.Load()
	must(err)
	triple, processor, _ := strings.Cut(b.target, " ")
	resolution, err := catalog.Resolve(triple)
	must(err)
	profile, err := catalog.Match(resolution.Triple)
	must(err)
	resolved, err := target.Resolve(target.Query{Triple: resolution.Triple, Processor: processor})
	must(err)

	tr.write("usr/lib/llvm-N/bin/clang", "")
	b.settings.Clang = tr.path("usr/lib/llvm-N/bin/clang")
	machine := toolchains.Machine{
		Sysroot: tr.root,
		Getenv:  func(string) string { return "" },
		Ask: func(_ context.Context, _ string, args ...string) (string, error) {
			if args[0] == "-print-resource-dir" {
				return tr.path(resourceDir), nil
			}
			return fmt.Sprintf("clang version %d.1.0", b.clang), nil
		},
	}
	for toolchain, err := range catalog.Toolchains(tr.t.Context(), machine, resolved, profile, b.settings) {
		must(err)
		return toolchain
	}
	tr.t.Fatal("no toolchain")
	return nil
}

const resourceDir = "usr/lib/llvm-N/lib/clang/N"

func (tr tree) chosen(b build) []string {
	tr.t.Helper()
	toolchain := tr.toolchain(b)
	if toolchain.LibrariesErr != nil {
		tr.t.Fatal(toolchain.LibrariesErr)
	}
	return tr.names(toolchain.Libraries.Files)
}

func TestLibclcLayouts(t *testing.T) {
	// Names are in the order of preference. Each is installed in turn, from the last.
	for _, c := range []struct{ target, before, names, after string }{
		{"amdgcn gfx90a", "[amdgcn-builtins]", `amdgcn-amd-amdhsa-llvm/gfx90a/libclc.bc amdgcn-amd-amdhsa-llvm/libclc.bc
			amdgpu-amd-amdhsa-llvm/libclc.bc amdgcn-amd-amdhsa/gfx90a/libclc.bc amdgcn-amd-amdhsa/libclc.bc
			amdgcn-amd-amdhsa.bc amdgcn--amdhsa.bc`, ""},
		{"amdgcn-mesa-mesa3d gfx1201", "", `amdgcn-mesa-mesa3d/gfx1201/libclc.bc amdgcn-mesa-mesa3d/libclc.bc
			gfx1201-amdgcn-mesa-mesa3d.bc tahiti-amdgcn-mesa-mesa3d.bc`, ""},
		{"nvptx64 sm_80", "[nvptx-cuda-math] [nvptx-builtins]", "nvptx64-nvidia-cuda/libclc.bc nvptx64--nvidiacl/libclc.bc nvptx64--nvidiacl.bc", "[nvptx-libdevice]"},
		{"nvptx64--nvidiacl sm_80", "[nvptx-cuda-math] [nvptx-builtins]", "nvptx64-unknown-nvidiacl/libclc.bc nvptx64--nvidiacl.bc", "[nvptx-libdevice]"},
		{"nvptx-nvidia-cuda sm_50", "[nvptx-cuda-math] [nvptx-builtins]", "nvptx--nvidiacl.bc", "[nvptx-libdevice]"},
		{"spirv64", "", "spirv64-unknown-unknown/libclc.spv spirv64-mesa-mesa3d/libclc.spv spirv64-mesa3d-.spv", ""},
		{"spirv64v1.2", "", "spirv64-unknown-unknown/libclc.spv", ""},
		{"spirv-mesa3d-", "", "spirv32-unknown-unknown/libclc.spv spirv-mesa-mesa3d/libclc.spv spirv-mesa3d-.spv", ""},
		{"clspv64--", "[vulkan-builtins]", "spirv64-unknown-vulkan/libclc.bc clspv64--.bc", ""},
		{"spirv32-unknown-vulkan1.3", "[vulkan-builtins]", "spirv32-unknown-vulkan/libclc.bc clspv--.bc", ""},
	} {
		for _, folder := range []string{"usr/lib/clc", "usr/share/clc", "usr/lib64/clc", "usr/local/share/clc", resourceDir + "/lib/libclc", resourceDir + "/lib"} {
			t.Run(c.target+" in "+folder, func(t *testing.T) {
				tr := newTree(t)
				// These suit none of the targets, however alike their names.
				tr.install(22, folder+"/nvptx64--.bc", folder+"/nvptx--.bc", folder+"/gfx90a-amdgcn--.bc", folder+"/cedar-r600--.bc")
				for _, name := range slices.Backward(strings.Fields(c.names)) {
					file := path.Join(folder, name)
					tr.install(22, file)
					wantEqual(t, "files", tr.chosen(build{target: c.target, clang: 22}), strings.Fields(c.before+" "+file+" "+c.after))
				}
			})
		}
	}
}

func TestLibclcIsFoundThroughPkgConfig(t *testing.T) {
	tr := newTree(t)
	tr.install(22, "srv/clc/amdgcn--amdhsa.bc")
	tr.write("usr/share/pkgconfig/libclc.pc", "libexecdir="+tr.path("srv/clc"))
	wantEqual(t, "files", tr.chosen(build{target: "amdgcn gfx90a", clang: 22}), []string{"[amdgcn-builtins]", "srv/clc/amdgcn--amdhsa.bc"})
}

func TestLibclcMustSuitTheCompiler(t *testing.T) {
	tr := newTree(t)
	old := build{target: "nvptx64 sm_80", clang: 19}
	tr.install(22, "usr/local/lib/clc/nvptx64--nvidiacl.bc")
	tr.install(19, "usr/lib/clc/nvptx64--.bc")
	tr.wantError(tr.toolchain(old).LibrariesErr, "nvptx64-nvidia-cuda (sm_80) with clang 19.1.0: found no usable libclc-nvptx\n",
		"usr/local/lib/clc has nvptx64--nvidiacl.bc, but LLVM 22 wrote it", "sudo apt install libclc-19")
	tr.install(15, "usr/lib/clc/nvptx64--nvidiacl.bc")
	wantEqual(t, "libclc", tr.chosen(old)[2], "usr/lib/clc/nvptx64--nvidiacl.bc")
}

func TestRuntimesSupplyTheSPIRVLibrary(t *testing.T) {
	tr := newTree(t)
	spirv := build{target: "spirv64", clang: 22}
	wantEqual(t, "files with no libclc", tr.chosen(spirv), nil)
	tr.write("usr/lib/clc/spirv64-mesa3d-.spv", "not bitcode")
	if files := tr.toolchain(spirv).Libraries.Files; len(files) != 1 || files[0].Linked {
		t.Errorf("got %+v, want one file that is not linked", files)
	}
}

func TestLibdeviceLayouts(t *testing.T) {
	const libclc = "usr/lib/clc/nvptx64--nvidiacl.bc"
	tr := newTree(t)
	tr.install(22, libclc)
	nvidia := build{target: "nvptx64 sm_80", clang: 22}
	for _, folder := range []string{"usr/lib/nvidia-cuda-toolkit/libdevice", "usr/lib/cuda/nvvm/libdevice", "usr/local/cuda/nvvm/libdevice"} {
		tr.install(7, folder+"/libdevice.10.bc")
		wantEqual(t, "files", tr.chosen(nvidia), []string{"[nvptx-builtins]", libclc, folder + "/libdevice.10.bc"})
	}

	nvidia.settings.CUDAPath = tr.path("conda")
	tr.wantError(tr.toolchain(nvidia).LibrariesErr, "libdevice: not in conda/nvvm/libdevice\n", "leave out --cuda-path")
	tr.install(7, "conda/nvvm/libdevice/libdevice.10.bc")
	wantEqual(t, "libdevice", tr.chosen(nvidia)[2], "conda/nvvm/libdevice/libdevice.10.bc")

	nvidia.settings.LibrarySet = "libclc"
	wantEqual(t, "libdevice when the other set is asked for", tr.chosen(nvidia)[3], "[nvptx-libdevice]")
}

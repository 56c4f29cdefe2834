package libs_test

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/toolchains"
)

// A rocm is a release of AMD's device libraries. Its lists hold the parts of names that vary.
type rocm struct {
	llvm                     int
	switches, isas, versions string
}

const allSwitches = "daz_opt unsafe_math finite_only correctly_rounded_sqrt wavefrontsize64"

func rocm5() rocm { return rocm{15, allSwitches, "803 90a 1030", "400 500"} }
func rocm6() rocm { return rocm{19, allSwitches, "803 90a 1030 1201 11-generic", "400 500 600"} }

func (tr tree) installROCm(folder string, r rocm) {
	names := []string{"opencl", "ocml", "ockl", "hip"}
	for name := range strings.FieldsSeq(r.switches) {
		names = append(names, "oclc_"+name+"_on", "oclc_"+name+"_off")
	}
	for isa := range strings.FieldsSeq(r.isas) {
		names = append(names, "oclc_isa_version_"+isa)
	}
	for version := range strings.FieldsSeq(r.versions) {
		names = append(names, "oclc_abi_version_"+version)
	}
	for _, name := range names {
		tr.install(r.llvm, path.Join(folder, name+".bc"))
	}
}

// controls lists the chosen control libraries, without the switches that are off.
func (tr tree) controls(b build) string {
	var names []string
	for _, file := range tr.chosen(b) {
		if name, ok := strings.CutPrefix(path.Base(file), "oclc_"); ok && !strings.HasSuffix(name, "_off.bc") {
			names = append(names, strings.TrimSuffix(name, ".bc"))
		}
	}
	return strings.Join(names, " ")
}

func TestROCmLinkOrder(t *testing.T) {
	tr := newTree(t)
	tr.installROCm("opt/rocm/amdgcn/bitcode", rocm5())
	tr.install(22, "usr/lib/clc/amdgcn-amd-amdhsa.bc")
	var names []string
	for _, file := range tr.toolchain(build{target: "amdgcn gfx90a:xnack+", clang: 22}).Libraries.Files {
		names = append(names, cmp.Or(file.Supplement, filepath.Base(file.Path)))
	}
	wantEqual(t, "files", names, strings.Fields(`amdgcn-rocm opencl.bc ocml.bc ockl.bc oclc_daz_opt_off.bc oclc_unsafe_math_off.bc oclc_finite_only_off.bc
		oclc_correctly_rounded_sqrt_off.bc oclc_wavefrontsize64_on.bc oclc_isa_version_90a.bc oclc_abi_version_400.bc`))
}

func TestROCmControlLibraries(t *testing.T) {
	type settings = toolchains.Settings
	for _, c := range []struct {
		release rocm
		build
		want string
	}{
		{rocm6(), build{"amdgcn gfx1030", 22, settings{}}, "isa_version_1030 abi_version_500"},
		{rocm6(), build{"amdgcn gfx1030", 19, settings{}}, "isa_version_1030 abi_version_500"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{}}, "isa_version_1030 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 15, settings{}}, "isa_version_1030 abi_version_400"},
		{rocm6(), build{"amdgcn gfx1030", 22, settings{CodeObjectVersion: 4}}, "isa_version_1030 abi_version_400"},
		{rocm6(), build{"amdgcn gfx11-generic", 19, settings{}}, "isa_version_11-generic abi_version_600"},
		{rocm5(), build{"amdgcn fiji", 22, settings{}}, "daz_opt_on wavefrontsize64_on isa_version_803 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{WaveSize: 64}}, "wavefrontsize64_on isa_version_1030 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{DenormalsAreZero: true}}, "daz_opt_on isa_version_1030 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{UnsafeMath: true}}, "unsafe_math_on isa_version_1030 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{FiniteOnly: true}}, "finite_only_on isa_version_1030 abi_version_400"},
		{rocm5(), build{"amdgcn gfx1030", 22, settings{ExactSqrt: true}}, "correctly_rounded_sqrt_on isa_version_1030 abi_version_400"},
		// Later releases do without some of the switches.
		{rocm{22, "finite_only", "1030", "600"}, build{"amdgcn gfx1030", 22, settings{DenormalsAreZero: true, ExactSqrt: true}}, "isa_version_1030 abi_version_600"},
	} {
		t.Run(c.want, func(t *testing.T) {
			tr := newTree(t)
			tr.installROCm("opt/rocm/amdgcn/bitcode", c.release)
			wantEqual(t, "control libraries", tr.controls(c.build), c.want)
			// The code must be written in the version that the libraries were chosen for.
			wantEqual(t, "code object version", tr.toolchain(c.build).CodeObjectVersion(), int(c.want[len(c.want)-3]-'0'))
		})
	}
}

func (tr tree) rocmFolder(b build) string {
	tr.t.Helper()
	for _, file := range tr.chosen(b) {
		if path.Base(file) == "ocml.bc" {
			return path.Dir(file)
		}
	}
	return ""
}

func TestROCmLayouts(t *testing.T) {
	tr := newTree(t)
	tr.install(22, "usr/lib/clc/amdgcn-amd-amdhsa.bc")
	amd := build{target: "amdgcn gfx90a", clang: 22}
	multiarch := tr.toolchain(amd).Libraries.Facts[libs.Multiarch][0]
	// Each is preferred to those before it.
	for _, prefix := range []string{
		"usr/lib/llvm-9/lib/clang/9.0.1", "usr/lib/llvm-17/lib/clang/17", "usr/lib/llvm-21/lib/clang/21", "usr/lib/clang/17",
		"usr/lib64/rocm/llvm/lib/clang/18", "usr/lib64/rocm/llvm/lib/clang/19/lib",
		"usr/lib/" + multiarch, "usr/lib64", "usr/lib", "usr", "usr/local", "opt/rocm-6.9.0", "opt/rocm-6.10.0",
		"opt/rocm/lib/llvm/lib/clang/20/lib", "opt/rocm/lib/llvm", "opt/rocm",
		resourceDir + "/lib", resourceDir,
	} {
		tr.installROCm(prefix+"/amdgcn/bitcode", rocm{19, "", "90a", "500"})
		wantEqual(t, "folder", tr.rocmFolder(amd), prefix+"/amdgcn/bitcode")
	}

	amd.settings.ROCmPath = tr.path("conda")
	tr.wantError(tr.toolchain(amd).LibrariesErr, "found no usable rocm-device-libs\n", "not in conda/amdgcn/bitcode, conda/lib/amdgcn/bitcode, ")
	tr.installROCm("conda/lib/llvm/amdgcn/bitcode", rocm6())
	wantEqual(t, "folder of TheRock", tr.rocmFolder(amd), "conda/lib/llvm/amdgcn/bitcode")
	tr.installROCm("conda/lib/amdgcn/bitcode", rocm6())
	wantEqual(t, "folder under --rocm-path", tr.rocmFolder(amd), "conda/lib/amdgcn/bitcode")

	amd.settings.ROCmLibraryPath = tr.path("flat")
	tr.installROCm("flat", rocm6())
	wantEqual(t, "folder of --rocm-device-lib-path", tr.rocmFolder(amd), "flat")
}

func TestUnsuitableROCmIsExplainedAndPassedOver(t *testing.T) {
	for want, c := range map[string]struct {
		release rocm
		build
	}{
		"does not cover gfx1201, only gfx1030, gfx803, gfx90a":             {rocm5(), build{target: "amdgcn gfx1201", clang: 22}},
		"does not cover code object version 6, only code object version 4": {rocm5(), build{"amdgcn gfx90a", 22, toolchains.Settings{CodeObjectVersion: 6}}},
		"has opencl.bc, but LLVM 19 wrote it":                              {rocm6(), build{target: "amdgcn gfx90a", clang: 15}},
	} {
		tr := newTree(t)
		tr.installROCm("opt/rocm/amdgcn/bitcode", c.release)
		tr.wantError(tr.toolchain(c.build).LibrariesErr, "opt/rocm/amdgcn/bitcode "+want, "apt install libclc-")
		tr.install(15, "usr/lib/clc/amdgcn--amdhsa.bc")
		wantEqual(t, "files", tr.chosen(c.build), []string{"[amdgcn-builtins]", "usr/lib/clc/amdgcn--amdhsa.bc"})
	}
}

func TestAdviceSuitsTheDistribution(t *testing.T) {
	for release, want := range map[string]string{
		"ID=debian\n": "sudo apt install 'rocm-device-libs*'",
		"ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n":      "sudo apt install 'rocm-device-libs*'",
		"ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n": "sudo dnf install rocm-device-libs",
		"ID=arch\n":  "sudo pacman -S rocm-device-libs",
		"ID=nixos\n": "install ROCm's device libraries",
	} {
		tr := newTree(t)
		tr.write("etc/os-release", release)
		tr.wantError(tr.toolchain(build{target: "amdgcn gfx90a", clang: 22}).LibrariesErr, "to get rocm-device-libs: "+want)
	}
}

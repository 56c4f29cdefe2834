package toolchains

import (
	"os"
	"strings"
	"testing"
)

// compilers lists each compiler in the order of preference, or the first line of what is wrong with it.
func (m *fakeMachine) compilers(r request) []string {
	var list []string
	r.each(m.t, m.machine(), func(tc *Toolchain, err error) bool {
		if err != nil {
			line, _, _ := strings.Cut(err.Error(), "\n")
			list = append(list, m.relative(line))
		} else {
			list = append(list, m.relative(tc.Compiler.Path))
		}
		return true
	})
	return list
}

func TestNewestCompilerInAFolderComesFirst(t *testing.T) {
	m := newMachine(t)
	m.debian(15)
	m.debian(22)
	m.debian(19)
	m.link("usr/bin/clang", "usr/lib/llvm-15/bin/clang")
	m.clang("usr/bin/clang-23", "usr", 23)
	must(t, os.Chmod(m.path("usr/bin/clang-23"), 0o644))
	m.mkdir("usr/bin/clang-24")

	m.toolchain(request{target: "spirv64"})
	if m.asked["usr/bin/clang-19"] {
		t.Error("a compiler was probed before it was needed")
	}
	wantEqual(t, "compilers", m.compilers(request{target: "spirv64"}), []string{"usr/bin/clang-22", "usr/bin/clang-19", "usr/bin/clang-15"})

	must(t, os.Remove(m.path("usr/bin/clang")))
	m.clang("usr/bin/clang", "usr", 23)
	wantEqual(t, "compilers", m.compilers(request{target: "spirv64"}), []string{"usr/bin/clang", "usr/bin/clang-22", "usr/bin/clang-19", "usr/bin/clang-15"})
}

func TestTestedReleasesComeFirst(t *testing.T) {
	m := newMachine(t)
	m.roots = []string{"root"}
	m.clang("root/bin/clang", "root", 21)
	m.debian(24)
	m.debian(19)
	wantEqual(t, "compilers", m.compilers(request{target: "spirv64"}), []string{"usr/bin/clang-19", "root/bin/clang", "usr/bin/clang-24"})
}

func TestOrderOfFolders(t *testing.T) {
	m := newMachine(t)
	m.roots = []string{"missing", "root1", "root2"}
	m.set("CONDA_PREFIX", "conda")
	m.set("ROCM_PATH", "rocm")
	m.set("CUDA_HOME", "cuda")
	var want []string
	for _, prefix := range []string{
		"root1", "root2/llvm", "conda", "usr/local", "usr", "rocm/lib/llvm", "cuda", "opt/rocm-6.9.0/llvm", "opt/rocm-6.10.0/llvm", "opt/rocm-6.2.0/llvm",
	} {
		m.clang(prefix+"/bin/clang", prefix, 19)
		want = append(want, strings.Replace(prefix, "rocm-6.9.0", "rocm", 1)+"/bin/clang")
	}
	m.link("opt/rocm", "opt/rocm-6.9.0")
	wantEqual(t, "compilers", m.compilers(request{target: "spirv64"}), want)
}

func TestCheckoutCannotSupplyACompilerThroughPATH(t *testing.T) {
	m := newMachine(t)
	m.clang("checkout/clang", "checkout", 22)
	m.clang("checkout/bin/clang", "checkout", 22)
	t.Chdir(m.path("checkout"))
	m.env["PATH"] = ":.:bin"
	_, err := m.first(request{target: "spirv64"})
	m.wantError(err, "found no clang", "PATH names none", "sudo apt install clang-22", "TRICC_CLANG")
	wantEqual(t, "programs run", m.asked, nil)
}

func TestUnusableCompilersAreExplained(t *testing.T) {
	m := newMachine(t)
	m.program("usr/local/bin/clang-23", "")
	m.program("usr/local/bin/clang", "gcc (Debian) 12.2.0")
	m.debian(22)
	m.debian(19)
	m.clang("usr/bin/clang", "usr", 14)
	const broken, other, old = "usr/local/bin/clang-23 does not work as a compiler: exit status 127",
		"usr/local/bin/clang is not clang, to judge by its --version; set TRICC_CLANG to one that is",
		"usr/bin/clang is clang 14.1.0, and tricc needs 15 or later"

	wantEqual(t, "for a new processor", m.compilers(request{target: "amdgcn gfx950"}),
		[]string{broken, "usr/bin/clang-22", "gfx950 needs clang 20 or later, and usr/bin/clang-19 is 19.1.0", other, old})
	wantEqual(t, "for a withdrawn processor", m.compilers(request{target: "amdgcn gfx940"}),
		[]string{broken, "gfx940 was withdrawn after clang 20, and usr/bin/clang-22 is 22.1.0", "usr/bin/clang-19", other, old})
}

func TestChosenCompilerIsTheOnlyOne(t *testing.T) {
	m := newMachine(t)
	m.debian(22)
	m.debian(19)
	m.clang("mine/cc", "mine", 21)
	const inProfile = "profile.spirv64.tools.clang = 'clang-19'"
	for want, r := range map[string]request{
		"usr/bin/clang-19": {"spirv64", Settings{}, inProfile},
		"mine/cc":          {"spirv64", Settings{Clang: m.path("mine/cc")}, inProfile},
		"found no clang-20, which is set as clang":   {"spirv64", Settings{Clang: "clang-20"}, ""},
		"found no mine/clang, which is set as clang": {"spirv64", Settings{Clang: m.path("mine/clang")}, ""},
	} {
		wantEqual(t, "compilers", m.compilers(r), []string{want})
	}
}

func TestOrderOfLibraryPrefixes(t *testing.T) {
	m := newMachine(t)
	m.roots = []string{"root", "missing"}
	m.set("CONDA_PREFIX", "conda")
	m.set("ROCM_PATH", "rocm")
	m.set("CUDA_PATH", "cuda")
	m.set("CUDA_HOME", "cuda")
	m.debian(22)
	m.program("toolkit/bin/ptxas", "release 12.9")
	m.link("usr/bin/ptxas", "toolkit/bin/ptxas")
	want := []string{
		"root", "conda", "usr/lib/llvm-22/lib/clang/22", "usr/lib/llvm-22", "toolkit", "rocm", "cuda",
		"opt/rocm", "opt/rocm-6.10", "opt/rocm-6.9", "usr/local/cuda", "usr/lib/cuda", "usr/local", "usr",
	}
	m.mkdir(want...)
	wantEqual(t, "prefixes", m.prefixes(request{target: "spirv64"}), want)
}

func (m *fakeMachine) prefixes(r request) []string {
	var prefixes []string
	for _, prefix := range m.toolchain(r).Prefixes {
		prefixes = append(prefixes, m.relative(prefix))
	}
	return prefixes
}

func TestROCmCompilerBringsItsPrefix(t *testing.T) {
	for _, llvm := range []string{"sdk/llvm", "sdk/lib/llvm"} {
		m := newMachine(t)
		m.mkdir("opt/rocm")
		m.clang(llvm+"/bin/clang", llvm, 19)
		m.set("PATH", llvm+"/bin")
		wantEqual(t, "prefixes", m.prefixes(request{target: "amdgcn gfx90a"}), []string{llvm + "/lib/clang/19", llvm, "sdk", "opt/rocm"})
	}
}

func TestSettingsThatCannotBeMet(t *testing.T) {
	m := newMachine(t)
	m.debian(15)
	_, err := m.first(request{target: "amdgcn gfx90a", Settings: Settings{LibrarySet: "rcom"}})
	m.wantError(err, `profile amdgcn has no device libraries named "rcom"`, `did you mean "rocm"?`)
	_, err = m.first(request{target: "amdgcn gfx90a", Settings: Settings{CodeObjectVersion: 6}})
	m.wantError(err, "clang 15.1.0 cannot write code object version 6 for gfx90a, only [4 5]")
}

func TestToolchainWithoutLibraries(t *testing.T) {
	m := newMachine(t)
	m.debian(22)
	m.wantError(m.toolchain(request{target: "amdgcn gfx90a"}).LibrariesErr, "found no usable rocm-device-libs or libclc-amdhsa")
	for processor, version := range map[string]int{"gfx90a": 4, "gfx942": 5, "gfx11-generic": 6} {
		tc := m.toolchain(request{target: "amdgcn " + processor, Settings: Settings{NoLibraries: true}})
		must(t, tc.LibrariesErr)
		wantEqual(t, "code object version for "+processor, tc.CodeObjectVersion(), version)
	}
}

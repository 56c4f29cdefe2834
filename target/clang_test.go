package target

import (
	"bytes"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var releases = flag.String("llvm", "15,19,22", "the LLVM releases to compare the tables with")

// An llvm is the major version of an installed release.
type llvm int

func testedReleases(t *testing.T) []llvm {
	var all []llvm
	for s := range strings.SplitSeq(*releases, ",") {
		major, err := strconv.Atoi(s)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, llvm(major))
	}
	return all
}

func newestRelease(t *testing.T) llvm { return slices.Max(testedReleases(t)) }

func (l llvm) knows(p Processor) bool {
	return p.MinLLVM <= int(l) && (p.MaxLLVM == 0 || int(l) <= p.MaxLLVM)
}

// try runs one of the release's tools and returns all that it printed.
func (l llvm) try(t *testing.T, tool, input string, args ...string) (string, error) {
	t.Helper()
	name := fmt.Sprintf("%s-%d", tool, l)
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not installed", name)
	}
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(bytes.TrimSpace(out)), err
}

func (l llvm) run(t *testing.T, tool, input string, args ...string) string {
	t.Helper()
	out, err := l.try(t, tool, input, args...)
	if err != nil {
		t.Fatalf("%s-%d %v: %v\n%s", tool, l, args, err, out)
	}
	return out
}

func openCL(triple string, more ...string) []string {
	return append([]string{"--target=" + triple, "-nogpulib", "-cl-no-stdinc", "-O0", "-S", "-o", "-", "-x", "cl", "-"}, more...)
}

// capture returns the first group of the first match.
func capture(t *testing.T, pattern, text string) string {
	t.Helper()
	m := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return m[1]
}

// clangProcessors returns the names that the front end accepts for a triple.
func (l llvm) clangProcessors(t *testing.T, triple string) []string {
	t.Helper()
	out, _ := l.try(t, "clang", "", "-cc1", "-triple", triple, "-target-cpu", "none", "-")
	return strings.Split(capture(t, `valid target CPU values are: (.*)`, out), ", ")
}

func TestProcessorListsAgreeWithClang(t *testing.T) {
	for _, l := range testedReleases(t) {
		t.Run(fmt.Sprint(l), func(t *testing.T) {
			t.Parallel()
			// For NVIDIA, clang lists AMD's names too.
			nvidia := slices.DeleteFunc(l.clangProcessors(t, "nvptx64"), func(n string) bool { return !strings.HasPrefix(n, realPrefix) })
			want := append(l.clangProcessors(t, "amdgcn"), nvidia...)
			got := slices.DeleteFunc(append(processorNames(AMDGPU), processorNames(NVPTX)...), func(name string) bool {
				p, _ := findProcessor(name)
				return !l.knows(p) || strings.HasPrefix(name, virtualPrefix)
			})
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-clang +table:\n%s", diff)
			}
		})
	}
}

func TestAMDProcessorsAgreeWithClang(t *testing.T) {
	const triple, featureRelease = "amdgcn-amd-amdhsa", 22
	for _, p := range Processors(AMDGPU) {
		knowing := slices.DeleteFunc(testedReleases(t), func(l llvm) bool { return !l.knows(p) })
		if len(knowing) == 0 {
			continue
		}
		l := slices.Max(knowing)
		if slices.Contains(knowing, featureRelease) {
			l = featureRelease
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			id := p.Name
			for _, f := range []struct {
				suffix    string
				supported bool
			}{{":xnack+", p.HasXNACK}, {":sramecc-", p.HasSRAMECC}} {
				if f.supported && mustResolve(t, triple, p.Name+f.suffix).MinLLVM() <= int(l) {
					id += f.suffix
				} else if out, _ := l.try(t, "clang", "", openCL(triple, "-###", "-mcpu="+p.Name+f.suffix)...); !strings.Contains(out, "invalid target ID") {
					t.Errorf("clang-%d accepts %s", l, p.Name+f.suffix)
				}
			}

			asm := l.run(t, "clang", "kernel void k() {}", openCL(triple, "-mcpu="+id)...)
			if got, want := mustResolve(t, triple, id).TargetID(), capture(t, `\.amdgcn_target ".*amdhsa-\w*-(.*)"`, asm); got != want {
				t.Errorf("target ID %s, clang has %s", got, want)
			}
			if want := capture(t, `\.wavefront_size: (\d+)`, asm); strconv.Itoa(p.WaveSize) != want {
				t.Errorf("wave size %d, clang has %s", p.WaveSize, want)
			}
			macros := l.run(t, "clang", "", "--cuda-device-only", "--offload-arch="+p.Name, "-nogpuinc", "-nogpulib", "-E", "-dM", "-x", "hip", "-")
			if want := strings.Contains(macros, "__HIP_NO_IMAGE_SUPPORT"); p.LacksImages != want {
				t.Errorf("LacksImages is %t, clang has %t", p.LacksImages, want)
			}
			if mode := capture(t, `float_denorm_mode_32 (\d)`, asm); p.FlushesDenormals != (mode == "0") {
				t.Errorf("FlushesDenormals is %v, clang has denormal mode %s", p.FlushesDenormals, mode)
			}
		})
	}
}

func TestAMDAliasesAgreeWithClang(t *testing.T) {
	for _, a := range amdAliases {
		t.Run(a.alias, func(t *testing.T) {
			t.Parallel()
			macros := newestRelease(t).run(t, "clang", "", "-cc1", "-triple", "amdgcn-amd-amdhsa", "-target-cpu", a.alias, "-E", "-dM", "-")
			if got, want := mustResolve(t, "amdgcn", a.alias).TargetID(), capture(t, `__amdgcn_processor__ "(.*)"`, macros); got != want {
				t.Errorf("got %s, clang has %s", got, want)
			}
		})
	}
}

// Asked for no version, the back end writes the lowest that will do.
func TestLowestPTXAgreesWithLLVM(t *testing.T) {
	l := newestRelease(t)
	known := l.run(t, "llc", "", "-mtriple=nvptx64", "-mcpu=help")
	for _, p := range Processors(NVPTX) {
		if !l.knows(p) && !strings.Contains(known, " "+p.Name+" ") {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			ptx := l.run(t, "llc", "", "-mtriple=nvptx64-nvidia-cuda", "-mcpu="+p.Name)
			if want := capture(t, `\.version (\S+)`, ptx); p.MinPTX.String() != want {
				t.Errorf("MinPTX is %s, llc writes %s", p.MinPTX, want)
			}
		})
	}
}

const abiProbe = `
constant int pointer_bits = 8 * sizeof(global int *);
void f(private int *a, global int *b, constant int *c, local int *d, generic int *e) {}
kernel void k() {}
`

func TestABIsAgreeWithClang(t *testing.T) {
	for _, l := range testedReleases(t) {
		for _, c := range []struct {
			triple, processor string
			since             llvm
		}{
			{"spir", "", 15}, {"spir64", "", 15}, {"spirv32", "", 15}, {"spirv64", "", 15},
			{"spirv-vulkan", "", 22}, {"spirv32-vulkan", "", 23}, {"spirv64-vulkan", "", 23},
			{"amdgcn", "gfx90a", 15}, {"amdgcn-mesa3d", "gfx1030", 15}, {"amdgcn-amdpal", "gfx1030", 15},
			{"nvptx64", "sm_80", 15}, {"nvptx64-nvcl", "sm_80", 15}, {"nvptx-cuda", "sm_80", 15},
		} {
			if l < c.since {
				continue
			}
			t.Run(fmt.Sprint(l, "/", c.triple), func(t *testing.T) {
				t.Parallel()
				checkABI(t, l, mustResolve(t, c.triple, c.processor))
			})
		}
	}
}

func checkABI(t *testing.T, l llvm, target Target) {
	args := openCL(target.Triple.String(), "-cl-std=CL2.0", "-emit-llvm")
	switch target.Family {
	case AMDGPU:
		args = append(args, "-mcpu="+target.TargetID())
	case NVPTX:
		ptx := target.Processor.MinPTX
		args = append(args, "-march="+target.TargetID(), fmt.Sprintf("--cuda-feature=+ptx%d%d", ptx.Major, ptx.Minor))
	}
	ir := l.run(t, "clang", abiProbe, args...)

	if want := capture(t, `@pointer_bits = .* i32 (\d+)`, ir); strconv.Itoa(target.PointerBits) != want {
		t.Errorf("%d pointer bits, clang has %s", target.PointerBits, want)
	}

	var spaces []int
	for param := range strings.SplitSeq(capture(t, `@f\((.*%\w+)\)`, ir), ",") {
		space, _ := strconv.Atoi(capture(t, `(?:ptr|i32)(?: addrspace\((\d+)\))?`, param)) // none means 0
		spaces = append(spaces, space)
	}
	s := target.Spaces
	if got := []int{s.Private, s.Global, s.Constant, s.Local, s.Generic}; !slices.Equal(got, spaces) {
		t.Errorf("address spaces %v, clang has %v", got, spaces)
	}

	for function, role := range map[string]Convention{"k": Kernel, "f": Device} {
		keyword := capture(t, `define (?:dso_local |hidden |protected )*(\w*) ?void @`+function+`\(`, ir)
		if got := ConventionOf(keyword); got != role {
			t.Errorf("ConventionOf(%q) = %s, want %s", keyword, got, role)
		}
		switch {
		case keyword == "":
			keyword = "ccc"
		case keyword == "spir_kernel" && target.Family == NVPTX && l <= 19:
			keyword = "ptx_kernel"
		}
		if got := target.CallingConvention(role).Name; got != keyword {
			t.Errorf("%s convention %s, clang has %s", role, got, keyword)
		}
	}
}

// LLVM reads a convention by number and prints it by name.
func TestConventionIDsAgreeWithLLVM(t *testing.T) {
	var byID, byName string
	for _, family := range []Family{SPIRV, AMDGPU, NVPTX} {
		for _, role := range []Convention{Kernel, Device} {
			cc := Target{Family: family}.CallingConvention(role)
			byID += fmt.Sprintf("declare cc %d void @%s_%s()\n", cc.ID, family, role)
			byName += fmt.Sprintf("declare %s void @%s_%s()\n", cc.Name, family, role)
		}
	}
	l := newestRelease(t)
	if diff := cmp.Diff(l.run(t, "opt", byName, "-S"), l.run(t, "opt", byID, "-S")); diff != "" {
		t.Errorf("-by name +by number:\n%s", diff)
	}
}

package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/internal/args"
)

func TestVendorsLinesBecomeOurOwn(t *testing.T) {
	const nvcc = "--no-offload-arch=all --offload-arch="
	for line, want := range map[string]string{
		"-ptx k.cu":                            "-O3 --artifact=ptx k.cu",
		"-ptx -arch sm_90a -O0 -g -m64 -lcuda": nvcc + "sm_90a -O3 --artifact=ptx",
		"--cubin --gpu-architecture=compute_80 --gpu-code sm_86": nvcc + "sm_80.sm_86.cubin -O3 --artifact=cubin",
		"-fatbin -arch=sm_70 -arch=sm_90a":                       nvcc + "sm_90a.cubin,sm_90a,sm_90 -O3 --artifact=fatbin",
		"-fatbin -arch=native":                                   nvcc + "native.cubin -O3 --artifact=fatbin",
		`-ptx -gencode=arch=compute_80,code=\"sm_80,sm_86\"`:     nvcc + "sm_80 -O3 --artifact=ptx",
		"--generate-code arch=compute_90,code=compute_90 -gencode arch=compute_80,code=[sm_80,compute_80] -o k.fatbin": nvcc +
			"sm_90,sm_80.cubin,sm_80 -U__CUDA_ARCH_LIST__ -D__CUDA_ARCH_LIST__=800,900 -O3 -o k.fatbin",
		"-arch=sm_80 -err-no -S -emit-llvm": nvcc + "sm_80 -O3 -S -emit-llvm",
		"-arch=sm_80 -o k.cubin":            nvcc + "sm_80.cubin -O3 -o k.cubin",

		`-ptx -DA=1,B -D=C=x\,y -DS="a,b" -I=i,j -isystem=s`:                               `-O3 --artifact=ptx -DA=1 -DB -DC=x,y -DS="a,b" -I i -I j -isystem s`,
		"-ptx a.cpp -x cu --std c++17 -o=k -odir out":                                      "-O3 -x cuda --artifact=ptx a.cpp -x cuda -std=c++17 -o k",
		"-ptx -Xcompiler -fPIC,-I,i,-mnew -Xcompiler=-DX -ccbin cc":                        "-I i -DX -O3 --artifact=ptx",
		"-ptx -Xptxas=-v,-dlcm=cg -G -lineinfo -t=0":                                       "-O3 --artifact=ptx -Xcuda-ptxas -v -Xcuda-ptxas -dlcm=cg -g -O0 -D__CUDACC_DEBUG__",
		"-ptx -Werror all-warnings -Werror k.cu -dc":                                       "-O3 --artifact=ptx -Werror -Werror k.cu -fgpu-rdc -D__CUDACC_RDC__",
		"-ptx -forward-unknown-to-host-compiler -march=native -Wall -ffast-math -lineinfo": "-gline-directives-only -O3 --artifact=ptx",

		// Without a mark, what clang has keeps its meaning.
		"-use_fast_math --ftz false -O0 -g -DA=1,B -lm -e x": "--use_fast_math -ftz=false -O0 -g -DA=1,B -lm -e x",
		"-o -ptx -Xclang -G -DA,B":                           "-o -ptx -Xclang -G -DA,B",
		"--target-env=opencl2.0 -DA":                         "--target-env=opencl2.0 -DA",

		"--genco --amdgpu-target=gfx906 a.cpp b.hip -O1 -lamdhip64": "-O3 --offload-device-only -c --offload-arch=gfx906 -x hip a.cpp -x none b.hip -O1",

		"-fshader-stage=comp k.txt -DA -DB=1":                       "-O0 --target=spirv-unknown-vulkan1.0-compute -x glsl k.txt -x none -DA= -DB=1",
		"--target-env=vulkan1.2 --target-spv=spv1.4 -O -c d/k.comp": "-O0 --target=spirv1.4-unknown-vulkan1.2-compute -O -c d/k.comp -o k.comp.spv",
		"-fuav-binding-base comp 16 k.hlsl":                         "-Xglslc -fuav-binding-base -Xglslc comp -Xglslc 16 k.hlsl",
	} {
		options, err := Split(strings.Fields(line))
		got := options.Words().Strings()
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", line, strings.Join(got, " "), err, want)
		}
		// A reproducer reads them again.
		if again, err := Split(got); err != nil || args.Quote(again.Words().Strings()) != args.Quote(got) {
			t.Errorf("%s became %s (%v)", got, again.Words().Strings(), err)
		}
	}
}

func TestStatedChoicesWinOverFastMath(t *testing.T) {
	check(t, func(c *Command) [4]bool {
		return [...]bool{c.Floats.FastFunctions, c.Floats.InexactDivision, c.Floats.InexactRoot, c.Toolchain.DenormalsAreZero}
	}, map[string][4]bool{
		"--use_fast_math": {true, true, true, true},
		"-ftz=false --prec-sqrt true -use_fast_math": {true, true, false, false},
		"-prec-div=false -ftz=true":                  {false, true, false, true},
	})
}

func TestVendorsRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-arch=sm_80 -c k.cu":                  "-c asks nvcc for an object with host code",
		"-dlink a.o":                           "NVIDIA's linker",
		"-ptx -arch=all-major":                 "name one, or use -fatbin",
		"-cubin -arch=compute_80":              "use -arch=sm_80",
		"-code=sm_80":                          "-code needs a virtual processor",
		"-gencode arch=compute_90,code=sm_80":  "which is a later processor",
		"-gencode arch=compute_80,code=lto_80": "NVIDIA's own IR",
		"-gencode compute_80,code=sm_80":       "as in arch=compute_80,code=sm_80",
		"-arch=sm_8":                           `"sm_8"`,
		"-arch=gfx90a":                         "none of NVIDIA's processors",
		"-ptx -arch":                           `"-arch" needs a value`,
		"-ptx --genco":                         "another compiler's command line",
		"-ftz=yes":                             "true or false",
		"-maxrregcount many":                   "a number of registers",
		"--use-fast-math":                      `did you mean "--use_fast_math"`,
		"--gpu-architectur=sm_80":              `did you mean "--gpu-architecture=sm_80"`,
		"-fshader-stage=frag":                  "only compute shaders",
		"--target-env=opengl":                  "only for Vulkan",
		"--instantiate=f<1>;int":               "with its template arguments",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

// Clang would take many for something else, as -lib for a library, and would then misread the value.
func TestEveryOptionOfNvccIsKnown(t *testing.T) {
	help, err := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin/nvcc"), "--help").Output()
	if err != nil {
		t.Skip("nvcc is not installed:", err)
	}
	sameInClang := " --preprocess -E -M -MM -MD -MMD -MP -o --verbose -v --save-temps -save-temps -w -Wreorder -Wno-deprecated-declarations --help -h --version "
	rows := regexp.MustCompile(`(?m)^(--[-\w]+) +(\S.*?)? *\((-[-\w]+)\)`).FindAllStringSubmatch(string(help), -1)
	if len(rows) < 100 {
		t.Fatalf("found only %d options", len(rows))
	}
	for _, row := range rows {
		for _, name := range []string{row[1], row[3]} {
			wanted := 1
			if row[2] != "" || row[3] == "-MF" || row[3] == "-qpp-config" { // whose values the help leaves out
				wanted = 2
			}
			isKnown := strings.Contains(sameInClang, " "+name+" ")
			for _, value := range []string{"64", "cu", "all-warnings"} {
				_, _, _, length := (&translation{vendor: &vendors[1], rest: []string{name, value}}).find()
				isKnown = isKnown || length == wanted
			}
			if !isKnown {
				t.Errorf("%s %s is not in the table", name, row[2])
			}
		}
	}
}

package command

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

func parse(text string) (*Command, error) {
	line, err := Read(strings.Fields(text), "")
	if err != nil {
		return nil, err
	}
	return line.Interpret()
}

// check parses each line, and compares one aspect of its command.
func check[T any](t *testing.T, aspect func(*Command) T, cases map[string]T) {
	t.Helper()
	for line, want := range cases {
		c, err := parse(line)
		if err != nil {
			t.Errorf("%s: %v", line, err)
		} else if diff := cmp.Diff(want, aspect(c)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestEarliestModeWins(t *testing.T) {
	check(t, func(c *Command) Mode { return c.Mode }, map[string]Mode{
		"": Link, "-MD": Link, "--compile": Object, "-S -c": Assembly, "-c -S": Assembly,
		"-fsyntax-only -S": CheckSyntax, "-E -fsyntax-only": Preprocess, "-MM -E -MD": ListDependencies,
	})
}

func TestInputsKeepTheirOrderAndState(t *testing.T) {
	check(t, func(c *Command) []Input { return c.Inputs }, map[string][]Input{
		"a -x clcpp - -lm -xnone b":                     {{Path: "a"}, {Path: "-", Language: target.OpenCLCPP}, {Library: "m"}, {Path: "b"}},
		"-o a -I b -include c -Xclang d e":              {{Path: "e"}},
		"-- -c":                                         {{Path: "./-c"}},
		"-x c a.cl b.cu -x c++ c.cl d.cu":               {{Path: "a.cl"}, {Path: "b.cu", Language: target.C}, {Path: "c.cl", Language: target.CPP}, {Path: "d.cu"}},
		"-Wl,--whole-archive a -Wl,-no-whole-archive b": {{Path: "a", WholeArchive: true}, {Path: "b"}},
	})
}

func TestEachToolGetsItsOptions(t *testing.T) {
	check(t, func(c *Command) [3]string {
		of := func(tool Tools) string { return strings.Join(c.Args(tool).Strings(), " ") }
		return [3]string{of(FrontEnd), of(BackEnd), of(Linker)}
	}, map[string][3]string{
		"--target=amdgcn -mcpu=gfx90a -MD -c k.cl":               {"-O2", "-O2"},
		"-DA -U A -D A=1 -cl-std=CL2.0 -g":                       {"-O2 -DA -U A -D A=1 -cl-std=CL2.0 -g", "-O2 -g"},
		"-O3 -mllvm -x -Os":                                      {"-Os -mllvm -x", "-Os -mllvm -x"},
		"-cl-opt-disable -O3":                                    {"-O0", "-O0"},
		"-cl-ext=+cl_khr_fp16":                                   {"-O2 -Xclang -cl-ext=+cl_khr_fp16", "-O2"},
		"-Wl,--start-group,-z,defs -Xlinker a,b":                 {"-O2", "-O2", "-z defs a,b"},
		"-Wl,-rpath -Wl,-s -Wl,-soname=k,-S,--no-undefined,-h,k": {"-O2", "-O2", "-S --no-undefined"},
	})
}

func TestWordsKnowTheirPaths(t *testing.T) {
	check(t, func(c *Command) plan.Words { return c.Options.Words() }, map[string]plan.Words{
		"-Ia --include-directory=b": {{Prefix: "-I", Value: "a", Role: plan.SearchDir}, {Prefix: "--include-directory=", Value: "b", Role: plan.SearchDir}},
		"k.cl -o k":                 {{Value: "k.cl", Role: plan.InputFile}, {Value: "-o"}, {Value: "k", Role: plan.OutputFile}},
		"-ffile-prefix-map=/a=b":    {{Prefix: "-ffile-prefix-map=", Value: "/a=b", Role: plan.PrefixMap}},
		"-Xarch_device -includeh":   {{Value: "-Xarch_device"}, {Prefix: "-include", Value: "h", Role: plan.SearchedFile}},
		"-Wp,-MD,k.d":               {{Value: "-MD"}, {Value: "-MF"}, {Value: "k.d", Role: plan.OutputFile}},
		"-DA=/a -I=b -Xclang -I/c":  plan.Literals("-DA=/a", "-I=b", "-Xclang", "-I/c"),
	})
}

func TestSettingsForTheToolchain(t *testing.T) {
	check(t, func(c *Command) toolchains.Settings { return c.Toolchain }, map[string]toolchains.Settings{
		"-nogpulib":                                    {NoLibraries: true},
		"-nogpulib --offloadlib":                       {},
		"-mwavefrontsize64 -mno-wavefrontsize64":       {},
		"--cuda-feature=+ptx78":                        {PTXVersion: triples.Version{Major: 7, Minor: 8}},
		"-ffast-math":                                  {UnsafeMath: true, FiniteOnly: true},
		"-ffast-math -fno-fast-math":                   {},
		"-ffast-math -fno-finite-math-only":            {UnsafeMath: true},
		"-cl-fast-relaxed-math -fno-fast-math":         {UnsafeMath: true, FiniteOnly: true},
		"-cl-denorms-are-zero -mcode-object-version=4": {DenormalsAreZero: true, CodeObjectVersion: 4},
	})
}

func TestDependencyOptions(t *testing.T) {
	check(t, func(c *Command) Dependencies { return c.Dependencies }, map[string]Dependencies{
		"-MMD -MD":               {Wanted: true, SkipSystem: true},
		"-M -MMD":                {Wanted: true},
		"-Wp,-MD,k.d -MP":        {Wanted: true, File: "k.d", Phony: true},
		"-MD -MT $a -MQ $b -MFc": {Wanted: true, File: "c", Targets: []depfile.Target{{Name: "$a", Verbatim: true}, {Name: "$b"}}},
	})
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-emit-llvm k.cl":         "needs -c",
		"-MD -MG":                 "-MG needs -M",
		"-emit-ast":               "-emit-ast is not one of tricc's modes",
		"-x fortran":              `"fortran"`,
		"-mcpu=":                  "-mcpu= needs a value",
		"-m32":                    "--target=spirv32",
		"-save-temps=here":        "cwd or obj",
		"--cuda-feature=+sm_80":   "such as +ptx70",
		"-mcode-object-version=v": "takes a number",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

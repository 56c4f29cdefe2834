//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tricc/tricc/cmd/internal/judge"
)

// testKey finds a script's own test among its values.
type testKey struct{}

func tools() judge.Tools { return judge.Tools(os.Getenv("TRICC_TEST_TOOLS")) }

// evidenceOf returns the pattern of a file that shows a package, a program or a path to be there.
func evidenceOf(name string) string {
	kits := map[string]string{
		"cuda":        "cuda/nvvm/libdevice/libdevice.10.bc",
		"cuda-sdk":    "cuda-sdk/targets/*/include/cuda_runtime.h",
		"rocm":        "rocm/lib/amdgcn/bitcode/ocml.bc",
		"rocm-7":      "rocm-7/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode/ocml.bc",
		"comgr":       "comgr/lib/libamd_comgr.so",
		"spirv-tools": "spirv/bin/spirv-val",
		"pocl":        "pocl/bin/llvm-spirv-19",
		"lavapipe":    "vulkan/layers/validation.json",
		"libclc-15":   "libclc-15/usr/lib/clc/nvptx64--nvidiacl.bc",
		"libclc-19":   "libclc-19/usr/lib/clc/nvptx64--nvidiacl.bc",
	}
	switch {
	case kits[name] != "":
		return filepath.Join(string(tools()), kits[name])
	case name == "libclc-22":
		return "/usr/lib/clc/amdgcn-amd-amdhsa.bc"
	case name == "rocm-device-libs":
		return "/usr/lib/*/amdgcn/bitcode/ocml.bc"
	case filepath.Base(name) != name:
		return name
	}
	return filepath.Join("/usr/bin", name)
}

func exists(pattern string) bool {
	paths, _ := filepath.Glob(pattern)
	return paths != nil
}

func require(t interface{ Skip(...any) }, names ...string) {
	for _, name := range names {
		if name == "no-sdk" {
			for _, sdk := range []string{"/opt/rocm*", "/usr/local/cuda", "/usr/lib/cuda", "/usr/bin/ptxas"} {
				if exists(sdk) {
					t.Skip("this test is for a machine without " + sdk)
				}
			}
		} else if !exists(evidenceOf(name)) {
			t.Skip("missing tool: " + evidenceOf(name))
		}
	}
}

// buildCompanion puts tricc-run beside the tricc under test, in the folder that testscript has put first on PATH.
var buildCompanion = sync.OnceValue(func() error {
	own := filepath.SplitList(os.Getenv("PATH"))[0]
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-o", own, "../tricc-run").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// needs skips the script unless the named things are installed.
func needs(ts *testscript.TestScript, names []string) {
	if i := slices.Index(names, "tricc-run"); i >= 0 {
		ts.Check(buildCompanion())
		names = slices.Delete(slices.Clone(names), i, i+1)
	}
	require(ts.Value(testKey{}).(testscript.T), names...)
	if slices.Contains(names, "lavapipe") {
		driver, err := tools().Lavapipe()
		ts.Check(err)
		for _, variable := range append(driver, tools().Validation()...) {
			name, value, _ := strings.Cut(variable, "=")
			ts.Setenv(name, value)
		}
	}
}

//go:build unix

package main

import (
	"os"
	"path/filepath"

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

// needs skips the script unless the named things are installed.
func needs(ts *testscript.TestScript, names []string) {
	require(ts.Value(testKey{}).(testscript.T), names...)
}

//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// testscript would not know the names of the links that scripts make.
	if strings.HasSuffix(os.Args[0], "-tricc") {
		main()
	}
	testscript.Main(m, map[string]func(){"tricc": main})
}

// TestScripts runs the files in testdata/script, whose README.md lists what they can use.
func TestScripts(t *testing.T) {
	// One cache serves them all, so that the supplement is compiled only once for each target.
	// It holds no results, or a script that compares two builds would compare one with its copy.
	cache := t.TempDir()
	run := func(t *testing.T, dir, family string, variables ...string) {
		testscript.Run(t, testscript.Params{
			Dir: filepath.Join("testdata/script", dir), RequireExplicitExec: true, RequireUniqueNames: true,
			Cmds: commands(),
			Setup: func(env *testscript.Env) error {
				return setUp(env, append(variables, "TRICC_CACHE_DIR="+cache, "TRICC_CACHE=off"))
			},
			Condition: func(name string) (bool, error) {
				if name == "sweep" {
					return os.Getenv("TRICC_TEST_SWEEP") == "full", nil
				}
				if family == "" || name != "spirv" && name != "amd" && name != "nvidia" {
					return false, fmt.Errorf("unknown condition %q", name)
				}
				return name == family, nil
			},
		})
	}
	run(t, ".", "")
	for _, each := range []struct{ family, option, extension string }{
		{"spirv", "--target=spirv64", "spv"},
		{"amd", "-mcpu=gfx90a", "hsaco"},
		{"nvidia", "-march=sm_80", "ptx"},
	} {
		t.Run(each.family, func(t *testing.T) {
			t.Parallel()
			run(t, "each-target", each.family, "TARGET="+each.option, "EXT="+each.extension)
		})
	}
}

func setUp(env *testscript.Env, variables []string) error {
	env.Values[testKey{}] = env.T()
	require(env.T(), "clang-22", "llvm-link-22", "ld.lld-22", "libclc-22", "rocm-device-libs")
	// Of the developer's PATH, only the folder with the tricc under test is kept.
	own := filepath.SplitList(env.Getenv("PATH"))[0]
	env.Vars = append(env.Vars, "PATH="+own+":/usr/bin:/bin", "TRICC_CLANG=clang-22", "TOOLS="+string(tools()), "LC_ALL=C")
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	env.Vars = append(append(env.Vars, "REPOSITORY="+root), variables...)
	return os.CopyFS(env.WorkDir, os.DirFS("testdata/kernels"))
}

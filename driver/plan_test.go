//go:build unix

package driver_test

import (
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target/spirv/spec"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// bitcodeStart names LLVM 15 as its writer, which is all that planning reads of a library.
const bitcodeStart = "BC\xc0\xde\x35\x14\x00\x00\x05\x00\x00\x00\x62\x0c\x30\x24\x4a\x59\xbe\x66\x9d\xfb\xb4\xaf\x0b\x51\x80\x4c\x01\x00\x00\x00"

func emptyModule(addressing spec.AddressingModel, memory spec.MemoryModel) string {
	const magic, version, bound = 0x07230203, 0x10000, 1
	data, _ := binary.Append(nil, binary.LittleEndian, []uint32{magic, version, 0, bound, 0, 3<<16 | uint32(spec.OpMemoryModel), uint32(addressing), uint32(memory)})
	return string(data)
}

// fakeInstallation returns a folder with tools that can only describe themselves, and libraries with no code.
func fakeInstallation(t *testing.T) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	files := map[string]string{
		"k.cl": "", "util.cl": "", "k.clcpp": "", "k.c": "", "k.cpp": "", "k.cu": "", "k.hip": "", "k.comp": "#version 450\n", "k.hlsl": "#define N\nvoid main() {}",
		"spir.ll": `target triple = "spir64-unknown-unknown"`, "k.spv": emptyModule(spec.AddressingModelPhysical64, spec.MemoryModelOpenCL), "shader.spv": emptyModule(spec.AddressingModelLogical, spec.MemoryModelGLSL450),
	}
	for tool, banner := range map[string]string{
		"clang-22": "clang version 22.1.0 spirv64", "llvm-link-22": "22.1.0", "ld.lld-22": "22.1.0", "spirv-val": "v2025.1", "ptxas": "V12.9.0",
		"llvm-spirv-22": "22.1.0", "glslc": "2023.2",
	} {
		files["usr/bin/"+tool] = "#!/bin/sh\necho " + banner
	}
	for library := range strings.FieldsSeq("opencl ocml ockl oclc_daz_opt_off oclc_isa_version_90a oclc_abi_version_400") {
		files["usr/lib/amdgcn/bitcode/"+library+".bc"] = bitcodeStart
	}
	files["usr/lib/clc/nvptx64--nvidiacl.bc"] = bitcodeStart
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o755))
	}
	return root
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// goldenCommands are planned for every family, and so show which of them it refuses.
const goldenCommands = `
	k.cl
	k.cl util.cl -MMD -Wl,-s -o out/k
	k.cl -O0 -g -DN=4
	k.cl -c
	k.cl -S
	k.cl -c -emit-llvm
	k.cl -E -cl-std=CL3.0
	k.cl -M
	k.cl -fsyntax-only
	k.clcpp -c
	k.c k.cpp
	k.cu -c
	k.hip -c
	k.comp
	spir.ll
	k.spv k.cl`

func TestPlans(t *testing.T) {
	root := fakeInstallation(t)
	d, err := driver.New(driver.Options{Dir: root, Env: []string{"PATH=" + root + "/usr/bin"}})
	must(t, err)
	// These lists are long, and have tests of their own.
	lists := regexp.MustCompile(`(-cl-ext=-all,|"extensions":\[|"errata":\[)[^ \]]*|(-DERRATUM_)\S+(?: -DERRATUM_\S+)*|(-Dqcom_)\S+(?: -D(?:cl_|__opencl_c_)\S+)*|("target":\{).*?"address_spaces":\{[^}]*\}`)

	for family, c := range map[string]struct{ target, more string }{
		"spirv":  {"--target=spirv64", "k.cl --spirv-route=backend\nk.cl --spirv-route=translator\nk.cl --target-env=opencl1.2\nk.cl --offload-arch=gfx90a,spirv64 -o k.bundle"},
		"spir":   {"--target=spir64", ""},
		"amdgpu": {"-mcpu=gfx90a", "k.cl -S -flto"},
		"nvptx":  {"-march=sm_80", "k.cl -o k.cubin"},
		"vulkan": {"--target=vulkan1.2", "k.hlsl -MD\nk.hlsl -c --spec-const=0=1\nk.comp -S\nk.comp -E\nk.comp -M\nk.comp -fsyntax-only\nk.comp shader.spv"},
	} {
		t.Run(family, func(t *testing.T) {
			var got strings.Builder
			for line := range strings.Lines(strings.TrimSpace(goldenCommands + "\n" + c.more)) {
				args := strings.Fields(c.target + " " + line)
				fmt.Fprintln(&got, "$ tricc", strings.Join(args, " "))
				p, err := d.Plan(t.Context(), driver.Request{Args: append(args, "--sysroot=.")})
				if err != nil {
					fmt.Fprintf(&got, "error: %v\n\n", err)
					continue
				}
				fmt.Fprintln(&got, p)
				checkOrder(t, p)
				checkPlainData(t, p)
			}
			text := lists.ReplaceAllString(strings.NewReplacer(root, "", plan.Scratch, "", "'", "").Replace(got.String()), "$1$2$3$4...")
			golden := filepath.Join("testdata", family+".plans")
			if *update {
				must(t, os.WriteFile(golden, []byte(text), 0o666))
			}
			want, err := os.ReadFile(golden)
			must(t, err)
			if diff := cmp.Diff(string(want), text); diff != "" {
				t.Errorf("the plans have changed; if they should, run go test ./driver -update (-want +got):\n%s", diff)
			}
		})
	}
}

// checkOrder wants each intermediate file written once, and before it is read.
func checkOrder(t *testing.T, p *plan.Plan) {
	written := map[string]bool{}
	for _, file := range p.Files {
		written[file.Path] = true
	}
	for _, job := range p.Jobs {
		for _, input := range job.Inputs {
			if strings.HasPrefix(input, plan.Scratch) && !written[input] {
				t.Errorf("%s reads %s before it is written", job.Stage, input)
			}
		}
		for _, output := range job.Outputs {
			if written[output] {
				t.Errorf("%s writes %s again", job.Stage, output)
			}
			written[output] = true
		}
	}
	for _, output := range p.Outputs {
		if !written[output.From] {
			t.Errorf("nothing writes %s", output.To)
		}
	}
}

func checkPlainData(t *testing.T, p *plan.Plan) {
	text, err := json.Marshal(p)
	must(t, err)
	var copied plan.Plan
	must(t, json.Unmarshal(text, &copied))
	if diff := cmp.Diff(p, &copied); diff != "" {
		t.Errorf("the plan does not survive JSON (-before +after):\n%s", diff)
	}
}

//go:build unix

package driver_test

import (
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
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// bitcodeStart names LLVM 15 as its writer, which is all that planning reads of a library.
const bitcodeStart = "BC\xc0\xde\x35\x14\x00\x00\x05\x00\x00\x00\x62\x0c\x30\x24\x4a\x59\xbe\x66\x9d\xfb\xb4\xaf\x0b\x51\x80\x4c\x01\x00\x00\x00"

// fakeInstallation returns a folder with tools that can only describe themselves, and libraries with no code.
func fakeInstallation(t *testing.T) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	files := map[string]string{"k.cl": "", "util.cl": ""}
	for tool, banner := range map[string]string{
		"clang-22": "clang version 22.1.0 spirv64", "llvm-link-22": "22.1.0", "ld.lld-22": "22.1.0", "spirv-val": "v2025.1", "ptxas": "V12.9.0",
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

func TestPlans(t *testing.T) {
	root := fakeInstallation(t)
	d, err := driver.New(driver.Options{Dir: root, Env: []string{"PATH=" + root + "/usr/bin"}})
	must(t, err)
	// The lists of extensions are long, and the profiles' own business.
	extensions := regexp.MustCompile(`(-cl-ext=-all,|"extensions":\[)[^ \]]*`)

	for name, line := range map[string]string{
		"spirv":         "k.cl",
		"spirv-backend": "--spirv-route=backend k.cl -O0 -o k.spv",
		"amd":           "-mcpu=gfx90a k.cl util.cl -MMD -Wl,-s -o out/k.hsaco",
		"amd-object":    "-mcpu=gfx90a -c util.cl -DN=4 -Wall",
		"nvidia-cubin":  "-march=sm_80 k.cl -g -o k.cubin",
		"preprocess":    "-march=sm_80 -E -cl-std=CL3.0 k.cl",
	} {
		t.Run(name, func(t *testing.T) {
			p, err := d.Plan(t.Context(), driver.Request{Args: append(strings.Fields(line), "--sysroot=.")})
			must(t, err)
			got := fmt.Sprintf("$ tricc %s\n%s", line, extensions.ReplaceAllString(strings.ReplaceAll(p.String(), root, ""), "$1..."))
			golden := filepath.Join("testdata", name+".plan")
			if *update {
				must(t, os.WriteFile(golden, []byte(got), 0o666))
			}
			want, err := os.ReadFile(golden)
			must(t, err)
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("the plan has changed; if it should, run go test ./driver -update (-want +got):\n%s", diff)
			}
			checkOrder(t, p)
			checkPlainData(t, p)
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

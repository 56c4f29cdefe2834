//go:build unix

package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/inspect"
)

func TestTypedRequestAndResult(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"odd: name.cl": "#warning take care\nkernel void k(global int *p) { *p = 1; }\n",
		"bad.cl":       "kernel void k(void) {\nx.cl:9:9: error: only text\n}\n",
		"undefined.cl": "void f(void);\nkernel void k(void) { f(); }\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	for _, clang := range []string{"clang-15", "clang-22"} {
		if _, err := exec.LookPath(clang); err != nil {
			t.Skip("missing tool:", clang)
		}
		d, err := driver.New(driver.Options{Dir: dir, Env: os.Environ(), Color: true, Settings: driver.Settings{Clang: clang}})
		must(t, err)
		build := func(args ...string) (driver.Result, error) {
			p, err := d.Plan(t.Context(), driver.Request{
				Args:    append(args, "--offload-arch=sm_80", "-o", "unused.ptx", "-ferror-limit=1"),
				Targets: []driver.Target{{Triple: "spirv32"}}, Output: "k.spv",
			})
			must(t, err)
			return d.Run(t.Context(), p)
		}

		result, err := build("odd: name.cl")
		must(t, err)
		want := []driver.Diagnostic{{Severity: driver.Warning, File: "odd: name.cl", Line: 1, Column: 2, Message: "take care [-W#warnings]"}}
		if diff := cmp.Diff(want, result.Diagnostics); diff != "" {
			t.Errorf("%s (-want +got):\n%s", clang, diff)
		}
		data, err := os.ReadFile(filepath.Join(dir, result.Outputs[0]))
		must(t, err)
		if program, err := inspect.Read(data); err != nil || program.PointerBits != 32 || result.Outputs[0] != "k.spv" {
			t.Errorf("%s: %s holds %+v, %v", clang, result.Outputs, program, err)
		}

		result, err = build("bad.cl")
		if err == nil || result.Outputs != nil || result.Diagnostics[0].Line != 2 || result.Diagnostics[0].Severity != driver.Error {
			t.Errorf("%s: got %+v, %v", clang, result, err)
		}
		for _, diagnostic := range result.Diagnostics {
			if diagnostic.File != "bad.cl" && diagnostic.File != "" {
				t.Errorf("%s: a line of the source was taken for %+v", clang, diagnostic)
			}
		}

		result, err = build("undefined.cl")
		if err == nil || len(result.Diagnostics) != 1 || result.Diagnostics[0].Message != err.Error() {
			t.Errorf("%s: got %+v, %v", clang, result, err)
		}
	}
}

func TestFieldsOfARequestAreNoWordsOfItsCommandLine(t *testing.T) {
	root := fakeInstallation(t)
	d, err := driver.New(driver.Options{Dir: root, Env: []string{"PATH=" + root + "/usr/bin"}})
	must(t, err)
	for want, r := range map[string]driver.Request{
		"@o/k.spv":               {Args: []string{"--", "k.cl"}, Output: "@o/k.spv", Targets: []driver.Target{{Triple: "spirv64"}}},
		`"-I" needs a value`:     {Args: []string{"k.cl", "-I"}, Output: "k.spv"},
		"is an NVIDIA processor": {Args: []string{"k.cl"}, Targets: []driver.Target{{Triple: "spirv64", Processor: "sm_80"}}},
		"has no artifact":        {Args: []string{"k.cl"}, Targets: []driver.Target{{Processor: "gfx90a", Format: target.PTX}}},
	} {
		p, err := d.Plan(t.Context(), r)
		if err == nil && p.Outputs[0].To != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, %v; want %q", r, p, err, want)
		}
	}
}

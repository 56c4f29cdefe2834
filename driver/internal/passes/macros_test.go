package passes

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/target"
)

// Clang says which macros differ between processors, and the table must have them all.
func TestEveryMacroThatVariesIsFound(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	for family, options := range map[target.Family][]string{
		target.AMDGPU: {"--target=amdgcn -mcpu=gfx90a", "--target=amdgcn -mcpu=gfx602", "--target=amdgcn -mcpu=gfx906:xnack+", "--target=amdgcn -mcpu=gfx1201"},
		target.NVPTX:  {"--target=nvptx64 -march=sm_75", "--target=nvptx64 -march=sm_50", "--target=nvptx64 -march=sm_90a"},
	} {
		var macros [][]string
		for _, option := range options {
			out, err := exec.CommandContext(t.Context(), "clang-22", append(strings.Fields(option), "-nogpulib", "-E", "-dM", "-xcl", "-")...).Output()
			if err != nil {
				t.Fatal(option, err)
			}
			macros = append(macros, strings.Split(string(out), "\n"))
		}
		varying := slices.DeleteFunc(slices.Concat(macros...), func(line string) bool {
			return !slices.ContainsFunc(macros, func(others []string) bool { return !slices.Contains(others, line) })
		})
		if len(varying) == 0 {
			t.Errorf("no macro of %s varies", family)
		}
		for _, line := range varying {
			name := strings.Fields(line)[1]
			if found := (&FindMacro{Family: family}).first(cppscan.NewFile("", []byte("#if "+name))); found != name {
				t.Errorf("%s varies, but the search gives %q", name, found)
			}
		}
	}
}

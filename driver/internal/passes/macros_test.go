package passes

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/driver/internal/cppscan"
	"github.com/tricc/tricc/target"
)

func TestWhichUsesOfANameCount(t *testing.T) {
	for _, c := range []struct {
		family     target.Family
		text, want string
	}{
		{target.AMDGPU, "#define SWAP __builtin_amdgcn_permlane64\n#if __has_builtin(SWAP)", "__builtin_amdgcn_permlane64"},
		{target.AMDGPU, "#if EITHER(__builtin_amdgcn_udot4, other)", "__builtin_amdgcn_udot4"},
		{target.AMDGPU, "int id = __builtin_amdgcn_workitem_id_x ();", ""},
		{target.AMDGPU, "#ifndef __HIP_NO_IMAGE_SUPPORT", "__HIP_NO_IMAGE_SUPPORT"},
		{target.AMDGPU, "int lanes = properties.warpSize + other-> warpSize;", ""},
		{target.AMDGPU, "bool isWide = n>warpSize;", "warpSize"},
		{target.NVPTX, "NV_IF_TARGET(NV_PROVIDES_SM_80, (return 1;), (return 2;))", "NV_PROVIDES_SM_80"},
		{target.NVPTX, "NV_IF_TARGET(NV_IS_DEVICE, (return 1;))", ""},
		{target.NVPTX, "Policy<CUB_PTX_ARCH> policy;", "CUB_PTX_ARCH"},
	} {
		if got := (&FindMacro{Family: c.family, Language: target.HIP}).first(cppscan.NewFile("", []byte(c.text))); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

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

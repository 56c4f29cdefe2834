package execution

import (
	"regexp"
	"testing"
)

// TestMendedOnNVIDIA runs the cases that LLVM or libclc get wrong by themselves, which a sample would miss.
func TestMendedOnNVIDIA(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ way, group, cases string }{
		{"ptx", "relational", `^isinf\((float|double)3`},
		{"ptx", "math", `^(log1p|atan2pi)\(double2|^modf\(float2, global`},
		{"ptx", "convert", `^convert_(int|ulong)_sat\((half|float|double)\)`},
		{"ptx-clang19", "integer", `^sub_sat\((int|long),`},
		{"ptx-clang19", "math", `^nan\(ulong\)`},
		{"ptx-clang19", "memory", `^vload16\(global char`},
		{"ptx-clang19", "convert", `^convert_(float|double|int)16\(half16`},
		{"ptx-clang19", "operator", `^<\((half|short)2\b`},
		{"ptx-clang15", "integer", `^rotate\(u?long,`},
	} {
		t.Run(row.way+"/"+row.group, func(t *testing.T) {
			t.Parallel()
			chosen := settings{only: regexp.MustCompile(row.cases)}.choose(groupNamed(t, row.group).Cases(), 1, nil)
			if len(chosen.Cases) == 0 {
				t.Fatal("no case matches", row.cases)
			}
			for _, err := range wayNamed(t, row.way).check(t, reference{}, chosen) {
				t.Error(err)
			}
		})
	}
}

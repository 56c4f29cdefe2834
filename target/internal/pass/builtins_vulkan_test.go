package pass

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/triples"
)

// callsOfEveryOverload returns a module with a caller for each overload in clang's header that has at most four lanes.
func callsOfEveryOverload(t *testing.T, arch, version string) module {
	t.Helper()
	args := []string{"--target=" + arch, "-cl-std=CL" + version, "-cl-no-stdinc", "-w", "-Xclang", "-cl-ext=+all"}
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	header, err := exec.CommandContext(t.Context(), "clang-22", append(args, "-E", "-P", "-include", "opencl-c.h", "-x", "cl", "/dev/null")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	// Only a definition makes clang write a name.
	unwanted := regexp.MustCompile(`[a-z](8|16)\b|image|intel_sub_group_avc|as_bfloat|bfloat16|arm_|amd_`)
	var source strings.Builder
	source.WriteString("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")
	for text := range strings.SplitAfterSeq(regexp.MustCompile(`#pragma .*`).ReplaceAllString(string(header), ""), ";") {
		if !strings.Contains(text, "overloadable") {
			source.WriteString(text)
		} else if !unwanted.MatchString(text) {
			source.WriteString(strings.TrimSuffix(text, ";") + "{ __builtin_unreachable(); }")
		}
	}
	parsed, err := ir.Parse(clang(t, source.String(), append(args, "-emit-llvm", "-O0", "-Xclang", "-disable-llvm-passes")...))
	if err != nil {
		t.Fatal(err)
	}
	triple, _ := triples.Parse(arch + "-unknown-vulkan1.3")
	resolved, err := target.Resolve(target.Query{Triple: triple})
	if err != nil {
		t.Fatal(err)
	}
	m := module{parsed, &context{Options: Options{Target: resolved}}}
	for _, fn := range parsed.Functions {
		if fn.Blocks != nil {
			fn.Blocks, fn.Meta = nil, nil
			b := m.define("call"+fn.Name, ir.Void, fn.Sig.Fields)
			args := b.fn.Args()
			if strings.Contains(fn.Name, "clustered") {
				args[len(args)-1] = i32(4)
			}
			b.add(ir.NewCall(fn, args...))
			b.emit(ir.OpRet, ir.Void)
		}
	}
	if len(m.Functions) < 2*4000 {
		t.Fatalf("opencl-c.h has only %d overloads", len(m.Functions)/2)
	}
	return m
}

// What is left must be LLVM's, a primitive, the writer's or the library's. The results are checked in cmd/tricc/execution.
func TestEveryOverloadIsSpelledOutForVulkan(t *testing.T) {
	for arch, version := range map[string]string{"spirv64": "2.0", "spirv32": "1.2"} {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			m := callsOfEveryOverload(t, arch, version)
			if err := m.lowerExtensions(); err != nil {
				t.Fatal(err)
			}
			m.index = functionIndex{}
			m.spellOutBuiltIns()
			m.index = functionIndex{}
			if err := m.spellOutSubGroups(); err != nil {
				t.Fatal(err)
			}
			if err := ir.Verify(m.Module); err != nil {
				t.Fatal(err)
			}
			for _, fn := range m.declarations() {
				o, _ := builtins.Recognize(fn.Name)
				isScalarMaths := o.Form == builtins.Extended && !slices.ContainsFunc(o.Types, func(p mangle.Type) bool { return p.Lanes > 0 || p.Pointer && p.Space != 4 })
				isWriters := slices.Contains([]builtins.Form{builtins.Variable, builtins.Barrier, builtins.Fence, builtins.Untranslated}, o.Form)
				if !fn.IsIntrinsic() && !strings.HasPrefix(mangle.BaseName(fn.Name), "__") && !isScalarMaths && !isWriters {
					t.Errorf("nothing has %s", builtins.SourceName(fn.Name))
				}
			}
		})
	}
}

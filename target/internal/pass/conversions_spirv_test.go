package pass

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/builtins"
)

// clang compiles OpenCL C with the release whose back end is described here.
func clang(t testing.TB, source string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("missing tool: clang-22")
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "clang-22", append(args, "-S", "-x", "cl", "-", "-o", "-")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &complaints
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &complaints)
	}
	return string(text)
}

// An overload is one of the conversions, as a source names it.
type overload struct{ from, to, lanes, saturation, rounding string }

func overloads() []overload {
	types := strings.Fields("char uchar short ushort int uint long ulong float double")
	var all []overload
	for _, from := range types {
		for _, to := range types {
			for _, saturation := range []string{"", "_sat"} {
				if saturation != "" && isFloat(to) {
					continue
				}
				for _, lanes := range []string{"", "3", "16"} {
					all = append(all, overload{from, to, lanes, saturation, ""})
				}
				all = append(all, overload{from, to, "", saturation, "_rtp"}, overload{from, to, "4", saturation, "_rtz"})
			}
		}
	}
	return all
}

func isFloat(name string) bool { return name == "float" || name == "double" }

// isRight judges an instruction and its decorations by SPIR-V's specification.
func (o overload) isRight(op string, decorations []string) bool {
	rank := func(name string) int {
		return slices.Index([]string{"char", "short", "int", "long"}, strings.TrimPrefix(name, "u"))
	}
	letter := func(name string) string {
		if isFloat(name) {
			return "F"
		}
		return map[bool]string{true: "U", false: "S"}[name[0] == 'u']
	}
	from, to := letter(o.from), letter(o.to)
	saturates, rounds := slices.Contains(decorations, "SaturatedConversion"), slices.Contains(decorations, "FPRoundingMode")
	switch {
	case from == "F" && to == "F":
		return op == "OpFConvert" && o.from != o.to && rounds == (o.rounding != "")
	case from == "F" || to == "F":
		return op == "OpConvert"+from+"To"+to && rounds == (o.rounding != "") && saturates == (o.saturation != "")
	case rounds:
		return false
	case o.saturation != "" && from != to:
		return op == "OpSatConvert"+from+"To"+to
	case rank(o.from) == rank(o.to) || saturates != (o.saturation != ""):
		return false
	}
	truncates := rank(o.to) < rank(o.from) && !saturates
	return op == "Op"+from+"Convert" || truncates && (op == "OpSConvert" || op == "OpUConvert")
}

func TestJustTheWrongConversionsAreRefused(t *testing.T) {
	all := overloads()
	var source strings.Builder
	for i, o := range all {
		fmt.Fprintf(&source, "%s f%d(%s x) { return convert_%[1]s%[4]s(x); }\n", o.to+o.lanes, i, o.from+o.lanes, o.saturation+o.rounding)
	}
	calls := regexp.MustCompile(`call .*@(_Z\w+)`).FindAllStringSubmatch(clang(t, source.String(), "--target=spirv64", "-O2", "-emit-llvm"), -1)
	assembly := clang(t, source.String(), "--target=spirv64", "-O2")
	// After its parameter and its label, each function has one instruction with a result.
	results := regexp.MustCompile(`Begin function f\d+\n(?:.*\n){2}\s*(%\d+) = (Op\w+)`).FindAllStringSubmatch(assembly, -1)
	if len(calls) != len(all) || len(results) != len(all) {
		t.Fatalf("%d overloads gave %d calls and %d instructions", len(all), len(calls), len(results))
	}
	decorations := map[string][]string{}
	for _, match := range regexp.MustCompile(`OpDecorate (%\d+) (\w+)`).FindAllStringSubmatch(assembly, -1) {
		decorations[match[1]] = append(decorations[match[1]], match[2])
	}

	for i, o := range all {
		symbol, id, op := calls[i][1], results[i][1], results[i][2]
		if op == "OpFunctionCall" {
			continue // left as an import, which the check for undefined symbols finds
		}
		text := fmt.Sprintf("define void @f() {\n  call void @%s()\n  ret void\n}\ndeclare void @%[1]s()\n", symbol)
		_, err := prepare(text, Options{Lower: true, ForSPIRVBackEnd: true})
		if right := o.isRight(op, decorations[id]); right != (err == nil) {
			t.Errorf("%s becomes %s %s; being right is %t, but the error is %v", builtins.SourceName(symbol), op, decorations[id], right, err)
		}
	}
}

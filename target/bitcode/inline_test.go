package bitcode_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/bitcode"
)

func TestSliceMarksOnlySmallPlainFunctions(t *testing.T) {
	source := `
		declare void @outside() nounwind
		declare void @llvm.donothing()
		define void @small(i32 noundef %x) nounwind { call void @outside() nounwind ret void }
		define void @intrinsics() nounwind {` + strings.Repeat(" call void @llvm.donothing()", 20) + ` ret void }
		define void @calls() nounwind {` + strings.Repeat(" call void @outside()", 20) + ` ret void }
		define void @long() nounwind {` + strings.Repeat(" fence acquire", 300) + ` ret void }
		define void @never() noinline { ret void }
		define void @rare() cold { ret void }
		define void @strict() strictfp { ret void }
		define void @particular() "a"="b" "target-features"="+dpp" { ret void }`
	for _, release := range []string{"15", "23"} {
		data := run(t, []byte(source), tool("llvm-as", release))
		index, err := bitcode.Index(data)
		if err != nil {
			t.Fatal(err)
		}
		library, err := bitcode.Open(data, index)
		if err != nil {
			t.Fatal(err)
		}
		sliced, _, err := library.Slice(library.Defined(""), bitcode.Edits{InlineSmall: true})
		if err != nil {
			t.Fatal(err)
		}
		text := string(run(t, sliced, tool("llvm-dis", release)))
		var marked []string
		for _, match := range regexp.MustCompile(`Attrs: alwaysinline nounwind\n.*?@(\w+)`).FindAllStringSubmatch(text, -1) {
			marked = append(marked, match[1])
		}
		if !slices.Equal(marked, []string{"small", "intrinsics"}) || strings.Count(text, "= { alwaysinline") != 1 || !strings.Contains(text, "i32 noundef") {
			t.Errorf("LLVM %s: marked are %q in:\n%s", release, marked, text)
		}
	}
}

package bitcode_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/target/bitcode"
)

// Debug information puts nodes of many kinds before those that are asked for.
func TestReadTarget(t *testing.T) {
	for _, major := range []int{15, 19, 22} {
		t.Run(fmt.Sprint(major), func(t *testing.T) {
			text := run(t, nil, fmt.Sprint("clang-", major), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx906", "-nogpulib", "-g", "-S", "-emit-llvm", "testdata/symbols.cl", "-o", "-")
			text = append(text, "!notes = !{!9000, !9001}\n!9000 = !{!\"a\", i32 1, null, !\"first\"}\n!9001 = !{!\"\"}\n"...)
			data := run(t, text, fmt.Sprint("llvm-as-", major), "-o", "-")
			got, err := bitcode.ReadTarget(data, "notes")
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([][]string{{"a", "", "", "first"}, {""}}, got.Notes); diff != "" {
				t.Error(diff)
			}
			isOther := func(p bitcode.Processor) bool { return p.Name != "gfx906" || p.Features == "" }
			if got.Triple != "amdgcn-amd-amdhsa" || got.Producer.Major != major || got.Processors == nil || slices.ContainsFunc(got.Processors, isOther) {
				t.Errorf("got %+v", got)
			}
			for n := 4; n < len(data); n += 20 {
				if early, err := bitcode.ReadTarget(data[:n], "notes"); err == nil && !cmp.Equal(early, got) {
					t.Fatalf("the first %d of %d bytes give %+v", n, len(data), early)
				}
			}
		})
	}
}

func BenchmarkReadTarget(b *testing.B) {
	data := load(b, largeLibrary)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := bitcode.ReadTarget(data, "notes"); err != nil {
			b.Fatal(err)
		}
	}
}

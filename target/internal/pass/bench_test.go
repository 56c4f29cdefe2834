package pass

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

// Of a thousand functions, a whole program keeps one and an object all.
func BenchmarkRun(b *testing.B) {
	var source strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&source, "float f%d(global float *p, int n) { float s = 0; for (int i = 0; i < n; i++) s += sin(p[i]) * %[1]d; return s; }\n", i)
	}
	source.WriteString("kernel void k(global float *p) { *p = f7(p, 9); }")
	text := clang(b, source.String(), "--target=spirv64", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm")
	for _, whole := range []bool{true, false} {
		b.Run(fmt.Sprint("whole=", whole), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				result, err := Run(text, Object, Options{Whole: whole})
				if err != nil {
					b.Fatal(err)
				}
				ir.Print(result.Module)
			}
		})
	}
}

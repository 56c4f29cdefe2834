package transform

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tricc/tricc/target/bitcode"
)

// BenchmarkLinkBitcode links the objects that TRICC_TEST_BITCODE names with a pattern.
func BenchmarkLinkBitcode(b *testing.B) {
	files, _ := filepath.Glob(os.Getenv("TRICC_TEST_BITCODE"))
	if files == nil {
		files = []string{"/usr/lib/amdgcn/bitcode/ocml.bc"}
	}
	for b.Loop() {
		linker := NewLinker(false)
		for _, file := range files {
			data, _ := os.ReadFile(file)
			outline, err := bitcode.Read(data)
			if err != nil {
				b.Fatal(err)
			}
			if !linker.AddBitcode(file, data, outline.Producer.Major) {
				b.Fatal(file, "was declined")
			}
		}
		if _, err := linker.Finish(); err != nil {
			b.Fatal(err)
		}
	}
}

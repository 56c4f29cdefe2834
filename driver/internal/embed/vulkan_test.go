package embed

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/tricc/tricc/target/spirv/reflection"
)

// A script has gcc build the tables for C.
func TestGoHasTablesForVulkan(t *testing.T) {
	kernels := Image{
		needs: []reflection.Need{{Kind: reflection.Feature, Name: "shaderInt64"}},
		reflection: &reflection.Module{
			Kernels: []reflection.Kernel{{Name: "k", Prints: true, Arguments: []reflection.Argument{{Kind: reflection.Local, SpecID: 3, ElementSize: 16}}}},
			Variables: &reflection.Data{
				Place: reflection.Place{In: reflection.PushConstant, Offset: 8, Size: 8}, Size: 64, Bytes: []byte{0xff},
				Pointers: []reflection.Pointer{{Size: 8}}, Symbols: []reflection.Symbol{{Name: `"$rows`, Size: 4}},
			},
			Printf: &reflection.Printf{Place: reflection.Place{In: reflection.StorageBuffer}, Formats: []reflection.Format{{Text: "%d\n", Sizes: []uint32{4}}}},
		},
	}
	source := Go("k", "main", []Image{{}, kernels})
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		t.Errorf("gofmt would change the file (error: %v)", err)
	}
	for _, row := range []string{`{"local", "k", 0, 3, -1, 0, 0, 0, 16}`, `{"variables", "", -1, -1, -1, 0, 0, 8, 64}`, `{0, "%d\n", "\x04"}`} {
		if !bytes.Contains(source, []byte(row)) {
			t.Errorf("the file lacks %s", row)
		}
	}
	// Its one import is replaced, as reading that would take most of the time.
	files := token.NewFileSet()
	source = bytes.Replace(source, []byte(`import "strings"`), []byte("var strings struct{ HasPrefix, Contains func(a, b string) bool }"), 1)
	file, err := parser.ParseFile(files, "k.go", source, 0)
	if err == nil {
		_, err = new(types.Config).Check("main", files, []*ast.File{file}, nil)
	}
	if err != nil {
		t.Error(err)
	}
}

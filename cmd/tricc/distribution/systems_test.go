package distribution

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// TestOtherSystems checks the commands' types for each system that make dist builds for. To compile
// them, as go vet would too, takes a minute for each.
func TestOtherSystems(t *testing.T) {
	for _, platform := range []string{"darwin/arm64", "windows/amd64"} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			system, arch, _ := strings.Cut(platform, "/")
			list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap", "..", "../../tricc-run")
			list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"), t.Output()
			listing, err := list.Output()
			if err != nil {
				t.Fatal(err)
			}
			positions, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
			// Each package follows those that it imports.
			for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
				var p listed
				if err := decoder.Decode(&p); err != nil {
					t.Fatal(err)
				}
				if checked[p.ImportPath] == nil {
					checked[p.ImportPath] = checkTypes(t, p, arch, positions, checked)
				}
			}
			if checked["github.com/tricc/tricc/cmd/tricc"] == nil || checked["github.com/tricc/tricc/cmd/tricc-run"] == nil {
				t.Error("a command was not listed")
			}
		})
	}
}

func checkTypes(t *testing.T, p listed, arch string, positions *token.FileSet, checked map[string]*types.Package) *types.Package {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	config := types.Config{
		IgnoreFuncBodies: !strings.HasPrefix(p.ImportPath, "github.com/tricc/"),
		Sizes:            types.SizesFor("gc", arch),
		Importer: importer(func(path string) (*types.Package, error) {
			if vendored, ok := p.ImportMap[path]; ok {
				path = vendored
			}
			return checked[path], nil
		}),
	}
	result, err := config.Check(p.ImportPath, positions, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

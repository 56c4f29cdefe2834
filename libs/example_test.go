package libs_test

import (
	"fmt"
	"path/filepath"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/target"
)

// A search tells each place that it tried.
func ExamplePath_Find() {
	triple, _ := target.TripleFor("gfx90a")
	t, _ := target.Resolve(target.Query{Triple: triple, Processor: "gfx90a"})
	_, tried, _ := libs.Path{Folders: []string{"lib"}, Target: t, LLVM: 22}.Find("filters")
	for _, attempt := range tried {
		fmt.Println(filepath.ToSlash(attempt.Place), attempt.Outcome)
	}
	// Output:
	// lib/amdgcn-amd-amdhsa/gfx90a absent
	// lib/gfx90a absent
	// lib/amdgcn-amd-amdhsa absent
	// lib/amdgcn absent
	// lib absent
	// lib/spirv64-unknown-unknown absent
	// lib/spirv64 absent
	// lib/spir64-unknown-unknown absent
	// lib/spir64 absent
}

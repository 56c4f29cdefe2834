package toolchains

import (
	"cmp"
	"context"
	"iter"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/triples"
)

// forVulkan yields a toolchain for each compiler that works. A shader needs none, so if none does,
// it yields one without, whose LibrariesErr says why.
func (t Toolchain) forVulkan(ctx context.Context, clang string, sets []libs.Set, libraries map[string]libs.Library) iter.Seq2[*Toolchain, error] {
	return func(yield func(*Toolchain, error) bool) {
		var first error
		found := false
		for compiler, err := range t.machine.compilers(ctx, clang) {
			first = cmp.Or(first, err)
			if tc := t; err == nil {
				tc.Compiler, found = compiler, true
				if !yield(&tc, tc.resolve(sets, libraries)) {
					return
				}
			}
		}
		if !found {
			t.LibrariesErr = first
			yield(&t, nil)
		}
	}
}

// VulkanEnvironment names a release for Khronos' tools. Vulkan 1.4 takes the same SPIR-V as 1.3, and
// tools from before 2025 do not know it.
func VulkanEnvironment(v triples.Version) string {
	v.Minor = min(v.Minor, 3)
	return string(triples.Vulkan) + v.String()
}

package toolchains

import (
	"context"

	"github.com/tricc/tricc/libs"
	"github.com/tricc/tricc/triples"
)

// forShaders returns the one toolchain of a Vulkan target. A shader needs no clang, so the first
// that works, if any does, serves only to find the libclc that `tricc libs` reports.
func (t Toolchain) forShaders(ctx context.Context, clang string, sets []libs.Set, libraries map[string]libs.Library) (*Toolchain, error) {
	for compiler, err := range t.machine.compilers(ctx, clang) {
		t.LibrariesErr = err
		if err == nil {
			t.Compiler = compiler
			return &t, t.resolve(sets, libraries)
		}
	}
	return &t, nil
}

// VulkanEnvironment names a release for Khronos' tools. Vulkan 1.4 takes the same SPIR-V as 1.3, and
// tools from before 2025 do not know it.
func VulkanEnvironment(v triples.Version) string {
	v.Minor = min(v.Minor, 3)
	return string(triples.Vulkan) + v.String()
}

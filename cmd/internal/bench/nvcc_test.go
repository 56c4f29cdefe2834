package main

import (
	"path/filepath"
	"testing"
)

func TestFootprints(t *testing.T) {
	kit, dir := toolkit(filepath.Join(string(tools()), "cuda")), t.TempDir()
	if err := require([]string{peerCompiler, kit.program("ptxas")}, nil); err != nil {
		t.Skip(err)
	}
	src := source{path: write(t, filepath.Join(dir, "k.cl"), `
		kernel void empty() {}
		kernel void framed(global int *p) { volatile int a[10]; a[p[0]] = 1; p[1] = a[p[2]]; }`)}
	clang := compiler{program: peerCompiler, args: []string{"--target=nvptx64-nvidia-cuda", "-march=" + nvidiaProcessor, "--cuda-feature=+ptx70", "-S"}}
	got, err := kit.footprints(t.Context(), clang, src, dir)
	if err != nil {
		t.Fatal(err)
	}
	// It sets the stack pointer, and exits.
	if want := (footprint{instructions: 2, registers: 4}); got["empty"] != want {
		t.Errorf("the empty kernel has %+v, want %+v", got["empty"], want)
	}
	if f := got["framed"]; f.frame != 40 || f.spills != 0 || f.instructions <= 2 {
		t.Errorf("the kernel with an array has %+v, want a frame of 40 bytes", f)
	}
}

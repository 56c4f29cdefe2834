package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// letFoldersSettle outlasts the time for which no stamp is taken for the contents of its file or folder.
func letFoldersSettle() { time.Sleep(2100 * time.Millisecond) }

// isShortcut tells a hit with one artifact that was not planned: it reads only that and the shortcut from the cache.
func isShortcut(calls []call) bool {
	values := 0
	for _, call := range calls {
		if call.name == "openat" && strings.Contains(call.path, "/v1/") && !strings.Contains(call.path, "/counts/") {
			values++
		}
	}
	return values <= 2
}

func TestShortcutLooksWherePlanningDoes(t *testing.T) {
	t.Parallel()
	require(t, "strace", "cuda")
	c := newCheckout(t, map[string]string{
		"k.cl": "#include <a.h>\nkernel void k(global int *out) { *out = A; }", "inc/a.h": "#define A 1",
		"k.cu": "#include <a.h>\n__global__ void k(int *out) { *out = A; }",
	})
	c.env = append(c.env, "TRICC_CLANG=", "PATH="+t.TempDir()+":/usr/bin:/bin", "CUDA_PATH="+filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda"))
	letFoldersSettle()
	for _, flags := range []string{"k.cl -g -MD", "k.cl --offload-arch=gfx90a,sm_80 --embed=c --embed-name=k", "k.cu -march=sm_80"} {
		args := strings.Fields(flags + " -Iinc -o out")
		if first := c.build("on", "out", args...); first.Failed {
			t.Fatal(first.Messages)
		}
		// The command is another, as build has added to it, and the plan the same.
		planned, hit := c.trace("on", args...), c.trace("on", args...)
		if isShortcut(planned) || !isShortcut(hit) {
			t.Fatalf("%s: the first hit must be planned, and the second not; they make %d and %d calls", flags, len(planned), len(hit))
		}
		checked := map[string]bool{}
		for _, call := range hit {
			checked[call.path] = true
		}
		for _, call := range planned {
			_, err := os.Lstat(call.path)
			isOwn := strings.Contains(call.path+"/", "/v1/") || strings.Contains(call.path, "/tricc-") && err != nil
			// A folder stands for all that it lacks.
			witness := call.path
			for err != nil && !checked[witness] && !exists(witness) {
				witness = filepath.Dir(witness)
			}
			// A file is looked at by only one of its folder's paths.
			folder, _ := filepath.EvalSymlinks(filepath.Dir(witness))
			if !checked[witness] && !checked[filepath.Join(folder, filepath.Base(witness))] && !isOwn {
				t.Errorf("%s: planning looks at %s, but a shortcut does not", flags, call.path)
			}
		}
		c.take("out")
	}
}

func TestShortcutEndsWithAnyChange(t *testing.T) {
	t.Parallel()
	require(t, "strace", "clang-19")
	link := func(c checkout, to, name string) {
		os.Remove(filepath.Join(c.dir, name))
		c.must(os.Symlink(to, filepath.Join(c.dir, name)))
	}
	changes := map[string]func(c *checkout){
		"a header is shadowed in a folder that had stood for its gaps": func(c *checkout) { c.write("first/b.h", "#warning shadow") },
		"a link there comes to lead somewhere":                         func(c *checkout) { c.write("elsewhere/e.h", "#warning link") },
		"a header keeps its size and time": func(c *checkout) {
			info, err := os.Stat(filepath.Join(c.dir, "second/a.h"))
			c.must(err)
			c.write("second/a.h", "#define A 2")
			c.must(os.Chtimes(filepath.Join(c.dir, "second/a.h"), time.Time{}, info.ModTime()))
		},
		"a compiler comes first on PATH":   func(c *checkout) { link(*c, "/usr/bin/clang-19", "bin/clang-19") },
		"a variable names another":         func(c *checkout) { c.env = append(c.env, "CONDA_PREFIX="+filepath.Join(c.dir, "conda")) },
		"the settings add a flag":          func(c *checkout) { c.write("tricc.toml", `flags = ["-DB=3"]`) },
		"the output is a link to a header": func(c *checkout) { link(*c, "second/a.h", "out") },
	}
	// Reading a compiler is most of a first build, and waiting most of the rest.
	cache, checkouts := t.TempDir(), map[string]checkout{}
	for name := range changes {
		c := newCheckout(t, map[string]string{
			"k.cl": "#include <a.h>\n#include <b.h>\n#include <c.h>\n#include <d.h>\n#include <e.h>\n" +
				"#ifndef B\n#define B 0\n#endif\nkernel void k(global int *out) { *out = A + B + __clang_major__; }",
			"second/a.h": "#define A 1", "second/b.h": "", "second/c.h": "", "second/d.h": "", "second/e.h": "",
			"first/README": "", "elsewhere/README": "", "bin/README": "", "conda/bin/README": "",
		})
		link(c, "../elsewhere/e.h", "first/e.h")
		link(c, "/usr/bin/clang-19", "conda/bin/clang-19")
		c.env = append(c.env, "TRICC_CLANG=", "PATH="+filepath.Join(c.dir, "bin")+":/usr/bin:/bin", "TRICC_CACHE_DIR="+cache)
		checkouts[name] = c
	}
	letFoldersSettle()
	for name, c := range checkouts {
		args := []string{"-Ifirst", "-Isecond", "-MD", "-c", "-emit-llvm", "k.cl"}
		before := c.build("on", "out", args...)
		if before.Failed || !isShortcut(c.trace("on", slices.Concat(args, []string{"-o", "out"})...)) {
			t.Fatalf("%s: no shortcut was left: %s", name, before.Messages)
		}
		c.take("out")
		c.take("out.d")
		build := func(mode string) outcome {
			changes[name](&c)
			letFilesSettle()
			return c.build(mode, "out", args...)
		}
		got, want := build("on"), build("off")
		if diff := cmp.Diff(want, got); diff != "" || got == before {
			t.Errorf("%s: that has no effect (%t), or another than without a cache (-without +with):\n%s", name, got == before, diff)
		}
	}
}

package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A call is a system call that names a file.
type call struct{ process, name, path string }

// trace returns the calls of a build and of its children.
func (c checkout) trace(mode string, args ...string) (calls []call) {
	log := filepath.Join(c.TempDir(), "trace")
	cmd := c.command(mode, args...)
	cmd.Path, cmd.Args = "/usr/bin/strace", slices.Concat([]string{"strace", "-fy", "-e", "trace=%file", "-o", log, cmd.Path}, args)
	if said, err := cmd.CombinedOutput(); err != nil {
		c.Fatalf("%v: %s", err, said)
	}
	text, err := os.ReadFile(log)
	c.must(err)
	for _, match := range regexp.MustCompile(`(?m)^(\d+) +(\w+)\((?:\w+<([^>]+)>, )?"([^"]+)"`).FindAllStringSubmatch(string(text), -1) {
		if !filepath.IsAbs(match[4]) {
			match[4] = filepath.Join(cmp.Or(match[3], c.dir), match[4])
		}
		calls = append(calls, call{match[1], match[2], filepath.Clean(match[4])})
	}
	return calls
}

// TestHitLooksWhereTheToolsDo also shows that a hit starts no process.
func TestHitLooksWhereTheToolsDo(t *testing.T) {
	t.Parallel()
	require(t, "strace", "clang-15", "llvm-link-15", "ld.lld-15", "clang-19", "ld.lld-19")
	c := newCheckout(t, map[string]string{
		"src/k.cl": `#include "lib/a.h"
#define NAME <b.h>
#include NAME
#if __has_include("missing.h")
#endif
kernel void k(global float *out) { *out = sin(*out); }`,
		"quoted/README": "", "two/lib/a.h": `#include "b.h"`, "two/b.h": "#pragma once\n#include_next <b.h>",
		"system/b.h": `#include "deep/c.h"`, "after/deep/c.h": "", "after/forced.h": "",
	})
	// What the tools look at, and that cannot change a result.
	reviewed := regexp.MustCompile(strings.Join([]string{
		`^/(proc|sys|dev)/`, `^/etc/(ld\.so\.\w+|localtime|[\w-]+[-_](release|version))$`, `/tricc-\d+(/|$)`, `/<stdin>$`,
		`\.so(\.\d+)*$`, `^/lib/lib$`, `/lib/(glibc-hwcaps|tls|haswell|avx512_1|x86_64|aarch64|atomics)(/|$)`, // the loader's search
		`(\.hipVersion|/hip/version|/bitcode|/rocm|/cuda[-.\d]*|/ptxas|/terminfo.*)$`, // SDKs that the options turn off
		`/lib/(amdgcn|amdhsa|spirv64)[-\w/]*$`, `/llvm-\d+/include$`,                  // the compiler's own run-time libraries, and the folder above their headers
	}, "|"))

	for _, variant := range []struct{ clang, flags string }{
		{"clang-22", "-mcpu=gfx90a -MD"}, {"clang-22", "-MMD"}, {"clang-19", "-mcpu=gfx90a -MMD"}, {"clang-15", "-mcpu=gfx90a"},
	} {
		c.env = append(c.env, "TRICC_CLANG="+variant.clang)
		args := strings.Fields(variant.flags + " -iquote quoted -Ione -Itwo -isystem system -idirafter after -include forced.h src/k.cl -o out")
		if first := c.build("on", "out", args...); first.Failed {
			t.Fatal(first.Messages)
		}
		hit, checked := c.trace("on", args...), map[string]bool{}
		for _, call := range hit[1:] {
			if checked[call.path] = true; call.name == "execve" {
				t.Errorf("%v: a hit runs %s", variant, call.path)
			}
		}
		isCovered := func(path string) bool {
			info, err := os.Stat(path)
			resolved, _ := filepath.EvalSymlinks(path)
			for above := filepath.Dir(path); err != nil && !checked[path] && !exists(above); above = filepath.Dir(above) {
				path = above
			}
			return checked[path] || checked[resolved] || err == nil && info.IsDir()
		}
		tools, headers := map[string]bool{}, 0
		for _, call := range c.trace("off", args...)[1:] {
			if tools[call.process] = tools[call.process] || call.name == "execve"; !tools[call.process] {
				continue
			}
			if strings.HasSuffix(call.path, ".h") {
				headers++
			}
			if !isCovered(call.path) && !reviewed.MatchString(call.path) {
				t.Errorf("%v: a tool looks at %s, but a hit does not", variant, call.path)
			}
		}
		if headers < 20 {
			t.Errorf("%v: the trace has only %d looks at headers", variant, headers)
		}
	}
}

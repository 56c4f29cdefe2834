//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/cmd/internal/servers"
)

// started returns a function that takes a server for the length of a test.
func started(t *testing.T) func(servers.Server, error) servers.Server {
	return func(server servers.Server, err error) servers.Server {
		if errors.Is(err, servers.ErrMissing) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Stop)
		return server
	}
}

func plainRedis(t *testing.T, config string) string {
	return "redis://" + started(t)(servers.Redis(t.Context(), string(tools()), t.TempDir(), servers.PlainRedis+config)).Address
}

// A teammate is a checkout with its own home, and a cache that starts empty.
type teammate struct{ checkout }

func newTeammate(t *testing.T, files map[string]string, env ...string) teammate {
	return teammate{newCheckout(t, files)}.with("HOME=" + t.TempDir()).with(env...)
}

func (m teammate) with(env ...string) teammate {
	m.env = slices.Concat(m.env, env)
	return m
}

// elsewhere returns a checkout with a longer name on the same machine. With absolute paths it misses
// the local cache, and need not read the tools again as a new machine would.
func (m teammate) elsewhere(files map[string]string) teammate {
	m.dir += "/elsewhere"
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

// words splits a command, in which $PWD stands for the checkout.
func (m teammate) words(command string) []string {
	return strings.Fields(strings.ReplaceAll(command, "$PWD", m.dir))
}

// run returns all that tricc says, which must succeed.
func (m teammate) run(mode, command string) string {
	m.Helper()
	said, err := m.command(mode, m.words(command)...).CombinedOutput()
	if err != nil {
		m.Fatalf("tricc %s: %v: %s", command, err, said)
	}
	return string(said)
}

var serverWarning = regexp.MustCompile(`tricc: warning: .* the shared cache .*\n`)

// builds runs a command that writes "out", and wants the results that it gives without a cache.
// It returns any warning about the server.
func (m teammate) builds(remoteHit bool, command string) (warning string) {
	m.Helper()
	before := m.stats().RemoteHits
	said := m.run("on", command+" -o out")
	got := []string{serverWarning.ReplaceAllString(said, ""), m.take("out"), m.take("out.d")}
	if hit := m.stats().RemoteHits > before; hit != remoteHit {
		m.Errorf("tricc %s: a remote hit is %t\n%s%s", command, hit, said, m.run("on", "cache explain"))
	}
	if diff := cmp.Diff([]string{m.run("off", command+" -o out"), m.take("out"), m.take("out.d")}, got); diff != "" {
		m.Errorf("tricc %s: the cache has changed the results (-without +with):\n%.2000s", command, diff)
	}
	return serverWarning.FindString(said)
}

func wantText(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("got %q, want %q", got, pattern)
	}
}

func kernelWith(body string) string {
	return "#include <h.h>\nkernel void k(global float *out) { " + body + "; }\n"
}

func TestSecondMachineCompilesNothing(t *testing.T) {
	t.Parallel()
	require(t, "strace", "libclc-22")
	files := map[string]string{
		"tricc.toml": `flags = ["-Iinclude", "-include", "first.h"]`, "first.h": "",
		"src/k.cl": kernelWith("out[get_global_id(0)] = sin(*out) * N"), "include/h.h": "#warning look\n#define N 3\n",
	}
	first, second := newTeammate(t, files), newTeammate(t, files)

	// The second has its compiler, that one's headers and the device libraries under another prefix.
	prefix := teammate{checkout{t, t.TempDir(), nil}}
	for from, to := range map[string]string{
		"/usr/lib/llvm-22/bin/clang": "bin/clang", "/usr/lib/clc/nvptx64--nvidiacl.bc": "lib/clc/nvptx64--nvidiacl.bc",
		"/usr/lib/llvm-22/lib/clang/22/include/opencl-c-base.h": "lib/clang/22/include/opencl-c-base.h",
	} {
		data, err := os.ReadFile(from)
		prefix.must(err)
		prefix.write(to, string(data))
	}
	prefix.must(os.Chmod(prefix.dir+"/bin/clang", 0o755))
	second = second.with("TRICC_CLANG="+prefix.dir+"/bin/clang", "TRICC_ROOTS="+prefix.dir, "LD_LIBRARY_PATH=/usr/lib/llvm-22/lib")

	for _, kind := range []string{"redis", "nginx"} {
		url, dir := teamServer(t, kind)
		first := first.with(loggingIn(url, dir, "ci")...)
		second := second.with(loggingIn(url, dir, "dev")...).with("TRICC_REMOTE_CACHE_READ_ONLY=1", "TRICC_CACHE_DIR="+t.TempDir())
		for _, target := range []string{"--target=spirv64", "-mcpu=gfx90a", "-mcpu=sm_80"} {
			command := target + " -MD $PWD/src/k.cl -o out"
			said := first.run("verify", command) // which also sends what it has
			log := filepath.Join(t.TempDir(), "trace")
			cmd := second.command("on", second.words(command)...)
			cmd.Path, cmd.Args = "/usr/bin/strace", slices.Concat([]string{"strace", "-f", "-s999", "-e", "trace=execve", "-o", log, cmd.Path}, cmd.Args[1:])
			saidAgain, err := cmd.CombinedOutput()
			second.must(err)
			trace, err := os.ReadFile(log)
			second.must(err)
			for _, call := range regexp.MustCompile(`execve\(.*`).FindAllString(string(trace), -1)[1:] {
				wantText(t, call, `"(--version|--list|-print-[a-z-]+)"`)
			}
			if want := strings.ReplaceAll(said, first.dir, second.dir); string(saidAgain) != want || !strings.Contains(want, "look") {
				t.Errorf("%s: the messages are %q, want %q", target, saidAgain, want)
			}
			if got := second.take("out"); got != first.take("out") || got == "" {
				t.Errorf("%s: the artifacts differ", target)
			}
			wantText(t, second.take("out.d"), "(?s)"+regexp.QuoteMeta(prefix.dir+"/lib/clang/22/include/opencl-c-base.h")+".*"+regexp.QuoteMeta(second.dir+"/include/h.h"))
		}
		wantText(t, second.run("on", "cache explain"), "remote +hit at "+url)
		// A result that has been fetched is a local one, which needs no server.
		second.builds(false, "--target=spirv64 -MD $PWD/src/k.cl")
		wantText(t, second.run("on", "cache stats"), `(?s)\nhits +4\nmisses +0\n.*remote hits +3\n`)
	}
	wantText(t, first.run("on", "cache stats"), `results sent +6\nremote failures +0`)
}

func TestFoldersThatReachAResult(t *testing.T) {
	t.Parallel()
	server := "TRICC_REMOTE_CACHE=" + plainRedis(t, "")
	const absolute, mapped = "-I$PWD/include $PWD/k.cl", " -ffile-prefix-map=$PWD=."
	const paste = "#define C(a, b) a##b\n"
	cases := []struct {
		header, command string
		// miss is the reason for one, or "".
		miss string
	}{
		{"#warning look", "-MMD -MP -fcolor-diagnostics " + absolute, ""},
		{"", "-c -mcpu=gfx90a " + absolute, ""},
		{"", "-g -mcpu=gfx90a -c " + absolute + mapped, ""},
		{"", "-g -mcpu=gfx90a -c -ffile-compilation-dir=/tmp/x " + absolute, "the output names it"},
		{"", "-g -mcpu=gfx90a -c -Iinclude k.cl", "nothing for these"},
		{"", "-g -mcpu=gfx90a -c -ffile-compilation-dir=. -fdebug-prefix-map=/=x " + absolute, "nothing for these"},
		{"", "-S -emit-llvm " + absolute, "the output names it"},
		{"", "-c -emit-llvm " + absolute, "names it"},
		{"", "-E " + absolute, "the output names it"},
		{"#undef N\n#define N __FILE__[45]", absolute, "names it"},
		{"#undef N\n#define N sizeof(__FI\\\nLE__)", absolute, "__FILE__"},
		{"#undef N\n#define N sizeof(__FILE__)", absolute + mapped, ""},
		{paste + "#undef N\n#define N sizeof(C(__FI, LE__))", absolute, "__FILE__"},
		{paste + "#undef N\n#define N sizeof(C(__FI, LE__))", absolute + mapped, ""},
		{paste + "#define APART __FI LE__", absolute, ""},
		{"#define NAME <h.h>\n#pragma once\n#include NAME", "-include $PWD/include/h.h " + absolute, ""},
		{"#undef N\n#define N sizeof(__FILE__)", "-Iinclude k.cl", ""},
		{"kernel void unnamed(global struct { int i; } *p) {}", "-w -mcpu=gfx90a -c " + absolute, "the output names it"},
		{"", "--embed=c -mcpu=sm_80 -g -ffile-compilation-dir=. " + absolute, "the output names it"},
		{"", "-H " + absolute, "messages name it"},
		{"#warning look", "-fmessage-length=60 " + absolute, "messages name it"},
	}
	first, second := newTeammate(t, nil, server), newTeammate(t, nil, server).elsewhere(nil)
	for i, c := range cases {
		for _, m := range []teammate{first, second} {
			m.write("k.cl", kernelWith(fmt.Sprintf("*out = N + %d", i)))
			m.write("include/h.h", "#define N 1\n"+c.header+"\n")
		}
		letFilesSettle()
		first.run("on", c.command+" -o out")
		first.take("out")
		first.take("out.d")
		if second.builds(c.miss == "", c.command); c.miss != "" {
			wantText(t, second.run("on", "cache explain"), "remote +miss at .*"+c.miss)
		}
	}
	// In the same place, even such a result serves.
	first.with("TRICC_CACHE_DIR="+t.TempDir()).builds(true, "-fmessage-length=60 "+absolute)
}

func TestOldClangMapsNoPathInATypesName(t *testing.T) {
	t.Parallel()
	require(t, "clang-15")
	files := map[string]string{"k.cpp": "template <class T> int n(T) { return sizeof __PRETTY_FUNCTION__; }\nint f() { return n([] {}); }"}
	m := newTeammate(t, files, "TRICC_REMOTE_CACHE="+plainRedis(t, ""), "TRICC_CLANG=clang-15")
	const command = "-c $PWD/k.cpp -ffile-prefix-map=$PWD=."
	m.run("on", command)
	m.elsewhere(files).builds(false, command)
}

func TestSharedResultsAreNeverStale(t *testing.T) {
	t.Parallel()
	server := "TRICC_REMOTE_CACHE=" + plainRedis(t, "")
	files := map[string]string{"k.cl": kernelWith("*out = N"), "one/README": "", "two/h.h": "#define N 1"}
	first, second := newTeammate(t, files, server), newTeammate(t, files, server)
	const command = "-I$PWD/one -I$PWD/two k.cl"
	first.run("on", command+" -o out")
	for _, edit := range [][2]string{{"two/h.h", "has changed"}, {"one/h.h", "has appeared"}} {
		second.write(edit[0], "#define N 2")
		letFilesSettle()
		second.builds(false, command)
		wantText(t, second.run("on", "cache explain"), regexp.QuoteMeta(second.dir+"/"+edit[0]+" "+edit[1]))
	}
	// The server now holds all three.
	newTeammate(t, files, server).builds(true, command)

	// Both read the first one's header, which the second's own only resembles.
	pasted := "#define C(a, b) a##b\n#define H </C(" + first.dir[1:2] + "," + first.dir[2:] + "/two/h.h)>\n#include H"
	for _, include := range []string{`#include "` + first.dir + `/two/h.h"`, pasted} {
		for _, m := range []teammate{first, second} {
			m.write("k.cl", include+"\nkernel void k(global float *out) { *out = N; }")
			m.write("two/h.h", "#define N 1")
			m.take("one/h.h")
		}
		letFilesSettle()
		first.run("on", command+" -o out")
		first.write("two/h.h", "#define N 3")
		letFilesSettle()
		second.builds(false, command)
	}
}

func TestSharedResultReplacesNoHeader(t *testing.T) {
	t.Parallel()
	server := "TRICC_REMOTE_CACHE=" + plainRedis(t, "")
	files := map[string]string{"k.cl": kernelWith("*out = N"), "h.h": "#define N 1"}
	newTeammate(t, files, server).run("on", "-I. k.cl -o out")
	newTeammate(t, files, server).builds(true, "-I. k.cl")
	said, _ := newTeammate(t, files, server).command("on", "-I.", "k.cl", "-o", "h.h").CombinedOutput()
	wantText(t, string(said), "the output h.h is also the input h.h")
}

func TestProjectsAndLinksAreShared(t *testing.T) {
	t.Parallel()
	server := "TRICC_REMOTE_CACHE=" + plainRedis(t, "")
	files := map[string]string{
		"tricc.toml": "flags = ['-Iinclude']\n[build]\ntargets = ['spirv64', 'spirv32']\n[kernel.k]\nsources = ['k.cl', 'f.cl']",
		"k.cl":       kernelWith("*out = f()"), "f.cl": "float f(void) { return 2; }", "include/h.h": "float f(void);",
	}
	first, second := newTeammate(t, files, server), newTeammate(t, files, server)
	for _, m := range []teammate{first, second} {
		m.run("on", "build")
		m.run("on", "-c $PWD/k.cl $PWD/f.cl")
		m.run("on", "$PWD/k.o $PWD/f.o -o linked")
		m.run("on", "--offload-arch=spirv64,spirv32 --embed=c $PWD/k.cl $PWD/f.cl -o embedded.h")
	}
	if stats := second.stats(); stats.RemoteHits != 5 || stats.Misses != 0 {
		t.Errorf("%+v\n%s", stats, second.run("on", "cache explain"))
	}
	for _, name := range []string{"linked", "embedded.h", "k.o"} {
		if got := second.take(name); got == "" || got != first.take(name) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestOtherLanguagesAreShared(t *testing.T) {
	t.Parallel()
	require(t, "glslc", "libclc-22", "g++")
	server := "TRICC_REMOTE_CACHE=" + plainRedis(t, "")
	files := map[string]string{
		"include/h.h": "#define N 3\n", "k.cu": "#include <h.h>\n__global__ void k(int *out) { out[threadIdx.x] = N; }",
		"k.hip":  "#include <cassert>\n#include <h.h>\n__attribute__((global)) void k(int *out) { *out = N; }",
		"k.comp": "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include <h.h>\nlayout(local_size_x = N) in;\nvoid main() {}",
	}
	first, second := newTeammate(t, files, server), newTeammate(t, files, server)
	for _, c := range []struct {
		command string
		hit     bool
	}{
		{"-mcpu=sm_80 -c -MD $PWD/k.cu", true},
		{"-mcpu=gfx90a -c --device-headers=none $PWD/k.hip", true},
		{"-MD $PWD/k.comp", true},
		{"-g -ffile-prefix-map=$PWD=. $PWD/k.comp", true},
		{"-g --embed=c $PWD/k.comp", false},
	} {
		first.run("on", "-I$PWD/include -o out "+c.command)
		first.take("out")
		second.builds(c.hit, "-I$PWD/include "+c.command)
	}
}

func TestFetchedResultsKeepToTheLocalLimit(t *testing.T) {
	t.Parallel()
	server, files := "TRICC_REMOTE_CACHE="+plainRedis(t, ""), map[string]string{"k.cl": strings.Repeat("int i;\n", 20000)}
	first, second := newTeammate(t, files, server), newTeammate(t, files, server, "TRICC_CACHE_MAX_SIZE=300kB")
	for i := range 5 {
		command := fmt.Sprintf("-E -Di=i%d k.cl -o out", i)
		first.run("on", command)
		second.run("on", command)
	}
	if stats := second.stats(); stats.RemoteHits != 5 || stats.Size > 300e3 {
		t.Errorf("%+v", stats)
	}
}

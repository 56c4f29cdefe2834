package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var workerJobs = flag.Int("worker-jobs", 30, "the number of outputs in TestWorkers/survive_a_kill")

// remoteSources have all that the preprocessor's output would lose: columns after a macro, a warning
// inside one, the names of files, and one header under two names.
func remoteSources() map[string]string {
	return map[string]string{
		"src/k.cl": `#include "../inc/once.h"
#include <alias.h>
#include <quiet.h>
#if __has_include("probed.h")
#define FOUND 1
#endif
constant char file[] = __FILE__;
kernel void k(global float *x) { x[get_global_id(0)] = NARROW(sin(x[once()])) + FOUND + file[(int)x[1]]; }
`,
		"inc/once.h":     "#pragma once\n#define NARROW(x) (x + (char)(1 << 40))\nstatic int once(void) { return 1; }\n",
		"system/quiet.h": "static int quiet(void) { return 1 << 40; }\n",
		"src/probed.h":   "",
		"other.cl":       "kernel void other(global int *x) { *x = 2; }\n",
		"k.cu":           "__global__ void k(float *x) { x[threadIdx.x] = sinf(x[blockIdx.x]); }\n",
		"k.cpp":          "#include <tricc/kernel.h>\ntemplate <class T> T twice(T x) { return 2 * x; }\nint f(int x) { return twice(x); }\n",
		"k.hip":          "#include <type_traits>\n#include <quiet.h>\n__attribute__((global)) void k(int *x) { *x = std::is_signed<char>::value; }\n",
		"k.c":            "#if __has_include(<quiet.h>)\nint f(void) { return sizeof __FILE__; }\n#endif\n",
		"embeds.c":       "#if __has_embed(\"word\")\nint f(void) { return 1; }\n#endif\n",
		"wrong.cl":       "#define BAD(x) x +\nkernel void k(global int *x) { *x = BAD(1); }\n",
		"undefined.cl":   "int missing(void);\nkernel void k(global int *x) { *x = missing(); }\n",
		"dated.cl":       "constant char date[] = __DA\\\nTE__;\nkernel void k(global char *x) { *x = date[x[1]]; }\n",
		"pasted.cl":      "#define C(a, b) a##b\nconstant char date[] = C(__TIMES, TAMP__);\nkernel void k(global char *x) { *x = date[x[1]]; }\n",
		"incbin.cl":      `kernel void k(global int *x) { __asm volatile(".incbin \"word\""); }` + "\n",
		"word":           "\x00\x00\x80\xbf",
	}
}

// warningsOf parts tricc's warnings about workers from the other messages.
func warningsOf(o *outcome) (warnings []string) {
	var rest strings.Builder
	for line := range strings.Lines(o.Messages) {
		if strings.HasPrefix(line, "tricc: warning: ") && strings.Contains(line, "worker") {
			warnings = append(warnings, line)
		} else {
			rest.WriteString(line)
		}
	}
	o.Messages = rest.String()
	return warnings
}

func TestWorkers(t *testing.T) {
	t.Parallel()
	require(t, "distcc", "distccd", "libclc-22", "ar", "g++")
	cache, workersCache, program := t.TempDir(), publicFolder(t), publicTricc(t, "")
	for name, test := range map[string]func(*testing.T, farm){
		"give the local build":          giveTheLocalBuild,
		"keep results":                  keepResults,
		"leave unfit ones alone":        leaveUnfitOnesAlone,
		"compare libraries by contents": compareLibrariesByContents,
		"spare headers":                 spareHeaders,
		"take only requests":            takeOnlyRequests,
		"answer the doctor":             answerTheDoctor,
		"read distcc's settings":        readDistccsSettings,
		"sweep up requests":             sweepUpRequests,
		"survive a kill":                surviveAKill,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A busy machine must not pass for a hung worker.
			test(t, farm{newCheckout(t, remoteSources()), workersCache, program}.with("TRICC_CACHE_DIR="+cache, "DISTCC_IO_TIMEOUT=120"))
		})
	}
}

func giveTheLocalBuild(t *testing.T, c farm) {
	c.must(os.Symlink("once.h", filepath.Join(c.dir, "inc/alias.h")))
	one, two := c.startWorker(workerSetUp{}), c.startWorker(workerSetUp{})
	// A worker that read the settings in its working folder could do nothing.
	for _, w := range []*distccd{one, two} {
		c.must(os.WriteFile(filepath.Join(w.home, "tricc.toml"), []byte("not TOML"), 0o644))
	}
	c.write("missing.cl", "int missing(void) { return 1; }\n")
	for _, arch := range []string{"gfx90a", "spirv64"} {
		c.must(c.command("off", "--offload-arch="+arch, "-c", "missing.cl", "-o", "missing.o").Run())
		c.must(exec.Command("ar", "rcS", filepath.Join(c.dir, arch+".a"), filepath.Join(c.dir, "missing.o")).Run())
	}
	c.write("paused.cl", "kernel void k(global long16 *x) { x[0] = x[1]; }\n")
	c.write("divided.cl", `#define K(k) kernel void k(global int *x) { _Pragma("unroll") for (int i = 0; i < 64; i++) *x += ((int16)(i) * 3 + 0 - 0 | 0 | 0 | 0 | 0).s3; }
K(a) K(b)`)
	remote := c.using(one, two)
	const search = " -Iinc -isystem system "
	for _, test := range []struct {
		args string
		// stays is the reason for the first job that runs here, if any does.
		stays string
		fails bool
	}{
		{args: "--offload-arch=spirv64,gfx90a,sm_80 -g -MD src/k.cl" + search},
		{args: "-mcpu=gfx90a -g -gembed-source -MMD -MP " + c.dir + "/src/k.cl" + search},
		{args: "-mcpu=sm_80 -c -g -O0 -fcolor-diagnostics src/../src/k.cl" + search},
		{args: "-mcpu=sm_80 paused.cl"},
		{args: "-mcpu=gfx90a divided.cl"},
		{args: "--target=spirv64 -O3 -Werror -Wno-shift-count-overflow src/k.cl other.cl" + search},
		{args: "-mcpu=gfx90a -g --device-headers=prelude k.cu"},
		{args: "--target=spirv64 -c k.cpp"},
		{args: "-mcpu=sm_80 -c -g -MMD --device-headers=none " + c.dir + "/k.hip" + search},
		{args: "-mcpu=gfx90a -c -MMD k.c" + search},
		{args: "-c -MMD k.c -isystem none/../system -include system/quiet.h -w", stays: "found other headers"},
		{args: "-c -std=c23 -MMD embeds.c", stays: "#embed"},
		{args: "-c other.cl -Iinc -Inone -Wmissing-include-dirs", stays: "this machine's folders"},
		{args: "-mcpu=gfx90a undefined.cl gfx90a.a", stays: "names temporary files"},
		{args: "undefined.cl spirv64.a", stays: "names temporary files"},
		{args: "wrong.cl", stays: "stopped", fails: true},
		{args: "-mcpu=gfx90a undefined.cl", stays: "failed the stage", fails: true},
		{args: "dated.cl", stays: "use the date"},
		{args: "pasted.cl", stays: "put together"},
		{args: "-mcpu=gfx90a incbin.cl", stays: ".incbin"},
		{args: "other.cl -Xclang -fno-validate-pch", stays: "cannot tell which files"},
	} {
		args, output := strings.Fields(test.args), "out"
		if strings.Contains(test.args, "--offload-arch") {
			output = "out.bundle"
			args = append(args, "-MF", output+".d")
		}
		want := c.build("off", output, args...)
		if want.Failed != test.fails {
			t.Fatalf("%s: %s", test.args, want.Messages)
		}
		if diff := cmp.Diff(want, remote.build("off", output, args...)); diff != "" {
			t.Errorf("%s: -local +remote:\n%s", test.args, diff)
		}
		shown := remote.build("off", output, append(args, "-v")...).Messages
		_, reason, stayed := strings.Cut(shown, "# runs here: ")
		reason, _, _ = strings.Cut(reason, "\n")
		if stayed != (test.stays != "") || !strings.Contains(reason, test.stays) || !stayed && !strings.Contains(shown, "# ran on 127.0.0.1:") {
			t.Errorf("%s: want only %q to keep a job here, but -v shows\n%s", test.args, test.stays, shown)
		}
	}
}

func spareHeaders(t *testing.T, c farm) {
	w := c.startWorker(workerSetUp{})
	c.write("includes.cl", "#include <quiet.h>\nkernel void k(global int *x) { *x = quiet(); }\n")
	for _, rule := range []string{"-w", "-MMD"} {
		before := w.requests()
		said, err := c.using(w).command("off", "includes.cl", "-isystem", "system", rule, "-o", "system/quiet.h").CombinedOutput()
		if err == nil || w.requests() == before || !strings.Contains(string(said), "is also the input system/quiet.h") {
			t.Errorf("%s: got %v after %d requests, and %s", rule, err, w.requests()-before, said)
		}
	}
}

func keepResults(t *testing.T, c farm) {
	c = c.with("TRICC_CACHE_DIR="+t.TempDir(), "TRICC_REMOTE_CACHE="+plainRedis(t, ""), "TRICC_REMOTE_CACHE_TIMEOUT=1m")
	w := c.startWorker(workerSetUp{})
	remote, args := c.using(w), []string{"other.cl", "dated.cl", "-MD"}
	c.write("dated.cl", "kernel void k(global int *x) { *x = 1; }\n")
	first, sent := remote.build("on", "out", args...), w.requests()
	if again := remote.build("on", "out", args...); first.Failed || again != first || sent != 2 || w.requests() != sent || c.stats().Hits != 1 {
		t.Errorf("got %+v after %d requests, then %+v after %d; want 2 requests, and then a hit", first, sent, again, w.requests())
	}
	second := remote.with("TRICC_CACHE_DIR=" + t.TempDir())
	if shared := second.build("on", "out", args...); shared != first || w.requests() != sent || second.stats().RemoteHits != 1 {
		t.Errorf("on another machine: got %+v, and %d more requests; want the worker's result from the shared cache", shared, w.requests()-sent)
	}
	c.write("dated.cl", "kernel void k(global int *x) { *x = 1; } // a comment\n")
	if edited := remote.build("on", "out", args...); edited != first || w.requests() != sent+1 {
		t.Errorf("after an edit of a comment: got %+v, and %d requests; want only that file to be sent", edited, w.requests()-sent)
	}
	if verified := remote.build("verify", "out", args...); verified != first || w.requests() != sent+1 {
		t.Errorf("verifying: got %+v, and %d more requests", verified, w.requests()-sent-1)
	}
}

func leaveUnfitOnesAlone(t *testing.T, c farm) {
	require(t, "clang-19")
	want := c.build("off", "out", "other.cl")
	// This spoils the magic number of SPIR-V, and corrects the answer's digest.
	const spoil = `"$REAL" "$@" && tail -c +43 "$4" | LC_ALL=C sed 's/\x03\x02\x23\x07/junk/' >"$4.rest" &&
{ printf 'tricc job\n'; /usr/bin/printf "$(sha256sum <"$4.rest" | cut -c-64 | sed 's/../\\x&/g')"; cat "$4.rest"; } >"$4"`
	for name, test := range map[string]struct {
		workerSetUp
		signal  syscall.Signal
		warning string
	}{
		"another tricc":    {workerSetUp: workerSetUp{tail: "x"}, warning: "its tricc differs"},
		"another compiler": {workerSetUp: workerSetUp{env: []string{"TRICC_CLANG=clang-19"}}, warning: "nothing identical to clang 22"},
		"no cache":         {workerSetUp: workerSetUp{env: []string{"TRICC_CACHE_DIR=/dev/null/x"}}, warning: "cannot write to its cache folder"},
		"no Landlock":      {workerSetUp: workerSetUp{noLandlock: true, env: []string{"TRICC_WORKER_UNCONFINED="}}, warning: "has no Landlock; use Linux 5.13"},
		"refusing":         {workerSetUp: workerSetUp{allow: "127.0.0.2"}, warning: "does not allow this machine"},
		"damaged answer":   {workerSetUp: workerSetUp{wrapper: `"$REAL" "$@" && echo >>"$4"`}, warning: "its answer is damaged"},
		"invalid artifact": {workerSetUp: workerSetUp{wrapper: spoil}, warning: `the stage "verify" failed with it`},
		"dead":             {signal: syscall.SIGKILL, warning: "not used for 1 min"},
		"hung":             {signal: syscall.SIGSTOP, warning: "stayed silent"},
	} {
		t.Run(name, func(t *testing.T) {
			c := c
			c.T = t
			w := c.startWorker(test.workerSetUp)
			if c = c.using(w); test.signal != 0 {
				w.signal(test.signal)
				c = c.with("DISTCC_IO_TIMEOUT=1")
			}
			args := []string{"other.cl", "-DFOR=" + name} // so that no other has filled the cache
			got := c.build("on", "out", args...)
			warnings := warningsOf(&got)
			if got != want || len(warnings) != 1 || !strings.Contains(warnings[0], w.address) || !strings.Contains(warnings[0], test.warning) {
				t.Errorf("got %+v and %q; want the local build, and one warning with %q", got, warnings, test.warning)
			}
			sent := w.requests()
			for _, mode := range []string{"on", "off"} {
				if again := c.build(mode, "out", args...); again != want || w.requests() != sent {
					t.Errorf("again with the cache %s: got %+v, and %d more requests", mode, again, w.requests()-sent)
				}
			}
		})
	}
}

func compareLibrariesByContents(t *testing.T, c farm) {
	w := c.startWorker(workerSetUp{})
	installed, _ := filepath.Glob(evidenceOf("rocm-device-libs"))
	own := filepath.Join(c.dir, "libraries")
	c.must(os.CopyFS(own, os.DirFS(filepath.Dir(installed[0]))))
	c = c.using(w)
	args := []string{"-mcpu=gfx90a", "--rocm-device-lib-path=" + own, "other.cl"}
	if got := c.build("off", "out", args...); got.Messages != "" || w.requests() != 1 {
		t.Errorf("with a copy of the libraries: got %q, and %d requests", got.Messages, w.requests())
	}
	c.write("libraries/oclc_daz_opt_off.bc", c.take("libraries/oclc_daz_opt_on.bc"))
	if got := c.build("off", "out", args...); got.Failed || !strings.Contains(got.Messages, "nothing identical to "+own+"/oclc_daz_opt_off.bc") {
		t.Errorf("with a changed library: got %q", got.Messages)
	}
	if got := c.build("off", "out", "other.cl"); got.Messages != "" || w.requests() != 3 {
		t.Errorf("a build that does not need it: got %q, and %d requests in all", got.Messages, w.requests())
	}
}

func takeOnlyRequests(t *testing.T, c farm) {
	c.write("k.i", remoteSources()["other.cl"])
	w := c.startWorker(workerSetUp{})
	distcc := func(hosts, command string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "distcc", strings.Fields(command)...)
		cmd.Dir, cmd.Env = c.dir, c.with("PATH="+os.Getenv("PATH"), "DISTCC_DIR="+t.TempDir(), "DISTCC_HOSTS="+hosts, "DISTCC_FALLBACK=0", "DISTCC_SKIP_LOCAL_RETRY=1").env
		said, err := cmd.CombinedOutput()
		return string(said), err
	}
	for command, want := range map[string]string{
		"clang-22 -c k.i -o k.o":                         "server provided no answer",
		"tricc -c k.i -o k.o":                            "is not from tricc",
		"tricc -Xclang -load -Xclang p.so -c k.i -o k.o": "takes only the requests of another tricc",
		"tricc --reproduce=x.tar -c k.i":                 "takes only the requests of another tricc",
		"tricc @commands -c k.i -o k.o":                  "takes only the requests of another tricc",
		"tricc cache clear -c k.i -o k.o":                "takes only the requests of another tricc",
	} {
		if said, err := distcc(w.address, command); err == nil || !strings.Contains(said, want) {
			t.Errorf("%s: got %v and %q, want %q", command, err, said, want)
		}
	}
	// The client marks a compiler that it runs itself as distccd does.
	if said, err := distcc("localhost", "tricc -c -x cl k.i -o k.o"); err != nil || c.take("k.o") == "" {
		t.Errorf("run by the client: got %v and %q", err, said)
	}
}

func answerTheDoctor(t *testing.T, c farm) {
	good, other := c.startWorker(workerSetUp{}), c.startWorker(workerSetUp{tail: "x"})
	// Where distccd cannot read its list of commands, it allows all.
	open := c.startWorker(workerSetUp{noLandlock: true, env: []string{"DISTCC_CMDLIST=/dev/null/x", "PATH=" + filepath.Dir(c.program) + ":/usr/bin:/bin"}})
	text, err := c.using(good, other, open).command("on", "doctor", "--json").Output()
	var report struct {
		Workers []struct {
			Works   bool
			Problem string
			Advice  []string
		}
	}
	c.must(json.Unmarshal(text, &report))
	if w := report.Workers; err == nil || len(w) != 3 || !w[0].Works || good.requests() == 0 || w[1].Works || !strings.Contains(w[1].Problem, "its tricc differs") {
		t.Fatalf("got %v and %s", err, text)
	}
	for i, want := range map[int]bool{0: false, 2: true} {
		if advice := strings.Join(report.Workers[i].Advice, "\n"); strings.Contains(advice, "also runs other compilers") != want {
			t.Errorf("worker %d: got the advice %q", i, advice)
		}
	}
	wantText(t, strings.Join(report.Workers[2].Advice, "\n"), "serves without Landlock")
}

func readDistccsSettings(t *testing.T, c farm) {
	w := c.startWorker(workerSetUp{})
	for _, value := range []string{"5m", "0"} {
		wantText(t, c.using(w).with("DISTCC_IO_TIMEOUT="+value).build("off", "out", "other.cl").Messages, "error: DISTCC_IO_TIMEOUT is .*whole seconds")
	}
	// The list is an entry of the user's file, which is never parted at its commas.
	c.write("tricc/config.toml", fmt.Sprintf(`workers = ["%s/2,cpp,lzo"]`, w.address))
	if got := c.with("XDG_CONFIG_HOME="+c.dir).build("off", "out", "other.cl"); got.Messages != "" || w.requests() != 1 {
		t.Errorf("got %q, and %d requests", got.Messages, w.requests())
	}
}

func sweepUpRequests(t *testing.T, c farm) {
	// Each request is killed once its folder is there, and is then tried again.
	w := c.startWorker(workerSetUp{wrapper: `"$REAL" "$@" & until [ -d "$TMPDIR"/tricc-*/work ] || [ -s "$4" ]; do :; done; kill -9 $!; wait; exec "$REAL" "$@"`})
	got := c.using(w).build("off", "out", "other.cl")
	if left, _ := filepath.Glob(w.home + "/tricc-*"); got.Messages != "" || w.requests() != 1 || left != nil {
		t.Errorf("got %q after %d requests, which have left %q", got.Messages, w.requests(), left)
	}
}

// surviveAKill builds each variant of a project for three targets. To run it at full size:
//
//	go test ./cmd/tricc -run TestWorkers/survive -v -worker-jobs=900
func surviveAKill(t *testing.T, c farm) {
	project := "[build]\ntargets = [\"spirv64\", \"gfx90a\", \"sm_80\"]\n[kernel.k]\nsources = [\"k.cl\"]\n"
	for i := range *workerJobs / 3 {
		project += fmt.Sprintf("variants.v%d = [\"N=%d\"]\n", i, i)
	}
	c.write("tricc.toml", project)
	c.write("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] += N; }\n")
	takeOutputs := func() map[string]string {
		outputs := map[string]string{}
		entries, _ := os.ReadDir(filepath.Join(c.dir, "build"))
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				outputs[entry.Name()] = c.take(filepath.Join("build", entry.Name()))
			}
		}
		return outputs
	}
	began := time.Now()
	c.must(c.command("off", "build").Run())
	want, localTime := takeOutputs(), time.Since(began)

	survivor, victim := c.startWorker(workerSetUp{}), c.startWorker(workerSetUp{})
	var said strings.Builder
	// With a resident compiler, this machine would finish nearly all by itself.
	cmd := c.with("TRICC_RESIDENT=off").using(survivor, victim).command("off", "build", "-j1")
	cmd.Stderr, began = &said, time.Now()
	c.must(cmd.Start())
	// It is killed with a request in hand.
	c.await("both workers to be busy", func() bool {
		log := victim.log()
		return survivor.requests()+victim.requests() >= *workerJobs/3 && strings.Count(log, "compile from") > strings.Count(log, "job complete")
	})
	victim.signal(syscall.SIGKILL)
	before := survivor.requests()
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &said)
	}
	t.Logf("%d outputs: %.1f s here alone, %.1f s with workers; the killed one answered %d requests, and the other %d, %d of them afterwards",
		len(want), localTime.Seconds(), time.Since(began).Seconds(), strings.Count(victim.log(), "job complete"), survivor.requests(), survivor.requests()-before)

	if got := takeOutputs(); len(want) != *workerJobs || !cmp.Equal(want, got) {
		t.Errorf("the %d outputs differ from the %d that were built here", len(got), len(want))
	}
	if before == 0 || survivor.requests() == before {
		t.Errorf("the other worker had %d requests before the kill, and %d in all", before, survivor.requests())
	}
	// A long build tries the dead worker again each minute.
	warnings := slices.DeleteFunc(strings.Split(said.String(), "\n"), func(line string) bool { return !strings.Contains(line, "warning") })
	if n := len(warnings); n == 0 || n > 1+int(time.Since(began).Minutes()) || !strings.Contains(warnings[0], victim.address) {
		t.Errorf("got the warnings %q, want one of %s", warnings, victim.address)
	}
}

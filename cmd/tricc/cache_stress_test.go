//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the cache's random tests")
	edits = flag.Int("edits", 40, "the number of edits in TestRandomEdits")
)

// A checkout is a folder in which the tricc under test builds, with a cache of its own.
type checkout struct {
	*testing.T
	dir string
	env []string
}

func newCheckout(t *testing.T, files map[string]string) checkout {
	require(t, "clang-22", "llvm-link-22", "ld.lld-22", "rocm-device-libs")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	c := checkout{t, dir, []string{"PATH=/usr/bin:/bin", "TRICC_CLANG=clang-22", "TRICC_CACHE_DIR=" + t.TempDir(), "TMPDIR=" + t.TempDir()}}
	c.must(err)
	for name, text := range files {
		c.write(name, text)
	}
	letFilesSettle()
	return c
}

func (c checkout) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checkout) write(name, text string) {
	path := filepath.Join(c.dir, name)
	c.must(os.MkdirAll(filepath.Dir(path), 0o777))
	c.must(os.WriteFile(path, []byte(text), 0o666))
}

// take removes a file, and returns what it held.
func (c checkout) take(name string) string {
	data, _ := os.ReadFile(filepath.Join(c.dir, name))
	os.Remove(filepath.Join(c.dir, name))
	return string(data)
}

func (c checkout) command(mode string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.Context(), "tricc", args...)
	cmd.Dir, cmd.Env = c.dir, append(slices.Clone(c.env), "TRICC_CACHE="+mode)
	return cmd
}

// An outcome is all that a user gets from a build.
type outcome struct {
	Failed                      bool
	Messages, Artifact, Depfile string
}

func (c checkout) build(mode, output string, args ...string) outcome {
	messages, err := c.command(mode, slices.Concat(args, []string{"-o", output})...).CombinedOutput()
	return outcome{err != nil, string(messages), c.take(output), c.take(output + ".d")}
}

func (c checkout) stats() (stats driver.CacheStats) {
	text, err := c.command("on", "cache", "stats", "--json").Output()
	c.must(errors.Join(err, json.Unmarshal(text, &stats)))
	return stats
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// TestRandomEdits draws from few enough states that earlier ones come back.
func TestRandomEdits(t *testing.T) {
	t.Parallel()
	const source = `#include "a.h"
#include <b.h>
#if __has_include("c.h")
#define C 1
#else
#define C 0
#endif
int helper(void);
kernel void k(global int *out) { *out = A + 10 * B + 100 * C + 1000 * helper() + %d; }
`
	c := newCheckout(t, map[string]string{
		"src/k.cl": fmt.Sprintf(source, 0), "src/helper.cl": "#include \"b.h\"\nint helper(void) { return B; }\n",
		"last/a.h": "#define A 9\n", "last/b.h": "#define B 9\n",
	})
	random := rand.New(rand.NewPCG(*seed, 0))
	search := []string{"-Ione", "-Itwo", "-isystem", "system", "-idirafter", "last"}
	flags, depfile := []string{"-O0"}, "-MD"
	undo := func() {}
	for step := range *edits {
		macro := pick(random, "A", "B", "C")
		header := filepath.Join(pick(random, "src", "one", "two", "system"), strings.ToLower(macro)+".h")
		edit := pick(random, "define", "define", "warn", "forward", "break", "remove", "source", "flags", "undo", "undo", "undo", "none")
		change := func(name, text string) {
			old := c.take(name)
			put := func(text string) {
				if c.take(name); text != "" {
					c.write(name, text)
				}
			}
			put(text)
			undo = func() { put(old) }
		}
		switch value := random.IntN(2); edit {
		case "define":
			change(header, fmt.Sprintf("#define %s %d\n", macro, value))
		case "warn":
			change(header, fmt.Sprintf("#warning old\n#define %s %d\n", macro, value))
		case "forward":
			change(header, fmt.Sprintf("#include_next <%s>\n", filepath.Base(header)))
		case "break":
			change(header, "#error broken\n")
		case "remove":
			change(header, "")
		case "source":
			change("src/k.cl", pick(random, "", "// comment\n")+fmt.Sprintf(source, value))
		case "flags":
			flags, depfile = pick(random, []string{"-O0"}, []string{"-O0", "-w"}, []string{"-mcpu=gfx90a"}), pick(random, "-MD", "-MMD")
		case "undo":
			undo()
		}
		letFilesSettle()
		output := pick(random, "out", "other")
		args := slices.Concat(search, flags, []string{"src/k.cl", "src/helper.cl", depfile, "-MF", output + ".d"})
		want := c.build("off", output, args...)
		if diff := cmp.Diff(want, c.build("on", output, args...)); diff != "" {
			t.Fatalf("-seed=%d, step %d (%s %s), %q (-without the cache +with):\n%s", *seed, step, edit, header, args, diff)
		}
		if want.Failed {
			undo()
		}
	}
	stats := c.stats()
	if t.Logf("%+v", stats); stats.Hits < int64(*edits/10) || stats.Misses < int64(*edits/10) || stats.ReusedJobs == 0 {
		t.Error("too few hits, misses or reused jobs to prove anything")
	}
}

// TestKilledWriters has builds share a cache whose limit is low enough for frequent trims.
func TestKilledWriters(t *testing.T) {
	t.Parallel()
	const builders, variants, rounds = 32, 6, 3
	c := newCheckout(t, map[string]string{"k.cl": "#include \"value.h\"\nkernel void k(global int *out) { *out = VALUE; }\n", "value.h": "#warning said\n"})
	argsOf := func(variant int) []string {
		return []string{"-O0", "--no-verify", "k.cl", fmt.Sprint("-DVALUE=", variant)}
	}
	var want [variants]outcome
	for variant := range want {
		if want[variant] = c.build("off", "out", argsOf(variant)...); want[variant].Failed {
			t.Fatal(want[variant].Messages)
		}
	}
	// Or each build would begin by reading the whole compiler.
	c.build("on", "out", argsOf(variants)...)
	c.env = append(c.env, "TRICC_CACHE_MAX_SIZE=400kB")

	random := rand.New(rand.NewPCG(*seed, 1))
	killed := 0
	for round := range rounds {
		var running sync.WaitGroup
		failures, ended := make([]error, builders), make(chan bool, builders)
		var victims []*os.Process
		for i := range builders {
			variant, output := random.IntN(variants/rounds*(round+1)), fmt.Sprint("out", i)
			var messages bytes.Buffer
			cmd := c.command("on", append(argsOf(variant), "-o", output)...)
			cmd.Stderr = &messages
			c.must(cmd.Start())
			if i%2 == 0 {
				victims = append(victims, cmd.Process)
			}
			running.Go(func() {
				failures[i] = cmd.Wait()
				ended <- true
				got := outcome{Failed: failures[i] != nil, Messages: messages.String(), Artifact: c.take(output)}
				if wasKilled := !cmd.ProcessState.Exited(); got != want[variant] && (!wasKilled || got.Artifact != "" && got.Artifact != want[variant].Artifact) {
					t.Errorf("round %d, build %d: %v, with a wrong result; it said %q", round, i, failures[i], got.Messages)
				}
			})
		}
		// The kills are spread over the time in which builds end, and so write to the cache.
		for _, i := range random.Perm(len(victims)) {
			time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
			_ = victims[i].Kill()
			<-ended
		}
		running.Wait()
		killed += len(slices.DeleteFunc(failures, func(err error) bool { return err == nil }))
	}
	for variant := range variants {
		for _, mode := range []string{"on", "verify"} {
			if diff := cmp.Diff(want[variant], c.build(mode, "out", argsOf(variant)...)); diff != "" {
				t.Errorf("variant %d with TRICC_CACHE=%s (-want +got):\n%s", variant, mode, diff)
			}
		}
	}
	stats := c.stats()
	if left, _ := filepath.Glob(stats.Dir + "/v1/tmp-*/*"); left != nil {
		t.Errorf("killed builds have left %q", left)
	}
	if t.Logf("%d killed; %+v", killed, stats); killed == 0 || stats.Hits < variants {
		t.Error("too few kills or hits to prove anything")
	}
}

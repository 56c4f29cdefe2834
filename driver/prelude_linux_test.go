package driver_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/runner"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/driver/plan"
)

// A preludeTrial builds in one folder, with one cache, and notes how clang is run.
type preludeTrial struct {
	runner.Local
	*testing.T
	dir, clang string
	cache      cache.Cache
	runs       []string
}

func newPreludeTrial(t *testing.T, clang string) *preludeTrial {
	if _, err := exec.LookPath(clang); err != nil {
		t.Skip("missing tool:", clang)
	}
	p := &preludeTrial{T: t, dir: t.TempDir(), clang: clang, cache: cache.Cache{Store: store.Store{Dir: t.TempDir()}, Env: os.Environ(), Off: true}}
	p.write("system/README", "")
	p.write("own/factor.h", "#include <assert.h>\n#ifndef FACTOR\n#define FACTOR 2\n#endif\n__device__ inline void wait() { asm volatile(\"\"); }\n")
	p.write("k.cu", `#include <cuda_runtime.h>
#include "own/factor.h"
__global__ void k(float *p) { register int i = threadIdx.x; assert(i); wait(); __brkpt(); p[i] = __shfl_sync(~0, expf(*p), FACTOR) + __COUNTER__; }
`)
	return p
}

func (p *preludeTrial) write(name, text string) {
	path := filepath.Join(p.dir, name)
	must(p, os.MkdirAll(filepath.Dir(path), 0o777))
	must(p, os.WriteFile(path, []byte(text), 0o666))
	time.Sleep(25 * time.Millisecond) // more than a tick of the clock that stamps files
}

func (p *preludeTrial) Execute(ctx context.Context, t *runner.Task) (runner.Messages, error) {
	switch {
	case slices.Contains(t.Args.Strings(), "-include-pch"):
		p.runs = append(p.runs, "use")
	case t.HasHostCode:
		p.runs = append(p.runs, "plain")
	}
	return p.Local.Execute(ctx, t)
}

// build returns all that a user would see. The folder "system" stands for one of the host's.
func (p *preludeTrial) build(e runner.Executor, options string) []string {
	d, err := driver.New(driver.Options{Dir: p.dir, Env: os.Environ(), Color: true, Settings: driver.Settings{Clang: p.clang, CacheDir: p.cache.Store.Dir}})
	must(p, err)
	jobs, err := d.Plan(p.Context(), driver.Request{Args: strings.Fields("-c -emit-llvm -march=sm_80 --device-headers=prelude -MD -o k.o " + options)})
	must(p, err)
	first, system := &jobs.Jobs[0], filepath.Join(p.dir, "system")
	first.Args, first.Headers.Folders = slices.Concat(plan.Literals(headers.OnlyCommonParts, "-isystem", system), first.Args), append(first.Headers.Folders, system)
	var messages strings.Builder
	err = runner.Runner{Env: os.Environ(), Stdout: &messages, Stderr: &messages}.Run(p.Context(), jobs, e)
	seen := []string{messages.String(), fmt.Sprint(err)}
	for _, name := range []string{"k.o", "k.d"} {
		data, _ := os.ReadFile(filepath.Join(p.dir, name))
		seen = append(seen, string(data))
		os.Remove(filepath.Join(p.dir, name))
	}
	return seen
}

func (p *preludeTrial) expectRuns(options, runs string) []string {
	p.Helper()
	p.runs = nil
	seen := p.build(p.cache.Precompiling(p), options)
	if got := strings.Join(p.runs, " "); got != runs {
		p.Errorf("%s: the runs of clang are %q, not %q\n%s", options, got, runs, seen[0])
	}
	return seen
}

func (p *preludeTrial) expect(options, runs string) {
	p.Helper()
	if diff := cmp.Diff(p.build(runner.Local{}, options), p.expectRuns(options, runs)); diff != "" {
		p.Errorf("%s (-plain +precompiled):\n%s", options, diff)
	}
}

// warm has a header made, by sources that each have their own macro.
func (p *preludeTrial) warm(options string) {
	p.Helper()
	p.expectRuns(options+" -DFIRST", "plain")
	p.expectRuns(options+" -DSECOND", "plain")
	p.expect(options+" -DTHIRD", "use")
}

func TestPrecompiledPreludeIsInvisible(t *testing.T) {
	t.Parallel()
	p := newPreludeTrial(t, "clang-22")
	p.warm("k.cu")
	p.write("forced.h", "#define FACTOR 5\n")
	p.expect("k.cu -D FACTOR=3 -UOTHER -Iown -I absent", "use")
	p.expect("k.cu -include forced.h", "use")

	p.write("shadow/stdio.h", "#include_next <stdio.h>\n#define FACTOR 7\n")
	p.write("host.cu", "#include <cerrno>\n")
	for _, options := range []string{"k.cu -DNDEBUG", "k.cu -D_OWN", "k.cu -DX=1 -DX=2", "k.cu -UX=1", "k.cu -Ishadow", "k.cu -g -O0", "k.cu -imacros forced.h", "host.cu"} {
		p.expectRuns(options, "plain")
	}

	for range 3 { // enough to have a header made
		p.expectRuns("k.cu -lineinfo -fdebug-macro", "plain")
	}

	p.write("other.cu", "__global__ void k(int *p) { *p == 1; }\n")
	p.expect("other.cu", "use plain")
	p.write("other.cu", "__global__ void k(int *p) { *p = 1; }\n")
	p.expectRuns("other.cu", "plain")
	p.expectRuns("other.cu", "use")
	p.write("other.cu", "__global__ void k(_Complex float *p) { *p *= *p; }\n")
	p.expectRuns("other.cu", "use plain")

	p.write("system/time.h", "#include_next <time.h>\n#if _LEVEL < 2\n#define FACTOR 9\n#endif\n")
	p.warm("k.cu")
	p.warm("k.cu -D_LEVEL=CHOSEN")
	p.expect("k.cu -D_LEVEL=CHOSEN -DCHOSEN=2", "plain")

	files, err := filepath.Glob(filepath.Join(p.cache.Store.Dir, store.Format, "?", "*"))
	must(t, err)
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Size() > 1<<20 {
			must(t, os.Truncate(file, info.Size()-1))
		}
	}
	p.expectRuns("k.cu", "plain")
}

func TestPrecompiledPreludeWithEachCompiler(t *testing.T) {
	t.Parallel()
	all := []string{"-MMD -lineinfo", "-mcpu=gfx90a -O0", "-mcpu=gfx1100 -ffast-math -gline-tables-only"}
	for i, clang := range []string{"clang-15", "clang-19", filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "llvm-23/usr/bin/clang-23")} {
		t.Run(filepath.Base(clang), func(t *testing.T) {
			for j, options := range all {
				if i+j == 0 || os.Getenv("TRICC_TEST_SWEEP") == "full" {
					newPreludeTrial(t, clang).warm(options + " k.cu")
				}
			}
		})
	}
}

// Each of the sources has an entry of its own, which two ways of compiling it must both bear out.
func TestVerifyTakesEitherPrelude(t *testing.T) {
	t.Parallel()
	p := newPreludeTrial(t, "clang-22")
	p.write("second.cu", "__global__ void second() {}\n")
	d, err := driver.New(driver.Options{Dir: p.dir, Env: os.Environ(), Settings: driver.Settings{Clang: p.clang, CacheDir: p.cache.Store.Dir, VerifyCache: true, NoResident: true}})
	must(t, err)
	for range 2 {
		must(t, d.Execute(t.Context(), driver.Request{Args: strings.Fields("-c -march=sm_80 --device-headers=prelude -MD k.cu second.cu")}))
	}
	if _, size := p.cache.Store.Usage(); size < 1<<20 {
		t.Errorf("the cache has %d bytes, and so no header", size)
	}
}

func TestRuntimeListsThePreludesPlainSymbols(t *testing.T) {
	t.Parallel()
	p := newPreludeTrial(t, "clang-22")
	p.write("empty.cu", "")
	p.build(runner.Local{}, "-femit-all-decls -save-temps empty.cu")
	ir, err := os.ReadFile(filepath.Join(p.dir, "empty.compile.ll"))
	must(t, err)
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^define [^@]*@(\w+)`).FindAllSubmatch(ir, -1) {
		if name := string(match[1]); !strings.HasPrefix(name, "_Z") {
			names = append(names, name)
		}
	}
	if got := strings.Join(names, " "); got != headers.Runtime {
		t.Errorf("the prelude defines %s", got)
	}
}

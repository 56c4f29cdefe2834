//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/cmd/internal/judge"
)

func commands() map[string]func(*testscript.TestScript, bool, []string) {
	all := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range map[string]struct {
		leastArgs int
		run       func(*testscript.TestScript, []string)
	}{
		"needs": {1, needs}, "loads": {2, loads}, "valid": {1, valid}, "refused": {1, refused},
		"interrupted": {2, interrupted}, "flatten": {1, flatten}, "write": {2, write},
	} {
		all[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated || len(args) < command.leastArgs {
				ts.Fatalf("misuse of %s; see testdata/script/README.md", name)
			}
			command.run(ts, args)
		}
	}
	return all
}

func examine(ts *testscript.TestScript, file string) judge.Contents {
	needs(ts, tools().Programs(filepath.Ext(file)))
	contents, err := tools().Examine(context.Background(), ts.MkAbs(file))
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), contents.Listing)
	return contents
}

// valid has outside tools check a file, and prints its listing.
func valid(ts *testscript.TestScript, args []string) { examine(ts, args[0]) }

// loads is valid for an artifact that must need nothing, and have just the named kernels.
func loads(ts *testscript.TestScript, args []string) {
	contents := examine(ts, args[0])
	ts.Check(contents.Usable())
	if got, want := slices.Sorted(slices.Values(contents.Kernels)), slices.Sorted(slices.Values(args[1:])); !slices.Equal(got, want) {
		ts.Fatalf("%s has the kernels %q, not %q", args[0], got, want)
	}
}

// refused runs a command that must exit 1, and leave every file as it was.
func refused(ts *testscript.TestScript, args []string) {
	defer sameFiles(ts, snapshot(ts))
	err := ts.Exec(args[0], args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		ts.Fatalf("want exit status 1, got %v", err)
	}
}

// snapshot describes all in the script's folder, which holds its TMPDIR too.
func snapshot(ts *testscript.TestScript) map[string]string {
	files := map[string]string{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if files[path] = entry.Type().String(); entry.Type().IsRegular() {
			files[path] = fmt.Sprintf("%x", sha256.Sum256([]byte(ts.ReadFile(path))))
		}
		return nil
	}))
	return files
}

func sameFiles(ts *testscript.TestScript, before map[string]string) {
	if diff := cmp.Diff(before, snapshot(ts)); diff != "" {
		ts.Fatalf("files have changed (-before +after):\n%s", diff)
	}
}

// interrupted sends a signal to tricc once something has opened the pipe $WORK/started for writing.
// tricc must die of the signal, leave every file as it was, and leave nothing that holds the pipe.
func interrupted(ts *testscript.TestScript, args []string) {
	which := unix.SignalNum("SIG" + args[0])
	path := ts.MkAbs("started")
	if !exists(path) {
		ts.Check(syscall.Mkfifo(path, 0o600))
	}
	defer sameFiles(ts, snapshot(ts))

	// Were the signal ignored here, as in a background job, tricc would inherit that.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, which)
	cmd := exec.Command("tricc", args[1:]...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), ts.Stderr()
	for _, name := range []string{"PATH", "TMPDIR", "WORK", "TRICC_CLANG", "TRICC_ROOTS", "TRICC_CACHE", "TRICC_CACHE_DIR"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	err := cmd.Start()
	signal.Stop(caught)
	ts.Check(err)

	released := make(chan error, 1)
	go func() {
		pipe, err := os.Open(path)
		if err == nil {
			defer pipe.Close()
			if err = cmd.Process.Signal(which); err == nil {
				_, err = io.Copy(io.Discard, pipe)
			}
		}
		released <- err
	}()
	select {
	case err = <-released:
	case <-time.After(30 * time.Second):
		err = errors.Join(errors.New("the tool never started, or is still running"), cmd.Process.Kill())
	}
	ended := cmd.Wait()
	ts.Check(err)
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); !status.Signaled() || status.Signal() != which {
		ts.Fatalf("want death by %v, got %v", which, ended)
	}
}

// flatten prints each value of a JSON file on a line, after its path: "targets.0.profile amdgcn".
func flatten(ts *testscript.TestScript, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	var lines bytes.Buffer
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				visit(path+"."+key, value[key])
			}
		case []any:
			for i, element := range value {
				visit(path+"."+strconv.Itoa(i), element)
			}
		default:
			fmt.Fprintln(&lines, strings.TrimPrefix(path, "."), value)
		}
	}
	visit("", document)
	_, err := lines.WriteTo(ts.Stdout())
	ts.Check(err)
}

// write makes a file, and its folder, from text with Go's escapes. Its name may have them too.
func write(ts *testscript.TestScript, args []string) {
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	path := ts.MkAbs(unescape(args[0]))
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(unescape(args[1])), 0o666))
}

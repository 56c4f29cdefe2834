//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestKilledBuildsAreSweptUp(t *testing.T) {
	t.Parallel()
	c, temporary := newCheckout(t, map[string]string{
		"k.cl": "kernel void k(void) {}", "tricc.toml": "[build]\ntargets = ['spirv64']\n[kernel.k]\nsources = ['k.cl']",
		"stuck": "#!/bin/sh\ncase $* in *headers*) exec sleep 60 >started;; esac\nexec clang-22 \"$@\"",
	}), t.TempDir()
	c.env = append(c.env, "TMPDIR="+temporary)
	c.must(os.Chmod(c.dir+"/stuck", 0o755))
	start := func(command string) *exec.Cmd {
		c.must(syscall.Mkfifo(c.dir+"/started", 0o600))
		cmd := c.command("on", strings.Fields(command)...)
		cmd.Env = append(cmd.Env, "TRICC_CLANG=./stuck")
		c.must(cmd.Start())
		pipe, err := os.Open(c.dir + "/started")
		c.must(err)
		c.must(errors.Join(pipe.Close(), os.Remove(pipe.Name())))
		return cmd
	}
	foldersAfterAMiss := func() int {
		if got := c.build("off", "out", "-E", "k.cl"); got.Failed {
			t.Fatal(got.Messages)
		}
		paths, _ := filepath.Glob(temporary + "/*")
		return len(paths)
	}
	for _, command := range []string{"k.cl", "k.cl --reproduce=r.tar", "build", "doctor"} {
		cmd := start(command)
		if foldersAfterAMiss() == 0 {
			t.Errorf("tricc %s: its folders were removed while it ran", command)
		}
		c.must(cmd.Process.Kill())
		_ = cmd.Wait()
		if left := foldersAfterAMiss(); left != 0 {
			t.Errorf("tricc %s: %d folders are left", command, left)
		}
	}
}

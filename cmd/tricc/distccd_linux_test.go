package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A farm is a checkout that can start workers. All farms share one cache, and all workers another, so
// that the supplement is compiled only twice for each target.
type farm struct {
	checkout
	// program is a copy of tricc that workers may run.
	workersCache, program string
}

// publicTricc copies tricc, and adds a tail to it.
func publicTricc(t *testing.T, tail string) string {
	program := filepath.Join(publicFolder(t), "tricc")
	// Another process copies it, since a child of this one might still hold the copy open for writing.
	if err := exec.Command("sh", "-c", `cp "$(command -v tricc)" "$0" && printf %s "$1" >>"$0" && chmod 755 "$0"`, program, tail).Run(); err != nil {
		t.Fatal(err)
	}
	return program
}

// publicFolder is for distccd, which leaves root for a user who cannot enter a test's own folders.
func publicFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "tricc-worker-")
	if err == nil {
		t.Cleanup(func() { os.RemoveAll(dir) })
		err = os.Chmod(dir, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// A distccd is a worker on the loopback interface, set up as docs/teams.md says.
type distccd struct {
	home, address string
	process       *os.Process
}

// A workerSetUp says how a worker departs from the machine that it serves.
type workerSetUp struct {
	// tail is added to the end of its tricc.
	tail string
	// wrapper is a script to run in tricc's place, in which $REAL is tricc.
	wrapper string
	// allow replaces the address that may connect.
	allow string
	env   []string
	// noLandlock hides that from it.
	noLandlock bool
}

func (c farm) startWorker(setUp workerSetUp) *distccd {
	home := publicFolder(c.T)
	w := &distccd{home: home}

	program := c.program
	if setUp.tail != "" {
		program = publicTricc(c.T, setUp.tail)
	}
	if setUp.wrapper != "" {
		script := fmt.Sprintf("#!/bin/sh\nREAL=%s\n%s\n", program, setUp.wrapper)
		program = filepath.Join(home, "wrapper", "tricc")
		c.must(exec.Command("sh", "-c", `mkdir -m 755 "${0%/*}" && printf %s "$1" >"$0" && chmod 755 "$0"`, program, script).Run())
	}
	c.must(os.WriteFile(filepath.Join(home, "commands"), []byte(program+"\n"), 0o644))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	w.address = listener.Addr().String()
	listener.Close()
	if setUp.allow == "" {
		setUp.allow = "127.0.0.1"
	}
	cmd := exec.Command("distccd", "--daemon", "--no-detach", "--user", "nobody", "--jobs", "2", "--nice", "0", "--log-level", "info", "--log-file", filepath.Join(home, "log"),
		"--listen", "127.0.0.1", "--port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), "--allow", setUp.allow)
	cmd.Env = append([]string{
		"PATH=/usr/bin:/bin", "TMPDIR=" + home, "DISTCC_CMDLIST=" + filepath.Join(home, "commands"), "TRICC_CACHE_DIR=" + c.workersCache,
		// This has no effect where there is Landlock, and lets the tests run where there is none.
		"TRICC_WORKER_UNCONFINED=1",
	}, setUp.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if setUp.noLandlock {
		c.must(startWithoutLandlock(cmd))
	} else {
		c.must(cmd.Start())
	}
	w.process = cmd.Process
	c.Cleanup(func() {
		w.signal(syscall.SIGKILL)
		_ = cmd.Wait()
	})
	c.await("distccd to listen", func() bool { return strings.Contains(w.log(), "allowing up to") })
	return w
}

// startWithoutLandlock has the kernel answer a process and its children as one that lacks Landlock does.
func startWithoutLandlock(cmd *exec.Cmd) error {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program, started := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}, make(chan error)
	go func() {
		runtime.LockOSThread() // the filter ends with this thread
		err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
			err = errno
		}
		if err == nil {
			err = cmd.Start()
		}
		started <- err
	}()
	return <-started
}

func (c farm) await(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatal("waited in vain for " + what)
		}
	}
}

// signal reaches the daemon and the processes that hold its connections.
func (w *distccd) signal(s syscall.Signal) { _ = syscall.Kill(-w.process.Pid, s) }

func (w *distccd) log() string {
	text, _ := os.ReadFile(filepath.Join(w.home, "log"))
	return string(text)
}

// requests counts the times that the worker has started to run tricc, which it logs before it answers.
func (w *distccd) requests() int { return strings.Count(w.log(), "compile from request.i") }

// using returns the farm with some workers, of two slots each.
func (c farm) using(workers ...*distccd) farm {
	list := "TRICC_WORKERS="
	for _, w := range workers {
		list += w.address + "/2 "
	}
	return c.with(list)
}

func (c farm) with(variables ...string) farm {
	c.env = slices.Concat(c.env, variables)
	return c
}

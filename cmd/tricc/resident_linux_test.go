package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

const (
	residentKernel = "kernel void k(global float *x) { x[get_global_id(0)] = sin(x[0]) + VALUE; }\n"
	// A job that includes the pipe runs until the test has written to it.
	waitingKernel = "#include \"pipe\"\n" + residentKernel
)

// A site is a checkout whose servers no other test shares, as the loader's variables are part of their names.
type site struct {
	checkout
	mark string
}

func newSite(t *testing.T) site {
	t.Parallel()
	s := site{newCheckout(t, map[string]string{"k.cl": residentKernel, "waits.cl": waitingKernel}), "GLIBC_TUNABLES=test=" + rand.Text()}
	s.env = append(s.env, s.mark)
	s.must(unix.Mkfifo(filepath.Join(s.dir, "pipe"), 0o600))
	if status := procFile(os.Getpid(), "status"); !strings.Contains(status, "NoNewPrivs:\t0") || !strings.Contains(status, "Seccomp:\t0") {
		t.Skip("this process is confined, as in a container, and so has no resident compiler")
	}
	t.Cleanup(func() {
		for _, pid := range s.processes("") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return s
}

func (s site) with(variables ...string) site {
	s.env = slices.Concat(s.env, variables)
	return s
}

func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/", name))
	return string(text)
}

// processes returns the site's servers for a tool, and their jobs.
func (s site) processes(tool string) (pids []int) {
	entries, err := os.ReadDir("/proc")
	s.must(err)
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if line := procFile(pid, "cmdline"); strings.Contains(line, "--kept-resident") && strings.Contains(line, tool) && strings.Contains(procFile(pid, "environ"), s.mark) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s site) onlyServer() int {
	s.Helper()
	pids := s.processes("clang")
	if len(pids) != 1 {
		s.Fatalf("the servers are %v, want one", pids)
	}
	return pids[0]
}

// eventually has a limit only so that a failure ends.
func (s site) eventually(what string, holds func() bool) {
	s.Helper()
	for limit := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			s.Fatal("it never happened that", what)
		}
	}
}

func (s site) plain() outcome {
	s.Helper()
	o := s.build("off", "k.spv", "--target=spirv64", "-DVALUE=1", "k.cl")
	if o.Failed {
		s.Fatal(o.Messages)
	}
	return o
}

// hold starts a build after some commands of the shell's, and returns once its compiler, whose id is job, is reading the pipe.
func (s site) hold(before string, extra ...*os.File) (build *exec.Cmd, pipe *os.File, job int) {
	build = exec.CommandContext(s.Context(), "sh", "-c", before+` "$0" --target=spirv64 -DVALUE=1 waits.cl -o k.spv`, s.command("off").Path)
	build.Dir, build.Env, build.ExtraFiles, build.Stderr = s.dir, s.command("off").Env, extra, new(bytes.Buffer)
	s.must(build.Start())
	path := filepath.Join(s.dir, "pipe")
	s.eventually("a compiler opened the pipe", func() bool {
		pipe, _ = os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return pipe != nil
	})
	s.eventually("the compiler was found", func() bool {
		links, _ := filepath.Glob("/proc/[0-9]*/fd/*")
		for _, link := range links {
			if target, _ := os.Readlink(link); target == path {
				if pid, _ := strconv.Atoi(strings.Split(link, "/")[2]); strings.Contains(procFile(pid, "comm"), "clang") {
					job = pid
				}
			}
		}
		return job != 0
	})
	return build, pipe, job
}

func TestResidentIsInvisible(t *testing.T) {
	s := newSite(t)
	s.write("warns.cl", "#warning heed\n"+residentKernel)
	s.write("crashes.cl", "#pragma clang __debug crash\n")

	s.write("loud.cl", strings.Repeat("#warning more than a pipe holds, in all\n", 2000)+residentKernel)
	// This loads only while symbols are bound lazily.
	s.write("plugin.c", "void absent(void);\nvoid unused(void) { absent(); }\n")
	s.must(exec.CommandContext(t.Context(), "clang-22", "-shared", "-fPIC", "-nostdlib", "-fuse-ld=lld", "-Wl,-z,lazy", filepath.Join(s.dir, "plugin.c"), "-o", filepath.Join(s.dir, "plugin.so")).Run())
	// Enough jobs come first for the server to have copied its libraries' pages.
	for range 12 {
		s.plain()
	}
	if strings.Count(procFile(s.onlyServer(), "maps"), "r-xp 00000000 00:00 0 \n") == 0 {
		t.Error("the server has copied no code")
	}
	for _, line := range []string{
		"--target=spirv64 -DVALUE=1 -MD -MF out.d warns.cl", "-mcpu=gfx90a -DVALUE=2 k.cl", "-march=sm_80 -DVALUE=3 -g k.cl",
		"--target=spirv64 k.cl", "--target=spirv64 crashes.cl", "--target=spirv64 -DVALUE=1 loud.cl",
		"--target=spirv64 -DVALUE=1 -E k.cl", "--target=spirv64 -DVALUE=1 -fplugin=./plugin.so k.cl",
	} {
		want := s.with("TRICC_RESIDENT=off").build("off", "out", strings.Fields(line)...)
		if diff := cmp.Diff(want, s.build("off", "out", strings.Fields(line)...)); diff != "" || want.Messages+want.Artifact == "" {
			t.Errorf("%s: (-ordinary +resident)\n%s", line, diff)
		}
	}
	s.onlyServer()
}

func TestResidentJobIsLikeAChild(t *testing.T) {
	s := newSite(t)
	s.plain() // A server that has none of the client's ways is there first.
	reader, writer, err := os.Pipe()
	s.must(err)
	var cores unix.CPUSet
	s.must(unix.SchedGetaffinity(0, &cores))
	core := 0
	for !cores.IsSet(core) {
		core++
	}
	observe := func(mode string) (facts []string) {
		build, pipe, job := s.hold(fmt.Sprintf("umask 027; ulimit -S -t 500; ulimit -f 9000; trap '' HUP; SOURCE_DATE_EPOCH=0 TRICC_RESIDENT=%s exec nice -n 3 taskset -c %d", mode, core), nil, nil, writer)
		if isResident := slices.Contains(s.processes("clang"), job); isResident != (mode == "on") {
			t.Errorf("with TRICC_RESIDENT=%s, the job is resident: %v", mode, isResident)
		}
		for line := range strings.Lines(procFile(job, "status")) {
			if name, _, _ := strings.Cut(line, ":"); slices.Contains([]string{"Name", "Umask", "Cpus_allowed", "SigBlk", "SigIgn"}, name) {
				facts = append(facts, line)
			}
		}
		priority, _ := unix.Getpriority(unix.PRIO_PROCESS, job)
		folder, _ := os.Readlink(fmt.Sprint("/proc/", job, "/cwd"))
		passed, _ := os.Readlink(fmt.Sprint("/proc/", job, "/fd/5"))
		files, _ := os.ReadDir(fmt.Sprint("/proc/", job, "/fd"))
		facts = append(facts, procFile(job, "limits"))
		// /proc has the server's environment, but the job's own shows in its result.
		fmt.Fprintln(pipe, "kernel void date(global char *out) { *out = __DATE__[9]; }")
		pipe.Close()
		s.must(build.Wait())
		return append(facts, fmt.Sprintln(priority, folder, passed, files), s.take("k.spv"))
	}
	if diff := cmp.Diff(observe("off"), observe("on")); diff != "" {
		t.Errorf("(-ordinary +resident)\n%s", diff)
	}
	// Make would wait for ever if the server that has just been started held its pipe.
	writer.Close()
	s.must(reader.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(reader); err != nil || len(s.processes("clang")) == 0 {
		t.Error("a server has kept its starter's pipe:", err)
	}
}

func TestResidentJobEnds(t *testing.T) {
	s := newSite(t)
	want := s.plain()
	isGone := func(pid int) func() bool { return func() bool { return procFile(pid, "cmdline") == "" } }

	build, pipe, job := s.hold("exec")
	s.must(build.Process.Kill())
	_ = build.Wait()
	s.eventually("the job died with its client", isGone(job))
	pipe.Close()

	build, pipe, job = s.hold("exec")
	s.must(syscall.Kill(job, syscall.SIGKILL))
	if err := build.Wait(); err == nil || !strings.Contains(fmt.Sprint(build.Stderr), "crashed: signal: killed") {
		t.Errorf("a killed job gave %v: %s", err, build.Stderr)
	}
	pipe.Close()

	server := s.onlyServer()
	build, pipe, job = s.hold("exec")
	s.must(os.Remove(filepath.Join(s.dir, "pipe")))
	s.write("pipe", "")
	s.must(syscall.Kill(server, syscall.SIGKILL))
	if err := build.Wait(); err != nil || s.take("k.spv") != want.Artifact || fmt.Sprint(build.Stderr) != "" {
		t.Errorf("a build whose server was killed gave %v: %s", err, build.Stderr)
	}
	s.eventually("the job died with its server", isGone(job))
	pipe.Close()

	s.plain()
	server = s.onlyServer()
	s.must(syscall.Kill(server, syscall.SIGSTOP))
	if diff := cmp.Diff(want, s.plain()); diff != "" {
		t.Errorf("with a server that does not answer:\n%s", diff)
	}
	s.must(syscall.Kill(server, syscall.SIGCONT))
	s.eventually("the idle server left", isGone(server))
}

func TestResidentRace(t *testing.T) {
	s := newSite(t)
	want := s.with("TRICC_RESIDENT=off").build("off", "k.spv", "--target=spirv64", "-DVALUE=1", "k.cl")
	s.plain() // for the library, which each would otherwise compile
	s.must(syscall.Kill(s.onlyServer(), syscall.SIGKILL))
	var clients sync.WaitGroup
	for i := range 32 {
		clients.Go(func() {
			if got := s.build("off", fmt.Sprint(i, ".spv"), "--target=spirv64", "-DVALUE=1", "k.cl"); got != want {
				t.Errorf("client %d: %s", i, cmp.Diff(want, got))
			}
		})
	}
	clients.Wait()
	s.eventually("one server was left", func() bool { return len(s.processes("clang")) == 1 })
}

func TestResidentReplacedCompiler(t *testing.T) {
	s := newSite(t)
	require(t, "clang-19")
	link := filepath.Join(t.TempDir(), "clang")
	s = s.with("TRICC_CLANG=" + link)
	s.write("version.cl", "__clang_major__\n")
	for i, version := range []string{"22", "19", "22"} {
		os.Remove(link)
		s.must(os.Symlink("/usr/bin/clang-"+version, link))
		if got := s.build("off", "out", "--target=spirv64", "-E", "-P", "version.cl"); !strings.HasSuffix(strings.TrimSpace(got.Artifact), version) {
			t.Errorf("clang %s gave %+v", version, got)
		}
		if servers := s.processes("clang"); len(servers) == 0 {
			t.Errorf("build %d had no server", i)
		}
	}
}

func TestResidentIsNotForAll(t *testing.T) {
	s := newSite(t)
	require(t, "setpriv")
	doctor := func(before string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", before+` "$0" doctor`, s.command("on").Path)
		cmd.Dir, cmd.Env = s.dir, s.command("on").Env
		text, _ := cmd.Output()
		return string(text)
	}
	for before, reason := range map[string]string{
		"setpriv --no-new-privs": "this process is confined by no_new_privs", "TRICC_RESIDENT=off": "it is turned off",
	} {
		wantText(t, doctor(before), "resident compiler: not in use.*\n  "+reason)
	}
	// A job that runs again would find the pipe empty.
	piped := s.command("off", "--target=spirv64", "-E", "-include", "/dev/fd/3", "k.cl")
	reader, writer, err := os.Pipe()
	s.must(err)
	defer reader.Close()
	writer.Close()
	piped.ExtraFiles = []*os.File{reader}
	s.must(piped.Run())
	if servers := s.processes(""); servers != nil {
		t.Errorf("the servers %v were started", servers)
	}
	wantText(t, doctor(""), "resident compiler: in use")
}

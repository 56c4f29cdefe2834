//go:build linux && (amd64 || arm64)

package resident

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/toolchains"
)

// The tests of whole builds are in cmd/tricc. These are of peers that tricc itself never is.

// TestMain is also a confined process that ignores the rules, as a client or as a server.
func TestMain(m *testing.M) {
	switch role, address, _ := strings.Cut(os.Getenv("TRICC_TEST_PEER"), " "); role {
	case "client":
		conn, err := dial(address)
		if err == nil {
			_, err = conn.await()
		}
		_, _ = os.Stdout.WriteString(map[bool]string{true: "refused", false: "admitted"}[errors.Is(err, errGone)])
	case "server":
		socket, _ := newSocket(0)
		_, _ = unix.Bind(socket, &unix.SockaddrUnix{Name: address}), unix.Listen(socket, 1)
		_, _ = os.Stdout.WriteString(".")
		client, _, _ := unix.Accept(socket)
		_, _ = unix.Write(client, []byte{0})
		request := make([]byte, maxRequest)
		n, _ := unix.Read(client, request)
		_, _ = os.Stdout.Write(request[:max(n, 0)])
	default:
		m.Run()
	}
}

// newPool returns one whose servers are its own, and a command for it.
func newPool(t *testing.T, dir string) (*Pool, Command, *server) {
	path, err := exec.LookPath("clang-22")
	if _, errConfined := ownStanding(); errors.Join(err, errConfined) != nil {
		t.Skip(errors.Join(err, errConfined))
	}
	key := store.NewHasher(rand.Text()).Key()
	p := &Pool{Store: store.Store{Dir: dir}, Identify: func(context.Context, string) (store.Key, error) { return key, nil }}
	c := Command{Tool: toolchains.Tool{Name: toolchains.Clang, Path: path}, Args: []string{path, "--version"}, Env: []string{"PATH=/usr/bin"}, Stdout: io.Discard, Stderr: io.Discard}
	s, err := p.serverFor(t.Context(), c.Tool, c.Env)
	if err != nil {
		t.Fatal(err)
	}
	return p, c, s
}

func peer(t *testing.T, role string, s *server, wrapper ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "setpriv", append(wrapper, os.Args[0])...)
	cmd.Env = append(os.Environ(), "TRICC_TEST_PEER="+role+" "+s.address())
	return cmd
}

func TestServerRefusesConfinedClient(t *testing.T) {
	p, c, s := newPool(t, t.TempDir())
	var said strings.Builder
	c.Stdout = &said
	if exit, err := p.Run(t.Context(), c); err != nil || exit.ExitCode() != 0 || exit.Processor == 0 || !strings.Contains(said.String(), "clang version") {
		t.Fatal(exit.Status, exit.Processor, said.String(), err)
	}
	for option, want := range map[string]string{"--": "admitted", "--no-new-privs": "refused"} {
		if got, err := peer(t, "client", s, option).Output(); string(got) != want {
			t.Errorf("with setpriv %s, the client was %q (%v), want %s", option, got, err, want)
		}
	}
	c.Args = append(c.Args, strings.Repeat("x", maxRequest))
	if _, err := p.Run(t.Context(), c); err == nil {
		t.Error("a request was cut short, and run")
	}
}

func TestClientRefusesConfinedServer(t *testing.T) {
	p, c, s := newPool(t, t.TempDir())
	impostor := peer(t, "server", s, "--no-new-privs")
	said, err := impostor.StdoutPipe()
	if err := errors.Join(err, impostor.Start()); err != nil {
		t.Fatal(err)
	}
	_, _ = said.Read(make([]byte, 1))
	if _, err := p.Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "other privileges") {
		t.Errorf("got %v", err)
	}
	if request, _ := io.ReadAll(said); len(request) > 0 || impostor.Wait() != nil {
		t.Errorf("it was sent %q", request)
	}
}

// The kernel gives the id 0 for a peer in a PID namespace that the client cannot see into.
func TestClientRefusesUnseenServer(t *testing.T) {
	p, _, s := newPool(t, t.TempDir())
	if p.judge(t.Context(), s, 0, nil) == nil {
		t.Error("it was trusted")
	}
}

// Under "unshare --pid --fork" the status has an id for each namespace, and a peer's id leads to some other process.
func TestProcOfAnotherNamespace(t *testing.T) {
	newPool(t, t.TempDir())
	_, status, err := privilegesOf("self")
	if err != nil || checkStatus(strings.Replace(status, "NSpid:\t", "NSpid:\t4321\t", 1)) == nil {
		t.Error("it was taken for this one's:", err)
	}
}

func TestFailureIsRemembered(t *testing.T) {
	p, c, _ := newPool(t, t.TempDir())
	log := filepath.Join(t.TempDir(), "log")
	c.Tool.Path = filepath.Join(t.TempDir(), "clang")
	if err := os.WriteFile(c.Tool.Path, []byte("#!/bin/sh\nprintf x >>"+log+"\necho no linker\nexit 1\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := (&Pool{Store: p.Store, Identify: p.Identify}).Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "no linker") {
			t.Errorf("got %v", err)
		}
	}
	if tries, _ := os.ReadFile(log); string(tries) != "xx" {
		t.Errorf("the compiler ran %d times, want once for each linker", len(tries))
	}
}

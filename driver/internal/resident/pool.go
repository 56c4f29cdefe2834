//go:build linux && (amd64 || arm64)

package resident

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/toolchains"
)

// residents are the tools that are slow to load, and that do nothing before main which depends on their job.
var residents = [...]toolchains.Program{toolchains.Clang, toolchains.Opt, toolchains.LLVMLink, toolchains.LLD, toolchains.SPIRVVal}

// loaderVariables are those of a tool's that are read before main.
var loaderVariables = [...]string{"LD_LIBRARY_PATH", "GLIBC_TUNABLES"}

type state struct {
	once     sync.Once
	standing standing
	err      error
	// servers maps a tool's path to its [server].
	servers sync.Map
}

// A server is what a run knows of one. Its lock keeps the run's jobs from all starting it.
type server struct {
	sync.Mutex
	key store.Key
	// trusted is the process that has been seen to have the client's privileges.
	trusted int32
	// err, once set, leaves the rest of the run's jobs to ordinary processes.
	err error
}

func (s *server) address() string { return "@tricc-" + hex.EncodeToString(s.key[:]) }

// Check says why a tool's jobs would not go to a server, as far as is known without one.
func (p *Pool) Check(ctx context.Context, tool toolchains.Tool, env []string) error {
	s, err := p.serverFor(ctx, tool, env)
	if err != nil {
		return err
	}
	s.Lock()
	defer s.Unlock()
	return s.err
}

func (p *Pool) serverFor(ctx context.Context, tool toolchains.Tool, env []string) (*server, error) {
	switch {
	case p == nil:
		return nil, errors.New("it is turned off")
	case p.Store.Dir == "":
		return nil, errors.New("there is no cache folder")
	case !slices.Contains(residents[:], tool.Name) || !filepath.IsAbs(tool.Path):
		return nil, fmt.Errorf("%s is not kept resident", tool.Path)
	case environ.Get(env, "LD_PRELOAD") != "":
		return nil, errors.New("LD_PRELOAD is set")
	}
	p.once.Do(func() { p.standing, p.err = ownStanding() })
	if p.err != nil {
		return nil, p.err
	}
	entry, _ := p.servers.LoadOrStore(tool.Path, new(server))
	s := entry.(*server)
	s.Lock()
	defer s.Unlock()
	if s.key == (store.Key{}) && s.err == nil {
		var files store.Key
		files, s.err = p.Identify(ctx, tool.Path)
		h := store.NewHasher("resident", tool.Path, p.standing.privileges, p.standing.inherited)
		h.Strings(forLoader(env)...)
		h.Bytes(files[:])
		h.Bytes(serverSource())
		s.key = h.Key()
	}
	return s, nil
}

func forLoader(env []string) []string {
	return environ.Filter(env, func(name string) bool { return slices.Contains(loaderVariables[:], name) })
}

// Run runs a command to its end, or until ctx ends. An error says why an ordinary process has to run it,
// though it may have read and written some of its streams.
func (p *Pool) Run(ctx context.Context, c Command) (Exit, error) {
	s, err := p.serverFor(ctx, c.Tool, c.Env)
	if err != nil {
		return Exit{}, err
	}
	conn, err := p.reach(ctx, s, c)
	if err != nil {
		return Exit{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, conn.hangUp)()
	pid, err := conn.await()
	if err = p.judge(ctx, s, pid, err); err != nil {
		return Exit{}, err
	}
	return conn.run(c, p.standing.files)
}

// reach connects to a server, which it starts if there is none.
func (p *Pool) reach(ctx context.Context, s *server, c Command) (connection, error) {
	s.Lock()
	defer s.Unlock()
	if s.err != nil {
		return connection{}, s.err
	}
	conn, err := dial(s.address())
	if errors.Is(err, errNobodyListens) {
		conn, err = p.start(ctx, s, c)
	}
	s.err = err
	return conn, err
}

// judge takes a server's answer to a connection. Anyone may bind its name, and must not be sent the user's files.
func (p *Pool) judge(ctx context.Context, s *server, pid int32, err error) error {
	s.Lock()
	defer s.Unlock()
	switch {
	case errors.Is(err, errSilent) && ctx.Err() == nil:
		s.err = err
	case err != nil: // it may just have left, and the next job starts another
		return err
	case pid == 0:
		s.err = errors.New("a process in another namespace has its socket")
	case pid != s.trusted:
		if privileges, _, _ := privilegesOf(fmt.Sprint(pid)); privileges != p.standing.privileges {
			s.err = fmt.Errorf("process %d has its socket, and other privileges", pid)
		}
		s.trusted = pid
	}
	return s.err
}

//go:build linux && (amd64 || arm64)

package resident

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/toolchains"
)

const (
	// idleTime is how long a server waits for another job.
	idleTime = 10 * time.Second
	// The server has these as its first files after the standard three.
	listenerFile, libraryFile = 3, 4
)

// llvmTargets have passes, which clang and opt register whatever their own target is.
var llvmTargets = [...]string{
	"AArch64", "AMDGPU", "ARM", "AVR", "BPF", "Hexagon", "LoongArch", "Mips", "NVPTX", "PowerPC", "RISCV", "SPIRV", "SystemZ", "WebAssembly", "X86",
}

// start starts a server, unless another client just has, and connects to it.
func (p *Pool) start(ctx context.Context, s *server, c Command) (connection, error) {
	failure := failureRecord{p.Store, store.NewHasher("resident's failure", string(s.key[:])).Key()}
	if err := failure.recall(); err != nil {
		return connection{}, err
	}
	library, err := p.library(ctx, c)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errNoCompiler) {
			failure.keep(err)
		}
		return connection{}, err
	}
	socket, err := newSocket(0)
	if err != nil {
		return connection{}, err
	}
	listener := os.NewFile(uintptr(socket), s.address())
	defer listener.Close()
	// Clients queue from here on, while the tool loads.
	switch err = errors.Join(unix.Bind(socket, &unix.SockaddrUnix{Name: s.address()}), unix.Listen(socket, unix.SOMAXCONN)); {
	case errors.Is(err, unix.EADDRINUSE):
		return dial(s.address())
	case err != nil:
		return connection{}, err
	}
	if err := spawn(c, listener, library, failure); err != nil {
		return connection{}, err
	}
	return dial(s.address())
}

func spawn(c Command, listener *os.File, library []byte, failure failureRecord) error {
	// A file in memory cannot be evicted, replaced, or on a mount that forbids code.
	memory, err := unix.MemfdCreate("tricc-resident", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(memory), "library")
	defer file.Close()
	if _, err := file.Write(library); err != nil {
		return err
	}
	// The argument is for ps, and for a program that takes no library, which refuses it.
	cmd := exec.Command(c.Tool.Path, "--kept-resident-by-tricc") //nolint:noctx // it outlives the run
	cmd.Dir, cmd.ExtraFiles, cmd.SysProcAttr = c.Dir, []*os.File{listener, file}, &syscall.SysProcAttr{Setsid: true}
	// Each job would otherwise look up again the functions that it calls.
	cmd.Env = append(forLoader(c.Env), "LD_BIND_NOW=1", fmt.Sprint("LD_PRELOAD=/proc/self/fd/", libraryFile))
	if c.Tool.Name == toolchains.Clang || c.Tool.Name == toolchains.Opt {
		cmd.Env = append(cmd.Env, "INITIALISERS=LLVMInitialize"+strings.Join(llvmTargets[:], "Target LLVMInitialize")+"Target")
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		// A signal is no fault of its own.
		if err := cmd.Wait(); cmd.ProcessState != nil && cmd.ProcessState.ExitCode() > 0 {
			failure.keep(fmt.Errorf("%s does not start as a server: %w", c.Tool.Path, err))
		}
	}()
	return nil
}

// A failureRecord keeps every build from trying what has just failed. It lapses, as the cause may be mended.
type failureRecord struct {
	store store.Store
	key   store.Key
}

func (f failureRecord) stamp() string { return time.Now().UTC().Format("2006-01-02T15 ") }

func (f failureRecord) keep(err error) { f.store.Put(f.key, []byte(f.stamp()+err.Error())) }

func (f failureRecord) recall() error {
	value, _ := f.store.Get(f.key)
	if text, isRecent := strings.CutPrefix(string(value), f.stamp()); isRecent {
		return errors.New(text)
	}
	return nil
}

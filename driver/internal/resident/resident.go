// Package resident spares a tool the time that it takes to load. The first job starts the tool with a small library,
// server/*.c, that stops it just before main. That process then forks for each job, and leaves when idle.
//
// A server listens on an abstract socket, which is no file, and which only one of several starters can bind. Its name
// covers the tool's files and the client's [standing], so a child inherits what an ordinary process would have.
//
// Each job is a connection. The child checks who has connected, and sends a byte. The client then sends one
// message: three lists (the numbers of its files, the arguments and the environment), with its folder and those files
// attached. The server answers with the wait status and the processor time, and kills the job if the client hangs up first.
//
// A connection that ends with no status has had no lasting effect, and the caller starts an ordinary process.
package resident

import (
	"context"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/toolchains"
)

// A Pool finds or starts the servers for one run. A nil Pool has none.
type Pool struct {
	// Store keeps the library, and what has failed.
	Store store.Store
	// Identify returns a key that changes with any of the files that a program loads.
	Identify func(ctx context.Context, path string) (store.Key, error)

	state
}

// A Command is as much of an [os/exec.Cmd] as a tool's job has.
type Command struct {
	Tool      toolchains.Tool
	Args, Env []string
	Dir       string
	// Stdin may be nil.
	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// An Exit says how a job ended, as [os.ProcessState] does. As an error it is that of a job that failed.
type Exit struct {
	Status    syscall.WaitStatus
	Processor time.Duration
}

// Exited reports a job that no signal has ended.
func (e Exit) Exited() bool { return e.Status.Exited() }

// ExitCode returns -1 after a signal.
func (e Exit) ExitCode() int { return e.Status.ExitStatus() }

func (e Exit) Error() string {
	switch {
	case e.Exited():
		return fmt.Sprint("exit status ", e.ExitCode())
	case e.Status.CoreDump():
		return fmt.Sprintf("signal: %v (core dumped)", e.Status.Signal())
	}
	return fmt.Sprint("signal: ", e.Status.Signal())
}

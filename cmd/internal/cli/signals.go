package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// patience is how long a cancelled command has to clean up.
const patience = 2 * time.Second

// A guard keeps signals from ending the process while it has something to clean up.
type guard struct {
	cancel  context.CancelCauseFunc
	signals []os.Signal
	watched sync.Once
}

// newGuard returns one that does nothing yet, and the context that it will cancel.
func newGuard() (context.Context, *guard) {
	ctx, cancel := context.WithCancelCause(context.Background())
	// What nohup or a shell's "&" has turned off stays off.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE}, signal.Ignored)
	return ctx, &guard{cancel: cancel, signals: signals}
}

// watch has a signal cancel the context, so that tools are stopped and scratch files removed.
func (g *guard) watch() {
	g.watched.Do(func() {
		incoming := make(chan os.Signal, 1)
		for _, s := range g.signals {
			signal.Notify(incoming, s)
		}
		go func() {
			cause := signalled{(<-incoming).(syscall.Signal)}
			g.cancel(cause)
			// Not every wait can be cancelled: a response file may be a pipe that nobody writes to.
			time.Sleep(patience)
			cause.die()
		}()
	})
}

// ignore is for the last moment of a cache hit, when a signal is as good as too late. To watch would start three threads.
func (g *guard) ignore() {
	for _, s := range g.signals {
		signal.Ignore(s)
	}
}

// dieOfSignal ends the process by the one that has cancelled a context, if any, as shells and make expect.
func dieOfSignal(ctx context.Context) {
	if cause, ok := context.Cause(ctx).(signalled); ok { //nolint:errorlint // never wrapped
		cause.die()
	}
}

type signalled struct{ signal syscall.Signal }

func (s signalled) Error() string { return "stopped by a signal: " + s.signal.String() }

func (s signalled) die() {
	// Go dies of a closed pipe only while writing to it.
	if s.signal != syscall.SIGPIPE {
		fmt.Fprintln(os.Stderr, "tricc:", s)
		signal.Reset(s.signal)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s.signal) == nil {
			time.Sleep(time.Second)
		}
	}
	os.Exit(128 + int(s.signal))
}

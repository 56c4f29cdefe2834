//go:build linux && (amd64 || arm64)

package resident

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/driver/internal/xslices"
)

const (
	maxRequest = 128 << 10
	maxFiles   = 200
	// patience is how long a server may take to start and to answer. One that has been stopped never does.
	patience = 3 * time.Second
	// lingering is how long a job's streams may stay open after it, as they do if it has started a daemon.
	lingering = time.Second
)

var (
	errNobodyListens = unix.ECONNREFUSED
	errSilent        = errors.New("its server does not answer")
	errGone          = errors.New("its server has gone, or has refused the job")
)

// A connection is the socket of one job.
type connection int

func newSocket(flags int) (int, error) {
	return unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|flags, 0)
}

func dial(address string) (connection, error) {
	socket, err := newSocket(unix.SOCK_NONBLOCK)
	if err != nil {
		return 0, err
	}
	if err := unix.Connect(socket, &unix.SockaddrUnix{Name: address}); err != nil {
		unix.Close(socket)
		return 0, err
	}
	return connection(socket), nil
}

func (c connection) close() { unix.Close(int(c)) }

// hangUpWith has the job killed when ctx ends. Once stop has returned, the socket may be closed.
func (c connection) hangUpWith(ctx context.Context) (stop func()) {
	done := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		_ = unix.Shutdown(int(c), unix.SHUT_RDWR)
		close(done)
	})
	return func() {
		if !cancel() {
			<-done
		}
	}
}

// poll waits for ever with a negative limit.
func poll(files []unix.PollFd, limit time.Duration) (isReady bool) {
	for {
		if n, err := unix.Poll(files, int(limit.Milliseconds())); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func readable(file int) unix.PollFd { return unix.PollFd{Fd: int32(file), Events: unix.POLLIN} }

// await waits for the job's process, and returns the id of the one that was listening: the server, or its starter.
func (c connection) await() (pid int32, err error) {
	if peer, err := c.peer(); err != nil || int(peer.Uid) != os.Geteuid() {
		return 0, errors.New("another user has its socket")
	}
	if !poll([]unix.PollFd{readable(int(c))}, patience) {
		return 0, errSilent
	}
	if n, _ := unix.Read(int(c), make([]byte, 1)); n != 1 {
		return 0, errGone
	}
	peer, err := c.peer()
	return peer.Pid, err
}

func (c connection) peer() (*unix.Ucred, error) {
	return unix.GetsockoptUcred(int(c), unix.SOL_SOCKET, unix.SO_PEERCRED)
}

func (c connection) run(command Command) (Exit, error) {
	var stdout, stderr [2]int
	if err := unix.Pipe2(stdout[:], unix.O_CLOEXEC); err != nil {
		return Exit{}, err
	}
	defer unix.Close(stdout[0])
	err := unix.Pipe2(stderr[:], unix.O_CLOEXEC)
	if err == nil {
		defer unix.Close(stderr[0])
		err = c.request(command, stdout[1], stderr[1])
		unix.Close(stderr[1])
	}
	unix.Close(stdout[1])
	if err != nil {
		return Exit{}, err
	}
	return c.collect([2]int{stdout[0], stderr[0]}, [2]io.Writer{command.Stdout, command.Stderr})
}

func (c connection) request(command Command, stdout, stderr int) (err error) {
	stdin := command.Stdin
	if stdin == nil {
		if stdin, err = os.Open(os.DevNull); err != nil {
			return err
		}
		defer stdin.Close()
	}
	folder, err := unix.Open(cmp.Or(command.Dir, "."), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(folder)
	others, err := openFiles()
	if err != nil {
		return err
	}
	var text []byte
	for _, list := range [...][]string{xslices.Map(append([]int{0, 1, 2}, others...), strconv.Itoa), command.Args, command.Env} {
		if slices.ContainsFunc(list, func(word string) bool { return strings.Contains(word, "\x00") }) {
			return unix.EINVAL
		}
		for _, word := range append([]string{strconv.Itoa(len(list))}, list...) {
			text = append(append(text, word...), 0)
		}
	}
	// The job itself refuses a request that is too long.
	return unix.Sendmsg(int(c), text, unix.UnixRights(append([]int{folder, int(stdin.Fd()), stdout, stderr}, others...)...), nil, unix.MSG_NOSIGNAL)
}

// collect copies the job's streams, and waits for their end too: a job whose server is gone must be dead before it runs again.
func (c connection) collect(streams [2]int, to [2]io.Writer) (exit Exit, err error) {
	files := []unix.PollFd{readable(streams[0]), readable(streams[1]), readable(int(c))}
	buffer, limit := make([]byte, 4096), -time.Millisecond
	err = errGone
	for open := len(files); open > 0 && poll(files, limit); {
		for i, file := range files {
			if file.Revents == 0 {
				continue
			}
			n, _ := unix.Read(int(file.Fd), buffer)
			if i < len(to) && n > 0 {
				_, _ = to[i].Write(buffer[:n])
				continue
			}
			files[i].Fd, open = -1, open-1
			var reply struct{ Status, Microseconds int64 }
			if i == len(to) {
				limit = lingering
				if _, short := binary.Decode(buffer[:max(n, 0)], binary.NativeEndian, &reply); short == nil {
					exit, err = Exit{syscall.WaitStatus(reply.Status), time.Duration(reply.Microseconds) * time.Microsecond}, nil
				}
			}
		}
	}
	return exit, err
}

//go:build linux && (amd64 || arm64)

package resident

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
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

// A connection is the socket of one job. It waits through the runtime's poller: a thread that
// blocked in a system call would have the runtime wake every few microseconds to look at it.
type connection struct {
	*os.File
	socket int
}

func newSocket(flags int) (int, error) {
	return unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|flags, 0)
}

func dial(address string) (connection, error) {
	socket, err := newSocket(unix.SOCK_NONBLOCK)
	if err != nil {
		return connection{}, err
	}
	if err := unix.Connect(socket, &unix.SockaddrUnix{Name: address}); err != nil {
		unix.Close(socket)
		return connection{}, err
	}
	return connection{os.NewFile(uintptr(socket), address), socket}, nil
}

// hangUp has the job killed. It may come at any time, even after Close.
func (c connection) hangUp() {
	if raw, err := c.SyscallConn(); err == nil {
		_ = raw.Control(func(socket uintptr) { _ = unix.Shutdown(int(socket), unix.SHUT_RDWR) })
	}
}

// await waits for the job's process, and returns the id of the one that was listening: the server, or its starter.
func (c connection) await() (pid int32, err error) {
	if peer, err := c.peer(); err != nil || int(peer.Uid) != os.Geteuid() {
		return 0, errors.New("another user has its socket")
	}
	_ = c.SetReadDeadline(time.Now().Add(patience))
	if _, err := c.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, errSilent
	} else if err != nil {
		return 0, errGone
	}
	_ = c.SetReadDeadline(time.Time{})
	peer, err := c.peer()
	return peer.Pid, err
}

func (c connection) peer() (*unix.Ucred, error) {
	return unix.GetsockoptUcred(c.socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
}

// run waits for the end of the job's streams too: a job whose server is gone must be dead before it runs again.
func (c connection) run(command Command, others []int) (Exit, error) {
	var readers, writers [2]*os.File
	var copying sync.WaitGroup
	var unread [2]error
	var err error
	for i, to := range [...]io.Writer{command.Stdout, command.Stderr} {
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			break
		}
		defer readers[i].Close()
		copying.Go(func() { _, unread[i] = io.Copy(to, struct{ io.Reader }{readers[i]}) })
	}
	if err == nil {
		err = c.request(command, int(writers[0].Fd()), int(writers[1].Fd()), others)
	}
	for _, writer := range writers {
		writer.Close()
	}
	var reply struct{ Status, Microseconds int64 }
	if err == nil && binary.Read(c, binary.NativeEndian, &reply) != nil {
		err = errGone
	}
	for _, reader := range readers {
		_ = reader.SetReadDeadline(time.Now().Add(lingering))
	}
	copying.Wait()
	return Exit{syscall.WaitStatus(reply.Status), time.Duration(reply.Microseconds) * time.Microsecond}, cmp.Or(err, unread[0], unread[1])
}

func (c connection) request(command Command, stdout, stderr int, others []int) (err error) {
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
	return unix.Sendmsg(c.socket, text, unix.UnixRights(append([]int{folder, int(stdin.Fd()), stdout, stderr}, others...)...), nil, unix.MSG_NOSIGNAL)
}

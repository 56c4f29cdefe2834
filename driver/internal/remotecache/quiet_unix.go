//go:build unix

package remotecache

import (
	"cmp"
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// withoutSignals keeps a server that hangs up from raising SIGPIPE, which would end the build.
func withoutSignals(conn net.Conn) net.Conn { return quietConn{conn} }

type quietConn struct{ net.Conn }

func (c quietConn) Write(data []byte) (sent int, err error) {
	raw, err := c.Conn.(*net.TCPConn).SyscallConn()
	if err != nil {
		return 0, err
	}
	var failure error
	err = raw.Write(func(fd uintptr) (done bool) {
		for failure = nil; sent < len(data) && (failure == nil || errors.Is(failure, unix.EINTR)); {
			var n int
			n, failure = unix.SendmsgN(int(fd), data[sent:], nil, nil, unix.MSG_NOSIGNAL)
			sent += n
		}
		return !errors.Is(failure, unix.EAGAIN)
	})
	return sent, cmp.Or(err, failure)
}

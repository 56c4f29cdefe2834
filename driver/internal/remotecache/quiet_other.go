//go:build !unix

package remotecache

import "net"

func withoutSignals(conn net.Conn) net.Conn { return conn }

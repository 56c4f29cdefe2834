//go:build !unix

package remote

import "net"

func withoutSignals(conn net.Conn) net.Conn { return conn }

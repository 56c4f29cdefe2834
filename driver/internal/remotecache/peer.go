package remotecache

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"syscall"
)

// mostAside bounds what is read besides a value, such as headers or the page that comes with an error.
const mostAside = 64 << 10

// A peer is what a session has seen of its server, from which a failure is explained. HTTP connects on
// other goroutines than the session's.
type peer struct {
	protocol
	// secure is nil without TLS.
	secure *tls.Config
	// answered is set once the server has been understood, and inHandshake from the start of TLS's until it succeeds.
	answered, inHandshake, askedForCertificate atomic.Bool
}

func newPeer(words protocol, secure *tls.Config) *peer {
	p := &peer{protocol: words, secure: secure}
	if secure != nil {
		secure.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			p.askedForCertificate.Store(true)
			return new(tls.Certificate), nil
		}
	}
	return p
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return listeningConn{withoutSignals(conn)}, nil
}

// A listeningConn leaves it to reads to find that a server has hung up. One may refuse a long request
// before it has all of it, and its answer then says more than the failure to write.
type listeningConn struct{ net.Conn }

func (c listeningConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	if wasClosed(err) {
		return len(data), nil
	}
	return n, err
}

func wasClosed(err error) bool {
	// net/http says this, in an error that it does not export, if the server hangs up before the request is written.
	early := err != nil && strings.HasSuffix(err.Error(), "server closed idle connection")
	return early || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// A protocol has the words in which a kind of server is advised on.
type protocol struct {
	name, plainScheme string
	// noCertificates is the setting that stops it asking clients for one.
	noCertificates string
	// hangsUp are its reasons to close a connection without a word.
	hangsUp string
}

func (p protocol) wantsCertificate() error {
	return fmt.Errorf("it wants a certificate from its clients, and tricc has none; set %s, and give it passwords", p.noCertificates)
}

// errNoHandshake follows the report of a timeout. A Redis without TLS waits for the end of the line.
var errNoHandshake = errors.New("it never answered TLS's handshake, so if that port has no TLS, drop the last s of the scheme")

// explain words the outcome of a request.
func (p *peer) explain(err error) error {
	if err == nil {
		p.answered.Store(true)
		return nil
	}
	if _, refused := errors.AsType[redisRefusal](err); refused || errors.Is(err, ErrDamaged) {
		return err
	}
	if fault, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("its certificate is not trusted (%w); TRICC_REMOTE_CACHE_CA_FILE names the authorities to trust", fault.Err)
	}
	answered, inHandshake := p.answered.Load(), p.inHandshake.Load()
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	fault, ofNetwork := errors.AsType[*net.OpError](err)
	switch {
	case inHandshake && errors.Is(err, context.DeadlineExceeded):
		return errNoHandshake
	case inHandshake && notTLS:
		return fmt.Errorf("it does not speak TLS on that port; use %s://, or name the port that has TLS", p.plainScheme)
	case p.askedForCertificate.Load() && !answered && (wasClosed(err) || ofNetwork):
		return p.wantsCertificate()
	case wasClosed(err) && (answered || p.secure != nil):
		return fmt.Errorf("it closed the connection early; check %s", p.hangsUp)
	case wasClosed(err):
		return errors.New("it closed the connection early; check whether it wants TLS")
	case ofNetwork:
		return fault.Err
	case inHandshake:
		return errors.New("it has no version or cipher of TLS in common with tricc; allow TLS 1.2 or later")
	}
	return fmt.Errorf("it does not speak %s; check the address's scheme and port", p.name)
}

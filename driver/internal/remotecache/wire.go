package remotecache

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"syscall"
	"time"
)

// mostAside bounds what is read besides a value, such as headers or the page that comes with an error.
const mostAside = 64 << 10

// A wire is one connection at a time to a server, for requests that each wait for their answer.
type wire struct {
	address string
	// secure is nil without TLS.
	secure *tls.Config
	// greet, if it is set, starts each connection.
	greet func() error

	// answered is set once the server has been understood, and askedForCertificate once it has done that.
	answered, askedForCertificate bool

	conn net.Conn
	// answers reads from allowance, and that from conn.
	answers   *bufio.Reader
	allowance io.LimitedReader
}

func newWire(u *url.URL, usualPort string, secure *tls.Config) wire {
	return wire{address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPort)), secure: secure}
}

func (w *wire) close() {
	if w.conn != nil {
		w.conn.Close()
		w.conn = nil
	}
}

// talk calls exchange with an open connection, on which it can read a value of at most limit bytes
// until ctx ends. A server may close a connection that lay idle during a compile, so exchange may be called twice.
func (w *wire) talk(ctx context.Context, limit int, exchange func() error) error {
	reused := w.conn != nil
	err := w.try(ctx, limit, exchange)
	if reused && wasClosed(err) {
		err = w.try(ctx, limit, exchange)
	}
	return err
}

var errTooLong = errors.New("the answer does not end")

func (w *wire) try(ctx context.Context, limit int, exchange func() error) (err error) {
	isNew := w.conn == nil
	if isNew {
		if w.conn, err = w.connect(ctx); err != nil {
			return err
		}
		w.answers = bufio.NewReader(&w.allowance)
	}
	conn := w.conn
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	w.allowance = io.LimitedReader{R: conn, N: int64(limit + mostAside)}
	if isNew && w.greet != nil {
		err = w.greet()
	}
	if err == nil {
		err = exchange()
	}
	if w.answered = w.answered || err == nil; err != nil {
		w.close() // the rest of an answer may still be on its way
		if w.allowance.N == 0 && !errors.Is(err, ErrDamaged) {
			return errTooLong
		}
	}
	return err
}

// A handshakeError is a failure to start TLS.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

func (w *wire) connect(ctx context.Context) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", w.address)
	if err != nil {
		return nil, err
	}
	if conn = withoutSignals(conn); w.secure == nil {
		return conn, nil
	}
	w.secure.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		w.askedForCertificate = true
		return new(tls.Certificate), nil
	}
	secured := tls.Client(conn, w.secure)
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, handshakeError{err}
	}
	return secured, nil
}

func wasClosed(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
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

// explain words the outcome of a talk.
func (w *wire) explain(err error, p protocol) error {
	if _, refused := errors.AsType[redisRefusal](err); refused || err == nil || errors.Is(err, ErrDamaged) {
		return err
	}
	if fault, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("its certificate is not trusted (%w); TRICC_REMOTE_CACHE_CA_FILE names the authorities to trust", fault.Err)
	}
	_, inHandshake := errors.AsType[handshakeError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	fault, ofNetwork := errors.AsType[*net.OpError](err)
	switch {
	case inHandshake && errors.Is(err, context.DeadlineExceeded):
		return errNoHandshake
	case inHandshake && notTLS:
		return fmt.Errorf("it does not speak TLS on that port; use %s://, or name the port that has TLS", p.plainScheme)
	case w.askedForCertificate && !w.answered && (wasClosed(err) || ofNetwork):
		return p.wantsCertificate()
	case wasClosed(err) && (w.answered || w.secure != nil):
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

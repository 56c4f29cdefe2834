// Package remotecache gets and puts values on a Redis or HTTP server, from which it takes nothing on trust:
// each answer is bounded in time and size, and each value must bear the digest of its name and contents.
//
// No error repeats what the server said, since that may be the credentials that it was sent.
package remotecache

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/tricc/tricc/driver/internal/store"
)

// Config says how to reach a server. Its fields are those of driver.RemoteCache.
type Config struct {
	URL                   string
	User, Password, Token string
	Secret                string
	CAFile                string
	ReadOnly              bool
	Timeout               time.Duration
}

// Address returns the URL without any credentials.
func (c Config) Address() string {
	u, err := url.Parse(c.URL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// A server speaks one protocol. It connects when it is first used.
type server interface {
	// get reads at most limit bytes.
	get(ctx context.Context, name string, limit int) (value []byte, found bool, err error)
	put(ctx context.Context, name string, value []byte) error
	close()
}

// A Session is one build's use of a server. All its requests together take no longer than the timeout.
type Session struct {
	config Config
	proxy  httpproxy.Config
	server server
	waited time.Duration
}

// Open starts a session, and connects to nothing yet. The environment may name a proxy.
func (c Config) Open(env []string) *Session {
	if c.Timeout <= 0 {
		c.Timeout = time.Second
	}
	return &Session{config: c, proxy: proxyIn(env)}
}

// Route stands for all that decides whether the server can be reached.
func (s *Session) Route() store.Key {
	c := s.config
	return store.NewHasher(c.URL, c.User, c.Password, c.Token, c.CAFile, c.Timeout.String(), s.proxy.HTTPSProxy, s.proxy.NoProxy).Key()
}

// Close ends the session's connection.
func (s *Session) Close() {
	if s.server != nil {
		s.server.close()
	}
}

// Slow reports that the server has used a fair part of its time.
func (s *Session) Slow() bool { return s.waited > s.config.Timeout/4 }

// ErrDamaged is the error for a value that is not what was put. Putting it again repairs that.
var ErrDamaged = errors.New("it returned a value that is damaged or forged")

// Get returns the value for a key. One of more than limit bytes counts as damaged.
func (s *Session) Get(ctx context.Context, key store.Key, limit int) (value []byte, found bool, err error) {
	seal := seal{s.config.Secret, key}
	err = s.request(ctx, func(ctx context.Context) (err error) {
		value, found, err = s.server.get(ctx, seal.name(), sealedLimit(limit))
		return err
	})
	if err == nil && found {
		value, err = seal.open(value, limit)
	} else if half := s.config.Timeout / 2; err == nil && s.waited > half {
		// A hit takes two requests, so such a server would only ever delay builds.
		err = fmt.Errorf("it took more than %s to say that it has no result; %s", half, allowMore)
	}
	return value, found && err == nil, err
}

// Put sets the value for a key.
func (s *Session) Put(ctx context.Context, key store.Key, value []byte) error {
	seal := seal{s.config.Secret, key}
	sealed := seal.close(value)
	return s.request(ctx, func(ctx context.Context) error { return s.server.put(ctx, seal.name(), sealed) })
}

func (s *Session) request(ctx context.Context, do func(context.Context) error) (err error) {
	if s.server == nil {
		if s.server, err = s.newServer(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout-s.waited)
	defer cancel()
	began := time.Now()
	err = do(ctx)
	s.waited += time.Since(began)
	if err != nil && (ctx.Err() != nil || s.waited >= s.config.Timeout) {
		if errors.Is(err, errNoHandshake) {
			return fmt.Errorf("it took more than %s; %w; otherwise %s", s.config.Timeout, err, allowMore)
		}
		return fmt.Errorf("it took more than %s; %s", s.config.Timeout, allowMore)
	}
	return err
}

func (s *Session) newServer() (server, error) {
	c := s.config
	u, err := url.Parse(c.URL)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return nil, errors.New("its address must have the form SCHEME://HOST[:PORT][/PATH]")
	}
	var secure *tls.Config
	if u.Scheme == "https" || u.Scheme == "rediss" {
		if secure, err = c.tls(); err != nil {
			return nil, err
		}
	}
	switch u.Scheme {
	case "http", "https":
		return newHTTP(c, u, secure, s.proxy), nil
	case "redis", "rediss":
		return newRedis(c, u, secure), nil
	}
	return nil, errors.New("its address must start with redis://, rediss://, http:// or https://")
}

func (c Config) tls() (*tls.Config, error) {
	config := new(tls.Config)
	if c.CAFile == "" {
		return config, nil
	}
	certificates, err := os.ReadFile(c.CAFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the certificates for it: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no certificate in PEM's format", c.CAFile)
	}
	return config, nil
}

const (
	checkCredentials = "check TRICC_REMOTE_CACHE_USER and TRICC_REMOTE_CACHE_PASSWORD"
	allowMore        = "TRICC_REMOTE_CACHE_TIMEOUT can allow more"
)

// readAtMost gives a server no say in how much memory is taken, beyond what it really sends.
func readAtMost(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err == nil && len(data) > limit {
		return nil, ErrDamaged
	}
	return data, err
}

package remotecache

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tricc/tricc/driver/internal/store"
)

// The command's own tests use the real servers. Those here give the answers that no real one does.

// answering returns the address of a server that reads a line, and then answers as told.
func answering(t *testing.T, answer func(w io.Writer)) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = bufio.NewReader(conn).ReadString('\n')
			answer(conn)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func says(text string) func(io.Writer) { return func(w io.Writer) { _, _ = io.WriteString(w, text) } }

// forEver follows a start with the same piece until the client hangs up.
func forEver(start, piece string, gap time.Duration) func(io.Writer) {
	return func(w io.Writer) {
		for _, err := io.WriteString(w, start); err == nil; _, err = io.WriteString(w, piece) {
			time.Sleep(gap)
		}
	}
}

func TestBadAnswersAreBoundedAndNotRepeated(t *testing.T) {
	const limit, ok, patient, hasty = 1 << 16, "HTTP/1.1 200 OK\r\n", time.Minute, 100 * time.Millisecond
	block := strings.Repeat("hush", 1024)
	bomb := string(seal{}.close(make([]byte, 100*limit)))
	for name, c := range map[string]struct {
		scheme  string
		answer  func(io.Writer)
		timeout time.Duration
		want    string
	}{
		"a length of terabytes": {"redis", forEver("$9000000000000\r\n", block, 0), patient, "damaged"},
		"a negative length":     {"redis", says("$-2\r\n"), patient, "does not speak"},
		"a line without end":    {"redis", forEver("-", block, 0), patient, "does not speak"},
		"an empty line":         {"redis", says("\n"), patient, "does not speak"},
		"an array":              {"redis", says("*2000000000\r\n"), patient, "does not speak"},
		"a status":              {"redis", says("+hush\r\n"), patient, "does not speak"},
		"a value cut short":     {"redis", says("$100\r\nhush"), patient, "closed the connection"},
		"an empty value":        {"redis", says("$0\r\n\r\n"), patient, "damaged"},
		"a Redis bomb":          {"redis", says(fmt.Sprintf("$%d\r\n%s\r\n", len(bomb), bomb)), patient, "damaged"},
		"an echo":               {"redis", says("-hush hush\r\n"), patient, "refused GET;"},
		"a cluster":             {"redis", says("-MOVED 1 hush:1\r\n"), patient, "single server"},
		"a Redis trickle":       {"redis", forEver("$60000\r\n", "h", time.Millisecond), hasty, "more than 100ms"},

		"a body without end":  {"http", forEver(ok+"\r\n", block, 0), patient, "damaged"},
		"headers without end": {"http", forEver(ok, "Hush: "+block+"\r\n", 0), patient, "does not speak"},
		"a body cut short":    {"http", says(ok + "Content-Length: 9000000000000\r\n\r\nhush"), patient, "closed the connection"},
		"an HTTP bomb":        {"http", says(ok + "\r\n" + bomb), patient, "damaged"},
		"another protocol":    {"http", says("hush hush\r\n\r\n"), patient, "does not speak"},
		"an endless error":    {"http", forEver("HTTP/1.1 503 hush\r\n\r\n", block, 0), patient, "503 Service Unavailable"},
		"a redirect":          {"http", says("HTTP/1.1 302 hush\r\nLocation: /hush\r\n\r\n"), patient, "no redirect"},
		"an HTTP trickle":     {"http", forEver(ok+"\r\n", "h", time.Millisecond), hasty, "more than 100ms"},
		"a slow miss":         {"http", func(w io.Writer) { time.Sleep(hasty * 6 / 10); says("HTTP/1.1 404 hush\r\n\r\n")(w) }, hasty, "took more than"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := Config{URL: c.scheme + "://" + answering(t, c.answer), Timeout: c.timeout}.Open(nil)
			defer s.Close()
			_, found, err := s.Get(t.Context(), store.Key{}, limit)
			if found || err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
				t.Errorf("got %t and %v, want %q", found, err, c.want)
			}
		})
	}
}

func TestOnlyTheSameSealOpensAValue(t *testing.T) {
	value, own := bytes.Repeat([]byte("value"), 1000), seal{"secret", store.Key{1}}
	sealed := own.close(value)
	if got, err := own.open(sealed, len(value)); err != nil || !bytes.Equal(got, value) || len(sealed) > len(value)/10 {
		t.Errorf("%d bytes open as %d, with %v", len(sealed), len(got), err)
	}
	for _, other := range []seal{{"", own.key}, {"other", own.key}, {own.secret, store.Key{2}}} {
		if _, err := other.open(sealed, len(value)); !errors.Is(err, ErrDamaged) || other.name() == own.name() {
			t.Errorf("%v: got %v", other, err)
		}
	}
	for i := range sealed {
		damaged := bytes.Clone(sealed)
		damaged[i] ^= 1
		if _, err := own.open(damaged, len(value)); err == nil {
			t.Errorf("a change to byte %d goes unnoticed", i)
		}
	}
}

func TestCheckFindsAServerThatOnlySeemsToWork(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"never stored": func(w http.ResponseWriter, _ *http.Request) { says("<html>")(w) },
		"does not have it": func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer token" {
				w.WriteHeader(http.StatusUnauthorized)
			} else if r.Method == http.MethodGet {
				w.WriteHeader(http.StatusNotFound)
			}
		},
	} {
		server := httptest.NewServer(handler)
		if _, err := (Config{URL: server.URL, Token: "token", Timeout: time.Minute}).Open(nil).Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}

func TestConnectionThatTheServerClosedIsOpenedAgain(t *testing.T) {
	for scheme, miss := range map[string]string{
		"redis": "$-1\r\n", "http": "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n",
	} {
		s := Config{URL: scheme + "://" + answering(t, says(miss)), Timeout: time.Minute}.Open(nil)
		for range 3 {
			if _, found, err := s.Get(t.Context(), store.Key{}, 1); found || err != nil {
				t.Errorf("%s: got %t and %v", scheme, found, err)
			}
		}
		s.Close()
	}
	s := Config{URL: "http://" + answering(t, says("HTTP/1.1 204 No Content\r\n\r\n")), Timeout: time.Minute}.Open(nil)
	defer s.Close()
	for range 3 {
		if err := s.Put(t.Context(), store.Key{}, nil); err != nil {
			t.Error(err)
		}
	}
}

func TestRefusalOfALargeValueIsHeard(t *testing.T) {
	value := make([]byte, 8<<20)
	_, _ = rand.Read(value)
	s := Config{URL: "http://" + answering(t, says("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n")), Timeout: time.Minute}.Open(nil)
	defer s.Close()
	if err := s.Put(t.Context(), store.Key{}, value); err == nil || !strings.Contains(err.Error(), "client_max_body_size") {
		t.Errorf("got %v", err)
	}
}

// tunnels starts a proxy that leads every CONNECT with its password to one address, and notes what it is asked.
func tunnels(t *testing.T, to string) (address string, asked chan string) {
	asked = make(chan string, 10)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host + r.Header.Get("Authorization")
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6aHVzaA==" { // me:hush
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		server, err := dial(r.Context(), "tcp", to)
		if err != nil {
			t.Error(err)
			return
		}
		defer server.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		says("HTTP/1.1 200 OK\r\n\r\n")(client)
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String(), asked
}

func TestProxyIsShownNothing(t *testing.T) {
	var values sync.Map
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if value, ok := values.Load(r.URL.Path); r.Method == http.MethodPut {
			body, _ := io.ReadAll(r.Body)
			values.Store(r.URL.Path, string(body))
		} else if ok {
			says(value.(string))(w)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	proxy, asked := tunnels(t, server.Listener.Addr().String())
	// Loopback is never reached by proxy, so the server goes by the name in its certificate.
	open := func(url string, env ...string) *Session {
		s := Config{URL: url, Token: "token", CAFile: authority, Timeout: time.Minute}.Open(env)
		s.server, _ = s.newServer()
		s.server.(*httpServer).transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != proxy {
				return nil, &net.OpError{Err: errors.New("direct")}
			}
			return dial(ctx, network, address)
		}
		t.Cleanup(s.Close)
		return s
	}
	const host = "example.com"
	good := "http://me:hush@" + proxy
	t.Setenv("HTTPS_PROXY", good)
	for _, c := range []struct {
		scheme, env, problem string
		tunnels              int
	}{
		{"https", "HTTPS_PROXY=" + good, "<nil>", 1},
		{"https", "https_proxy=" + good, "<nil>", 1},
		{"https", "HTTPS_PROXY=http://me:hush-wrong@" + proxy, "HTTPS_PROXY does not lead there (it answered with 407", 1},
		{"https", "HTTPS_PROXY=" + good + " NO_PROXY=" + host, "direct", 0},
		{"https", "", "direct", 0},
		{"http", "HTTPS_PROXY=" + good + " http_proxy=" + good, "direct", 0},
	} {
		_, err := open(c.scheme+"://"+host+"/cache", strings.Fields(c.env)...).Check(t.Context())
		if got := fmt.Sprint(err); !strings.Contains(got, c.problem) || strings.Contains(got, "hush") || len(asked) != c.tunnels {
			t.Errorf("%s with %s: got %v after %d tunnels", c.scheme, c.env, err, len(asked))
		}
		for len(asked) > 0 {
			if request := <-asked; request != "CONNECT "+host+":443" {
				t.Errorf("the proxy was asked %q", request)
			}
		}
	}
}

func TestUnknownAuthorityIsNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	for _, scheme := range []string{"https", "rediss"} {
		_, err := Config{URL: scheme + "://" + server.Listener.Addr().String(), Timeout: time.Minute}.Open(nil).Check(t.Context())
		if want := "not trusted (x509: "; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", scheme, err, want)
		}
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("got a %s", r.Method) }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	s := Config{URL: server.URL, Token: "token", Timeout: time.Minute}.Open(nil)
	defer s.Close()
	_, _, errGet := s.Get(t.Context(), store.Key{}, 1)
	for _, err := range []error{errGet, s.Put(t.Context(), store.Key{}, []byte("result"))} {
		if err == nil || !strings.Contains(err.Error(), "no redirect") {
			t.Errorf("got %v", err)
		}
	}
}

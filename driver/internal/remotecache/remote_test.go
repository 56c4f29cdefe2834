package remotecache

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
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
			s := Config{URL: c.scheme + "://" + answering(t, c.answer), Timeout: c.timeout}.Open()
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
		if _, err := (Config{URL: server.URL, Token: "token", Timeout: time.Minute}).Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}

func TestConnectionThatTheServerClosedIsOpenedAgain(t *testing.T) {
	for scheme, miss := range map[string]string{
		"redis": "$-1\r\n", "http": "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n",
	} {
		s := Config{URL: scheme + "://" + answering(t, says(miss)), Timeout: time.Minute}.Open()
		for range 3 {
			if _, found, err := s.Get(t.Context(), store.Key{}, 1); found || err != nil {
				t.Errorf("%s: got %t and %v", scheme, found, err)
			}
		}
		s.Close()
	}
}

func TestRefusalOfALargeValueIsHeard(t *testing.T) {
	value := make([]byte, 8<<20)
	_, _ = rand.Read(value)
	s := Config{URL: "http://" + answering(t, says("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n")), Timeout: time.Minute}.Open()
	defer s.Close()
	if err := s.Put(t.Context(), store.Key{}, value); err == nil || !strings.Contains(err.Error(), "client_max_body_size") {
		t.Errorf("got %v", err)
	}
}

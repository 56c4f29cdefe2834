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
	"strconv"
	"strings"
	"time"
)

// A redisServer speaks RESP2, which every release of Redis and Valkey does. The client libraries set
// aside whatever length a server claims for a reply, and add to the start of every run of tricc.
type redisServer struct {
	*peer
	address string
	// greeting holds the commands that start a connection.
	greeting [][]string

	// conn is nil until it is needed. Answers reads from it.
	conn    net.Conn
	answers *bufio.Reader
}

const (
	redisPrefix = "tricc:"
	// redisLifetime lets the volatile-* policies evict a value, and empties a server that evicts none.
	redisLifetime = 30 * 24 * time.Hour
)

func newRedis(c Config, u *url.URL, secure *tls.Config) *redisServer {
	words := protocol{"Redis's protocol", "redis", "tls-auth-clients no", "its log, maxclients and client-query-buffer-limit"}
	r := &redisServer{peer: newPeer(words, secure), address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "6379"))}
	if secure != nil {
		secure.ServerName = u.Hostname()
	}
	if c.User != "" {
		r.greeting = append(r.greeting, []string{"AUTH", c.User, c.Password})
	} else if c.Password != "" {
		r.greeting = append(r.greeting, []string{"AUTH", c.Password})
	}
	if database := strings.Trim(u.Path, "/"); database != "" && database != "0" {
		r.greeting = append(r.greeting, []string{"SELECT", database})
	}
	return r
}

func (r *redisServer) get(ctx context.Context, name string, limit int) ([]byte, bool, error) {
	value, err := r.do(ctx, limit, "GET", redisPrefix+name)
	return value, value != nil, err
}

func (r *redisServer) put(ctx context.Context, name string, value []byte) error {
	_, err := r.do(ctx, 0, "SET", redisPrefix+name, string(value), "EX", strconv.Itoa(int(redisLifetime.Seconds())))
	return err
}

func (r *redisServer) close() {
	if r.conn != nil {
		r.conn.Close()
		r.conn = nil
	}
}

// do returns a command's reply if that is a bulk string of at most limit bytes, and otherwise nil.
func (r *redisServer) do(ctx context.Context, limit int, command ...string) ([]byte, error) {
	reused := r.conn != nil
	reply, err := r.try(ctx, limit, command)
	if reused && wasClosed(err) { // it lay idle during a compile
		reply, err = r.try(ctx, limit, command)
	}
	return reply, r.explain(err)
}

func (r *redisServer) try(ctx context.Context, limit int, command []string) (reply []byte, err error) {
	var greeting [][]string
	if r.conn == nil {
		if r.conn, err = r.connect(ctx); err != nil {
			return nil, err
		}
		r.answers, greeting = bufio.NewReader(r.conn), r.greeting
	}
	conn := r.conn
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	for i := 0; err == nil && i < len(greeting); i++ {
		_, err = r.exchange(0, greeting[i])
	}
	if err == nil {
		reply, err = r.exchange(limit, command)
	}
	if err != nil {
		r.close() // the rest of an answer may still be on its way
	}
	return reply, err
}

func (r *redisServer) connect(ctx context.Context) (net.Conn, error) {
	conn, err := dial(ctx, "tcp", r.address)
	if err != nil || r.secure == nil {
		return conn, err
	}
	secured := tls.Client(conn, r.secure)
	err = secured.HandshakeContext(ctx)
	r.inHandshake.Store(err != nil)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return secured, nil
}

var errNotRESP = errors.New("the reply is not RESP")

func (r *redisServer) exchange(limit int, command []string) ([]byte, error) {
	request := fmt.Appendf(nil, "*%d\r\n", len(command))
	for _, word := range command {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	if _, err := r.conn.Write(request); err != nil {
		return nil, err
	}
	line, err := r.answers.ReadSlice('\n') // which fails beyond the size of its buffer
	if err != nil {
		return nil, err
	}
	switch text := strings.TrimSpace(string(line[1:])); {
	case strings.HasPrefix(string(line), "-WRONGTYPE"):
		return nil, ErrDamaged
	case line[0] == '-':
		return nil, redisRefusal{command[0], text}
	case line[0] == '+' && limit == 0:
		return nil, nil
	case line[0] == '$' && limit > 0:
		return r.bulk(text, limit)
	}
	return nil, errNotRESP
}

func (r *redisServer) bulk(length string, limit int) ([]byte, error) {
	size, err := strconv.Atoi(length)
	switch {
	case err != nil, size < -1:
		return nil, errNotRESP
	case size == -1:
		return nil, nil
	case size > limit:
		return nil, ErrDamaged
	}
	value, err := io.ReadAll(io.LimitReader(r.answers, int64(size)))
	if err == nil {
		_, err = r.answers.Discard(len("\r\n"))
	}
	return value, err
}

// A redisRefusal is an error reply to a command.
type redisRefusal struct{ command, reply string }

const (
	noCluster = "name a single server or a proxy, as tricc does not follow a cluster's redirects"
	notReady  = "it is not ready yet"
)

// redisHints go by how a reply starts. The first that fits counts, and one without a command is for any.
var redisHints = [...]struct{ command, start, hint string }{
	{"", "NOAUTH", checkCredentials},
	{"", "WRONGPASS", checkCredentials},
	{"", "ERR Protocol error: unauthenticated", checkCredentials},
	{"SELECT", "NOPERM", "give the user +select, or leave the database out of the address"},
	{"", "NOPERM", "allow it for the keys " + redisPrefix + "*; TRICC_REMOTE_CACHE_READ_ONLY=1 needs only GET"},
	{"", "READONLY", "name the primary, or set TRICC_REMOTE_CACHE_READ_ONLY=1"},
	{"", "OOM", "it is full, so raise maxmemory, or set maxmemory-policy allkeys-lru"},
	{"", "MISCONF", `it cannot save to its disk, which a cache need not do; set save ""`},
	{"", "ERR Protocol error: invalid bulk length", "the result is too large for it, so raise proto-max-bulk-len"},
	{"", "ERR max number of clients", "it has too many connections, so raise maxclients"},
	{"", "MOVED", noCluster},
	{"", "ASK", noCluster},
	{"", "CLUSTERDOWN", noCluster},
	{"", "DENIED", "it is in protected mode, so give it a password"},
	{"", "LOADING", notReady},
	{"", "BUSY", notReady},
	{"", "MASTERDOWN", notReady},
	{"", "NOREPLICAS", notReady},
}

func (e redisRefusal) Error() string {
	for _, c := range redisHints {
		if strings.HasPrefix(e.reply, c.start) && (c.command == "" || c.command == e.command) {
			return fmt.Sprintf("it refused %s with %s; %s", e.command, c.start, c.hint)
		}
	}
	hints := map[string]string{"AUTH": checkCredentials, "SELECT": "check the number of the database"}
	return fmt.Sprintf("it refused %s; %s", e.command, cmp.Or(hints[e.command], "see the server's log"))
}

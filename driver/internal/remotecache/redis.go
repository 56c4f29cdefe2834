package remotecache

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A redisServer speaks RESP2, which every release of Redis and Valkey does. The client libraries set
// aside whatever length a server claims for a reply, and add to the start of every run of tricc.
type redisServer struct {
	wire
	// greeting holds the commands that start a connection.
	greeting [][]string
}

const (
	redisPrefix = "tricc:"
	// redisLifetime lets the volatile-* policies evict a value, and empties a server that evicts none.
	redisLifetime = 30 * 24 * time.Hour
)

func newRedis(c Config, u *url.URL, secure *tls.Config) *redisServer {
	r := &redisServer{wire: newWire(u, "6379", secure)}
	r.greet = r.logIn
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

// do returns a command's reply if that is a bulk string, and otherwise nil.
func (r *redisServer) do(ctx context.Context, limit int, command ...string) (reply []byte, err error) {
	err = r.talk(ctx, limit, func() (err error) {
		reply, err = r.exchange(limit, command)
		return err
	})
	return reply, r.explain(err, protocol{"Redis's protocol", "redis", "tls-auth-clients no", "its log, maxclients and client-query-buffer-limit"})
}

func (r *redisServer) logIn() error {
	for _, command := range r.greeting {
		if _, err := r.exchange(0, command); err != nil {
			return err
		}
	}
	return nil
}

var errNotRESP = errors.New("the reply is not RESP")

func (r *redisServer) exchange(limit int, command []string) ([]byte, error) {
	request := fmt.Appendf(nil, "*%d\r\n", len(command))
	for _, word := range command {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	// Redis refuses a long value before it has all of it, and its answer then says more than the failure.
	_, unsent := r.conn.Write(request)
	line, err := r.answers.ReadSlice('\n') // which fails beyond the size of its buffer
	if err != nil {
		return nil, cmp.Or(unsent, err)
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

// redisCures go by how a reply starts. The first that fits counts, and one without a command is for any.
var redisCures = [...]struct{ command, start, cure string }{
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
	for _, c := range redisCures {
		if strings.HasPrefix(e.reply, c.start) && (c.command == "" || c.command == e.command) {
			return fmt.Sprintf("it refused %s with %s; %s", e.command, c.start, c.cure)
		}
	}
	cures := map[string]string{"AUTH": checkCredentials, "SELECT": "check the number of the database"}
	return fmt.Sprintf("it refused %s; %s", e.command, cmp.Or(cures[e.command], "see the server's log"))
}

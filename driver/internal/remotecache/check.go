package remotecache

import (
	"context"
	"errors"
	"strings"

	"github.com/tricc/tricc/driver/internal/store"
)

// Check does to the server all that builds would. Advice tells of what works, but could be better.
func (s *Session) Check(ctx context.Context) (advice []string, err error) {
	const limit = 1 << 10
	c := s.config
	if _, _, err := s.Get(ctx, store.NewHasher("never put").Key(), limit); errors.Is(err, ErrDamaged) {
		return nil, errors.New("it has a value for a name that was never stored; check the address, and that it answers 404 for a missing file")
	} else if err != nil {
		return nil, err
	}
	if !c.ReadOnly {
		key := store.NewHasher("check").Key()
		if err := s.Put(ctx, key, []byte("tricc doctor")); err != nil {
			return nil, err
		}
		if _, found, err := s.Get(ctx, key, limit); err != nil {
			return nil, err
		} else if !found {
			return nil, errors.New("it accepts a value, and then does not have it")
		}
	}
	if scheme, _, _ := strings.Cut(c.URL, ":"); c.Password+c.Token != "" && (scheme == "http" || scheme == "redis") {
		advice = append(advice, "the credentials are sent in the clear; "+scheme+"s:// would hide them")
	}
	if r, ok := s.server.(*redisServer); ok {
		advice = append(advice, s.evictionAdvice(ctx, r)...)
	}
	return advice, nil
}

// evictionAdvice has none if the user may not ask for INFO.
func (s *Session) evictionAdvice(ctx context.Context, r *redisServer) []string {
	var info []byte
	_ = s.request(ctx, func(ctx context.Context) (err error) {
		info, err = r.do(ctx, mostAside, "INFO", "memory")
		return err
	})
	if text := string(info); strings.Contains(text, "\nmaxmemory:0\r") || strings.Contains(text, "\nmaxmemory_policy:noeviction\r") {
		return []string{"the server evicts nothing, and so may fill up; set maxmemory, and maxmemory-policy allkeys-lru"}
	}
	return nil
}

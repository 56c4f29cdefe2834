package cache

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tricc/tricc/driver/internal/remotecache"
	"github.com/tricc/tricc/driver/internal/store"
)

// A line is a build's way to the shared cache. Through counters in the store, it tells the machine's
// other builds of a server that fails, so that they neither wait for it nor warn of it again.
type line struct {
	store   store.Store
	config  remotecache.Config
	session *remotecache.Session
	// broken is the failure that ends this build's use of the server.
	broken error
	// warning is set if this build is the first to meet an outage.
	warning string
}

const (
	// pause is how long a server that failed slowly is left alone. One that fails at once costs
	// nothing to try, and so is used again as soon as it is back.
	pause = 5 * time.Minute
	// outageEnd is the time without a failure after which the next one is news.
	outageEnd = 3 * pause
)

// A trouble is a kind of event that is counted for each server.
type trouble string

const (
	failing trouble = "failing"
	// reading and writing count slow failures, so that a server which takes no results still serves.
	reading trouble = "reading"
	writing trouble = "writing"
)

func (c Cache) newLine() *line {
	return &line{store: c.Store, config: c.Remote, session: c.Remote.Open(c.Env)}
}

// counter differs with the settings, so that a cure takes effect at once. Its name keeps too little
// of their digest to help in guessing a password.
func (l *line) counter(t trouble) store.Counter {
	key := l.session.Route()
	return store.Counter(fmt.Sprintf("server-%x-%s", key[:2], t))
}

var errPaused = errors.New("it is left alone for some minutes after a failure; `tricc doctor` tries it now")

func (l *line) ready(t trouble) error {
	if l.broken == nil && l.store.Recent(l.counter(t), pause) {
		l.broken = errPaused
	}
	return l.broken
}

// get reads a value into what code describes.
func (l *line) get(ctx context.Context, key store.Key, limit int, code func(*codec)) (found bool, err error) {
	if err := l.ready(reading); err != nil {
		return false, err
	}
	value, found, err := l.session.Get(ctx, key, limit)
	if found && !decode(value, code) {
		err = remotecache.ErrDamaged
	}
	if err != nil {
		return false, l.fail(ctx, reading, err)
	}
	return found, nil
}

func (l *line) put(ctx context.Context, key store.Key, value []byte) error {
	if err := l.ready(writing); err != nil {
		return err
	}
	if err := l.session.Put(ctx, key, value); err != nil {
		return l.fail(ctx, writing, err)
	}
	return nil
}

// fail notes a failure, and returns it.
func (l *line) fail(ctx context.Context, while trouble, err error) error {
	if l.broken = err; ctx.Err() != nil {
		return err // an interruption is no fault of the server's
	}
	if l.session.Slow() {
		l.store.Add(l.counter(while), 1)
	} else if errors.Is(err, remotecache.ErrDamaged) {
		l.broken = nil // this build's own result will replace the value
	}
	l.store.Add(remoteFailures, 1)
	if l.store.AddFirst(l.counter(failing), outageEnd) {
		loss := "building without"
		if while == writing {
			loss = "cannot store results in"
		}
		l.warning = fmt.Sprintf("%s the shared cache at %s: %v", loss, l.config.Address(), err)
	}
	return err
}

// CheckRemote tries the shared cache. If it works, builds stop leaving it alone.
func (c Cache) CheckRemote(ctx context.Context) (advice []string, err error) {
	l := c.newLine()
	defer l.session.Close()
	if advice, err = l.session.Check(ctx); err == nil {
		for _, t := range [...]trouble{failing, reading, writing} {
			c.Store.Reset(l.counter(t))
		}
	}
	return advice, err
}

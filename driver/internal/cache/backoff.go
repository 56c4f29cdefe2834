package cache

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tricc/tricc/driver/internal/remotecache"
	"github.com/tricc/tricc/driver/internal/store"
)

// A client is a build's access to the shared cache. Through counters in the store, it tells the machine's
// other builds of a server that fails, so that they neither wait for it nor warn of it again.
type client struct {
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

// A failureKind is a kind of event that is counted for each server.
type failureKind string

const (
	failing failureKind = "failing"
	// reading and writing count slow failures, so that a server which takes no results still serves.
	reading failureKind = "reading"
	writing failureKind = "writing"
)

func (c Cache) newClient() *client {
	return &client{store: c.Store, config: c.Remote, session: c.Remote.Open(c.Env)}
}

// counter differs with the settings, so that a fix takes effect at once. Its name keeps too little
// of their digest to help in guessing a password.
func (c *client) counter(kind failureKind) store.Counter {
	key := c.session.Route()
	return store.Counter(fmt.Sprintf("server-%x-%s", key[:2], kind))
}

var errPaused = errors.New("it is left alone for some minutes after a failure; `tricc doctor` tries it now")

func (c *client) ready(kind failureKind) error {
	if c.broken == nil && c.store.Recent(c.counter(kind), pause) {
		c.broken = errPaused
	}
	return c.broken
}

// get reads a value into what code describes.
func (c *client) get(ctx context.Context, key store.Key, limit int, code func(*codec)) (found bool, err error) {
	if err := c.ready(reading); err != nil {
		return false, err
	}
	value, found, err := c.session.Get(ctx, key, limit)
	if found && !decode(value, code) {
		err = remotecache.ErrDamaged
	}
	if err != nil {
		return false, c.fail(ctx, reading, err)
	}
	return found, nil
}

func (c *client) put(ctx context.Context, key store.Key, value []byte) error {
	if err := c.ready(writing); err != nil {
		return err
	}
	if err := c.session.Put(ctx, key, value); err != nil {
		return c.fail(ctx, writing, err)
	}
	return nil
}

// fail notes a failure, and returns it.
func (c *client) fail(ctx context.Context, while failureKind, err error) error {
	c.broken = err
	if ctx.Err() != nil {
		return err // an interruption is no fault of the server's
	}
	if c.session.Slow() {
		c.store.Add(c.counter(while), 1)
	} else if errors.Is(err, remotecache.ErrDamaged) {
		c.broken = nil // this build's own result will replace the value
	}
	c.store.Add(remoteFailures, 1)
	if c.store.AddFirst(c.counter(failing), outageEnd) {
		loss := "building without"
		if while == writing {
			loss = "cannot store results in"
		}
		c.warning = fmt.Sprintf("%s the shared cache at %s: %v", loss, c.config.Address(), err)
	}
	return err
}

// CheckRemote tries the shared cache. If it works, builds stop leaving it alone.
func (c Cache) CheckRemote(ctx context.Context) (advice []string, err error) {
	client := c.newClient()
	defer client.session.Close()
	if advice, err = client.session.Check(ctx); err == nil {
		for _, kind := range [...]failureKind{failing, reading, writing} {
			c.Store.Reset(client.counter(kind))
		}
	}
	return advice, err
}

package jobserver

import (
	"context"
	"sync"
	"time"
)

// Slots bounds the work of any number of goroutines, by a limit and by make's.
type Slots struct {
	taken chan struct{}
	// queue lets only the first in line look for a token.
	queue sync.Mutex

	mutex   sync.Mutex
	tokens  *Client
	limited bool
	active  int
}

// NewSlots returns slots that must be closed.
func NewSlots(makeflags string, limit int) *Slots {
	tokens, limited := Connect(makeflags)
	return &Slots{taken: make(chan struct{}, limit), tokens: tokens, limited: limited}
}

// Close lets go of make's pipe.
func (s *Slots) Close() { s.tokens.Close() }

// Do waits for a slot, and holds it while it calls work. Nil slots set no bound.
func (s *Slots) Do(ctx context.Context, work func() error) error {
	if s == nil {
		return work()
	}
	// Whoever holds a slot soon gives it up once ctx has ended.
	s.taken <- struct{}{}
	defer func() { <-s.taken }()
	if err := s.awaitToken(ctx); err != nil {
		return err
	}
	defer s.release()
	return work()
}

func (s *Slots) awaitToken(ctx context.Context) error {
	s.queue.Lock()
	defer s.queue.Unlock()
	for ctx.Err() == nil {
		if s.claim() {
			return nil
		}
		time.Sleep(Patience)
	}
	return context.Cause(ctx)
}

func (s *Slots) claim() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.limited && s.active > s.tokens.Held() && !s.tokens.TryTake() {
		return false
	}
	s.active++
	return true
}

func (s *Slots) release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.active--
	s.tokens.Keep(s.active - 1)
}

package jobserver

import (
	"context"
	"sync"
	"time"
)

// Patience is how often a job that lacks a token looks for one again.
const Patience = 10 * time.Millisecond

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
	if err := s.acquire(ctx); err != nil {
		return err
	}
	defer s.release()
	return work()
}

// Each calls work for the numbers below count, in their order and each in a slot, and starts no more
// once ctx has ended. What work returns is then called on the caller's goroutine.
func (s *Slots) Each(ctx context.Context, count int, work func(index int) (finish func())) {
	done := make(chan func())
	go func() {
		var active sync.WaitGroup
		for index := 0; index < count && s.acquire(ctx) == nil; index++ {
			active.Go(func() {
				defer s.release()
				done <- work(index)
			})
		}
		active.Wait()
		close(done)
	}()
	for finish := range done {
		finish()
	}
}

func (s *Slots) acquire(ctx context.Context) error {
	// Whoever holds a slot soon gives it up once ctx has ended.
	s.taken <- struct{}{}
	s.queue.Lock()
	defer s.queue.Unlock()
	for ctx.Err() == nil {
		if s.claim() {
			return nil
		}
		time.Sleep(Patience)
	}
	<-s.taken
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
	<-s.taken
}

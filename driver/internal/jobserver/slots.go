package jobserver

import (
	"context"
	"sync"
	"time"
)

// pollInterval is how often a job that lacks a token looks for one again.
const pollInterval = 10 * time.Millisecond

// Slots bounds the work of any number of goroutines, by a limit and by make's.
type Slots struct {
	// Limited is set if make has a limit.
	Limited bool
	pipe    pipe
	taken   chan struct{}
	// queue lets only the first in line look for a token, and freed wakes it.
	queue sync.Mutex
	freed chan struct{}

	mutex sync.Mutex
	// tokens has one for each active job but the first, as the byte that it was.
	tokens []byte
	active int
}

// NewSlots returns slots that must be closed.
func NewSlots(makeflags string, limit int) *Slots {
	pipe, limited := connect(makeflags)
	return &Slots{Limited: limited, pipe: pipe, taken: make(chan struct{}, limit), freed: make(chan struct{}, 1)}
}

// Close lets go of make's pipe.
func (s *Slots) Close() { s.pipe.close() }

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
		select {
		case <-s.freed:
		case <-time.After(pollInterval):
		}
	}
	<-s.taken
	return context.Cause(ctx)
}

func (s *Slots) claim() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.Limited && s.active > 0 {
		token, ok := s.pipe.take()
		if !ok {
			return false
		}
		s.tokens = append(s.tokens, token)
	}
	s.active++
	return true
}

func (s *Slots) release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.active--
	if last := len(s.tokens) - 1; last >= 0 {
		s.pipe.give(s.tokens[last])
		s.tokens = s.tokens[:last]
	}
	<-s.taken
	select {
	case s.freed <- struct{}{}:
	default:
	}
}
